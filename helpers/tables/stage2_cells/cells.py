"""The result of the stage, and the steps that all formats share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from helpers.tables import limits
from helpers.tables.text import TEXT_DTYPE

# Recognises a key cell: one that the table must contain, such as a date or a known heading.
type KeyPredicate = Callable[[str], bool]
# Some rows of equal length: their line numbers, and one array of text for each column.
type Block = tuple[np.ndarray, Sequence[pa.Array]]

IRREGULAR_WHITESPACE_PATTERN = r"^ | $|  |[\t\n\v\f\r\x{85}]|[^\P{Z} ]"


@dataclass(frozen=True)
class Cells:
    """The text of a file's cells.

    Attributes
    ----------
    file_name : str
        The file's name, without the directory.
    grid : DataFrame of str
        The non-empty rows, indexed by line number from 1. Columns are numbered from 0, and a
        short row is padded with "".
    separator : str
        The field separator, or "" for a format that has none.
    encoding : str
        The text encoding, or "" for a format that has none.
    """

    file_name: str
    grid: pd.DataFrame
    separator: str = ""
    encoding: str = ""


def build_grid(blocks: Iterable[Block]) -> pd.DataFrame:
    """Merge blocks into a `Cells.grid`, collapsing whitespace and checking the size limits."""
    trimmed_blocks = [block for block in map(_trim_block, blocks) if block[1]]
    if not trimmed_blocks:
        return pd.DataFrame()
    line_numbers = np.concatenate([numbers for numbers, _ in trimmed_blocks])
    column_count = max(len(columns) for _, columns in trimmed_blocks)
    limits.check_shape(len(line_numbers), column_count)
    order = np.argsort(line_numbers, kind="stable")
    grid = {}
    for index in range(column_count):
        column = pa.chunked_array(
            columns[index] if index < len(columns) else _make_empty_cells(len(numbers))
            for numbers, columns in trimmed_blocks
        )
        if len(trimmed_blocks) > 1:
            column = column.take(order)
        grid[index] = TEXT_DTYPE.__from_arrow__(column)
    return pd.DataFrame(grid, line_numbers[order], copy=False)


def collect_records(records: Iterable[list[str]]) -> pd.DataFrame:
    """Build a `Cells.grid` from one list of cells for each line, stopping at a size limit."""
    rows, column_count = {}, 0
    for line_number, record in enumerate(records, start=1):
        while record and not record[-1]:
            record.pop()
        if record:
            rows[line_number] = tuple(record)  # the garbage collector skips a tuple of str
            column_count = max(column_count, len(record))
            limits.check_shape(len(rows), column_count)
    columns = zip_longest(*rows.values(), fillvalue="")
    return build_grid([(np.array(list(rows), int), [pa.array(cells) for cells in columns])])


def count_key_rows(records: Iterable[Sequence[str]], is_key: KeyPredicate) -> int:
    """Count the first records that have several cells, a key cell among them."""
    sample = islice(filter(any, records), limits.SAMPLE_ROW_COUNT)
    return sum(
        len(record) > 1 and any(map(is_key, record[: limits.MAX_COLUMN_COUNT])) for record in sample
    )


def _trim_block(block: Block) -> Block:
    """Return `block` without irregular whitespace, empty rows and trailing empty columns."""
    line_numbers, raw_columns = block
    columns: list[pa.Array] = []
    is_filled = np.zeros(len(line_numbers), bool)
    for column in reversed(raw_columns):
        column = _collapse_whitespace(column.cast(pa.large_string()))
        is_filled |= np.asarray(pc.binary_length(column)) > 0
        if columns or is_filled.any():
            columns.append(column)
    if not is_filled.all():
        line_numbers = line_numbers[is_filled]
        columns = [column.filter(is_filled) for column in columns]
    return line_numbers, columns[::-1]


def _collapse_whitespace(column: pa.Array) -> pa.Array:
    if not pc.any(pc.match_substring_regex(column.unique(), IRREGULAR_WHITESPACE_PATTERN)).as_py():
        return column
    return pc.utf8_trim(pc.replace_substring_regex(column, r"[\s\v\x{85}\p{Z}]+", " "), " ")


def _make_empty_cells(count: int) -> pa.Array:
    return pa.repeat(pa.scalar("", pa.large_string()), count)
