"""Find the dates in a sentence."""

import datetime
import re
from typing import NamedTuple

from dateutil import parser

# Regular expression fragments.
MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)(?![a-z])"
)
DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?\b"
NOT_A_COUNT = r"(?![.,]\d{3}\b)(?! (?:(?:new|suspected|confirmed|dengue) )*(?:cases|deaths))"
YEAR = rf"(?:\.?,? (?P<year>(?:19|20)\d\d)(?!\d){NOT_A_COUNT})?"
RANGE_SEPARATOR = r" ?(?:-|to|and|through) ?"
DATE_FORMATS = [
    rf"(?:{DAY}{RANGE_SEPARATOR})?(?P<day>{DAY})(?: of)? (?P<month>(?i:(?!may ){MONTH})|May){YEAR}",
    rf"(?P<month>{MONTH})\.? (?:{DAY}{RANGE_SEPARATOR})?(?P<day>{DAY}){NOT_A_COUNT}{YEAR}",
    r"(?P<year>(?:19|20)\d\d)-(?P<month>\d\d)-(?P<day>\d\d)\b",
]
DATE_PATTERNS = [re.compile(rf"(?<!\w)(?<!\d[.,]){date_format}") for date_format in DATE_FORMATS]


class DateMention(NamedTuple):
    """A date written at ``sentence[start:end]``."""

    start: int
    end: int
    date: datetime.date | None  # None if the year is unknown or the date is invalid


def find_dates(sentence: str, published: datetime.date | None = None) -> list[DateMention]:
    """Find the dates in a sentence.

    A range such as "3-9 May" gives its last day. Numeric dates such as 03/04/2020 are ignored,
    because the order of day and month is ambiguous.

    Parameters
    ----------
    sentence : str
        Text with normalised whitespace and dashes.
    published : datetime.date, optional
        A date without a year resolves to its last occurrence on or before the next full date in
        `sentence`, or else on or before `published`.

    Returns
    -------
    list of DateMention
        In text order.
    """
    matches: list[re.Match[str]] = []
    for pattern in DATE_PATTERNS:
        matches += pattern.finditer(sentence)
        sentence = pattern.sub(lambda match: "_" * len(match[0]), sentence)
    mentions = []
    reference_date = published
    for match in sorted(matches, key=re.Match.start, reverse=True):
        date = _resolve_date(match, reference_date)
        if match["year"] and date:
            reference_date = date
        mentions.append(DateMention(*match.span(), date))
    return mentions[::-1]


def _resolve_date(
    match: re.Match[str], reference_date: datetime.date | None
) -> datetime.date | None:
    """Return the date of `match`. Without a year, it is on or before `reference_date`."""

    def parse_with_year(year: int | str) -> datetime.date | None:
        try:
            return parser.parse(f"{year} {match['month']} {match['day']}", yearfirst=True).date()
        except ValueError:  # an invalid date, such as 31 June
            return None

    if match["year"]:
        return parse_with_year(match["year"])
    if reference_date is None:
        return None
    date = parse_with_year(reference_date.year)
    if date and date > reference_date:
        return parse_with_year(reference_date.year - 1)
    return date
