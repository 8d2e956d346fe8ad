"""The arguments of the `outbreak-signals` command. `commands` has the handlers."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from helpers.data.registry import DataError
from helpers.tooling import commands
from helpers.tooling.errors import ChapterError


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command with `arguments` (default: `sys.argv`). An error exits with its message."""
    options = _build_parser().parse_args(arguments)
    if getattr(options, "scheduler", None):
        from helpers.parallel import SCHEDULER_VARIABLE

        os.environ[SCHEDULER_VARIABLE] = options.scheduler
    try:
        options.handler(options)
    except (ChapterError, DataError, OSError) as error:
        sys.exit(f"outbreak-signals: {error}")
    except KeyboardInterrupt:
        sys.exit("outbreak-signals: interrupted. Run it again to resume.")


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="outbreak-signals", description="Build and run the book.")
    add_parser = parser.add_subparsers(required=True, metavar="COMMAND").add_parser

    build = add_parser("build", help="run the chapters that changed, and write the HTML")
    build.add_argument("--data", choices=["auto", "real", "practice"], default="auto")
    build.add_argument("--profile", choices=["quick", "book", "paper"], default="book")
    build.set_defaults(handler=commands.build_book)

    run = add_parser("run", help="run one chapter")
    run.add_argument("chapter", help="its name, or the start of it, such as 01")
    run.add_argument(
        "-p",
        dest="parameters",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "VALUE"),
        help="set one of the chapter's parameters",
    )
    run.set_defaults(handler=commands.run_chapter)
    for command in (build, run):
        command.add_argument("--out", type=Path, help="the output directory (default: _build)")

    description = "write this week's bulletin from your files, or with none, from an example"
    bulletin = add_parser("bulletin", help=description, description=description)
    _add_bulletin_arguments(bulletin)
    bulletin.set_defaults(handler=commands.write_bulletin)
    for command in (build, run, bulletin):
        command.add_argument("--scheduler", metavar="ADDRESS", help="work on this Dask cluster")

    new = add_parser("new", help="write a working copy of the book")
    new.add_argument("directory", type=Path, metavar="DIR", help="a new or empty directory")
    new.add_argument("--student", action="store_true", help="leave out the solutions")
    new.set_defaults(handler=commands.create_copy)

    upgrade = add_parser("upgrade", help="rewrite an earlier release's notebooks for this one")
    upgrade.add_argument(
        "notebooks", nargs="*", type=Path, metavar="NOTEBOOK", help="default: all in chapters/"
    )
    upgrade.set_defaults(handler=commands.upgrade_notebooks)

    address = add_parser("address", help="set the book's address, for Colab and Binder")
    address.add_argument("url", help="https://github.com/OWNER/REPOSITORY")
    address.add_argument("--branch", default="main")
    address.set_defaults(handler=commands.write_address)

    data = add_parser("data", help="list the data sets, fetch them, or write a mirror")
    data.add_argument("datasets", nargs="*", metavar="DATASET", help="default: all")
    data.add_argument("--fetch", action="store_true", help="download them into the cache")
    data.add_argument("--mirror", type=Path, metavar="DIR", help="also copy them to this directory")
    data.set_defaults(handler=commands.manage_data)
    return parser


def _add_bulletin_arguments(parser: argparse.ArgumentParser) -> None:
    for option, metavar, help_text in [
        ("--cases", "FILE", "daily or weekly counts, as CSV or xlsx"),
        ("--searches", "FILE", "a Google Trends export"),
        ("--weather", "FILE", "daily or weekly readings"),
        ("--headlines", "FILE", "a table of them, or one on each line"),
        ("--reports", "DIR", "text files or saved web pages"),
        ("--column", "NAME", "the column that holds the cases"),
        ("--region", "NAME", "one region of the cases (default: all)"),
    ]:
        parser.add_argument(option, metavar=metavar, default="", help=help_text)
    parser.add_argument(
        "--out", metavar="DIR", type=Path, required=True, help="the output directory"
    )
    parser.add_argument(
        "--set",
        dest="settings",
        nargs=3,
        action="append",
        default=[],
        metavar=("TABLE", "OPTION", "VALUE"),
        help="set an option for reading a file, as in: --set cases date_order dmy",
    )


if __name__ == "__main__":
    main()
