"""Parse delimited text with pyarrow, and detect its separator."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from helpers.tables import limits
from helpers.tables.errors import TableError
from helpers.tables.stage2_cells.cells import Block, KeyPredicate, count_key_rows

SEPARATORS = "\t;|,"  # a tie goes to the earlier one
QUOTED_FIELD_PATTERN = '"[^"]*(?:""[^"]*)*"'
MAX_SAMPLE_LENGTH = 200_000  # characters
# A spreadsheet can pad its export with empty cells, which do not count towards `limits`.
MAX_PARSED_WIDTH = 16_384
MAX_PARSED_CELL_COUNT = 30_000_000


def detect_separator(text: str, is_key: KeyPredicate) -> str:
    """Return the one of `SEPARATORS` that isolates a key cell in the most of the first rows."""
    sample = "".join(_sample_lines(text))

    def score_separator(separator: str) -> int:
        if separator not in sample:
            return 0
        records = (
            record
            for _, columns in parse_blocks(sample + "\n", separator)
            for record in zip(*(column.to_pylist() for column in columns), strict=True)
        )
        return count_key_rows(records, is_key)

    scores = {separator: score_separator(separator) for separator in SEPARATORS}
    first_line = sample.partition("\n")[0]
    return max(SEPARATORS, key=scores.__getitem__ if any(scores.values()) else first_line.count)


def check_quoting(text: str, separator: str) -> str:
    """Refuse a stray quotation mark, at which pyarrow would silently merge rows.

    Parameters
    ----------
    text : str
        The whole file, with "\\n" as its line terminator.
    separator : str

    Returns
    -------
    str
        `text`, with each opening ``#`` comment emptied if its quoting is invalid.
    """
    if '"' not in text:
        return text
    unquoted_field = f'[^" {separator}\n][^{separator}\n]*'
    field = f" *(?:{QUOTED_FIELD_PATTERN}|{unquoted_field})?"
    pattern = f"{field}(?:[{separator}\n]{field})*"

    comments = re.match(r"(?:#.*\n|\n)*", text)[0]  # type: ignore[index]
    valid_comments = (line if re.fullmatch(pattern, line) else "" for line in comments.split("\n"))
    text = "\n".join(valid_comments) + text[len(comments) :]
    if not pc.match_substring_regex(pa.scalar(text), f"^{pattern}$").as_py():
        valid_length = re.match(pattern + "+", text).end()  # type: ignore[union-attr]
        line_number = text.count("\n", 0, valid_length) + 1
        raise TableError(
            f"a cell at or before line {line_number} has a stray quotation mark. Remove it."
        )
    return text


def parse_blocks(text: str, separator: str) -> Iterator[Block]:
    """Parse text into one block for each distinct number of fields. A quoted field may span lines.

    Parameters
    ----------
    text : str
        Lines that end in "\\n".
    separator : str

    Yields
    ------
    Block
    """
    if ' "' in text:  # pyarrow takes a quotation mark after a space for text
        text = re.sub(f"(^|[{separator}\n]) *({QUOTED_FIELD_PATTERN})", r"\1\2", text)
    widths = Counter(line.count(separator) + 1 for line in _sample_lines(text))
    usual_width = max(widths, key=widths.__getitem__, default=1)
    line_count = text.count("\n")
    if (
        line_count * usual_width > MAX_PARSED_CELL_COUNT
        or max(widths, default=1) > MAX_PARSED_WIDTH
    ):
        limits.check_shape(line_count, max(widths))  # refuse the file before it is parsed

    other_rows: dict[int, dict[int, str]] = {}  # by width, then by line number
    columns = _parse_rows(text, separator, usual_width, other_rows)
    other_numbers = [number for rows in other_rows.values() for number in rows]
    line_numbers = np.arange(1, len(columns[0]) + len(other_numbers) + 1)
    yield np.delete(line_numbers, np.array(other_numbers, int) - 1), columns
    for width, rows in other_rows.items():
        if width > MAX_PARSED_WIDTH:
            limits.check_shape(len(rows), width)
        yield np.array(list(rows)), _parse_rows("\n".join(rows.values()), separator, width, {})


def _parse_rows(
    text: str, separator: str, width: int, other_rows: dict[int, dict[int, str]]
) -> list[pa.Array]:
    """Return the columns of the rows that have `width` fields, and put the rest in `other_rows`."""

    def store_row(row: csv.InvalidRow) -> str:
        other_rows.setdefault(row.actual_columns, {})[row.number] = row.text
        return "skip"

    content = text.encode() if text.endswith("\n") else (text + "\n").encode()
    names = list(map(str, range(width)))
    table = csv.read_csv(
        pa.BufferReader(content),
        csv.ReadOptions(column_names=names, use_threads=False, block_size=len(content) + 1),
        csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=store_row,
        ),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False),
    )
    return [column.combine_chunks() for column in table.columns]


def _sample_lines(text: str) -> list[str]:
    lines = (line for line in io.StringIO(text.lstrip("\n")[:MAX_SAMPLE_LENGTH]) if line.strip())
    return list(islice(lines, limits.SAMPLE_ROW_COUNT))
