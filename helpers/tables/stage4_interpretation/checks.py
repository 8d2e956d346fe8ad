"""Check the dated rows against what any series obeys: time moves one way, at one scale."""

import numpy as np
import pandas as pd

from helpers.tables.errors import TableError

DATE_ADVICE = 'Correct it, or pass skip_checks="dates" if it is right.'
MIN_STRAY_GAP_DAYS = 300
MAX_DISPLACED_ROW_COUNT = 40
MAX_INSPECTED_STEP_COUNT = 200
MIN_JUMP_RATIO = 5  # of a change of scale to the usual change between rows


def check_isolated_dates(dates: pd.Series) -> None:
    """Refuse a first or last few `dates` that lie most of a year or more from all the others."""
    days = np.unique(dates.to_numpy("datetime64[D]"))
    if len(days) < 8:
        return
    gaps = np.diff(days).astype(int)
    outer_count = min(len(days) // 8, 12)
    inner_gap = gaps[outer_count:-outer_count].max()
    is_stray = gaps > max(MIN_STRAY_GAP_DAYS, 5 * inner_gap)
    if is_stray[-outer_count:].any() or is_stray[:outer_count].any():
        day = days[-1] if is_stray[-outer_count:].any() else days[0]
        raise TableError(
            f"line {dates.index[np.argmax(dates == day)]} is dated {day}, far from the other rows. "
            f"Its year may be mistyped. {DATE_ADVICE}"
        )


def check_time_order(dates: pd.Series, series_ids: np.ndarray, has_year_column: bool) -> None:
    """Refuse a row that breaks the order of its series, where the series has a hole for it.

    A late report at the end of a file, or a file in no order, passes.

    Parameters
    ----------
    dates : Series of datetime64[ns]
        In the file's order, unique within each series, and indexed by line number.
    series_ids : ndarray of int
    has_year_column : bool
        Whether the dates come from week numbers and years, which may be those of seasons.
    """
    order = np.argsort(series_ids, kind="stable")
    days = dates.to_numpy("datetime64[D]").astype(int)[order]
    is_same_series = np.diff(series_ids[order]) == 0
    steps = np.diff(days)
    if is_same_series.sum() < 4:
        return
    usual_step = int(np.median(steps[is_same_series]))
    is_regular = steps == usual_step
    if abs(usual_step) not in (1, 7) or is_regular[is_same_series].mean() < 0.5:
        return
    for index in np.flatnonzero(is_same_series & (steps * usual_step < 0))[
        :MAX_INSPECTED_STEP_COUNT
    ]:
        start, end = (
            np.searchsorted(series_ids[order], series_ids[order[index]], side)
            for side in ("left", "right")
        )
        position = _find_displaced_row(days[start:end], index - start, usual_step)
        if position is not None:
            row, previous_row = order[start + position], order[start + position - 1]
            advice = (
                ' If the years are those of seasons, pass year_type="season_start" or "season_end".'
            )
            raise TableError(
                f"line {dates.index[row]} is dated {dates.iloc[row]:%Y-%m-%d}, but line "
                f"{dates.index[previous_row]} is dated {dates.iloc[previous_row]:%Y-%m-%d}, in "
                "rows that are otherwise in order."
                f"{advice if has_year_column else ''} {DATE_ADVICE}"
            )


def _find_displaced_row(days: np.ndarray, index: int, step: int) -> int | None:
    """Return the first wrong row around the step back after `days[index]`, or None."""
    known_days = set(days.tolist())
    # The year has not advanced, or has advanced on the wrong row.
    year_error = abs(abs(days[index] + step - days[index + 1]) - 365)
    if year_error <= 7 and days[index] + step not in known_days:
        return index + 1
    # The rows on both sides of a run fit each other, and the run does not.
    offsets = days - step * np.arange(len(days))
    for before in range(index, max(index - MAX_DISPLACED_ROW_COUNT, -1), -1):
        following = offsets[index + 1 : before + MAX_DISPLACED_ROW_COUNT]
        is_bridged = (following == offsets[before]).any()
        if is_bridged and days[before] + step not in known_days:
            return before + 1
    return None


def check_single_scale(
    measures: pd.DataFrame, dates: pd.Series, repeated_header_lines: tuple[int, ...]
) -> None:
    """Refuse Google Trends downloads that were joined, since each is scaled to its own peak of 100.

    Parameters
    ----------
    measures : DataFrame of float
        In the file's order, with any rows that repeat a date.
    dates : Series of datetime64[ns]
    repeated_header_lines : tuple of int
    """
    line_number = None
    if dates.duplicated().any():
        is_conflict = dates.duplicated() & ~measures.assign(_date=dates).duplicated()
        if is_conflict.any():
            line_number = dates.index[np.argmax(is_conflict)]
    elif repeated_header_lines:
        line_number = repeated_header_lines[0]
    else:
        changes = (_find_scale_change(measures[column]) for column in measures)
        line_number = next(filter(None, changes), None)
    if line_number is not None:
        raise TableError(
            f"line {line_number} seems to start another download, which has its own scale. Export "
            'the whole period at once, or pass skip_checks="scale" if the scales match.'
        )


def _find_scale_change(values: pd.Series) -> int | None:
    """Return the line between two peaks of 100 at which the level jumps and stays, if any."""
    peaks = np.flatnonzero(values == 100)
    if len(peaks) != 2:
        return None
    jumps = values.diff().to_numpy()
    level_changes = values.rolling(3).median().diff(3).shift(-2).to_numpy()
    is_jump = (np.abs(jumps) > MIN_JUMP_RATIO * max(np.nanmedian(np.abs(jumps)), 1)) & (
        level_changes * jumps > 0.6 * jumps**2
    )
    positions = peaks[0] + 1 + np.flatnonzero(is_jump[peaks[0] + 1 : peaks[1] + 1])
    return values.index[positions[0]] if len(positions) else None
