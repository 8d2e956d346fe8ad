"""Decide which columns of a table hold the headlines and their dates."""

import pandas as pd

from helpers.tables.errors import TableError
from helpers.tables.lexicon import headings
from helpers.tables.request import Options
from helpers.tables.stage3_typed_table import TypedTable
from helpers.tables.stage4_interpretation.interpretation import ReadingLog
from helpers.tables.stage4_interpretation.period_columns import (
    find_day_columns,
    find_period_columns,
)
from helpers.tables.stage4_interpretation.period_ends import PeriodResolver
from helpers.tables.text import sample_cells


def interpret_headlines(table: TypedTable, options: Options) -> pd.DataFrame:
    """Select the non-empty headlines, and date them if the table has dates.

    Parameters
    ----------
    table : TypedTable
        A table with a column of headlines.
    options : Options
        Gives `date_column`, `date_order` and `week_system`.

    Returns
    -------
    DataFrame
        The columns "date" and "headline", indexed by line number.

    Raises
    ------
    TableError
        If two columns may hold the headlines, or a date is missing, invalid or ambiguous.
    """
    column, *other_columns = headings.match_columns(table.text, headings.HEADLINE_PATTERN)
    if other_columns:
        raise TableError(
            f"{column!r} and {other_columns[0]!r} could both be the headlines. Rename one."
        )
    text = table.text[table.text[column] != ""]
    dates = pd.NaT
    samples = {name: sample_cells(text[name]) for name in text}
    if len(text) and (
        headings.match_columns(text, headings.DATE_PATTERN) or find_day_columns(text, samples)
    ):
        periods = find_period_columns(text, samples, options.date_column)
        is_empty = periods.labels == ""
        if is_empty.any():
            raise TableError(f"line {is_empty.idxmax()} has no date. Add it, or delete the row.")
        dates = PeriodResolver(text, periods, [], [], options, ReadingLog()).compute_period_ends()[
            0
        ]
    return pd.DataFrame({"date": dates, "headline": text[column].tolist()}, text.index)
