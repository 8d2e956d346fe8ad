"""Give each column a role, from its heading and its values."""

import re

import numpy as np
import pandas as pd

from helpers.tables.lexicon import headings
from helpers.tables.lexicon.numbers import is_number, parse_number
from helpers.tables.request import Options
from helpers.tables.stage4_interpretation import flags, publishers
from helpers.tables.stage4_interpretation.interpretation import Role
from helpers.tables.stage4_interpretation.period_columns import PeriodColumns, Samples
from helpers.tables.text import count_repeats, is_majority, number_groups


def assign_roles(
    text: pd.DataFrame, samples: Samples, periods: PeriodColumns, options: Options
) -> dict[str, Role]:
    """Assign a role to each column by itself.

    Parameters
    ----------
    text : DataFrame of str
    samples : dict of str to list of str
        Cells of each column.
    periods : PeriodColumns
    options : Options
        Gives `region_column` and `where`.

    Returns
    -------
    dict of str to str
        In the order of the columns. A measure may still turn out to hold words.
    """
    filter_columns = [headings.find_column(text, name) for name in options.where or {}]
    region_names = options.region_column or publishers.get_region_column(text) or []
    if isinstance(region_names, str):
        region_names = [region_names]
    region_columns = [headings.find_column(text, name) for name in region_names]

    def assign_role(column: str) -> Role:
        sample = samples[column]
        if column in region_columns:
            return "region"
        if column in periods.columns:
            return "period"
        if column not in filter_columns and flags.is_flag(text[column], sample):
            return "flag"
        if sample and _is_region(column, sample):
            return "metadata" if region_columns else "region"
        if column in filter_columns or headings.is_match(column, headings.STRATUM_PATTERN):
            return "stratum"
        if any(re.fullmatch("(?i)non.?sentinel", cell) for cell in sample):
            return "stratum"
        is_label = headings.is_match(
            column, headings.IDENTIFIER_PATTERN, headings.PERSON_PATTERN, headings.UNNAMED_PATTERN
        )
        return (
            "measure"
            if sample and not is_label and _may_hold_numbers(column, sample)
            else "metadata"
        )

    return {column: assign_role(column) for column in text}


def find_series_keys(text: pd.DataFrame, roles: dict[str, Role], labels: pd.Series) -> list[str]:
    """Return the columns of words that tell apart rows with the same period, region and strata.

    This finds the regions or diseases under headings that the lexicon does not know.
    """
    candidates = [
        column
        for column, role in roles.items()
        if role == "metadata" and not headings.is_match(column, headings.REGION_PATTERN)
    ]
    if not candidates:
        return []
    known_keys = [text[column] for column, role in roles.items() if role in ("region", "stratum")]
    groups = number_groups([labels, *known_keys], len(text))
    initial_repeat_count, keys = count_repeats(groups), []
    for column in (
        sorted(candidates, key=lambda name: -text[name].nunique()) if initial_repeat_count else []
    ):
        cells = text[column]
        finer_groups = number_groups([groups, cells], len(text))
        is_label = 2 * cells.nunique() <= len(cells) and (cells != "").all()
        if is_label and count_repeats(finer_groups) < count_repeats(groups):
            groups = finer_groups
            keys.append(column)
            if 10 * count_repeats(groups) < initial_repeat_count:
                return keys
    return []


def _is_region(heading: str, sample: list[str]) -> bool:
    if headings.is_match(heading, headings.REGION_CODE_PATTERN):
        return True
    return (
        headings.is_match(heading, headings.REGION_PATTERN)
        and not headings.is_match(heading, headings.REGION_ATTRIBUTE_PATTERN)
        and not is_majority(_drop_missing(sample) or ["0"], is_number)
    )


def _may_hold_numbers(heading: str, sample: list[str]) -> bool:
    """Return whether a column is no column of words. `resolve_measures` checks every cell."""
    cells = _drop_missing(sample)
    if not cells or is_majority(cells, lambda cell: is_number(cell) or re.match(r"[<>≤≥]", cell)):
        return True
    has_digits = any(re.search(r"\d", cell) for cell in cells)
    return any(map(is_number, cells)) or (
        has_digits and headings.is_match(heading, headings.COUNT_PATTERN)
    )


def _drop_missing(sample: list[str]) -> list[str]:
    return [cell for cell in sample if not np.isnan(parse_number(cell)[0])]
