"""Turn one series into weeks, whatever the rhythm of its reports and the type of its measure."""

import numpy as np
import pandas as pd

from helpers.tables.errors import TableError
from helpers.tables.stage4_interpretation import MeasureType
from helpers.weeks import mask_corrections, new_counts, to_weeks

WEEKDAYS = ("MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN")
SATURDAY = 5
MIN_RUN_LENGTH = 3  # reports on one weekday that establish a rhythm
MIN_WEEKLY_RATIO = 2.5  # of a week's total to the daily counts before it
MAX_RARE_TOTAL = 5  # cases in a year
WEEK = pd.Timedelta(days=7)


def compute_weekly_values(
    values: pd.Series, measure_type: MeasureType, is_weekly_file: bool
) -> pd.Series:
    """Compute one value for each week.

    Parameters
    ----------
    values : Series of float
        One region, on sorted dates. Reports may be daily, weekly, or first one and then the other.
    measure_type : MeasureType
    is_weekly_file : bool
        Whether the file as a whole is weekly, which a region with few reports cannot show.

    Returns
    -------
    Series of float
        New cases, or the level of a rate or stock, on dates that are whole weeks apart.

    Raises
    ------
    TableError
        If the reports are further apart than weeks, or their rhythm is ambiguous.
    """
    is_cumulative = measure_type.name == "cumulative"
    reports = (join_yearly_totals(values, measure_type) if is_cumulative else values).dropna()
    if len(reports) < (1 if is_weekly_file else 2):
        return reports.iloc[:0]
    intervals = np.diff(reports.index) / np.timedelta64(1, "D")
    if is_weekly_file and (intervals % 7 == 0).all():
        weeks = reports
    elif np.median(intervals) > 5 and not _has_daily_run(intervals):
        weeks = _resample_weeks(_align_weekdays(reports), "sum", SATURDAY)
    else:
        weeks = _aggregate_days(reports, measure_type)
    return (
        new_counts(weeks.asfreq("7D")) if is_cumulative and len(weeks) else mask_corrections(weeks)
    )


def join_yearly_totals(totals: pd.Series, measure_type: MeasureType) -> pd.Series:
    """Return a running total that neither restarts each year nor drops to 0 for a missed report."""
    totals = totals.dropna()
    if not measure_type.resets_yearly:
        return totals.mask((totals == 0) & (totals.cummax() > 0))
    is_weekly = totals.index.diff().median() >= WEEK
    years = pd.Series((totals.index - pd.Timedelta(days=3 * is_weekly)).year, totals.index)
    is_fall = totals.diff() < 0
    # A rare disease's total can restart without falling. A fall near the New Year shows instead
    # that the publisher's year starts in another week.
    is_near_fall = is_fall.rolling(5, center=True, min_periods=1).max().astype(bool)
    is_hidden_reset = ~is_near_fall & (totals.shift() <= MAX_RARE_TOTAL)
    is_reset = (years.diff() > 0) & (is_fall | is_hidden_reset)
    return totals + totals.shift().where(is_reset, 0).cumsum()


def shift_to_weekday(dates: pd.DatetimeIndex, weekday: int) -> pd.DatetimeIndex:
    """Move each of `dates` to the nearest day that is `weekday` (0 is Monday)."""
    return dates + pd.to_timedelta((weekday - dates.day_of_week + 3) % 7 - 3, unit="D")


def _has_daily_run(intervals: np.ndarray) -> bool:
    return bool((intervals == 1).sum() >= 7)


def _align_weekdays(reports: pd.Series) -> pd.Series:
    """Put weekly reports on the weekday of the newest, if the publisher has changed that day."""
    weekdays = pd.Series(reports.index.day_of_week)
    run_lengths = weekdays.groupby((weekdays.diff() != 0).cumsum()).transform("size")
    dates = shift_to_weekday(reports.index, weekdays.iloc[-1])
    if weekdays.nunique() == 1 or (run_lengths < MIN_RUN_LENGTH).any() or dates.has_duplicates:
        return reports  # `to_weeks` names any stray date
    return reports.set_axis(dates)


def _aggregate_days(reports: pd.Series, measure_type: MeasureType) -> pd.Series:
    """Aggregate daily reports, among which some may each cover a week."""
    gap_before = reports.index.to_series().diff()
    gap_after = gap_before.shift(-1)
    is_spaced = (gap_before == WEEK) | (gap_before.isna() & (gap_after == WEEK))
    is_weekly = is_spaced & (is_spaced.shift(1, fill_value=False) | (gap_after == WEEK))
    weekday = _choose_last_weekday(reports, is_weekly, measure_type)

    if measure_type.name in ("cumulative", "rolling"):  # the week's last report holds the week
        return reports[reports.index.day_of_week == weekday]
    reports = mask_corrections(reports)
    if not measure_type.is_additive:
        return _resample_weeks(reports.asfreq("D"), "mean", weekday)
    if not measure_type.is_declared:
        _check_weekly_totals(reports, is_weekly)
    covered_days = [reports.index[is_weekly] - pd.Timedelta(days=lag) for lag in range(1, 7)]
    zeros = pd.Series(0.0, covered_days[0].append(covered_days[1:]))
    return _resample_weeks(pd.concat([reports, zeros]).sort_index().asfreq("D"), "sum", weekday)


def _choose_last_weekday(
    reports: pd.Series, is_weekly: pd.Series, measure_type: MeasureType
) -> int:
    """Return the weekday on which weeks end: that of any weekly reports, or else Saturday."""
    if is_weekly.any():
        return int(reports.index[is_weekly][-1].day_of_week)
    # A weekly report in daily rows may have zeros, or an unchanged total, between its values.
    changes = reports.diff().dropna() if measure_type.name == "cumulative" else reports
    recent_changes = changes[changes != 0].tail(MIN_RUN_LENGTH + 1)
    is_spaced = (np.diff(recent_changes.index) == WEEK.to_timedelta64()).sum() == MIN_RUN_LENGTH
    if is_spaced and recent_changes.mean() >= MIN_RUN_LENGTH:
        return int(recent_changes.index[-1].day_of_week)
    if measure_type.name not in ("cumulative", "rolling"):
        return SATURDAY
    change_weekdays = set(reports.index[reports.diff().fillna(0) != 0].day_of_week)
    if measure_type.name == "rolling" and len(change_weekdays) == 1:  # a total on all seven days
        return (change_weekdays.pop() - 1) % 7
    report_counts = np.bincount(reports.index.day_of_week, minlength=7)
    weekdays = (SATURDAY - np.arange(7)) % 7
    return int(next(day for day in weekdays if 2 * report_counts[day] > report_counts.max()))


def _check_weekly_totals(reports: pd.Series, is_weekly: pd.Series) -> None:
    """Refuse weekly reports that follow daily counts at the level of a single day."""
    if not is_weekly.any():
        return
    first_date = reports.index[is_weekly][0]
    daily_level = reports[reports.index < first_date].tail(7).mean()
    if daily_level >= 5 and reports[is_weekly].head(2).mean() < MIN_WEEKLY_RATIO * daily_level:
        raise TableError(
            f"from {first_date:%Y-%m-%d} it has one row a week, too small to be that week's total. "
            'Add the other days, or pass measure_type="count" if each row does hold a week.'
        )


def _resample_weeks(values: pd.Series, how: str, weekday: int) -> pd.Series:
    try:
        return to_weeks(values, how, WEEKDAYS[weekday])
    except ValueError as error:
        raise TableError(str(error)) from None
