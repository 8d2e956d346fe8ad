"""The streaming reader of news archives."""

import csv
import gzip
import subprocess
import sys

import pandas as pd
import pytest
from conftest import ROOT

from helpers.headlines import archive
from helpers.headlines.archive import read_archive
from helpers.tables import TableError
from helpers.tooling.memory import PeakMemory

HEADER = "date,year,month,day,author,title,article,url,section,publication"
# 3 kB, as in All the News 2.0
ARTICLE = 'A line, with "quotes".\n2020-01-01,looks,like,a,row\r\n\n' * 60


def write_archive(path, row_count):
    """Write a file like All the News 2.0, in which row `i` has the title "Story i, “told”"."""
    article = ARTICLE.replace('"', '""')
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(HEADER + "\n")
        for row_index in range(row_count):
            date = f"2019-03-{row_index % 28 + 1:02}"
            if row_index % 2:
                date += " 18:31:00"
            file.write(f'{date},2019,3.0,1,,"Story {row_index}, “told”","{article}",,,Paper\n')
    return path


def write_file(tmp_path, content):
    path = tmp_path / "news.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def test_read_archive_matches_dict_reader_across_lines_and_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_ROW_BYTES", 10_000)
    path = write_archive(tmp_path / "news.csv", 200)
    with path.open(encoding="utf-8", newline="") as file:
        expected = [
            [pd.Timestamp(row["date"]).normalize(), row["title"]] for row in csv.DictReader(file)
        ]
    table, broken_row_count = read_archive(path)
    assert (table.to_numpy().tolist(), broken_row_count) == (expected, 0)


def test_read_archive_streams_gigabyte_in_bounded_memory(tmp_path):
    path = write_archive(tmp_path / "news.csv", 320_000)
    assert path.stat().st_size > 1e9
    code = (
        "import sys; from helpers.headlines.archive import read_archive;"
        "print(len(read_archive(sys.argv[1])[0]))"
    )
    with PeakMemory() as baseline_memory:
        subprocess.run([sys.executable, "-c", code, write_archive(tmp_path / "b.csv", 1)], cwd=ROOT)
    with PeakMemory() as peak_memory:
        output = subprocess.check_output([sys.executable, "-c", code, path], cwd=ROOT)
    path.unlink()
    assert int(output) == 320_000
    assert peak_memory.megabytes - baseline_memory.megabytes < 400


def test_read_archive_counts_broken_rows_and_keeps_titles_as_text(tmp_path):
    rows = "2020-01-02,NA\n2020-01-03,007\n2020-01-04,\n" * 100 + "2020-01-05,a,b\nsoon,c\n"
    table, broken_row_count = read_archive(write_file(tmp_path, "\ufeff Date ,Headline\n" + rows))
    assert (len(table), broken_row_count) == (300, 2)
    assert table["headline"].fillna("missing").tolist()[:3] == ["NA", "007", "missing"]


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("", "no header"),
        ("date,title\n", "no row"),
        ("date,text\n2020-01-01,Flu\n", "must name the columns"),
        ("date,title\n01/02/2020,Flu\n", "01/02/2020.*2020-01-31"),
        ("date,title\n2020-01-01,Flu\n2020-01-02,Flu, again\n", "1 of its 2 rows"),
        ("date,title\n2020-01-01,Café\n".encode("cp1252"), "UTF-8"),
    ],
)
def test_read_archive_error_names_file_and_cause(tmp_path, text, expected_message):
    with pytest.raises(TableError, match=f"news.csv: .*{expected_message}"):
        read_archive(write_file(tmp_path, text))


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_read_archive_detects_separator_and_skips_empty_rows(tmp_path, separator):
    text = "date|title\n  \n2020-01-02|Flu\n|\n".replace("|", separator)
    table, broken_row_count = read_archive(write_file(tmp_path, text))
    assert (list(table["headline"]), broken_row_count) == (["Flu"], 0)


def test_read_archive_enforces_title_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_TITLE_BYTES", 1000)
    with pytest.raises(TableError, match="limit"):
        read_archive(write_archive(tmp_path / "news.csv", 200))


@pytest.mark.parametrize(
    "rows", ['2020-01-01,"Flu\n2020-01-02,Mumps\n', '2020-01-01,"Flu\n2020-01-02,"Mumps"\n']
)
def test_read_archive_rejects_stray_quotation_mark_instead_of_merging_rows(tmp_path, rows):
    with pytest.raises(TableError, match="has a stray quotation mark"):
        read_archive(write_file(tmp_path, "date,title\n" + rows))


def test_read_archive_accepts_long_field(tmp_path):
    row = f"2020-01-01,Flu,{'a' * 3_000_000}\n"
    table, _ = read_archive(write_file(tmp_path, "date,title,article\n" + row * 2))
    assert list(table["headline"]) == ["Flu", "Flu"]


@pytest.mark.parametrize("article", ["a" * 4000, '"' + "a\n" * 2000 + '"'], ids=["line", "lines"])
def test_read_archive_enforces_row_size_limit(tmp_path, monkeypatch, article):
    monkeypatch.setattr(archive, "MAX_ROW_BYTES", 1000)
    with pytest.raises(TableError, match="no row over the limit"):
        read_archive(write_file(tmp_path, f"date,title,article\n2020-01-01,Flu,{article}\n"))


def test_read_archive_decodes_only_dates_and_titles(tmp_path):
    content = "date,title,article\n2020-01-01,Voilà,".encode() + b"\xff\n"
    assert list(read_archive(write_file(tmp_path, content))[0]["headline"]) == ["Voilà"]


def test_read_archive_decompresses_gzip(tmp_path):
    path = tmp_path / "news.csv.gz"
    path.write_bytes(gzip.compress(b"date,title\n2020-01-01,Flu\n"))
    assert list(read_archive(path)[0]["headline"]) == ["Flu"]
