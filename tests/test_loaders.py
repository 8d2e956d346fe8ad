"""The COVID-19 and German loaders, and `own.weekly`."""

import numpy as np
import pandas as pd
import pytest

from helpers.data import own, practice, real
from helpers.tables import TableError

DAYS = pd.date_range("2021-01-06", periods=300)  # starts on a Wednesday


@pytest.mark.parametrize(
    "loader_name", ["load_saudi_cases", "load_saudi_searches", "load_country_days", "load_us_weeks"]
)
def test_practice_covid_tables_have_the_real_shape_and_index(real_data, loader_name):
    actual = getattr(practice.covid, loader_name)()
    expected = getattr(real.covid, loader_name)()
    assert actual.shape == expected.shape
    assert actual.index.equals(expected.index)
    assert actual.equals(getattr(practice.covid, loader_name)())


def test_saudi_cases_sum_to_the_published_total(real_data):
    assert real.covid.load_saudi_cases().sum().sum() == 284_226


def write_csv(directory, file_name, dates, **columns):
    path = directory / file_name
    pd.DataFrame(columns, pd.Index(dates, name="date")).to_csv(path)
    return str(path)


def test_weekly_aggregates_days_to_complete_weeks_and_joins_searches(tmp_path):
    cases_path = write_csv(tmp_path, "cases.csv", DAYS, n=[3] * 20 + [-5] + [3] * 279)
    searches_path = write_csv(tmp_path, "web.csv", DAYS, fever=np.arange(300))
    table = own.weekly(cases_path, searches_path)
    assert table.index[0] == pd.Timestamp("2021-01-16")
    np.testing.assert_array_equal(table["cases"][:4], [21, 21, np.nan, 21])
    assert table["fever [web]"].iloc[0] == 7  # the mean of days 4 to 10


def test_weekly_differences_a_running_total_only_if_named_cumulative(tmp_path):
    path = write_csv(tmp_path, "c.csv", DAYS, Cumulative=np.arange(300) * 2, total=np.arange(300))
    assert set(own.weekly(path, column="cumulative")["cases"]) == {14}
    with pytest.raises(TableError, match=r"c.csv.*running total"):
        own.weekly(path, column="total")
    with pytest.raises(TableError, match=r"c.csv: name the column"):
        own.weekly(path)


def test_weekly_detects_a_running_total_from_its_values(tmp_path):
    weeks = pd.date_range("2021-01-02", periods=80, freq="7D")
    columns = {"non-cumulative": [3, 9] * 40, "rare": np.arange(80) // 20}
    path = write_csv(tmp_path, "c.csv", weeks, **columns)
    assert own.weekly(path, column="non-cumulative")["cases"].tolist() == [3, 9] * 40
    with pytest.raises(TableError, match="running total"):
        own.weekly(path, column="rare")


def test_weekly_forwards_reader_options_and_requires_a_cases_file(tmp_path):
    path = tmp_path / "weeks.csv"
    rows = [f"2021,{week},{week % 3}\n" for week in range(1, 41)]
    path.write_text("year,week,cases\n" + "".join(rows))
    assert own.weekly(str(path), week_system="iso").index[0] == pd.Timestamp("2021-01-10")
    with pytest.raises(TableError, match="cases_file"):
        own.weekly("", str(path))


def test_weekly_rejects_short_monthly_or_disjoint_files(tmp_path):
    months = pd.date_range("2015-01-31", periods=60, freq="ME")
    with pytest.raises(TableError, match=r"short.csv.*needs 26"):
        own.weekly(write_csv(tmp_path, "short.csv", DAYS[:60], n=1))
    with pytest.raises(TableError, match=r"months.csv.*daily or weekly"):
        own.weekly(write_csv(tmp_path, "months.csv", months, n=1))
    old_path = write_csv(tmp_path, "old.csv", DAYS.shift(-999), fever=1)
    with pytest.raises(TableError, match=r"old.csv.*same period"):
        own.weekly(write_csv(tmp_path, "new.csv", DAYS, n=1), old_path)


def test_german_outbreaks_preserve_case_totals(real_data):
    panel = real.germany.load_outbreaks()
    assert panel["cases"].shape == (195, 14)
    assert panel["cases"].sum()[["Measles, Leer", "Cryptosporidiosis"]].tolist() == [579, 638]
    assert panel["outbreak"].any().all()
