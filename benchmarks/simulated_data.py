"""Simulated benchmark inputs of any size."""

import numpy as np
import pandas as pd


def simulate_seasonal_counts(
    period_count: int, frequency: str, region_count: int = 10
) -> pd.DataFrame:
    """Return Poisson counts with an annual cycle, of shape (period_count, region_count).

    `frequency` is a pandas offset alias. The columns are named "R0", "R1", and so on.
    """
    dates = pd.date_range("1920", periods=period_count, freq=frequency, name="date")
    seasonal_mean = 50 * np.exp(np.cos(dates.day_of_year.to_numpy() / 58.1))
    rng = np.random.default_rng(period_count)
    counts = rng.poisson(seasonal_mean, (region_count, period_count)).T
    return pd.DataFrame(counts, dates).add_prefix("R").rename_axis(columns="region")
