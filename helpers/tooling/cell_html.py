"""Render an executed cell as self-contained HTML."""

import html

from markdown_it import MarkdownIt
from nbformat import NotebookNode


def render_cell(cell: NotebookNode) -> str:
    """Return the cell's prose, figures, tables and controls as HTML, without code or logs."""
    render_markdown = MarkdownIt("commonmark", {"html": False}).render
    fragments = [render_markdown(cell.source)] if cell.cell_type == "markdown" else []
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        if "image/png" in data:
            alt_text = html.escape(output.metadata["image/png"]["alt"])
            source = f"data:image/png;base64,{data['image/png']}"
            fragments.append(f'<img src="{source}" alt="{alt_text}">')
        elif "text/markdown" in data:
            fragments.append(render_markdown(data["text/markdown"]))
        elif "text/html" in data:
            fragments.append(data["text/html"])
    return "\n".join(fragments)
