"""Split a file that is in memory into cells, whatever its format."""

import io
import re
import zipfile
from pathlib import Path
from unicodedata import normalize

from helpers.runtime.decoding import decode_text
from helpers.tables.errors import TableError
from helpers.tables.lexicon.dates import is_date_like
from helpers.tables.request import Options
from helpers.tables.stage1_bytes import FileBytes
from helpers.tables.stage2_cells import delimited
from helpers.tables.stage2_cells.cells import Cells, KeyPredicate, build_grid
from helpers.tables.stage2_cells.frames import read_parquet
from helpers.tables.stage2_cells.workbook import read_xls, read_xlsx

LIST_SAMPLE_LINE_COUNT = 5  # a .txt file is a table if a key cell occurs in this many lines
XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
PARQUET_SIGNATURE = b"PAR1"


def split_cells(
    file_bytes: FileBytes, options: Options, is_key: KeyPredicate = is_date_like
) -> Cells:
    """Split delimited text, a workbook or a Parquet file into cells.

    Parameters
    ----------
    file_bytes : FileBytes
    options : Options
        Gives `sheet` and `encoding`.
    is_key : callable
        Recognises the cells by which the separator or the worksheet is detected.

    Returns
    -------
    Cells

    Raises
    ------
    TableError
        If the file is malformed, in another format, or over a size limit.
    """
    name, content = file_bytes.file_name, file_bytes.content
    if content.startswith(PARQUET_SIGNATURE):
        return read_parquet(content, name)
    if content.startswith(XLS_SIGNATURE):
        return Cells(name, read_xls(content, options.sheet, is_key))
    if zipfile.is_zipfile(io.BytesIO(content)):
        return Cells(name, read_xlsx(content, options.sheet, is_key))
    text, encoding = _decode_content(content, options.encoding)
    separator = delimited.detect_separator(text, is_key)
    blocks = delimited.parse_blocks(delimited.check_quoting(text, separator), separator)
    return Cells(name, build_grid(blocks), separator, encoding)


def split_plain_list(
    file_bytes: FileBytes, options: Options, is_key: KeyPredicate
) -> list[str] | None:
    """Split a .txt file that has one item on each line.

    Parameters
    ----------
    file_bytes : FileBytes
    options : Options
        Gives `encoding`.
    is_key : callable
        Recognises a heading, which makes the file a table.

    Returns
    -------
    list of str or None
        The non-empty lines, stripped. None if the file is a table, or not a .txt file.
    """
    if Path(file_bytes.file_name).suffix.lower() != ".txt":
        return None
    text, _ = _decode_content(file_bytes.content, options.encoding)
    lines = [stripped for line in text.split("\n") if (stripped := line.strip())]
    for line in lines[:LIST_SAMPLE_LINE_COUNT]:
        if any(map(is_key, re.split(f"[{delimited.SEPARATORS}]", line))):
            return None
    return lines


def _decode_content(content: bytes, encoding: str | None) -> tuple[str, str]:
    """Return the text in Unicode form NFC with "\\n" as its line terminator, and its encoding."""
    try:
        text, encoding = decode_text(content, encoding)
    except ValueError as error:
        raise TableError(str(error)) from None
    if "\0" in text[:1000]:
        raise TableError("this is neither text nor xlsx. Save it as CSV UTF-8 or xlsx.")
    return normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n"), encoding
