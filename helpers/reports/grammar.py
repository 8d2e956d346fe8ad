"""spaCy's tags, clause counts and word vectors, computed in a subprocess to release memory."""

from typing import NamedTuple

import numpy as np

from helpers.data.spacy_models import load_spacy_model
from helpers.runtime.subprocesses import run_in_subprocess

SPACY_MODEL = "en_core_web_md"
CLAUSE_DEPENDENCIES = {"ROOT", "conj", "ccomp", "advcl", "relcl"}


class Grammar(NamedTuple):
    """The annotations of a list of sentences.

    Attributes
    ----------
    tags : list of list of str
        For each sentence, the Penn Treebank tag of each token.
    clauses : list of int
        For each sentence, the number of verbs that head a clause.
    vectors : dict of str to ndarray
        For each lower-cased token, a vector of shape (300,); zeros if it is out of vocabulary.
    """

    tags: list[list[str]]
    clauses: list[int]
    vectors: dict[str, np.ndarray]


def analyse_grammar(sentences: list[list[str]]) -> Grammar:
    """Tag and parse tokenised sentences.

    Parameters
    ----------
    sentences : list of list of str
        The tokens of each sentence.

    Returns
    -------
    Grammar
        Annotations in the order of `sentences`.

    Raises
    ------
    DataError
        If `SPACY_MODEL` is not installed.
    """
    return run_in_subprocess(_annotate_sentences, sentences)


def _annotate_sentences(sentences: list[list[str]]) -> Grammar:
    from spacy.tokens import Doc, Token

    def is_clause_head(token: Token) -> bool:
        return token.dep_ in CLAUSE_DEPENDENCIES and token.pos_ in ("VERB", "AUX")

    nlp = load_spacy_model(SPACY_MODEL, exclude=["ner", "lemmatizer"])
    docs = list(nlp.pipe((Doc(nlp.vocab, words=tokens) for tokens in sentences), batch_size=64))
    vocabulary = {token.lower_ for doc in docs for token in doc}
    return Grammar(
        tags=[[token.tag_ for token in doc] for doc in docs],
        clauses=[sum(map(is_clause_head, doc)) for doc in docs],
        vectors={word: np.array(nlp.vocab.get_vector(word)) for word in vocabulary},
    )
