"""Requirements for every notebook, checked on the copy that papermill executed."""

import html
import json
import re
import subprocess
import sys

import nbformat
import numpy as np
import pandas as pd
import pytest
from conftest import ROOT

from helpers.page.records import NO_VERDICT, read_replications
from helpers.runtime.contents import METADATA_KEY
from helpers.scores import Estimate
from helpers.tooling.migrations import FORMAT_VERSION
from helpers.tooling.notebooks import has_tag

COLUMNS = "dataset protocol role model variant metric horizon value low high data profile seed"


def find_cells(notebook, tag):
    return [cell for cell in notebook.cells if has_tag(cell, tag)]


def read_outputs(build_directory, chapter):
    notebook = nbformat.read(build_directory / "executed" / chapter.name, 4)
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def read_displayed_text(build_directory, chapter, mime_type):
    outputs = read_outputs(build_directory, chapter)
    return [output.data[mime_type] for output in outputs if mime_type in output.get("data", {})]


def read_claims(build_directory, study):
    return pd.read_csv(build_directory / "results" / f"{study.stem}.claims.csv")


def test_notebook_has_standard_structure(chapter):
    notebook = nbformat.read(chapter, 4)
    code_cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    reference = nbformat.read(ROOT / "chapters/01_search_alarms.ipynb", 4)
    assert notebook.metadata[METADATA_KEY]["format_version"] == FORMAT_VERSION
    assert code_cells[0].source == find_cells(reference, "colab")[0].source
    assert [code_cells[1]] == find_cells(notebook, "parameters")
    assert re.findall(r"(?m)^(\w+) =", code_cells[1].source)[:3] == ["profile", "seed", "data"]
    assert not any(cell.outputs for cell in code_cells)
    assert max(len(cell.source.splitlines()) for cell in code_cells) <= 30
    assert not any("```{" in cell.source for cell in notebook.cells)  # Jupyter shows MyST raw


def test_notebook_names_itself_by_its_file_stem(chapter):
    sources = "".join(cell.source for cell in nbformat.read(chapter, 4).cells)
    assert set(re.findall(r'Chapter\(\s*"(\w+)"', sources)) == {chapter.stem}


def test_exercise_is_followed_by_solution_and_self_check(lesson):
    sequence = ("exercise", "solution", "self-check")
    cells = nbformat.read(lesson, 4).cells
    tags = [tag for cell in cells for tag in cell.metadata.get("tags", []) if tag in sequence]
    assert len(tags) >= 15
    assert tags == [*sequence] * (len(tags) // 3)


def test_self_check_fails_when_blank_and_passes_with_solution(build_directory, lesson):
    notebook = nbformat.read(build_directory / "executed" / lesson.name, 4)
    blank_messages, solved_messages = (
        ["".join(output.text for output in cell.outputs) for cell in find_cells(notebook, tag)]
        for tag in ("blank", "self-check")
    )
    assert len(blank_messages) == len(solved_messages) >= 5
    assert all(text.startswith("Not yet: define `") for text in blank_messages), blank_messages
    assert set(solved_messages) == {"✓ Correct.\n"}


def test_first_cell_installs_only_on_colab(chapter, tmp_path, monkeypatch):
    [cell] = find_cells(nbformat.read(chapter, 4), "colab")
    commands = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(subprocess, "run", lambda command, **_: commands.append(command))
    exec(cell.source, {})
    assert commands == []

    monkeypatch.setitem(sys.modules, "google.colab", object())
    with pytest.raises(RuntimeError, match="Upload"):
        exec(cell.source, {})
    (tmp_path / "outbreak_signals-1-py3-none-any.whl").touch()
    exec(cell.source, {})
    assert str(commands[0][-1]).endswith(".whl")


def test_notebook_emits_no_warnings(build_directory, chapter):
    outputs = read_outputs(build_directory, chapter)
    logs = [output.text for output in outputs if output.get("name") == "stderr"]
    assert [text for text in logs if "Warning" in text] == []


def test_simulated_data_are_marked(build_directory, chapter):
    assert "simulated data" in read_displayed_text(build_directory, chapter, "text/markdown")[0]
    fragments = read_displayed_text(build_directory, chapter, "text/html")
    assert all("Simulated data" in fragment for fragment in fragments)


def test_simulated_data_give_no_verdict(build_directory, study):
    assert set(read_claims(build_directory, study)["verdict"]) == {NO_VERDICT}


def test_figures_have_alt_text(build_directory, chapter):
    outputs = read_outputs(build_directory, chapter)
    figures = [output for output in outputs if "image/png" in output.get("data", {})]
    assert figures
    assert all(len(figure.metadata["image/png"]["alt"]) > 30 for figure in figures)


def test_each_control_input_changes_the_table(build_directory, chapter):
    """The build called each control's function for every combination of values."""
    markup = "".join(read_displayed_text(build_directory, chapter, "text/html"))
    payloads = re.findall(r'<script type="application/json">(.*?)</script>', markup)
    assert payloads
    for payload in map(json.loads, payloads):
        shape = [len(spec["values"]) for spec in payload["inputs"]]
        hashes = np.array([hash(tuple(state[1:])) for state in payload["states"]]).reshape(shape)
        for axis, spec in enumerate(payload["inputs"]):
            assert (np.diff(hashes, axis=axis) != 0).any(), spec["label"]


def test_study_writes_result_files(build_directory, study):
    scores = pd.read_csv(build_directory / "results" / f"{study.stem}.csv")
    assert list(scores) == COLUMNS.split()
    assert set(scores["data"]) == {"simulated"}
    assert set(scores["role"]) == {"baseline", "study", "ours"}
    report = json.loads((build_directory / "results" / f"{study.stem}.run.json").read_text())
    assert min(report["seconds"], report["peak_memory_mb"]) > 0


def test_scoreboard_shows_each_claim_with_its_estimate(build_directory, study):
    scoreboard = ROOT / "chapters/07_scoreboard.ipynb"
    markup = "".join(read_displayed_text(build_directory, scoreboard, "text/html"))
    rows = re.findall(r"(?s)<tr>.*?</tr>", html.unescape(markup))
    for claim in read_claims(build_directory, study).itertuples():
        expected = Estimate(claim.value, claim.low, claim.high)
        actual = "".join(row for row in rows if claim.claim in row and claim.measure in row)
        assert f"{expected}" in actual or f"{expected:.3f}" in actual


def test_welcome_page_links_to_each_chapter_in_its_table(build_directory, chapter):
    page = (build_directory / "html/book/welcome.html").read_text(encoding="utf-8")
    assert re.search(rf'<td><p><a [^>]*href="../chapters/{chapter.stem}.html"', page)


def test_each_claim_has_recorded_runs(build_directory, study):
    """After adding or renaming a claim, run `make replicate`."""
    recorded_claims = read_replications().query("chapter == @study.stem")["claim"]
    assert set(read_claims(build_directory, study)["claim"]) == set(recorded_claims)


def test_stored_forecasts_reproduce_recorded_scores(build_directory):
    forecasts = pd.read_parquet(build_directory / "results/01_search_alarms.parquet")
    forecasts = forecasts.query("protocol == 'strict' and horizon == 2")
    mae = (forecasts["forecast"] - forecasts["truth"]).abs().groupby(forecasts["model"]).mean()
    scores = pd.read_csv(build_directory / "results/01_search_alarms.csv")
    actual = scores.query("metric == 'relative_mae' and horizon == 2").set_index("model")["value"]
    assert actual.to_dict() == pytest.approx((mae / mae["Persistence"]).to_dict())
