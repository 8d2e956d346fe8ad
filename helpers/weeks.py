"""Week arithmetic. A period is dated by its last day, and no value depends on a later one."""

import pandas as pd
from epiweeks import Week

WEEK_SYSTEMS = {"mmwr": "cdc", "iso": "iso"}  # each system's name in epiweeks
DAYS_PER_MONTH = 30.44


def week_end(year: int, week: int, system: str) -> pd.Timestamp:
    """Return the last day of a numbered week.

    Parameters
    ----------
    year, week : int
        The week's own year, and its number from 1.
    system : {"mmwr", "iso"}
        The week system.

    Returns
    -------
    Timestamp
        A Saturday for "mmwr", a Sunday for "iso".

    Raises
    ------
    ValueError
        If `system` is unknown, or `year` has no such week.
    """
    if system not in WEEK_SYSTEMS:
        raise ValueError(f'system must be "mmwr" or "iso"; got {system!r}.')
    try:
        return pd.Timestamp(Week(int(year), int(week), WEEK_SYSTEMS[system]).enddate())
    except ValueError:
        raise ValueError(f"{year} has no {system.upper()} week {week}.") from None


def to_weeks[Data: (pd.Series, pd.DataFrame)](
    daily: Data, how: str = "sum", ending: str = "SAT"
) -> Data:
    """Sum or average days into weeks. Weekly data are only sorted.

    Parameters
    ----------
    daily : Series or DataFrame
        One region, on a DatetimeIndex.
    how : {"sum", "mean"}
        A sum needs all seven days, and a mean needs one. Otherwise the week is NaN.
    ending : str
        The last weekday, "MON" to "SUN".

    Returns
    -------
    Series or DataFrame
        One row for each week, without a partial first or last week.

    Raises
    ------
    ValueError
        If the rows are neither daily nor whole weeks apart.
    """
    if how not in ("sum", "mean"):
        raise ValueError(f'how must be "sum" or "mean"; got {how!r}.')
    days = _get_sorted_days(daily)
    intervals = days.to_series().diff().dt.days.dropna()
    if intervals.min() == 7 and (intervals % 7 == 0).all():
        return daily.sort_index()
    if intervals.median() == 7:  # weekly, but not all rows are whole weeks apart
        modal_weekday = days.day_of_week.to_series().mode()[0]
        outlier = days[days.day_of_week != modal_weekday][0]
        raise ValueError(
            f"{outlier:%Y-%m-%d} is on another weekday than the other weeks. Correct it. "
            "helpers.tables.read_panel handles a lasting change of the reporting day."
        )
    if len(intervals) and intervals.median() > 5:
        raise ValueError(
            f"Rows about {intervals.median():.0f} days apart cannot be made into weeks. "
            "Use daily or weekly data."
        )
    resampler = daily.resample(f"W-{ending.upper()}")
    weekly = resampler.sum(min_count=7) if how == "sum" else resampler.mean()
    week_starts = weekly.index - pd.Timedelta(days=6)
    return weekly[(week_starts >= days.min()) & (weekly.index <= days.max())]


def join_known(target: pd.Series | pd.DataFrame, other: pd.Series | pd.DataFrame) -> pd.DataFrame:
    """Add to each row of `target` the latest row of `other` dated on or before it.

    A row of `other` expires when the next one is due, so a gap in `other` stays a gap.

    Parameters
    ----------
    target, other : Series or DataFrame
        One region each, on a DatetimeIndex. Their frequencies may differ.

    Returns
    -------
    DataFrame
        The columns of both, on the index of `target`.

    Raises
    ------
    ValueError
        If they share a column name.
    """
    target, other = pd.DataFrame(target), pd.DataFrame(other).sort_index()
    if shared_columns := list(target.columns.intersection(other.columns)):
        raise ValueError(f"target and other both have the columns {shared_columns}. Rename them.")
    expiry_dates = pd.Series(_add_one_period(_get_sorted_days(other)), other.index)
    latest_rows = other.reindex(target.index, method="ffill")
    is_current = expiry_dates.reindex(target.index, method="ffill") > target.index
    return pd.concat([target, latest_rows.where(is_current, axis=0)], axis=1)


def new_counts[Data: (pd.Series, pd.DataFrame)](totals: Data) -> Data:
    """Convert a running total into counts per period.

    Parameters
    ----------
    totals : Series or DataFrame
        One region, on a DatetimeIndex.

    Returns
    -------
    Series or DataFrame
        The same rows, sorted. The first period, one after a gap and one in which the total
        falls are NaN.
    """
    totals = totals.sort_index()
    days = _get_sorted_days(totals)
    is_consecutive = pd.Series(_add_one_period(days), totals.index).shift() == days
    return mask_corrections(totals.diff().where(is_consecutive, axis=0))


def mask_corrections[Data: (pd.Series, pd.DataFrame)](counts: Data) -> Data:
    """Mask negative counts, which correct earlier periods and hide their own.

    Parameters
    ----------
    counts : Series or DataFrame
        Counts per period.

    Returns
    -------
    Series or DataFrame
        The same shape, with NaN for each negative count.
    """
    return counts.mask(counts < 0)


def _get_sorted_days(data: pd.Series | pd.DataFrame) -> pd.DatetimeIndex:
    """Return the sorted days of the index of `data`, which must be unique."""
    if not isinstance(data.index, pd.DatetimeIndex):
        raise ValueError(
            f"The index must be a DatetimeIndex; got {type(data.index).__name__}. "
            "Pass one region at a time."
        )
    days = data.index.normalize().sort_values()
    if days.has_duplicates:
        raise ValueError(f"{days[days.duplicated()][0]:%Y-%m-%d} has several rows. Keep one.")
    return days


def _add_one_period(days: pd.DatetimeIndex) -> pd.DatetimeIndex:
    """Return each day plus one period, which is the smallest interval between two of them."""
    period_days = (days[1:] - days[:-1]).min().days if len(days) > 1 else 1
    period_months = round(period_days / DAYS_PER_MONTH)
    if period_days >= 28 and days.is_month_end.all():
        return days + pd.offsets.MonthEnd(period_months)
    if period_days >= 28 and days.day.nunique() == 1:
        return days + pd.DateOffset(months=period_months)
    return days + pd.Timedelta(days=period_days)
