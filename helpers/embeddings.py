"""One vector for each text, from a pretrained encoder."""

from collections.abc import Iterable

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer

from helpers.data.downloads import UnreachableError
from helpers.runtime.encoders import EncoderUnavailableError, encode_with_cache

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
DISTILBERT = "distilbert/distilbert-base-uncased"
HASHING_ENCODER = "stand-in"  # for simulated data: needs no download, and encodes spelling only


def embed(texts: Iterable[str], model: str = MINILM) -> np.ndarray:
    """Embed each text as the mean of the encoder's vectors for its tokens.

    Vectors are cached on disk. New texts are encoded in a subprocess, which takes a few seconds
    to start and up to 1 GB, so pass many at once.

    Parameters
    ----------
    texts : iterable of str
        At least one text.
    model : str
        A name on the Hugging Face hub, or a directory.

    Returns
    -------
    ndarray of shape (texts, dimensions)
        Rows of unit length, as float32. MiniLM has 384 dimensions.
    """
    if isinstance(texts, str):
        raise TypeError("texts must be a list of strings; got one string.")
    texts = list(texts)
    if not texts:
        raise ValueError("texts must hold at least one string; got none.")
    if invalid := [text for text in texts if not isinstance(text, str)]:
        raise ValueError(f"texts must be strings; got {invalid[0]!r}. Drop the missing values.")

    if model == HASHING_ENCODER:
        vectorizer = HashingVectorizer(analyzer="char_wb", ngram_range=(4, 4), n_features=384)
        return vectorizer.transform(texts).astype("float32").toarray()
    try:
        return encode_with_cache(texts, model)
    except EncoderUnavailableError as error:
        raise UnreachableError(
            f"Cannot load the pretrained model {model}. With a connection, get it with: "
            f"hf download {model}. Without one, set HF_HOME to a copy of the Hugging Face cache "
            f"of a machine that has it. ({error})"
        ) from None
