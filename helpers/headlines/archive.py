"""Read the dates and titles of a news archive too large to load, such as All the News 2.0."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from helpers.runtime.progress import track_progress
from helpers.tables.errors import TableError, format_values, prefix_errors
from helpers.tables.stage2_cells import stream_columns

MAX_ROW_BYTES = 4_000_000
MAX_TITLE_BYTES = 250_000_000  # of all titles together, which have to fit into memory
MAX_BROKEN_FRACTION = 0.01
MERGED_ROWS_PATTERN = r"\n(.*[,;\t|])?\d{4}-\d\d-\d\d"  # a title that continues into a dated row


def read_archive(file: str | Path) -> tuple[pd.DataFrame, int]:
    """Stream the dates and titles out of a news archive.

    Parameters
    ----------
    file : str or Path
        A UTF-8 CSV file with the columns "date" (year first) and "title" or "headline". Its
        fields may span lines.

    Returns
    -------
    table : DataFrame
        One row for each article, with the columns "date" and "headline".
    broken_row_count : int
        The number of rows left out for having too few or too many fields, or no date.

    Raises
    ------
    TableError
        If the file is malformed or over a size limit, or over 1% of its rows are broken.
    """
    with prefix_errors(file):
        batches = stream_columns(
            Path(file).expanduser(), _is_heading, _select_columns, MAX_ROW_BYTES
        )
        blocks: list[pd.DataFrame] = []
        title_bytes = malformed_row_count = 0
        for batch, skipped_row_count in track_progress(batches, "Reading", unit="block"):
            malformed_row_count += skipped_row_count
            blocks.append(_convert_batch(batch, is_first=not blocks))
            title_bytes += batch.column(1).nbytes
            if title_bytes > MAX_TITLE_BYTES:
                raise TableError(
                    f"its titles pass the limit of {MAX_TITLE_BYTES / 1e6:g} MB. Split it."
                )
        return _drop_broken_rows(pd.concat(blocks, ignore_index=True), malformed_row_count)


def _is_heading(cell: str) -> bool:
    """Return whether `cell` names a column that is read."""
    return cell.strip().casefold() in ("date", "title", "headline")


def _select_columns(headings: list[str]) -> list[str]:
    """Return the headings of the date and the title, as the file spells them."""
    spellings = {heading.strip().casefold(): heading for heading in reversed(headings)}
    date_heading = spellings.get("date")
    title_heading = spellings.get("title") or spellings.get("headline")
    if not date_heading or not title_heading:
        raise TableError(
            f"its first row holds {format_values(heading[:40] for heading in headings)}. "
            'It must name the columns "date" and "title".'
        )
    return [date_heading, title_heading]


def _convert_batch(batch: pa.RecordBatch, is_first: bool) -> pd.DataFrame:
    """Return the non-empty rows of `batch` as "date" and "headline". An invalid date is NaT."""
    dates, titles = batch.filter(pc.or_(*map(pc.is_valid, batch.columns))).columns
    merged_titles = titles.filter(pc.match_substring_regex(titles, MERGED_ROWS_PATTERN))
    if len(merged_titles):
        raise TableError(
            f"the title {merged_titles[0].as_py()[:60]!r} has a stray quotation mark, and runs "
            "into the next row. Remove the mark."
        )
    day_texts = pc.utf8_slice_codeunits(pc.utf8_trim_whitespace(dates), 0, 10).to_pandas()
    days = pd.to_datetime(day_texts, format="%Y-%m-%d", errors="coerce")
    if is_first and len(days) and days.isna().all():
        raise TableError(f"its dates look like {day_texts[0]!r}. Write them as 2020-01-31.")
    return pd.DataFrame({"date": days, "headline": pc.utf8_trim_whitespace(titles).to_pandas()})


def _drop_broken_rows(table: pd.DataFrame, malformed_row_count: int) -> tuple[pd.DataFrame, int]:
    """Return the dated rows of `table`, and the number of undated or malformed rows."""
    if table.empty:
        raise TableError("it has no row with as many fields as its header.")
    row_count = len(table) + malformed_row_count
    table = table.dropna(subset="date", ignore_index=True)
    broken_row_count = row_count - len(table)
    if broken_row_count > MAX_BROKEN_FRACTION * row_count:
        raise TableError(
            f"{broken_row_count:,} of its {row_count:,} rows are broken. Give each row as many "
            "fields as the header, and a date such as 2020-01-31."
        )
    return table, broken_row_count
