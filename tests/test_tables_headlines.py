"""The reader of headline lists."""

import pandas as pd
import pytest

from helpers.tables import TableError
from helpers.tables.headlines import read_headlines

EXPECTED_HEADLINES = ["Flu, again", "Café shuts; 12 ill"]


@pytest.mark.parametrize(
    ("file_name", "text", "encoding"),
    [
        ("a.csv", 'date,headline\n2020-01-13,"Flu, again"\n2020-01-14,Café shuts; 12 ill', "utf-8"),
        (
            "a.csv",
            'Headlines\n\nTITLE;Date\nFlu, again;13.01.20\n;\n"Café shuts; 12 ill";14.01.20',
            "cp1252",
        ),
        (
            "a.txt",
            "published\ttitle\n13 Jan 2020\tFlu, again\n14 Jan 2020\tCafé shuts; 12 ill",
            "utf-16",
        ),
    ],
)
def test_read_headlines_gives_same_table_for_equivalent_formats(
    tmp_path, file_name, text, encoding
):
    (tmp_path / file_name).write_text(text, encoding=encoding)
    table = read_headlines(tmp_path / file_name)
    assert table["headline"].tolist() == EXPECTED_HEADLINES
    assert table["date"].tolist() == list(pd.date_range("2020-01-13", periods=2))


@pytest.mark.parametrize(
    ("file_name", "header"), [("a.txt", ""), ("a.txt", "Headlines"), ("a.csv", "title")]
)
def test_read_headlines_returns_missing_dates_for_undated_file(tmp_path, file_name, header):
    (tmp_path / file_name).write_text(
        "\n".join([header, *EXPECTED_HEADLINES, ""]), encoding="utf-8"
    )
    table = read_headlines(tmp_path / file_name)
    assert table["headline"].tolist() == EXPECTED_HEADLINES
    assert table["date"].isna().all()


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("date,title\n2020-01-13,Flu, again", "line 2 has more cells"),
        ("date,title\n01/02/2020,Flu", "date_order"),
        ("date,title\n2020-01-13,Flu\nsoon,Mumps", "'soon'"),
        ("date,title", "no headlines"),
    ],
)
def test_read_headlines_rejects_ambiguous_or_invalid_file(tmp_path, text, expected_message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(TableError, match=expected_message):
        read_headlines(tmp_path / "a.csv")


def test_read_headlines_accepts_empty_last_column(tmp_path):
    path = tmp_path / "news.csv"
    path.write_text("date,headline,note\n2020-01-31,Flu closes schools,\n2020-02-01,Rain,\n")
    assert list(read_headlines(path)["headline"]) == ["Flu closes schools", "Rain"]
