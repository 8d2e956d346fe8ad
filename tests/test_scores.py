"""Scores, their bootstrap intervals, and the verdict rule."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from helpers import resampling, scores
from helpers.results import verdict
from helpers.scores import Estimate


def make_dated_series(values):
    return pd.Series(values).rename_axis("date")


@given(st.lists(st.tuples(st.booleans(), st.booleans()), max_size=30))
def test_precision_recall_and_f1_match_scikit_learn(pairs):
    alarm, truth = map(pd.Series, zip((True, True), *pairs, strict=True))
    totals = scores.outcomes(alarm, truth).sum().to_frame().T
    score_functions = (scores.compute_precision, scores.compute_recall, scores.compute_f1)
    actual = [compute_score(totals)[0] for compute_score in score_functions]
    expected = metrics.precision_recall_fscore_support(truth, alarm, average="binary")[:3]
    assert actual == pytest.approx(expected)


def test_outcomes_rejects_missing_values():
    with pytest.raises(ValueError, match="got 1 and 0 missing values"):
        scores.outcomes(pd.Series([True, None]), pd.Series([True, False]))


def test_estimate_correlation_matches_scipy_on_independent_rows():
    x, noise = np.random.default_rng(0).normal(size=(2, 300))
    y = x + noise
    actual = scores.estimate_correlation(make_dated_series(x), make_dated_series(y), block=1)
    expected = scipy.stats.pearsonr(x, y)
    assert actual.value == pytest.approx(expected.statistic)
    assert actual[1:] == pytest.approx(expected.confidence_interval(), abs=0.015)


def test_bootstrap_blocks_widen_the_interval_under_autocorrelation():
    values = make_dated_series(np.repeat(np.random.default_rng(0).uniform(size=20), 8))
    ones = pd.Series(1.0, values.index)
    unblocked, blocked = (scores.ratio(values, ones, block=block) for block in (1, 8))
    assert blocked.high - blocked.low > 1.8 * (unblocked.high - unblocked.low)


def test_bootstrap_includes_the_variation_between_seeds():
    index = pd.MultiIndex.from_product([range(20), range(3)], names=["date", "seed"])
    values = pd.Series([1.0, 2.0, 3.0] * 20, index)
    assert scores.ratio(values, pd.Series(1.0, index)) == pytest.approx((2, 1, 3))


def test_bootstrap_limits_memory_and_is_independent_of_the_chunk_size(monkeypatch):
    dates = pd.date_range("2000", periods=5001, name="date")
    index = pd.MultiIndex.from_product([dates, [0, 1, 2]], names=["date", "seed"])
    numerator, denominator = (
        pd.Series(np.random.default_rng(seed).poisson(9, len(index)), index) for seed in (1, 2)
    )
    tracemalloc.start()
    actual = scores.ratio(numerator, denominator, repeats=500)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak_bytes < 500 * len(dates) * 8 / 2  # half of one float64 array of resamples × dates
    monkeypatch.setattr(resampling, "MAX_DRAWS_PER_CHUNK", 10**9)
    expected = scores.ratio(numerator, denominator, repeats=500)
    assert actual == pytest.approx(expected, abs=1e-12)


def test_ratio_drops_rows_with_a_missing_value():
    actual = scores.ratio(make_dated_series([1, np.nan, 3]), make_dated_series([2, 100, 6]))
    assert actual.value == 0.5
    assert np.isnan(actual.low)  # too few rows for an interval


@pytest.mark.parametrize(
    ("interval", "expected_above", "expected_below"),
    [
        ((1.1, 2), "holds", "does not hold"),
        ((0, 0.9), "does not hold", "holds"),
        ((0.9, 2), "cannot tell", "cannot tell"),
        ((1, 2), "cannot tell", "cannot tell"),
        ((np.nan, np.nan), "cannot tell", "cannot tell"),
    ],
)
def test_verdict_requires_the_whole_interval_on_one_side(interval, expected_above, expected_below):
    estimate = Estimate(1.5, *interval)
    assert verdict(estimate, above=1) == expected_above
    assert verdict(estimate, below=1) == expected_below


@pytest.mark.parametrize("bounds", [{}, {"above": 0, "below": 1}])
def test_verdict_requires_exactly_one_bound(bounds):
    with pytest.raises(ValueError, match="exactly one of above and below"):
        verdict(Estimate(1.5, 1, 2), **bounds)
