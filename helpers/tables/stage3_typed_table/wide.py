"""Reshape a table that has its periods across the top into one that has them down a column."""

import re
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pandas as pd

from helpers.tables.errors import TableError
from helpers.tables.lexicon import dates, headings
from helpers.tables.lexicon.numbers import is_number
from helpers.tables.stage3_typed_table.header import Rows
from helpers.tables.text import TEXT_DTYPE, is_majority, map_distinct, sample_cells

MAX_HEADER_POSITION = 30  # rows from the top
SURVSTAT_PATTERN = "melde(jahr|woche)|week of notification"
WEEK_NUMBER_PATTERN = rf"(?i)(?:{'|'.join(dates.WEEK_WORDS)})[ ._]*(\d\d?)"


@dataclass(frozen=True)
class WideHeader:
    """A header that lists periods.

    Attributes
    ----------
    line_number : int
    period_heading : str
        The heading of the column that the periods become: "date", "year", "season", "month" or
        "week".
    period_indices : list of int
        The columns that hold one period each.
    """

    line_number: int
    period_heading: str
    period_indices: list[int]


def find_wide_header(rows: Rows) -> WideHeader | None:
    """Return the first of `rows` that has a run of periods with numbers below them, if any."""
    line_numbers = list(rows)
    for position, line_number in enumerate(line_numbers[:MAX_HEADER_POSITION]):
        row = rows[line_number]
        kinds = [_classify_period_heading(cell) for cell in row]
        runs = [list(run) for kind, run in groupby(range(len(row)), kinds.__getitem__) if kind]
        indices = max(runs, key=len, default=[])
        if len(indices) < 2:
            if any(map(is_number, row)) and any(map(dates.is_date_like, row)) and len(row) > 2:
                return None  # a row of data
            continue
        other_cells = row[: indices[0]] + row[indices[-1] + 1 :]
        if any(is_number(cell) or dates.is_date_like(cell) for cell in other_cells):
            continue
        cells_below = [
            cell
            for following_line in line_numbers[position + 1 : position + 6]
            for cell in rows[following_line][indices[0] : indices[-1] + 1][:20]
            if cell
        ]
        if is_majority(cells_below, is_number) and _is_sequence([row[index] for index in indices]):
            is_seasons = all(dates.is_season(row[index]) for index in indices)
            return WideHeader(line_number, "season" if is_seasons else kinds[indices[0]], indices)
    return None


def unpivot_periods(body: pd.DataFrame, header: WideHeader, rows: Rows) -> pd.DataFrame:
    """Make one row of each cell below the periods, in the rows that hold any number.

    Parameters
    ----------
    body : DataFrame of str
        The rows below the header, with numbered columns.
    header : WideHeader
    rows : dict of int to list of str
        The file's first rows, which include the header and any title.

    Returns
    -------
    DataFrame of str
        The label columns, the period and "value", indexed by each cell's line number. If the rows
        are told apart by one label that is no region, each label is a column instead.
    """
    header_cells = rows[header.line_number]
    title_rows = [row for line_number, row in rows.items() if line_number < header.line_number]
    is_survstat = re.search(SURVSTAT_PATTERN, str(title_rows).casefold())
    period_text = body[header.period_indices]
    if not is_survstat:  # a row without a digit is a note, or gives units
        body = body[[any(map(_has_digit, row)) for row in period_text.to_numpy(object)]]
    labels = _select_labels(body, header, header_cells, title_rows[-1] if title_rows else [])
    periods = [header_cells[index] for index in header.period_indices]
    if header.period_heading == "week":
        periods = [re.sub(WEEK_NUMBER_PATTERN, r"\1", period) for period in periods]
    values = body[header.period_indices].to_numpy(object)
    if is_survstat:
        values = np.where(values == "", "0", values)  # SurvStat leaves a zero empty

    text = labels.iloc[np.repeat(np.arange(len(body)), len(periods))].copy()
    text[header.period_heading] = pd.array(periods * len(body), TEXT_DTYPE)
    text["value"] = pd.array(values.ravel(), TEXT_DTYPE)
    if header.period_heading != "date":  # a grid of years has cells for weeks that do not exist
        text = text[np.asarray(text["value"] != "", bool)]

    name_columns = [column for column in labels if not _is_calendar_heading(column)]
    if len(name_columns) != 1 or headings.is_match(name_columns[0], headings.REGION_PATTERN):
        return text
    return _pivot_names(text, name_columns[0])


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _classify_period_heading(cell: str) -> str:
    if re.fullmatch(dates.YEAR_FORMAT, dates.normalise_date(cell)):
        return "year"
    if dates.is_date_like(cell):
        return "date"
    if re.fullmatch(WEEK_NUMBER_PATTERN, cell):
        return "week"
    is_month = 3 <= len(cell) <= 10 and cell.strip(".").isalpha()
    return (
        "month" if is_month and not _is_known_heading(cell) and dates.parse_month_name(cell) else ""
    )


def _is_known_heading(cell: str) -> bool:
    """Return whether `cell` is a usual heading, for which the month names need not be loaded."""
    patterns = headings.DATE_PATTERN, headings.REGION_CODE_PATTERN, headings.MEASURE_PATTERN
    return headings.is_match(cell, *patterns) or _is_calendar_heading(cell)


def _is_calendar_heading(heading: str) -> bool:
    return headings.is_match(heading, headings.CALENDAR_PATTERN, headings.SEASON_PATTERN)


def _is_sequence(periods: list[str]) -> bool:
    """Return whether `periods` are headings. Bare numbers, which may be data, must step evenly."""
    if not any(map(is_number, periods)):
        return len(set(periods)) > 1
    if not all(period.isdecimal() for period in periods):
        return False
    steps = np.abs(np.diff(list(map(int, periods))))
    return np.median(steps) in (1, 7)


def _select_labels(
    body: pd.DataFrame, header: WideHeader, header_cells: list[str], title_cells: list[str]
) -> pd.DataFrame:
    """Return the columns beside the periods, without numeric attributes such as coordinates."""
    labels = {}
    for index in sorted(set(range(len(header_cells))).difference(header.period_indices)):
        title = title_cells[index] if index < len(title_cells) else ""
        heading = header_cells[index] or title or f"Unnamed: {index}"
        sample = sample_cells(body[index])
        is_label = _is_calendar_heading(heading) or headings.is_match(
            heading, headings.REGION_CODE_PATTERN, headings.STRATUM_PATTERN
        )
        if sample and (is_label or not is_majority(sample, is_number)):
            labels[heading] = body[index]
        elif sample and index == header.period_indices[0] - 1 and header.period_heading != "date":
            labels["week" if header.period_heading in ("year", "season") else "year"] = body[index]
    return pd.DataFrame(labels, body.index)


def _pivot_names(text: pd.DataFrame, name_column: str) -> pd.DataFrame:
    """Return `text` with one column of values for each name in `name_column`."""
    keys = [column for column in text if column not in (name_column, "value")]
    text = text[map_distinct(text[name_column], bool) | map_distinct(text["value"], bool)]
    text = text.drop_duplicates()
    conflicts = text[text.duplicated([name_column, *keys])]
    if len(conflicts):
        raise TableError(
            f"{conflicts[name_column].iloc[0]!r} (line {conflicts.index[0]}) has two different "
            "values for one period. Keep one."
        )
    table = text.drop_duplicates(keys)[keys]
    wide = text.pivot(index=keys, columns=name_column, values="value")
    key_index = pd.MultiIndex.from_frame(table) if len(keys) > 1 else table[keys[0]]
    wide = wide.reindex(index=key_index, columns=text[name_column].unique()).fillna("")
    wide = wide.set_axis(table.index).set_axis([name or "value" for name in wide], axis=1)
    return pd.concat([table, wide], axis=1)
