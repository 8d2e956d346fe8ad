"""Columns of text. They are Arrow arrays, so a test on a whole column runs in compiled code."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

TEXT_DTYPE = pd.StringDtype("pyarrow")
SAMPLE_CELL_COUNT = 60  # a column's kind is inferred from this many cells


def map_distinct(cells: pd.Series, function: Callable[[str], Any], dtype: Any = bool) -> pd.Series:
    """Call `function` once for each distinct cell, and return its result for every cell."""
    codes, distinct_cells = pd.factorize(cells)
    results = pd.array([function(cell) for cell in distinct_cells.tolist()], dtype=dtype)
    return pd.Series(results.take(codes), cells.index, name=cells.name, dtype=dtype)


def sample_cells(cells: pd.Series) -> list[str]:
    """Return non-empty cells from evenly spaced rows of the whole column."""
    values = cells.array
    if not (is_filled := np.asarray(values != "", bool)).all():
        values = values[is_filled]
    indices = np.unique(np.linspace(0, len(values) - 1, SAMPLE_CELL_COUNT).astype(int))
    return values.take(indices).tolist() if len(values) else []


def is_majority(sample: list[str], predicate: Callable[[str], object]) -> bool:
    """Return whether `sample` is not empty, and at least half of it satisfies `predicate`."""
    return bool(sample) and 2 * sum(bool(predicate(cell)) for cell in sample) >= len(sample)


def number_groups(columns: Iterable[pd.Series | np.ndarray], row_count: int) -> np.ndarray:
    """Return one integer for each row, equal for the rows that agree in all `columns`."""
    groups = np.zeros(row_count, "int64")
    for index, column in enumerate(columns):
        codes, distinct_values = pd.factorize(column, use_na_sentinel=False)
        groups = pd.factorize(groups * len(distinct_values) + codes)[0] if index else codes
    return groups


def find_first_rows(groups: np.ndarray) -> np.ndarray:
    """Return a mask of each group's first row, for groups numbered in order of appearance."""
    return np.diff(np.maximum.accumulate(groups), prepend=-1) > 0


def count_repeats(groups: np.ndarray) -> int:
    """Return the number of rows that are not the first of their group from `number_groups`."""
    return len(groups) - int(groups.max(initial=-1)) - 1
