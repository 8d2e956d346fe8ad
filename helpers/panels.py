"""Panels, and the windows that models read from them.

A panel has one row per date and two column levels, variable and region. So ``panel["cases"]`` is a
table of dates × regions, and ``panel.loc[:day]`` is the data known on `day`.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd


def make_panel(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Join one table per variable into a panel.

    Parameters
    ----------
    tables : mapping of str to DataFrame
        Dates × regions, by variable name.

    Returns
    -------
    DataFrame
        Dates × (variable, region).
    """
    return pd.concat(tables, axis=1, names=["variable", "region"])


def ensure_panel(table: pd.DataFrame, region: str = "all") -> pd.DataFrame:
    """Convert a table to a panel of one region.

    Parameters
    ----------
    table : DataFrame
        Dates × variables. A panel is returned unchanged.
    region : str
        Name to give the region.

    Returns
    -------
    DataFrame
        Dates × (variable, region).
    """
    if table.columns.nlevels == 2:
        return table
    return make_panel({variable: table[variable].to_frame(region) for variable in table})


def select_region(panel: pd.DataFrame, region: str) -> pd.DataFrame:
    """Select one region of a panel.

    Parameters
    ----------
    panel : DataFrame
    region : str

    Returns
    -------
    DataFrame
        Dates × variables.
    """
    return panel.xs(region, axis=1, level="region")


def windows(table: pd.DataFrame, length: int) -> np.ndarray:
    """Stack the last `length` rows up to each date, oldest first.

    Parameters
    ----------
    table : DataFrame
        Dates × columns.
    length : int

    Returns
    -------
    ndarray
        Dates × length × columns; NaN before the first row.
    """
    return np.stack([table.shift(lag).to_numpy(float) for lag in reversed(range(length))], axis=1)


def make_panel_windows(tables: Sequence[pd.DataFrame], length: int) -> np.ndarray:
    """Stack the `windows` of several variables.

    Parameters
    ----------
    tables : sequence of DataFrame
        Dates × regions. Regions are matched by name to those of the first table.
    length : int

    Returns
    -------
    ndarray
        Dates × regions × length × tables.
    """
    aligned_tables = [table[tables[0].columns] for table in tables]
    return np.stack([windows(table, length) for table in aligned_tables], axis=-1).swapaxes(1, 2)


def make_targets(table: pd.DataFrame, horizons: Sequence[int]) -> np.ndarray:
    """Stack the values that lie `horizons` rows after each date.

    Parameters
    ----------
    table : DataFrame
        Dates × regions.
    horizons : sequence of int

    Returns
    -------
    ndarray
        Dates × regions × horizons; NaN after the last row.
    """
    return np.stack([table.shift(-horizon).to_numpy(float) for horizon in horizons], axis=-1)


def find_complete_rows(*arrays: np.ndarray) -> np.ndarray:
    """Find the (date, region) pairs whose values are finite in all `arrays`.

    Parameters
    ----------
    *arrays : ndarray
        Dates × regions × any further axes.

    Returns
    -------
    ndarray of bool
        Dates × regions.
    """
    masks = [np.isfinite(array).reshape(*array.shape[:2], -1).all(axis=2) for array in arrays]
    return np.all(masks, axis=0)
