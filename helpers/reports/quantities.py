"""Find the integers in a sentence that could be counts, written in digits or in words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from text_to_num import text2num

from helpers.reports.dates import MONTH, find_dates

type Bound = Literal["exact", "about", "at least", "at most", "range"]

# Regular expression fragments.
SMALL_NUMBER = (
    "(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    "|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)"
)
SCALE_WORD = "(?:hundred|thousand|million|billion)"
GROUPED_DIGITS = r"[1-9]\d{0,2}(?:[, '.]\d{3}(?!\d)){1,3}|[1-9]\d?(?:,\d\d){1,2},\d{3}"
NUMBER_WORDS = (
    rf"(?:{SMALL_NUMBER}|a(?= {SCALE_WORD}))"
    rf"(?:[ -]{SCALE_WORD}(?: and(?= {SMALL_NUMBER}))?|[ -]{SMALL_NUMBER}){{0,12}}"
)

MULTIPLIERS = {
    "dozen": 12,
    "hundred": 1e2,
    "thousand": 1e3,
    "million": 1e6,
    "billion": 1e9,
    "lakh": 1e5,
    "crore": 1e7,
}
NUMBER_PATTERN = re.compile(
    r"(?<![\w/^])(?<![a-z]-)(?<!\d[.,:])(?:"
    rf"(?P<factor>\d{{1,4}}(?:[.,]\d{{1,3}})?|(?:half )?a"
    rf"(?= dozen| {SCALE_WORD}(?! and| {SMALL_NUMBER}| {SCALE_WORD}))"
    rf"|{SMALL_NUMBER}(?= dozen| lakh| crore)) (?P<scale>{'|'.join(MULTIPLIERS)})"
    rf"|(?P<digits>{GROUPED_DIGITS}|\d{{1,10}})|(?P<words>{NUMBER_WORDS})"
    r")(?![\w/]|[.,:]\d)",
    re.IGNORECASE,
)

# Digits that are identifiers. They are masked first, so "week 12 345 cases" is not 12,345.
LABEL_PATTERN = re.compile(
    r"\b(?:(?:weeks?|ew|wards?|phase|level|grade|figure|table|annex|no\.|n°|aged?|ages|age of|day)"
    r" ?\d{1,2}(?: ?(?:-|to|and) ?\d{1,2})?(?!\d|,\d{3}| (?:new )?(?:cases|deaths))"
    r"|(?:(?:sero|geno)?types?|denv?|clade) ?\d(?:(?:,| and| or) \d){0,3}(?!\d|,\d{3})"
    r"|dengue [1-4](?!\d|[, ]\d{3})|covid 19\b|(?:https?://|www\.)\S+)",
    re.IGNORECASE,
)
# A table row that was flattened to space-separated numbers.
TABLE_ROW_PATTERN = re.compile(r"(?<![\w.,])(?:\d[\d,]* ){3,}\d[\d,]*")
NON_COUNT_PREFIX_PATTERN = re.compile(r"(?:[$€£#]|\b(?:usd|eur|per|every|no\.)) ?$", re.IGNORECASE)
UNIT_PATTERN = re.compile(
    r"-(?!\d)(?!(?:lab|case|conf))[a-z]| ?(?:%|°|percent|per ?cent\b)"
    r"| (?:\w+ ){0,2}(?:per|(?:out )?(?:of|in) every) (?:\d|million|thousand|hundred)"
    r"|(?:(?:,| and| or) \d{1,2}){1,9} years (?:old|of age)"
    r"| (?:year|month|week|day|hour|minute|time|fold|third|quarter|fifth|km|kilomet\w+|mile)s?\b",
    re.IGNORECASE,
)
YEAR_PREFIX_PATTERN = re.compile(
    rf"(?:\b(?<!resulted )(?<!resulting )(?:in|since|during|until|throughout|late|early|mid|year)"
    r"|(?:beginning|start|end|half|quarter|all|summer|winter|weeks?|months) of|before|the"
    rf"|(?:19|20)\d\d(?:,| to| and)|H\dN\d\)?|\b{MONTH},?) $",
    re.IGNORECASE,
)
QUALIFIERS_BY_BOUND: dict[Bound, str] = {
    "at most": "(?:no|not) more than|fewer than|less than|under|up to|at most|below|as many as|<|≤",
    "at least": "(?:no|not) (?:fewer|less) than|more than|over|at least|above|in excess of|>|≥",
    "about": r"about|around|approx\.?|approximately|nearly|almost|roughly|some|estimated|ca?\.|~",
}
QUALIFIER_GROUPS = "|".join(f"({qualifiers})" for qualifiers in QUALIFIERS_BY_BOUND.values())
QUALIFIER_PATTERN = re.compile(rf"(?<!\w)(?:{QUALIFIER_GROUPS}) ?$", re.IGNORECASE)
ASCII_PUNCTUATION_TABLE = str.maketrans("‐‑–—−’‘´", "-----'''")


@dataclass(frozen=True)
class Quantity:
    """An integer or a range of integers, written at ``sentence[start:end]``."""

    value: int
    start: int
    end: int
    bound: Bound = "exact"
    high: int | None = None  # the upper limit of a range


def normalise_characters(text: str) -> str:
    """Replace each variant of a space, dash or apostrophe by its ASCII form.

    Parameters
    ----------
    text : str
        Any text.

    Returns
    -------
    str
        Text of the same length, so character offsets remain valid.
    """
    return re.sub(r"[\s\u200b\u200e]", " ", text).translate(ASCII_PUNCTUATION_TABLE)


def find_quantities(sentence: str) -> list[Quantity]:
    """Find the numbers that are not dates, years, ages, labels, money, shares or measurements.

    Parameters
    ----------
    sentence : str
        One English sentence.

    Returns
    -------
    list of Quantity
        In text order.
    """
    text = normalise_characters(sentence)
    for mention in find_dates(text):
        text = text[: mention.start] + "_" * (mention.end - mention.start) + text[mention.end :]
    for pattern in (LABEL_PATTERN, TABLE_ROW_PATTERN):
        text = pattern.sub(lambda match: "_" * len(match[0]), text)
    quantities = []
    for quantity in _join_ranges(text, list(_find_numbers(text))):
        prefix = text[max(0, quantity.start - 30) : quantity.start]
        if NON_COUNT_PREFIX_PATTERN.search(prefix) or UNIT_PATTERN.match(text, quantity.end):
            continue
        if is_year_like(text, quantity) and YEAR_PREFIX_PATTERN.search(prefix):
            continue
        if quantity.bound == "exact" and (qualifier := QUALIFIER_PATTERN.search(prefix)):
            bound_index = (qualifier.lastindex or 1) - 1  # the pattern has one group per bound
            quantity = replace(quantity, bound=list(QUALIFIERS_BY_BOUND)[bound_index])
        quantities.append(quantity)
    return quantities


def is_year_like(sentence: str, quantity: Quantity) -> bool:
    """Test whether a quantity could be a year.

    Parameters
    ----------
    sentence : str
        The text that the offsets of `quantity` refer to.
    quantity : Quantity
        A number or range in `sentence`.

    Returns
    -------
    bool
        True if it starts with a four-digit number from 1900 to 2099.
    """
    return bool(re.match(r"(?:19|20)\d\d\b", sentence[quantity.start : quantity.end]))


def _find_numbers(text: str) -> Iterator[Quantity]:
    for match in NUMBER_PATTERN.finditer(text):
        try:
            yield Quantity(_parse_number(match), *match.span())
        except ValueError:  # number words that form no number, such as "one two"
            continue


def _parse_number(match: re.Match[str]) -> int:
    """Return the value of a match of `NUMBER_PATTERN`."""
    if match["digits"]:
        return int(re.sub(r"\D", "", match["digits"]))
    if match["words"]:
        return int(text2num(re.sub("^a ", "one ", match["words"].lower()), "en"))
    factor_text = re.sub(r",(?=\d{3})", "", match["factor"].lower()).replace(",", ".")
    if factor_text in ("a", "half a"):
        factor = 1 if factor_text == "a" else 0.5
    else:
        factor = float(factor_text) if factor_text[0].isdigit() else text2num(factor_text, "en")
    return round(factor * MULTIPLIERS[match["scale"].lower()])


def _join_ranges(text: str, numbers: list[Quantity]) -> Iterator[Quantity]:
    """Yield `numbers`, with each pair that forms a range merged into one quantity."""
    stack = numbers[::-1]
    while stack:
        lower = stack.pop()
        if not stack or not _is_range(text, lower, stack[-1]):
            yield lower
            continue
        upper = stack.pop()
        last_word = text[upper.start : upper.end].split()[-1].lower()
        scaled_value = lower.value * MULTIPLIERS.get(last_word, 1)
        # In "2 to 3 million", the multiplier applies to both limits.
        value = int(scaled_value) if scaled_value < upper.value else lower.value
        yield Quantity(value, lower.start, upper.end, "range", upper.value)


def _is_range(text: str, lower: Quantity, upper: Quantity) -> bool:
    """Return True for "10 to 20", and False for "from 10 to 20", which describes a change."""
    if lower.value >= upper.value:
        return False
    separator = text[lower.end : upper.start].strip()
    prefix = text[max(0, lower.start - 8) : lower.start].lower()
    if separator == "and":
        return prefix == "between "
    return separator in ("-", "to", "or") and not prefix.endswith(("from ", "by "))
