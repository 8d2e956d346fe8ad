"""The book's headline classifier, trained on first use and cached on disk."""

import inspect
from collections.abc import Iterable

import joblib
import numpy as np
import sklearn

from helpers import embeddings
from helpers.data.real import news
from helpers.headlines import classifier, tags
from helpers.runtime import paths

MAX_HEADLINES = 100_000
MAX_CHARACTERS = 1000


def score(headlines: Iterable[str], prevalence: float | None = None) -> np.ndarray:
    """Predict the probability that each headline is about infectious disease or an outbreak.

    The first call downloads the training data and the encoder, and trains the model.

    Parameters
    ----------
    headlines : iterable of str
        At most 100,000 English headlines, of at most 1,000 characters each.
    prevalence : float, optional
        The expected share of such news in the source, in (0, 1). By default, probabilities are
        calibrated for a general newspaper in an ordinary year.

    Returns
    -------
    ndarray of shape (headline_count,)
        Probabilities, in the order of `headlines`. A blank headline scores 0.

    Raises
    ------
    DataError
        If the training data or the encoder cannot be downloaded.
    TypeError
        If `headlines` is not a one-dimensional collection of strings.
    ValueError
        If `headlines` exceeds a limit, or `prevalence` is outside (0, 1).
    """
    texts = check_headlines(headlines)
    if prevalence is not None and not 0 < prevalence < 1:
        raise ValueError(f"prevalence must be strictly between 0 and 1; got {prevalence!r}.")
    probabilities = np.zeros(len(texts))
    nonblank_indices = [index for index, text in enumerate(texts) if text.strip()]
    if nonblank_indices:
        nonblank_texts = [texts[index] for index in nonblank_indices]
        model = _load_classifier()
        probabilities[nonblank_indices] = model.predict_probabilities(nonblank_texts, prevalence)
    return probabilities


def threshold() -> float:
    """Return the `score` above which a headline is flagged, at the default prevalence."""
    return _load_classifier().threshold


def check_headlines(headlines: Iterable[str]) -> list[str]:
    """Validate the input of `score`.

    Parameters
    ----------
    headlines : iterable of str
        It is consumed once.

    Returns
    -------
    list of str
        The headlines, unchanged.

    Raises
    ------
    TypeError
        If `headlines` is not a one-dimensional collection of strings.
    ValueError
        If there are over `MAX_HEADLINES`, or one is longer than `MAX_CHARACTERS`.
    """
    if isinstance(headlines, str) or getattr(headlines, "ndim", 1) != 1:
        raise TypeError(
            f"headlines must be one-dimensional; got {type(headlines).__name__}. "
            'Pass a list or one column, such as score(["A headline"]).'
        )
    texts = list(headlines)
    if len(texts) > MAX_HEADLINES:
        raise ValueError(f"Got {len(texts):,} headlines. Pass at most {MAX_HEADLINES:,} at a time.")
    for position, text in enumerate(texts, start=1):
        if not isinstance(text, str):
            raise TypeError(f"Headline {position} is {text!r}, not text. Drop the missing values.")
        if len(text) > MAX_CHARACTERS:
            raise ValueError(
                f"Headline {position} has {len(text):,} characters, and the limit is "
                f"{MAX_CHARACTERS:,}. Pass titles only."
            )
    return texts


def _load_classifier() -> classifier.Classifier:
    """Return the cached classifier, and train it on a cache miss."""
    sources = [inspect.getsource(module) for module in (news, tags, classifier, embeddings)]
    cache_key = joblib.hash([*sources, sklearn.__version__])
    memory = joblib.Memory(paths.get_cache_directory() / "models", verbose=0)
    return memory.cache(_train_on_real_headlines)(cache_key)


def _train_on_real_headlines(_cache_key: str) -> classifier.Classifier:
    """Train the classifier. `_cache_key` only invalidates the cache when the code changes."""
    articles = tags.select_training_years(news.load_nyt_headlines())
    sample = tags.draw_training_sample(articles, tags.compute_article_closeness(articles))
    return classifier.train_classifier(sample)
