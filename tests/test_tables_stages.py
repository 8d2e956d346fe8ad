"""The stages of the table pipeline, each on the value of the previous one and without a file."""

import csv
import io
from math import nan

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.tables import TableError
from helpers.tables.lexicon.numbers import INVALID, parse_number, parse_numbers
from helpers.tables.request import Options, Request
from helpers.tables.stage1_bytes import FileBytes
from helpers.tables.stage2_cells import split_cells
from helpers.tables.stage3_typed_table import TypedTable, build_typed_table
from helpers.tables.stage4_interpretation import interpret_table
from helpers.tables.stage5_panel import aggregate_weeks, join_weekly_source

SATURDAYS = list(pd.date_range("2021-01-02", periods=30, freq="7D").strftime("%Y-%m-%d"))


def interpret_columns(columns, case_column=None):
    table = TypedTable("input.csv", pd.DataFrame(columns).astype(str).astype(object), ",")
    request = Request("input.csv", allow_multiple_regions=True, case_column=case_column)
    return interpret_table(table, request, Options())


@pytest.mark.parametrize(
    ("text", "expected_with_point", "expected_with_comma"),
    [
        ("007", 7, 7),
        ("-0.5", -0.5, INVALID),
        ("0.30000000000000004", 0.1 + 0.2, INVALID),
        ("1.204", 1.204, 1204),
        ("0.204", 0.204, INVALID),
        ("+1,204.50", 1204.5, INVALID),
        ("−1 204,5 %", INVALID, -1204.5),
        ("1’204", 1204, 1204),
        ("12,34,567", 1234567, INVALID),
        ("123,45,678", 12345678, INVALID),
        ("1,23,456,789", 123456789, INVALID),
        ("1,234,56", INVALID, INVALID),
        ("1234,567.8", INVALID, INVALID),
        ("1,5E3", INVALID, 1500),
        ("1e100", INVALID, INVALID),
        ("1_000", INVALID, INVALID),
        ("-inf", INVALID, INVALID),
        ("١٢", 12, 12),
        ("< 1", 0.5, 0.5),
        ("n/a", nan, nan),
    ],
)
def test_number_parsers_give_value_for_each_decimal_mark(
    text, expected_with_point, expected_with_comma
):
    expected = [expected_with_point, expected_with_comma]
    np.testing.assert_array_equal(parse_number(text), expected)
    np.testing.assert_array_equal(parse_numbers(pd.Series([text, text])), [expected, expected])


def split_content(content):
    return split_cells(FileBytes("a.csv", content), Options())


def test_split_cells_keeps_ragged_rows_and_multiline_fields():
    cells = split_content(b'Title\n\ndate;note;n\n2021-03-13; "two;\nlines";5;;\n')
    assert cells.separator == ";"
    assert cells.grid.T.to_dict("list") == {
        1: ["Title", "", ""],
        3: ["date", "note", "n"],
        4: ["2021-03-13", "two; lines", "5"],
    }


def test_split_cells_rejects_stray_quotation_marks_instead_of_merging_rows():
    with pytest.raises(TableError, match="line 3 has a stray quotation mark"):
        split_content(b'date,note,n\n2021-03-13,"a,5\n2021-03-14,"b,6\n')


@given(st.lists(st.lists(st.text('ab ,"\n', max_size=5), min_size=1, max_size=4), max_size=6))
def test_split_cells_agrees_with_standard_library_writer(rows):
    rows = [["2021-03-13", *row] for row in [["a"], *rows]]
    buffer = io.StringIO()
    csv.writer(buffer).writerows(rows)
    grid = split_content(buffer.getvalue().encode()).grid
    actual = ["|".join(row).rstrip("|") for row in grid.to_numpy(object)]
    expected = ["|".join(" ".join(cell.split()) for cell in row).rstrip("|") for row in rows]
    assert actual == expected


def test_build_typed_table_keeps_cells_as_text_by_line_number():
    table = build_typed_table(split_content(b"Title\ndate;n\n2021-03-13;1.204\n2021-03-14"))
    assert table.text["n"].to_dict() == {3: "1.204", 4: ""}


def test_interpret_table_records_roles_and_case_type():
    columns = {
        "date": SATURDAYS,
        "State": "A",
        "sex": "f",
        "cumulative": range(30),
        "incomplete": False,
        "remark": "checked",
    }
    interpretation = interpret_columns(columns, case_column="")
    expected_roles = ["period", "region", "stratum", "measure", "flag", "metadata"]
    assert interpretation.roles == dict(zip(columns, expected_roles, strict=True))
    assert interpretation.measure_types["cumulative"].name == "cumulative"
    assert "'cumulative' is read as a running total." in str(interpretation)


def test_interpret_table_gives_one_type_to_the_whole_column():
    def interpret_regions(first_counts):
        regions = ["A"] * 30 + ["B"] * 30
        columns = {"date": SATURDAYS * 2, "region": regions, "cases": [*first_counts, *range(30)]}
        return interpret_columns(columns, case_column="")

    assert aggregate_weeks(interpret_regions([3, 9] * 15)).tables["B"]["cases"].iloc[-1] == 29
    with pytest.raises(TableError, match="running total"):
        aggregate_weeks(interpret_regions(range(5, 35)))


def test_join_weekly_source_matches_regions_in_any_letter_case():
    cases = {"date": SATURDAYS * 2, "region": ["A"] * 30 + ["B"] * 30, "cases": 1}
    weather = {"date": SATURDAYS * 2, "region": ["a"] * 30 + ["c"] * 30, "rain": 2}
    panel = aggregate_weeks(interpret_columns(cases, case_column=""))
    joined_panel = join_weekly_source(panel, interpret_columns(weather), prefix="weather: ")
    assert list(joined_panel.tables["A"]) == ["cases", "weather: rain"]
    assert joined_panel.sources[0].unmatched_regions == ["B"]
    assert list(panel.tables["A"]) == ["cases"]
