"""Recognise a table with one row for each case, and count its rows."""

import re

import pandas as pd

from helpers.tables import limits
from helpers.tables.errors import TableError, format_first_cell
from helpers.tables.lexicon import headings
from helpers.tables.lexicon.numbers import parse_number
from helpers.tables.stage4_interpretation.interpretation import ReadingLog, Role
from helpers.tables.stage4_interpretation.period_columns import Samples
from helpers.tables.stage4_interpretation.rows import check_single_series
from helpers.tables.text import count_repeats, is_majority, map_distinct, number_groups

NON_CASE_PATTERN = re.compile(
    r"discarded|descartado|not a case|non-?case|no case|negative?o?|ruled out|excluded|denotified",
    re.IGNORECASE,
)


def is_line_list(
    text: pd.DataFrame, samples: Samples, roles: dict[str, Role], labels: pd.Series
) -> bool:
    """Decide whether each row is one case.

    It is if nothing is counted, or every count is 1, and either rows share their period or a
    column describes persons.
    """
    measures = [
        column
        for column, role in roles.items()
        if role == "measure" and not headings.is_match(column, headings.COORDINATE_PATTERN)
    ]
    has_case_ids = any(
        2 * text[column].nunique() > len(text)
        for column in headings.match_columns(text, headings.PERSON_ID_PATTERN)
    )
    count_columns = [
        column
        for column in headings.match_columns(text, headings.COUNT_PATTERN, "value")
        if column in measures or not samples[column]
    ]
    if not has_case_ids:  # beside case numbers, other numbers are a person's weight or the like
        count_columns += measures
        other_columns = [column for column, role in roles.items() if role == "metadata"]
        if any(_looks_like_quantity(column, samples[column]) for column in other_columns):
            return False
    if not all(_is_all_ones(text[column], samples[column]) for column in count_columns):
        return False
    if has_case_ids or (
        not count_columns and headings.match_columns(text, headings.PERSON_PATTERN)
    ):
        return True
    key_roles = ("region", "stratum") if count_columns else ("region",)
    key_columns = [text[column] for column, role in roles.items() if role in key_roles]
    # One repeated row in a table of ones may be a slip, and is left to `find_unique_rows`.
    min_repeat_count = 2 if count_columns else 1
    return count_repeats(number_groups([labels, *key_columns], len(text))) >= min_repeat_count


def count_cases(
    text: pd.DataFrame, keys: pd.DataFrame, is_merge_declared: bool, log: ReadingLog
) -> pd.DataFrame:
    """Count the rows of a line list.

    Parameters
    ----------
    text : DataFrame of str
        One row for each case.
    keys : DataFrame
        Their "region" and "date".
    is_merge_declared : bool
        Whether identical rows count once even without a column that identifies cases.
    log : ReadingLog

    Returns
    -------
    DataFrame
        "cases" for every region and period between the first date and the last.

    Raises
    ------
    TableError
        If it mixes diseases, or lists persons who turned out not to be cases.
    """
    check_single_series(text[headings.match_columns(text, headings.DISEASE_PATTERN)])
    for column in text:
        is_non_case = map_distinct(
            text[column], lambda cell: bool(NON_CASE_PATTERN.fullmatch(cell))
        )
        if is_non_case.any() and not is_non_case.all():
            raise TableError(
                f"{format_first_cell(text[column][is_non_case])} may not be a case. Choose the "
                "rows to count with where={column: value}, or delete that column."
            )
    id_columns = headings.match_columns(text, headings.PERSON_ID_PATTERN, "id")
    if is_merge_declared or any((text[column] != "").all() for column in id_columns):
        is_duplicate = text.duplicated().to_numpy()
        log.count_dropped_rows("that repeat another", is_duplicate.sum())
        keys = keys[~is_duplicate]
    log.notes.append("Each row is one case. A period without rows has 0 cases.")
    if (keys["region"] == "").all():
        log.notes.append("To count them by region, pass region_column=.")
    return keys.groupby(["region", "date"], observed=True).size().to_frame("cases").astype(float)


def fill_periods(counts: pd.DataFrame, all_dates: pd.Series, has_period_ends: bool) -> pd.DataFrame:
    """Give `counts` a 0 for each period without cases, over the range of the whole file."""
    dates = pd.DatetimeIndex(all_dates.unique())
    frequency = "D"
    if has_period_ends and dates.is_month_end.all() and len(set(dates.day_of_week)) > 1:
        frequency = "YE" if (dates.month == 12).all() else "ME"
    elif has_period_ends and len(set(dates.day_of_week)) == 1:
        frequency = "7D"
    periods = pd.date_range(dates.min(), dates.max(), freq=frequency).union(dates).as_unit("ns")
    regions = counts.index.unique("region")
    limits.check_shape(len(regions) * len(periods) // 5, 5)  # the limit on cells
    index = pd.MultiIndex.from_product([regions, periods], names=["region", "date"])
    return counts.reindex(index, fill_value=0.0)


def _is_all_ones(cells: pd.Series, sample: list[str]) -> bool:
    def is_one(cell: str) -> bool:
        return 1 in parse_number(cell)

    return all(map(is_one, sample)) and bool(map_distinct(cells, is_one).all())


def _looks_like_quantity(heading: str, sample: list[str]) -> bool:
    """Return whether a column of words may be a measure with units, such as "5 cases"."""
    is_label = headings.is_match(
        heading,
        headings.PERSON_PATTERN,
        headings.IDENTIFIER_PATTERN,
        headings.UNNAMED_PATTERN,
        headings.REGION_PATTERN,
    )
    return not is_label and is_majority(sample, lambda cell: re.match(r"[<>~]? ?\d", cell))
