"""Run the cells of chapter 6 that are tagged "bulletin", and write their outputs as one page."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from string import Template

from nbformat import NotebookNode

from helpers.bulletin.outputs import TABLES, get_file_name
from helpers.runtime import paths
from helpers.tooling.cell_html import render_cell
from helpers.tooling.errors import ChapterError
from helpers.tooling.execute import execute_notebook
from helpers.tooling.notebooks import Parameters, has_tag, read_notebook

PAGE_NAME = "bulletin.html"
FILE_NAMES = [PAGE_NAME, *map(get_file_name, TABLES)]
GENERATOR_TAG = '<meta name="generator" content="Outbreak Signals">'


def make_bulletin(parameters: Parameters, output_directory: Path) -> Path:
    """Write the bulletin's page and CSV files: all of them, or none.

    Parameters
    ----------
    parameters : mapping
        The parameters of chapter 6.
    output_directory : Path
        Where the files go. Only an earlier bulletin there is replaced.

    Returns
    -------
    Path
        The page.
    """
    _check_output_directory(output_directory, parameters)
    source = read_notebook(paths.get_book_source() / "chapters/06_your_bulletin.ipynb")
    source.cells = [cell for cell in source.cells if has_tag(cell, "bulletin", "parameters")]
    with tempfile.TemporaryDirectory() as directory:
        notebook, _ = execute_notebook(source, "The bulletin", parameters, Path(directory))
        files = {path.name: path.read_bytes() for path in Path(directory, "bulletin").iterdir()}
    _replace_files(output_directory, files | {PAGE_NAME: _render_page(notebook).encode()})
    return output_directory / PAGE_NAME


def _check_output_directory(directory: Path, parameters: Parameters) -> None:
    """Raise if the bulletin would overwrite an input, or a file that no bulletin wrote."""
    if directory.is_file():
        raise ChapterError(f"--out must be a directory, but {directory} is a file.")
    existing_paths = [directory / name for name in FILE_NAMES if (directory / name).exists()]
    page = directory / PAGE_NAME
    has_bulletin = page.is_file() and GENERATOR_TAG.encode() in page.read_bytes()
    if existing_paths and not has_bulletin:
        raise ChapterError(
            f"{existing_paths[0]} is not from an earlier bulletin. Choose another --out."
        )
    input_paths = {
        Path(value).resolve()
        for name, value in parameters.items()
        if name.endswith("_file") and value
    }
    for path in existing_paths:
        if path.resolve() in input_paths:
            raise ChapterError(f"{path} is an input and would be replaced. Choose another --out.")


def _render_page(notebook: NotebookNode) -> str:
    cells = sorted(notebook.cells, key=lambda cell: not has_tag(cell, "summary"))
    template = Path(__file__).with_name("bulletin.html").read_text(encoding="utf-8")
    body = "\n".join(map(render_cell, cells))
    return Template(template).substitute(generator_tag=GENERATOR_TAG, body=body)


def _replace_files(directory: Path, files: Mapping[str, bytes]) -> None:
    """Replace the earlier bulletin by `files`, and roll back if any step fails."""
    directory.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=directory, prefix=".bulletin-") as staging:
        for name, content in files.items():
            Path(staging, name).write_bytes(content)
        old_names = [name for name in FILE_NAMES if (directory / name).exists()]
        moves = [(directory / name, Path(staging, f"old-{name}")) for name in old_names]
        moves += [(Path(staging, name), directory / name) for name in files]
        completed_moves = []
        try:
            for source, target in moves:
                source.replace(target)
                completed_moves.append((source, target))
        except BaseException:  # such as a file that Excel has locked, or Ctrl-C
            for source, target in reversed(completed_moves):
                target.replace(source)
            raise
