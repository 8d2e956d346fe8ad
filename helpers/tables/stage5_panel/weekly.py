"""Aggregate cases into weeks, and join other sources to them."""

from dataclasses import replace

import pandas as pd

from helpers.tables.errors import TableError, format_date_range, format_values
from helpers.tables.stage4_interpretation import Interpretation
from helpers.tables.stage5_panel.panel import JoinedSource, Panel, get_case_type
from helpers.tables.stage5_panel.rhythm import compute_weekly_values
from helpers.weeks import join_known, to_weeks

MIN_WEEK_COUNT = 26
MAX_REGION_COUNT = 2000
MONDAY, SUNDAY = 0, 6


def aggregate_weeks(
    interpretation: Interpretation,
    drop_current_week: bool = False,
    min_week_count: int = MIN_WEEK_COUNT,
) -> Panel:
    """Aggregate each region's cases into weeks.

    Parameters
    ----------
    interpretation : Interpretation
        Of a file of daily or weekly cases.
    drop_current_week : bool
        Drop a weekly file's last row if that week ends after today. It can hold part of a week,
        which would look like a decrease.
    min_week_count : int
        The number of complete weeks that a region needs.

    Returns
    -------
    Panel
        A column "cases", with a row for every week from a region's first report to its last.
        A region that cannot be used is in `excluded_regions`.

    Raises
    ------
    TableError
        If no region can be used, or there are over `MAX_REGION_COUNT`.
    """
    region_count = len(interpretation.tables)
    if region_count > MAX_REGION_COUNT:
        raise TableError(
            f"it has {region_count:,} regions, over the limit of {MAX_REGION_COUNT:,}. Split it."
        )
    column, measure_type = get_case_type(interpretation)
    dates = interpretation.values.index.unique("date").sort_values()
    is_weekly_file = dates.diff().median() == pd.Timedelta(days=7)
    tables, excluded_regions = {}, {}
    for region, table in interpretation.tables.items():
        try:
            weeks = compute_weekly_values(table[column], measure_type, is_weekly_file)
            if drop_current_week and _is_unfinished(weeks):
                weeks = weeks.drop(weeks.last_valid_index())
            tables[region] = _build_weekly_table(weeks, min_week_count)
        except TableError as error:
            excluded_regions[region] = str(error)
    if not tables:
        region, reason = next(iter(excluded_regions.items()))
        raise TableError(
            f"no region can be used. In {region}, {reason}" if region_count > 1 else reason
        )
    return Panel(tables, interpretation, excluded_regions)


def join_weekly_source(
    panel: Panel,
    source: Interpretation,
    prefix: str = "",
    suffix: str = "",
    max_column_count: int | None = None,
) -> Panel:
    """Join the weekly means of a source, as they were known in each week of the cases.

    Parameters
    ----------
    panel : Panel
        Weekly cases.
    source : Interpretation
        Of a daily or weekly file. A single region serves every region of the cases. Otherwise
        the names must match, in any letter case.
    prefix, suffix : str
        Added to the source's column names.
    max_column_count : int, optional
        The limit for the number of those columns.

    Returns
    -------
    Panel
        `panel` with the new columns, and with the source appended to `sources`.

    Raises
    ------
    TableError
        If the source has too many columns, or can be joined to no region.
    """
    column_count = len(source.measures)
    if max_column_count is not None and column_count > max_column_count:
        raise TableError(
            f"it has {column_count} columns, over the limit of {max_column_count}. "
            "Keep the few you need."
        )
    is_shifted = _may_open_weeks(source, panel)
    source_tables = {
        region.casefold(): table.shift(6 if is_shifted else 0, freq="D")
        for region, table in source.tables.items()
    }
    tables, errors = dict(panel.tables), {}
    for region, table in panel.tables.items():
        key = next(iter(source_tables)) if len(source.tables) == 1 else region.casefold()
        try:
            if key not in source_tables:
                raise TableError(
                    f"its regions ({format_values(source.tables)}) are not named like those of "
                    "the cases. Use the same names, or choose one with region=."
                )
            source_table = source_tables[key].add_prefix(prefix).add_suffix(suffix)
            tables[region] = _join_weekly_means(table, source_table)
        except TableError as error:
            errors[region] = error
    if len(errors) == len(tables):
        raise next(iter(errors.values()))
    sources = (*panel.sources, JoinedSource(source, list(errors), is_shifted))
    return replace(panel, tables=tables, sources=sources)


def _may_open_weeks(source: Interpretation, panel: Panel) -> bool:
    """Return whether a source's dates may be first days, which would leak its week into the past.

    That holds for Sundays or Mondays that the file does not explain, unless the cases are dated in
    the same way. Whole numbers that peak at 100 on Sundays are Google Trends' in any case.
    """
    weekdays = set(source.values.index.unique("date").day_of_week)
    if source.has_period_ends or weekdays not in ({MONDAY}, {SUNDAY}):
        return False
    values = source.values[source.measures].stack().dropna()
    if weekdays == {SUNDAY} and values.max() == 100 and (values[values >= 1] % 1 == 0).all():
        return True
    cases = panel.interpretation
    return cases.has_period_ends or weekdays != set(cases.values.index.unique("date").day_of_week)


def _is_unfinished(counts: pd.Series) -> bool:
    """Return whether the last value of `counts` is dated one to six days after today."""
    last_date = counts.last_valid_index()
    return last_date is not None and 0 < (last_date - pd.Timestamp.today().normalize()).days < 7


def _build_weekly_table(weeks: pd.Series, min_week_count: int) -> pd.DataFrame:
    """Return a column "cases" with a row for every week from the first report to the last."""
    table = weeks.rename_axis("date").to_frame("cases")
    week_count = table["cases"].count()
    if week_count < min_week_count:
        raise TableError(
            f"it has {week_count} complete weeks, and a back-test needs {min_week_count}. "
            "Add earlier data. "
            "In a daily file a week needs all seven days, so write 0 for a day without cases."
        )
    return table.loc[table.first_valid_index() : table.last_valid_index()].asfreq("7D")


def _join_weekly_means(table: pd.DataFrame, source_table: pd.DataFrame) -> pd.DataFrame:
    """Return `table` with the weekly means of `source_table` that were known in each week."""
    last_weekday = table.index[0].day_name()[:3]
    joined = join_known(table, _resample_weeks(source_table, "mean", last_weekday))
    has_source = joined[source_table.columns].notna().any(axis=1)
    if (joined["cases"].notna() & has_source).sum() < MIN_WEEK_COUNT:
        raise TableError(
            f"it shares under {MIN_WEEK_COUNT} weeks with the cases: it runs from "
            f"{format_date_range(source_table)}, and they run from {format_date_range(table)}. "
            "Export the same period for both."
        )
    return joined


def _resample_weeks(table: pd.DataFrame, how: str, ending: str = "SAT") -> pd.DataFrame:
    """Return the result of `to_weeks`, raising its ValueError as a TableError."""
    try:
        return to_weeks(table, how, ending)
    except ValueError as error:
        raise TableError(str(error)) from None
