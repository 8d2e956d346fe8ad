"""Select the count that represents a report's total of cases."""

import datetime
import re

from helpers.reports.counts import Count, extract_counts
from helpers.reports.sentences import split_sentences
from helpers.reports.text import parse_publication_date

YEAR_PATTERN = re.compile(r"\b(?:19|20)\d\d\b(?! (?:\w+ )?cases)")
ONGOING_PATTERN = re.compile(r"\b(?:since(?! \d{4},? when)|to date|so far)\b", re.IGNORECASE)
BACKGROUND_PATTERN = re.compile(
    r"\b(?:(?:a|per|each|every|last) year|annually|in the past(?=[,.])"
    r"|(?:previous|last|earlier) (?:\w+ ){0,2}(?:outbreak|epidemic)s?)\b",
    re.IGNORECASE,
)
RECENT_PERIOD = datetime.timedelta(days=90)  # a report in January may describe the previous year


def pick_total(text: str, published: datetime.date | str) -> Count | None:
    """Return the largest count of cases, preferring those that are neither historical nor new.

    Parameters
    ----------
    text : str
        An English report. `ReportError` is raised if it is too long or not English.
    published : datetime.date or str
        The publication date, such as "2023-08-01". It determines which years are historical.

    Returns
    -------
    Count or None
        None if the report has no count of cases.
    """
    published = parse_publication_date(published)
    historical_sentences = [
        sentence for sentence in split_sentences(text) if _is_historical(sentence.text, published)
    ]

    def rank_count(count: Count) -> tuple[bool, bool, int]:
        is_historical = any(
            sentence.start <= count.start < sentence.end for sentence in historical_sentences
        )
        return not is_historical, count.scope != "new", count.value

    case_counts = [count for count in extract_counts(text, published) if count.kind == "cases"]
    return max(case_counts, key=rank_count, default=None)


def _is_historical(sentence: str, published: datetime.date) -> bool:
    """Return whether `sentence` describes earlier years or background, as of `published`."""
    years = [int(year) for year in YEAR_PATTERN.findall(sentence)]
    if years and max(years) >= (published - RECENT_PERIOD).year:
        return False
    if years and not ONGOING_PATTERN.search(sentence):
        return True
    return bool(BACKGROUND_PATTERN.search(sentence))
