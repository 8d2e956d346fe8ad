"""The measures at the file's own frequency, in the three shapes of the public readers."""

import pandas as pd

from helpers.tables.errors import NO_REGION_COLUMN_MESSAGE, TableError
from helpers.tables.stage4_interpretation import Interpretation


def get_single_region(interpretation: Interpretation) -> pd.DataFrame:
    """Get the measures of the only region.

    Parameters
    ----------
    interpretation : Interpretation
        Of a request that allows one region.

    Returns
    -------
    DataFrame
        Dates × measures.
    """
    return interpretation.values.droplevel("region")


def get_stacked_regions(interpretation: Interpretation) -> pd.DataFrame:
    """Get the measures of all regions in one table.

    Parameters
    ----------
    interpretation : Interpretation
        Of a file with regions.

    Returns
    -------
    DataFrame
        The measures on a ("region", "date") MultiIndex.

    Raises
    ------
    TableError
        If the file has no region column.
    """
    if not interpretation.has_regions:
        raise TableError(NO_REGION_COLUMN_MESSAGE)
    return interpretation.values


def get_region_tables(interpretation: Interpretation) -> dict[str, pd.DataFrame]:
    """Get the measures in one table for each region.

    Parameters
    ----------
    interpretation : Interpretation
        Of any file.

    Returns
    -------
    dict of str to DataFrame
        Dates × measures by region. A file without regions has the key "".
    """
    regions = interpretation.values.groupby("region")
    return {region: rows.droplevel("region") for region, rows in regions}
