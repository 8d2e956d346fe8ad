"""Find the rows and columns that are not data: totals, footnotes, row numbers and margin notes."""

import re

import numpy as np
import pandas as pd

from helpers.tables.errors import LAYOUT_ADVICE, TableError, format_first_cell
from helpers.tables.lexicon import dates, headings
from helpers.tables.lexicon.numbers import is_number
from helpers.tables.request import Options
from helpers.tables.stage4_interpretation.interpretation import ReadingLog
from helpers.tables.text import map_distinct

SUMMARY_PATTERN = re.compile(
    r"(grand |sub)?(totals?|totale|totaal|sum|summe|(ins)?gesamt|mean|average|σύνολο)\b"
)
FOOTNOTE_PATTERN = re.compile(r"[*#†(]|\D+:|([^\W\d]+ ){3}")  # a mark, "Source:" or a sentence


def find_dated_rows(labels: pd.Series) -> np.ndarray:
    """Return a mask of the `labels` that are spelled like a date, or raise if there is none."""
    codes, distinct_labels = pd.factorize(labels)
    normalised_labels = dates.normalise_dates(pd.Series(distinct_labels))
    is_dated = np.asarray(normalised_labels.str.fullmatch(f"(?:{dates.ANY_FORMAT.pattern})"), bool)[
        codes
    ]
    if not is_dated.any():
        raise TableError(f"{labels.name!r} holds no dates. {LAYOUT_ADVICE}")
    return is_dated


def check_undated_rows(
    text: pd.DataFrame,
    labels: pd.Series,
    is_dated: np.ndarray,
    is_line_list: bool,
    options: Options,
    log: ReadingLog,
) -> None:
    """Count the rows without a date, which must be notes or totals.

    Parameters
    ----------
    text : DataFrame of str
        The rows below the header.
    labels : Series of str
        Each row's period.
    is_dated : ndarray of bool
        A result of `find_dated_rows`.
    is_line_list : bool
        Whether a row without numbers can be a case.
    options : Options
        Gives `skip_checks`.
    log : ReadingLog

    Raises
    ------
    TableError
        If such a row holds data, or starts a second table.
    """
    if is_dated.all():
        return
    last_dated_line = text.index[is_dated].max()
    undated_labels = labels[~is_dated]
    for position, row in enumerate(text[~is_dated].to_numpy(object)):
        line_number, label = (
            undated_labels.index[position],
            undated_labels.iloc[position].casefold(),
        )
        if label == str(labels.name).casefold():
            raise TableError(
                f"line {line_number} starts a table with other columns. Save each on its own."
            )
        cells = list(filter(None, row)) or [""]
        is_total = SUMMARY_PATTERN.match(cells[0].casefold()) or SUMMARY_PATTERN.match(label)
        is_footnote = line_number > last_dated_line and FOOTNOTE_PATTERN.match(cells[0])
        has_data = any(map(is_number, cells)) or (
            is_line_list and len(cells) >= min(2, len(row) - 1)
        )
        if is_total or is_footnote or cells[0].startswith("#") or not has_data:
            log.count_dropped_rows("with notes or totals", 1)
        elif "undated" in options.skip_checks:
            log.count_dropped_rows("without a date", 1)
        else:
            raise TableError(
                f"{format_first_cell(undated_labels.iloc[[position]])} is not a date, but its row "
                'has data. Write the date like 2021-01-31, or pass skip_checks="undated" to leave '
                "such rows out."
            )


def check_unnamed_columns(text: pd.DataFrame) -> None:
    """Refuse a number in a column without a heading, other than row numbers in the first."""
    for column in headings.match_columns(text, headings.UNNAMED_PATTERN):
        if column == "Unnamed: 0":
            continue
        numeric_cells = text[column][map_distinct(text[column], is_number)]
        if len(numeric_cells):
            raise TableError(
                f"{format_first_cell(numeric_cells)} has no column name. Name the column or, "
                "if a comma has split a number, put that number in quotation marks."
            )
