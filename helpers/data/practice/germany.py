"""Simulated weekly counts: a low baseline, and one planted outbreak in each series."""

import numpy as np
import pandas as pd

from helpers.data.real.germany import WEEKS
from helpers.panels import make_panel


def load_outbreaks() -> pd.DataFrame:
    """Simulate a weekly panel of 14 series: "cases", and "outbreak" (True in outbreak weeks)."""
    rng = np.random.default_rng(0)
    series_names = [f"Series {number}" for number in range(1, 15)]
    weeks_from_peak = np.arange(len(WEEKS))[:, None] - rng.integers(30, 180, len(series_names))
    wave = np.exp(-((weeks_from_peak / rng.uniform(1, 6, len(series_names))) ** 2))
    baselines = rng.uniform(0.1, 3, len(series_names))
    amplitudes = rng.uniform(4, 60, len(series_names))
    cases = rng.poisson(baselines + amplitudes * wave)
    arrays = {"cases": cases, "outbreak": wave > 0.1}
    return make_panel(
        {name: pd.DataFrame(values, WEEKS, series_names) for name, values in arrays.items()}
    )


def load_salmonella() -> pd.DataFrame:
    """Simulate weekly cases. The reference alarms are omitted, because they come from R."""
    weeks = pd.date_range("2004-01-11", "2013-01-06", freq="W-SUN", name="date")
    wave = 40 * np.exp(-(((np.arange(len(weeks)) - 410) / 1.5) ** 2))
    return pd.DataFrame({"cases": np.random.default_rng(1).poisson(2.5 + wave)}, weeks, dtype=float)
