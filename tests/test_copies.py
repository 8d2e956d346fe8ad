"""Copies of the book: `new`, `address`, and the installed package outside the clone."""

import os
import shutil
import subprocess
import sys

import nbformat
import pandas as pd
import pytest
import yaml
from conftest import ROOT
from notebook_builders import keep_first_chapter

from helpers.tooling.cli import main
from helpers.tooling.notebooks import has_tag

ADDRESS = "https://github.com/OWNER/REPOSITORY"


def test_student_edition_differs_only_in_solutions(chapter, tmp_path):
    main(["new", str(tmp_path), "--student"])
    original_cells = nbformat.read(chapter, 4).cells
    student_cells = nbformat.read(tmp_path / "chapters" / chapter.name, 4).cells
    for original, student in zip(original_cells, student_cells, strict=True):
        assert (original.source != student.source) == has_tag(original, "solution")


@pytest.mark.parametrize("name", ["notes.txt", ".notes"])
def test_new_never_overwrites(tmp_path, name):
    (tmp_path / name).write_text("existing")
    for target in (tmp_path, tmp_path / name):
        with pytest.raises(SystemExit, match="not empty"):
            main(["new", str(target)])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["existing"]


def test_address_updates_every_file(tmp_path, monkeypatch):
    main(["new", str(tmp_path)])
    shutil.copy(ROOT / "CITATION.cff", tmp_path)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="GitHub"):
        main(["address", f'{ADDRESS}"; x = "'])
    main(["address", f"{ADDRESS}-old"])
    main(["address", f"{ADDRESS}.git", "--branch", "course"])
    assert yaml.safe_load((tmp_path / "CITATION.cff").read_text())["repository-code"] == ADDRESS
    assert "-old" not in (tmp_path / "_config.yml").read_text()
    for path in tmp_path.glob("chapters/*.ipynb"):
        [colab_cell] = [cell for cell in nbformat.read(path, 4).cells if has_tag(cell, "colab")]
        namespace = {}
        exec(colab_cell.source, namespace)
        assert namespace["SOURCE"] == f"git+{ADDRESS}@course"


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_installed_package_works_outside_the_clone(route, tmp_path):
    def run_pip(*arguments):
        offline_options = ["--quiet", "--no-deps", "--no-build-isolation", "--no-index"]
        subprocess.run([sys.executable, "-m", "pip", *arguments, *offline_options], check=True)

    def run_python(*arguments, cwd=tmp_path):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        return subprocess.check_output([sys.executable, *arguments], cwd=cwd, env=environment)

    source = f"git+{ROOT.as_uri()}"
    if route == "wheel":
        run_pip("wheel", ROOT, "--wheel-dir", tmp_path)
        [source] = tmp_path.glob("*.whl")
        assert source.name in (ROOT / "book/setup.md").read_text(encoding="utf-8")
    run_pip("install", source, "--target", tmp_path / "site")
    code = "from helpers.runtime.paths import get_book_source; print(get_book_source())"
    assert run_python("-c", code).decode().startswith(str(tmp_path / "site"))
    command, root = tmp_path / "site/bin/outbreak-signals", tmp_path / "copy"

    weeks = pd.date_range("2020-01-04", periods=30, freq="7D", name="date")
    pd.DataFrame({"cases": [3, 7] * 15}, weeks).to_csv(tmp_path / "cases.csv")
    run_python(command, "bulletin", "--cases=cases.csv", "--out=week")
    assert "25 July 2020 had <strong>7</strong>" in (tmp_path / "week/bulletin.html").read_text()

    run_python(command, "new", root, *(["--student"] if route == "git" else []))
    expected_files = [*ROOT.glob("book/*.md"), *ROOT.glob("chapters/*.ipynb")]
    assert len(list(root.glob("*/*"))) == len(expected_files)
    keep_first_chapter(root)
    if route == "wheel":
        shutil.copy(ROOT / "CITATION.cff", root)
        run_python(command, "address", ADDRESS, cwd=root)
    run_python(command, "build", "--data=practice", cwd=root)
    page = (root / "_build/html/chapters/00_judging_warnings.html").read_text()
    if route == "wheel":
        assert "mybinder.org/v2/gh/OWNER/REPOSITORY/main" in page
        assert "colab.research.google.com/github/OWNER/REPOSITORY/blob/main/chapters/00" in page
    else:
        assert "Your answer here" in page
        assert "Show a solution" not in page
