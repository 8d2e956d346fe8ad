"""The public readers. Each is one request to the pipeline."""

from typing import Any

import pandas as pd

from helpers.tables.pipeline import run_pipeline
from helpers.tables.request import Request, Source
from helpers.tables.stage4_interpretation import Interpretation
from helpers.tables.stage5_panel import (
    combine_regions,
    get_region_tables,
    get_single_region,
    get_stacked_regions,
)


def read_series(path: Source, *, region: str | None = None, **options: Any) -> pd.DataFrame:
    """Read the numeric columns of one region. A line list is counted.

    Parameters
    ----------
    path : str, Path or DataFrame
        A CSV, TSV, Excel or Parquet file, or a table in memory.
    region : str, optional
        The region's name or code, in any letter case. Required if the file has several.
    **options
        Answers to what the file leaves open, listed in :doc:`/book/your_files`.

    Returns
    -------
    DataFrame
        Dates × float columns on a sorted DatetimeIndex, at the file's own frequency. Weeks and
        months are dated by their last day.

    Raises
    ------
    TableError
        If the file could be misread. The message names the option to pass.
    """
    return run_pipeline(Request(path, options, region), get_single_region)


def read_regions(path: Source, **options: Any) -> pd.DataFrame:
    """Read the numeric columns of every region into one table.

    Parameters
    ----------
    path : str, Path or DataFrame
        A table with a column of regions, or with one column for each region.
    **options
        As for `read_series`.

    Returns
    -------
    DataFrame
        Float columns on a sorted ("region", "date") MultiIndex.

    Raises
    ------
    TableError
        If the file could be misread, or has no column of regions.
    """
    request = Request(path, options, allow_multiple_regions=True, expect_regions=True)
    return run_pipeline(request, get_stacked_regions)


def read_each_region(path: Source, **options: Any) -> dict[str, pd.DataFrame]:
    """Read the numeric columns into one table for each region.

    Parameters
    ----------
    path : str, Path or DataFrame
        As for `read_series`.
    **options
        As for `read_series`.

    Returns
    -------
    dict of str to DataFrame
        By region, a table like that of `read_series`. A file without regions has the key "".

    Raises
    ------
    TableError
        If the file could be misread.
    """
    return run_pipeline(Request(path, options, allow_multiple_regions=True), get_region_tables)


def read_panel(
    path: Source, *, column: str = "", region: str | None = None, **options: Any
) -> pd.DataFrame:
    """Read the cases of every region as a panel for `backtest`.

    Running totals become new cases, and days become weeks. Months stay months.

    Parameters
    ----------
    path : str, Path or DataFrame
        As for `read_series`.
    column : str
        The column of cases. By default the only one, or the only one named "cases".
    region : str, optional
        One region. By default all.
    **options
        As for `read_series`.

    Returns
    -------
    DataFrame
        Evenly spaced dates × ("cases", region), with NaN where a region has no complete period.

    Raises
    ------
    TableError
        If the file could be misread. The message names the option to pass.
    """
    request = Request(
        path, options, region, allow_multiple_regions=True, expect_regions=True, case_column=column
    )
    return run_pipeline(request, combine_regions)


def explain_table(path: Source, *, region: str | None = None, **options: Any) -> Interpretation:
    """Work out what a table means, to print it or to check it.

    Parameters
    ----------
    path, region, **options
        As for `read_panel`.

    Returns
    -------
    Interpretation
        Prints as sentences. `roles` gives each column's role, `measure_types` each measure's type,
        and `log` what was changed or left out.

    Raises
    ------
    TableError
        If the rows could be misread. A doubt about a measure's type is described, and not raised.
    """
    request = Request(
        path, options, region, allow_multiple_regions=True, classify_all_measures=True
    )
    return run_pipeline(request, lambda interpretation: interpretation)
