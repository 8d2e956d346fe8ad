"""The path from a user's file to a panel. Its rules are listed in book/your_files.md.

`pipeline.run_pipeline` passes a file through the five ``stage*`` modules in order. A stage takes
the dataclass that the previous one returns, and calls no other stage. All stages may use `lexicon`,
`request`, `text`, `limits` and `errors`.
"""

from helpers.tables.errors import TableError
from helpers.tables.readers import (
    explain_table,
    read_each_region,
    read_panel,
    read_regions,
    read_series,
)

__all__ = [
    "TableError",
    "explain_table",
    "read_each_region",
    "read_panel",
    "read_regions",
    "read_series",
]
