"""Put every region's cases on one calendar, as the panel that `backtest` takes."""

import pandas as pd

from helpers.panels import make_panel
from helpers.tables.errors import TableError
from helpers.tables.stage4_interpretation import Interpretation
from helpers.tables.stage5_panel.monthly import compute_monthly_values
from helpers.tables.stage5_panel.rhythm import shift_to_weekday
from helpers.tables.stage5_panel.weekly import aggregate_weeks


def combine_regions(interpretation: Interpretation) -> pd.DataFrame:
    """Build a panel of "cases" by week, or by month if the file has months.

    Parameters
    ----------
    interpretation : Interpretation
        Of a file of cases.

    Returns
    -------
    DataFrame
        Evenly spaced dates × ("cases", region). A file without regions has the region "all".

    Raises
    ------
    TableError
        If the reports of any region cannot be made into weeks.
    """
    dates = interpretation.values.index.unique("date").sort_values()
    if dates.is_month_end.all() and dates.diff().median() <= pd.Timedelta(days=31):
        regions = interpretation.tables
        cases = pd.DataFrame(
            {name: compute_monthly_values(interpretation, name) for name in regions}
        )
        cases = cases.asfreq("ME")
    else:
        cases = _combine_weeks(interpretation)
    return make_panel({"cases": cases.rename(columns={"": "all"}).rename_axis("date")})


def _combine_weeks(interpretation: Interpretation) -> pd.DataFrame:
    panel = aggregate_weeks(interpretation, min_week_count=0)
    for region, reason in panel.excluded_regions.items():
        raise TableError(f"in {region}, {reason}")
    series = {name: table["cases"] for name, table in panel.tables.items()}
    weekdays = pd.Series(
        [weeks.index[-1].day_of_week for weeks in series.values() if weeks.count()]
    )
    if weekdays.empty:
        raise TableError(
            "it has no complete week. In a daily file a week needs all seven days, so write 0 for "
            "a day without cases."
        )
    weekday = weekdays.mode()[0]
    cases = pd.DataFrame(
        {
            name: weeks.set_axis(shift_to_weekday(weeks.index, weekday))
            for name, weeks in series.items()
        }
    )
    return cases.asfreq("7D")
