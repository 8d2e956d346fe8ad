"""The book's chapters: their order from `_toc.yml`, and the rest from each notebook's metadata."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from sphinx_external_toc.api import Document, FileItem, GlobItem, SiteMap
from sphinx_external_toc.parsing import parse_toc_yaml

METADATA_KEY = "outbreak_signals"


@dataclass(frozen=True)
class ChapterEntry:
    """One notebook of the table of contents.

    Attributes
    ----------
    path : Path
        The notebook.
    title : str
        Its title in `_toc.yml`, or else its `short_title`.
    declaration : dict
        Its metadata under `METADATA_KEY`. docs/adding_a_study.md lists the fields.
    """

    path: Path
    title: str
    declaration: dict[str, Any]

    @property
    def name(self) -> str:
        """The file stem, which is the key of the chapter's results."""
        return self.path.stem

    @property
    def short_title(self) -> str:
        """A label from the name: "5b. Measles waves" for ``05b_measles_waves``."""
        return _format_name(self.name)

    @property
    def is_study(self) -> bool:
        """Whether the chapter declares a comparison for the scoreboard."""
        return "comparison" in self.declaration


def list_chapters(root: Path) -> list[ChapterEntry]:
    """List the notebooks in a book's table of contents.

    Parameters
    ----------
    root : Path
        The directory that holds `_toc.yml`.

    Returns
    -------
    list of ChapterEntry
        In reading order. Entries that name no notebook in `chapters/` are left out.
    """
    site_map = parse_toc_yaml(root / "_toc.yml")
    notebooks = {f"chapters/{path.stem}": path for path in sorted(root.glob("chapters/*.ipynb"))}
    entries = {}
    for pattern, title in _iterate_documents(site_map, site_map.root):
        for document_name, path in notebooks.items():
            if pattern == document_name or fnmatch(document_name, pattern):
                entries[path] = ChapterEntry(
                    path, title or _format_name(path.stem), _read_declaration(path)
                )
    return list(entries.values())


def _iterate_documents(site_map: SiteMap, document: Document) -> Iterator[tuple[str, str | None]]:
    """Yield the name or glob pattern, and the title, of `document` and all its descendants."""
    yield document.docname.removesuffix(".ipynb"), document.title
    for subtree in document.subtrees:
        for item in subtree.items:
            if isinstance(item, FileItem):
                yield from _iterate_documents(site_map, site_map[item])
            elif isinstance(item, GlobItem):
                yield item, None


def _read_declaration(path: Path) -> dict[str, Any]:
    try:
        return json.loads(path.read_bytes())["metadata"].get(METADATA_KEY, {})
    except (ValueError, KeyError) as error:
        raise ValueError(f"{path} is not a valid notebook: {error!r}.") from None


def _format_name(name: str) -> str:
    number, _, words = name.partition("_")
    if not number[:1].isdigit():
        return name.replace("_", " ").capitalize()
    return f"{number.removeprefix('0')}. {words.replace('_', ' ').capitalize()}"
