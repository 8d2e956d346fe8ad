"""Decide which day a date means: the order of its parts, and its time zone."""

import re
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pandas as pd

from helpers.tables.errors import TableError, format_first_cell
from helpers.tables.lexicon import dates
from helpers.tables.request import Options
from helpers.tables.stage4_interpretation.interpretation import ReadingLog

MIN_SEQUENCE_LENGTH = 8
ORIGINAL_SPELLINGS = ("%y-%m-%d", "%m-%d-%y", "%d-%m-%y")
TIME_PATTERN = r"(?i)[t ](?P<time>\d\d:\d\d)[\d:.]* ?(?P<zone>z|utc|gmt|\+00:?(?:00)?)?$"
# Midnight in winter and summer time, in UTC, from Britain to eastern Europe.
DAYLIGHT_SAVING_PAIRS = [{"00:00", "23:00"}, {"23:00", "22:00"}, {"22:00", "21:00"}]


def resolve_days(
    labels: pd.Series, normalised_labels: pd.Series, options: Options, log: ReadingLog
) -> pd.Series:
    """Return the day of each label.

    Parameters
    ----------
    labels, normalised_labels : Series of str
        The distinct dates in the file's order, as written and after `normalise_dates`.
    options : Options
        Gives `date_order` and `timezone`.
    log : ReadingLog

    Returns
    -------
    Series of datetime64[ns]

    Raises
    ------
    TableError
        If a label is no day, or its order or time zone is ambiguous.
    """
    days, date_order = _resolve_order(labels, normalised_labels, options.date_order)
    days = _restore_converted_dates(days, normalised_labels, date_order, log)
    return _convert_to_local_days(days, labels, options.timezone, log)


def _resolve_order(
    labels: pd.Series, normalised_labels: pd.Series, date_order: str | None
) -> tuple[pd.Series, str]:
    """Return the days in the one order of their parts that fits them all, and that order."""
    is_year_first = normalised_labels.str.match(r"\d{4}-").all()
    orders = [date_order or "ymd"] if date_order or is_year_first else dates.DATE_ORDERS
    days_by_order = {order: dates.parse_days(normalised_labels, order) for order in orders}
    best_order = max(days_by_order, key=lambda order: days_by_order[order].count())
    days = days_by_order[best_order]
    if days.isna().any():
        raise TableError(
            f"{format_first_cell(labels[days.isna()])} is not a day, or has day and month in "
            "another order than the rest. Correct it, or check date_order=."
        )
    for order, other_days in days_by_order.items():
        if other_days.hasnans or other_days.equals(days):
            continue
        # 13/01/21 and 14/01/21 are not taken for days in 2013 and 2014.
        if order != "ymd" or other_days.max() - other_days.min() <= days.max() - days.min():
            raise TableError(
                f"{format_first_cell(labels[other_days != days])} does not show which part is the "
                'day. Pass date_order="dmy" (day first), "mdy" (month first) or "ymd".'
            )
    return days, best_order


def _restore_converted_dates(
    days: pd.Series, normalised_labels: pd.Series, date_order: str, log: ReadingLog
) -> pd.Series:
    """Undo a spreadsheet's conversion of the dates that also fitted its own order of parts.

    They are restored only if that puts every date of an unordered column in an even sequence.
    """
    if _is_ordered(days) or len(days) < MIN_SEQUENCE_LENGTH:
        return days
    is_year_first = np.asarray(normalised_labels.str.match(r"\d{4}-"), bool)
    # The converted rows, how their text was written, and how it was meant.
    conversions = [(is_year_first, spelling, date_order) for spelling in ORIGINAL_SPELLINGS]
    conversions.append(((days.dt.day <= 12).to_numpy(), "%m-%d-%Y", "dmy"))
    for is_converted, spelling, order in conversions:
        restored_days = days.copy()
        original_texts = days[is_converted].dt.strftime(spelling)
        restored_days[is_converted] = dates.parse_days(original_texts, order).to_numpy()
        if restored_days.hasnans or not _is_ordered(restored_days):
            continue
        if restored_days.diff().value_counts(normalize=True).max() > 0.6:
            first_change = np.argmax(restored_days != days)
            log.notes.append(
                f"A spreadsheet had converted {(restored_days != days).sum():,} dates. They were "
                f"restored: {days.iloc[first_change]:%Y-%m-%d} is "
                f"{restored_days.iloc[first_change]:%Y-%m-%d}."
            )
            return restored_days
    return days


def _is_ordered(days: pd.Series) -> bool:
    return days.is_monotonic_increasing or days.is_monotonic_decreasing


def _convert_to_local_days(
    days: pd.Series, labels: pd.Series, timezone: str | None, log: ReadingLog
) -> pd.Series:
    """Return the local days of times in UTC, where an evening may be the next day's midnight."""
    if not re.search(TIME_PATTERN, labels.iloc[0]):
        return days
    parts = labels.astype(object).str.extract(TIME_PATTERN)
    times, is_utc = parts["time"], parts["zone"].notna().all()
    if timezone:
        return _convert_time_zone(days, times, timezone)
    distinct_times = set(times)
    if times.hasnans or len(distinct_times) > 2:  # the moments of events, and no midnights
        return days
    if is_utc and distinct_times in DAYLIGHT_SAVING_PAIRS:
        log.notes.append(
            "The times are local midnights written in UTC, so each opens the next day."
        )
        return days + pd.to_timedelta((times != "00:00").astype(int), unit="D")
    is_late = times.str.endswith(("00", "15", "30", "45")) & (
        times > ("10:00" if is_utc else "20:59")
    )
    if (is_late.all() and distinct_times != {"12:00"}) or distinct_times in DAYLIGHT_SAVING_PAIRS:
        raise TableError(
            f"{format_first_cell(labels[times != '00:00'])} may be midnight of the next day, "
            'written in UTC. Pass the local zone, as in timezone="Europe/Berlin", or "UTC" to keep '
            "the days as written."
        )
    return days


def _convert_time_zone(days: pd.Series, times: pd.Series, timezone: str) -> pd.Series:
    instants = (days + pd.to_timedelta(times + ":00")).dt.tz_localize("UTC")
    try:
        local_times = instants.dt.tz_convert(ZoneInfo(timezone))
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise TableError(
            f'timezone must be a name such as "Europe/Berlin"; got {timezone!r}.'
        ) from None
    return local_times.dt.tz_localize(None).dt.normalize().fillna(days)
