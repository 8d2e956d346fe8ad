"""Stream some columns of a UTF-8 CSV file that is too large for memory."""

from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow as pa
from pyarrow import csv

from helpers.tables.errors import TableError
from helpers.tables.stage2_cells.cells import KeyPredicate
from helpers.tables.stage2_cells.delimited import detect_separator, parse_blocks


def stream_columns(
    path: Path,
    is_key: KeyPredicate,
    select_columns: Callable[[list[str]], list[str]],
    max_row_bytes: int,
) -> Iterator[tuple[pa.RecordBatch, int]]:
    """Read a file block by block.

    Parameters
    ----------
    path : Path
        A file with its header in the first row. A .gz or .bz2 file is decompressed.
    is_key : callable
        Recognises the headings by which the separator is detected.
    select_columns : callable
        Maps the headings to those of the columns to read.
    max_row_bytes : int
        The size of a block, which limits that of a row.

    Yields
    ------
    batch : RecordBatch
        The selected columns as text. An empty cell is null.
    malformed_row_count : int
        The rows since the previous batch that were skipped for having too few or too many fields.
    """
    with pa.input_stream(path) as stream:
        first_line = stream.read(max_row_bytes).lstrip(b"\r\n").splitlines()[:1]
    if not first_line:
        raise TableError("it has no header row. Start it with the names of its columns.")
    header = first_line[0].decode("utf-8-sig", "replace")
    separator = detect_separator(header, is_key)
    headings = [
        cells[0].as_py()
        for _, row in parse_blocks(header, separator)
        for cells in row
        if len(cells)
    ]
    columns = select_columns(headings)
    malformed_row_count = 0

    def skip_row(row: csv.InvalidRow) -> str:
        nonlocal malformed_row_count
        malformed_row_count += bool(row.text.strip(separator + " "))
        return "skip"

    try:
        with csv.open_csv(
            path,
            csv.ReadOptions(block_size=max_row_bytes, use_threads=False),
            csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, invalid_row_handler=skip_row
            ),
            csv.ConvertOptions(
                include_columns=columns,
                column_types=dict.fromkeys(columns, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        ) as batches:
            for batch in batches:
                yield batch, malformed_row_count
                malformed_row_count = 0
            yield pa.RecordBatch.from_pylist([], batches.schema), malformed_row_count
    except (pa.ArrowInvalid, pa.ArrowKeyError) as error:
        raise TableError(
            f"it cannot be parsed ({str(error)[:120]}). Save it as CSV UTF-8, with every quotation "
            f"mark closed and no row over the limit of {max_row_bytes / 1e6:g} MB."
        ) from None
