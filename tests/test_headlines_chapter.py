"""The headline chapter's networks, text control and actual results."""

from typing import NamedTuple

import nbformat
import numpy as np
import pandas as pd
import pytest
from conftest import ROOT
from sklearn.metrics import f1_score

from helpers.page import Choice, Text, charts
from helpers.page.controls import Controls

CHAPTER = "04_headline_attention"


@pytest.mark.parametrize("architecture", ["LSTM", "BiLSTM", "BiLSTM + attention", "Transformer"])
def test_padding_does_not_change_predictions(architecture):
    namespace = {"NamedTuple": NamedTuple, "MAX_LENGTH": 100, "VOCABULARY_SIZE": 50}
    for cell in nbformat.read(ROOT / f"chapters/{CHAPTER}.ipynb", 4).cells:
        if "network" in cell.metadata.get("tags", []):
            exec(cell.source, namespace)
    trimming_model = namespace["network"](namespace["Design"](architecture))
    namespace["trim"] = lambda token_ids: token_ids
    padded_model = namespace["network"](namespace["Design"](architecture))

    rng = np.random.default_rng(0)
    [embedding] = [layer for layer in trimming_model.layers if layer.name.startswith("embedding")]
    embedding.set_weights([rng.normal(size=(50, 128))])  # amplifies any padding leak
    padded_model.set_weights(trimming_model.get_weights())
    token_ids = rng.integers(1, 50, (3, 100)) * (np.arange(100) < [[1], [5], [12]])
    expected = np.concatenate([trimming_model(row[None]) for row in token_ids])
    assert np.ptp(expected) > 1e-3
    np.testing.assert_allclose(trimming_model(token_ids), expected, atol=1e-5)
    np.testing.assert_allclose(padded_model(token_ids), expected, atol=1e-5)


def test_text_input_is_in_the_widget_but_not_in_the_static_page():
    def compute_view(selected, entered=""):
        return pd.DataFrame({"date": ["2020-01-01"], "Line": [1]}), entered or selected

    inputs = {"selected": Choice("Headline", ["First", "Second"]), "entered": Text("Your own")}
    control = Controls(compute_view, charts.make_line_chart(["Line"], "Cases"), "A line.", inputs)
    assert "Second" in control.render_static_html()
    assert "Your own" not in control.render_static_html()
    input_row, figure = control.create_widget().children
    input_row.children[1].value = "<b>Flu</b>"
    assert "&lt;b&gt;Flu" in figure.value


def test_recorded_2020_f1_scores_match_the_recorded_predictions(build_directory):
    predictions = pd.read_parquet(build_directory / f"results/{CHAPTER}.parquet")
    predictions = predictions.query("dataset == 'nyt_2020'")
    expected = {
        model: f1_score(group["truth"], group["flagged"])
        for model, group in predictions.groupby("model")
    }
    scores = pd.read_csv(build_directory / f"results/{CHAPTER}.csv")
    actual = scores.query("dataset == 'nyt_2020' and metric == 'f1'").set_index("model")
    assert actual["value"].to_dict() == pytest.approx(expected)
    assert list(actual.query("role == 'ours'").index) == ["Ours"]
    assert actual.loc["Ours", "value"] > actual.loc["Keyword rule", "value"]  # a planted effect
