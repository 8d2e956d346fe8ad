"""Read the files for a bulletin, and describe how each was read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.tables.errors import TableError, format_date_range, format_values
from helpers.tables.headlines import read_headlines
from helpers.tables.pipeline import run_pipeline
from helpers.tables.request import Request
from helpers.tables.stage4_interpretation import Interpretation
from helpers.tables.stage5_panel import JoinedSource, Panel, aggregate_weeks, join_weekly_source

SOURCE_KINDS = ("searches", "weather")
MAX_COLUMN_COUNTS = {"weather": 50}
MAX_REPORT_COUNT = 500
LANGUAGE_SAMPLE_LENGTH = 20_000  # characters of the headlines on which the language is checked


@dataclass
class Inputs:
    """The content of a bulletin's files.

    Attributes
    ----------
    tables : dict of str to DataFrame
        By region, weeks × variables: "cases", then columns such as "weather: rain". A file
        without regions has the key "".
    headlines : DataFrame or None
        The columns "date" and "headline".
    reports : dict of str to str
        The text of each report, by file name.
    descriptions : dict of str to list of str
        Sentences on how each file was read, by its kind and name.
    excluded_regions : dict of str to str
        The reason for each region that has no table.
    warnings : list of str
        Sentences for the top of the page.
    """

    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    headlines: pd.DataFrame | None = None
    reports: dict[str, str] = field(default_factory=dict)
    descriptions: dict[str, list[str]] = field(default_factory=dict)
    excluded_regions: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def read_inputs(
    files: Mapping[str, str],
    column: str = "",
    region: str = "",
    options: Mapping[str, Mapping[str, Any]] | None = None,
) -> Inputs:
    """Read a bulletin's files.

    Parameters
    ----------
    files : mapping of str to str
        The path for "cases", and any of "searches", "weather", "headlines" and "reports".
        An empty path is ignored.
    column : str
        The column of cases. "" detects it.
    region : str
        One region of the cases. "" reads them all.
    options : mapping, optional
        Keyword arguments of `read_series` for each kind of file other than "reports".

    Returns
    -------
    Inputs
        The content of the files, and their descriptions.

    Raises
    ------
    TableError
        If a table cannot be used, there are no cases, or `options` names an absent table.
    ReportError
        If the reports cannot be used.
    """
    files = {kind: path for kind, path in files.items() if path}
    options = options or {}
    if "cases" not in files:
        raise TableError("A bulletin starts from a file of cases. Name one too.")
    if unknown_kinds := set(options) - (set(files) - {"reports"}):
        raise TableError(
            f"There are options for {format_values(unknown_kinds)}, but no such table was given."
        )

    case_options = {"region": region or None, **options.get("cases", {})}
    request = _build_request(files["cases"], case_options, case_column=column or "")
    panel = run_pipeline(request, partial(aggregate_weeks, drop_current_week=True))
    descriptions = {f"Cases: {panel.interpretation.file_name}": _describe_cases(panel)}
    for kind in filter(files.get, SOURCE_KINDS):
        join_source = partial(
            join_weekly_source,
            panel,
            prefix=f"{kind}: ",
            max_column_count=MAX_COLUMN_COUNTS.get(kind),
        )
        panel = run_pipeline(_build_request(files[kind], options.get(kind, {})), join_source)
        source = panel.sources[-1]
        title = f"{kind.capitalize()}: {source.interpretation.file_name}"
        descriptions[title] = _describe_source(source)

    inputs = Inputs(
        tables=panel.tables,
        descriptions=descriptions,
        excluded_regions=panel.excluded_regions,
        warnings=_describe_unused_values(panel),
    )
    if "headlines" in files:
        path = Path(files["headlines"])
        inputs.headlines = _read_english_headlines(path, options.get("headlines", {}))
        descriptions[f"Headlines: {path.name}"] = _describe_headlines(inputs.headlines)
    if "reports" in files:
        path = Path(files["reports"]).expanduser()
        inputs.reports = _read_reports(path)
        descriptions[f"Reports: {path.name}"] = _describe_reports(inputs.reports)
    return inputs


def _build_request(
    path: str, options: Mapping[str, Any], case_column: str | None = None
) -> Request:
    """Return a request for every region, or for the one that ``options["region"]`` names."""
    reader_options = dict(options)
    region = reader_options.pop("region", None)
    return Request(
        path,
        reader_options,
        region,
        allow_multiple_regions=True,
        expect_regions=case_column is not None,
        case_column=case_column,
    )


def _describe_cases(panel: Panel) -> list[str]:
    """Return sentences on the file of cases and its aggregation."""
    interpretation = panel.interpretation
    column, measure_type = interpretation.get_case_measure()
    sentences = _describe_values(interpretation, [column])
    if measure_type.name == "cumulative":
        sentences.append("The running total was turned into new cases.")
    elif measure_type.name == "rolling":
        sentences.append("Each week is the total on its last day.")
    elif interpretation.is_daily(next(iter(interpretation.tables))):
        aggregation = "added up" if measure_type.is_additive else "averaged"
        sentences.append(f"Days were {aggregation} into weeks.")
    weekly_cases = pd.concat(panel.tables.values())["cases"]
    negative_count = (interpretation.values[column] < 0).sum()
    return [
        *sentences,
        f"That gives {weekly_cases.count():,} weeks, each ending on a {weekly_cases.index[-1]:%A}.",
        f"Missing weeks: {weekly_cases.isna().sum():,}.",
        f"Negative values, taken as missing: {negative_count:,}.",
    ]


def _describe_source(source: JoinedSource) -> list[str]:
    """Return sentences on a file of searches or weather."""
    sentences = _describe_values(source.interpretation, source.interpretation.measures)
    if source.is_shifted:
        sentences.append("Its dates may open their weeks, so each counts as known six days later.")
    if source.unmatched_regions:
        regions = format_values(source.unmatched_regions)
        sentences.append(f"No match, or too few shared weeks, for {regions}.")
    return sentences


def _describe_values(interpretation: Interpretation, columns: list[str]) -> list[str]:
    """Return sentences on a file's rows and regions, and on the last values of `columns`."""
    all_rows = interpretation.values.droplevel("region")
    first_region, first_table = next(iter(interpretation.tables.items()))
    frequency = "daily" if interpretation.is_daily(first_region) else "weekly"
    sentences = [f"{len(all_rows):,} {frequency} rows, from {format_date_range(all_rows)}."]
    if first_region:
        regions = list(interpretation.tables)
        sentences.append(f"Regions ({len(regions):,}): {format_values(regions, 5)}.")
    sentences.append(f"Columns used: {format_values(columns)}.")
    last_row = first_table[columns[:5]].iloc[-1]
    last_values = ", ".join(f"{column} = {value:,.10g}" for column, value in last_row.items())
    label = f"Last row for {first_region}" if first_region else "Last row"
    sentences.append(f"{label}: {last_values}.")
    return sentences + interpretation.describe_decisions()


def _describe_unused_values(panel: Panel) -> list[str]:
    """Return a warning for each region whose file runs a week or more beyond its table."""
    case_column, _ = panel.interpretation.get_case_measure()
    warnings = []
    for region, table in panel.tables.items():
        last_used_date = table.index[-1]
        last_reported_date = _get_last_reported_date(panel.interpretation, region, case_column)
        if (last_reported_date - last_used_date).days >= 7:
            prefix = f"{region}: " if region else ""
            warnings.append(
                f"{prefix}The values after {last_used_date:%d %b %Y}, up to "
                f"{last_reported_date:%d %b %Y}, were not used. Their weeks are not over, lack a "
                "day, are marked as incomplete, or hold a negative correction."
            )
    return warnings


def _get_last_reported_date(
    interpretation: Interpretation, region: str, column: str
) -> pd.Timestamp:
    """Return the date of a region's last value, even one that is marked as incomplete."""
    values = interpretation.values[column]
    if interpretation.requested_region is None:
        values = values.loc[[region]]
    return values.last_valid_index()[1]


def _read_english_headlines(path: Path, options: Mapping[str, Any]) -> pd.DataFrame:
    """Return the result of `read_headlines`, if the classifier can score it."""
    from helpers.headlines.scoring import check_headlines
    from helpers.reports.text import check_text

    headlines = read_headlines(path, **options)
    try:
        check_text(". ".join(check_headlines(headlines["headline"]))[:LANGUAGE_SAMPLE_LENGTH])
    except ValueError as error:
        raise TableError(f"{path.name}: {error}") from None
    return headlines


def _describe_headlines(headlines: pd.DataFrame) -> list[str]:
    """Return sentences on the number and dates of the headlines, and quote the first."""
    dated_headlines = headlines.dropna().set_index("date")
    period = f"from {format_date_range(dated_headlines)}" if len(dated_headlines) else "undated"
    return [
        f"{len(headlines):,} headlines, {period}.",
        f"The first: “{headlines['headline'][0]}”",
    ]


def _read_reports(path: Path) -> dict[str, str]:
    """Return the text of one report, or of each report under a directory, by relative path."""
    from helpers.reports import ReportError, read_report

    report_paths = {path.name: path}
    if path.is_dir():
        relative_paths = (file.relative_to(path) for file in path.rglob("*") if file.is_file())
        report_paths = {
            relative_path.as_posix(): path / relative_path
            for relative_path in relative_paths
            if not _is_auxiliary_file(relative_path)
        }
    if not 0 < len(report_paths) <= MAX_REPORT_COUNT:
        raise ReportError(
            f"{path}: it holds {len(report_paths):,} files. Put 1 to {MAX_REPORT_COUNT} reports "
            "there, as text files or saved web pages."
        )
    return {name: read_report(report_paths[name]) for name in sorted(report_paths)}


def _is_auxiliary_file(path: Path) -> bool:
    """Return whether the system, an editor or a browser's "save page" created `path`."""
    return path.name.casefold() in ("thumbs.db", "desktop.ini") or any(
        part.startswith((".", "~$")) or part.endswith("_files") for part in path.parts
    )


def _describe_reports(reports: Mapping[str, str]) -> list[str]:
    """Return a sentence on the number, length and names of the reports."""
    word_count = sum(len(text.split()) for text in reports.values())
    names = format_values(reports, 5)
    return [f"{len(reports):,} read, with {word_count:,} words in all: {names}."]
