"""Run the named benchmarks, or all of them, and write their tables to the build directory."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from benchmarks import forecasts, headlines, latency, public_functions, scaling
from benchmarks.chapter_cells import time_cells
from benchmarks.timing import Task, Timing
from helpers.runtime.paths import get_build_directory
from helpers.runtime.subprocesses import run_in_subprocess
from helpers.tooling.memory import PeakMemory

SUMMARY_COLUMNS = ["task", "size", "peer", "peer_seconds", "our_seconds", "speedup"]
KERAS_PEER = "Keras model.fit"
PANDAS_PEER = "pandas.read_csv, told the format"
SPACY_PEER = "spaCy's pipeline alone"


class Comparison(NamedTuple):
    """A benchmark against a peer implementation."""

    peer: str  # the peer's description
    tasks: list[Task]  # one per workload size


def time_search_training(use_peer: bool) -> Timing:
    """Time chapter 1's training: every term and network, in the 2 countries and 2 US states."""
    return time_cells("01_search_alarms", {"seeds": [0], "states": ["CA", "TX"]}, use_peer)


def time_flu_training(use_peer: bool) -> Timing:
    """Time chapter 2's 10 folds × 3 horizons × 5 models, each trained for all 50 epochs.

    The peer's time is extrapolated from 1 fold and 1 horizon.
    """
    overrides = {"EPOCHS": 50, "PATIENCE": None, "HORIZON_SETS": [(1,), (2,), (3,)]}
    if not use_peer:
        return time_cells("02_flu_fusion", overrides, use_peer)
    overrides |= {"FOLDS": 1, "HORIZON_SETS": [(1,)]}
    sample_timing = time_cells("02_flu_fusion", overrides, use_peer)
    return sample_timing._replace(seconds=30 * sample_timing.seconds)


def make_sized_tasks(function: Callable[[int, bool], Timing], base_size: int) -> list[Task]:
    """Return tasks that call `function` with `base_size` and with 10 times `base_size`."""
    return [partial(function, base_size), partial(function, 10 * base_size)]


COMPARISONS = {
    "search_training": Comparison(KERAS_PEER, [time_search_training]),
    "flu_training": Comparison(f"{KERAS_PEER}, 30 × one fold and horizon", [time_flu_training]),
    "india_training": Comparison(
        KERAS_PEER, [partial(time_cells, "03_india_climate", {"seeds": [0]})]
    ),
    "headline_training": Comparison(
        f"{KERAS_PEER}, padded to 100 tokens", [headlines.time_training]
    ),
    "dengue_training": Comparison(KERAS_PEER, [partial(time_cells, "05_dengue_summaries", {})]),
    "bulletin_forecast": Comparison(
        "The more accurate of AutoARIMA and AutoETS", [forecasts.time_europe_backtest]
    ),
    "long_forecast": Comparison("AutoARIMA", make_sized_tasks(forecasts.time_single_forecast, 520)),
    "keyword_scan": Comparison(
        "spaCy on every row", make_sized_tasks(headlines.time_keyword_scan, 300_000)
    ),
    "read_series": Comparison(
        PANDAS_PEER, make_sized_tasks(public_functions.time_read_series, 50_000)
    ),
    "read_headlines": Comparison(
        PANDAS_PEER, make_sized_tasks(public_functions.time_read_headlines, 10_000)
    ),
    "score": Comparison(
        "sentence-transformers' encode alone", make_sized_tasks(public_functions.time_score, 1000)
    ),
    "summarise": Comparison(SPACY_PEER, make_sized_tasks(public_functions.time_summarise, 19_000)),
    "extract_counts": Comparison(
        SPACY_PEER, make_sized_tasks(public_functions.time_extract_counts, 19_000)
    ),
}
# These have no peer. Each returns a table, which is written to <name>.csv.
STANDALONE_BENCHMARKS = {
    "scaling": scaling.measure_scaling,
    "latency": lambda: latency.measure_latencies(get_build_directory()),
}


def measure_task(name: str, task: Task) -> dict[str, object]:
    """Run `task` with the peer and with `helpers`, and return a row of benchmark_details.csv."""
    row: dict[str, object] = {"task": name, "peer": COMPARISONS[name].peer}
    timings = {}
    for prefix, use_peer in {"peer": True, "our": False}.items():
        with PeakMemory(include_current_process=False) as peak_memory:
            # A new process inherits no compiled code from an earlier run.
            timings[prefix] = run_in_subprocess(task, use_peer)
        row[f"{prefix}_seconds"] = timings[prefix].seconds
        row[f"{prefix}_mb"] = peak_memory.megabytes
        row[f"{prefix}_accuracy"] = timings[prefix].accuracy
    row["size"] = timings["our"].size
    row["speedup"] = timings["peer"].seconds / timings["our"].seconds
    return row


def run_comparisons(names: list[str], output_directory: Path) -> None:
    """Run the `COMPARISONS` in `names`, and rewrite the two CSV files after each one."""
    rows = []
    for name, comparison in COMPARISONS.items():
        if name not in names:
            continue
        rows += [measure_task(name, task) for task in comparison.tasks]
        table = pd.DataFrame(rows).round(3)
        table[SUMMARY_COLUMNS].to_csv(output_directory / "benchmarks.csv", index=False)
        table.to_csv(output_directory / "benchmark_details.csv", index=False)
        print(table[table["task"] == name].set_index("task").T.to_string(), flush=True)


def run_standalone_benchmarks(names: list[str], output_directory: Path) -> None:
    """Run the `STANDALONE_BENCHMARKS` in `names`, and write one CSV file for each."""
    for name, run_benchmark in STANDALONE_BENCHMARKS.items():
        if name not in names:
            continue
        table = run_benchmark().round(3)
        table.to_csv(output_directory / f"{name}.csv", index=False)
        print(table.to_string(index=False))


def main(names: list[str]) -> None:
    """Run the benchmarks in `names`, or all of them if it is empty."""
    valid_names = [*COMPARISONS, *STANDALONE_BENCHMARKS]
    if unknown_names := [name for name in names if name not in valid_names]:
        sys.exit(
            f"Unknown benchmark: {', '.join(unknown_names)}. Choose from {', '.join(valid_names)}."
        )
    selected_names = names or valid_names
    output_directory = get_build_directory()
    output_directory.mkdir(exist_ok=True)
    run_comparisons(selected_names, output_directory)
    run_standalone_benchmarks(selected_names, output_directory)


if __name__ == "__main__":
    main(sys.argv[1:])
