import os
import shutil
from pathlib import Path

import nbformat
import pytest
from hypothesis import settings
from nbformat.v4 import new_code_cell
from playwright.sync_api import sync_playwright

from helpers.data import downloads
from helpers.runtime.backend import configure_tensorflow
from helpers.runtime.contents import list_chapters
from helpers.tooling.cli import main
from helpers.tooling.copies import remove_solutions
from helpers.tooling.notebooks import has_tag

ROOT = Path(__file__).parent.parent

for variable in ("OMP_NUM_THREADS", "TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS"):
    os.environ.setdefault(variable, "1")  # each worker has one core
configure_tensorflow()

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_generate_tests(metafunc):
    """Parametrise `chapter`, `lesson` (any but the scoreboard) and `study` with notebook paths."""
    entries = list_chapters(ROOT)
    entries_by_argument = {
        "chapter": entries,
        "lesson": [entry for entry in entries if "signal" in entry.declaration],
        "study": [entry for entry in entries if entry.is_study],
    }
    for argument, selected in entries_by_argument.items():
        if argument in metafunc.fixturenames:
            paths = [entry.path for entry in selected]
            metafunc.parametrize(argument, paths, ids=[path.stem for path in paths])


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Give one worker the tests that need the built book, and the other worker the rest."""
    for item in items:
        group = "book" if "build_directory" in item.fixturenames else "rest"
        item.add_marker(pytest.mark.xdist_group(group))


def insert_unsolved_exercises(path):
    """Put the student edition's exercises before the solved ones, so that one run tests both."""
    notebook = nbformat.read(path, 4)
    student_cells = remove_solutions(nbformat.read(path, 4)).cells
    first_index = next(
        (index for index, cell in enumerate(student_cells) if has_tag(cell, "exercise")),
        len(student_cells),
    )
    notebook.cells[first_index:first_index] = [
        new_code_cell(
            cell.source,
            metadata={
                "tags": ["remove-cell", "blank" if has_tag(cell, "self-check") else "answer"]
            },
        )
        for cell in student_cells[first_index:]
        if cell.cell_type == "code"
    ]
    nbformat.write(notebook, path)


@pytest.fixture(scope="session")
def build_directory(tmp_path_factory):
    """The `_build` of a copy of the whole book, on the quick profile and practice data."""
    root = tmp_path_factory.mktemp("book")
    main(["new", str(root)])
    for path in root.glob("chapters/*.ipynb"):
        insert_unsolved_exercises(path)
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.chdir(root)
        main(["build", "--profile", "quick", "--data", "practice"])
    return root / "_build"


@pytest.fixture(scope="session")
def browser():
    names = [os.environ.get("CHROMIUM"), "chromium", "chromium-browser", "google-chrome"]
    executable = next(filter(None, map(shutil.which, filter(None, names))), None)
    if executable is None and not os.environ.get("CI"):
        pytest.skip("Install Chromium, or set CHROMIUM to its path, to run the browser tests.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def real_data():
    if not os.environ.get(downloads.MIRROR_VARIABLE):
        pytest.skip(f"Set {downloads.MIRROR_VARIABLE} to run the tests on real data.")
    return os.environ[downloads.MIRROR_VARIABLE]
