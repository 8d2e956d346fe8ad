"""The study's labelling rule: a headline is outbreak news if it contains one of 20 phrases."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

KEYWORDS = (
    "outbreak",
    "disease outbreak",
    "epidemic",
    "pandemic",
    "infection disease",
    "virus spreads",
    "unusual illness",
    "mysterious disease",
    "new disease outbreak",
    "quarantine",
    "lockdown",
    "travel restrictions",
    "containment measures",
    "case surge",
    "hospitals overwhelmed",
    "health officials warn",
    "disease x",
    "unknown disease outbreak",
    "patient zero",
    "public health emergency",
)


def match_with_spacy(headlines: Iterable[str]) -> list[str]:
    """Return the longest keyword in each of `headlines`, or "" where there is none."""
    from spacy.lang.en import English
    from spacy.matcher import PhraseMatcher

    nlp = English()
    matcher = PhraseMatcher(nlp.vocab, attr="LOWER")
    matcher.add("outbreak news", [nlp.tokenizer(keyword) for keyword in KEYWORDS])
    longest_keywords = []
    for headline in headlines:
        matches = matcher(nlp.tokenizer(headline), as_spans=True)
        longest_keywords.append(max(matches, key=len).text.lower() if matches else "")
    return longest_keywords


def find_keywords(headlines: pd.Series) -> pd.Series:
    """Apply `match_with_spacy`, but only to headlines that contain a keyword as a substring.

    Parameters
    ----------
    headlines : Series of str
        Missing values are allowed.

    Returns
    -------
    Series of str
        The longest keyword in each headline, or "", on the index of `headlines`.
    """
    keyword_pattern = "|".join(map(re.escape, KEYWORDS))
    has_substring = pc.match_substring_regex(
        pa.array(headlines, pa.large_string()), keyword_pattern, ignore_case=True
    )
    is_candidate = np.asarray(has_substring.fill_null(False))
    keywords = np.full(len(headlines), "", dtype=object)
    keywords[is_candidate] = match_with_spacy(headlines[is_candidate])
    return pd.Series(keywords, headlines.index, dtype=object)
