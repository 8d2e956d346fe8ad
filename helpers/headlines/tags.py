"""Training labels from a newspaper's subject tags, and a sample that is cheap to embed."""

import numpy as np
import pandas as pd

TRAINING_END_DATE = "2019-10-31"  # the rest of 2019 is held out to tune and validate an alarm
NEAR, CLOSE = 0.005, 0.1  # minimum closeness of each stratum; "close" is the positive class
SAMPLE_SIZES = {"far": 3500, "near": 1500}
MIN_COOCCURRENCE_COUNT = 3
SMOOTHING_COUNT = 10  # added to the denominator, to shrink the closeness of rare tags


def has_tag(news: pd.DataFrame, *tags: str) -> pd.Series:
    """Test which articles have at least one of `tags`.

    Parameters
    ----------
    news : DataFrame
        Articles, with a column tags that joins each article's tags by "|".
    *tags : str
        Tags to match exactly.

    Returns
    -------
    Series of bool
        On the index of `news`.
    """
    delimited_tags = "|" + news["tags"] + "|"
    masks = [delimited_tags.str.contains(f"|{tag}|", regex=False) for tag in tags]
    return pd.concat(masks, axis=1).any(axis=1)


def select_training_years(news: pd.DataFrame) -> pd.DataFrame:
    """Select the articles up to `TRAINING_END_DATE`.

    Parameters
    ----------
    news : DataFrame
        Articles, with the columns date and headline.

    Returns
    -------
    DataFrame
        Those rows of `news`, without missing or duplicate headlines.
    """
    training_articles = news[news["date"] <= TRAINING_END_DATE]
    return training_articles.dropna(subset="headline").drop_duplicates("headline")


def compute_tag_closeness(news: pd.DataFrame) -> pd.Series:
    """Compute each tag's closeness: the smoothed share of its articles also tagged "Epidemics".

    Parameters
    ----------
    news : DataFrame
        Articles with a unique index and the column tags.

    Returns
    -------
    Series of float
        Closeness in [0, 1), indexed by tag, descending. It omits tags that occur with "Epidemics"
        fewer than `MIN_COOCCURRENCE_COUNT` times.
    """
    tags = news["tags"].str.split("|").explode()
    is_epidemic_by_tag = has_tag(news, "Epidemics")[tags.index].groupby(tags.to_numpy())
    cooccurrence_counts = is_epidemic_by_tag.sum()
    closeness = cooccurrence_counts / (is_epidemic_by_tag.size() + SMOOTHING_COUNT)
    return closeness[cooccurrence_counts >= MIN_COOCCURRENCE_COUNT].sort_values(ascending=False)


def compute_article_closeness(news: pd.DataFrame) -> pd.Series:
    """Compute each article's closeness: the maximum over its tags.

    Parameters
    ----------
    news : DataFrame
        Articles with a unique index and the column tags.

    Returns
    -------
    Series of float
        Closeness in [0, 1), with the index labels of `news`.
    """
    tags = news["tags"].str.split("|").explode()
    return tags.map(compute_tag_closeness(news)).fillna(0).groupby(level=0).max()


def draw_training_sample(news: pd.DataFrame, closeness: pd.Series, seed: int = 0) -> pd.DataFrame:
    """Draw a stratified sample: every close article, and `SAMPLE_SIZES` of the near and far ones.

    Parameters
    ----------
    news : DataFrame
        Articles, with the columns date and headline.
    closeness : Series of float
        Each article's closeness, which `NEAR` and `CLOSE` divide into the three strata.
    seed : int
        Seed of the shuffle.

    Returns
    -------
    DataFrame
        The columns date, headline, label (True for close articles) and weight (the number of
        articles that the row represents).
    """
    strata = pd.cut(
        closeness, [-np.inf, NEAR, CLOSE, np.inf], right=False, labels=["far", "near", "close"]
    )
    shuffled_articles = news.assign(stratum=strata).sample(frac=1, random_state=seed)
    samples = []
    for stratum, articles in shuffled_articles.groupby("stratum", observed=True):
        sample = articles.head(SAMPLE_SIZES.get(stratum, len(articles)))
        samples.append(sample.assign(label=stratum == "close", weight=len(articles) / len(sample)))
    return pd.concat(samples)[["date", "headline", "label", "weight"]]
