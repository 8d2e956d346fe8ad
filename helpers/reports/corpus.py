"""Tables of sentences, with their labels."""

import pandas as pd

from helpers.data.labels import hash_sentence
from helpers.reports.sentences import split_sentences


def make_sentence_table(texts: pd.Series) -> pd.DataFrame:
    """Split reports into a table of sentences.

    Parameters
    ----------
    texts : Series of str
        Report texts, indexed by report ID.

    Returns
    -------
    DataFrame
        One row per distinct sentence of each report, with the columns report and sentence.
    """
    rows = [
        (report_id, sentence.text)
        for report_id, text in texts.items()
        for sentence in split_sentences(text)
    ]
    return pd.DataFrame(rows, columns=["report", "sentence"]).drop_duplicates(ignore_index=True)


def attach_labels(texts: pd.Series, labels: pd.DataFrame) -> pd.DataFrame:
    """Join `labels` to their sentences, on report ID and sentence hash.

    Parameters
    ----------
    texts : Series of str
        Report texts, indexed by report ID.
    labels : DataFrame
        The columns report, hash and label.

    Returns
    -------
    DataFrame
        The rows of `labels`, with the columns report, sentence and label.

    Raises
    ------
    LookupError
        If a hash matches no sentence of its report.
    """
    sentences = make_sentence_table(texts[labels["report"].unique()])
    sentences["hash"] = sentences["sentence"].map(hash_sentence)
    table = labels.merge(sentences, how="left", on=["report", "hash"], validate="one_to_one")
    if unmatched_count := table["sentence"].isna().sum():
        raise LookupError(
            f"{unmatched_count} hashes in labels match no sentence in texts: "
            "the texts or the sentence splitter have changed."
        )
    return table[["report", "sentence", "label"]]
