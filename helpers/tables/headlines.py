"""Read a list of headlines through the first four stages of the pipeline."""

from pathlib import Path

import pandas as pd

from helpers.tables.errors import TableError, prefix_errors
from helpers.tables.lexicon.headings import is_headline_heading
from helpers.tables.request import parse_options
from helpers.tables.stage1_bytes import read_bytes
from helpers.tables.stage2_cells import split_cells, split_plain_list
from helpers.tables.stage3_typed_table import build_headline_table
from helpers.tables.stage4_interpretation import interpret_headlines


def read_headlines(path: str | Path, **options: str) -> pd.DataFrame:
    """Read headlines, with their dates if the file has them.

    Parameters
    ----------
    path : str or Path
        A table with a column named "headline" or "title", or a .txt file with one headline on
        each line.
    **options
        ``sheet``, ``encoding``, ``date_order`` and ``date_column``, as for `read_series`.

    Returns
    -------
    DataFrame
        One row for each headline, with the columns "date" and "headline". Without dates in the
        file, every date is NaT.

    Raises
    ------
    TableError
        If the file could be misread, or holds no headlines.
    """
    with prefix_errors(path):
        parsed_options = parse_options(options)
        file_bytes = read_bytes(path)
        lines = split_plain_list(file_bytes, parsed_options, is_headline_heading)
        if lines is None:
            cells = split_cells(file_bytes, parsed_options, is_headline_heading)
            headlines = interpret_headlines(build_headline_table(cells), parsed_options)
        else:
            headlines = pd.DataFrame({"date": pd.NaT, "headline": lines})
        if headlines.empty:
            raise TableError("it holds no headlines. Export or save it again.")
    return headlines.astype({"date": "datetime64[ns]"}).reset_index(drop=True)
