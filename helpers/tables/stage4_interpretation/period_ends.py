"""Date each period by its last day."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers.tables.errors import TableError, format_first_cell
from helpers.tables.lexicon import dates, headings
from helpers.tables.request import Options
from helpers.tables.stage4_interpretation import publishers, week_numbers
from helpers.tables.stage4_interpretation.days import resolve_days
from helpers.tables.stage4_interpretation.interpretation import ReadingLog
from helpers.tables.stage4_interpretation.period_columns import PeriodColumns
from helpers.tables.text import find_first_rows, number_groups

MONDAY, SUNDAY = 0, 6
ISO_WEEK_SPELLING = r"(?i)(?:\d{4}-?w\d\d?|.*kw.*)"  # that of ISO 8601, or a German Kalenderwoche
MAX_PERIOD_ERROR_DAYS = 7  # by which one period's length may differ from the usual one


@dataclass
class PeriodResolver:
    """Turns the period labels of one table into last days.

    Attributes
    ----------
    text : DataFrame of str
        The dated rows.
    periods : PeriodColumns
        With one label for each row of `text`.
    series_columns : list of str
        The columns that tell series apart.
    context_names : list of str
        The names of all columns and of the file, which may identify a publisher.
    options : Options
    log : ReadingLog
    """

    text: pd.DataFrame
    periods: PeriodColumns
    series_columns: list[str]
    context_names: list[str]
    options: Options
    log: ReadingLog

    def compute_period_ends(self) -> tuple[pd.Series, bool]:
        """Return each row's date, and whether the file shows that it closes the row's period.

        Raises
        ------
        TableError
            If a label is invalid or ambiguous, or two columns disagree about a row's period.
        """
        labels = self.periods.labels
        codes, distinct_labels, normalised_labels = _normalise_labels(labels)
        if normalised_labels.str.fullmatch(dates.YEAR_FORMAT).all():
            return _expand(pd.to_datetime(normalised_labels + "-12-31"), codes, labels), True
        if normalised_labels.str.fullmatch(dates.NUMBERED_PERIOD_FORMAT).all():
            return self._resolve_numbered_periods(codes, distinct_labels, normalised_labels), True
        days = self._resolve_days(labels, codes, distinct_labels, normalised_labels)
        if self.periods.start_column:
            self._check_period_lengths(self.text[self.periods.start_column], days)
        return self._shift_to_period_end(days)

    def _resolve_days(
        self,
        labels: pd.Series,
        codes: np.ndarray,
        distinct_labels: pd.Series,
        normalised_labels: pd.Series,
    ) -> pd.Series:
        if normalised_labels.str.fullmatch(dates.SERIAL_FORMAT).all():
            days = pd.to_datetime(normalised_labels.astype(int), unit="D", origin="1899-12-30")
        else:
            is_serial = np.asarray(normalised_labels.str.fullmatch(dates.SERIAL_FORMAT), bool)
            if is_serial.any():  # a spreadsheet converted the dates that it recognised
                normalised_labels = normalised_labels.copy()
                serials = normalised_labels[is_serial].astype(int)
                converted_days = pd.to_datetime(serials, unit="D", origin="1899-12-30")
                normalised_labels[is_serial] = converted_days.dt.strftime("%Y-%m-%d").to_numpy()
            days = resolve_days(distinct_labels, normalised_labels, self.options, self.log)
        return _expand(days, codes, labels)

    def _check_period_lengths(self, start_labels: pd.Series, last_days: pd.Series) -> None:
        if self.options.date_column or "dates" in self.options.skip_checks:
            return
        is_filled = np.asarray(start_labels != "", bool)
        start_labels, last_days = start_labels[is_filled], last_days[is_filled]
        first_days = self._resolve_days(start_labels, *_normalise_labels(start_labels))
        lengths = (last_days - first_days).dt.days
        is_irregular = (lengths - lengths.median()).abs() >= MAX_PERIOD_ERROR_DAYS
        if is_irregular.any():
            raise TableError(
                f"{format_first_cell(start_labels[is_irregular])} does not start the period that "
                f"ends on {last_days[is_irregular].iloc[0]:%Y-%m-%d}. Correct one of them, or "
                "choose the right column with date_column=."
            )

    def _shift_to_period_end(self, days: pd.Series) -> tuple[pd.Series, bool]:
        """Return `days` unchanged, unless the file shows that they open a week or a month."""
        heading = str(days.name)
        is_checked = not self.options.date_column and "dates" not in self.options.skip_checks
        agreeing_systems = [
            week_numbers.find_agreeing_systems(days, self.text[column], is_checked)
            for column in self.periods.week_columns
        ]
        distinct_days = pd.DatetimeIndex(days.unique())
        is_trends = publishers.is_google_trends(self.context_names)
        if (distinct_days.day == 1).all() and (
            is_trends or headings.is_match(heading, headings.MONTH_PATTERN)
        ):
            return days + pd.offsets.MonthEnd(0), True
        if self.periods.start_column or dates.is_period_end(self.periods.labels.iloc[0]):
            return days, True
        if headings.is_match(heading, headings.WEEK_START_PATTERN):
            return self._add_six_days(days), True
        if headings.is_match(heading, headings.PERIOD_END_PATTERN):
            return days, True

        weekdays = set(distinct_days.day_of_week)
        has_week_heading = headings.is_match(heading, headings.LOOSE_WEEK_PATTERN)
        has_week_numbers = any(agreeing_systems) or any(
            headings.match_columns(self.periods.week_columns, headings.WEEK_PATTERN)
        )
        proven_systems = [systems.pop() for systems in agreeing_systems if len(systems) == 1]
        week_system = (
            self.options.week_system
            or next(iter(proven_systems), None)
            or self._infer_week_system([heading, *self.periods.week_columns])
        )
        if weekdays == {MONDAY} and (week_system or has_week_heading or has_week_numbers):
            return self._add_six_days(days), True
        if weekdays not in ({MONDAY}, {SUNDAY}):
            return days, False
        if weekdays == {SUNDAY} and (week_system == "mmwr" or is_trends):
            return self._add_six_days(days), True
        if not week_system and (
            has_week_heading or any(agreeing_systems) or heading.casefold() == "time"
        ):
            raise TableError(
                f"the Sundays in {heading!r} may open or close a week. "
                f"Pass {week_numbers.WEEK_SYSTEM_ADVICE}."
            )
        if not week_system and len(distinct_days) > 1:
            self.log.notes.append(
                "The dates stay as written. If each opens a week, pass week_system=."
            )
        return days, week_system is not None

    def _add_six_days(self, first_days: pd.Series) -> pd.Series:
        self.log.notes.append("Each date opens a week, and was moved to that week's last day.")
        return first_days + pd.Timedelta(days=6)

    def _resolve_numbered_periods(
        self, codes: np.ndarray, distinct_labels: pd.Series, normalised_labels: pd.Series
    ) -> pd.Series:
        """Return the last days of labels such as 2021-05, which are all months or all weeks."""
        labels = self.periods.labels
        heading = str(labels.name)
        parts = normalised_labels.astype(object).str.extract(dates.NUMBERED_PERIOD_FORMAT)
        years, numbers = parts[0].astype(int), parts[2].astype(int)
        is_valid_month = numbers.between(1, 12)
        has_month_heading = headings.is_match(heading, headings.MONTH_PATTERN)
        has_week_evidence = (
            self.options.week_system
            or (parts[1] != "").any()
            or headings.is_match(heading, headings.LOOSE_WEEK_PATTERN)
        )
        if not has_month_heading and (has_week_evidence or not is_valid_month.all()):
            weeks = numbers.to_numpy()[codes]
            week_years = self._resolve_week_years(years.to_numpy()[codes], weeks)
            week_system = self.options.week_system or self._infer_week_system(
                [heading, self.periods.year_column or ""]
            )
            if not week_system and distinct_labels.str.fullmatch(ISO_WEEK_SPELLING).all():
                week_system = "iso"
            return week_numbers.resolve_weeks(labels, week_years, weeks, week_system)
        if not is_valid_month.all():
            raise TableError(
                f"{format_first_cell(distinct_labels[~is_valid_month])} is not a month. Correct it."
            )
        spans_new_year = (np.diff(np.sort(12 * years + numbers)) == 1).all() and years.nunique() > 1
        is_bare_code = distinct_labels.str.fullmatch(r"\d{4}\.?\d\d").all()
        if is_bare_code and not has_month_heading and not spans_new_year:
            raise TableError(
                f"{format_first_cell(labels)} may be a week or a month. "
                'Name the column "week" or "month".'
            )
        first_days = pd.to_datetime(
            {"year": years.to_numpy(), "month": numbers.to_numpy(), "day": 1}
        )
        return _expand(first_days + pd.offsets.MonthEnd(0), codes, labels)

    def _resolve_week_years(self, years: np.ndarray, weeks: np.ndarray) -> np.ndarray:
        """Return the year to which each week belongs, which the file may give in another way."""
        series_ids = number_groups((self.text[name] for name in self.series_columns), len(weeks))
        year_kind, year_type = self.periods.year_kind, self.options.year_type
        if year_kind == "season_range" or year_type:
            is_end_year = year_type == "season_end" and year_kind != "season_range"
            return week_numbers.convert_season_years(
                years - is_end_year, weeks, series_ids, self.log
            )
        if year_kind == "season":
            raise TableError(
                f"{format_first_cell(self.text[self.periods.year_column])} may be the first or the "
                'second year of its season. Pass year_type="season_start" or "season_end".'
            )
        return week_numbers.correct_calendar_years(years, weeks, series_ids, self.log)

    def _infer_week_system(self, week_headings: list[str]) -> str | None:
        """Return the week system that a heading or the file's publisher implies, or None."""
        if headings.match_columns(week_headings, headings.ISO_WEEK_PATTERN):
            return "iso"
        if publisher_system := publishers.get_week_system(self.context_names):
            return publisher_system
        return "mmwr" if headings.match_columns(week_headings, headings.MMWR_WEEK_PATTERN) else None


def _normalise_labels(labels: pd.Series) -> tuple[np.ndarray, pd.Series, pd.Series]:
    """Return each row's index among the distinct labels, those labels, and their normal forms."""
    codes, _ = pd.factorize(labels)
    distinct_labels = labels[find_first_rows(codes)]
    return codes, distinct_labels, dates.normalise_dates(distinct_labels)


def _expand(distinct_days: pd.Series, codes: np.ndarray, labels: pd.Series) -> pd.Series:
    return pd.Series(
        distinct_days.to_numpy("datetime64[ns]")[codes], labels.index, name=labels.name
    )
