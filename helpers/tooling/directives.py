"""Directives for the pages without code, which show what the chapters and the registry hold."""

import html
from pathlib import Path

import nbformat
import pandas as pd
from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from helpers.data import registry
from helpers.runtime.contents import list_chapters
from helpers.tooling.cell_html import render_cell
from helpers.tooling.notebooks import has_tag

CHAPTER_TABLE_HEADINGS = {
    "signal": "The signal",
    "model": "The model",
    "lesson": "What you learn to check",
}


class ChapterOutput(SphinxDirective):
    """``{chapter-output} CHAPTER TAG``: the outputs of the first cell with that tag."""

    required_arguments = 2

    def run(self) -> list[nodes.Node]:
        chapter, tag = self.arguments
        path = Path(self.env.app.outdir).parent / "executed" / f"{chapter}.ipynb"
        self.env.note_dependency(str(path))
        cells = [cell for cell in nbformat.read(path, 4).cells if has_tag(cell, tag)]
        if not cells:
            raise self.error(f"{chapter} has no cell tagged {tag}.")
        return _make_output_nodes(render_cell(cells[0]))


class ChapterTable(SphinxDirective):
    """``{chapter-table}``: one row for each chapter of `_toc.yml`, from its declaration."""

    def run(self) -> list[nodes.Node]:
        root = Path(self.env.srcdir)
        self.env.note_dependency(str(root / "_toc.yml"))
        headings = ["Chapter", *CHAPTER_TABLE_HEADINGS.values()]
        rows = [headings, ["---"] * len(headings)]
        for entry in list_chapters(root):
            self.env.note_dependency(str(entry.path))
            link = f"[{entry.title}](</chapters/{entry.path.name}>)"
            rows.append([link, *(entry.declaration.get(key, "") for key in CHAPTER_TABLE_HEADINGS)])
        lines = ["|".join(cell.replace("|", r"\|") for cell in row) for row in rows]
        return self.parse_text_to_nodes("\n".join(f"|{line}|" for line in lines))


class DataSets(SphinxDirective):
    """``{data-sets}``: the registry, with one row for each data set."""

    def run(self) -> list[nodes.Node]:
        files = pd.DataFrame(map(vars, registry.list_files()))
        files["repository"] = files["url"].str.split("/").str[3:5].str.join("/")
        rows = {name: _describe_dataset(group) for name, group in files.groupby("dataset")}
        with pd.option_context("display.max_colwidth", None):
            table = pd.DataFrame(rows).T.to_html(border=0, escape=False)
        return _make_output_nodes(f'<div class="result-table" tabindex="0">{table}</div>')


def _describe_dataset(files: pd.DataFrame) -> dict[str, str]:
    return {
        "Publisher": html.escape(" · ".join(files["publisher"].unique())),
        "Licence": html.escape(" · ".join(files["licence"].unique())),
        "Fetched from": ", ".join(
            f'<a href="https://github.com/{repository}">{repository.split("/")[0]}</a>'
            for repository in files["repository"].unique()
        ),
        "MB": f"{max(files['bytes'].sum() / 1e6, 0.1):.1f}",
    }


def _make_output_nodes(markup: str) -> list[nodes.Node]:
    return [nodes.raw("", f'<div class="cell_output">{markup}</div>', format="html")]
