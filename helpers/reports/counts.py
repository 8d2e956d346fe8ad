"""Extract a report's counts of cases and deaths as records."""

import datetime
import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Literal

import pandas as pd

from helpers.reports.dates import DateMention, find_dates
from helpers.reports.kinds import Kind, classify_quantities
from helpers.reports.places import Place, PlaceMention, find_countries, find_places
from helpers.reports.quantities import Bound, normalise_characters
from helpers.reports.sentences import Sentence, split_sentences
from helpers.reports.text import check_text, parse_publication_date

type Scope = Literal["new", "cumulative"]

STATUS_BY_KEYWORD = {
    "suspect": "suspected",
    "possible": "suspected",
    "probable": "probable",
    "confirmed": "confirmed",
}
NEW_PATTERN = re.compile(r"\b(?:new|newly|additional|further|more(?! than)|another|fresh)\b", re.I)
TOTAL_PATTERN = re.compile(r"\b(?:total\w*|cumulative\w*|toll|altogether)\b", re.I)
TO_DATE_PATTERN = re.compile(r"\b(?:as of|as at|to date|so far|since|up to \d+ [A-Z])", re.I)
PERIOD_START_PATTERN = re.compile(
    r"\b(?:since|from|between) (?:the )?(?!\d+ ?(?:-|to|and) ?\d)", re.I
)
WORLDWIDE_PATTERN = re.compile(r"\b(?:global|world ?wide)", re.I)
# The text between a number and its place or date: "9 cases in Lima", "9 cases on 3 May".
PLACE_LINK_PATTERN = re.compile(r"[a-z ()%\d.-]{0,60}\b(?:in|from)(?: the)?(?: [a-z]{1,20} of)? ")
DATE_LINK_PATTERN = re.compile(r"[a-z -]{0,50} (?:on|by|as of|as at) ")


@dataclass(frozen=True)
class Count:
    """One count in a report. A field is None if the report does not state it.

    Attributes
    ----------
    value : int
        The number, or the lower limit of a range.
    kind : {"cases", "deaths"}
        What is counted.
    status : {"suspected", "probable", "confirmed"} or None
        Also None for a mixture.
    bound : {"exact", "about", "at least", "at most", "range"}
        How the report qualifies `value`.
    high : int or None
        The upper limit of a range.
    scope : {"new", "cumulative"} or None
        Whether the count is an increment or a running total.
    place, country : str or None
        The place name, and the ISO 3166 code of its country.
    latitude, longitude : float or None
        Coordinates of `place`, in degrees.
    date : datetime.date or None
        The as-of date of the count, or the end of its period.
    start, end : int
        Character offsets: ``text[start:end]`` is the number as written.
    """

    value: int
    kind: Kind
    status: str | None
    bound: Bound
    high: int | None
    scope: Scope | None
    place: str | None
    country: str | None
    latitude: float | None
    longitude: float | None
    date: datetime.date | None
    start: int
    end: int


def extract_counts(text: str, published: datetime.date | str | None = None) -> list[Count]:
    """Extract the explicit counts of human cases and deaths from a report.

    Parameters
    ----------
    text : str
        An English report.
    published : datetime.date or str, optional
        The publication date, such as "2023-08-01". It supplies the year of a date that has none,
        and defaults to the first full date in `text`.

    Returns
    -------
    list of Count
        In text order.

    Raises
    ------
    ReportError
        If `text` has over 200,000 characters or is not English, or if `published` is not a date.
    """
    sentences = split_sentences(check_text(text))
    published = parse_publication_date(published) if published else _find_first_date(sentences)
    country_frequencies = Counter(find_countries(normalise_characters(text)))
    counts: list[Count] = []
    for sentence in sentences:
        counts += _extract_sentence_counts(text, sentence, published, country_frequencies)
    return counts


def count_table(counts: list[Count]) -> pd.DataFrame:
    """Convert count records to a table.

    Parameters
    ----------
    counts : list of Count
        Records from `extract_counts`.

    Returns
    -------
    DataFrame
        One row per record and one column per field. An empty list gives the same columns.
    """
    table = pd.DataFrame(map(vars, counts), columns=[field.name for field in fields(Count)])
    dtypes = {"value": int, "high": "Int64", "latitude": float, "longitude": float}
    return table.astype(dtypes).assign(date=pd.to_datetime(table["date"]))


def _find_first_date(sentences: list[Sentence]) -> datetime.date | None:
    """Return the first date in `sentences` whose year is known, if any."""
    for sentence in sentences:
        for mention in find_dates(normalise_characters(sentence.text)):
            if mention.date:
                return mention.date
    return None


def _extract_sentence_counts(
    text: str,
    sentence: Sentence,
    published: datetime.date | None,
    country_frequencies: Counter[Place],
) -> Iterator[Count]:
    """Yield the counts of `sentence`, with offsets into the report's `text`."""
    sentence_text = normalise_characters(text[sentence.start : sentence.end])
    classified_quantities = [item for item in classify_quantities(sentence_text) if item.kind]
    if not classified_quantities:
        return
    period_starts = {match.end() for match in PERIOD_START_PATTERN.finditer(sentence_text)}
    date_mentions = [
        mention
        for mention in find_dates(sentence_text, published)
        if mention.start not in period_starts
    ]
    country_codes = {country.country for country in country_frequencies}
    place_mentions = find_places(sentence_text, country_codes)
    is_worldwide = WORLDWIDE_PATTERN.search(sentence_text)
    default_place = None if is_worldwide else _find_majority_country(country_frequencies)
    previous_end = 0
    scope: Scope | None = "cumulative" if TO_DATE_PATTERN.search(sentence_text) else None
    for quantity, kind, phrase in classified_quantities:
        assert kind
        prefix = sentence_text[previous_end : quantity.start]
        scope = _infer_scope(prefix, phrase, default=scope)
        place_mention = _select_mention(
            sentence_text, quantity.end, place_mentions, PLACE_LINK_PATTERN
        )
        date_mention = _select_mention(
            sentence_text, quantity.end, date_mentions, DATE_LINK_PATTERN
        )
        place = place_mention.place if place_mention else default_place
        place_name, country_code, latitude, longitude = place or (None, None, None, None)
        yield Count(
            value=quantity.value,
            kind=kind,
            status=_infer_status(prefix, phrase),
            bound=quantity.bound,
            high=quantity.high,
            scope=scope,
            place=place_name,
            country=country_code,
            latitude=latitude,
            longitude=longitude,
            date=date_mention.date if date_mention else None,
            start=sentence.start + quantity.start,
            end=sentence.start + quantity.end,
        )
        previous_end = quantity.end + len(phrase)


def _find_majority_country(country_frequencies: Counter[Place]) -> Place | None:
    """Return the country with more than half of all mentions, if any."""
    total_mention_count = country_frequencies.total()
    for country, mention_count in country_frequencies.items():
        if 2 * mention_count > total_mention_count:
            return country
    return None


def _infer_status(prefix: str, phrase: str) -> str | None:
    """Return the status in `phrase` ("9 confirmed cases"), else in `prefix` ("confirmed 9")."""
    for context in (phrase, " ".join(prefix.split()[-6:])):
        normalised = re.sub(r"\b(?:un|non-?|not (?:yet )?)confirmed", "suspected", context.lower())
        statuses = {
            status for keyword, status in STATUS_BY_KEYWORD.items() if keyword in normalised
        }
        if statuses:
            return statuses.pop() if len(statuses) == 1 else None
    return None


def _infer_scope(prefix: str, phrase: str, default: Scope | None) -> Scope | None:
    """Return the scope that the text before and after a number states, else `default`."""
    if NEW_PATTERN.search(" ".join([*prefix.split()[-1:], phrase])) or "of new" in prefix:
        return "new"
    return "cumulative" if TOTAL_PATTERN.search(prefix + phrase) else default


def _select_mention[Mention: (DateMention, PlaceMention)](
    text: str, number_end: int, mentions: list[Mention], link_pattern: re.Pattern[str]
) -> Mention | None:
    """Return the mention that belongs to the number that ends at offset `number_end`.

    That is the next mention if `link_pattern` matches the text up to it, else the previous
    mention, else the next one.
    """
    next_index = bisect(mentions, number_end, key=lambda mention: mention.start)
    if next_index < len(mentions):
        next_mention = mentions[next_index]
        if next_index == 0 or link_pattern.fullmatch(text, number_end, next_mention.start):
            return next_mention
    return mentions[next_index - 1] if next_index > 0 else None
