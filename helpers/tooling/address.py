"""Write the URL of the book's repository to every file that needs it."""

import re
from pathlib import Path

from helpers.tooling.errors import ChapterError

GITHUB_URL_PATTERN = re.compile(r"(https://github\.com/[\w.-]+/[\w.-]+?)(\.git)?/?")
SECTION_MARKER = "\n# Written by `outbreak-signals address`, to the end of this file.\n"


def set_address(root: Path, address: str, branch: str = "main") -> None:
    """Set the repository in `_config.yml`, `CITATION.cff` and each chapter's first cell.

    Parameters
    ----------
    root : Path
        The root of a clone.
    address : str
        The repository's URL on GitHub.
    branch : str
        The branch that Colab and Binder open.
    """
    if not (match := GITHUB_URL_PATTERN.fullmatch(address)):
        raise ChapterError(
            "url must be https://github.com/OWNER/REPOSITORY, because Colab opens notebooks from "
            f"GitHub; got {address!r}."
        )
    if not re.fullmatch(r"[\w./-]+", branch):
        raise ChapterError(f"--branch must be the name of a git branch; got {branch!r}.")
    if not (root / "CITATION.cff").exists():
        raise ChapterError("Set the address in a clone of the repository, which Colab installs.")
    url = match[1]
    _replace_generated_section(
        root / "_config.yml",
        f'repository: {{url: "{url}", branch: "{branch}"}}\n'
        "launch_buttons:\n"
        "  notebook_interface: jupyterlab\n"
        "  binderhub_url: https://mybinder.org\n"
        "  colab_url: https://colab.research.google.com\n",
    )
    _replace_generated_section(root / "CITATION.cff", f'repository-code: "{url}"\n')
    for chapter in (root / "chapters").glob("*.ipynb"):
        assignment = f'"SOURCE = \\\\"git+{url}@{branch}\\\\"'
        text = re.sub(r'"SOURCE = \\".*?\\"', assignment, chapter.read_text(encoding="utf-8"))
        chapter.write_text(text, encoding="utf-8")


def _replace_generated_section(path: Path, section: str) -> None:
    text_before_marker = path.read_text(encoding="utf-8").partition(SECTION_MARKER)[0]
    path.write_text(text_before_marker + SECTION_MARKER + section, encoding="utf-8")
