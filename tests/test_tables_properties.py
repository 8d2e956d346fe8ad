"""Seeded properties of the table reader. The expected values come from the standard library."""

import csv
import io
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from helpers.tables import TableError, read_series
from helpers.weeks import join_known

DETERMINISTIC_SETTINGS = settings(derandomize=True, deadline=None, database=None, max_examples=60)
DATE_STRATEGY = st.dates(date(1990, 1, 1), date(2040, 1, 1))


def write_and_read_rows(rows, separator=",", encoding="utf-8"):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows(rows)
    with TemporaryDirectory() as directory:
        path = Path(directory, "input.csv")
        path.write_bytes(buffer.getvalue().encode(encoding))
        return read_series(path)


@DETERMINISTIC_SETTINGS
@given(
    cents_by_day=st.dictionaries(
        DATE_STRATEGY, st.none() | st.integers(-(10**8), 10**8), min_size=1
    ),
    date_format=st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d %b %Y", "%A, %B %d, %Y"]),
    separator=st.sampled_from(",;\t|"),
    number_symbols=st.sampled_from([".,", ",.", ", ", ".'"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    title_row=st.sampled_from([[], ["Fälle 2021"], ["Source", "our clinic"]]),
)
def test_read_series_round_trips_any_format(
    cents_by_day, date_format, separator, number_symbols, encoding, title_row
):
    assume(set(cents_by_day.values()) != {None})

    def format_cents(cents):
        if cents is None:
            return ""
        return f"{cents / 100:,.2f}".translate(str.maketrans(".,", number_symbols))

    rows = [[day.strftime(date_format), format_cents(cents)] for day, cents in cents_by_day.items()]
    table = write_and_read_rows([title_row, [], ["Date", "Fälle"], *rows], separator, encoding)
    assert list(table.index.date) == sorted(cents_by_day)
    expected = np.array([cents_by_day[day] for day in sorted(cents_by_day)], dtype=float) / 100
    np.testing.assert_array_equal(table["Fälle"], expected)


@DETERMINISTIC_SETTINGS
@given(
    days=st.lists(DATE_STRATEGY, min_size=1, max_size=4, unique=True),
    date_format=st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m/%d/%y"]),
)
def test_read_series_infers_date_order_or_raises(days, date_format):
    try:
        table = write_and_read_rows(
            [["date", "n"], *([day.strftime(date_format), 1] for day in days)]
        )
    except TableError as error:
        assert "date_order=" in str(error)
    else:
        assert list(table.index.date) == sorted(days)


@DETERMINISTIC_SETTINGS
@given(
    start=DATE_STRATEGY, week_count=st.integers(2, 60), unreported_weeks=st.sets(st.integers(2, 59))
)
def test_join_known_never_leaks_later_trends_week(start, week_count, unreported_weeks):
    monday = start - timedelta(start.weekday())
    mondays = [monday + timedelta(weeks=week) for week in range(week_count)]
    counts = write_and_read_rows([["week", "cases"], *([f"{day:%G-W%V}", 1] for day in mondays)])
    # Trends prints the Sunday that opens a week. Each value is its own week's index.
    sundays = {week: monday + timedelta(weeks=week, days=-1) for week in range(week_count + 2)}
    rows = [[day, week] for week, day in sundays.items() if week not in unreported_weeks]
    searches = write_and_read_rows(
        [["Category: All categories"], [], ["Week", "fever: (Ireland)"], *rows]
    )

    joined = join_known(counts, searches)["fever: (Ireland)"]

    assert list(joined.index.date) == [day + timedelta(6) for day in mondays]
    for origin, week in joined.dropna().items():
        assert sundays[week] + timedelta(6) <= origin.date()
    np.testing.assert_array_equal(
        joined, [np.nan if week in unreported_weeks else week for week in range(week_count)]
    )


@settings(DETERMINISTIC_SETTINGS, max_examples=200)
@given(
    header=st.sampled_from(["date,n", "year,week,n", "year,doy,n", "region,month,n", ",date", "n"]),
    rows=st.lists(
        st.lists(
            st.sampled_from(
                ["", "2021", "53", "2021-03-13", "2021-03", "1/2/21", "44268", "1,5", "a", "Total"]
            ),
            max_size=3,
        ),
        max_size=4,
    ),
)
def test_read_series_returns_valid_table_or_table_error(header, rows):
    try:
        table = write_and_read_rows([header.split(","), *rows])
    except TableError as error:
        assert str(error).startswith("input.csv: ")
    else:
        assert table.index.is_monotonic_increasing and table.index.is_unique
        assert not table.index.hasnans and (table.dtypes == "float64").all()
