"""The table reader, on files as publishers export them and as spreadsheets save them."""

import json
from datetime import date
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from helpers.tables import TableError, limits, read_regions, read_series

INPUT_DIRECTORY = Path(__file__).parent / "inputs"


@pytest.mark.parametrize(
    "case", json.loads((INPUT_DIRECTORY / "series.json").read_text()), ids=lambda case: case["file"]
)
def test_read_series_matches_sample_expectations(case):
    if "error" in case:
        with pytest.raises(TableError, match=f"{case['file']}: .*{case['error']}"):
            read_series(INPUT_DIRECTORY / case["file"])
        return
    actual = read_series(INPUT_DIRECTORY / case["file"]).iloc[:, case["column"]]
    assert list(actual.index.strftime("%Y-%m-%d")) == case["dates"]
    np.testing.assert_array_equal(actual, np.array(case["values"], dtype=float))


def format_dates(table):
    return list(table.index.get_level_values("date").strftime("%Y-%m-%d"))


def assert_values_equal(actual, expected):
    np.testing.assert_array_equal(actual, np.array(expected, dtype=float))


@pytest.fixture
def csv_writer(tmp_path):
    def write_csv(text, file_name="input.csv", encoding="utf-8"):
        (tmp_path / file_name).write_bytes(text.encode(encoding))
        return tmp_path / file_name

    return write_csv


@pytest.fixture
def workbook_writer(tmp_path):
    def write_workbook(**sheets):
        workbook = openpyxl.Workbook()
        for title, rows in sheets.items():
            worksheet = workbook.create_sheet(title)
            for row in rows:
                worksheet.append(row)
        workbook.save(tmp_path / "input.xlsx")
        return tmp_path / "input.xlsx"

    return write_workbook


EQUIVALENT_LAYOUTS = {
    "clean": "date,cases\n2021-03-13,1204\n2021-03-14,\n2021-03-15,7\n",
    "tabs": "DATE\tCASES\r\n2021-03-13\t1204\r\n2021-03-14\tNA\r\n2021-03-15\t7",
    "separator hint": "sep=;\ndate;cases\n13.03.21;1 204\n14.03.21;-\n15.03.21;7\n",
    "title and notes": (
        "Flu, by day, in our clinic\nSaved:,2021-04-01\n\ndate,cases\n2021-03-13,1204\n,\n"
        "2021-03-14,n/a\n2021-03-15,7\nTotal,1211\nSource: ward book,2021\n"
    ),
    "dated title": (
        "Country,Ireland\nSaved,2021-04-01\nregion,date,cases\n"
        "A,2021-03-13,1204\nA,2021-03-14,suppressed\nA,2021-03-15,7\n"
    ),
    "units row": "date,cases\n(day),(people)\n2021-03-13,1204\n2021-03-14\n2021-03-15,7\n",
    "repeats": "d,n\n2021-03-15,7\n2021-03-13,1204\nd,n\n2021-03-14,\n2021-03-15,7\n",
    "row numbers": ",date,cases\n0,2021-03-13,1204.0\n1,2021-03-14,\n2,2021-03-15,7.0\n",
    "empty margins": ",,date,cases,,\n,,2021-03-13,1204,,\n,,2021-03-14,,,\n,,2021-03-15,7,,new\n",
    "empty column": "date,notes,n,x\n2021-03-13,,1204,\n2021-03-14,,,\n2021-03-15,,7,\n",
    "date last": "cases,note,date\n1204,late,3/13/2021\n,,3/14/2021\n7,ok,3/15/2021\n",
    "month names": 'd,n\n"Sat, March 13th, 2021","1,204"\n14-Mar-21,\n15. März 2021,7\n',
    "times": "d,n\n2021-03-13T00:00:00Z,1204\n2021-03-14 00:00,\n2021/3/15 1:30 PM,7\n",
    "compact": "date,cases\n20210313,1204\n20210314,\n20210315,7\n",
    "day numbers": "date,cases\n44268,1204\n44269,\n44270,7\n",
    "date parts": "year,month,day,n\n2021.0,3.0,13.0,1204\n2021,3,14,\n2021,3,15,7\n",
}


@pytest.mark.parametrize("layout", EQUIVALENT_LAYOUTS)
def test_read_series_gives_same_table_for_equivalent_layouts(csv_writer, layout):
    table = read_series(csv_writer(EQUIVALENT_LAYOUTS[layout]))
    assert format_dates(table) == ["2021-03-13", "2021-03-14", "2021-03-15"]
    assert_values_equal(table, [[1204], [None], [7]])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_read_series_decodes_documented_encodings(csv_writer, encoding):
    text = "date,region,décès\n2021-03-13,São Paulo,1\n2021-03-14,SÃO\xa0PAULO ,2\n"
    assert_values_equal(
        read_series(csv_writer(text, encoding=encoding), region="são paulo")["décès"], [1, 2]
    )


def test_read_series_decodes_utf8_with_one_non_ascii_character(csv_writer):
    assert_values_equal(read_series(csv_writer("YEAR,MO,DY,T2M\n2019,2,27,−9.5\n")), [[-9.5]])


@pytest.mark.parametrize(
    ("header", "period_label", "options", "expected_date"),
    [
        ("epiweek", "202053", {}, "2021-01-02"),
        ("MMWR year,MMWR week", "2015,1", {}, "2015-01-10"),
        ("year,ISO week", "2015,1", {}, "2015-01-04"),
        ("Jahr,KW", "2020,53", {}, "2021-01-03"),
        ("yearweek", "2020-W53", {}, "2021-01-03"),
        ("week", "2014.53", {}, "2015-01-03"),  # only MMWR has this week
        ("week", "2015.53", {}, "2016-01-03"),  # only ISO has this one
        ("year,week", "2021,5", {"week_system": "mmwr"}, "2021-02-06"),
        ("year,week", "2021,5", {"week_system": "iso"}, "2021-02-07"),
        ("week_start", "2021-03-01", {}, "2021-03-07"),
        ("week", "2021-03-01", {}, "2021-03-07"),
        ("date,week", "2021-03-01,9", {}, "2021-03-07"),
        ("date,epiweek", "2021-02-28,9", {}, "2021-03-06"),
        ("week ending,epiweek", "2021-02-28,8", {}, "2021-02-28"),
        ("week_start,week_end", "2021-03-01,2021-03-07", {}, "2021-03-07"),
        ("date", "2021-03-01", {"week_system": "iso"}, "2021-03-07"),
        ("date", "2021-02-28", {"week_system": "mmwr"}, "2021-03-06"),
        ("date", "2021-02-28", {"week_system": "iso"}, "2021-02-28"),
        ("date", "2021-02-28", {}, "2021-02-28"),
        ("date", "2020-02", {}, "2020-02-29"),
        ("year,month", "2020,Feb", {}, "2020-02-29"),
        ("month", "2020-02-01", {}, "2020-02-29"),
        ("year", "2020", {}, "2020-12-31"),
        ("date", "01/02/2021", {"date_order": "dmy"}, "2021-02-01"),
        ("date", "01/02/2021", {"date_order": "mdy"}, "2021-01-02"),
        ("onset,report", "2021-03-01,2021-03-04", {"date_column": "Report"}, "2021-03-04"),
    ],
)
def test_read_series_dates_period_by_last_day(
    csv_writer, header, period_label, options, expected_date
):
    table = read_series(csv_writer(f"{header},cases\n{period_label},5\n"), **options)
    assert format_dates(table) == [expected_date]
    assert table.to_dict("list") == {"cases": [5]}


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("", "empty"),
        ("date,cases\n", "no rows with dates"),
        ("2021-03-13,5\n2021-03-14,6\n", "no header"),
        ("\0\0\1\2", "neither text nor xlsx"),
        ('date,cases\n2021-03-13,"5\n2021-03-14,6\n', "quotation mark"),
        ("date,n,n\n2021-03-13,5,6\n", "several columns are named 'n'"),
        ("date,a,b\n2021-03-13,1,2\ndate,b,a\n2021-03-14,2,1\n", "line 3 starts a table"),
        ("date,n\n2021-02-28,5\n2021-02-30,6\n", "'2021-02-30' .line 3"),
        ("date,n\n13/01/2021,5\n01/14/2021,6\n", "another order"),
        ("date,n\n2021-03-13,5\n,6\n2021-03-15,7\n", "line 3.*is not a date"),
        ("a,b,n\n2021-03-13,2021-03-14,5\n", "date_column="),
        ("year,week,n\n2021,5,1\n", "MMWR or an ISO week.*week_system="),
        ("epiweek,n\n202153,1\n", "not a week of its year"),
        ("week,n\n2021-01-03,1\n2021-01-10,2\n", "open or close.*week_system="),
        ("Time,fever\n2021-01-03,1\n2021-01-10,2\n", "open or close.*week_system="),
        ("date,n\n202101,1\n202102,2\n", "a week or a month"),
        ("date,n\n2021-03-13,5\n2021-03-14,1O\n", "'1O' .line 3.*missing="),
        ("date,a,n\n2021-03-13,1,<5\n2021-03-14,1,<5\n2021-03-15,1,9\n", "'<5'.*missing="),
        ("date;n\n2021-03-13;1.204\n", "decimals or thousands.*decimal="),
        ("date,n\n2021-03-13,950\n2021-03-14,1.204\n", "decimals or thousands"),
        ("date;n\n2021-03-13;1,5\n2021-03-14;2.5\n2021-03-15;3,5\n", "'2.5'.*decimal mark"),
        ("date,n\n2021-03-13,950\n2021-03-14,1,204\n", "comma has split a number"),
        ("date,n\n2021-03-13,5 cases\n", "no column of numbers"),
        ("date,state,n\n2021-03-13,A,1\n2021-03-14,B,2\n", "several regions.*region="),
        ("date,state,n\n2021-03-13,A,1\n2021-03-14,,2\n", "line 3.*names no region"),
        ("date,sex,n\n2021-03-13,f,1\n2021-03-14,m,2\n", "several series.*where="),
        ("date,ward,n\n2021-03-13,A,1\n2021-03-13,B,1\n", "lines 2 and 3.*'ward'"),
    ],
)
def test_read_series_error_names_file_cause_and_remedy(csv_writer, text, expected_message):
    with pytest.raises(TableError, match=rf"^input\.csv: .*{expected_message}"):
        read_series(csv_writer(text))


def test_read_series_applies_decimal_and_missing_options(csv_writer):
    path = csv_writer("date;n\n2021-03-13;1.204\n2021-03-14;<5\n")
    assert_values_equal(read_series(path, decimal=",", missing=["<5"])["n"], [1204, None])
    assert_values_equal(read_series(path, decimal=".", missing="<5")["n"], [1.204, None])
    assert_values_equal(
        read_series(csv_writer("date,n\n2021-03-13,-99.0\n"), missing=-99)["n"], [None]
    )
    with pytest.raises(TableError, match="date_order is one of"):
        read_series(path, date_order="european")


def test_read_series_infers_decimal_mark_from_other_column(csv_writer):
    assert_values_equal(
        read_series(csv_writer("date;n;rate\n2021-03-13;1.204;0,5\n")), [[1204, 0.5]]
    )


def test_read_series_excludes_empty_cells_from_limits(csv_writer, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELL_COUNT", 4)
    assert_values_equal(
        read_series(csv_writer("date,n,,,\n2021-03-13,4,,,\n" + ",,,,\n" * 9)), [[4]]
    )


@pytest.mark.parametrize(
    ("file_name", "header"),
    [
        ("multiTimeline.csv", "Kategorie: Alle Kategorien\n\nWoche,Fieber: (Deutschland)"),
        ("multiTimeline.csv", "カテゴリ: すべてのカテゴリ\n\n週,発熱: (日本)"),
        ("multiTimeline.csv", "الفئة: جميع الفئات\n\nالأسبوع,حمى: (مصر)\u200f"),
        ("time_series_IE_20210103-0000_20210117-0000.csv", '"Time","fever"'),
    ],
)
def test_read_series_shifts_google_trends_dates_to_period_end(
    csv_writer, tmp_path, file_name, header
):
    weekly = read_series(csv_writer(f"{header}\n2021-01-03,<1\n2021-01-10,9\n", file_name))
    assert format_dates(weekly) == ["2021-01-09", "2021-01-16"]
    assert_values_equal(weekly, [[0.5], [9]])
    assert read_series(tmp_path / file_name, week_system="iso").equals(weekly)
    daily = read_series(csv_writer(f"{header}\n2021-01-03,1\n2021-01-04,9\n", file_name))
    assert format_dates(daily) == ["2021-01-03", "2021-01-04"]
    monthly = read_series(csv_writer(f"{header}\n2021-01-01,1\n2021-02-01,9\n", file_name))
    assert format_dates(monthly) == ["2021-01-31", "2021-02-28"]


def test_read_series_masks_ilinet_week_without_patients(csv_writer):
    path = csv_writer(
        "REGION TYPE,REGION,YEAR,WEEK,ILITOTAL,TOTAL PATIENTS\n"
        "National,X,1998,20,0,900\nNational,X,1998,21,0,0\n"
    )
    assert_values_equal(read_series(path, region="National")["ILITOTAL"], [0, None])


def test_read_series_selects_who_country_by_name_or_code(csv_writer):
    path = csv_writer(
        "Date_reported,Country_code,Country,WHO_region,New_cases\n"
        "2021-01-10,NA,Namibia,AFRO,-3\n2021-01-03,NA,Namibia,AFRO,\n2021-01-03,AO,Angola,AFRO,8\n"
    )
    assert_values_equal(read_series(path, region="NA"), [[None], [-3]])
    assert list(read_regions(path).index.unique("region")) == ["Angola", "Namibia"]
    with pytest.raises(TableError, match="Choose from 'Namibia', 'Angola'"):
        read_series(path, region="Nambia")


def test_read_series_uses_flunet_iso_weeks(csv_writer):
    path = csv_writer(
        "WHOREGION,COUNTRY_CODE,COUNTRY_AREA_TERRITORY,ISO_WEEKSTARTDATE,ISO_YEAR,ISO_WEEK,"
        "MMWR_WEEKSTARTDATE,MMWR_YEAR,MMWR_WEEK,INF_A\n"
        "EUR,GRC,Greece,2021-01-04,2021,1,2021-01-03,2021,1,4\n"
        "EUR,ITA,Italy,2021-01-04,2021,1,2021-01-03,2021,1,9\n"
    )
    assert read_series(path, region="Greece").to_dict() == {"INF_A": {pd.Timestamp(2021, 1, 10): 4}}


@pytest.mark.parametrize(
    ("header", "week"),
    [
        ("countryname,indicator,yearweek,value", "2020-W53"),
        ("country,indicator,year_week,weekly_count", "2020-53"),
    ],
)
def test_read_series_filters_ecdc_indicator_in_iso_weeks(csv_writer, header, week):
    path = csv_writer(f"{header}\nGreece,cases,{week},40\nGreece,deaths,{week},2\n")
    table = read_series(path, where={"Indicator": "Deaths"})
    assert format_dates(table) == ["2021-01-03"]
    assert_values_equal(table, [[2]])


def test_read_series_sums_kapsarc_cities(csv_writer):
    path = csv_writer(
        "Daily / Cumulative;Indicator;Date;Event;region;City;Cases\n"
        "Daily;Cases;2020-05-20;;Mecca;Jeddah;30\nDaily;Cases;2020-05-20;;Mecca;Taif;4\n"
        "Daily;Cases;2020-05-21;;Mecca;Jeddah;31\nDaily;Cases;2020-05-21;;Mecca;Taif;\n"
        "Daily;Recoveries;2020-05-20;;Mecca;Taif;2\nCumulative;Cases;2020-05-20;;Mecca;Taif;90\n"
        "Daily;Cases;2020-05-20;;Total;Total;34\nDaily;Cases;2020-05-20;Curfew;;;\n"
    )
    assert_values_equal(read_series(path), [[34], [None]])
    assert_values_equal(read_series(path, where={"indicator": "Recoveries"}), [[2]])


NASA_POWER_HEADER = (
    "-BEGIN HEADER-\nDates (month/day/year): 01/01/2020 through 12/31/2020\n"
    "Location: Latitude  37.98   Longitude 23.73\nT2M     Temperature at 2 Meters (C)\n"
    "-END HEADER-\n"
)


def test_read_series_parses_nasa_power_day_of_year(csv_writer):
    table = read_series(
        csv_writer(NASA_POWER_HEADER + "YEAR,DOY,T2M\n2020,60,9.5\n2020,366,-999.0\n")
    )
    assert format_dates(table) == ["2020-02-29", "2020-12-31"]
    assert_values_equal(table, [[9.5], [None]])


def test_read_series_unpivots_nasa_power_months(csv_writer):
    path = csv_writer(
        NASA_POWER_HEADER + "PARAMETER,YEAR,JAN,FEB,MAR,APR,MAY,JUN,JUL,AUG,SEP,OCT,NOV,DEC,ANN\n"
        "T2M,2020,1,2,3,4,5,6,7,8,9,10,11,-999,-999\nRH2M,2020" + ",70.5" * 13
    )
    table = read_series(path)
    assert list(table.index) == list(pd.date_range("2020-01-31", periods=12, freq="ME"))
    assert_values_equal(table["T2M"], [*range(1, 12), None])
    assert_values_equal(table["RH2M"], [70.5] * 12)


def test_read_regions_indexes_by_region_and_date(csv_writer):
    path = csv_writer("epiweek,region,fips,n\n202002,X,US,9\n202001,X,US,8\n202001,AK,02,1\n")
    table = read_regions(path)
    assert table.index.names == ["region", "date"]
    assert list(table.index.get_level_values("region")) == ["AK", "X", "X"]
    assert format_dates(table) == ["2020-01-04", "2020-01-04", "2020-01-11"]
    assert table.to_dict("list") == {"n": [1, 8, 9]}


def test_read_series_accepts_any_region_column(csv_writer):
    path = csv_writer("date,ward,n\n2021-03-13,A,1\n2021-03-13,B,2\n")
    assert_values_equal(read_series(path, region="b", region_column="Ward"), [[2]])
    with pytest.raises(TableError, match="region_column="):
        read_regions(path)


def test_read_series_detects_only_worksheet_with_data(workbook_writer):
    rows = [["Flu"], [], ["date", "n", "rate"], [date(2021, 3, 4), 950, 1.204]]
    table = read_series(workbook_writer(Notes=[["Read me"]], Data=rows))
    assert format_dates(table) == ["2021-03-04"]
    assert_values_equal(table, [[950, 1.204]])


def test_read_series_requires_sheet_for_multiple_data_worksheets(workbook_writer):
    path = workbook_writer(
        A=[["date", "n"], ["2021-03-04", 1]], B=[["date", "n"], ["2021-03-04", 2]]
    )
    with pytest.raises(TableError, match=r"sheet=.*'A', 'B'"):
        read_series(path)
    assert_values_equal(read_series(path, sheet="B"), [[2]])
    assert_values_equal(read_series(path, sheet=1), [[1]])


@pytest.mark.parametrize(
    "limit_name", ["MAX_BYTE_COUNT", "MAX_ROW_COUNT", "MAX_COLUMN_COUNT", "MAX_CELL_COUNT"]
)
def test_read_series_enforces_size_limits(csv_writer, workbook_writer, monkeypatch, limit_name):
    monkeypatch.setattr(limits, limit_name, 1)
    for path in (
        csv_writer(EQUIVALENT_LAYOUTS["clean"]),
        workbook_writer(A=[["date", "n"], ["2021-03-04", 1]]),
    ):
        with pytest.raises(TableError, match=r"limit.*Save the part you need"):
            read_series(path)
