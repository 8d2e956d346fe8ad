"""Scores, and the bootstrap intervals around them.

A *score* is a function of column totals (hits, errors, weeks): it maps a DataFrame with one row of
totals per resample to a Series with one value per row. A resample then only reweights the totals
of each week or group, so thousands of resamples take milliseconds.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers.resampling import resample_totals, sum_by_unit

type Score = Callable[[pd.DataFrame], pd.Series]


class Estimate(NamedTuple):
    """A `value` with its 95% interval from `low` to `high`, which are NaN if there is none."""

    value: float
    low: float = np.nan
    high: float = np.nan

    def __format__(self, format_spec: str) -> str:
        if np.isnan(self.value):
            return "undefined"
        format_spec = format_spec or "z.2f"
        value, low, high = (format(number, format_spec).replace("-", "−") for number in self)
        return value if np.isnan(self.low) else f"{value} ({low}\u00a0to\u00a0{high})"

    def __str__(self) -> str:
        return format(self)


def bootstrap(
    parts: pd.DataFrame,
    score: Score,
    *,
    unit: str = "date",
    block: int = 4,
    repeats: int = 2000,
    seed: int = 0,
) -> Estimate:
    """Estimate a score of column totals, with a 95% percentile interval.

    Parameters
    ----------
    parts : DataFrame
        Additive columns. Rows with a missing value are dropped, so paired columns stay paired.
        If the index has a level "seed", the seeds are resampled too.
    score : callable
        Maps a DataFrame of column totals, one row per resample, to a Series of scores.
    unit : str
        Index level. Rows that share a value of it are drawn together.
    block : int
        Number of consecutive units per circular block; 1 gives a group bootstrap.
    repeats : int
        Number of resamples.
    seed : int
        Random seed of the resamples.

    Returns
    -------
    Estimate
        Fields value, low and high. With fewer than 2 blocks of units, low and high are NaN.
    """
    parts = parts.dropna().astype(float)
    if parts.empty:
        return Estimate(np.nan)
    unit_totals = sum_by_unit(parts, unit)
    resampled_totals = resample_totals(unit_totals, block, repeats, seed)
    value = float(score(parts.sum().to_frame().T).iloc[0])
    scores = score(pd.DataFrame(resampled_totals, columns=parts.columns))
    scores = scores[np.isfinite(scores)]
    if len(unit_totals) < 2 * block or scores.empty:  # too few blocks to estimate the variation
        return Estimate(value)
    low, high = scores.quantile([0.025, 0.975])
    return Estimate(value, float(low), float(high))


def outcomes(alarm: pd.Series, truth: pd.Series) -> pd.DataFrame:
    """Assign each row to its cell of the confusion matrix.

    Parameters
    ----------
    alarm, truth : Series of bool

    Returns
    -------
    DataFrame
        Boolean columns "hit", "false alarm", "miss" and "quiet".

    Raises
    ------
    ValueError
        If a value is missing.
    """
    if alarm.isna().any() or truth.isna().any():
        raise ValueError(
            f"alarm and truth must be True or False; got {alarm.isna().sum()} and "
            f"{truth.isna().sum()} missing values. Drop those rows."
        )
    alarm, truth = alarm.astype(bool), truth.astype(bool)
    cells = alarm & truth, alarm & ~truth, ~alarm & truth, ~alarm & ~truth
    return pd.concat(cells, axis=1, keys=["hit", "false alarm", "miss", "quiet"])


def compute_precision(totals: pd.DataFrame) -> pd.Series:
    """Return the share of alarms that are hits, for each row of `outcomes` totals."""
    return totals["hit"] / (totals["hit"] + totals["false alarm"])


def compute_recall(totals: pd.DataFrame) -> pd.Series:
    """Return the share of events that are hits, for each row of `outcomes` totals."""
    return totals["hit"] / (totals["hit"] + totals["miss"])


def compute_f1(totals: pd.DataFrame) -> pd.Series:
    """Return the harmonic mean of precision and recall, for each row of `outcomes` totals."""
    return 2 * totals["hit"] / (2 * totals["hit"] + totals["false alarm"] + totals["miss"])


def ratio(top: pd.Series, bottom: pd.Series, **options: Any) -> Estimate:
    """Estimate the sum of `top` divided by the sum of `bottom`.

    Parameters
    ----------
    top, bottom : Series
        Only the rows where both have a value are used.
    **options
        Passed to `bootstrap`.

    Returns
    -------
    Estimate
    """
    parts = pd.DataFrame({"top": top, "bottom": bottom})
    return bootstrap(parts, lambda totals: totals["top"] / totals["bottom"], **options)


def estimate_difference(
    first: pd.DataFrame, second: pd.DataFrame, score: Score, **options: Any
) -> Estimate:
    """Estimate the score of `first` minus the score of `second`, on the same resamples.

    Parameters
    ----------
    first, second : DataFrame
        Additive columns, paired by index.
    score, **options
        As for `bootstrap`.

    Returns
    -------
    Estimate
    """
    parts = pd.concat({"first": first, "second": second}, axis=1)

    def compute_difference(totals: pd.DataFrame) -> pd.Series:
        return score(totals["first"]) - score(totals["second"])

    return bootstrap(parts, compute_difference, **options)


def estimate_correlation(x: pd.Series, y: pd.Series, **options: Any) -> Estimate:
    """Estimate Pearson's r.

    Parameters
    ----------
    x, y : Series
        Paired by index.
    **options
        Passed to `bootstrap`.

    Returns
    -------
    Estimate
    """

    def compute_correlation(totals: pd.DataFrame) -> pd.Series:
        means = totals.div(totals["n"], axis=0)
        variance_product = (means.xx - means.x**2) * (means.yy - means.y**2)
        return (means.xy - means.x * means.y) / variance_product.clip(lower=0) ** 0.5

    parts = pd.DataFrame({"x": x, "y": y, "xx": x * x, "yy": y * y, "xy": x * y, "n": 1})
    return bootstrap(parts, compute_correlation, **options)


def errors(forecasts: pd.DataFrame) -> pd.DataFrame:
    """Tabulate the absolute errors of a back-test.

    Parameters
    ----------
    forecasts : DataFrame
        Output of `backtest`, optionally with a column "seed".

    Returns
    -------
    DataFrame
        One column per model, indexed by horizon, seed (if present), origin and region.
    """
    keys = [key for key in ("horizon", "seed", "origin", "region") if key in forecasts]
    table = forecasts.assign(error=(forecasts["forecast"] - forecasts["truth"]).abs())
    return table.pivot(index=keys, columns="model", values="error")[table["model"].unique()]


def relative_mae(
    errors: pd.DataFrame, model: str, horizon: int, against: str = "Persistence", block: int = 4
) -> Estimate:
    """Estimate one model's summed absolute error divided by another's.

    Parameters
    ----------
    errors : DataFrame
        Output of `scores.errors`.
    model, against : str
        Columns of `errors`; `against` is the denominator.
    horizon : int
        Horizon to score, in rows.
    block : int
        Number of consecutive origins per bootstrap block.

    Returns
    -------
    Estimate
        Below 1 if `model` is the more accurate.
    """
    horizon_errors = errors.loc[horizon]
    return ratio(horizon_errors[model], horizon_errors[against], unit="origin", block=block)
