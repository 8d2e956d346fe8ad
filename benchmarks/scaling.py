"""Time the documented functions that take data and have no peer, at 1 and 10 times a base size.

Each ``_prepare_*`` function takes that scale factor and a temporary directory for input files.
"""

import tempfile
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.simulated_data import simulate_seasonal_counts
from benchmarks.timing import measure_seconds
from helpers import alarms, baselines, forecaster, panels, quantiles, reports, scores, tables, weeks
from helpers.backtest import Method, backtest
from helpers.data import own, real
from helpers.headlines.archive import read_archive
from helpers.page.paste import highlight_summary
from helpers.parallel import each

SCALE_BY_COLUMN_PREFIX = {"usual": 1, "tenfold": 10}

type Calls = dict[str, Callable[[], object]]  # functions with bound arguments, by row label


def _prepare_reader_calls(scale: int, directory: Path) -> Calls:
    regions_path = directory / "regions.csv"
    series_path = directory / "series.csv"
    archive_path = directory / "archive.csv"
    daily_counts = simulate_seasonal_counts(3650 * scale, "D")
    daily_counts.stack().rename("cases").to_csv(regions_path)
    daily_counts["R0"].rename("cases").to_csv(series_path)
    headlines = real.news.load_nyt_headlines()[["date", "headline"]].tail(20_000 * scale)
    headlines.assign(article="Some words.\n" * 50).to_csv(archive_path)
    return {
        "read_regions": partial(tables.read_regions, regions_path),
        "read_each_region": partial(tables.read_each_region, regions_path),
        "weekly": partial(own.weekly, str(series_path)),
        "read_archive": partial(read_archive, archive_path),
    }


def _prepare_series_calls(scale: int, _directory: Path) -> Calls:
    daily_counts = simulate_seasonal_counts(3650 * scale, "D")
    weekly_counts = simulate_seasonal_counts(520 * scale, "W-SAT")
    return {
        "to_weeks": partial(weeks.to_weeks, daily_counts),
        "join_known": partial(weeks.join_known, daily_counts, weekly_counts.add_suffix(" by week")),
        "new_counts": partial(weeks.new_counts, daily_counts.cumsum()),
        "mask_corrections": partial(weeks.mask_corrections, daily_counts),
        "make_panel": partial(panels.make_panel, {"cases": daily_counts, "visits": daily_counts}),
        "windows": partial(panels.windows, daily_counts, 4),
        "ears": partial(alarms.ears, daily_counts),
        "historical_limits": partial(alarms.historical_limits, weekly_counts["R0"]),
        "search_index": partial(forecaster.search_index, weekly_counts),
        "each": partial(each, abs, [(index,) for index in range(100 * scale)], "Jobs"),
    }


def _prepare_method_calls(scale: int, _directory: Path) -> Calls:
    """Scale the length of the history. Each method forecasts the last 52 weeks."""
    panel = panels.make_panel({"cases": simulate_seasonal_counts(520 * scale, "W-SAT")})
    methods: dict[str, Method] = {
        "persistence": baselines.persistence(),
        "persistence_with_quantiles": baselines.persistence_with_quantiles(),
        "seasonal_average": baselines.seasonal_average(),
        "autoregression": baselines.autoregression(),
        "seasonal_growth": forecaster.seasonal_growth(),
    }
    return {
        name: partial(backtest, panel, {"Model": method}, start=panel.index[-52], refit_every=52)
        for name, method in methods.items()
    }


def _prepare_backtest_calls(scale: int, _directory: Path) -> Calls:
    """Scale the number of regions."""
    panel = panels.make_panel({"cases": simulate_seasonal_counts(520, "W-SAT", 10 * scale)})
    methods = {"Persistence": baselines.persistence_with_quantiles()}
    run_backtest = partial(backtest, panel, methods, start=panel.index[-104], refit_every=13)
    forecasts = run_backtest()
    return {
        "backtest": run_backtest,
        "hubverse": partial(quantiles.hubverse, forecasts, "cases"),
        "wis": partial(quantiles.wis, forecasts),
        "covered": partial(quantiles.covered, forecasts, 90),
        "errors": partial(scores.errors, forecasts),
        "relative_mae": partial(scores.relative_mae, scores.errors(forecasts), "Persistence", 1),
    }


def _prepare_score_calls(scale: int, _directory: Path) -> Calls:
    daily_counts = simulate_seasonal_counts(3650 * scale, "D")
    compute_outcomes = partial(scores.outcomes, daily_counts["R0"] > 100, daily_counts["R1"] > 100)
    return {
        "outcomes": compute_outcomes,
        "bootstrap": partial(scores.bootstrap, compute_outcomes(), scores.compute_f1),
        "ratio": partial(scores.ratio, daily_counts["R0"], daily_counts["R1"]),
    }


def _prepare_report_calls(scale: int, directory: Path) -> Calls:
    report_texts = real.who.load_reports().query("date >= '2021'")["text"]
    text = "\n\n".join(report_texts)[: 19_000 * scale]
    report_path = directory / "report.txt"
    report_path.write_text(text, encoding="utf-8")
    return {
        "read_report": partial(reports.read_report, report_path),
        "pick_total": partial(reports.pick_total, text, "2024-01-01"),
        "count_table": partial(reports.count_table, reports.extract_counts(text)),
        "the paste box": partial(highlight_summary, text, 0.5),
    }


CALL_FACTORIES = (
    _prepare_reader_calls,
    _prepare_series_calls,
    _prepare_method_calls,
    _prepare_backtest_calls,
    _prepare_score_calls,
    _prepare_report_calls,
)


def _measure_call(call: Callable[[], object]) -> tuple[float, float]:
    """Return the minimum seconds of 3 calls, and the peak MB that Python and NumPy allocate."""
    seconds = min(measure_seconds(call) for _ in range(3))
    tracemalloc.start()
    call()
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return seconds, peak_bytes / 1e6


def measure_scaling() -> pd.DataFrame:
    """Return each function's time and memory at both scales, and the ratio of its two times."""
    rows: dict[str, dict[str, float]] = {}
    for prepare_calls in CALL_FACTORIES:
        for prefix, scale in SCALE_BY_COLUMN_PREFIX.items():
            with tempfile.TemporaryDirectory() as temporary_directory:
                for name, call in prepare_calls(scale, Path(temporary_directory)).items():
                    row = rows.setdefault(name, {})
                    row[f"{prefix}_seconds"], row[f"{prefix}_mb"] = _measure_call(call)
    table = pd.DataFrame.from_dict(rows, orient="index").reset_index(names="function")
    return table.assign(growth=table["tenfold_seconds"] / table["usual_seconds"])
