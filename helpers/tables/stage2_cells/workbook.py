"""Read the cells of an xlsx or xls workbook as text."""

import io
import struct
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pandas as pd

from helpers.tables.errors import TableError, format_values
from helpers.tables.limits import check_byte_count
from helpers.tables.stage2_cells.cells import KeyPredicate, collect_records, count_key_rows
from helpers.tables.stage2_cells.frames import format_number

# By worksheet name, a function that iterates over its rows.
type Worksheets = dict[str, Callable[[], Iterator[list[str]]]]


def read_xlsx(content: bytes, sheet: str | int | None, is_key: KeyPredicate) -> pd.DataFrame:
    """Read one worksheet of an xlsx file.

    Parameters
    ----------
    content : bytes
        The workbook.
    sheet : str, int or None
        The worksheet's name or index. None selects the only one with key cells, or the first if
        none has any.
    is_key : callable
        Recognises a key cell.

    Returns
    -------
    DataFrame
        As for `Cells.grid`.
    """
    import openpyxl

    def iterate_rows(worksheet: Any) -> Iterator[list[str]]:
        worksheet.reset_dimensions()  # the dimensions that a worksheet declares are often wrong
        for row in worksheet.iter_rows():
            yield [_format_cell(cell.value, cell.number_format) for cell in row]

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_byte_count(sum(member.file_size for member in archive.infolist()))
        workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        worksheets: Worksheets = {
            worksheet.title: partial(iterate_rows, worksheet) for worksheet in workbook.worksheets
        }
        return _read_worksheet(worksheets, sheet, is_key)
    except (KeyError, OSError, SyntaxError, zipfile.BadZipFile):
        raise TableError("this is not a valid workbook. Unzip it, or save it as xlsx.") from None


def read_xls(content: bytes, sheet: str | int | None, is_key: KeyPredicate) -> pd.DataFrame:
    """Read one worksheet of an xls file, with the parameters and result of `read_xlsx`."""
    import xlrd

    def format_cell(cell: Any) -> str:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return str(xlrd.xldate_as_datetime(cell.value, workbook.datemode))
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        format_key = workbook.xf_list[cell.xf_index].format_key
        return _format_cell(cell.value, workbook.format_map[format_key].format_str)

    def iterate_rows(worksheet: Any) -> Iterator[list[str]]:
        return (list(map(format_cell, row)) for row in worksheet.get_rows())

    try:
        workbook = xlrd.open_workbook(
            file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError, struct.error, IndexError, AssertionError):
        raise TableError("this is not a valid workbook. Save it as xlsx.") from None
    worksheets: Worksheets = {
        worksheet.name: partial(iterate_rows, worksheet) for worksheet in workbook.sheets()
    }
    return _read_worksheet(worksheets, sheet, is_key)


def _read_worksheet(
    worksheets: Worksheets, sheet: str | int | None, is_key: KeyPredicate
) -> pd.DataFrame:
    if sheet is None:
        names = [name for name, iterate in worksheets.items() if count_key_rows(iterate(), is_key)]
        names = names or list(worksheets)[:1]
    else:
        names = [name for index, name in enumerate(worksheets) if sheet in (index, name)]
    if len(names) != 1:
        raise TableError(f"choose a sheet with sheet=: {format_values(worksheets)}.")
    return collect_records(worksheets[names[0]]())


def _format_cell(value: Any, number_format: str | None) -> str:
    """Return the text of a cell. A percentage is scaled to 0-100, as it is displayed."""
    if type(value) not in (int, float):
        return "" if value is None else str(value)
    return format_number(value * 100 if "%" in (number_format or "") else value)
