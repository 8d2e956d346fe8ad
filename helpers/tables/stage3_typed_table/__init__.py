"""Stage 3: from cells to a table with named columns and the possible values of its cells."""

from helpers.tables.stage3_typed_table.table import (
    TypedTable,
    build_headline_table,
    build_typed_table,
)

__all__ = ["TypedTable", "build_headline_table", "build_typed_table"]
