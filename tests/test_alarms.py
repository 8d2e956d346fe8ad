"""EARS and historical limits, against worked examples and R's `surveillance` package."""

import numpy as np
import pandas as pd
import pytest

from helpers.alarms import EARS_LIMIT, ears, historical_limits
from helpers.data import real


def test_historical_limits_matches_a_worked_example():
    # The last row's baseline is five 3s from 1 year earlier and five 1s from 2 years earlier.
    counts = pd.Series([1.0] * 28 + [3.0] * 78 + [8])
    actual = historical_limits(counts)
    assert actual.iloc[-1] == pytest.approx((8 - 2) / (10 / 9) ** 0.5)
    assert actual[:-1].isna().all()
    assert historical_limits(counts, min_sigma=3).iloc[-1] == 2


def test_ears_matches_a_worked_example():
    counts = pd.Series([1, 2, 3, 4, 5, 6, 7, 20, 20, 20])
    baseline_std = (28 / 6) ** 0.5
    assert ears(counts, "C1")[7] == ears(counts, "C2")[9] == pytest.approx(16 / baseline_std)


def test_ears_is_infinite_after_a_constant_baseline_unless_min_sigma_is_set():
    counts = pd.Series([0] * 8 + [1])
    assert ears(counts)[7:].tolist() == [0, np.inf]
    assert ears(counts, min_sigma=1)[8] == 1


@pytest.mark.parametrize("variant", ["C1", "C2", "C3"])
def test_ears_matches_the_alarms_of_r_surveillance(real_data, variant):
    table = real.germany.load_salmonella()
    expected = table[variant].dropna().astype(bool)
    actual = ears(table["cases"], variant) > EARS_LIMIT
    assert expected.any()
    assert actual[expected.index].tolist() == expected.tolist()
