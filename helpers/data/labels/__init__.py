"""The book's sentence labels. docs/sentence_labels.md has the labelling guideline."""

import hashlib
from pathlib import Path

import pandas as pd


def hash_sentence(sentence: str) -> str:
    """Compute the key that a label file stores instead of the sentence.

    Parameters
    ----------
    sentence : str
        The text as `split_sentences` returns it.

    Returns
    -------
    str
        The first 12 hexadecimal digits of its SHA-256.
    """
    return hashlib.sha256(sentence.encode()).hexdigest()[:12]


def read_labels(part: str) -> pd.DataFrame:
    """Read one label file.

    Parameters
    ----------
    part : {"corpus", "development", "later"}
        Name of the label set.

    Returns
    -------
    DataFrame
        One row per sentence, with the columns report, hash and label (1 for a case sentence).
    """
    return pd.read_csv(Path(__file__).with_name(f"{part}.csv"), dtype={"hash": str})
