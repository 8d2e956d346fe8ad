"""Find the numbers that stand for "no value", such as -99 and 9999."""

import numpy as np
import pandas as pd

from helpers.tables.errors import TableError
from helpers.tables.stage4_interpretation.interpretation import ReadingLog

NINES = [99, 999, 9999, 99999, 999999, 99.9, 99.99, 999.9, 999.99, 9999.9]
NEGATIVE_SENTINELS = [-value for value in [*NINES, 88, 888, 8888]]
MIN_OUTLIER_RATIO = 2.5  # of a positive sentinel to every other value of its series


def mask_sentinels(measures: pd.DataFrame, series_ids: np.ndarray, log: ReadingLog) -> pd.DataFrame:
    """Make a sentinel missing if it is negative and far below the rest of its column.

    Parameters
    ----------
    measures : DataFrame of float
        Indexed by line number.
    series_ids : ndarray of int
        Each row's series.
    log : ReadingLog

    Returns
    -------
    DataFrame of float

    Raises
    ------
    TableError
        For a positive sentinel, because that could also be an outbreak.
    """
    masked_columns = {}
    for column in measures:
        values = measures[column].to_numpy()
        is_candidate = np.isin(values, NEGATIVE_SENTINELS)
        if is_candidate.any():
            other_minimum = np.nanmin(values[~is_candidate], initial=0)
            is_sentinel = is_candidate & (0.7 * values < other_minimum)
            if is_sentinel.any():
                log.notes.append(f"{values[is_sentinel][0]:g} in {column!r} means no value.")
                masked_columns[column] = values = np.where(is_sentinel, np.nan, values)
        _check_positive_sentinels(pd.Series(values, measures.index, name=column), series_ids)
    return measures.assign(**masked_columns) if masked_columns else measures


def _check_positive_sentinels(values: pd.Series, series_ids: np.ndarray) -> None:
    is_candidate = np.isin(values, NINES)
    if not is_candidate.any():
        return
    other_maxima = values.mask(is_candidate).groupby(series_ids).transform("max")
    outliers = values[is_candidate & (values > MIN_OUTLIER_RATIO * other_maxima).to_numpy()]
    if len(outliers) == 0:
        return
    # A value within the range of another series is real, and so is a single count of 99.
    is_count = (values.dropna() % 1 == 0).all()
    largest_other = values[~is_candidate].max()
    if outliers.max() < largest_other or (is_count and outliers.tolist() == [99]):
        return
    value = outliers.max()
    raise TableError(
        f"{value:g} (line {outliers.idxmax()}, column {values.name!r}) is far above the other "
        f'values, and may mean "no value". Pass missing=[{value:g}] if so, or else '
        'skip_checks="sentinels".'
    )
