"""Summarise a report by the sentences that count its cases: a logistic regression on cues."""

import math
import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MultiLabelBinarizer

from helpers.reports.kinds import classify_quantities
from helpers.reports.sentences import split_sentences
from helpers.reports.text import check_text

WEIGHTS_PATH = Path(__file__).with_name("weights.csv")
FEATURE_SCALE = 3  # scaling the inputs by 3 weakens the default L2 penalty by a factor of 9


class ScoredSentence(NamedTuple):
    """A sentence at ``text[start:end]`` of its report, with its score."""

    text: str
    score: float  # the probability that it is a case sentence
    start: int
    end: int


def summarise(text: str, threshold: float = 0.5) -> list[ScoredSentence]:
    """Select the case sentences of a report.

    Parameters
    ----------
    text : str
        An English report.
    threshold : float
        Minimum score, from 0 to 1. A threshold of 0 keeps every sentence.

    Returns
    -------
    list of ScoredSentence
        In text order. Each has ``text``, ``score`` (the probability that it is a case sentence),
        and the character offsets ``start`` and ``end``.

    Raises
    ------
    ReportError
        If `text` has over 200,000 characters or is not English.
    ValueError
        If `threshold` is outside [0, 1].
    """
    if not 0 <= threshold <= 1:
        raise ValueError(f"threshold must be a probability from 0 to 1; got {threshold!r}.")
    scored_sentences = (
        ScoredSentence(sentence, predict_probability(sentence, load_weights()), start, end)
        for sentence, start, end in split_sentences(check_text(text))
    )
    return [sentence for sentence in scored_sentences if sentence.score >= threshold]


def extract_cues(sentence: str) -> set[str]:
    """Return the cues of `sentence`: how the rules classify its numbers, and the nearby words."""
    cues = {"always"}  # its weight is the intercept
    numbers = classify_quantities(sentence)
    for number, kind, _ in numbers:
        cues.add("a count" if kind else "another number")
        words_before = _split_words(sentence[max(0, number.start - 60) : number.start])[-2:]
        words_after = _split_words(sentence[number.end : number.end + 60])[:3]
        cues |= {f"before a number: {word}" for word in words_before}
        cues |= {f"after a number: {word}" for word in words_after}
    if numbers:
        cues |= {f"with a number: {word}" for word in _split_words(sentence)}
    return cues


def fit_weights(sentences: Iterable[str], labels: Iterable[int]) -> dict[str, float]:
    """Fit a logistic regression on the cues of labelled sentences.

    Parameters
    ----------
    sentences : iterable of str
        Training sentences.
    labels : iterable of int
        For each sentence, 1 if it is a case sentence, else 0.

    Returns
    -------
    dict of str to float
        The weight of each cue, in log-odds.
    """
    encoder = MultiLabelBinarizer(sparse_output=True)
    cue_sets = [extract_cues(sentence) for sentence in sentences]
    features = FEATURE_SCALE * encoder.fit_transform(cue_sets)
    model = LogisticRegression(fit_intercept=False, tol=1e-6, max_iter=1000)
    model.fit(features, list(labels))
    return dict(zip(encoder.classes_, FEATURE_SCALE * model.coef_[0], strict=True))


def predict_probability(sentence: str, weights: Mapping[str, float]) -> float:
    """Score one sentence.

    Parameters
    ----------
    sentence : str
        One English sentence.
    weights : mapping of str to float
        From `fit_weights` or `load_weights`. A cue that is absent has weight 0.

    Returns
    -------
    float
        The probability that `sentence` is a case sentence.
    """
    return float(expit(math.fsum(weights.get(cue, 0) for cue in extract_cues(sentence))))


@cache
def load_weights() -> dict[str, float]:
    """Load the cue weights that ``python -m helpers.reports.refit`` fitted on WHO's reports."""
    return pd.read_csv(WEIGHTS_PATH, index_col="cue")["weight"].to_dict()


def _split_words(text: str) -> list[str]:
    return re.findall(r"[a-z]{2,}", text.lower())
