"""Compare the bulletin's forecaster with statsforecast. Both run through `backtest`."""

import time
import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.timing import Timing, measure_seconds
from helpers import quantiles, transforms
from helpers.backtest import Forecaster, Method, backtest
from helpers.baselines import persistence_with_quantiles
from helpers.data import real
from helpers.forecaster import seasonal_growth

TEST_START = "2023-10-01"
TEST_END = "2024-09-29"
# The coverage of each central interval in percent, widest first.
INTERVAL_PERCENTS = [round(100 - 200 * level) for level in quantiles.LEVELS[:11]]
# The keys of a statsforecast forecast, in the order of `quantiles.LEVELS`.
QUANTILE_KEYS = [
    *(f"lo-{percent}" for percent in INTERVAL_PERCENTS),
    "mean",
    *(f"hi-{percent}" for percent in reversed(INTERVAL_PERCENTS)),
]


class MethodResult(NamedTuple):
    """One method's back-test result. Instances are ordered by `relative_wis`."""

    relative_wis: float
    seconds: float
    name: str


def make_fourier_terms(start_index: int, week_count: int) -> np.ndarray:
    """Return the sines and cosines of the first 3 annual harmonics, of shape (week_count, 6)."""
    years = np.arange(start_index, start_index + week_count) / 52.18
    angles = 2 * np.pi * np.outer(years, [1, 2, 3])
    return np.hstack([np.sin(angles), np.cos(angles)])


def make_peer_method(model_name: str) -> Method:
    """Wrap "AutoARIMA" or "AutoETS" as a method, with the log transform of `seasonal_growth`.

    A seasonal ARIMA with period 52 takes minutes to fit, so AutoARIMA gets 3 pairs of Fourier
    terms instead, which is the standard practice for weekly data.
    """
    from statsforecast.models import AutoARIMA, AutoETS

    warnings.simplefilter("ignore")

    def fit_model(train: pd.DataFrame, horizons: Sequence[int]) -> Forecaster:
        offset = transforms.compute_log_offset(train.iloc[:, 0])

        def compute_log_counts(panel: pd.DataFrame) -> np.ndarray:
            return np.log(panel.iloc[:, 0].interpolate().to_numpy() + offset)

        model = AutoARIMA() if model_name == "AutoARIMA" else AutoETS(season_length=52)
        # AutoETS ignores X.
        model.fit(compute_log_counts(train), X=make_fourier_terms(0, len(train)))

        def forecast_quantiles(history: pd.DataFrame) -> np.ndarray:
            forecast = model.forward(
                compute_log_counts(history),
                len(horizons),
                make_fourier_terms(0, len(history)),
                make_fourier_terms(len(history), len(horizons)),
                level=INTERVAL_PERCENTS[::-1],
            )
            log_quantiles = np.column_stack([forecast[key] for key in QUANTILE_KEYS])
            return (np.exp(log_quantiles) - offset).clip(0)[np.newaxis]

        return forecast_quantiles

    return fit_model


def compute_mean_wis(method: Method, ili_rates: pd.DataFrame) -> pd.Series:
    """Back-test `method` on each country (column) of `ili_rates`, and return its mean WIS."""
    wis_by_country = {}
    for country, rates in ili_rates.items():
        reported_rates = rates.dropna()
        table = reported_rates.asfreq("7D").to_frame("cases")
        forecasts = backtest(table, {"": method}, start=TEST_START, refit_every=26)
        has_reported_origin = forecasts["origin"].isin(reported_rates.index)
        wis_by_country[country] = quantiles.wis(forecasts[has_reported_origin]).mean()
    return pd.Series(wis_by_country)


def time_europe_backtest(use_peer: bool) -> Timing:
    """Time a back-test over every week of 2023/24. Of the two peers, the more accurate counts.

    A country is included if it has at least 104 earlier weeks, and 26 weeks in that season.
    """
    ili_rates = real.flu.load_europe_ili().loc[:TEST_END]
    has_training_data = ili_rates[:TEST_START].count() >= 104
    has_test_data = ili_rates[TEST_START:].count() >= 26
    ili_rates = ili_rates.loc[:, has_training_data & has_test_data]

    if use_peer:
        methods = {name: make_peer_method(name) for name in ("AutoARIMA", "AutoETS")}
    else:
        methods = {"Ours": seasonal_growth()}
    baseline_wis = compute_mean_wis(persistence_with_quantiles(), ili_rates)
    results = []
    for name, method in methods.items():
        start_time = time.perf_counter()
        relative_wis = (compute_mean_wis(method, ili_rates) / baseline_wis).mean()
        results.append(MethodResult(relative_wis, time.perf_counter() - start_time, name))
    accuracy = "; ".join(
        f"{result.name} {result.relative_wis:.3f} in {result.seconds:.1f} s" for result in results
    )
    size = f"{ili_rates.shape[1]} countries, a year of origins"
    return Timing(min(results).seconds, size, f"Mean WIS ÷ persistence's: {accuracy}")


def time_single_forecast(week_count: int, use_peer: bool) -> Timing:
    """Time one fit and one forecast on `week_count` simulated weeks."""
    rng = np.random.default_rng(week_count)
    log_factors = np.cos(np.arange(week_count) / 8.305) + rng.normal(0, 0.1, week_count)
    cases = rng.poisson(200 * np.exp(log_factors))
    dates = pd.date_range("1925", periods=week_count, freq="W")
    table = pd.DataFrame({"cases": cases}, dates, dtype=float)
    methods = {"": make_peer_method("AutoARIMA") if use_peer else seasonal_growth()}
    seconds = measure_seconds(lambda: backtest(table, methods, start=table.index[-1]))
    return Timing(seconds, f"{week_count:,} simulated weeks")
