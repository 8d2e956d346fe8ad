"""Find the rows that a file marks as incomplete."""

import numpy as np
import pandas as pd

from helpers.tables.errors import TableError, format_first_cell
from helpers.tables.lexicon import headings
from helpers.tables.lexicon.numbers import is_number
from helpers.tables.text import map_distinct

FALSE_WORDS = {"", "0", "0.0", "false", "f", "no", "n", "nein", "non", "na", "nan", "-"}
TRUE_WORDS = {"1", "1.0", "true", "t", "yes", "y", "ja", "oui", "sí", "si", "sim", "x", "*"}
MAX_FLAG_LENGTH = 30
MAX_FLAGGED_SHARE = 0.25  # of the periods; a mark on more of them does not single out the newest


def is_flag(cells: pd.Series, sample: list[str]) -> bool:
    """Return whether a column holds TRUE and FALSE, or says how complete its rows are."""
    patterns = headings.INCOMPLETE_PATTERN, headings.PROVISIONAL_PATTERN
    if headings.is_match(cells.name, *patterns, headings.COMPLETE_PATTERN):
        return {cell.casefold() for cell in sample} <= FALSE_WORDS | TRUE_WORDS or (
            len(set(sample)) <= 2 and not headings.is_match(cells.name, headings.COUNT_PATTERN)
        )
    if sample and {cell.casefold() for cell in sample} <= {"true", "false"}:
        return True
    if len(set(sample)) > 4 or any(len(cell) > MAX_FLAG_LENGTH for cell in sample):
        return False
    return any(headings.is_match(cell, *patterns) for cell in cells.unique()[:10])


def is_numeric(cells: pd.Series) -> bool:
    """Return whether a flag is written as numbers or as TRUE and FALSE."""
    distinct_cells = [cell for cell in cells.unique() if cell]
    return bool(distinct_cells) and all(map(is_number, distinct_cells))


def find_incomplete_rows(
    flag_text: pd.DataFrame, other_text: pd.DataFrame, dates: pd.Series, choice: str | None
) -> np.ndarray:
    """Return a mask of the rows whose values are not yet those of their whole period.

    Parameters
    ----------
    flag_text : DataFrame of str
        The columns whose role is "flag".
    other_text : DataFrame of str
        Columns of unknown meaning, which may be flags in another language.
    dates : Series of datetime64[ns]
    choice : {"drop", "keep", "certain", None}
        The option `incomplete`. "certain" ignores any mark that would need a question.

    Raises
    ------
    TableError
        Without `choice`, if the newest rows carry a mark that may or may not mean "incomplete".
    """
    is_incomplete = np.zeros(len(dates), bool)
    if choice == "keep":
        return is_incomplete
    for column, cells in [*flag_text.items(), *other_text.items()]:
        is_marked, is_certain = _read_marks(cells, column in flag_text)
        if not is_certain and (choice == "certain" or not _is_newest(is_marked, dates)):
            continue
        if not is_certain and choice is None:
            raise TableError(
                f"{format_first_cell(cells[is_marked])} marks the newest rows, which may be "
                'incomplete. Pass incomplete="drop" to leave them out, or "keep".'
            )
        is_incomplete |= is_marked
    return is_incomplete


def _read_marks(cells: pd.Series, is_known_flag: bool) -> tuple[np.ndarray, bool]:
    """Return the rows that a column marks, and whether the mark certainly means "incomplete"."""

    def match_words(pattern: str) -> np.ndarray:
        return map_distinct(cells, lambda cell: headings.is_match(cell, pattern)).to_numpy()

    if not is_known_flag:
        words = {cell.casefold() for cell in cells.unique()[:4]}
        is_mark = len(words) == 2 and words & FALSE_WORDS and ("" in words or words & TRUE_WORDS)
        if not is_mark:
            return np.zeros(len(cells), bool), False
    elif (is_marked := match_words(headings.INCOMPLETE_PATTERN)).any():
        return is_marked, True
    elif (is_marked := match_words(headings.PROVISIONAL_PATTERN)).any():
        return is_marked, False
    is_set = map_distinct(cells, lambda cell: cell.casefold() not in FALSE_WORDS).to_numpy()
    if headings.is_match(cells.name, headings.COMPLETE_PATTERN):
        return ~is_set, is_set.any() and not headings.is_match(cells.name, ".*final")
    if not is_known_flag and is_set.mean() > 0.5:
        return ~is_set, False
    return is_set, headings.is_match(cells.name, headings.INCOMPLETE_PATTERN)


def _is_newest(is_marked: np.ndarray, dates: pd.Series) -> bool:
    """Return whether the marked rows are a short run at the end, and no others."""
    if not is_marked.any() or is_marked.all():
        return False
    is_short = dates[is_marked].nunique() <= MAX_FLAGGED_SHARE * dates.nunique()
    return is_short and dates[is_marked].min() > dates[~is_marked].max()
