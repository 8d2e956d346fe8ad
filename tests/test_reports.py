"""Sentence splitting, summaries, report files, labels and the paste box."""

import subprocess
import sys

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from helpers.data import practice, real
from helpers.page.paste import create_paste_box
from helpers.reports import ReportError, extract_counts, read_report, split_sentences, summarise
from helpers.reports.corpus import attach_labels
from helpers.reports.grammar import analyse_grammar
from helpers.reports.refit import refit_weights
from helpers.reports.summary import load_weights
from helpers.reports.text import MAX_BYTES, MAX_CHARACTERS

CASE_SENTENCES = ["São Paulo has reported 1 204 cases since May.", "Three patients have died."]
REPORT = (
    f"Dengue update\n\n{CASE_SENTENCES[0]} Teams sprayed 300 houses on 12 May. "
    f"{CASE_SENTENCES[1]}\n"
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See No. 4 for approx. 30 more. It rose.", ["See No. 4 for approx. 30 more.", "It rose."]),
        (
            "It began in 2004.Two died (4%).The end.",
            ["It began in 2004.", "Two died (4%).", "The end."],
        ),
        (
            "Dr. Ae found 1.5 million. Pots, etc. The end.",
            ["Dr. Ae found 1.5 million.", "Pots, etc.", "The end."],
        ),
        ("Advice\r\nUse nets.\n- one\n- two", ["Advice", "Use nets.", "- one", "- two"]),
        (
            "The ministry has now reported a grand total of\n412 cases. It rose.",
            ["The ministry has now reported a grand total of 412 cases.", "It rose."],
        ),
        (" \n * \n", []),
    ],
)
def test_split_sentences_finds_boundaries(text, expected):
    assert [sentence.text for sentence in split_sentences(text)] == expected


@given(st.text("aB1 .\n\r\t\xa0)!-é", max_size=60))
def test_split_sentences_preserves_offsets_and_alphanumeric_characters(text):
    sentences = split_sentences(text)
    for sentence in sentences:
        assert " ".join(text[sentence.start : sentence.end].split()) == sentence.text
    joined_text = "".join(sentence.text for sentence in sentences)
    assert list(filter(str.isalnum, joined_text)) == list(filter(str.isalnum, text))


def test_summarise_returns_case_sentences_in_order():
    summary = summarise(REPORT)
    assert [sentence.text for sentence in summary] == CASE_SENTENCES
    assert [REPORT[sentence.start : sentence.end] for sentence in summary] == CASE_SENTENCES
    assert all(0.5 <= sentence.score <= 1 for sentence in summary)
    assert len(summarise(REPORT, threshold=0)) == 4
    with pytest.raises(ValueError, match="from 0 to 1"):
        summarise(REPORT, threshold=50)


@pytest.mark.parametrize("function", [summarise, extract_counts])
def test_text_validation_accepts_empty_and_rejects_oversized_or_non_english_input(function):
    assert function("") == function(" \n ") == []
    with pytest.raises(ReportError, match="limit is 200,000"):
        function("a" * (MAX_CHARACTERS + 1))
    for text in ("Se notificaron 45 casos de dengue.", "Il y a 12 cas à Paris.", "登革热病例45例"):
        with pytest.raises(ReportError, match="English"):
            function(text)
    with pytest.raises(TypeError, match="string"):
        function(None)
    assert function("Tuvalu 3 cases, Fiji 2 cases, Samoa 9 cases")  # proper names pass as English


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_read_report_decodes_common_encodings(tmp_path, encoding):
    path = tmp_path / "report.txt"
    path.write_bytes(REPORT.replace("\n", "\r\n").encode(encoding))
    assert [sentence.text for sentence in summarise(read_report(path))] == CASE_SENTENCES


def test_read_report_strips_html_navigation_and_scripts(tmp_path):
    markup = "<nav>9 cases</nav><script>8 cases</script><h1>Week 3</h1><p><b>12</b> cases, 1 death"
    path = tmp_path / "report.html"
    path.write_text(markup)
    assert [count.value for count in extract_counts(read_report(path))] == [12, 1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no text"),
        (b"%PDF-1.7", "not plain"),
        (b"PK\3\4\0\0", "not plain"),
        (b"a" * (MAX_BYTES + 1), "over 5 MB"),
    ],
    ids=["empty", "pdf", "docx", "oversized"],
)
def test_read_report_error_names_the_invalid_file(tmp_path, content, message):
    (tmp_path / "report.txt").write_bytes(content)
    with pytest.raises(ReportError, match=rf"report\.txt.*{message}"):
        read_report(tmp_path / "report.txt")
    with pytest.raises(ReportError, match=r"missing\.txt"):
        read_report(tmp_path / "missing.txt")


def test_paste_box_highlights_the_summary_and_escapes_html():
    text_area, threshold_slider, output = create_paste_box().children
    text_area.value = f"<b>Nets</b> are on the way. {CASE_SENTENCES[1]}"
    assert (
        f"&lt;b&gt;Nets&lt;/b&gt; are on the way. <mark>{CASE_SENTENCES[1]}</mark>" in output.value
    )
    assert "<td>deaths</td>" in output.value
    threshold_slider.value = 0
    assert output.value.count("<mark>") == 2
    text_area.value = "Se notificaron 45 casos de dengue."
    assert "English" in output.value


def test_grammar_import_does_not_load_spacy_tensorflow_or_torch():
    code = "import sys, helpers.reports.grammar;"
    code += "print({'spacy', 'tensorflow', 'torch'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_analyse_grammar_returns_tags_clause_counts_and_vectors():
    grammar = analyse_grammar(
        [["Two", "patients", "died"], ["He", "left", "because", "it", "rained"]]
    )
    assert grammar.tags[0] == ["CD", "NNS", "VBD"]
    assert grammar.clauses == [1, 2]
    assert grammar.vectors["patients"].shape == (300,)


def test_attach_labels_raises_on_an_unmatched_hash():
    texts, labels = practice.who.load_reports()["text"], practice.who.load_labels("corpus")
    assert attach_labels(texts, labels)["label"].equals(labels["label"])
    with pytest.raises(LookupError, match="splitter"):
        attach_labels(texts.str.replace("Simulated", "Invented"), labels)


def test_label_sets_are_complete_and_disjoint(real_data):
    reports = real.who.load_reports()
    seen_report_ids = set()
    for part in ("corpus", "development", "later"):
        table = attach_labels(reports["text"], real.who.load_labels(part))
        for report_id, report_rows in table.groupby("report"):
            expected = {sentence.text for sentence in split_sentences(reports["text"][report_id])}
            assert set(report_rows["sentence"]) == expected
            assert report_id not in seen_report_ids
            assert reports["date"][report_id].year < 2020
            seen_report_ids.add(report_id)


def test_practice_reports_have_the_real_columns(real_data):
    assert list(practice.who.load_reports()) == list(real.who.load_reports())
    assert list(practice.who.load_coded_reports()) == list(real.who.load_coded_reports())


def test_stored_weights_match_a_refit(real_data):
    assert load_weights() == pytest.approx(refit_weights().to_dict(), abs=0.01)


def test_recorded_scores_match_the_recorded_predictions(build_directory):
    predictions = pd.read_parquet(build_directory / "results/05_dengue_summaries.parquet")
    scores = pd.read_csv(build_directory / "results/05_dengue_summaries.csv")
    indexed_predictions = predictions.set_index(["dataset", "protocol", "model"]).sort_index()
    for score in scores.query("metric == 'macro_f1'").itertuples():
        model_rows = indexed_predictions.loc[score.dataset, score.protocol, score.model]
        expected = f1_score(model_rows["truth"] == 1, model_rows["score"] > 0.5, average="macro")
        assert score.value == pytest.approx(expected)
    totals = predictions.query("dataset == 'who_totals' and stated == True")
    expected_accuracy = (totals["picked"] == totals["truth"]).groupby(totals["model"]).mean()
    actual_accuracy = scores.query("dataset == 'who_totals'").set_index("model")["value"]
    assert actual_accuracy.to_dict() == pytest.approx(expected_accuracy.to_dict())
    assert actual_accuracy["Ours"] == 1  # every planted total is picked over the historical counts
