"""Execution of chapters, the stamps that skip them, and the pages built from them."""

import json
import shutil
import subprocess
import sys

import nbformat
import pytest
from conftest import ROOT
from nbformat.v4 import new_code_cell
from notebook_builders import write_chapter, write_contents

from helpers.data import downloads
from helpers.tooling.cli import main
from helpers.tooling.errors import ChapterError
from helpers.tooling.runner import Runner


def read_last_output(runner, chapter):
    return nbformat.read(runner.get_executed_path(chapter), 4).cells[-1].outputs[0].text.strip()


def add_reads_results_tag(path):
    path.write_text(path.read_text().replace('"parameters"', '"parameters", "reads-results"'))


@pytest.fixture
def runner(tmp_path, monkeypatch):
    shutil.copy(ROOT / "_config.yml", tmp_path)
    write_contents(tmp_path, "01_a")
    monkeypatch.chdir(tmp_path)
    return Runner(tmp_path, tmp_path / "_build")


def test_chapter_reruns_only_when_an_input_or_output_changes(runner, tmp_path):
    path = write_chapter(tmp_path, "01_a", "print(seed)")
    cases_path = tmp_path / "cases.csv"
    overrides = {"seed": "3", "cases_file": str(cases_path)}
    cases_path.write_text("1")
    assert runner.update_chapter(path, {})
    assert not runner.update_chapter(path, {"seed": 0})
    assert runner.update_chapter(path, overrides)
    assert not runner.update_chapter(path, overrides)
    cases_path.write_text("2")
    assert runner.update_chapter(path, overrides)
    write_chapter(tmp_path, "01_a", "print(seed + 1)")
    assert runner.update_chapter(path, overrides)
    assert read_last_output(runner, path) == "4"
    runner.get_executed_path(path).unlink()
    assert runner.update_chapter(path, overrides)


def test_simulated_chapter_reruns_when_real_data_become_available(runner, tmp_path, monkeypatch):
    report = json.dumps({"data": "simulated", "datasets": []})
    (runner.build_directory / "results").mkdir(parents=True)
    code = f"open('_build/results/01_a.run.json', 'w').write({report!r})"
    path = write_chapter(tmp_path, "01_a", code)
    runner.update_chapter(path, {})
    monkeypatch.setattr(downloads, "should_use_real_data", lambda *_: False)
    assert not runner.update_chapter(path, {})
    monkeypatch.setattr(downloads, "should_use_real_data", lambda *_: True)
    assert runner.update_chapter(path, {})


def test_failed_build_names_chapter_and_cell_and_resumes_there(runner, tmp_path, capsys):
    write_chapter(tmp_path, "01_a", "print(1)")
    write_chapter(tmp_path, "02_b", "share = 1 / 0")
    write_contents(tmp_path, "01_a", "02_b")
    for _ in range(2):
        with pytest.raises(SystemExit, match=r"(?s)02_b failed in code cell 2.*1 / 0.*ZeroDiv"):
            main(["build"])
    assert capsys.readouterr().out.count("01_a: running") == 1


def test_solution_that_fails_its_self_check_stops_the_build(runner, tmp_path):
    path = write_chapter(tmp_path, "01_a", "from helpers.page import check_answer")
    notebook = nbformat.read(path, 4)
    sources = {"solution": "x = 1", "self-check": "check_answer(lambda: x == 2, 'Two.')"}
    for tag, code in sources.items():
        notebook.cells.append(new_code_cell(code, metadata={"tags": [tag]}))
    nbformat.write(notebook, path)
    with pytest.raises(ChapterError, match=r"(?s)fails its check.*x = 1"):
        runner.update_chapter(path, {})


def test_chapter_that_reads_results_reruns_when_they_change(runner, tmp_path):
    path = write_chapter(tmp_path, "07_b", "pass")
    add_reads_results_tag(path)
    assert runner.update_chapter(path, {})
    assert not runner.update_chapter(path, {})
    (runner.build_directory / "results").mkdir()
    (runner.build_directory / "results/07_b_longer_name.csv").write_text("new")
    assert runner.update_chapter(path, {})


def test_chapters_run_in_toc_order_with_result_readers_last(runner, tmp_path):
    for name in ("01_a", "02_b", "07_c", "08_d", "09_unlisted"):
        write_chapter(tmp_path, name, "pass")
    add_reads_results_tag(tmp_path / "chapters/07_c.ipynb")
    write_contents(tmp_path, "02_b", "01_a", "07_c", "08_d")
    assert [path.stem for path in runner.list_notebooks()] == ["02_b", "01_a", "08_d", "07_c"]


def test_find_notebook_prefers_whole_name_then_number(runner, tmp_path):
    for name in ("05_a", "05b_c", "06_d", "06_d_copy"):
        write_chapter(tmp_path, name, "pass")
    actual = [runner.find_notebook(name).stem for name in ("05", "05b", "06_d", "06_d_c")]
    assert actual == ["05_a", "05b_c", "06_d", "06_d_copy"]
    with pytest.raises(ChapterError, match="does not name one chapter"):
        runner.find_notebook("06")


@pytest.mark.parametrize("text", ["root: [unclosed", "format: jb-book\nchapters: 3"])
def test_malformed_toc_gives_a_message(runner, tmp_path, text):
    (tmp_path / "_toc.yml").write_text(text)
    with pytest.raises(SystemExit, match=r"Cannot list the chapters of _toc\.yml"):
        main(["build"])


def test_killed_kernel_error_names_the_cell(runner, tmp_path):
    write_chapter(tmp_path, "01_a", "import os; os._exit(9)")
    with pytest.raises(SystemExit, match=r"(?s)01_a was killed.*memory.*os._exit"):
        main(["run", "01"])


def test_string_parameter_is_passed_verbatim(runner, tmp_path):
    path = write_chapter(tmp_path, "01_a", "print(cases_file)")
    expected = 'Zürich "cases" {x} \\n.csv'
    main(["run", "01", "-p", "cases_file", expected])
    assert read_last_output(runner, path) == expected


@pytest.mark.parametrize(
    ("overrides", "message"), [({"sed": 1}, "no parameter 'sed'"), ({"seed": "x"}, "int")]
)
def test_invalid_parameter_raises(runner, tmp_path, overrides, message):
    with pytest.raises(ChapterError, match=message):
        runner.update_chapter(write_chapter(tmp_path, "01_a", "pass"), overrides)


def test_sphinx_warning_fails_every_build(runner, tmp_path):
    write_chapter(tmp_path, "01_a", "print(1)", text="[broken](nowhere.md)")
    for _ in range(2):
        with pytest.raises(SystemExit, match="Sphinx"):
            main(["build"])


def test_jupyter_book_command_executes_chapters(runner, tmp_path):
    for factor in (7, 9):
        write_chapter(tmp_path, "01_a", f"print(11111 * {factor})")
        code = "from jupyter_book.cli.main import main; main()"
        subprocess.run([sys.executable, "-c", code, "build", "."], check=True)
        page = runner.build_directory / "html/chapters/01_a.html"
        assert str(11111 * factor) in page.read_text()
