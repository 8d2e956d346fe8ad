"""Run every code block of README.md and book/*.md, on simulated files with the names that they use.

Two kinds of command are reduced. `make` runs as a dry run, and the chapters that `build` and `run`
execute keep only their `parameters` cell. `INSTALL_COMMANDS` need the network and are not run.
"""

import shlex
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from conftest import ROOT
from markdown_it import MarkdownIt
from notebook_builders import write_contents

from helpers import parallel
from helpers.tooling import cli
from helpers.tooling.notebooks import has_tag

INSTALL_COMMANDS = {
    "conda env create",
    "conda activate outbreak-signals",
    "pip install --no-deps",
    "python -m spacy",
}
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("book/*.md"))]
TOKENS = {page.name: MarkdownIt().parse(page.read_text(encoding="utf-8")) for page in PAGES}


def list_code_blocks():
    return [
        pytest.param(token.info, token.content, id=f"{name}:{token.map[0] + 1}")
        for name, tokens in TOKENS.items()
        for token in tokens
        if token.type in ("fence", "code_block") and not token.info.startswith("{")
    ]


def list_inline_commands():
    return [
        span.content
        for tokens in TOKENS.values()
        for token in tokens
        for span in token.children or []
        if span.type == "code_inline" and span.content.startswith("outbreak-signals ")
    ]


def write_example_files():
    rng = np.random.default_rng(0)
    weeks = pd.date_range("2019-01-06", periods=130, freq="7D", name="date")  # Sundays
    days = pd.date_range(weeks[0], weeks[-1], name="date")
    counts = rng.poisson(30, len(weeks))
    pd.DataFrame({"cases": counts}, weeks).to_csv("counts.csv")
    daily = {"country": "Ireland", "new_cases": rng.poisson(5, len(days))}
    pd.DataFrame(daily, days).to_csv("cases.csv")
    searches = pd.DataFrame({"flu: (Ireland)": counts}, weeks.rename("Week"))
    Path("multiTimeline.csv").write_text(f"Category: All categories\n\n{searches.to_csv()}")
    districts = [pd.DataFrame({"district": name, "cases": counts}, weeks) for name in "AB"]
    pd.concat(districts).to_csv("districts.csv")
    ecdc_rows = [
        ("primary care syndromic", country, f"{week:%G-W%V}", indicator, age, count)
        for country in ("Greece", "Ireland")
        for indicator in ("ILIconsultationrate", "ARIconsultationrate")
        for age in ("0-4", "total")
        for week, count in zip(weeks, counts, strict=True)
    ]
    ecdc_columns = ["survtype", "countryname", "yearweek", "indicator", "age", "value"]
    pd.DataFrame(ecdc_rows, columns=ecdc_columns).to_csv("ecdc.csv", index=False)
    weather = {"date": days.strftime("%d/%m/%Y"), "temperature": rng.normal(18, 5, len(days))}
    pd.DataFrame(weather).to_excel("athens.xlsx", index=False)
    Path("bulletin.txt").write_text("The ministry has reported 212 cases of dengue and 3 deaths.")


def reduce_to_parameters(root):
    """Leave a copy of the book with no pages but its chapters, and those with no other code."""
    shutil.rmtree(root / "book")
    paths = sorted(root.glob("chapters/*.ipynb"))
    for path in paths:
        notebook = nbformat.read(path, 4)
        parameter_cells = [cell for cell in notebook.cells if has_tag(cell, "parameters")]
        notebook.cells = [nbformat.v4.new_markdown_cell("# Title"), *parameter_cells]
        nbformat.write(notebook, path)
        if not path.stem.startswith(("01", "04")):  # the chapters that the examples name
            path.unlink()
    write_contents(root, *(path.stem for path in paths if path.exists()))


def start_dask(arguments, port, exit_stack):
    loopback_options = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
    if arguments[0] == "scheduler":
        loopback_options += ["--port", str(port)]
    process = subprocess.Popen([sys.executable, "-m", "dask", *arguments, *loopback_options])
    exit_stack.enter_context(process)
    exit_stack.callback(process.terminate)


def run_commands(script, monkeypatch, exit_stack):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
    for line in script.replace("\\\n", " ").replace("ADDRESS", f"127.0.0.1:{port}").splitlines():
        words = shlex.split(line.removeprefix(".venv/bin/"), comments=True)
        match words:
            case ["outbreak-signals", *arguments]:
                cli.main(arguments)
                if arguments[0] == "new":
                    reduce_to_parameters(Path(arguments[1]))
                if "--out" in arguments:
                    assert any(Path(arguments[arguments.index("--out") + 1]).iterdir())
            case ["cd", directory]:
                monkeypatch.chdir(directory)
            case ["make", *arguments]:
                subprocess.run(["make", "--dry-run", *arguments], cwd=ROOT, check=True)
            case ["dask", *arguments]:
                start_dask(arguments, port, exit_stack)
            case ["pip", "install", wheel, *_] if wheel.endswith(".whl"):
                pass  # test_copies.py builds and installs the wheel of this name
            case _:
                assert " ".join(words[:3]) in INSTALL_COMMANDS, f"No test runs {line!r}."


@pytest.mark.parametrize(("language", "source"), list_code_blocks())
def test_code_block_runs(language, source, tmp_path, monkeypatch, request):
    cli.main(["new", str(tmp_path)])
    reduce_to_parameters(tmp_path)
    shutil.copy(ROOT / "CITATION.cff", tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(parallel.SCHEDULER_VARIABLE, "")  # restored after `--scheduler` sets it
    write_example_files()
    if "headlines.score" in source:
        request.getfixturevalue("real_data")
    if language == "python":
        exec(source, {})
    else:
        with ExitStack() as exit_stack:
            run_commands(source, monkeypatch, exit_stack)


@pytest.mark.parametrize("command", sorted(set(list_inline_commands())))
def test_inline_command_parses(command):
    assert cli._build_parser().parse_args(shlex.split(command)[1:]).handler
