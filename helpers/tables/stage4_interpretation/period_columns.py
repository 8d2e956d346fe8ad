"""Decide which columns give each row's period, from their headings and their values."""

import re
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from helpers.tables.errors import TableError, format_values
from helpers.tables.lexicon import dates, headings
from helpers.tables.text import is_majority

type Samples = dict[str, list[str]]  # by column, a result of `sample_cells`

SEQUENCE_CELL_COUNT = 2000


@dataclass(frozen=True)
class PeriodColumns:
    """The columns that date the rows.

    Attributes
    ----------
    labels : Series of str
        Each row's period: one column, or the year joined to the month, week or day. It is named
        after the finest.
    year_column : str or None
        The column that gave the year of a week.
    year_kind : {"year", "season", "season_range"}
        Whether that column is headed as a season, or holds seasons such as 2022-23.
    start_column : str or None
        The column of first days, if `labels` are the last days of the same periods.
    week_columns, other_columns : list of str
        Further columns of week numbers, and all remaining columns about the period.
    """

    labels: pd.Series
    year_column: str | None = None
    year_kind: str = "year"
    start_column: str | None = None
    week_columns: list[str] = field(default_factory=list)
    other_columns: list[str] = field(default_factory=list)

    @property
    def columns(self) -> list[str]:
        """Every column whose role is "period"."""
        names = [self.labels.name, self.year_column, self.start_column]
        return [*filter(None, names), *self.week_columns, *self.other_columns]


def find_period_columns(
    text: pd.DataFrame, samples: Samples, date_column: str | None
) -> PeriodColumns:
    """Find the columns that date the rows.

    Parameters
    ----------
    text : DataFrame of str
        The rows below the header.
    samples : dict of str to list of str
        Cells of each column.
    date_column : str or None
        The column to use. None detects it.

    Returns
    -------
    PeriodColumns

    Raises
    ------
    TableError
        If no column holds periods, or several hold days.
    """
    week_columns = [column for column in text if _has_weeks(text[column], samples[column])]
    day_columns = find_day_columns(text, samples)
    if date_column:
        periods = PeriodColumns(text[headings.find_column(text, date_column)])
    elif day_columns:
        periods = _choose_day_column(text, day_columns)
    else:
        periods = _join_calendar_columns(text, samples, week_columns)
    calendar_columns = headings.match_columns(text, headings.CALENDAR_PATTERN) + [
        column
        for column in headings.match_columns(
            text, headings.LOOSE_YEAR_PATTERN, headings.SEASON_PATTERN
        )
        if _has_years(samples[column]) or _has_seasons(samples[column])
    ]
    return replace(
        periods,
        week_columns=[column for column in week_columns if column != periods.labels.name],
        other_columns=[*calendar_columns, *day_columns],
    )


def find_day_columns(text: pd.DataFrame, samples: Samples) -> list[str]:
    """Return the columns that hold complete days in at least half of their rows."""
    spelled_columns, digit_columns = [], []
    for column, sample in samples.items():
        if not _has_format(sample, f"{dates.DAY_FORMAT}|{dates.SERIAL_FORMAT}"):
            continue
        if 2 * (text[column] != "").sum() < len(text):
            continue
        if not is_majority(sample, lambda cell: re.fullmatch(r"\d+([.,]\d+)?", cell)):
            spelled_columns.append(column)
        elif _is_date_heading(column) or _is_serial_sequence(
            text, column
        ):  # a population of 20210103 is not a date
            digit_columns.append(column)
    return spelled_columns or digit_columns


def _is_date_heading(heading: str) -> bool:
    return heading == "Unnamed: 0" or headings.is_match(
        heading,
        headings.DATE_PATTERN,
        headings.CALENDAR_PATTERN,
        headings.WEEK_START_PATTERN,
        headings.PERIOD_END_PATTERN,
    )


def _is_serial_sequence(text: pd.DataFrame, column: str) -> bool:
    """Return whether the first column steps by days or weeks, in a table with no other calendar."""
    if column != text.columns[0] or headings.match_columns(text, headings.CALENDAR_PATTERN):
        return False
    steps = pd.to_numeric(text[column].head(60), errors="coerce").diff().abs()
    return len(steps) >= 8 and steps[steps > 0].median() in (1, 7)


def _choose_day_column(text: pd.DataFrame, day_columns: list[str]) -> PeriodColumns:
    """Choose among columns of days: the last day of a period if there is one."""
    # A date that is the same on every row is that of the export.
    day_columns = [name for name in day_columns if text[name].nunique() > 1] or day_columns
    if len(day_columns) == 2:
        for start_column, end_column in (day_columns, day_columns[::-1]):
            if _is_period_range(text[start_column], text[end_column]):
                return PeriodColumns(text[end_column], start_column=start_column)
    preferred = headings.match_columns(
        day_columns, headings.PERIOD_END_PATTERN, "iso weekstartdate"
    )
    day_columns = preferred or day_columns
    if len(day_columns) > 1:
        raise TableError(
            f"{format_values(day_columns)} all hold dates. Choose one with date_column=."
        )
    return PeriodColumns(text[day_columns[0]])


def _is_period_range(starts: pd.Series, ends: pd.Series) -> bool:
    """Return whether most rows run from a week's or a month's first day to its last."""
    starts, ends = (dates.normalise_dates(cells.head(60)) for cells in (starts, ends))
    for date_order in dates.DATE_ORDERS:
        first_days, last_days = (dates.parse_days(cells, date_order) for cells in (starts, ends))
        day_counts = (last_days - first_days).dt.days + 1
        is_month = first_days.dt.is_month_start & (day_counts == first_days.dt.days_in_month)
        if ((day_counts == 7) | is_month).mean() >= 0.75:
            return True
    return False


def _join_calendar_columns(
    text: pd.DataFrame, samples: Samples, week_columns: list[str]
) -> PeriodColumns:
    """Build the periods from columns of years, months, weeks and days."""

    def get_column(*patterns: str) -> pd.Series | None:
        columns = headings.match_columns(text, *patterns)
        return text[columns[0]].str.removesuffix(".0") if columns else None

    week_column = min(week_columns, key=_rank_week_heading, default=None)
    year_column, year_kind = _find_year_column(samples, week_column or "")
    years = text[year_column].str.removesuffix(".0") if year_column else None
    months, days = get_column(headings.MONTH_PATTERN), get_column(headings.DAY_PATTERN)
    days_of_year = get_column(headings.DAY_OF_YEAR_PATTERN)
    if years is not None and months is not None and days is not None:
        return PeriodColumns((years + "-" + months + "-" + days).rename(days.name), year_column)
    if years is not None and days_of_year is not None:
        parsed_days = pd.to_datetime(years + " " + days_of_year, format="%Y %j", errors="coerce")
        is_valid = np.asarray(parsed_days.dt.strftime("%Y").fillna("") == years, bool)
        labels = parsed_days.dt.strftime("%Y-%m-%d").where(is_valid, days_of_year)
        return PeriodColumns(labels.rename(days_of_year.name), year_column)

    for numbers in (text[week_column].str.removesuffix(".0") if week_column else None, months):
        if numbers is None:
            continue
        if _has_format(samples[str(numbers.name)], dates.NUMBERED_PERIOD_FORMAT):
            return PeriodColumns(numbers)
        if years is not None and (numbers is not months or year_kind == "year"):
            if year_kind == "season_range":
                years = years.str[:4]
            marker = "" if numbers is months or _rank_week_heading(str(numbers.name)) < 2 else "wk"
            labels = (years + "-" + marker + numbers).rename(numbers.name)
            return PeriodColumns(labels, year_column, year_kind)
    for column in [*headings.match_columns(text, headings.DATE_PATTERN), text.columns[0]]:
        if _has_format(samples[column], dates.NUMBERED_PERIOD_FORMAT) and column != year_column:
            return PeriodColumns(text[column])
    for column in headings.match_columns(text, headings.YEAR_PATTERN, headings.DATE_PATTERN):
        if _has_years(samples[column]):
            return PeriodColumns(text[column])
    raise TableError(
        f"none of {format_values(text)} holds dates, or weeks with their year. "
        "Write dates like 2021-01-31, or name the column with date_column=."
    )


def _rank_week_heading(heading: str) -> int:
    """Return 0 for a heading such as "week", 1 for one that mentions weeks, and 2 otherwise."""
    if headings.is_match(heading, headings.WEEK_PATTERN):
        return 0
    return 1 if headings.is_match(heading, headings.LOOSE_WEEK_PATTERN) else 2


def _find_year_column(samples: Samples, week_heading: str) -> tuple[str | None, str]:
    """Return the column that best gives the year of `week_heading`, and its `year_kind`."""
    week_words = set(headings.normalise_heading(week_heading).split())

    def rank_heading(heading: str) -> tuple[bool, bool, bool]:
        return (
            headings.is_match(heading, headings.SEASON_PATTERN),
            week_words.isdisjoint(headings.normalise_heading(heading).split()),  # "MMWR" in both
            not headings.is_match(heading, headings.YEAR_PATTERN),
        )

    named_columns = headings.match_columns(
        samples, headings.LOOSE_YEAR_PATTERN, headings.SEASON_PATTERN
    )
    if candidates := [column for column in named_columns if _has_years(samples[column])]:
        column = min(candidates, key=rank_heading)
        return column, "season" if rank_heading(column)[0] else "year"
    for column, sample in samples.items():
        if _has_seasons(sample) and (column in named_columns or week_heading not in ("", column)):
            return column, "season_range"
    if week_heading:  # a heading in any language
        for column, sample in samples.items():
            if _has_years(sample) and len(set(sample)) <= len(sample) / 4:
                return column, "year"
    return None, "year"


def _has_weeks(cells: pd.Series, sample: list[str]) -> bool:
    """Return whether a column numbers weeks. Under another heading, its values must show it."""
    heading = str(cells.name)
    if headings.is_match(heading, headings.WEEK_PATTERN):
        return not _has_format(sample, dates.DAY_FORMAT)
    if not sample or headings.is_match(heading, headings.CALENDAR_PATTERN, headings.COUNT_PATTERN):
        return False
    is_mentioned = headings.is_match(heading, headings.LOOSE_WEEK_PATTERN)
    if is_majority(sample, lambda cell: re.fullmatch(r"(19|20)\d\d([0-4]\d|5[0-3])", cell)):
        return is_mentioned or len({cell[4:] for cell in sample}) > 12
    if is_mentioned and _has_format(sample, dates.NUMBERED_PERIOD_FORMAT):
        return True
    if not is_majority(sample, lambda cell: re.fullmatch(r"\d\d?(\.0)?", cell)):
        return False
    if not all(re.fullmatch(r"(0?[1-9]|[1-4]\d|5[0-3])(\.0)?|\D*", cell) for cell in sample):
        return False
    numbers = pd.to_numeric(cells.head(SEQUENCE_CELL_COUNT), errors="coerce").dropna()
    steps = np.diff(numbers.to_numpy(float))
    steps = steps[steps != 0]
    is_sequence = len(steps) >= 3 and max((steps == 1).mean(), (steps == -1).mean()) >= 0.8
    return is_sequence and (
        is_mentioned
        or (numbers.max() > 31 and cells.name != "Unnamed: 0" and _passes_new_year(numbers))
    )


def _passes_new_year(numbers: pd.Series) -> bool:
    """Return whether `numbers` pass from week 52 or 53 to week 1, which no rising count does."""
    values = numbers.to_numpy(float)
    return bool((np.abs(np.diff(values)) >= 51).any())


def _has_years(sample: list[str]) -> bool:
    return _has_format(sample, dates.YEAR_FORMAT)


def _has_seasons(sample: list[str]) -> bool:
    return is_majority(sample, dates.is_season)


def _has_format(sample: list[str], date_format: str) -> bool:
    return is_majority(sample, lambda cell: re.fullmatch(date_format, dates.normalise_date(cell)))
