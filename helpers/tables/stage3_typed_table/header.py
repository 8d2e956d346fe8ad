"""Find the header among the titles and notes at the top of a file."""

from collections import Counter

import pandas as pd

from helpers.tables.errors import LAYOUT_ADVICE, TableError
from helpers.tables.lexicon import headings
from helpers.tables.lexicon.dates import is_date_like
from helpers.tables.lexicon.numbers import is_number
from helpers.tables.limits import SAMPLE_ROW_COUNT

type Rows = dict[int, list[str]]  # cells by line number


def sample_rows(grid: pd.DataFrame) -> Rows:
    """Return the first `SAMPLE_ROW_COUNT` rows of `grid`, without their trailing empty cells."""
    sample = grid.head(SAMPLE_ROW_COUNT)
    rows = dict(zip(sample.index.tolist(), sample.to_numpy(object).tolist(), strict=True))
    for row in rows.values():
        while not row[-1]:
            row.pop()
    return rows


def find_series_header(rows: Rows) -> int:
    """Find the header of a table that has its periods down a column.

    The candidates are the rows of words above the first data. They are ranked by whether they
    name the date column, then by their number of headings, then by line number.

    Parameters
    ----------
    rows : dict of int to list of str
        A result of `sample_rows`.

    Returns
    -------
    int
        The header's line number.

    Raises
    ------
    TableError
        If there are no rows, no dates, or no header above them.
    """
    if not rows:
        raise TableError("the file is empty. Export or save it again.")
    date_indices = {
        line_number: [index for index, cell in enumerate(row) if is_date_like(cell)]
        for line_number, row in rows.items()
    }
    date_counts = Counter(index for indices in date_indices.values() for index in indices)
    if not date_counts:
        raise TableError(f"no rows with dates were found. {LAYOUT_ADVICE}")
    date_index = min(date_counts, key=lambda index: (-date_counts[index], index))
    dated_lines = [line_number for line_number in rows if date_index in date_indices[line_number]]
    column_count = max(2, *(len(rows[line_number]) for line_number in dated_lines))

    is_single_column = max(map(len, rows.values())) == 1  # a line list of dates
    candidates: list[tuple[bool, int, int]] = []
    for line_number, row in rows.items():
        has_numbers = any(map(is_number, row))
        has_data = has_numbers and date_index in date_indices[line_number]
        if candidates and (has_data or line_number == dated_lines[-1]):
            return max(candidates)[-1]
        if date_indices[line_number] or has_numbers or _is_tag_row(row):
            continue
        has_date_heading = date_index < len(row) and headings.is_match(
            row[date_index], headings.DATE_PATTERN, headings.CALENDAR_PATTERN
        )
        if len(row) > 1 or is_single_column:
            heading_count = len(set(row[1:column_count]) - {""})
            candidates.append((has_date_heading, heading_count, line_number))
    raise TableError(f"no header with values below it was found. {LAYOUT_ADVICE}")


def find_headline_header(rows: Rows) -> int:
    """Return the line number of the widest of `rows` that names a column of headlines."""
    candidates = [
        line_number
        for line_number, row in rows.items()
        if any(map(headings.is_headline_heading, row))
    ]
    if not candidates:
        raise TableError(
            'no column is named "headline" or "title". Name one so, or save the headlines in a '
            ".txt file, one on each line."
        )
    return max(candidates, key=lambda line_number: len(rows[line_number]))


def _is_tag_row(row: list[str]) -> bool:
    """Return whether `row` holds HXL tags, which stand below the header."""
    cells = list(filter(None, row))
    return len(cells) > 1 and all(cell.startswith("#") for cell in cells)
