"""Two of the US CDC's alarms: EARS looks back a few weeks, historical limits a few years."""

from statistics import NormalDist

import pandas as pd

EARS_LIMIT = NormalDist().inv_cdf(1 - 0.001)  # the customary alarm threshold, about 3.09
HISTORICAL_LIMIT = 2
WEEKS_PER_YEAR = 52.18


def ears[Counts: (pd.Series, pd.DataFrame)](
    counts: Counts, variant: str = "C1", baseline: int = 7, min_sigma: float = 0, gaps: int = 0
) -> Counts:
    """Compute how far each count lies above its recent baseline.

    Parameters
    ----------
    counts : Series or DataFrame
        One row per period.
    variant : {"C1", "C2", "C3"}
        C1's baseline ends 1 row back and C2's 3 rows back. C3 sums C2's excess over 1 in the
        2 previous rows and excludes the current row, as R's `surveillance` package does.
    baseline : int
        Number of rows in the baseline.
    min_sigma : float
        Minimum standard deviation, so that one case after a run of zeros raises no alarm.
    gaps : int
        Maximum number of missing values in the baseline.

    Returns
    -------
    Series or DataFrame
        Standard deviations, shaped like `counts`. The alarm threshold is `EARS_LIMIT`.
    """
    if variant == "C3":
        c2_excess = (ears(counts, "C2", baseline, min_sigma, gaps) - 1).clip(lower=0)
        return c2_excess.shift(1) + c2_excess.shift(2)
    lag = {"C1": 1, "C2": 3}[variant]
    window = counts.shift(lag).rolling(baseline, min_periods=baseline - gaps)
    excess = counts - window.mean()
    sigma = window.std().clip(lower=min_sigma)
    return (excess / sigma).mask(excess == 0, 0)


def historical_limits(counts: pd.Series, min_sigma: float = 0) -> pd.Series:
    """Compute how far each count lies above the 5 weeks around its date in the last 5 years.

    Parameters
    ----------
    counts : Series
        One row per week.
    min_sigma : float
        Minimum standard deviation, in the unit of `counts`.

    Returns
    -------
    Series
        Standard deviations; NaN where the baseline has fewer than 10 values (2 years). The alarm
        threshold is `HISTORICAL_LIMIT`.
    """
    lags = [round(WEEKS_PER_YEAR * year) + week for year in range(1, 6) for week in range(-2, 3)]
    baseline = pd.DataFrame({lag: counts.shift(lag) for lag in lags})
    excess = (counts - baseline.mean(axis=1)).where(baseline.count(axis=1) >= 10)
    sigma = baseline.std(axis=1).clip(lower=min_sigma)
    return (excess / sigma).mask(excess == 0, 0)
