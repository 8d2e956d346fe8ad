"""`extract_counts`, `count_table` and `pick_total`."""

import json
import time
from datetime import date

import pandas as pd
import pytest
from babel.numbers import format_decimal
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

from helpers.reports import count_table, extract_counts, pick_total
from helpers.reports.text import MAX_CHARACTERS

SAMPLE_LINES = (ROOT / "tests/inputs/counts.jsonl").read_text().splitlines()


def extract_values_by_kind(text):
    """Return the values of the case counts and the values of the death counts."""
    counts = extract_counts(text)
    return [[count.value for count in counts if count.kind == kind] for kind in ("cases", "deaths")]


def extract_field(field_name, text, **options):
    return [getattr(count, field_name) for count in extract_counts(text, **options)]


@pytest.mark.parametrize(
    ("text", "expected_cases", "expected_deaths"),
    [
        *(tuple(json.loads(line).values()) for line in SAMPLE_LINES),
        ("Brazil had 1.2 million cases and 3 thousand deaths.", [1_200_000], [3000]),
        ("Half a million cases and two hundred and five deaths.", [500_000], [205]),
        ("A dozen deaths among a hundred and ten cases.", [110], [12]),
        ("It killed 14 people and infected more than 2,000.", [2000], [14]),
        ("Five children died, 40 people were hospitalised and 200 were vaccinated.", [40], [5]),
        ("In week 12 345 cases were seen.", [345], []),
        ("On May 12, 30 cases were found.", [30], []),
        ("There were 12 cases: 5 in Lima and 7 in Piura.", [12, 5, 7], []),
        ("There were 304 deaths (198 confirmed).", [], [304, 198]),
        ("There were 3416 cases, of which 2238 cases died.", [3416], [2238]),
        ("Of these, 297 (4%) have died.", [], [297]),
        ("Deaths rose from 12 to 41.", [], [41]),
        ("Last week 32 cases were found.", [32], []),
        ("Deaths: 12. Cases: 4 500.", [4500], [12]),
        ("The ministry reported a case of dengue.", [1], []),
    ],
)
def test_extract_counts_returns_case_and_death_values(text, expected_cases, expected_deaths):
    assert extract_values_by_kind(text) == [expected_cases, expected_deaths]


@pytest.mark.parametrize(
    "text",
    [
        "In 2019 dengue cases rose sharply.",
        "Cases have been reported from 2010 to 2015.",
        "The median age of cases was 34.",
        "Children under 5 died more often.",
        "Among children under 5 deaths were rare.",
        "Most of those over 60 died.",
        "Between 2010 and 2016 cases doubled.",
        "In epidemiological week 32 cases rose sharply.",
        "The hospital can treat 300 patients a day.",
        "The cases are 2 and 5 years old.",
        "DENV-2 cases, type 1 infections and COVID-19 deaths all fell.",
        "The number of deaths rose by 20 percent.",
        "Incidence was 45 cases per 100 000 population.",
        "In all, 12 districts reported cases.",
        "Farmers reported 30 cattle deaths.",
        "No deaths were reported.",
        "The totals were Cases 12 311 99 17 427 Deaths 5 208 99 12",
    ],
)
def test_extract_counts_ignores_other_numbers(text):
    assert extract_counts(text) == []


@given(st.integers(0, 10**9 - 1), st.sampled_from(["en", "fr", "de", "de_CH", "en_IN", "nb"]))
def test_extract_counts_parses_each_locale_digit_grouping(number, locale):
    numeral = format_decimal(number, locale=locale)
    text = f"The ministry said that on 3 May 2019 it had counted {numeral} cases in the north."
    [count] = extract_counts(text)
    assert (count.value, text[count.start : count.end]) == (number, numeral)


@given(st.integers(1900, 2099), st.integers(1, 99), st.integers(1, 4))
def test_extract_counts_ignores_years_ages_serotypes_and_percentages(year, number, serotype):
    text = (
        f"In {year} cases of serotype {serotype} rose by {number}%, and {number} per cent of the "
        f"deaths were in patients aged {number}. A {number}-year-old patient died in May {year}."
    )
    assert extract_counts(text) == []


TOKENS = (
    "the the of cases deaths died 12 345 2019 1.5 million two hundred and to - ( ) , . May 31 a"
)


@given(st.lists(st.sampled_from([*TOKENS.split(), "Peru", "\n"]), max_size=25))
def test_count_spans_are_sorted_and_disjoint(words):
    counts = extract_counts("The ministry has said the following this week: " + " ".join(words))
    offsets = [offset for count in counts for offset in (count.start, count.end)]
    assert offsets == sorted(offsets)


def test_extract_counts_infers_status_bound_and_scope():
    text = "Ten confirmed and about 25 suspected cases. Over 9 suspected or probable cases."
    assert extract_field("status", text) == ["confirmed", "suspected", None]
    actual_bounds = extract_field("bound", text + " No more than 4 deaths.")
    assert actual_bounds == ["exact", "about", "at least", "at most"]
    text = "There were 5 new cases and 1 death, bringing the total number of cases to 80."
    assert extract_field("scope", text) == ["new", "new", "cumulative"]


@pytest.mark.parametrize(
    ("text", "expected_value", "expected_high"),
    [
        ("Between 300 and 400 cases.", 300, 400),
        ("2–3 million infections", 2e6, 3e6),
        ("It rose from 120 to 450 cases.", 450, None),
    ],
)
def test_extract_counts_distinguishes_a_range_from_a_change(text, expected_value, expected_high):
    [count] = extract_counts(text)
    assert (count.value, count.high) == (expected_value, expected_high)
    assert (count.bound == "range") == bool(expected_high)


def test_extract_counts_resolves_dates():
    text = "From 1 December to 9 January 2020 there were 40 cases, with 3 deaths on 30 December."
    actual = extract_field("date", text, published=pd.Timestamp("2020-01-15"))
    assert actual == [date(2020, 1, 9), date(2019, 12, 30)]
    text = "4 May 2011\n\nAs of May 2, it had 9 cases."
    assert extract_field("date", text) == [date(2011, 5, 2)]
    for unresolvable_date in ("On 2 May", "Since 2 May 2011", "On 31 June 2011", "On 03/04/2011"):
        assert extract_field("date", f"{unresolvable_date} there were 9 cases.") == [None]


def test_extract_counts_resolves_places():
    text = (
        "Viet Nam has 80 cases, with 9 cases in Hanoi. There were 2 deaths. Worldwide, 900 cases."
    )
    assert extract_field("place", text) == ["Vietnam", "Hanoi", "Vietnam", None]
    hanoi = extract_counts(text)[1]
    assert (hanoi.latitude, hanoi.longitude) == pytest.approx((21.0, 105.8), abs=0.2)
    text = "Papua New Guinea has 3 cases. Côte d’Ivoire has 4 cases."
    assert extract_field("country", text) == ["PG", "CI"]
    assert extract_field("country", "Pakistan reported 7 cases in Hyderabad.") == ["PK"]
    text = "There were 4 cases in Tonkolili district."
    assert extract_field("place", text) == ["Tonkolili district"]
    assert extract_field("place", "There were 4 cases in Asia.") == [None]


def test_pick_total_prefers_counts_that_are_neither_historical_nor_new():
    text = (
        "There are 90 new cases. The total is 70 confirmed cases. In 2009 there were 5,000 cases."
    )
    assert pick_total(text, date(2015, 6, 1)).value == 70
    assert pick_total(text, date(2010, 1, 5)).value == 5000
    assert pick_total("Three people died.", date(2015, 6, 1)) is None


def test_count_table_keeps_its_columns_when_empty():
    assert list(count_table([])) == list(count_table(extract_counts("3 cases")))


@pytest.mark.parametrize(
    "fragment", ["A", "1 ", "one ", "the cases a ", "there were 9 cases in Peru on 3 May and "]
)
def test_extract_counts_takes_under_ten_seconds_at_the_length_limit(fragment):
    start_time = time.process_time()
    extract_counts(fragment * (MAX_CHARACTERS // len(fragment)))
    assert time.process_time() - start_time < 10


def test_extract_counts_maps_unconfirmed_to_suspected():
    assert extract_field("status", "There were 30 unconfirmed cases.") == ["suspected"]


def test_published_accepts_only_iso_date_strings():
    actual = extract_field("date", "On 3 May there were 4 cases.", published="2023-08-01")
    assert actual == [date(2023, 5, 3)]
    with pytest.raises(ValueError, match="year-month-day"):
        pick_total("There were 4 cases.", "01/08/2023")
