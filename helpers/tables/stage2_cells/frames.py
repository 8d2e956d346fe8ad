"""Convert a DataFrame or a Parquet file to cells."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from helpers.tables import limits
from helpers.tables.errors import TableError
from helpers.tables.stage2_cells.cells import Cells, build_grid


def convert_frame(frame: pd.DataFrame, name: str) -> Cells:
    """Write a DataFrame as cells, with its headings on line 1.

    Parameters
    ----------
    frame : DataFrame
        Its index becomes a column, unless it is made of unnamed integers.
    name : str
        Its name in messages.

    Returns
    -------
    Cells
    """
    limits.check_shape(*frame.shape)
    levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    columns = [
        (level.name or "", level.to_series())
        for level in levels
        if level.name not in frame.columns and (level.name or level.dtype.kind not in "iu")
    ]
    arrays = [
        pa.concat_arrays([pa.array([_format_heading(heading)]), _format_values(values)])
        for heading, values in [*columns, *frame.items()]
    ]
    return Cells(name, build_grid([(np.arange(1, len(frame) + 2), arrays)]))


def read_parquet(content: bytes, name: str) -> Cells:
    """Read the bytes of a Parquet file as cells, after checking its size in its metadata."""
    try:
        file = parquet.ParquetFile(pa.BufferReader(content))
        metadata = file.metadata
        limits.check_shape(metadata.num_rows, metadata.num_columns)
        row_groups = map(metadata.row_group, range(metadata.num_row_groups))
        limits.check_byte_count(sum(row_group.total_byte_size for row_group in row_groups))
        return convert_frame(file.read().to_pandas(), name)
    except (pa.ArrowException, OSError):
        raise TableError("this is not a valid Parquet file. Export it again.") from None


def _format_heading(heading: object) -> str:
    return " ".join(map(str, heading)) if isinstance(heading, tuple) else str(heading)


def _format_values(values: pd.Series) -> pa.Array:
    if isinstance(values.dtype, pd.DatetimeTZDtype) and str(values.dtype.tz) != "UTC":
        values = values.dt.tz_localize(None)  # the local day is the one that was meant
    if values.dtype.kind in "fiuM":
        text = pa.array(values, from_pandas=True).cast(pa.string())
    else:
        text = pa.array(
            values.map(_format_object, na_action="ignore").astype(object),
            pa.string(),
            from_pandas=True,
        )
    if values.dtype.kind == "f":  # 1.2340 cannot be read as 1,234
        text = pc.replace_substring_regex(text, r"\.(\d\d)(\d)$", r".\1\2" + "0")
    if isinstance(text, pa.ChunkedArray):
        text = text.combine_chunks()
    return text.fill_null("")


def _format_object(value: object) -> str:
    return format_number(value) if isinstance(value, float) else str(value)


def format_number(value: float) -> str:
    """Return the text of a number that was stored as one, so that its decimal mark is clear."""
    text = f"{value:.15g}"
    has_three_decimals = text[-4:-3] == "." and "e" not in text
    return text + "0" if has_three_decimals else text  # 1.2340 cannot be read as 1,234
