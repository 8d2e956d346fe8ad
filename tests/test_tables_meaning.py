"""Simulated series with known weeks, written in each way that has been misread."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.backtest import backtest
from helpers.baselines import persistence
from helpers.data import own
from helpers.reports import read_report
from helpers.tables import TableError, explain_table, read_panel, read_regions, read_series
from helpers.tables.headlines import read_headlines


def simulate_days(seed=0, start="2022-08-07", week_count=60, level=30):
    """Return daily counts from a Sunday, so that they fill MMWR weeks."""
    days = pd.date_range(start, periods=7 * week_count, name="date")
    mean = level * np.exp(np.sin(np.arange(len(days)) / 40))
    return pd.Series(np.random.default_rng(seed).poisson(mean), days, name="cases")


DAYS = simulate_days()
WEEKS = DAYS.resample("W-SAT").sum()


def assert_weeks_equal(actual, expected):
    assert actual.dropna().to_dict() == pytest.approx(expected.dropna().to_dict())


def read_cases(table, **options):
    return read_panel(table, **options)["cases"].iloc[:, 0]


@pytest.fixture
def csv_writer(tmp_path):
    def write_csv(content, name="input.csv", encoding="utf-8"):
        text = content if isinstance(content, str) else content.to_csv(index=False)
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write_csv


# Each maps daily counts to a table. The second value is the number of first weeks that it hides.
RENDERINGS = {
    "daily": (lambda days: days.to_frame("Fälle"), 0),
    "cumulative": (lambda days: days.cumsum().to_frame("casos_acumulados"), 1),
    "cumulative without Sundays": (
        lambda days: days.cumsum()[days.index.day_of_week != 6].to_frame("CumCases"),
        1,
    ),
    "year to date": (
        lambda days: days.groupby(days.index.year).cumsum().to_frame("Cases YTD"),
        1,
    ),
    "rolling": (lambda days: days.rolling(7).sum().to_frame("cases_last_7_days"), 0),
    "weekly in blank days": (
        lambda days: days.resample("W-SAT").sum().reindex(days.index).to_frame("n"),
        0,
    ),
    "daily then weekly": (
        lambda days: pd.concat([days[:70], days[70:].resample("W-SAT").sum()]).to_frame("n"),
        0,
    ),
    "line list": (
        lambda days: pd.DataFrame({"sex": "f"}, days.index.repeat(days).rename("onset")),
        0,
    ),
    "dates across": (
        lambda days: days.rename("Mumps").set_axis(days.index.strftime("%m/%d/%y")).to_frame().T,
        0,
    ),
    "week ranges": (lambda days: days.groupby(days.index.to_period("W-SAT")).sum().to_frame(), 0),
    "first days": (
        lambda days: (
            days.resample("W-SAT").sum().shift(-6, "D").rename_axis("week_start").to_frame()
        ),
        0,
    ),
}


@pytest.mark.parametrize("name", RENDERINGS)
def test_read_panel_recovers_weeks_from_rendering(name, csv_writer):
    render, hidden_week_count = RENDERINGS[name]
    table = render(DAYS)
    for source in (table, csv_writer(table.to_csv())):
        assert_weeks_equal(read_cases(source), WEEKS[hidden_week_count:])


@settings(max_examples=80)
@given(
    name=st.sampled_from(list(RENDERINGS)),
    seed=st.integers(0, 1000),
    first_week=st.integers(0, 500),
    week_count=st.integers(12, 70),
    level=st.sampled_from([0.2, 2, 40]),
    is_reversed=st.booleans(),
    separator=st.sampled_from(",;\t"),
)
def test_any_rendering_reads_back_as_its_series_or_raises(
    tmp_path_factory, name, seed, first_week, week_count, level, is_reversed, separator
):
    start = pd.Timestamp("2012-01-01") + pd.Timedelta(weeks=first_week)
    days = simulate_days(seed, start, week_count, level)
    table = RENDERINGS[name][0](days)
    path = tmp_path_factory.mktemp("rendering") / "input.csv"
    table[:: -1 if is_reversed else 1].to_csv(path, sep=separator)
    try:
        actual = read_cases(path).dropna()
    except TableError:
        return
    assert len(actual) >= week_count - 4
    assert_weeks_equal(actual, days.resample("W-SAT").sum().reindex(actual.index).fillna(-1))


@pytest.mark.parametrize(
    ("heading", "values", "observation", "measure_type"),
    [
        ("New Zealand", DAYS.cumsum(), "running total", "cumulative"),
        ("cases", DAYS.groupby(DAYS.index.year).cumsum(), "running total", "cumulative"),
        ("cases", DAYS.rolling(7).sum(), "last 7 days", "rolling"),
        ("cumulative", DAYS, "often falls", "count"),
        ("Cases (daily report)", DAYS.cumsum(), "running total", "cumulative"),
        ("cases", WEEKS.reindex(DAYS.index, method="bfill"), "all seven days", "rolling"),
    ],
)
def test_doubtful_measure_asks_and_option_settles_it(heading, values, observation, measure_type):
    table = values.to_frame(heading)
    with pytest.raises(TableError, match=f"{observation}.*measure_type="):
        read_panel(table)
    assert_weeks_equal(read_cases(table, measure_type=measure_type)[WEEKS.index[1] :], WEEKS[1:])


def test_stock_is_averaged_and_unnamed_stock_asks():
    patients = DAYS.rolling(10).sum().add(DAYS.rolling(23).sum()).dropna()[6:]
    expected = patients.resample("W-SAT").mean()
    assert_weeks_equal(read_cases(patients.to_frame("ICU occupancy")), expected)
    for heading in ("pacjenci", "hospitalCases"):
        with pytest.raises(TableError, match="measure_type="):
            read_panel(patients.to_frame(heading))


def test_year_to_date_that_restarts_in_april_has_no_spike_at_new_year():
    fiscal_years = (WEEKS.index - pd.DateOffset(months=3)).year
    actual = read_cases(WEEKS.groupby(fiscal_years).cumsum().to_frame("YTD"))
    assert_weeks_equal(actual, WEEKS[1:].drop("2023-04-01"))


def test_fourteen_day_total_is_refused():
    with pytest.raises(TableError, match="rolling total over 14 days"):
        read_panel(DAYS.rolling(14).sum().to_frame("cases_14d"))


@pytest.mark.parametrize("level", [0.05, 1, 20, 3000])
def test_daily_counts_with_weekday_effect_raise_no_question(level):
    for seed in range(8):
        days = simulate_days(seed, week_count=15 + 9 * seed, level=level)
        days = days.mask(days.index.day_of_week > 4, days // 3)
        assert_weeks_equal(read_cases(days.to_frame("value")), days.resample("W-SAT").sum())


def test_weekly_reports_among_zeros_end_on_their_own_weekday():
    expected = DAYS[4:-3].resample("W-WED").sum()
    assert_weeks_equal(read_cases(expected.reindex(DAYS.index, fill_value=0).to_frame()), expected)


def test_region_with_few_reports_keeps_them_in_weekly_file():
    table = pd.DataFrame({"Mill": WEEKS, "Reed": WEEKS[::9], "Sable": WEEKS[:1], "Vale": np.nan})
    actual = read_panel(table.melt(ignore_index=False, var_name="region"))["cases"]
    for region in table:
        assert_weeks_equal(actual[region], table[region])


def test_changed_reporting_day_keeps_every_week():
    dates = WEEKS.index[:40].append(WEEKS.index[40:] + pd.Timedelta(days=2))
    actual = read_cases(WEEKS.set_axis(dates).to_frame())
    assert_weeks_equal(actual, WEEKS.shift(2, "D"))


def test_weekly_rows_at_daily_level_ask():
    table = pd.concat([DAYS[:140], DAYS[146::7]]).to_frame()
    with pytest.raises(TableError, match="from 2022-12-31 it has one row a week"):
        read_panel(table)


@pytest.mark.parametrize(
    ("heading", "marks", "is_asked"),
    [
        ("isPartial", (False, True), False),
        ("data_complete", ("yes", "no"), False),
        ("Status", ("final", "incomplete"), False),
        ("Status", ("endgültig", "vorläufig"), True),
        ("estado", ("definitivo", "provisional"), True),
        ("niepełne", ("", "x"), True),
    ],
)
def test_marked_newest_rows_are_dropped_or_asked_about(heading, marks, is_asked):
    table = WEEKS.to_frame().assign(**{heading: [marks[0]] * 58 + [marks[1]] * 2})
    if is_asked:
        with pytest.raises(TableError, match=f"{heading}.*incomplete="):
            read_panel(table)
    assert_weeks_equal(
        read_cases(table, **({"incomplete": "drop"} if is_asked else {})), WEEKS[:-2]
    )
    assert_weeks_equal(read_cases(table, incomplete="keep"), WEEKS)


def make_week_table(start, week_count, get_year, regions="A"):
    sundays = pd.date_range(start, periods=week_count, freq="W-SUN", name="date")
    rows = [
        (region, get_year(day), day.isocalendar().week, 60 + index % 7)
        for region in regions
        for index, day in enumerate(sundays)
    ]
    return pd.DataFrame(rows, columns=["Kreis", "Jahr", "KW", "Anzahl"]), list(sundays)


@pytest.mark.parametrize("days_before_sunday", [0, 6], ids=["last day", "first day"])
@pytest.mark.parametrize("step", [1, -1], ids=["ascending", "descending"])
def test_calendar_year_is_corrected_at_new_year(days_before_sunday, step):
    def get_year(day):
        return (day - pd.Timedelta(days=days_before_sunday)).year

    table, expected = make_week_table("2018-10-07", 330, get_year, "AB")
    assert list(read_series(table[::step], region="B").index) == expected


@pytest.mark.parametrize("first_week", [27, 36, 40])
def test_season_year_asks_and_season_range_does_not(first_week):
    def get_start_year(day):
        return day.isocalendar().year - (day.isocalendar().week < first_week)

    table, expected = make_week_table("2016-10-09", 150, get_start_year, "AB")
    with pytest.raises(TableError, match=r"line \d+.*year_type="):
        read_regions(table)
    assert list(read_series(table, region="A", year_type="season_start").index) == expected
    end_years = table.assign(Jahr=table["Jahr"] + 1)
    assert list(read_series(end_years, region="A", year_type="season_end").index) == expected
    seasons = table.assign(Jahr=[f"{year}/{year + 1}" for year in table["Jahr"]])
    assert list(read_series(seasons, region="A").index) == expected


@pytest.mark.parametrize(
    ("position", "mistyped_date"), [(-1, "2032-09-30"), (0, "2002-08-13"), (30, "2021-03-11")]
)
def test_mistyped_year_names_its_line(position, mistyped_date):
    table = WEEKS.reset_index()
    table.loc[table.index[position], "date"] = pd.Timestamp(mistyped_date)
    with pytest.raises(TableError, match=f"line {position % 60 + 2} is dated {mistyped_date}"):
        read_series(table)
    assert len(read_series(table, skip_checks="dates")) == 60


def test_late_report_at_end_of_file_is_accepted():
    table = pd.concat([WEEKS.drop(WEEKS.index[20]), WEEKS.iloc[[20]]]).to_frame()
    assert_weeks_equal(read_cases(table), WEEKS)


def test_date_that_disagrees_with_week_number_asks():
    table = WEEKS.to_frame().assign(week=WEEKS.index.isocalendar().week.to_numpy())
    table.iloc[10, 1] = 24
    with pytest.raises(TableError, match=r"'24' \(line 12.*date_column="):
        read_series(table)
    assert len(read_series(table, date_column="date")) == 60


@pytest.mark.parametrize("swapped_format", ["%Y-%d-%m", "%m/%d/%Y"])
def test_dates_swapped_by_spreadsheet_are_restored(csv_writer, swapped_format):
    dates = [day.strftime(swapped_format if day.day <= 12 else "%d/%m/%Y") for day in DAYS.index]
    path = csv_writer(pd.DataFrame({"fecha": dates, "casos": DAYS.to_numpy()}))
    assert_weeks_equal(read_cases(path), WEEKS)


@pytest.mark.parametrize("zone", ["Europe/London", "Europe/Athens", "Asia/Kolkata", "America/Lima"])
def test_local_midnight_in_utc_gives_local_day(zone):
    table = DAYS.tz_localize(zone).tz_convert("UTC").to_frame()
    options = {}
    if zone == "Asia/Kolkata":
        with pytest.raises(TableError, match=r"18:30.*timezone="):
            read_series(table)
        options = {"timezone": zone}
    assert_weeks_equal(read_cases(table, **options), WEEKS)


def test_local_midnight_without_zone_mark_asks():
    with pytest.raises(TableError, match="timezone="):
        read_series(DAYS.tz_localize("Europe/Athens").tz_convert(None).to_frame())


def test_constant_export_date_and_boolean_column_raise_no_question():
    assert_weeks_equal(read_cases(WEEKS.to_frame("n").assign(saved="2024-03-13", ok=True)), WEEKS)


def test_negative_sentinel_is_missing_and_positive_one_asks():
    rain = DAYS[:40] / 10
    assert read_series(rain.mask(rain.index.day == 9, -9999).to_frame())["cases"].isna().sum() == 2
    table = rain.mask(rain.index.day == 9, 999.9).to_frame()
    with pytest.raises(TableError, match=r"999.9 \(line 4.*missing="):
        read_series(table)
    assert read_series(table, missing=999.9)["cases"].isna().sum() == 2
    assert read_series(table, skip_checks="sentinels")["cases"].max() == 999.9


def test_small_identical_rows_ask():
    table = pd.DataFrame({"date": DAYS.index[[0, 1, 1, 4, 9]], "n": [1, 2, 2, 1, 3]})
    with pytest.raises(TableError, match="lines 3 and 4 are identical"):
        read_series(table)
    assert read_series(table, duplicates="sum")["n"].tolist() == [1, 4, 1, 3]
    assert read_series(table, duplicates="merge")["n"].tolist() == [1, 2, 1, 3]


LINE_LIST = """case_id,onset,age,district,outcome
1,2024-03-13,34,Mill,alive
2,2024-03-13,7,Mill,dead
2,2024-03-13,7,Mill,dead
3,2024-03-15,61,Reed,alive
"""


def test_line_list_is_counted_by_region_with_zeros(csv_writer):
    actual = read_regions(csv_writer(LINE_LIST))["cases"].unstack("region")
    assert actual.to_dict("list") == {"Mill": [2, 0, 0], "Reed": [0, 0, 1]}


@pytest.mark.parametrize(
    ("row", "message"),
    [("4,,20,Mill,alive", "line 6.*skip_checks="), ("4,2024-03-14,20,Mill,discarded", "where=")],
)
def test_line_list_asks_about_doubtful_row(csv_writer, row, message):
    with pytest.raises(TableError, match=message):
        read_regions(csv_writer(LINE_LIST + row))


@pytest.mark.parametrize("heading", ["Anzahl", "case number", "liczba"])
def test_counts_by_age_are_no_line_list(csv_writer, heading):
    path = csv_writer(f"date,age,{heading}\n2024-03-13,4,12\n2024-03-13,9,30\n2024-03-14,71,8\n")
    with pytest.raises(TableError, match=r"'age'.*where="):
        read_series(path)


@pytest.mark.parametrize(("heading", "cell"), [("cases", ""), ("Meldungen", "1-4")])
def test_other_column_is_not_taken_for_unreadable_cases(heading, cell):
    with pytest.raises(TableError, match=f"'{heading}' holds no plain numbers"):
        read_panel(WEEKS.to_frame("tests").assign(**{heading: cell}))


def test_serial_dates_are_found_under_unknown_heading():
    table = pd.DataFrame({"Tanggal": (WEEKS.index - pd.Timestamp("1899-12-30")).days, "n": WEEKS})
    assert_weeks_equal(read_cases(table.reset_index(drop=True)), WEEKS)


def test_columns_of_regions_give_a_panel_for_backtest():
    table = pd.DataFrame({"Mill": DAYS, "Reed": 2 * DAYS})
    panel = read_panel(table)
    assert_weeks_equal(panel["cases"]["Reed"], 2 * WEEKS)
    assert_weeks_equal(own.weekly(table, region="mill")["cases"], WEEKS)
    forecasts = backtest(panel, {"P": persistence()}, start=panel.index[-1], horizons=[1])
    assert forecasts["forecast"].tolist() == [WEEKS.iloc[-1], 2 * WEEKS.iloc[-1]]
    with pytest.raises(TableError, match="name the column"):
        read_panel(table.set_axis(["deaths", "tests"], axis=1))


def test_regions_with_dates_across_the_top_are_stacked(csv_writer):
    path = csv_writer(
        "Province/State,Country/Region,Lat,Long,1/22/20,1/23/20,Total\n"
        ",France,46.2,2.2,3,5,8\nMartinique,France,14.6,-61.0,0,1,1\n,Peru,-9.1,-75.0,2,,2\n"
        "Source: simulated\n"
    )
    actual = read_regions(path)["value"].unstack("region").fillna(-1)
    expected = {"France": [3, 5], "France, Martinique": [0, 1], "Peru": [2, -1]}
    assert actual.to_dict("list") == expected


def test_grid_of_weeks_and_years_is_read_in_time_order(csv_writer):
    path = csv_writer("ISO week,2020,2021\n1,4,7\n52,5,8\n53,6,\n")
    assert read_series(path)["value"].tolist() == [4, 5, 6, 7, 8]
    path = csv_writer("ISO week,2021/22,2022/23\n51,1,5\n52,2,6\n1,3,7\n2,4,8\n")
    assert read_series(path)["value"].tolist() == list(range(1, 9))


FLUNET = """\
WHOREGION,COUNTRY_CODE,"Country, area or territory",ISO_YEAR,ISO_WEEK,ORIGIN_SOURCE,INF_A
AMR,ABW,Aruba,2021,1,SENTINEL,4
AMR,ABW,Aruba,2021,2,NONSENTINEL,9
"""


def test_flunet_country_is_named_and_its_sources_are_not_joined(csv_writer):
    path = csv_writer(FLUNET)
    with pytest.raises(TableError, match="ORIGIN_SOURCE"):
        read_series(path, region="Aruba")
    assert list(read_regions(path, where={"origin_source": "sentinel"}).index.unique(0)) == [
        "Aruba"
    ]


def test_region_column_is_found_under_unknown_heading():
    table = pd.concat([WEEKS.to_frame().assign(sveitarfélag=name) for name in ("Vík", "Höfn")])
    assert list(read_panel(table)["cases"]) == ["Höfn", "Vík"]


@pytest.mark.parametrize("options", [{}, {"region_column": ["Gemeinde", "Kanton"]}])
def test_region_is_keyed_by_two_unknown_headings(options):
    places = [("Mill", "Nord"), ("Mill", "Süd"), ("Reed", "Süd"), ("Vale", "Süd")]
    table = pd.concat(
        [WEEKS.to_frame().assign(Gemeinde=name, Kanton=area) for name, area in places]
    )
    assert list(read_panel(table, **options)["cases"]) == [
        "Mill, Nord",
        "Mill, Süd",
        "Reed",
        "Vale",
    ]


@pytest.mark.parametrize("lead_days", [6, 5], ids=["Sunday", "Monday"])
def test_source_dated_by_first_day_is_never_joined_early(lead_days):
    last_days = WEEKS.index + pd.Timedelta(days=6 - lead_days)
    ordinals = [day.toordinal() for day in last_days]
    searches = pd.DataFrame({"known_on": ordinals}, WEEKS.index - pd.Timedelta(days=lead_days))
    joined = own.weekly(WEEKS.to_frame(), searches)["known_on [1]"].dropna()
    assert len(joined) >= 59
    assert all(0 <= day.toordinal() - known_on < 7 for day, known_on in joined.items())


def test_joined_trends_downloads_are_refused_without_their_headers(csv_writer):
    values = [20, 25, 100, 22, 19, 24, 21, 23, 80, 75, 100, 84, 79, 88]
    sundays = pd.date_range("2023-01-01", periods=len(values), freq="7D")
    path = csv_writer(pd.DataFrame({"Woche": sundays, "Husten: (Ardel)": values}))
    with pytest.raises(TableError, match=r"line 10.*scale"):
        read_series(path)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", ["Łódź", "Plzeň"]),
        ("cp1251", ["Москва"]),
        ("cp1252", ["Bogotá", "Nariño"]),
        ("cp1252", ["Genève"]),
        ("cp1253", ["Αθήνα"]),
        ("cp1254", ["Şanlıurfa", "Diyarbakır"]),
        ("cp1256", ["الرياض"]),
    ],
)
def test_windows_code_pages_are_decoded(csv_writer, encoding, names):
    table = pd.concat([WEEKS.reset_index().assign(region=name) for name in names])
    assert set(read_regions(csv_writer(table, encoding=encoding)).index.unique(0)) == set(names)
    sentence = f"The ministry has reported twelve cases in {' and '.join(names)}."
    assert read_report(csv_writer(sentence, "report.txt", encoding)) == sentence
    assert read_headlines(csv_writer(sentence, "news.txt", encoding))["headline"][0] == sentence


def test_encoding_option_is_used_and_validated(csv_writer):
    path = csv_writer("date,region,n\n2021-03-13,東京,5\n", encoding="shift_jis")
    assert len(read_series(path, region="東京", encoding="shift_jis")) == 1
    for encoding in ("utf-8", "no-such-codec"):
        with pytest.raises(TableError, match="encoding="):
            read_series(path, encoding=encoding)


def test_xls_parquet_gzip_and_dataframe_give_the_same_table(tmp_path):
    expected = pd.DataFrame(
        {"cases": [950.0, 1204.0], "rate": [1.204, 2.5], "positivity": [5.0, 12.5]},
        pd.date_range("2021-03-04", periods=2, name="date"),
    )
    expected.to_parquet(tmp_path / "a.parquet")
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(expected.to_csv().encode()))
    xls_path = Path(__file__).parent / "inputs/workbook.xls"
    for source in (xls_path, tmp_path / "a.parquet", tmp_path / "a.csv.gz", expected):
        assert read_series(source).to_dict() == expected.to_dict()


@pytest.mark.parametrize("name", ["a.parquet", "a.csv.gz", "a.xls"])
def test_truncated_binary_file_raises_table_error(tmp_path, name):
    contents = {
        "a.parquet": WEEKS.to_frame().to_parquet(),
        "a.csv.gz": gzip.compress(WEEKS.to_csv().encode()),
        "a.xls": (Path(__file__).parent / "inputs/workbook.xls").read_bytes(),
    }
    (tmp_path / name).write_bytes(contents[name][: len(contents[name]) // 3])
    with pytest.raises(TableError, match=name):
        read_series(tmp_path / name)


def test_explain_table_accounts_for_every_row(csv_writer):
    path = csv_writer(
        "date,state,sex,cases\n2021-03-13,A,f,50\n2021-03-13,A,f,50\n2021-03-13,A,m,60\n"
        "date,state,sex,cases\n2021-03-14,A,f,70\n2021-03-14,B,f,80\nTotal,,,310\n"
    )
    description = str(explain_table(path, region="A", where={"sex": "f"}))
    assert description.startswith("input.csv: 2 rows, from 13 Mar 2021 to 14 Mar 2021.")
    assert description.endswith(
        "Rows left out: 1 that repeat the header; 1 with notes or totals; 1 of other series; "
        "1 of other regions; 1 that repeat another."
    )


def test_changed_weekday_in_sri_lanka_keeps_newest_weeks(real_data):
    path = Path(real_data) / "srilanka_dengue/srilanka_weekly_data.csv"
    if not path.exists():
        pytest.skip("The mirror has no srilanka_dengue.")
    expected = pd.read_csv(path).query("district == 'Colombo'")["cases"]
    assert read_panel(path)["cases"]["Colombo"].tolist() == expected.tolist()
