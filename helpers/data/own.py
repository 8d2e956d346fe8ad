"""A reader's own files, as the weekly or monthly table that the book's methods take."""

from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.tables import TableError
from helpers.tables.pipeline import run_pipeline
from helpers.tables.request import Request, Source
from helpers.tables.stage5_panel import (
    aggregate_months,
    aggregate_weeks,
    join_monthly_source,
    join_weekly_source,
)


def weekly(
    cases_file: Source, *other_files: Source, column: str = "", region: str = "", **options: Any
) -> pd.DataFrame | None:
    """Read weekly cases, with the other files' columns as they were known in each week.

    An empty string means "not given", as it does in a chapter's parameters.

    Parameters
    ----------
    cases_file : str, Path or DataFrame
        Daily or weekly counts, or a running total, for at least 26 complete weeks.
    *other_files : str, Path or DataFrame
        Daily or weekly sources, such as searches, that share 26 weeks with the cases.
    column : str
        The column of cases. By default the only one, or the only one named "cases".
    region : str
        The region of the cases, if the file has several.
    **options
        Options of `read_series`, for `cases_file`.

    Returns
    -------
    DataFrame or None
        Weeks × variables on evenly spaced dates: "cases", then the weekly mean of each other
        column, named "column [file stem]", or "column [1]" for a DataFrame. None if no file is
        given.

    Raises
    ------
    TableError
        If a file could be misread or is too short, or `other_files` come without `cases_file`.
    """
    if not _is_given(cases_file):
        if any(map(_is_given, other_files)):
            raise TableError("other_files need cases. Set cases_file too.")
        return None
    request = Request(cases_file, options, region or None, case_column=column or "")
    panel = run_pipeline(request, aggregate_weeks)
    for number, source in enumerate(filter(_is_given, other_files), start=1):
        name = number if isinstance(source, pd.DataFrame) else Path(source).stem
        join_source = partial(join_weekly_source, panel, suffix=f" [{name}]")
        panel = run_pipeline(Request(source), join_source)
    return panel.single_table


def read_monthly_cases(
    cases_file: Source,
    weather_file: Source = "",
    column: str = "",
    region: str = "",
    **options: Any,
) -> pd.DataFrame | None:
    """Read monthly cases, with the monthly mean of each weather column.

    Days are summed. A week belongs to the month in which it ends.

    Parameters
    ----------
    cases_file : str, Path or DataFrame
        Daily, weekly or monthly counts, or a running total, for 48 months or more without a gap.
    weather_file : str, Path or DataFrame
        Readings that share 48 months with the cases, or "".
    column, region, **options
        As for `weekly`.

    Returns
    -------
    DataFrame or None
        Months × variables, dated by each month's last day: "cases", then "column [weather]".
        None if no file is given.

    Raises
    ------
    TableError
        If a file could be misread or is too short, or `weather_file` comes without `cases_file`.
    """
    if not _is_given(cases_file):
        if _is_given(weather_file):
            raise TableError("weather_file needs cases. Set cases_file too.")
        return None
    request = Request(cases_file, options, region or None, case_column=column or "")
    panel = run_pipeline(request, aggregate_months)
    if _is_given(weather_file):
        join_source = partial(join_monthly_source, panel, suffix=" [weather]")
        panel = run_pipeline(Request(weather_file), join_source)
    return panel.single_table


def _is_given(source: Source) -> bool:
    return isinstance(source, pd.DataFrame) or bool(source)
