"""Read a chapter's notebook, its cell tags and its parameters."""

import ast
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
import papermill
from nbformat import NotebookNode

from helpers.tooling.errors import ChapterError
from helpers.tooling.migrations import migrate_notebook

type Parameters = Mapping[str, Any]


def read_notebook(path: Path) -> NotebookNode:
    """Return the notebook at `path`, migrated in memory to the current format version."""
    notebook = nbformat.read(path, as_version=4)
    migrate_notebook(notebook, path.name)
    return notebook


def has_tag(cell: NotebookNode, *tags: str) -> bool:
    """Return whether `cell` has any of `tags`."""
    return not set(tags).isdisjoint(cell.metadata.get("tags", []))


def resolve_parameters(path: Path, overrides: Parameters) -> dict[str, Any]:
    """Merge `overrides` into the defaults of a notebook's `parameters` cell.

    Parameters
    ----------
    path : Path
        The notebook.
    overrides : mapping
        Values by name. Each is converted to the type of its default; a dict is given as JSON.

    Returns
    -------
    dict
        A value for every parameter.
    """
    declarations = papermill.inspect_notebook(nbformat.read(path, as_version=4))
    parameters = {name: ast.literal_eval(entry["default"]) for name, entry in declarations.items()}
    for name, value in overrides.items():
        if name not in parameters:
            raise ChapterError(
                f"{path.stem} has no parameter {name!r}. It takes {', '.join(parameters)}."
            )
        expected_type = type(parameters[name])
        try:
            parameters[name] = expected_type(json.loads(value) if expected_type is dict else value)
        except (TypeError, ValueError):
            raise ChapterError(
                f"{name} must be of type {expected_type.__name__}; got {value!r}."
            ) from None
    return parameters
