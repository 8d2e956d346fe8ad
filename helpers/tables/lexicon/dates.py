"""The spellings of a day, a week, a month or a year."""

import re
from datetime import date, datetime, timedelta
from functools import cache, lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from babel.dates import get_day_names, get_month_names

DATE_ORDERS = ("dmy", "mdy", "ymd")
LOCALES = ["ar", "el", "nl", "it", "pt", "es", "fr", "de", "en_GB", "en"]
STOP_WORDS = {"st", "nd", "rd", "th", "er", "of", "de", "feira", "年", "月", "日"}
WEEK_WORDS = {"w", "wk", "week", "ew", "epi", "epiweek", "kw", "woche", "s", "se", "sem", "semaine"}
WEEK_WORDS |= {"semana", "settimana", "uge", "uke", "vecka", "v"}
QUARTER_WORDS = {"q", "qtr", "quarter"}
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
MAX_DATE_LENGTH = 60
TIME_OF_DAY_PATTERN = re.compile(r"[t\s]\d\d?:\d\d[\d:.]*\s?([ap]m)?\s?(z|utc|gmt|[+-][\d:]+)?$")
NUMERIC_DATE_PATTERN = r"^(\d{1,4})[-/.](\d\d?)[-/.](\d{1,4})(?:[T ]\d\d:\d\d[\d:.]*Z?)?$"
# What precedes a period's last day: a range's start, or the words "week ending".
RANGE_START_PATTERN = re.compile(
    r"\d{4}-\d\d-\d\d ?[-/_] ?(?=\d{4}-)"
    r"|(?=.{21}).*\d.* - "
    r"|.*\d.*(?:[–—]| (?:to|bis|au|al) ) ?(?=.{6})"
    r"|\d\d?(?: [^\W\d]+)? ?- ?(?=\d\d? [^\W\d]+\.? \d{4})"
    r"|(?:week ending|w/e):? "
)
SEASON_PATTERN = re.compile(r"((?:19|20)\d\d) ?[-/–_] ?(?:\d\d)?(\d\d)")
NEGATIVE_OR_DECIMAL_PATTERN = re.compile(r"-.*|\d+[.,](\d|\d{3,})")

# The formats that `normalise_date` returns.
YEAR_FORMAT = r"(?:19|20)\d\d"
DAY_FORMAT = rf"{YEAR_FORMAT}-\d\d?-\d\d?|\d\d?-\d\d?-(?:{YEAR_FORMAT}|\d\d)"
NUMBERED_PERIOD_FORMAT = rf"({YEAR_FORMAT})-(w?)(\d\d?)"  # a week or a month
SERIAL_FORMAT = r"(?:[34]\d{4}|5[0-4]\d{3})"  # a spreadsheet's day number, 1982 to 2050
ANY_FORMAT = re.compile("|".join([DAY_FORMAT, NUMBERED_PERIOD_FORMAT, YEAR_FORMAT, SERIAL_FORMAT]))


def is_date_like(text: str) -> bool:
    """Test whether a cell is spelled like a day, a week, a month, a season or a year.

    Parameters
    ----------
    text : str
        The cell.

    Returns
    -------
    bool
        Whether its normalised form has a known format. The date need not exist.
    """
    return ANY_FORMAT.fullmatch(normalise_date(text)) is not None or is_season(text)


def is_season(text: str) -> bool:
    """Return whether `text` names two consecutive years, as 2022-23 and 2022/2023 do."""
    match = SEASON_PATTERN.fullmatch(text)
    return match is not None and (int(match[1]) + 1) % 100 == int(match[2])


@lru_cache(maxsize=4096)
def normalise_date(text: str) -> str:
    """Rewrite a date as numbers joined by hyphens.

    Parameters
    ----------
    text : str
        The cell. A time of day is ignored, and a range gives its end.

    Returns
    -------
    str
        "2021-1-3" for "3 Jan 2021", "2021-w05" for "2021W05", and "" for what cannot be a date.
    """
    text = text.casefold().strip(" '*†").removesuffix(".0")
    text = re.sub(
        r"^x(?=\d+\.\d+\.\d)", "", text
    )  # R's prefix for a heading that starts with a digit
    if serial_match := re.fullmatch(rf"({SERIAL_FORMAT})([.,]\d+)?", text):
        return serial_match[1]  # the fraction is a time of day
    if len(text) > MAX_DATE_LENGTH or NEGATIVE_OR_DECIMAL_PATTERN.fullmatch(text):
        return ""
    if dhis2_match := re.fullmatch(rf"({YEAR_FORMAT})({'|'.join(WEEKDAYS)})w(\d\d?)", text):
        return _format_dhis2_week_end(*dhis2_match.groups())
    if range_match := RANGE_START_PATTERN.match(text):
        text = text[range_match.end() :]
    text = TIME_OF_DAY_PATTERN.sub("", text)
    if compact_match := re.fullmatch(rf"({YEAR_FORMAT})(\d\d)(\d\d)?", text):
        return "-".join(filter(None, compact_match.groups()))
    # `int` converts the digits of any script to ASCII.
    numbers = [f"{int(digits):0{len(digits)}}" for digits in re.findall(r"\d+", text)]
    words = set(re.findall(r"[^\W\d_]+", text)) - STOP_WORDS
    if not numbers:
        return ""
    if len(numbers[-1]) == 4 and (words or len(numbers) == 2):
        numbers.insert(0, numbers.pop())  # the year goes first
    if not words:
        return "-".join(numbers)
    if words <= WEEK_WORDS:
        return "-w".join(numbers) if len(numbers) == 2 else ""
    if words <= QUARTER_WORDS and len(numbers) == 2 and numbers[1] in ("1", "2", "3", "4"):
        month = 3 * int(numbers[1])
        return f"{numbers[0]}-{month}-{31 if month in (3, 12) else 30}"
    # Rule out labels such as "R1" and "Region 1" before loading the month names, which is slow.
    is_single_number = len(numbers) == 1 and len(numbers[0]) != 4 and "-" not in text
    if is_single_number or len(numbers) > 3 or max(map(len, words)) < 2:
        return ""
    return _normalise_worded_date(text, numbers, words)


def is_period_end(text: str) -> bool:
    """Return whether the spelling of `text` itself shows that it gives a period's last day."""
    text = text.casefold()
    return bool(RANGE_START_PATTERN.match(text) or re.fullmatch(r"\d{4}[a-z]{3}w\d\d?", text))


def _format_dhis2_week_end(year: str, first_weekday: str, week: str) -> str:
    """Return the last day of a week such as 2024SunW1, which is the one that holds 4 January."""
    january_4 = date(int(year), 1, 4)
    week_1_start = january_4 - timedelta((january_4.weekday() - WEEKDAYS.index(first_weekday)) % 7)
    last_day = week_1_start + timedelta(weeks=int(week), days=-1)
    return last_day.isoformat() if 1 <= int(week) <= 53 else ""


def _normalise_worded_date(text: str, numbers: list[str], words: set[str]) -> str:
    """Return the normalised form of a date whose `words` may name a month or a weekday."""
    month_by_name, weekday_names = _load_calendar_names()
    words = words - (weekday_names - month_by_name.keys())
    months = {month_by_name.get(word) for word in words}
    if not months and len(numbers) == 3:  # a weekday beside a numeric date
        return "-".join(re.findall(r"\d+", text))
    if len(months) != 1 or None in months:
        return ""
    if len(numbers[0]) == 4:
        year, *day = numbers
    elif re.search(r"(\d.*\D|[^\W\d]-)\d\d$", text):  # 03-Jan-21 or Jan-21
        *day, short_year = numbers
        year = str(datetime.strptime(short_year[-2:], "%y").year)
    else:
        return ""
    return "-".join([year, str(months.pop()), *day])


@cache
def _load_calendar_names() -> tuple[dict[str, int], set[str]]:
    """Return the month numbers by name, and the weekday names, in all `LOCALES`."""
    month_by_name, weekday_names = {}, set()
    for locale in LOCALES:
        for width in ("wide", "abbreviated"):
            for month, name in get_month_names(width, locale=locale).items():
                month_by_name[name.casefold().strip(".")] = month
            for name in get_day_names(width, locale=locale).values():
                weekday_names.add(name.casefold().strip(".").split("-")[0])
    return month_by_name, weekday_names


def parse_days(normalised_texts: pd.Series, date_order: str) -> pd.Series:
    """Parse days in a given order of their parts.

    Parameters
    ----------
    normalised_texts : Series of str
        A result of `normalise_dates`.
    date_order : {"dmy", "mdy", "ymd"}
        Ignored for a text that starts with a four-digit year.

    Returns
    -------
    Series of datetime64[ns]
        NaT unless the text is a day from 1900 to 2099. Two-digit years are 1969 to 2068.
    """
    texts = pa.array(normalised_texts.tolist(), pa.string())
    texts = pc.if_else(pc.match_substring_regex(texts, f"^(?:{DAY_FORMAT})$"), texts, "0-0-0")
    part_texts = pc.split_pattern(texts, "-").flatten()
    parts = np.asarray(part_texts.cast(pa.int64())).reshape(-1, 3)
    lengths = np.asarray(pc.binary_length(part_texts)).reshape(-1, 3)
    indices = np.where(lengths[:, :1] == 4, [0, 1, 2], [date_order.index(part) for part in "ymd"])
    years, months, days = np.take_along_axis(parts, indices, axis=1).T
    year_lengths = np.take_along_axis(lengths, indices[:, :1], axis=1)[:, 0]
    years = np.where(year_lengths == 2, years + np.where(years < 69, 2000, 1900), years)
    first_days = (12 * (years - 1970) + months - 1).astype("datetime64[M]")
    dates = first_days.astype("datetime64[D]") + (days - 1).astype("timedelta64[D]")
    is_valid = (year_lengths > 1) & (months >= 1) & (months <= 12)
    is_valid &= dates.astype("datetime64[M]") == first_days
    dates = np.where(is_valid, dates, np.datetime64("NaT", "D")).astype("datetime64[ns]")
    return pd.Series(dates, normalised_texts.index, name=normalised_texts.name)


def normalise_dates(cells: pd.Series) -> pd.Series:
    """Apply `normalise_date` to a column, converting the numeric dates in bulk.

    Parameters
    ----------
    cells : Series of str
        Distinct cells.

    Returns
    -------
    Series of str
    """
    texts = pa.array(cells.tolist(), pa.string())
    results = pc.replace_substring_regex(texts, NUMERIC_DATE_PATTERN, r"\1-\2-\3")
    is_other = pc.invert(pc.match_substring_regex(texts, NUMERIC_DATE_PATTERN))
    other_results = pa.array(map(normalise_date, texts.filter(is_other).to_pylist()), pa.string())
    results = pc.replace_with_mask(results, is_other, other_results)
    return pd.Series(pd.arrays.ArrowStringArray(results), cells.index, name=cells.name)


def parse_month_name(text: str) -> int | None:
    """Return the number of the month that `text` names in any of `LOCALES`, or None."""
    return _load_calendar_names()[0].get(text.casefold().strip("."))
