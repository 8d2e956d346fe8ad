"""The quantile forecaster, the quantile scores, and the flu data that they are evaluated on."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import quantiles
from helpers.backtest import backtest
from helpers.baselines import persistence
from helpers.data import practice, real
from helpers.data.downloads import fetch_file
from helpers.forecaster import search_index, seasonal_growth
from helpers.scores import errors, relative_mae

WEEKS = pd.date_range("2015-01-03", periods=200, freq="W-SAT")
MEDIAN_INDEX = 11  # in quantiles.LEVELS


def run_backtest(table, start_index=-1):
    """Back-test `seasonal_growth`, with every column after the first as a source."""
    methods = {"growth": seasonal_growth(sources=table.columns[1:])}
    return backtest(table, methods, start=table.index[start_index], refit_every=99)


def collect_row_keys(hub_table):
    return set(hub_table.drop(columns="value").astype(str).itertuples(index=False))


@settings(max_examples=10)
@given(st.sampled_from([0, 0.05, 1, 30, 1e6]), st.sampled_from([0, 0.2]), st.integers(0, 99))
def test_seasonal_growth_returns_sorted_non_negative_quantiles(mean_count, missing_rate, seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"cases": rng.poisson(mean_count, 200), "constant": 1.0}, WEEKS)
    table = table.mask(rng.random((200, 2)) < missing_rate)
    actual = run_backtest(table)[quantiles.COLUMNS].to_numpy()
    assert (actual >= 0).all()
    assert (np.diff(actual) >= 0).all()
    assert abs(actual[0, MEDIAN_INDEX] - mean_count) <= 3 * mean_count**0.5 + 0.5


def test_seasonal_growth_ignores_rows_after_the_origin():
    table = pd.DataFrame(np.random.default_rng(0).uniform(5, 9, (200, 2)), WEEKS, ["cases", "x"])
    expected = run_backtest(table.iloc[:195], 190)[quantiles.COLUMNS]
    actual = run_backtest(table, 190)[quantiles.COLUMNS]
    pd.testing.assert_frame_equal(actual[: len(expected)], expected)


def test_seasonal_growth_is_scale_equivariant():
    table = pd.DataFrame({"cases": np.random.default_rng(0).uniform(5, 9, 200)}, WEEKS)
    expected = run_backtest(table)["q0.9"] * 1000
    actual = run_backtest(table * 1000)["q0.9"]
    np.testing.assert_allclose(actual, expected, rtol=1e-3)


def test_seasonal_growth_beats_persistence_is_calibrated_and_gains_from_temperature():
    table = practice.flu.load_us_ili().join(practice.flu.load_us_weather()["USA.Tmin"], how="inner")
    methods = {
        "Persistence": persistence("ili"),
        "growth": seasonal_growth("ili"),
        "with temperature": seasonal_growth("ili", ["USA.Tmin"]),
    }
    forecasts = backtest(table, methods, start="2013", horizons=[1], refit_every=300, target="ili")
    assert relative_mae(errors(forecasts), "growth", 1).high < 1
    assert relative_mae(errors(forecasts), "with temperature", 1, against="growth").high < 1
    assert 0.85 < quantiles.covered(forecasts[forecasts["model"] == "growth"], 90).mean() < 0.95


@pytest.mark.parametrize(
    ("dates", "expected_message"),
    [(WEEKS[:9], "needs 12"), (pd.date_range("2020", periods=99), "weekly rows; got freq='D'")],
)
def test_seasonal_growth_rejects_a_short_or_daily_series(dates, expected_message):
    with pytest.raises(ValueError, match=expected_message):
        run_backtest(pd.DataFrame({"cases": 1.0}, dates))


def test_search_index_excludes_changes_from_zero():
    actual = search_index(pd.DataFrame({"flu": [10, 20, 20], "rare": [0, 50, 50]}))
    assert actual[1:].tolist() == pytest.approx([np.log(2)] * 2)


@pytest.mark.parametrize("truth", [-3, 4.2, 30])
def test_wis_and_covered_match_their_interval_definitions(truth):
    values = 10 * quantiles.LEVELS**2
    alphas = 2 * quantiles.LEVELS[:MEDIAN_INDEX]
    lower_bounds, upper_bounds = values[:MEDIAN_INDEX], values[:MEDIAN_INDEX:-1]
    distances = (lower_bounds - truth).clip(0) + (truth - upper_bounds).clip(0)
    interval_scores = upper_bounds - lower_bounds + 2 / alphas * distances
    median_error = abs(truth - values[MEDIAN_INDEX])
    expected = (median_error / 2 + (alphas / 2 * interval_scores).sum()) / (len(alphas) + 0.5)
    forecasts = pd.DataFrame([values], columns=quantiles.COLUMNS).assign(truth=truth)
    assert quantiles.wis(forecasts)[0] == pytest.approx(expected)
    assert quantiles.covered(forecasts, 90)[0] == (truth == 4.2)


def test_hubverse_matches_the_hub_schema(real_data):
    ili = real.flu.load_us_ili().loc[:"2018-10-20", ["ili"]].set_axis(["cases"], axis=1)
    actual = quantiles.hubverse(run_backtest(ili).assign(region="US National"), "ili perc")
    expected = pd.read_csv(fetch_file("flusight_2018", "2018-10-20-lanl-dbmplus.csv"), dtype=str)
    expected = expected[expected["location"] == "US National"]
    assert list(actual) == list(expected)
    assert collect_row_keys(actual) == collect_row_keys(expected)
    hub_config = json.loads(fetch_file("flusight_2018", "tasks.json").read_text())
    [task] = hub_config["rounds"][0]["model_tasks"]
    assert list(quantiles.LEVELS) == task["output_type"]["quantile"]["output_type_id"]["required"]


def test_hubverse_rejects_several_models():
    forecasts = run_backtest(pd.DataFrame({"cases": 1.0}, WEEKS))
    with pytest.raises(ValueError, match="4 duplicates"):
        quantiles.hubverse(pd.concat([forecasts, forecasts.assign(model="copy")]), "cases")


def test_load_flusight_aligns_forecasts_with_their_target_weeks(real_data):
    forecasts = real.flu.load_flusight().query("model == 'Delphi-Stat'")
    target_dates = forecasts["origin"] + pd.to_timedelta(forecasts["horizon"], unit="W")
    truth = real.flu.load_us_ili()["ili"][target_dates].to_numpy()
    actual_mae = (forecasts["forecast"] - truth).abs().groupby(forecasts["horizon"]).mean()
    assert actual_mae.tolist() == pytest.approx([0.26, 0.33, 0.40, 0.46], abs=0.005)


@pytest.mark.parametrize(
    "loader_name", ["load_us_ili", "load_us_weather", "load_us_searches", "load_greece_ili"]
)
def test_practice_flu_loader_matches_the_real_shape_and_index(real_data, loader_name):
    actual, expected = getattr(practice.flu, loader_name)(), getattr(real.flu, loader_name)()
    assert (actual.shape, list(actual.index)) == (expected.shape, list(expected.index))
