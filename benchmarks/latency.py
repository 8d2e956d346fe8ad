"""Measure the latency of commands, chapters and controls, which have no peer.

The book must be built first.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import vl_convert
from playwright.sync_api import sync_playwright

from benchmarks.simulated_data import simulate_seasonal_counts
from benchmarks.timing import measure_seconds
from helpers.page.controls import DATASET_NAME
from helpers.tooling.memory import PeakMemory

CLI_ARGUMENTS = ["-m", "helpers.tooling.cli"]
PAYLOAD_PATTERN = re.compile(r'class="controls"><script type="application/json">(.*?)</script>')
# Changes the value of an input, and returns the seconds until the next frame has been painted.
TIME_INPUT_SCRIPT = """async (input) => {
    const startTime = performance.now();
    input.value = Number(input.value) === 0 ? 1 : 0;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return (performance.now() - startTime) / 1000;
}"""


class Latency(NamedTuple):
    """One row of latency.csv."""

    operation: str
    seconds: float
    peak_mb: float = np.nan  # NaN if it was not sampled


def measure_latencies(build_directory: Path) -> pd.DataFrame:
    """Return one `Latency` row per command, chapter and control."""
    rows = [
        *_measure_commands(build_directory),
        *_measure_chapters(build_directory),
        *_measure_static_controls(build_directory),
    ]
    return pd.DataFrame(rows)


def _measure_python_process(operation: str, *arguments: str) -> Latency:
    """Run Python with `arguments`, and return its duration and peak memory."""
    with PeakMemory(include_current_process=False) as peak_memory:
        seconds = measure_seconds(partial(subprocess.check_output, [sys.executable, *arguments]))
    return Latency(operation, seconds, peak_memory.megabytes or np.nan)


def _measure_commands(build_directory: Path) -> Iterator[Latency]:
    """Yield the latency of importing `helpers` and of each command."""
    yield _measure_python_process("import helpers", "-c", "import helpers")
    yield _measure_python_process("outbreak-signals --help", *CLI_ARGUMENTS, "--help")
    with tempfile.TemporaryDirectory() as directory:
        new_arguments = [*CLI_ARGUMENTS, "new", "--student", f"{directory}/copy"]
        yield _measure_python_process("new --student", *new_arguments)
        cases_path = Path(directory, "cases.csv")
        bulletin_arguments = ["bulletin", f"--cases={cases_path}", f"--out={directory}/out"]
        for region_count in (1, 10, 100):
            counts = simulate_seasonal_counts(522, "W-SAT", region_count)
            counts.stack().rename("cases").to_csv(cases_path)
            operation = f"bulletin, {region_count} × ten simulated years"
            yield _measure_python_process(operation, *CLI_ARGUMENTS, *bulletin_arguments)
    build_arguments = [*CLI_ARGUMENTS, "build", f"--out={build_directory}"]
    subprocess.check_output([sys.executable, *build_arguments])  # brings the build up to date
    yield _measure_python_process("build with nothing changed", *build_arguments)


def _measure_chapters(build_directory: Path) -> Iterator[Latency]:
    """Yield the duration of each chapter's last run, and its controls' latency with a kernel.

    A control's latency is the slowest call of its view function plus one rendering of its chart.
    """
    vl_convert.vegalite_to_svg({"mark": "point"})  # warm-up: starts the JavaScript engine
    for metadata_path in sorted(build_directory.glob("results/*.run.json")):
        chapter_name = metadata_path.name.removesuffix(".run.json")
        metadata = json.loads(metadata_path.read_text(encoding="utf-8"))
        yield Latency(chapter_name, metadata["seconds"], metadata["peak_memory_mb"])
        page_path = build_directory / f"html/chapters/{chapter_name}.html"
        payloads = map(json.loads, PAYLOAD_PATTERN.findall(page_path.read_text(encoding="utf-8")))
        for payload, view_seconds in zip(payloads, metadata["slowest_views"], strict=True):
            operation = f"{chapter_name}, with a kernel: {payload['inputs'][0]['label']}"
            yield Latency(operation, view_seconds + _measure_render_seconds(payload))


def _measure_render_seconds(payload: dict[str, Any]) -> float:
    """Return the seconds taken to render the first state of a control's `payload` as SVG."""
    _, column_names, *columns = (payload["pool"][index] for index in payload["states"][0])
    rows = [dict(zip(column_names, row, strict=True)) for row in zip(*columns, strict=True)]
    spec = payload["spec"] | {"datasets": {DATASET_NAME: rows}}
    return measure_seconds(partial(vl_convert.vegalite_to_svg, spec))


def _measure_static_controls(build_directory: Path) -> Iterator[Latency]:
    """Yield the latency of the slowest input in each built chapter, in Chromium."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for page_path in sorted(build_directory.glob("html/chapters/*.html")):
            page.goto(page_path.as_uri())
            page.wait_for_function("!document.querySelector('.controls:not([data-state])')")
            fields = page.locator(".controls :is(input, select)").all()
            max_seconds = max(field.evaluate(TIME_INPUT_SCRIPT) for field in fields)
            yield Latency(f"{page_path.stem}, slowest input in the page", max_seconds)
