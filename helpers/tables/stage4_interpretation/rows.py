"""Select rows by their labels, so that different series are never mixed."""

from collections.abc import Mapping
from unicodedata import normalize

import numpy as np
import pandas as pd

from helpers.tables.errors import TableError, format_values
from helpers.tables.text import map_distinct

MAX_CASES_PER_RECORD = 3  # rows with such small counts may each record separate cases


def find_matching_rows(text: pd.DataFrame, filters: Mapping[str, object]) -> np.ndarray:
    """Return a mask of the rows that have every value of `filters`, or raise if there is none."""
    is_kept = np.ones(len(text), bool)
    for column, value in filters.items():
        is_match = is_kept & match_cells(text[column], value)
        if not is_match.any():
            choices = format_values(text[column][is_kept].unique())
            raise TableError(f"no row has {value!r} in {column!r}. Choose from {choices}.")
        is_kept = is_match
    return is_kept


def match_cells(cells: pd.Series, value: object) -> np.ndarray:
    """Return a mask of the `cells` that equal `value` in any letter case."""
    folded_value = normalize("NFC", str(value)).strip().casefold()
    return map_distinct(cells, lambda cell: cell.casefold() == folded_value).to_numpy()


def check_single_series(strata: pd.DataFrame) -> None:
    """Refuse a stratum column with several values, even if their dates differ."""
    mixed_columns = [
        f"{column!r} ({format_values(strata[column].unique())})"
        for column in strata
        if len({cell.casefold() for cell in strata[column].unique()}) > 1
    ]
    if mixed_columns:
        raise TableError(
            f"it holds several series, told apart by {' and '.join(mixed_columns)}. "
            "Choose one with where={column: value}."
        )


def find_unique_rows(
    keys: pd.DataFrame, measures: pd.DataFrame, labels: pd.DataFrame, is_merge_declared: bool
) -> np.ndarray:
    """Return a mask of the rows that remain when exact duplicates are dropped.

    Parameters
    ----------
    keys : DataFrame
        The columns that identify a row, including "date", indexed by line number.
    measures, labels : DataFrame
        The numeric and the other columns of the same rows.
    is_merge_declared : bool
        Whether the user has said that identical rows count once.

    Raises
    ------
    TableError
        If two rows with one key differ, or are identical and may be separate cases.
    """
    is_unique = ~keys.duplicated().to_numpy()
    if is_unique.all():
        return is_unique
    content = pd.concat([labels, measures], axis=1)
    is_distinct = ~pd.concat([keys, content], axis=1, ignore_index=True).duplicated().to_numpy()
    is_conflict = is_distinct & ~is_unique
    second = np.argmax(is_conflict if is_conflict.any() else ~is_unique)
    first = np.argmax((keys == keys.iloc[second]).all(axis=1))
    lines = f"lines {keys.index[first]} and {keys.index[second]}"
    if is_conflict.any():
        pair = content.iloc[[first, second]]
        raise TableError(
            f"{lines} are both dated {keys['date'].iloc[first]:%Y-%m-%d} but differ in "
            f"{format_values(pair.columns[pair.nunique(dropna=False) > 1])}. Keep one row per "
            "date, or choose a series with where={column: value}, region_column= or date_column=. "
            'If each row is one case, pass layout="line_list"; if each counts separate cases, '
            'duplicates="sum".'
        )
    is_small_count = (measures % 1 == 0).all() & (measures.min() >= 1)
    if (
        not is_merge_declared
        and (is_small_count & (measures.median() <= MAX_CASES_PER_RECORD)).any()
    ):
        raise TableError(
            f"{lines} are identical, and may be separate cases or one row saved twice. "
            'Pass duplicates="sum" to add them up, or "merge" to count them once.'
        )
    return is_unique
