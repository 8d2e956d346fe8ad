"""Write the bulletin's CSV files."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

TABLES = ("forecasts", "alarms", "backtest", "headlines", "summaries", "counts")
FORMULA_PREFIXES = ("=", "+", "-", "@")


def get_file_name(table_name: str) -> str:
    """Return the name of a table's CSV file.

    Parameters
    ----------
    table_name : str
        One of `TABLES`.

    Returns
    -------
    str
        A file name such as "bulletin-alarms.csv".
    """
    return f"bulletin-{table_name}.csv"


def write_tables(tables: Mapping[str, pd.DataFrame], output_directory: Path) -> None:
    """Write one CSV file per table, after deleting the CSV files of any earlier bulletin.

    Parameters
    ----------
    tables : mapping of str to pandas.DataFrame
        Any subset of `TABLES`, by name. Indexes are not written. Text that a spreadsheet would
        evaluate as a formula is prefixed with an apostrophe.
    output_directory : pathlib.Path
        The destination, which is created if it does not exist.
    """
    output_directory.mkdir(parents=True, exist_ok=True)
    for table_name in TABLES:
        (output_directory / get_file_name(table_name)).unlink(missing_ok=True)
    for table_name, table in tables.items():
        # Excel needs a byte-order mark to detect UTF-8, but a forecast hub expects none.
        encoding = "utf-8" if table_name == "forecasts" else "utf-8-sig"
        text_columns = table.select_dtypes(exclude=["number", "datetime", "bool"])
        escaped_table = table.assign(**text_columns.map(_escape_formula))
        path = output_directory / get_file_name(table_name)
        escaped_table.to_csv(path, index=False, encoding=encoding)


def _escape_formula(value: object) -> object:
    """Return `value`, with a leading apostrophe if a spreadsheet would evaluate it as a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(FORMULA_PREFIXES)
    return f"'{value}" if is_formula else value
