"""Name each row's region from all the columns that describe it, and select one."""

import re

import numpy as np
import pandas as pd

from helpers.tables.errors import TableError, format_first_cell, format_values
from helpers.tables.lexicon import headings
from helpers.tables.stage4_interpretation.rows import match_cells
from helpers.tables.text import count_repeats, find_first_rows, number_groups

SUPRANATIONAL_PATTERN = re.compile(
    r"(af|am|em|eu|sea|wp)ro?|africa|(the )?americas|asia|europe|oceania|south-east asia"
    r"|western pacific|eastern mediterranean",
    re.IGNORECASE,
)


def label_regions(region_text: pd.DataFrame, dates: pd.Series) -> pd.Categorical:
    """Name each row's region.

    The name comes from the finest column of names. Where two places share it, a column that tells
    them apart is added, as in "Mill, Ardel". Letter case is ignored.

    Parameters
    ----------
    region_text : DataFrame of str
        The columns whose role is "region". Without any, every name is "".
    dates : Series of datetime64[ns]
        Each row's period.

    Returns
    -------
    Categorical

    Raises
    ------
    TableError
        If a row names no region.
    """
    if region_text.shape[1] == 0:
        return pd.Categorical.from_codes(np.zeros(len(dates), int), [""])
    groups = number_groups((region_text[column] for column in region_text), len(dates))
    places = region_text[find_first_rows(groups)].astype(object).apply(_unify_case)

    name_columns = [column for column in places if not _is_code(places[column])]
    finest_count = places.nunique().max()
    candidates = [column for column in name_columns if 2 * places[column].nunique() >= finest_count]
    main_column = max(candidates or places, key=lambda column: _rank_column(places[column]))
    names = places[main_column]
    for column in sorted(
        places.columns.drop(main_column), key=lambda name: name not in name_columns
    ):
        names = _qualify_names(names, places[column], column in name_columns, groups, dates)
    if (names == "").any():
        raise TableError(
            f"{format_first_cell(places[main_column][names == ''])} names no region. "
            "Fill it in, or delete the row."
        )
    codes, categories = pd.factorize(names.to_numpy(), sort=True)
    return pd.Categorical.from_codes(codes[groups], categories)


def find_region_rows(
    regions: pd.Categorical, region_text: pd.DataFrame, region: str | None
) -> np.ndarray:
    """Return a mask of the rows of one region.

    Parameters
    ----------
    regions : Categorical
        A result of `label_regions`.
    region_text : DataFrame of str
        The columns whose role is "region".
    region : str or None
        A name in `regions`, or a name or code in any column. None requires a single region.

    Raises
    ------
    TableError
        If no region or several regions match.
    """
    is_selected = np.ones(len(regions), bool)
    if region is not None:
        columns = [pd.Series(regions), *(region_text[column] for column in region_text)]
        masks = (match_cells(cells, region) for cells in columns)
        is_selected = next(filter(np.any, masks), ~is_selected)
    selected_names = regions[is_selected].unique()
    if len(selected_names) == 0:
        raise TableError(f"no region is {region!r}. Choose from {format_values(regions.unique())}.")
    if len(selected_names) > 1:
        raise TableError(
            f"it holds several regions: {format_values(selected_names)}. "
            "Choose one with region=, or read them all with read_regions."
        )
    return is_selected


def _unify_case(cells: pd.Series) -> pd.Series:
    first_spellings: dict[str, str] = {}
    return cells.map(lambda cell: first_spellings.setdefault(cell.casefold(), cell))


def _is_code(cells: pd.Series) -> bool:
    if headings.is_match(cells.name, headings.IDENTIFIER_PATTERN):
        return True
    return all(
        (cell == cell.upper() != cell.lower() and len(cell) <= 3)
        or re.fullmatch(r"[A-Z_.-]{0,4}[\d.-]*", cell)
        for cell in cells
    )


def _rank_column(cells: pd.Series) -> tuple[int, bool, int]:
    """Rank a column by its number of places, then by the level that its heading names."""
    levels = [
        level
        for level, pattern in enumerate(headings.REGION_LEVEL_PATTERNS)
        if headings.is_match(cells.name, pattern)
    ]
    is_supranational = all(map(SUPRANATIONAL_PATTERN.fullmatch, cells))
    return cells[cells != ""].nunique(), not is_supranational, min(levels, default=0)


def _qualify_names(
    names: pd.Series, qualifiers: pd.Series, is_name: bool, groups: np.ndarray, dates: pd.Series
) -> pd.Series:
    """Append `qualifiers` to the `names` that stand for several places, and fill empty ones.

    A code, or an empty cell, marks another place only if both have rows for one period.
    """
    is_shared = qualifiers.groupby(names.to_numpy()).transform("nunique") > 1
    if is_shared.any() and not (is_name and (qualifiers[is_shared] != "").all()):
        name_days = number_groups([pd.factorize(names)[0][groups], dates], len(dates))
        place_days = number_groups([name_days, pd.factorize(qualifiers)[0][groups]], len(dates))
        filled_counts = qualifiers.replace("", None).groupby(names.to_numpy()).transform("nunique")
        has_overlap = count_repeats(name_days) > count_repeats(place_days)
        is_shared &= has_overlap | (is_name & (filled_counts > 1))
    is_changed = (qualifiers != "") & (is_shared | ((names == "") & is_name))
    return names.mask(is_changed, (names + ", " + qualifiers).str.removeprefix(", "))
