"""The pipeline's exception, and the formatting of its messages."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

LAYOUT_ADVICE = (
    "Put a row of column names on top, dates like 2021-01-31 down one column and values "
    "beside them, separated by commas, semicolons or tabs."
)
NO_REGION_COLUMN_MESSAGE = "no column of regions was found. Name it with region_column=."


class TableError(ValueError):
    """A file cannot be read safely. The message names the file, the cause and the remedy."""


@contextmanager
def prefix_errors(path: str | Path) -> Iterator[None]:
    """Prefix the message of any TableError or OSError in the block with the file's name.

    Parameters
    ----------
    path : str or Path
        The file that the block reads.

    Raises
    ------
    TableError
        In place of either exception.
    """
    try:
        yield
    except TableError as error:
        raise TableError(f"{Path(path).name}: {error}") from None
    except OSError as error:
        raise TableError(f"{path}: {error.strerror or error}. Check the file's path.") from None


def format_values(values: Iterable[object], max_count: int = 15) -> str:
    """Format the distinct values as a comma-separated list.

    Parameters
    ----------
    values : iterable
        Hashable values. A DataFrame gives its column names.
    max_count : int
        Number of values to print. The rest are counted.

    Returns
    -------
    str
        For example ``'a', 'b' and 3 more``.
    """
    distinct_values = [repr(value) for value in dict.fromkeys(values)]
    text = ", ".join(distinct_values[:max_count])
    if len(distinct_values) > max_count:
        text += f" and {len(distinct_values) - max_count} more"
    return text


def format_first_cell(cells: pd.Series) -> str:
    """Format the text and position of the first cell.

    Parameters
    ----------
    cells : Series of str
        Indexed by line number and named after their column.

    Returns
    -------
    str
        For example ``'1O' (line 3, column 'cases')``.
    """
    return f"{cells.iloc[0][:60]!r} (line {cells.index[0]}, column {cells.name!r})"


def format_date_range(table: pd.DataFrame) -> str:
    """Format the earliest and latest date of a table.

    Parameters
    ----------
    table : DataFrame
        On a DatetimeIndex.

    Returns
    -------
    str
        For example ``03 Jan 2021 to 26 Dec 2021``.
    """
    return f"{table.index.min():%d %b %Y} to {table.index.max():%d %b %Y}"
