"""Write a working copy of the book, complete or as the student edition."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from helpers.runtime import paths
from helpers.tooling.errors import ChapterError
from helpers.tooling.notebooks import has_tag

FILE_PATTERNS = ("_config.yml", "_toc.yml", "LICENSE", "book/*.md", "chapters/*.ipynb")
ANSWER_PLACEHOLDER = "# Your answer here. Then run the next cell to check it."


def write_copy(output_directory: Path, student: bool = False) -> None:
    """Copy the book's sources.

    Parameters
    ----------
    output_directory : Path
        A new or empty directory.
    student : bool
        Whether to leave out the solutions.
    """
    if output_directory.is_file() or any(output_directory.glob("*")):
        raise ChapterError(
            f"{output_directory} is not empty, and nothing was written. Name a new directory."
        )
    source = paths.get_book_source()
    for path in [path for pattern in FILE_PATTERNS for path in source.glob(pattern)]:
        text = path.read_text(encoding="utf-8")
        if student and path.suffix == ".ipynb":
            text = nbformat.writes(remove_solutions(nbformat.reads(text, 4)))
        target = output_directory / path.relative_to(source)
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("x", encoding="utf-8") as file:
            file.write(text)


def remove_solutions(notebook: NotebookNode) -> NotebookNode:
    """Replace each solution of `notebook` by a placeholder, in place, and return the notebook."""
    for cell in notebook.cells:
        if has_tag(cell, "solution"):
            cell.source = ANSWER_PLACEHOLDER
            cell.metadata = nbformat.from_dict({"tags": ["answer"]})
        if has_tag(cell, "self-check"):  # drop its other tags, so that its output is on the page
            cell.metadata["tags"] = ["self-check"]
    return notebook
