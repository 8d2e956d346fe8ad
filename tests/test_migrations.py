"""Copies and result files of format version 1 open in this release."""

import pkgutil
import shutil
import tomllib

import nbformat
import pandas as pd
import pytest
from conftest import ROOT
from notebook_builders import keep_first_chapter, read_displayed_html, write_chapter

from helpers.scores import Estimate
from helpers.tooling.cli import main
from helpers.tooling.migrations import FORMAT_VERSION
from helpers.tooling.migrations.renaming import Renames, rename_references

VERSION_1 = ROOT / "tests/inputs/version_1"
RENAMES = Renames(**tomllib.loads((ROOT / "helpers/tooling/migrations/version_1.toml").read_text()))
CHAPTER = "from helpers.page import Chapter\nchapter = Chapter()\n"


@pytest.fixture
def old_copy(tmp_path, monkeypatch):
    """What `outbreak-signals new` wrote at commit 316eb22."""
    shutil.unpack_archive(VERSION_1 / "copy.tar.xz", tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("context", "source", "expected"),
    [
        (
            "",
            "from helpers.panels import (\n    ahead,\n    windows,\n)  # note",
            "from helpers.panels import make_targets as ahead, windows  # note",
        ),
        (
            "",
            "if x:\n    from helpers.backend import keras, release_memory",
            "if x:\n    import keras\n    from helpers.runtime.backend import release_memory",
        ),
        ("import helpers.scores as s", "s.f1", "s.compute_f1"),
        ("import helpers.scores", "helpers.scores.f1", "helpers.scores.compute_f1"),
        (
            "from helpers import quantiles",
            "y = quantiles.one_case(x)",
            "import helpers.transforms\ny = helpers.transforms.infer_count_unit(x)",
        ),
        (CHAPTER, "%time chapter.say('a')", "%time chapter.show_text('a')"),
        (CHAPTER, "chapter.say(f'{chapter.real}'", "chapter.show_text(f'{chapter.is_real}'"),
        (CHAPTER + "flu = chapter.load.flu", "flu.us_ili()", "flu.load_us_ili()"),
        (
            "from helpers.page import Slider",
            "Slider('k', range(start=1), start=2)",
            "Slider('k', range(start=1), default=2)",
        ),
        (
            "from helpers.headlines import classifier",
            "m.probability(x)",
            "m.predict_probabilities(x)",
        ),
    ],
)
def test_rename_references_rewrites(context, source, expected):
    assert rename_references([context, source], RENAMES)[1] == expected


@pytest.mark.parametrize(
    "source",
    [
        "'scores.f1'  # scores.f1",
        "table.scores.f1",
        "def get_best(scores):\n    return scores.f1.max()",
        "model.probability(x)",
        "!pip install seaborn",
        "from . import sibling",
        "",
    ],
)
def test_rename_references_leaves_other_code_unchanged(source):
    assert rename_references(["from helpers import scores", source], RENAMES)[1] == source


def test_every_new_name_exists():
    instance_attributes = ("helpers.page.Chapter.", "helpers.bulletin.inputs.read_inputs.")
    names = [name for name in RENAMES.names.values() if not name.startswith(instance_attributes)]
    assert len(names) > 100
    for name in names:
        pkgutil.resolve_name(name)


def test_upgrade_keeps_edits_outputs_and_a_backup(old_copy, capsys):
    path = old_copy / "chapters/00_judging_warnings.ipynb"
    notebook = nbformat.read(path, 4)
    output = nbformat.v4.new_output("stream", text="3\n")
    notebook.cells.append(nbformat.v4.new_code_cell("chapter.say(ahead)", outputs=[output]))
    nbformat.write(notebook, path)
    original = path.read_bytes()

    main(["upgrade"])
    upgraded = path.read_bytes()
    last_cell = nbformat.read(path, 4).cells[-1]
    assert (last_cell.source, last_cell.outputs) == ("chapter.show_text(ahead)", [output])
    main(["upgrade"])
    assert capsys.readouterr().out.count("up to date") == 8
    assert path.read_bytes() == upgraded
    assert path.with_suffix(".ipynb.v1").read_bytes() == original


def test_upgrade_never_replaces_a_different_backup(old_copy):
    backup = old_copy / "chapters/00_judging_warnings.ipynb.v1"
    backup.write_text("earlier work")
    with pytest.raises(SystemExit, match="holds another version"):
        main(["upgrade"])
    assert backup.read_text() == "earlier work"


def test_later_format_version_is_refused(tmp_path):
    path = write_chapter(tmp_path, "01_a", "", declaration={"format_version": FORMAT_VERSION + 1})
    with pytest.raises(SystemExit, match="Install a later release"):
        main(["upgrade", str(path)])


def test_build_runs_an_old_chapter_without_changing_its_file(old_copy):
    keep_first_chapter(old_copy)
    path = old_copy / "chapters/00_judging_warnings.ipynb"
    original = path.read_bytes()
    main(["build", "--profile", "quick", "--data", "practice"])
    assert (
        "Show a solution"
        in (old_copy / "_build/html/chapters/00_judging_warnings.html").read_text()
    )
    assert path.read_bytes() == original


@pytest.mark.slow
def test_whole_old_copy_builds_after_upgrade(old_copy):
    main(["upgrade"])
    main(["build", "--profile", "quick", "--data", "practice"])
    assert len(list(old_copy.glob("_build/html/chapters/*.html"))) == 8
    assert "Dengue summaries" in (old_copy / "_build/html/chapters/07_scoreboard.html").read_text()


def test_scoreboard_reads_old_result_files(tmp_path, monkeypatch):
    main(["new", str(tmp_path)])
    shutil.copytree(VERSION_1 / "results", tmp_path / "_build/results")
    monkeypatch.chdir(tmp_path)
    main(["run", "07"])
    markup = read_displayed_html(tmp_path / "_build/executed/07_scoreboard.ipynb")
    scores = pd.read_csv(VERSION_1 / "results/01_search_alarms.csv")
    row = scores.query("model == 'Ours' and metric == 'relative_mae' and horizon == 2").iloc[0]
    assert f"{Estimate(row.value, row.low, row.high)}" in markup
    claims = pd.read_csv(VERSION_1 / "results/01_search_alarms.claims.csv")
    assert all(claim in markup for claim in claims["claim"])
