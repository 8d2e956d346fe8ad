"""A chapter is declared by its notebook and its line in `_toc.yml`."""

import shutil

from conftest import ROOT
from notebook_builders import read_displayed_html, write_chapter, write_contents

from helpers.runtime.contents import list_chapters
from helpers.tooling.cli import main

# Every study is a copy of one notebook, so all pass the same name to `Chapter`.
STUDY_CODE = """
from helpers.page import Chapter
from helpers.scores import Estimate

chapter = Chapter("05_original", profile, seed, "practice", datasets=[])
estimate = Estimate({value}, 0.01, 0.99)
for role, model in [("baseline", "Copy"), ("study", "Network"), ("ours", "Ours")]:
    chapter.results.record_score(estimate, "measles", "strict", role, model, "mae")
chapter.results.record_claim("The network wins", "MAE", estimate, below=1)
chapter.write_results()
"""
COMPARISON = {
    "query": "metric == 'mae'",
    "axis_label": "MAE",
    "better": "lower",
    "baseline": "Copy",
    "study": "Network",
}


def test_list_chapters_follows_sections_and_globs(tmp_path):
    for name in ("00_start", "05b_measles_waves", "10_x", "10_y", "notes"):
        write_chapter(tmp_path, name, "pass")
    (tmp_path / "_toc.yml").write_text(
        "format: jb-book\nroot: book/welcome\nchapters:\n"
        "  - file: chapters/05b_measles_waves.ipynb\n"
        "    sections: [{file: chapters/00_start, title: Begin here}]\n"
        "  - glob: chapters/10_*\n"
    )
    actual = [entry.title for entry in list_chapters(tmp_path)]
    assert actual == ["5b. Measles waves", "Begin here", "10. X", "10. Y"]


def test_every_notebook_of_the_book_is_listed():
    assert {entry.path for entry in list_chapters(ROOT)} == set(ROOT.glob("chapters/*.ipynb"))


def test_scoreboard_shows_new_chapters_by_their_whole_name(tmp_path, monkeypatch):
    values = {"05_original": 0.11, "05b_measles": 0.22, "08_later": 0.33}
    for name, value in values.items():
        code = STUDY_CODE.format(value=value)
        write_chapter(tmp_path, name, code, declaration={"comparison": COMPARISON})
    write_chapter(tmp_path, "09_claims_only", STUDY_CODE.format(value=0.44))
    shutil.copy(ROOT / "chapters/07_scoreboard.ipynb", tmp_path / "chapters")
    shutil.copy(ROOT / "_config.yml", tmp_path)
    write_contents(
        tmp_path, "05_original", "05b_measles", "07_scoreboard", "08_later", "09_claims_only"
    )
    monkeypatch.chdir(tmp_path)
    main(["build", "--data", "practice"])

    tables = read_displayed_html(tmp_path / "_build/executed/07_scoreboard.ipynb").split("<table")
    expected = {
        "5. Original": "0.11",
        "5b. Measles": "0.22",
        "8. Later": "0.33",
        "9. Claims only": "0.44",
    }
    for title, value in expected.items():
        [claims_table] = [table for table in tables if f"{title}</caption>" in table]
        assert value in claims_table
    [comparison_table] = [table for table in tables if "behind the picture" in table]
    assert [title in comparison_table for title in expected] == [True, True, True, False]
