"""A calibrated logistic regression on a headline's embedding and character n-grams."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.pipeline import Pipeline, make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, Normalizer, StandardScaler

from helpers.embeddings import MINILM, embed

FALSE_FLAG_RATE = 0.005  # the share of negative headlines that score above the threshold
BATCH_SIZE = 1000  # headlines per prediction call


@dataclass
class Classifier:
    """A trained headline classifier.

    Attributes
    ----------
    encoder : str
        Name of the embedding model.
    model : Pipeline
        Maps headlines to margins.
    calibration : LogisticRegression
        Maps a margin to a probability.
    prevalence : float
        The share of outbreak news for which the probabilities are calibrated.
    threshold : float
        The probability above which a headline is flagged.
    """

    encoder: str
    model: Pipeline
    calibration: LogisticRegression
    prevalence: float
    threshold: float

    def predict_probabilities(
        self, headlines: Iterable[str], prevalence: float | None = None
    ) -> np.ndarray:
        """Predict the probability that each headline is outbreak news.

        Parameters
        ----------
        headlines : iterable of str
            At least one headline.
        prevalence : float, optional
            The expected share of outbreak news, in (0, 1). It defaults to the training prevalence.

        Returns
        -------
        ndarray of shape (headline_count,)
            Probabilities, in the order of `headlines`.
        """
        texts = list(headlines)
        embed(texts, self.encoder)  # one call fills the embedding cache for all batches
        batches = (texts[start : start + BATCH_SIZE] for start in range(0, len(texts), BATCH_SIZE))
        margins = np.concatenate([self.model.decision_function(batch) for batch in batches])
        log_odds = self.calibration.decision_function(margins[:, None])
        if prevalence is not None:  # Bayes' rule: a new prior adds a constant to the log-odds
            log_odds += logit(prevalence) - logit(self.prevalence)
        return expit(log_odds)


def train_classifier(sample: pd.DataFrame, encoder: str = MINILM) -> Classifier:
    """Train and calibrate on `sample`, which has the columns date, headline, label and weight."""
    texts, labels, weights = list(sample["headline"]), sample["label"], sample["weight"]
    embed(texts, encoder)  # one call fills the embedding cache for all folds
    embedder = FunctionTransformer(partial(embed, model=encoder))
    embeddings = make_pipeline(embedder, StandardScaler(with_std=False), Normalizer())
    ngrams = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 5), min_df=2, sublinear_tf=True)
    regression = LogisticRegression(class_weight="balanced", max_iter=300)
    model = make_pipeline(make_union(embeddings, ngrams), regression)

    # Calibrate on each year's margins from a model that was trained on the other years.
    years = sample["date"].dt.year
    margins = cross_val_predict(
        model, texts, labels, groups=years, cv=LeaveOneGroupOut(), method="decision_function"
    )
    calibration = LogisticRegression(tol=1e-8).fit(margins[:, None], labels, sample_weight=weights)

    # Set the threshold so that FALSE_FLAG_RATE of the negative headlines exceed it.
    negative_probabilities = calibration.predict_proba(margins[~labels, None])[:, 1]
    threshold = np.quantile(
        negative_probabilities, 1 - FALSE_FLAG_RATE, weights=weights[~labels], method="inverted_cdf"
    )
    prevalence = float(np.average(labels, weights=weights))
    return Classifier(encoder, model.fit(texts, labels), calibration, prevalence, float(threshold))
