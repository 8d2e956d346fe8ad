"""One handler for each subcommand, which takes the parsed arguments as `options`.

Each imports what it needs when it is called, so that `--help` does not wait for the libraries.
"""

import re
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from helpers.data import registry
from helpers.runtime import paths
from helpers.tooling.errors import ChapterError

if TYPE_CHECKING:
    from helpers.tooling.runner import Runner

BULLETIN_TABLES = ("cases", "searches", "weather", "headlines")


def build_book(options: Namespace) -> None:
    """Execute the chapters that changed, then write the HTML."""
    runner = _create_runner(options)
    parameters = {"data": options.data, "profile": options.profile}
    for chapter in runner.list_notebooks():
        if not runner.update_chapter(chapter, parameters):
            print(f"{chapter.stem}: up to date")

    from jupyter_book.sphinx import build_sphinx

    html_directory = runner.build_directory / "html"
    failure = build_sphinx(
        runner.root,
        html_directory,
        path_config=runner.root / "_config.yml",
        noconfig=True,
        confoverrides={"chapter_parameters": parameters, "latex_individualpages": False},
        freshenv=True,  # a warning is only raised when its page is read, so read every page
        quiet=True,
        warningiserror=True,
        keep_going=True,
    )
    if failure:
        raise ChapterError("Sphinx could not build the pages: see its messages above.")
    print(f"The book is at {html_directory / 'index.html'}")


def run_chapter(options: Namespace) -> None:
    """Execute one chapter, unless its executed copy is current."""
    runner = _create_runner(options)
    chapter = runner.find_notebook(options.chapter)
    runner.update_chapter(chapter, dict(options.parameters))
    print(f"The executed notebook is at {runner.get_executed_path(chapter)}")


def write_bulletin(options: Namespace) -> None:
    """Write the bulletin's page and CSV files."""
    from helpers.tooling.bulletin import make_bulletin

    parameters = {f"{kind}_file": getattr(options, kind) for kind in (*BULLETIN_TABLES, "reports")}
    parameters |= {"cases_column": options.column, "region": options.region}
    parameters["read_options"] = _parse_read_options(options.settings)
    try:
        page = make_bulletin(parameters, options.out.expanduser())
    except ChapterError as error:
        raise ChapterError(f"{error}{_format_option_hint(str(error), options)}") from None
    print(f"The bulletin is at {page}")


def create_copy(options: Namespace) -> None:
    """Write a working copy of the book."""
    from helpers.tooling.copies import write_copy

    write_copy(options.directory.expanduser(), options.student)
    print(
        f"The book is in {options.directory}. There, open chapters/ or run: outbreak-signals build"
    )


def upgrade_notebooks(options: Namespace) -> None:
    """Migrate notebooks on disk to the current format version."""
    from helpers.tooling.migrations import upgrade_file

    for path in options.notebooks or sorted(_require_book_root().glob("chapters/*.ipynb")):
        if backup := upgrade_file(path):
            print(f"{path.name}: upgraded. The original is {backup.name}")
        else:
            print(f"{path.name}: up to date")


def write_address(options: Namespace) -> None:
    """Set the URL of the book's repository."""
    from helpers.tooling.address import set_address

    set_address(_require_book_root(), options.url, options.branch)
    print("The address is set. Commit and push; the next build has the launch buttons.")


def manage_data(options: Namespace) -> None:
    """Fetch or mirror the data sets if asked to, then list them."""
    from helpers.data import downloads

    files = registry.list_files(options.datasets or None)
    if options.mirror:
        downloads.write_mirror(files, options.mirror)
    elif options.fetch:
        downloads.fetch_files(files)

    cache_directory = paths.get_cache_directory()
    print(f"{'Data set':<22}{'MB':>6}  {'Cached':<9}Licence")
    for dataset in sorted({file.dataset for file in files}):
        dataset_files = [file for file in files if file.dataset == dataset]
        cached_count = sum((cache_directory / file.name).exists() for file in dataset_files)
        megabytes = sum(file.bytes for file in dataset_files) / 1e6
        licences = ", ".join(sorted({file.licence for file in dataset_files}))
        cached = f"{cached_count}/{len(dataset_files)}"
        print(f"{dataset:<22}{megabytes:>6.1f}  {cached:<9}{licences}")
    print(f"\nThe cache is {cache_directory}")
    if options.mirror:
        print(f"To use the mirror, set {downloads.MIRROR_VARIABLE} to {options.mirror.resolve()}")


def _require_book_root() -> Path:
    if (root := paths.find_book_root()) is None:
        raise ChapterError(
            f"No book is in {Path.cwd()}. Go to the directory that holds _toc.yml, or write one "
            "with `outbreak-signals new DIR`."
        )
    return root


def _create_runner(options: Namespace) -> "Runner":
    from helpers.tooling.runner import Runner

    root = _require_book_root()
    return Runner(root, (options.out or root / "_build").resolve())


def _parse_read_options(settings: list[list[str]]) -> dict[str, dict[str, Any]]:
    """Convert each `--set TABLE OPTION VALUE` to a keyword argument of that table's reader."""
    options_by_table: dict[str, dict[str, Any]] = {}
    for table, option, value in settings:
        table_options = options_by_table.setdefault(table, {})
        if option == "where":
            column, _, label = value.partition("=")
            table_options.setdefault(option, {})[column] = label
        elif option in ("missing", "skip_checks", "region_column"):
            table_options.setdefault(option, []).append(value)
        else:
            table_options[option] = value
    return options_by_table


def _format_option_hint(message: str, options: Namespace) -> str:
    """Return the command-line form of the keyword argument that `message` names, or ""."""
    if "name the column that holds" in message:
        return " Use --column NAME."
    keyword = re.search(r"\b([a-z_]+)=", message)
    for table in BULLETIN_TABLES:
        if keyword and message.startswith(f"{Path(getattr(options, table)).name}: "):
            value = "COLUMN=VALUE" if keyword[1] == "where" else "VALUE"
            return f" In this command, write: --set {table} {keyword[1]} {value}"
    return ""
