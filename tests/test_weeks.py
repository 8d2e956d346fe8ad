"""Week arithmetic, against expected values from the standard library."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.weeks import join_known, mask_corrections, new_counts, to_weeks, week_end

DETERMINISTIC_SETTINGS = settings(derandomize=True, deadline=None, database=None, max_examples=60)
DATE_STRATEGY = st.dates(date(1990, 1, 1), date(2040, 1, 1))
NAN = np.nan


def make_series(values, start="2021-01-03", freq="D", name="n"):
    days = pd.date_range(start, periods=len(values), freq=freq)
    return pd.Series(values, days, dtype=float, name=name)


@DETERMINISTIC_SETTINGS
@given(DATE_STRATEGY)
def test_week_end_matches_standard_library(day):
    year, week, weekday = day.isocalendar()
    assert week_end(year, week, "iso").date() == day + timedelta(7 - weekday)
    wednesday = day + timedelta(3 - weekday)  # an MMWR week belongs to its Wednesday's year
    mmwr_week = (wednesday.timetuple().tm_yday + 6) // 7
    assert week_end(wednesday.year, mmwr_week, "mmwr").date() == wednesday + timedelta(3)


def test_week_end_accepts_week_53_by_system():
    assert week_end(2014, 53, "mmwr") == pd.Timestamp("2015-01-03")
    assert week_end(2015, 53, "iso") == pd.Timestamp("2016-01-03")
    with pytest.raises(ValueError, match="2014 has no ISO week 53"):
        week_end(2014, 53, "iso")


@DETERMINISTIC_SETTINGS
@given(
    DATE_STRATEGY, st.lists(st.integers(0, 99), min_size=1, max_size=40), st.sampled_from([5, 6])
)
def test_to_weeks_sums_only_complete_weeks(start, values, last_weekday):
    expected = {
        start + timedelta(end_index): sum(values[end_index - 6 : end_index + 1])
        for end_index in range(6, len(values))
        if (start + timedelta(end_index)).weekday() == last_weekday
    }
    actual = to_weeks(make_series(values, start), "sum", {5: "SAT", 6: "SUN"}[last_weekday])
    assert dict(zip(actual.index.date, actual, strict=True)) == expected


def test_to_weeks_does_not_treat_missing_day_as_zero():
    daily = make_series([2] * 8 + [NAN] + [2] * 5 + [NAN] * 7 + [2] * 7)
    for data in (daily, daily.dropna()):
        np.testing.assert_array_equal(to_weeks(data, "sum"), [14, NAN, NAN, 14])
        np.testing.assert_array_equal(to_weeks(data.to_frame(), "mean")["n"], [2, 2, NAN, 2])


def test_to_weeks_keeps_weekly_and_rejects_monthly_data():
    weekly = make_series([1, 2, 3], freq="7D")
    assert to_weeks(weekly[::-1]).equals(weekly)
    with pytest.raises(ValueError, match="cannot be made into weeks"):
        to_weeks(make_series([1, 2, 3], freq="ME"))


def test_week_functions_reject_multiindex_and_duplicate_days():
    daily = make_series([1, 2])
    with pytest.raises(ValueError, match="one region at a time"):
        to_weeks(pd.concat({"North": daily, "South": daily}))
    with pytest.raises(ValueError, match="2021-01-03 has several rows"):
        new_counts(pd.concat([daily, daily]))


@DETERMINISTIC_SETTINGS
@given(st.sets(st.integers(0, 60), min_size=1), st.sets(st.integers(0, 60), min_size=1))
def test_join_known_uses_latest_row_on_or_before_origin(origin_days, source_days):
    day_numbers = make_series(range(61))
    target, other = (
        day_numbers.iloc[list(origin_days)],
        day_numbers.iloc[list(source_days)].rename("other"),
    )
    joined = join_known(target, other)
    assert joined.index.equals(target.index)
    for origin, joined_day in joined.dropna().to_numpy():
        assert joined_day == max(day for day in source_days if day <= origin)


def test_join_known_expires_month_when_next_is_due():
    rain = make_series([1, 2], "2021-01-31", "ME", "rain")
    days = pd.to_datetime(["2021-01-30", "2021-01-31", "2021-02-27", "2021-03-30", "2021-03-31"])
    joined = join_known(pd.Series(0, days, name="n"), rain)
    np.testing.assert_array_equal(joined["rain"], [NAN, 1, 1, 2, NAN])


def test_join_known_rejects_shared_column_name():
    with pytest.raises(ValueError, match="Rename"):
        join_known(make_series([1]), make_series([2]))


@pytest.mark.parametrize("freq", ["D", "7D", "ME", "MS", "YE"])
def test_new_counts_masks_first_period_gap_and_decrease(freq):
    totals = make_series([10, 15, 15, NAN, 30, 28, 31], freq=freq).dropna()
    np.testing.assert_array_equal(new_counts(totals), [NAN, 5, 0, NAN, NAN, 3])
    np.testing.assert_array_equal(new_counts(totals.to_frame())["n"], [NAN, 5, 0, NAN, NAN, 3])


def test_mask_corrections_masks_negatives_and_keeps_zeros():
    np.testing.assert_array_equal(mask_corrections(make_series([4, -2, 0])), [4, NAN, 0])
