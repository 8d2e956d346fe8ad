"""Build the rectangular table below the header."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers.tables.errors import TableError, format_values
from helpers.tables.stage2_cells import Cells
from helpers.tables.stage3_typed_table.header import (
    find_headline_header,
    find_series_header,
    sample_rows,
)
from helpers.tables.stage3_typed_table.wide import find_wide_header, unpivot_periods


@dataclass(frozen=True)
class TypedTable:
    """The cells below a header, with one period on each row.

    Cells stay text, because the value of 1.204 or 01/02/21 depends on the role of its column.

    Attributes
    ----------
    file_name : str
        The file's name, without the directory.
    text : DataFrame of str
        Rows × uniquely named columns, indexed by line number. An empty cell is "". The rows of a
        wide table share their line numbers.
    separator, encoding : str
        As for `Cells`.
    is_wide : bool
        Whether the file has its periods across the top.
    repeated_header_lines : tuple of int
        The lines that repeat the header, as in files that were joined.
    """

    file_name: str
    text: pd.DataFrame
    separator: str = ""
    encoding: str = ""
    is_wide: bool = False
    repeated_header_lines: tuple[int, ...] = ()


def build_typed_table(cells: Cells) -> TypedTable:
    """Build a table of periods and values.

    Parameters
    ----------
    cells : Cells

    Returns
    -------
    TypedTable
        A column without a heading is named "Unnamed: <index>".

    Raises
    ------
    TableError
        If there is no header, or two columns have the same name.
    """
    rows = sample_rows(cells.grid)
    wide_header = find_wide_header(rows)
    header_line = wide_header.line_number if wide_header else find_series_header(rows)
    body, repeated_lines = _select_body(cells.grid, header_line)
    if wide_header:
        text = unpivot_periods(body, wide_header, rows)
    else:
        text = _name_columns(body, rows[header_line])
    if duplicate_names := list(text.columns[text.columns.duplicated()]):
        raise TableError(
            f"several columns are named {format_values(duplicate_names)}. Rename them."
        )
    return TypedTable(
        cells.file_name, text, cells.separator, cells.encoding, bool(wide_header), repeated_lines
    )


def build_headline_table(cells: Cells) -> TypedTable:
    """Build a table of headlines.

    Parameters
    ----------
    cells : Cells

    Returns
    -------
    TypedTable
        Of columns with the same name, the first is kept.

    Raises
    ------
    TableError
        If there is no header, or a row is wider than it.
    """
    rows = sample_rows(cells.grid)
    header_line = find_headline_header(rows)
    header = rows[header_line]
    body, _ = _select_body(cells.grid, header_line)
    long_lines = body.index[np.asarray((body.iloc[:, len(header) :] != "").any(axis=1), bool)]
    if len(long_lines):
        raise TableError(
            f"line {long_lines[0]} has more cells than the header. "
            "Put its headline in quotation marks."
        )
    text = _name_columns(body, header)
    return TypedTable(cells.file_name, text.loc[:, ~text.columns.duplicated()], cells.separator)


def _select_body(grid: pd.DataFrame, header_line: int) -> tuple[pd.DataFrame, tuple[int, ...]]:
    """Return the rows below `header_line` that do not repeat it, and the lines that do."""
    position = grid.index.searchsorted(header_line)
    body = grid.iloc[position + 1 :]
    is_repeat = np.ones(len(body), bool)
    for column, heading in grid.iloc[position].items():
        is_repeat &= np.asarray(body[column] == heading, bool)
        if not is_repeat.any():
            return body, ()
    return body[~is_repeat], tuple(body.index[is_repeat])


def _name_columns(body: pd.DataFrame, header: list[str]) -> pd.DataFrame:
    padded_header = header + [""] * (body.shape[1] - len(header))
    names = [heading or f"Unnamed: {index}" for index, heading in enumerate(padded_header)]
    return body.set_axis(pd.Index(names, dtype=object), axis=1)
