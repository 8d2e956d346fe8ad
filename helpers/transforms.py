"""The log transform of a series of counts or rates."""

import numpy as np
import pandas as pd


def infer_count_unit(series: pd.Series) -> float:
    """Infer the increment that one case adds to a series.

    Parameters
    ----------
    series : Series
        Counts or rates.

    Returns
    -------
    float
        1 for counts; the smallest positive value for a rate with zeros; 0 for any other rate,
        where one case is negligible.
    """
    values = series.dropna()
    if (values % 1 == 0).all():
        return 1.0
    return float(values[values > 0].min()) if (values == 0).any() else 0.0


def compute_log_offset(series: pd.Series) -> float:
    """Compute the constant to add before a logarithm, so that zeros stay finite in any unit.

    Parameters
    ----------
    series : Series
        Counts or rates.

    Returns
    -------
    float
        In the unit of `series`, and at least one case. It is capped at half the median of the last
        52 rows, so it decreases once the large waves are over.
    """
    count_unit = infer_count_unit(series)
    recent_median = series.tail(52).clip(lower=count_unit).median()
    return max(np.fmin(0.2 * series.mean(), 0.5 * recent_median), count_unit)
