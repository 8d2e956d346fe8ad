"""The spellings of a number. A text has one value for each decimal mark, as in 1.204."""

import decimal
import re
from functools import lru_cache
from math import inf, isfinite, nan

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from babel.numbers import NumberFormatError, parse_decimal

DECIMAL_MARKS = (".", ",")
INVALID = inf  # the value of a text that is neither a number nor a missing-value marker
MISSING_MARKERS = {
    *("", "x", "na", "n/a", "n.a.", "nan", "null", "none", "nd", "n.d.", "nr", "k.a.", "<na>"),
    *("missing", "no data", "unknown", "not reported", "suppressed", "not available"),
    *("#n/a", "#nv", "#div/0!", "#value!", "\\n"),
}
SPECIAL_VALUES = {"<1": 0.5, "true": 1.0, "false": 0.0}  # Google Trends prints "<1" for rare terms
MAX_NUMBER_LENGTH = 59
MAX_EXPONENT_LENGTH = 2

# By decimal mark: a translation to the English symbols, which serve for every locale.
ENGLISH_SYMBOLS = {".": str.maketrans(" '’", ",,,"), ",": str.maketrans(",. '’", ".,,,,")}
GROUPING_LOCALES = ("en_US", "en_IN")  # 1,234,567 and 12,34,567
NUMERIC_CHARACTERS_PATTERN = re.compile(r"[\d.,'’ e+-]+")  # Babel also accepts "inf" and "1_0"
DIGIT_MASK = str.maketrans("0123456789", "1111111111")
# Digits that need no validation. Three after a mark are excluded, since they may be a group.
PLAIN_PATTERN = r"-?[0-9]{1,20}(?:[.,](?:[0-9]{1,2}|[0-9]{4,30}))?"


def is_number(text: str) -> bool:
    """Test whether a cell is a number with either decimal mark.

    Parameters
    ----------
    text : str
        The cell.

    Returns
    -------
    bool
        False for words and for missing-value markers.
    """
    return any(map(isfinite, parse_number(text)))


def parse_numbers(cells: pd.Series) -> pd.DataFrame:
    """Apply `parse_number` to a column, converting the plain numbers in bulk.

    Parameters
    ----------
    cells : Series of str
        The column.

    Returns
    -------
    DataFrame
        Cells × `DECIMAL_MARKS`, on the index of `cells`.
    """
    codes, distinct_cells = pd.factorize(cells)
    texts = pa.array(distinct_cells.tolist(), pa.string())
    values = np.empty((len(texts), len(DECIMAL_MARKS)))
    is_plain = np.asarray(pc.match_substring_regex(texts, f"^{PLAIN_PATTERN}$"))
    plain_texts = texts.filter(is_plain)
    plain_values = np.asarray(pc.replace_substring(plain_texts, ",", ".").cast(pa.float64()))
    for column_index, other_mark in enumerate(reversed(DECIMAL_MARKS)):
        has_other_mark = np.asarray(pc.match_substring(plain_texts, other_mark))
        values[is_plain, column_index] = np.where(has_other_mark, INVALID, plain_values)
    if not is_plain.all():
        values[~is_plain] = [parse_number(text) for text in texts.filter(~is_plain).to_pylist()]
    return pd.DataFrame(values[codes], cells.index, list(DECIMAL_MARKS))


def parse_number(text: str) -> tuple[float, ...]:
    """Parse a cell with each decimal mark.

    Parameters
    ----------
    text : str
        The cell. A leading apostrophe, and a trailing percent sign or footnote mark, are ignored.

    Returns
    -------
    tuple of float
        One value for each of `DECIMAL_MARKS`: the number, NaN if it is missing, or `INVALID`.
    """
    if text.isdecimal():
        return float(text), float(text)
    if re.fullmatch(PLAIN_PATTERN, text):
        value = float(text.replace(",", "."))
        return (INVALID if "," in text else value), (INVALID if "." in text else value)
    if re.fullmatch(r"\d+[.-]\d\d?[.-]\d{1,2}(\d\d)?", text):  # a date: spare Babel's start-up
        return INVALID, INVALID
    text = text.casefold().replace("−", "-").lstrip("'").rstrip(" %*†")
    if text in MISSING_MARKERS or not text.strip("-–—.…:?"):
        return nan, nan
    if (special_value := SPECIAL_VALUES.get(text.replace(" ", ""))) is not None:
        return special_value, special_value
    if len(text) > MAX_NUMBER_LENGTH or not NUMERIC_CHARACTERS_PATTERN.fullmatch(text):
        return INVALID, INVALID
    # Babel is slow, so it validates one template for all numbers of the same form. The template
    # keeps the sign and the first digit, because a grouped number cannot start with 0.
    template = text[:2] + text[2:].translate(DIGIT_MASK)
    values = [INVALID, INVALID]
    for index, mark in enumerate(DECIMAL_MARKS):
        if _is_valid_template(template, mark):
            values[index] = float(text.translate(ENGLISH_SYMBOLS[mark]).replace(",", ""))
    return tuple(values)


@lru_cache(maxsize=16_384)
def _is_valid_template(template: str, decimal_mark: str) -> bool:
    """Return whether `template` is a number with that mark, grouped in its integer part only."""
    template = template.translate(ENGLISH_SYMBOLS[decimal_mark])
    mantissa, _, exponent = template.partition("e")
    integer_part, _, fraction = mantissa.lstrip("+-").partition(".")
    if "," in fraction + exponent or len(exponent.lstrip("+-")) > MAX_EXPONENT_LENGTH:
        return False
    if not _is_valid_decimal(template.replace(",", ""), "en_US"):
        return False
    integer_part = re.sub(r"(?<!^)\d", "1", integer_part)  # Babel compares ASCII digits only
    # Indian grouping also occurs as 123,45,678 and 1,23,456,789. Reduce those to Babel's form.
    integer_part = re.sub(r"^([1-9]\d)\d(?=,\d\d,)", r"\1", integer_part)
    integer_part = re.sub(r"(,\d{3})+$", r"\1", integer_part)
    return "," not in integer_part or any(
        _is_valid_decimal(integer_part, locale) for locale in GROUPING_LOCALES
    )


def _is_valid_decimal(text: str, locale: str) -> bool:
    """Return whether Babel's strict parser, which refuses wrong grouping, accepts `text`."""
    try:
        with decimal.localcontext(prec=2 * MAX_NUMBER_LENGTH):
            parse_decimal(text, locale, strict=True)
    except NumberFormatError:
        return False
    return True
