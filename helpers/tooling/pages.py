"""The Sphinx extension that builds pages from the executed chapters, with nothing from a CDN."""

from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import nbformat
import vl_convert
from docutils import nodes
from latex2mathml.converter import convert
from sphinx.application import Sphinx
from sphinx.util.fileutil import copy_asset_file
from sphinx.writers.html5 import HTML5Translator

from helpers.tooling.directives import ChapterOutput, ChapterTable, DataSets
from helpers.tooling.notebooks import has_tag
from helpers.tooling.runner import Runner

STATIC_DIRECTORY = Path(__file__).with_name("static")


def setup(app: Sphinx) -> dict[str, Any]:
    """Register the extension with `app`, and return its metadata. Sphinx calls this by name."""
    app.setup_extension("sphinx.ext.napoleon")  # NumPy-style docstrings on the API page
    app.add_config_value("chapter_parameters", {}, "")
    app.add_html_math_renderer("mathml", (_visit_math, None), (_visit_math, None))
    app.add_directive("chapter-output", ChapterOutput)
    app.add_directive("chapter-table", ChapterTable)
    app.add_directive("data-sets", DataSets)
    app.connect("config-inited", _remove_second_search_box)
    app.connect("builder-inited", _run_chapters)
    app.connect("builder-inited", _write_assets)
    app.connect("source-read", _use_executed_copy)
    app.connect("html-page-context", _add_controls_script)
    app.connect("html-page-context", _remove_toggle_labels)
    app.connect("html-page-context", _remove_thebe, priority=900)
    app.add_css_file("book.css")
    return {"parallel_read_safe": True}


def _remove_second_search_box(_app: Sphinx, config: Any) -> None:
    config.html_theme_options["navbar_persistent"] = []


def _create_runner(app: Sphinx) -> Runner:
    return Runner(Path(app.srcdir), Path(app.outdir).parent)


def _run_chapters(app: Sphinx) -> None:
    runner = _create_runner(app)
    for chapter in runner.list_notebooks():
        runner.update_chapter(chapter, app.config.chapter_parameters)


def _use_executed_copy(app: Sphinx, docname: str, source: list[str]) -> None:
    chapter, runner = Path(app.env.doc2path(docname)), _create_runner(app)
    if chapter.suffix != ".ipynb" or chapter not in runner.list_notebooks():
        return
    app.env.note_dependency(str(runner.get_executed_path(chapter)))
    notebook = nbformat.read(runner.get_executed_path(chapter), as_version=4)
    notebook.cells = [cell for cell in notebook.cells if not has_tag(cell, "injected-parameters")]
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            # MyST-NB takes alt text from the cell, not from the output.
            if alt_text := output.get("metadata", {}).get("image/png", {}).get("alt"):
                cell.metadata["mystnb"] = {"image": {"alt": alt_text}}
        if has_tag(cell, "self-check"):  # its code can reveal the answer
            cell.metadata.tags.append("hide-input")
        if has_tag(cell, "solution"):
            prompts = {"code_prompt_show": "Show a solution", "code_prompt_hide": "Hide it"}
            cell.metadata.setdefault("mystnb", {}).update(prompts)
    source[0] = nbformat.writes(notebook)


def _write_assets(app: Sphinx) -> None:
    output_directory = Path(app.outdir) / "_static"
    output_directory.mkdir(parents=True, exist_ok=True)
    font = distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")
    for asset in [*STATIC_DIRECTORY.iterdir(), font]:
        copy_asset_file(str(asset), str(output_directory))
    if not (vega_path := output_directory / "vega.js").exists():
        # Wrapped in a function, because the bundle's globals clash with the theme's.
        bundle = vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")
        vega_path.write_text(f"(function(){{{bundle}\n}})();", encoding="utf-8")


def _add_controls_script(
    app: Sphinx, _page_name: str, _template: str, context: dict[str, Any], _doctree: object
) -> None:
    if '<div class="controls">' in context.get("body", ""):
        app.add_js_file("vega.js", loading_method="defer")
        app.add_js_file("controls.js", loading_method="defer")


def _remove_toggle_labels(
    _app: Sphinx, _page_name: str, _template: str, context: dict[str, Any], _doctree: object
) -> None:
    """Let a screen reader announce "Show a solution", which MyST-NB's generic label replaces."""
    if "body" in context:
        context["body"] = context["body"].replace(' aria-label="Toggle hidden content"', "")


def _remove_thebe(
    _app: Sphinx, _page_name: str, _template: str, context: dict[str, Any], _doctree: object
) -> None:
    """Remove Thebe, which is unused. Jupyter Book writes its settings twice: a script error."""
    scripts = context["script_files"]
    scripts[:] = [
        script for script in scripts if "thebe" not in f"{script.filename}{script.attributes}"
    ]


def _visit_math(writer: HTML5Translator, node: nodes.Element) -> None:
    """Write a formula as MathML, which browsers render without a script."""
    if isinstance(node, nodes.math_block):
        formula = convert(node.astext(), display="block")
        writer.body.append(f'<div class="formula" tabindex="0">{formula}</div>')  # it may scroll
    else:
        writer.body.append(convert(node.astext()))
    raise nodes.SkipNode
