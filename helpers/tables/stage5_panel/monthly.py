"""Aggregate one region's cases into months, and join another source to them."""

from dataclasses import replace

import pandas as pd

from helpers.tables.errors import TableError
from helpers.tables.stage4_interpretation import Interpretation
from helpers.tables.stage5_panel.panel import JoinedSource, Panel, get_case_type
from helpers.tables.stage5_panel.rhythm import join_yearly_totals
from helpers.weeks import mask_corrections, new_counts

MIN_MONTH_COUNT = 48


def aggregate_months(interpretation: Interpretation) -> Panel:
    """Sum cases into months. A week belongs to the month in which it ends.

    Parameters
    ----------
    interpretation : Interpretation
        Of a file of daily, weekly or monthly cases in one region.

    Returns
    -------
    Panel
        A column "cases", with a row for every month from the first complete one to the last.

    Raises
    ------
    TableError
        If there are under `MIN_MONTH_COUNT` complete months, or a gap between them.
    """
    (region,) = interpretation.tables
    cases = compute_monthly_values(interpretation, region)
    if cases.count() < MIN_MONTH_COUNT:
        raise TableError(
            f"it has {cases.count()} complete months, and a seasonal model needs "
            f"{MIN_MONTH_COUNT}. "
            "Give daily, weekly or monthly counts that cover four years or more."
        )
    cases = cases.loc[cases.first_valid_index() : cases.last_valid_index()]
    if cases.isna().any():
        raise TableError(
            f"{cases.isna().idxmax():%B %Y} is missing or incomplete. "
            "Write 0 where there were no cases, or start the file after the gap."
        )
    return Panel({region: cases.to_frame("cases")}, interpretation)


def join_monthly_source(panel: Panel, source: Interpretation, suffix: str = "") -> Panel:
    """Join the monthly means of a source.

    Parameters
    ----------
    panel : Panel
        Monthly cases in one region.
    source : Interpretation
        Of a file of one region.
    suffix : str
        Added to the source's column names.

    Returns
    -------
    Panel
        `panel` with the new columns, and with the source appended to `sources`.

    Raises
    ------
    TableError
        If under `MIN_MONTH_COUNT` months have a value in every column.
    """
    (region,) = panel.tables
    (source_table,) = source.tables.values()
    table = panel.single_table.join(source_table.resample("ME").mean().add_suffix(suffix))
    if len(table.dropna()) < MIN_MONTH_COUNT:
        raise TableError(
            f"it shares under {MIN_MONTH_COUNT} months with {panel.interpretation.file_name}. "
            "Export the same period for both."
        )
    sources = (*panel.sources, JoinedSource(source, unmatched_regions=[]))
    return replace(panel, tables={region: table}, sources=sources)


def compute_monthly_values(interpretation: Interpretation, region: str) -> pd.Series:
    """Return a region's new cases, or its mean rate or stock, by month. A gap gives NaN."""
    column, measure_type = get_case_type(interpretation)
    values = interpretation.tables[region][column]
    if measure_type.name == "rolling":
        raise TableError(f"{column!r} is a rolling total, which gives no months. Give counts.")
    if measure_type.name == "cumulative":
        totals = join_yearly_totals(values, measure_type).reindex(values.index)
        return _aggregate_complete_months(new_counts(totals), "sum")
    how = "sum" if measure_type.is_additive else "mean"
    return _aggregate_complete_months(mask_corrections(values), how)


def _aggregate_complete_months(counts: pd.Series, how: str) -> pd.Series:
    """Return monthly sums or means, with NaN wherever a day, a week or the month is missing."""
    interval = counts.index.to_series().diff().min()
    if interval < pd.Timedelta(days=28):
        margin = 31 * interval  # extends beyond the first and last month, to expose a partial one
        dates = pd.date_range(counts.index[0] - margin, counts.index[-1] + margin, freq=interval)
        counts = counts.reindex(dates)
    months = counts.resample("ME")
    return months.agg(how).where((months.count() == months.size()) & (months.size() > 0))
