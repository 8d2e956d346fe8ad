"""The Indian tables against the raw files, `read_monthly_cases`, and the chapter's scores."""

import csv

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mean_poisson_deviance, r2_score

from helpers.data import practice, real
from helpers.data.downloads import fetch_file
from helpers.data.own import read_monthly_cases
from helpers.tables import TableError


def write_csv(directory, dates, column="cases", values=None):
    values = np.arange(len(dates)) % 5 if values is None else values
    path = directory / f"{column}.csv"
    pd.DataFrame({"date": dates, column: values}).to_csv(path, index=False)
    return str(path)


def test_read_monthly_cases_aggregates_days_to_complete_months(tmp_path):
    days = pd.date_range("2015-01-20", "2019-06-10")
    cases_path = write_csv(tmp_path, days, values=2)
    rain_path = write_csv(tmp_path, days, "rain", 3.5)
    table = read_monthly_cases(cases_path, rain_path)
    assert list(table.index[[0, -1]].strftime("%F")) == ["2015-02-28", "2019-05-31"]
    assert table.loc["2016-02-29"].tolist() == [58, 3.5]


def test_read_monthly_cases_assigns_a_week_by_its_end_date(tmp_path):
    saturdays = pd.date_range("2015-01-03", "2019-12-28", freq="7D")
    path = tmp_path / "weeks.csv"
    pd.DataFrame({"week ending": saturdays, "cases": 1}).to_csv(path, index=False)
    assert read_monthly_cases(str(path))["cases"].iloc[:3].tolist() == [5, 4, 4]


def test_read_monthly_cases_preserves_monthly_counts(tmp_path):
    months = pd.date_range("2015", periods=50, freq="MS")
    table = read_monthly_cases(write_csv(tmp_path, months))
    assert table["cases"].tolist() == [0, 1, 2, 3, 4] * 10


def test_read_monthly_cases_rejects_missing_short_or_incomplete_input(tmp_path):
    months = pd.date_range("2015", periods=60, freq="MS")
    assert read_monthly_cases("") is None
    with pytest.raises(TableError, match="Set cases_file"):
        read_monthly_cases("", "rain.csv")
    with pytest.raises(TableError, match="has 30 complete months"):
        read_monthly_cases(write_csv(tmp_path, months[:30]))
    with pytest.raises(TableError, match="March 2016 is missing"):
        read_monthly_cases(write_csv(tmp_path, months.delete(14)))
    with pytest.raises(TableError, match=r"rain\.csv: it shares under"):
        read_monthly_cases(write_csv(tmp_path, months), write_csv(tmp_path, months[:20], "rain"))


@pytest.mark.parametrize(
    "loader_name",
    ["load_study_rows", "load_delhi_weather", "load_conditions", "load_yearly_sources"],
)
def test_practice_tables_have_the_real_columns(real_data, loader_name):
    actual = getattr(practice.india, loader_name)()
    expected = getattr(real.india, loader_name)()
    assert list(actual) == list(expected)


def test_study_row_counts_match_the_paper(real_data):
    rows = real.india.load_study_rows()
    assert (rows["disease"] == "Influenza").sum() == 168
    assert (rows["disease"] != "Influenza").sum() == 29_178  # the paper states 29,177


def test_outbreak_counts_match_the_raw_file(real_data):
    with fetch_file("india_outbreaks", "Final_data.csv").open(encoding="utf-8") as stream:
        rows = {tuple(row) for row in csv.reader(stream)}
    state_index, disease_index, month_index, year_index = 1, 3, 7, 8
    cholera_rows = [
        row for row in rows if "Cholera" in row[disease_index] and row[year_index] == "2012"
    ]
    counts = real.india.load_outbreaks()
    assert counts.shape == (103, 180)
    assert counts.loc["2012", "Cholera"].sum(axis=None) == len(cholera_rows)
    bengal_rows = [
        row for row in cholera_rows if row[state_index] == "West Bengal" and row[month_index] == "5"
    ]
    assert counts.loc["2012-05-31", ("Cholera", "West Bengal")] == len(bengal_rows)


def test_weather_extremes_fall_in_the_expected_months(real_data):
    rain, temperature = (
        table.groupby(table.index.month).mean()
        for table in (real.india.load_rain(), real.india.load_temperature())
    )
    assert rain["Kerala"].idxmax() in (6, 7)
    assert rain["Tamil Nadu"].idxmax() in (10, 11)  # the north-east monsoon
    assert temperature["Punjab"].idxmin() == 1


def test_jodhpur_temperatures_duplicate_bangalore(real_data):
    file_names = "Rajasthan_1990_2022_Jodhpur.csv", real.india.CITY_FILES["Bangalore"]
    jodhpur, bangalore = (
        pd.read_csv(fetch_file("india_weather", file_name))["tavg"] for file_name in file_names
    )
    assert jodhpur.equals(bangalore)


@pytest.fixture
def recorded_results(build_directory):
    stem = build_directory / "results/03_india_climate"
    return pd.read_csv(stem.with_suffix(".csv")), pd.read_parquet(stem.with_suffix(".parquet"))


def test_recorded_deviances_match_the_recorded_predictions(recorded_results):
    scores, rows = recorded_results
    rows = rows.query("dataset == 'india_outbreaks' and horizon == 1")
    assert list(rows["date"].agg(["min", "max"]).dt.strftime("%Y-%m")) == ["2015-01", "2017-12"]
    deviances = {
        model: mean_poisson_deviance(group["truth"], group["forecast"])
        for model, group in rows.groupby("model")
    }
    scores = scores.query("metric == 'relative_deviance' and horizon == 1 and variant.isna()")
    expected = {model: value / deviances["Seasonal average"] for model, value in deviances.items()}
    assert scores.set_index("model")["value"].to_dict() == pytest.approx(expected)


def test_seasonal_average_is_the_smoothed_mean_of_earlier_years(recorded_results):
    _, rows = recorded_results
    rows = rows.query("model == 'Seasonal average' and region == 'Dengue, State A'")
    counts = practice.india.load_outbreaks()["Dengue", "State A"]
    august_counts = [counts[f"{year}-08-31"] for year in range(2009, 2016)]
    forecasts = rows.loc[rows["date"] == "2016-08-31", "forecast"].tolist()
    assert forecasts == pytest.approx([(sum(august_counts) + 0.5) / 7] * 3)


def test_recorded_r2_matches_the_recorded_predictions(recorded_results):
    scores, rows = recorded_results
    rows = rows.query("dataset == 'india_study' and model == 'Hybrid' and variant == 'target out'")
    scores = scores.query("model == 'Hybrid' and variant == 'target out' and metric == 'r2'")
    [actual] = scores["value"]
    assert actual == pytest.approx(r2_score(rows["truth"], rows["forecast"]), rel=1e-4)


def test_weather_gain_appears_only_with_a_planted_rain_effect(recorded_results):
    scores, _ = recorded_results
    gains = scores.query("metric == 'weather_gain'").set_index("variant")
    assert gains.loc["planted effect 0.4", "high"] < 0.95
    assert gains.loc["planted effect 0", "value"] > 0.99
