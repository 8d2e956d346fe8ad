"""Decide which measure holds the cases, and what kind of number each measure is."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from helpers.tables.errors import TableError, format_values
from helpers.tables.lexicon import headings
from helpers.tables.stage4_interpretation.interpretation import MeasureType
from helpers.tables.stage4_interpretation.measures import BOUNDS_PATTERN
from helpers.tables.text import is_majority, sample_cells

# With fewer steps or increases than these, a rising series may be a young outbreak.
MIN_STEP_COUNT = 8
MIN_INCREASE_COUNT = 2
MIN_CONTRADICTING_STEP_COUNT = 20  # to doubt a heading such as "weekly cases"
MIN_DAY_COUNT = 90  # for the tests on a daily series' noise
ROLLING_WINDOWS = (7, 14, 28)


def find_case_column(columns: list[str], case_column: str) -> str:
    """Return the column that `case_column` names. For "", the only one, or the one named cases."""
    if case_column:
        return headings.find_column(columns, case_column)
    candidates = headings.match_columns(columns, headings.CASES_PATTERN) or columns
    if len(candidates) != 1:
        raise TableError(f"name the column that holds the cases, one of {format_values(columns)}.")
    return candidates[0]


def check_no_rival(case_column: str, unused_text: pd.DataFrame) -> None:
    """Refuse to take the only numbers for the cases, if an empty or banded column may hold them."""
    if headings.is_match(case_column, headings.CASES_PATTERN):
        return
    for column, cells in unused_text.items():
        is_banded = is_majority(sample_cells(cells), re.compile(BOUNDS_PATTERN).match)
        if is_banded or headings.is_match(column, headings.CASES_PATTERN):
            raise TableError(
                f"{column!r} holds no plain numbers, but may be meant. Correct it, or name the "
                f"column that holds the cases, such as {case_column!r}."
            )


def classify_measure(heading: str, reports: pd.DataFrame, declared_type: str | None) -> MeasureType:
    """Decide the type of a whole column, from its heading and from all its series.

    Parameters
    ----------
    heading : str
    reports : DataFrame
        The columns "series", "date" and "value", for every region.
    declared_type : str or None
        The option `measure_type`.

    Returns
    -------
    MeasureType
        With a `question` if the heading and the values do not settle it.
    """
    reports = reports.dropna().drop_duplicates(["series", "date"]).sort_values(["series", "date"])
    steps = _compute_steps(reports)
    resets_yearly = headings.is_match(heading, headings.YEAR_TO_DATE_PATTERN) or bool(
        2 * steps["is_reset"].sum() > steps["is_new_year"].sum()
    )
    if declared_type:
        return MeasureType(declared_type, declared_type == "count", resets_yearly, is_declared=True)

    if headings.is_match(heading, headings.CUMULATIVE_PATTERN, headings.YEAR_TO_DATE_PATTERN):
        measure_type = MeasureType("cumulative", resets_yearly=resets_yearly)
        if steps["is_fall"].sum() > max(steps["is_rise"].sum() / 2, MIN_STEP_COUNT):
            return _add_question(
                measure_type, heading, "is headed as a running total, but often falls"
            )
        return measure_type
    measure_type = _classify_heading(heading, reports, steps["days"].median())
    is_new = headings.is_match(heading, headings.NEW_PATTERN)
    is_per_period = is_new or headings.is_match(heading, headings.PER_PERIOD_PATTERN)
    min_step_count = MIN_CONTRADICTING_STEP_COUNT if is_per_period else MIN_STEP_COUNT
    if measure_type.name != "stock" and not is_new and _is_near_monotonic(steps, min_step_count):
        return replace(
            measure_type,
            question=f"{heading!r} almost never falls, like a running total. Pass "
            'measure_type="cumulative" if it is one, or else "count".',
        )
    if not measure_type.is_additive:
        return measure_type
    days = _select_daily_counts(reports)
    if window := _find_rolling_window(days):
        return _add_question(
            measure_type, heading, f"moves like a total over the last {window} days"
        )
    if _changes_weekly(days):
        return _add_question(measure_type, heading, "repeats one value on all seven days of a week")
    is_count_named = is_per_period or headings.is_match(heading, headings.CASES_PATTERN)
    if not is_count_named and _is_smoother_than_counts(days):
        return _add_question(
            measure_type, heading, "changes too little from day to day to be new cases"
        )
    return measure_type


def _classify_heading(heading: str, reports: pd.DataFrame, interval_days: float) -> MeasureType:
    """Return the type that `heading` names. A heading that names none is a count."""
    window_match = re.search(headings.WINDOW_PATTERN, headings.normalise_heading(heading))
    window = int(window_match[1]) * (1 if window_match[2] else 7) if window_match else None
    if "%" in heading or headings.is_match(
        heading, headings.PROPORTION_PATTERN, headings.AVERAGE_PATTERN
    ):
        return MeasureType("rate")
    if window != interval_days and (window or headings.is_match(heading, headings.ROLLING_PATTERN)):
        is_total = headings.is_match(heading, headings.RATE_PATTERN, "(.* )?(sum|total)( .*)?")
        if not is_total and (reports["value"] % 1 != 0).any():
            return MeasureType("rate")  # a rolling average
        if window is None and interval_days == 1:
            window = _find_rolling_window(_select_daily_counts(reports))
        if window == 7:
            return MeasureType("rolling")
        span = f"{window} days" if window else "a span that it does not name"
        return MeasureType(
            "rolling",
            question=f"{heading!r} is a rolling total over {span}, so its rows overlap. Give "
            'counts for each day or week. If the span is 7 days, pass measure_type="rolling".',
        )
    is_event = headings.is_match(heading, "(.* )?(new|admissions?|admitted|deaths?|visits)( .*)?")
    if headings.is_match(heading, headings.STOCK_PATTERN) and not is_event:
        return MeasureType("stock")
    if headings.is_match(heading, headings.RATE_PATTERN):
        return MeasureType(
            "rate", is_additive=not headings.is_match(heading, ".*(positiv|occup).*")
        )
    return MeasureType("count", is_additive=True)


def _add_question(measure_type: MeasureType, heading: str, observation: str) -> MeasureType:
    return replace(
        measure_type,
        question=f'{heading!r} {observation}. Say what it holds: measure_type="count", "rate", '
        '"cumulative", "rolling" (a 7-day total) or "stock" (such as patients in bed).',
    )


def _compute_steps(reports: pd.DataFrame) -> pd.DataFrame:
    """Describe each step between two reports of a series, from its first case on."""
    by_series = reports.groupby("series")
    previous = by_series[["date", "value"]].shift()
    days = (reports["date"] - previous["date"]).dt.days
    midweek = pd.to_timedelta(np.where(days >= 7, 3, 0), unit="D")
    is_new_year = (reports["date"] - midweek).dt.year > (previous["date"] - midweek).dt.year
    is_new_year &= previous["value"] > 0
    is_reset = is_new_year & (reports["value"] < previous["value"] / 2)
    steps = pd.DataFrame(
        {
            "series": reports["series"],
            "days": days,
            "is_active": by_series["value"].cummax().groupby(reports["series"]).shift() > 0,
            "is_rise": reports["value"] > previous["value"],
            "is_fall": (reports["value"] < previous["value"]) & ~is_reset,
            "is_new_year": is_new_year,
            "is_reset": is_reset,
        }
    )
    return steps[days.notna()]


def _is_near_monotonic(steps: pd.DataFrame, min_step_count: int) -> bool:
    """Return whether over two thirds of the series fall at most once in ten increases."""
    counts = steps[steps["is_active"]].groupby("series")[["is_active", "is_rise", "is_fall"]].sum()
    counts = counts[counts["is_active"] >= min_step_count]
    is_rising = (counts["is_rise"] >= MIN_INCREASE_COUNT) & (
        counts["is_fall"] <= counts["is_rise"] / 10
    )
    is_fluctuating = ~is_rising & (counts["is_fall"] >= MIN_INCREASE_COUNT)
    return bool(is_rising.sum() > 2 * is_fluctuating.sum())


def _select_daily_counts(reports: pd.DataFrame) -> pd.Series:
    """Return the largest series by day, or an empty one unless it has enough whole numbers."""
    if len(reports):
        largest_series = reports.groupby("series")["value"].sum().idxmax()
        days = reports[reports["series"] == largest_series].set_index("date")["value"].asfreq("D")
        if days.diff().count() >= MIN_DAY_COUNT and (days.dropna() % 1 == 0).all():
            return days.clip(lower=0)
    return pd.Series(dtype=float)


def _find_rolling_window(days: pd.Series) -> int | None:
    """Return the window of a rolling total, or None.

    In such a total each day's noise leaves again after one window, so its changes correlate at
    that lag by about -0.5. Changes of counts do so at a lag of one day instead.
    """
    changes = np.sqrt(days).diff()
    curvature = changes.diff()  # free of the epidemic's own trend
    if not curvature.std() > 0 or not changes.std() > 0 or (changes != 0).mean() < 0.3:
        return None
    with np.errstate(invalid="ignore", divide="ignore"):
        if changes.autocorr(1) < -0.25:
            return None
        correlations = pd.Series({window: curvature.autocorr(window) for window in ROLLING_WINDOWS})
    return int(correlations.idxmin()) if correlations.min() < -0.3 else None


def _changes_weekly(days: pd.Series) -> bool:
    """Return whether a daily series changes in most weeks, and always on the same weekday."""
    change_days = pd.DatetimeIndex(days.index[days.diff().fillna(0) != 0])
    return len(change_days) > len(days) / 14 and len(set(change_days.day_of_week)) == 1


def _is_smoother_than_counts(days: pd.Series) -> bool:
    """Return whether the noise is clearly below the Poisson variance that any count has."""
    curvature = days.diff().diff()
    standard_error = 2 / np.sqrt(max(curvature.count(), 1))  # of that variance, relative to it
    max_ratio = np.clip(1 - 4 * standard_error, 0.25, 0.6)
    # Rounding alone gives the second difference a variance of 0.5, and Poisson noise 6 × the mean.
    return bool(days.mean() >= 20 and 1 < curvature.var() < max_ratio * 6 * days.mean())
