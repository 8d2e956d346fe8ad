"""Stage 2: from bytes, or a DataFrame, to a grid of text cells."""

from helpers.tables.stage2_cells.cells import Cells
from helpers.tables.stage2_cells.frames import convert_frame
from helpers.tables.stage2_cells.split import split_cells, split_plain_list
from helpers.tables.stage2_cells.streaming import stream_columns

__all__ = ["Cells", "convert_frame", "split_cells", "split_plain_list", "stream_columns"]
