"""Decide which week a year and a week number mean."""

from contextlib import suppress

import numpy as np
import pandas as pd
from epiweeks import Week

from helpers.tables.errors import TableError, format_first_cell
from helpers.tables.lexicon import dates
from helpers.tables.stage4_interpretation.interpretation import ReadingLog
from helpers.weeks import WEEK_SYSTEMS, week_end

WEEK_SYSTEM_ADVICE = 'week_system="mmwr" (Sunday to Saturday) or "iso" (Monday to Sunday)'
USUAL_SEASON_STARTS = range(27, 41)
MIN_AGREEMENT = 0.9


def resolve_weeks(
    labels: pd.Series, years: np.ndarray, weeks: np.ndarray, week_system: str | None
) -> pd.Series:
    """Return the last day of each row's week, in the one week system that fits them all.

    Parameters
    ----------
    labels : Series of str
        The weeks as written, for messages.
    years, weeks : ndarray of int
        One for each label.
    week_system : str or None
        None tries both. A week 53 can exclude one.

    Returns
    -------
    Series of datetime64[ns]
    """
    codes, distinct_weeks = pd.factorize(100 * years + weeks)
    candidates = [
        pd.Series(_compute_week_ends(distinct_weeks, system)[codes], labels.index, name=labels.name)
        for system in ([week_system] if week_system else WEEK_SYSTEMS)
    ]
    valid_candidates = [week_ends for week_ends in candidates if not week_ends.hasnans]
    if not valid_candidates:
        raise TableError(
            f"{format_first_cell(labels[candidates[0].isna()])} is not a week of its year. "
            f"Correct it, or pass {WEEK_SYSTEM_ADVICE}. If the years are those of seasons, pass "
            'year_type="season_start" or "season_end".'
        )
    if len(valid_candidates) > 1:
        raise TableError(
            f"{format_first_cell(labels)} may be an MMWR or an ISO week. Pass {WEEK_SYSTEM_ADVICE}."
        )
    return valid_candidates[0]


def correct_calendar_years(
    years: np.ndarray, weeks: np.ndarray, series_ids: np.ndarray, log: ReadingLog
) -> np.ndarray:
    """Return `years`, with the week's own year where a row gives the calendar year of one day.

    30 December 2024 is in week 1 of 2025, and is often written as 2024, week 1. Only a row whose
    neighbours in its series prove this is changed.
    """
    order = np.argsort(series_ids, kind="stable")
    steps = np.diff(weeks[order])[np.diff(series_ids[order]) == 0]
    if (steps == -1).sum() > (steps == 1).sum():
        order = order[::-1]
    if 2 * (np.abs(steps) == 1).sum() < len(steps):
        return years
    # Pad both ends with a row of another series.
    ids, row_years, row_weeks = (
        np.pad(x[order], 1, constant_values=-1) for x in (series_ids, years, weeks)
    )
    is_same_year = (np.diff(ids) == 0) & (np.diff(row_years) == 0)
    corrected_years = years.copy()
    for last in np.flatnonzero(is_same_year & (row_weeks[:-1] >= 52) & (row_weeks[1:] == 1)):
        year = row_years[last]
        year_before = row_years[last - 1] if ids[last - 1] == ids[last] else None
        year_after = row_years[last + 2] if ids[last + 2] == ids[last] else None
        if year_after in (year + 1, None) and year_before == year:
            corrected_years[order[last]] += 1  # `order` has no padding, so this is week 1
        elif year_before in (year - 1, None) and year_after == year:
            corrected_years[order[last - 1]] -= 1
        elif year_before is None and year_after == year + 1:
            corrected_years[order[last]] += 1
    if change_count := (corrected_years != years).sum():
        log.notes.append(f"Weeks at New Year that were moved to their own year: {change_count:,}.")
    return corrected_years


def convert_season_years(
    start_years: np.ndarray, weeks: np.ndarray, series_ids: np.ndarray, log: ReadingLog
) -> np.ndarray:
    """Return each week's own year, given the year in which its season starts.

    The season starts at the week that makes the most rows follow one another.
    """
    order = np.argsort(series_ids, kind="stable")
    is_same_series = np.diff(series_ids[order]) == 0
    scores = {}
    for first_week in range(2, 53):
        years = (start_years + (weeks < first_week))[order]
        steps = np.diff(52 * years + np.minimum(weeks[order], 52))
        scores[first_week] = (is_same_series & (np.abs(steps) == 1)).sum()
    best_weeks = [week for week, score in scores.items() if score == max(scores.values())]
    best_weeks = [week for week in best_weeks if week in USUAL_SEASON_STARTS] or best_weeks
    if ((weeks >= best_weeks[0]) & (weeks < best_weeks[-1])).any():
        raise TableError(
            "the order of its rows does not show in which week a season starts. Sort them by time, "
            "or add a column with each week's own year."
        )
    log.notes.append(f"Weeks before week {best_weeks[-1]} are in their season's second year.")
    return start_years + (weeks < best_weeks[-1])


def find_agreeing_systems(days: pd.Series, week_cells: pd.Series, is_checked: bool) -> set[str]:
    """Return the week systems that best explain a column of week numbers beside dates.

    Parameters
    ----------
    days : Series of datetime64[ns]
    week_cells : Series of str
        Week numbers or codes such as 202105, for the same rows.
    is_checked : bool
        Whether to refuse a row that is over a week off, in a column that otherwise agrees.

    Returns
    -------
    set of str
        Empty if the column numbers its weeks in another way.
    """
    pairs = pd.DataFrame({"day": days, "cell": week_cells}).drop_duplicates()
    texts = pairs["cell"].map(dates.normalise_date).astype(object)
    weeks = pd.to_numeric(texts.str.extract(r"(?:^|[-w])(\d\d?)$")[0]).to_numpy(float)
    pairs, weeks = pairs[np.isfinite(weeks)], weeks[np.isfinite(weeks)]
    if not len(pairs):
        return set()
    distances = {}
    for system, library_name in WEEK_SYSTEMS.items():
        expected_weeks = [Week.fromdate(day, library_name).week for day in pairs["day"].dt.date]
        distances[system] = np.abs(weeks - expected_weeks)
    is_far = np.all([(distance > 1) & (distance < 51) for distance in distances.values()], axis=0)
    if is_checked and 0 < is_far.mean() <= 1 - MIN_AGREEMENT:
        raise TableError(
            f"{format_first_cell(pairs['cell'][is_far].rename(week_cells.name))} is not the week "
            f"of {pairs['day'][is_far].iloc[0]:%Y-%m-%d} in {days.name!r}. Correct one, or "
            "choose the right column with date_column=."
        )
    agreements = {system: (distance == 0).mean() for system, distance in distances.items()}
    threshold = max(MIN_AGREEMENT, *agreements.values())
    return {system for system, agreement in agreements.items() if agreement >= threshold}


def _compute_week_ends(week_codes: np.ndarray, week_system: str) -> np.ndarray:
    """Return the last day of each week given as 100 × year + week, or NaT if it does not exist."""
    week_ends = np.full(len(week_codes), "NaT", "datetime64[ns]")
    for index, code in enumerate(week_codes):
        with suppress(ValueError):
            week_ends[index] = week_end(*divmod(int(code), 100), week_system).to_datetime64()
    return week_ends
