"""The keyword rule, the tag labels, the classifier and `score`."""

import ast
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import headlines
from helpers.data import downloads, practice, real
from helpers.embeddings import HASHING_ENCODER
from helpers.headlines import classifier, scoring, tags
from helpers.headlines.keywords import KEYWORDS, find_keywords, match_with_spacy
from helpers.runtime import paths


@pytest.fixture(scope="module")
def news():
    return practice.news.load_nyt_headlines().dropna()


@pytest.fixture(scope="module")
def trained_classifier(news):
    articles = tags.select_training_years(news)
    return classifier.train_classifier(
        tags.draw_training_sample(articles, tags.compute_article_closeness(articles)),
        HASHING_ENCODER,
    )


def test_headlines_import_does_not_load_spacy_tensorflow_or_torch():
    code = "import sys, helpers.headlines.keywords, helpers.headlines.archive; print(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", code], text=True, cwd=ROOT)
    module_names = output.split()
    assert "helpers.embeddings" in module_names
    assert not {"tensorflow", "torch", "spacy"} & set(module_names)


def test_find_keywords_matches_whole_tokens_case_insensitively():
    expected = {
        "OUTBREAK!": "outbreak",
        "A New Disease Outbreak’s Toll": "new disease outbreak",
        "Post-Pandemic Travel": "pandemic",
        "Outbreaks Multiply": "",
        "Disease Xenophobia": "",
        "Cholera Spreads": "",
        None: "",
    }
    actual = find_keywords(pd.Series(list(expected), index=[7] * len(expected)))
    assert (list(actual), set(actual.index)) == (list(expected.values()), {7})
    assert find_keywords(pd.Series([], dtype=str)).empty


FRAGMENTS = [
    *KEYWORDS,
    "LOC\u212aDOWN",
    "Patient",
    "ZERO",
    "s",
    " ",
    " ",
    "-",
    "’",
    "\n",
    "\xa0",
    "İ",
]


@settings(max_examples=10)
@given(st.lists(st.lists(st.sampled_from(FRAGMENTS), max_size=5).map("".join), min_size=50))
def test_find_keywords_equals_match_with_spacy(texts):
    assert list(find_keywords(pd.Series(texts))) == match_with_spacy(texts)


def test_closeness_is_the_smoothed_cooccurrence_with_epidemics():
    tag_lists = ["Pox|Epidemics"] * 5 + ["Pox"] * 5 + ["Art|Epidemics"] * 2
    tag_lists += ["Epidemics (Film)", ""]
    table = pd.DataFrame({"tags": tag_lists})
    assert tags.has_tag(table, "Epidemics").sum() == 7
    assert tags.compute_tag_closeness(table).to_dict() == {"Epidemics": 7 / 17, "Pox": 5 / 20}
    expected = [7 / 17] * 5 + [5 / 20] * 5 + [7 / 17] * 2 + [0, 0]
    assert list(tags.compute_article_closeness(table)) == expected


def test_training_sample_weights_sum_to_the_training_period_size(news):
    articles = tags.select_training_years(news)
    sample = tags.draw_training_sample(articles, tags.compute_article_closeness(articles))
    assert sample["date"].max() < pd.Timestamp("2019-11-01")
    assert len(sample) < sample["weight"].sum() == pytest.approx(len(articles))
    assert sample["label"].sum() == tags.has_tag(articles, *practice.news.OLD_DISEASES).sum()


def test_classifier_detects_the_planted_disease_with_few_false_positives(news, trained_classifier):
    test_articles = news[news["date"] >= "2020"]
    is_flagged = (
        trained_classifier.predict_probabilities(test_articles["headline"])
        > trained_classifier.threshold
    )
    assert is_flagged[test_articles["tags"] == practice.news.NEW_TAG].mean() > 0.9
    assert is_flagged[test_articles["tags"] == "Politics"].mean() < 3 * classifier.FALSE_FLAG_RATE


def test_classifier_predicts_the_prevalence_given_random_labels(news):
    rng = np.random.default_rng(0)
    sample = tags.select_training_years(news).sample(1500, random_state=0)
    labels = rng.random(1500) < 0.5
    model = classifier.train_classifier(
        sample.assign(label=labels, weight=np.where(labels, 1, 19)), HASHING_ENCODER
    )
    test_headlines = news["headline"].tail(500)
    assert model.predict_probabilities(test_headlines).mean() == pytest.approx(0.05, abs=0.01)
    adjusted_probabilities = model.predict_probabilities(test_headlines, prevalence=0.3)
    assert adjusted_probabilities.mean() == pytest.approx(0.3, abs=0.04)


def test_score_caches_the_model_and_preserves_input_order(
    tmp_path, monkeypatch, news, trained_classifier
):
    monkeypatch.setenv(paths.CACHE_VARIABLE, str(tmp_path))
    monkeypatch.setattr(real.news, "load_nyt_headlines", lambda: news)
    monkeypatch.setattr(
        classifier,
        "train_classifier",
        partial(classifier.train_classifier, encoder=HASHING_ENCODER),
    )
    texts = ["Grellpox Infects 12 Nurses in Brevia", " ", "Hexley Bank Backs the Merger"]
    scores = headlines.score(pd.Series(texts, index=[9, 3, 5]))
    assert scores[0] > headlines.threshold() > scores[2] > scores[1] == 0
    np.testing.assert_allclose(scores[::2], trained_classifier.predict_probabilities(texts[::2]))

    monkeypatch.setattr(
        classifier, "train_classifier", lambda *_: pytest.fail("The cache was not used.")
    )
    np.testing.assert_array_equal(headlines.score(iter(texts)), scores)


def test_score_does_not_fall_back_to_simulated_data(tmp_path, monkeypatch):
    def raise_unreachable(_files):
        raise downloads.UnreachableError("No connection.")

    monkeypatch.setenv(paths.CACHE_VARIABLE, str(tmp_path))
    monkeypatch.setattr(downloads, "fetch_files", raise_unreachable)
    assert headlines.score([]).shape == (0,)
    with pytest.raises(downloads.UnreachableError):
        headlines.score(["Flu"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["Flu"], "Pass a list"),
        ([pd.DataFrame({"title": ["Flu"]})], "one column"),
        ([["Flu", np.nan]], "Headline 2 is nan"),
        ([["x" * 1001]], "titles only"),
        ([["Flu"] * (scoring.MAX_HEADLINES + 1)], "at most"),
        ([["Flu"], 5], "between 0 and 1"),
    ],
)
def test_score_rejects_invalid_input_before_loading_the_model(arguments, message, monkeypatch):
    monkeypatch.setattr(
        scoring, "_load_classifier", lambda: pytest.fail("The model was module_names.")
    )
    with pytest.raises((TypeError, ValueError), match=message):
        headlines.score(*arguments)


@pytest.mark.parametrize("loader_name", ["load_nyt_headlines", "load_labelled_articles"])
def test_practice_news_have_the_real_columns(real_data, loader_name):
    actual = getattr(practice.news, loader_name)()
    expected = getattr(real.news, loader_name)()
    assert [dtype.kind for dtype in actual.dtypes] == [dtype.kind for dtype in expected.dtypes]
    assert list(actual) == list(expected)
    assert actual.equals(getattr(practice.news, loader_name)())


def test_real_news_loaders_parse_all_rows_and_tags(real_data):
    news = real.news.load_nyt_headlines()
    assert (find_keywords(news["headline"]) != "").sum() == 2348
    label_counts = real.news.load_labelled_articles()["relevant"].value_counts()
    assert label_counts.to_dict() == {True: 319, False: 382}
    raw_table = pd.read_csv(downloads.fetch_file("nyt_headlines", "2020-2.csv"))
    expected_tags = {"|".join(ast.literal_eval(text)) for text in raw_table["keywords"]}
    assert expected_tags <= set(news["tags"])
