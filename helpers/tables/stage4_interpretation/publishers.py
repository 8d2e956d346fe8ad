"""Publishers' conventions. An export is recognised by its headings, which survive re-saving."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from helpers.tables.lexicon.headings import match_columns, normalise_heading

KAPSARC_DEFAULT_FILTERS = {"daily cumulative": "Daily", "indicator": "Cases"}
GOOGLE_TRENDS_PATTERN = re.compile(
    r"[:：]\s*[(（].+[)）]\W*$"  # a column "term: (place)", in any language
    r"|^isPartial$"  # a column that pytrends adds
    r"|^time_series_.+_\d{8}-\d{4}"  # the file name of a newer export, whose columns are bare terms
)


def is_google_trends(names: Iterable[str]) -> bool:
    """Recognise a Google Trends export.

    Parameters
    ----------
    names : iterable of str
        The names of the columns and of the file.

    Returns
    -------
    bool
        Whether one of them matches `GOOGLE_TRENDS_PATTERN`.
    """
    return any(map(GOOGLE_TRENDS_PATTERN.search, names))


def is_kapsarc(columns: Iterable[str]) -> bool:
    """Recognise KAPSARC's export of Saudi cases by city.

    Parameters
    ----------
    columns : iterable of str
        The column names.

    Returns
    -------
    bool
        Whether they include its four label columns.
    """
    return _has_columns(columns, *KAPSARC_DEFAULT_FILTERS, "region", "city")


def _is_ilinet(columns: Iterable[str]) -> bool:
    """Return whether `columns` are those of CDC ILINet."""
    return _has_columns(columns, "region type", "week") or _has_columns(columns, "ilitotal")


def _has_columns(columns: Iterable[str], *required_headings: str) -> bool:
    """Return whether the normalised `columns` include all `required_headings`."""
    return set(required_headings) <= set(map(normalise_heading, columns))


def get_week_system(names: list[str]) -> str | None:
    """Get the publisher's week system.

    Parameters
    ----------
    names : list of str
        The names of the columns and of the file.

    Returns
    -------
    str or None
        "iso" for ECDC, "mmwr" for ILINet and Google Trends, and otherwise None.
    """
    if _has_columns(names, "year week", "weekly count"):
        return "iso"
    return "mmwr" if _is_ilinet(names) or is_google_trends(names) else None


def get_region_column(columns: Iterable[str]) -> str | None:
    """Get the publisher's region column.

    Parameters
    ----------
    columns : iterable of str
        The column names.

    Returns
    -------
    str or None
        "region" for KAPSARC, whose cities are summed, and otherwise None.
    """
    return "region" if is_kapsarc(columns) else None


def get_default_filters(columns: Iterable[str]) -> dict[str, str]:
    """Get the row filters that apply unless ``where`` overrides them.

    Parameters
    ----------
    columns : iterable of str
        The column names.

    Returns
    -------
    dict of str to str
        The required value of each column: daily cases for KAPSARC, and otherwise empty.
    """
    if not is_kapsarc(columns):
        return {}
    return {
        match_columns(columns, heading)[0]: value
        for heading, value in KAPSARC_DEFAULT_FILTERS.items()
    }


def normalise_regions(text: pd.DataFrame) -> pd.DataFrame:
    """Return `text` with ILINet's region "X", or an empty one, named "National"."""
    for column in match_columns(text, "region") if _is_ilinet(text) else []:
        is_national = text[column].isin(["X", "x", ""])
        return text.assign(**{column: text[column].mask(is_national, "National")})
    return text


def get_summed_columns(text: pd.DataFrame) -> list[str]:
    """Return the columns over which rows are added up: KAPSARC's cities, and otherwise none."""
    return match_columns(text, "city") if is_kapsarc(text) else []


def find_regional_rows(text: pd.DataFrame) -> np.ndarray:
    """Return a mask of all rows but KAPSARC's national totals and events, which name no region."""
    if not is_kapsarc(text):
        return np.ones(len(text), bool)
    return ~np.asarray(text[match_columns(text, "region")[0]].str.lower().isin(["total", ""]), bool)


def mask_unreported(measures: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Return `measures` with NaN in ILINet's weeks without patients, which it writes as zeros."""
    if not _is_ilinet(columns):
        return measures
    has_no_patients = (measures[match_columns(measures, "total patients")] == 0).any(axis=1)
    return measures.mask(has_no_patients, axis=0)
