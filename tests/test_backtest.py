"""The back-test, the baseline methods and the panel windows."""

import joblib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.backtest import backtest
from helpers.baselines import (
    autoregression,
    persistence,
    persistence_with_quantiles,
    seasonal_average,
)
from helpers.data import practice
from helpers.panels import make_panel, make_panel_windows

WEEKS = pd.date_range("2020-01-04", periods=70, freq="W-SAT")


def make_random_panel(seed):
    rng = np.random.default_rng(seed)
    tables = {
        variable: pd.DataFrame(rng.uniform(1, 99, (70, 2)), WEEKS, ["A", "B"])
        for variable in ("cases", "x")
    }
    return make_panel(tables).mask(rng.random((70, 4)) < 0.03)


def fit_mutating_forecaster(train, horizons):
    """Forecast the sum of all input values, and overwrite the inputs with 0."""
    train_total = train.sum().sum()
    train.iloc[:] = 0

    def make_forecast(history):
        history_total = history.sum().sum()
        history.iloc[:] = 0
        return np.full((2, len(horizons)), train_total + history_total)

    return make_forecast


METHODS = {
    "persistence": persistence(),
    "seasonal": seasonal_average(),
    "linear": autoregression(["x"]),
    "mutating": fit_mutating_forecaster,
}


@settings(max_examples=12)
@given(seed=st.integers(0, 999), cutoff_index=st.integers(60, 68), refit_every=st.integers(1, 6))
def test_backtest_ignores_rows_after_the_origin(seed, cutoff_index, refit_every):
    panel = make_random_panel(seed)
    replacement_rows = make_random_panel(seed + 1).iloc[cutoff_index + 1 :]
    modified_panel = pd.concat([panel.iloc[: cutoff_index + 1], replacement_rows])
    expected, actual = (
        backtest(data, METHODS, start=WEEKS[60], horizons=[1, 3], refit_every=refit_every)
        for data in (panel, modified_panel)
    )
    is_unaffected = expected["origin"] <= WEEKS[cutoff_index]
    pd.testing.assert_series_equal(
        actual["forecast"][is_unaffected], expected["forecast"][is_unaffected]
    )
    assert not actual["forecast"][~is_unaffected].equals(expected["forecast"][~is_unaffected])
    pd.testing.assert_frame_equal(panel, make_random_panel(seed))


def test_backtest_aligns_dates_forecasts_and_truth():
    table = pd.DataFrame({"cases": [5, 7, np.nan, 4]}, WEEKS[:4])
    actual = backtest(table, {"persistence": persistence()}, start=WEEKS[1], horizons=[2])
    assert actual["date"].tolist() == list(WEEKS[3:6])
    assert actual["forecast"].tolist() == [7, 7, 4]
    np.testing.assert_array_equal(actual["truth"], [4, np.nan, np.nan])


def test_persistence_with_quantiles_is_calibrated_on_a_random_walk():
    steps = np.random.default_rng(0).normal(0, 1, 1500)
    table = pd.DataFrame({"cases": 500 + steps.cumsum()}, pd.date_range("2000", periods=1500))
    methods = {"persistence": persistence_with_quantiles()}
    actual = backtest(table, methods, start=table.index[-1], horizons=[1, 4])
    np.testing.assert_allclose(actual["forecast"], table["cases"].iloc[-1])
    np.testing.assert_allclose(actual["q0.95"] - actual["forecast"], [1.645, 2 * 1.645], rtol=0.2)


def test_seasonal_average_uses_the_same_month_of_earlier_years():
    months = pd.date_range("2018-01-31", periods=36, freq="ME")
    table = pd.DataFrame({"cases": np.arange(36)}, months)
    actual = backtest(table, {"seasonal": seasonal_average()}, start="2020-02-29", horizons=[1])
    assert actual["forecast"][0] == (2 + 14) / 2  # March 2018 and March 2019


def test_autoregression_extrapolates_exponential_growth():
    table = pd.DataFrame({"cases": 100 * 1.1 ** np.arange(70) - 1}, WEEKS)
    actual = backtest(table, {"linear": autoregression(alpha=1e-9)}, start=WEEKS[60]).dropna()
    np.testing.assert_allclose(actual["forecast"], actual["truth"], rtol=1e-6)


def test_autoregression_rejects_too_few_rows():
    with pytest.raises(ValueError, match=r"3 rows; lags=4 .* need 8 or more"):
        backtest(make_random_panel(0), {"linear": autoregression()}, start=WEEKS[2])


def test_backtest_in_parallel_equals_the_serial_result():
    methods = {"linear": autoregression(["x"])}
    expected = backtest(make_random_panel(0), methods, start=WEEKS[60])
    with joblib.parallel_config(n_jobs=2):
        actual = backtest(make_random_panel(0), methods, start=WEEKS[60])
    pd.testing.assert_frame_equal(actual, expected)


@pytest.mark.parametrize(
    ("lead_weeks", "min_ratio", "max_ratio"), [(2, 0, 0.6), (None, 0.97, 1.05)]
)
def test_autoregression_gains_from_searches_only_if_they_lead(lead_weeks, min_ratio, max_ratio):
    methods = {"with searches": autoregression(["fever"]), "cases only": autoregression()}
    panel = practice.covid.load_us_weeks(lead_weeks)
    forecasts = backtest(panel, methods, start="2020-09", horizons=[2], refit_every=9)
    absolute_errors = (forecasts["forecast"] - forecasts["truth"]).abs()
    total_errors = absolute_errors.groupby(forecasts["model"]).sum()
    assert min_ratio < total_errors["with searches"] / total_errors["cases only"] < max_ratio


@pytest.mark.parametrize(
    ("row_indices", "options", "expected_message"),
    [
        ([0, 1, 2, 5, 6], {}, "evenly spaced dates; got freq=None"),
        ([3, 2, 1, 0], {}, "sorted=False"),
        (range(9), {"start": "2031"}, "before start=2031"),
        (range(9), {"horizons": [0]}, r"must be >= 1; got \[0\], 1"),
        (range(9), {"refit_every": 0}, r"must be >= 1; got \(1, 2, 3, 4\), 0"),
    ],
)
def test_backtest_rejects_invalid_arguments(row_indices, options, expected_message):
    panel = make_random_panel(0).iloc[list(row_indices)]
    with pytest.raises(ValueError, match=expected_message):
        backtest(panel, METHODS, **{"start": WEEKS[2]} | options)


def test_backtest_rejects_a_forecast_of_the_wrong_shape():
    table = pd.DataFrame({"cases": 1.0}, WEEKS)
    with pytest.raises(ValueError, match=r"'mutating'.* \(1, 4\); got shape \(2, 4\)"):
        backtest(table, {"mutating": fit_mutating_forecaster}, start=WEEKS[-1])


def test_make_panel_windows_ends_at_each_date_and_aligns_regions_by_name():
    table = pd.DataFrame({"A": [1, 2, 3], "B": [4, 5, 6]})
    actual = make_panel_windows([table, 10 * table[["B", "A"]]], 2)
    assert actual[2, 1].tolist() == [[5, 50], [6, 60]]
    assert np.isnan(actual[0, :, 0]).all()
