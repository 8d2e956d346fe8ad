"""Bring the notebooks of a copy made by an earlier release up to the current format version.

A notebook's metadata holds its `format_version`. One without it has version 1.
"""

import shutil
import tomllib
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from helpers.runtime.contents import METADATA_KEY
from helpers.tooling.errors import ChapterError
from helpers.tooling.migrations.renaming import Renames, rename_references

FORMAT_VERSION = 2


def migrate_notebook(notebook: NotebookNode, name: str) -> int:
    """Rewrite the code cells of `notebook` in place for the current `helpers`.

    Parameters
    ----------
    notebook : NotebookNode
        A notebook of any format version.
    name : str
        Its name, for error messages.

    Returns
    -------
    int
        The format version that it had.
    """
    version = notebook.metadata.get(METADATA_KEY, {}).get("format_version", 1)
    if version > FORMAT_VERSION:
        raise ChapterError(
            f"{name} has format_version {version}, and this release reads up to {FORMAT_VERSION}. "
            "Install a later release of the book."
        )
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for step in range(version, FORMAT_VERSION):
        table = Path(__file__).with_name(f"version_{step}.toml").read_text(encoding="utf-8")
        sources = rename_references(
            [cell.source for cell in cells], Renames(**tomllib.loads(table))
        )
        for cell, source in zip(cells, sources, strict=True):
            cell.source = source
    notebook.metadata.setdefault(METADATA_KEY, {})["format_version"] = FORMAT_VERSION
    return version


def upgrade_file(path: Path) -> Path | None:
    """Migrate a notebook on disk, keeping its outputs and a backup of the original.

    Parameters
    ----------
    path : Path
        The notebook.

    Returns
    -------
    Path or None
        The backup, or None if the notebook is already current.
    """
    try:
        notebook = nbformat.read(path, as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise ChapterError(f"{path} is not a valid notebook: {error}") from None
    version = migrate_notebook(notebook, path.name)
    if version == FORMAT_VERSION:
        return None
    backup = path.with_name(f"{path.name}.v{version}")
    if backup.exists() and backup.read_bytes() != path.read_bytes():
        raise ChapterError(f"{backup} holds another version of {path.name}. Move it, then retry.")
    shutil.copy2(path, backup)
    temporary = path.with_name(f"{path.name}.part")
    nbformat.write(notebook, temporary)
    temporary.replace(path)
    return backup
