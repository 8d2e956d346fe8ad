"""Decide which columns hold numbers, and which decimal mark each uses."""

import numpy as np
import pandas as pd

from helpers.tables.errors import TableError, format_first_cell, format_values
from helpers.tables.lexicon import headings
from helpers.tables.lexicon.numbers import DECIMAL_MARKS, INVALID, parse_number, parse_numbers
from helpers.tables.request import Options

BOUNDS_PATTERN = r"[<>≤≥]=? ?\d|\d+ ?(?:-|–|to) ?\d+$|\d+\+$"  # a count given as "<5" or "1-4"


def resolve_measures(candidates: pd.DataFrame, separator: str, options: Options) -> pd.DataFrame:
    """Choose one value for each cell of the numeric columns.

    Parameters
    ----------
    candidates : DataFrame of str
        The data rows of the columns that may be measures.
    separator : str
        The file's field separator.
    options : Options
        Gives `decimal` and `missing`.

    Returns
    -------
    DataFrame of float
        On the index of `candidates`, without the columns that are empty or mostly words.

    Raises
    ------
    TableError
        If no column is numeric, a numeric column has an invalid cell, or its mark is ambiguous.
    """
    alternatives = {
        column: _find_alternatives(candidates[column], options) for column in candidates
    }
    proven_marks = {values.columns[0] for values in alternatives.values() if values.shape[1] == 1}
    resolved_columns = {}
    for column, values in alternatives.items():
        if values.empty:
            continue
        if values.shape[1] == 1 or values["."].equals(values[","]):
            mark = values.columns[0]
        elif len(proven_marks) == 1:  # the other columns agree on a mark
            (mark,) = proven_marks
        else:
            mark = _infer_default_mark(candidates[column], separator)
        resolved_columns[column] = values[mark]
    measures = pd.DataFrame(resolved_columns, index=candidates.index)
    if measures.empty:
        raise TableError(
            "no column of numbers was found. Write values without units or words. If each row is "
            'one case, pass layout="line_list".'
        )
    sentinels = [parse_number(marker)[0] for marker in options.missing]  # -99 matches -99.0 too
    return measures.mask(measures.isin(sentinels)) if sentinels else measures


def _find_alternatives(cells: pd.Series, options: Options) -> pd.DataFrame:
    """Return the values of `cells` for each decimal mark that fits them all; none for words."""
    values = parse_numbers(cells)
    if options.missing:
        values[np.asarray(cells.isin(options.missing), bool)] = np.nan
    is_invalid = values.to_numpy() == INVALID
    is_word = is_invalid[:, 0] & is_invalid[:, 1]
    if is_word.any():
        invalid_cells = cells[is_word]
        is_bounds = np.asarray(invalid_cells.str.match(f"(?:{BOUNDS_PATTERN})"), bool)
        is_mostly_words = 2 * (~is_bounds).sum() > values["."].count()
        has_numbers = values["."].count() > len(invalid_cells)
        if is_mostly_words and not (
            has_numbers and headings.is_match(cells.name, headings.CASES_PATTERN)
        ):
            return pd.DataFrame()
        texts = sorted(invalid_cells.unique(), key=len)[:5]
        raise TableError(
            f"{format_first_cell(invalid_cells)} is not a number. Correct it, or pass "
            f"missing=[{format_values(text[:60] for text in texts)}] to read it as missing."
        )
    marks = [options.decimal] if options.decimal else list(DECIMAL_MARKS)
    invalid_counts = {mark: is_invalid[:, DECIMAL_MARKS.index(mark)].sum() for mark in marks}
    if all(invalid_counts.values()):
        majority_index = DECIMAL_MARKS.index(min(marks, key=invalid_counts.__getitem__))
        raise TableError(
            f"{format_first_cell(cells[is_invalid[:, majority_index]])} has another decimal mark "
            "than the rest of its column or than decimal=. Use one mark throughout."
        )
    return values[[mark for mark in marks if not invalid_counts[mark]]]


def _infer_default_mark(cells: pd.Series, separator: str) -> str:
    """Return the mark for 1,234 or 1.234 when no cell proves one. Only a comma file has one."""
    # Beside 950, 1.204 may well be 1204.
    may_be_grouped = cells.str.contains(r"\d\.").any() and cells.str.fullmatch(r"\d{3}").any()
    if separator == "," and not may_be_grouped:
        return "."
    ambiguous_cells = cells[cells.str.contains(r"\d[.,]\d")]
    raise TableError(
        f"{format_first_cell(ambiguous_cells)} may show decimals or thousands. "
        'Pass decimal="." or decimal=",".'
    )
