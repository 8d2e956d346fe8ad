"""Size limits for a file that is read into memory."""

from helpers.tables.errors import TableError

MAX_BYTE_COUNT = 100_000_000  # of a file, and of a workbook once decompressed
MAX_CELL_COUNT = 10_000_000
MAX_ROW_COUNT = 2_000_000
MAX_COLUMN_COUNT = 2_000
SAMPLE_ROW_COUNT = 200  # the separator and the header are detected in this many rows


def check_byte_count(byte_count: int) -> None:
    """Check the size of a file.

    Parameters
    ----------
    byte_count : int
        Size in bytes.

    Raises
    ------
    TableError
        If it exceeds `MAX_BYTE_COUNT`.
    """
    if byte_count > MAX_BYTE_COUNT:
        raise TableError(
            f"it holds {byte_count / 1e6:,.1f} MB or more, over the limit of "
            f"{MAX_BYTE_COUNT / 1e6:g} MB. "
            "Save the part you need."
        )


def check_shape(row_count: int, column_count: int) -> None:
    """Check the shape of a table.

    Parameters
    ----------
    row_count, column_count : int
        The shape, without empty rows and trailing empty columns.

    Raises
    ------
    TableError
        If the rows, columns or cells exceed their limit.
    """
    if (
        row_count > MAX_ROW_COUNT
        or column_count > MAX_COLUMN_COUNT
        or row_count * column_count > MAX_CELL_COUNT
    ):
        raise TableError(
            f"it reaches {row_count:,} rows of {column_count:,} columns, over the limit of "
            f"{MAX_ROW_COUNT:,} rows, {MAX_COLUMN_COUNT:,} columns or {MAX_CELL_COUNT:,} cells. "
            "Save the part you need."
        )
