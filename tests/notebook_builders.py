"""Small books and notebooks for the tests of the build."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

PARAMETERS = 'profile = "book"\nseed = 0\ndata = "auto"\ncases_file = ""'
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def write_chapter(root, name, code, text="", declaration=None):
    """Write a notebook with a title, a `parameters` cell and `code`, and return its path."""
    cells = [
        new_markdown_cell(f"# {name}\n{text}"),
        new_code_cell(PARAMETERS, metadata={"tags": ["parameters"]}),
        new_code_cell(code),
    ]
    metadata = {"kernelspec": KERNEL, "outbreak_signals": declaration or {}}
    path = root / "chapters" / f"{name}.ipynb"
    path.parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=cells, metadata=metadata), path)
    return path


def write_contents(root, first_name, *other_names):
    """Write a `_toc.yml` that lists these chapters and no other page."""
    lines = ["format: jb-book", f"root: chapters/{first_name}"]
    if other_names:
        lines += ["chapters:", *(f"  - file: chapters/{name}" for name in other_names)]
    (root / "_toc.yml").write_text("\n".join(lines) + "\n")


def keep_first_chapter(root):
    """Reduce a copy of the book to chapter 0."""
    for path in [*root.glob("book/*"), *root.glob("chapters/*")]:
        if path.stem != "00_judging_warnings":
            path.unlink()
    write_contents(root, "00_judging_warnings")


def read_displayed_html(path):
    """Return all the HTML that an executed notebook displays."""
    outputs = [
        output for cell in nbformat.read(path, 4).cells for output in cell.get("outputs", [])
    ]
    return "".join(output.get("data", {}).get("text/html", "") for output in outputs)
