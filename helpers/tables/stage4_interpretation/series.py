"""The order of the decisions about a table of time series."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from helpers.tables.errors import NO_REGION_COLUMN_MESSAGE, TableError
from helpers.tables.lexicon import headings
from helpers.tables.request import Options, Request
from helpers.tables.stage3_typed_table import TypedTable
from helpers.tables.stage4_interpretation import checks, flags, line_lists, notes, publishers, rows
from helpers.tables.stage4_interpretation.interpretation import Interpretation, ReadingLog, Role
from helpers.tables.stage4_interpretation.measure_types import (
    check_no_rival,
    classify_measure,
    find_case_column,
)
from helpers.tables.stage4_interpretation.measures import resolve_measures
from helpers.tables.stage4_interpretation.period_columns import find_period_columns
from helpers.tables.stage4_interpretation.period_ends import PeriodResolver
from helpers.tables.stage4_interpretation.regions import find_region_rows, label_regions
from helpers.tables.stage4_interpretation.roles import assign_roles, find_series_keys
from helpers.tables.stage4_interpretation.sentinels import mask_sentinels
from helpers.tables.text import number_groups, sample_cells


@dataclass(frozen=True)
class _Rows:
    """The same rows three times: as `text`, as `keys` ("region" and "date") and as `measures`."""

    text: pd.DataFrame
    keys: pd.DataFrame
    measures: pd.DataFrame


def interpret_table(table: TypedTable, request: Request, options: Options) -> Interpretation:
    """Decide the period, region and measures of every row, and check the result.

    Parameters
    ----------
    table : TypedTable
        The cells below the header.
    request : Request
        The regions and the case column to select.
    options : Options
        The user's answers to what the file leaves open.

    Returns
    -------
    Interpretation

    Raises
    ------
    TableError
        If the file has more than one meaning, or none.
    """
    return _Interpreter(table, request, options).interpret_rows()


class _Interpreter:
    """Holds what the steps of one interpretation share."""

    def __init__(self, table: TypedTable, request: Request, options: Options) -> None:
        self.table, self.request, self.options = table, request, options
        self.context_names = [*table.text, table.file_name]
        self.roles: dict[str, Role] = {}
        self.log = ReadingLog()
        self.row_count = len(table.text) + len(table.repeated_header_lines)
        self.is_line_list = self.has_period_ends = self.has_year_column = False
        if table.is_wide:
            self.log.notes.append("The periods run across the top, so each cell counts as a row.")
        if table.encoding.lower().startswith(("windows", "cp")):
            self.log.notes.append(f"The text was read as {table.encoding}.")
        self.log.count_dropped_rows("that repeat the header", len(table.repeated_header_lines))

    def interpret_rows(self) -> Interpretation:
        text, dates = self._filter_rows(*self._date_rows())
        all_rows = self._read_values(text, dates)
        selected_rows = self._select_region(all_rows)
        if self.is_line_list:
            values, incomplete_rows = self._count_cases(selected_rows, dates), None
        else:
            selected_rows = self._check_rows(selected_rows)
            values = self._index_values(selected_rows)
            incomplete_rows = self._find_incomplete_rows(selected_rows)

        interpretation = Interpretation(
            file_name=self.table.file_name,
            roles=self.roles,
            measure_types={},
            values=values,
            row_count=self.row_count - self.log.dropped_rows.total(),
            log=self.log,
            requested_region=self.request.region,
            incomplete_rows=incomplete_rows,
            has_period_ends=self.has_period_ends,
        )
        return self._classify_measures(interpretation, all_rows)

    def _get_columns(self, *roles: str) -> list[str]:
        return [column for column, role in self.roles.items() if role in roles]

    def _date_rows(self) -> tuple[pd.DataFrame, pd.Series]:
        """Assign the roles. Return the rows that hold data, and their dates."""
        text = publishers.normalise_regions(self.table.text)
        samples = {column: sample_cells(text[column]) for column in text}
        periods = find_period_columns(text, samples, self.options.date_column)
        all_text, all_labels = text, periods.labels
        is_dated = notes.find_dated_rows(all_labels)
        if not is_dated.all():
            text, periods = text[is_dated], replace(periods, labels=all_labels[is_dated])
            samples = {column: sample_cells(text[column]) for column in text}

        self.roles = assign_roles(text, samples, periods, self.options)
        self.is_line_list = self.options.layout == "line_list" or (
            self.options.layout is None
            and not self.table.is_wide
            and line_lists.is_line_list(text, samples, self.roles, periods.labels)
        )
        notes.check_undated_rows(
            all_text, all_labels, is_dated, self.is_line_list, self.options, self.log
        )
        if not self.is_line_list and self.options.duplicates != "sum":
            key_role: Role = "stratum" if self._get_columns("region") else "region"
            self.roles |= dict.fromkeys(
                find_series_keys(text, self.roles, periods.labels), key_role
            )

        series_columns = self._get_columns("region", "stratum")
        resolver = PeriodResolver(
            text, periods, series_columns, self.context_names, self.options, self.log
        )
        dates, self.has_period_ends = resolver.compute_period_ends()
        self.has_year_column = periods.year_column is not None
        return text, dates

    def _filter_rows(self, text: pd.DataFrame, dates: pd.Series) -> tuple[pd.DataFrame, pd.Series]:
        filters = publishers.get_default_filters(text) | {
            headings.find_column(text, column): value
            for column, value in (self.options.where or {}).items()
        }
        is_kept = publishers.find_regional_rows(text) & rows.find_matching_rows(text, filters)
        if is_kept.all():
            return text, dates
        self.log.count_dropped_rows("of other series", (~is_kept).sum())
        if not is_kept.any():
            raise TableError("no row of a region is left. Check where=.")
        return text[is_kept], dates[is_kept]

    def _read_values(self, text: pd.DataFrame, dates: pd.Series) -> _Rows:
        """Read every region's numbers, which all count as evidence of the decimal mark."""
        regions = label_regions(text[self._get_columns("region")], dates)
        keys = pd.DataFrame({"region": regions, "date": dates.to_numpy()}, text.index)
        if self.is_line_list:
            self.roles |= dict.fromkeys(self._get_columns("measure", "stratum"), "metadata")
            return _Rows(text, keys, keys[[]])
        notes.check_unnamed_columns(text[self._get_columns("metadata")])
        numeric_flags = [name for name in self._get_columns("flag") if flags.is_numeric(text[name])]
        candidates = [
            name for name in text if self.roles[name] == "measure" or name in numeric_flags
        ]
        measures = resolve_measures(text[candidates], self.table.separator, self.options)
        self.roles |= {name: "metadata" for name in candidates if name not in measures}
        all_rows = _Rows(text, keys, publishers.mask_unreported(measures, list(text)))
        return self._stack_region_columns(all_rows) if self._has_region_columns() else all_rows

    def _has_region_columns(self) -> bool:
        """Return whether each measure is a region's column, as the request and headings show."""
        measures, request = self._get_columns("measure"), self.request
        if self.options.layout is not None or self._get_columns("region"):
            return self.options.layout == "region_columns"
        if request.region is not None:
            return request.region.casefold() in map(str.casefold, measures)
        is_measure_named = any(headings.match_columns(measures, headings.MEASURE_PATTERN))
        return (
            request.expect_regions
            and not request.case_column
            and len(measures) > 1
            and not is_measure_named
        )

    def _stack_region_columns(self, wide_rows: _Rows) -> _Rows:
        columns = sorted(self._get_columns("measure"))
        self.roles |= dict.fromkeys(columns, "region")
        self.log.notes.append("Each column is a region, so each cell counts as a row.")
        positions = np.tile(np.arange(len(wide_rows.text)), len(columns))
        text = wide_rows.text.drop(columns=columns).iloc[positions]
        regions = pd.Categorical(np.repeat(columns, len(wide_rows.text)))
        measures = pd.DataFrame(
            {"value": wide_rows.measures[columns].to_numpy().T.ravel()}, text.index
        )
        self.row_count += len(text) - len(wide_rows.text)
        return _Rows(text, wide_rows.keys.iloc[positions].assign(region=regions), measures)

    def _select_region(self, all_rows: _Rows) -> _Rows:
        region_columns = self._get_columns("region")
        if self.request.region is not None and not region_columns:
            raise TableError(NO_REGION_COLUMN_MESSAGE)
        if self.request.region is None and (
            self.request.allow_multiple_regions or not region_columns
        ):
            return all_rows
        region_text = all_rows.text[all_rows.text.columns.intersection(region_columns)]
        is_selected = find_region_rows(
            all_rows.keys["region"].array, region_text, self.request.region
        )
        return self._keep_rows(all_rows, is_selected, "of other regions")

    def _keep_rows(self, all_rows: _Rows, is_kept: np.ndarray, reason: str) -> _Rows:
        if is_kept.all():
            return all_rows
        self.log.count_dropped_rows(reason, (~is_kept).sum())
        return _Rows(all_rows.text[is_kept], all_rows.keys[is_kept], all_rows.measures[is_kept])

    def _count_cases(self, cases: _Rows, all_dates: pd.Series) -> pd.DataFrame:
        if "dates" not in self.options.skip_checks:
            checks.check_isolated_dates(all_dates)
        is_merge_declared = self.options.duplicates == "merge"
        counts = line_lists.count_cases(cases.text, cases.keys, is_merge_declared, self.log)
        return _finish_index(line_lists.fill_periods(counts, all_dates, self.has_period_ends))

    def _check_rows(self, selected: _Rows) -> _Rows:
        """Return one series for each region, without duplicates and sentinels, or raise."""
        skipped_checks = self.options.skip_checks
        rows.check_single_series(selected.text[self._get_columns("stratum")])
        is_trends = publishers.is_google_trends(self.context_names)
        if is_trends and not self._get_columns("region") and "scale" not in skipped_checks:
            checks.check_single_scale(
                selected.measures, selected.keys["date"], self.table.repeated_header_lines
            )
        if self.options.duplicates != "sum":
            cities = selected.text[publishers.get_summed_columns(selected.text)]
            labels = selected.text.drop(
                columns=[*selected.measures, *self._get_columns("period", "region")],
                errors="ignore",
            )
            labels = labels.drop(columns="Unnamed: 0", errors="ignore")
            keys = pd.concat([selected.keys, cities], axis=1) if cities.shape[1] else selected.keys
            is_unique = rows.find_unique_rows(
                keys, selected.measures, labels, self.options.duplicates == "merge"
            )
            selected = self._keep_rows(selected, is_unique, "that repeat another")
        series_ids, dates = selected.keys["region"].cat.codes.to_numpy(int), selected.keys["date"]
        if "dates" not in skipped_checks:
            checks.check_isolated_dates(dates)
            if not self.table.is_wide:
                checks.check_time_order(dates, series_ids, self.has_year_column)
        if "sentinels" in skipped_checks:
            return selected
        return replace(selected, measures=mask_sentinels(selected.measures, series_ids, self.log))

    def _index_values(self, selected: _Rows) -> pd.DataFrame:
        values = selected.measures.set_axis(pd.MultiIndex.from_frame(selected.keys))
        if self.options.duplicates == "sum" or publishers.get_summed_columns(selected.text):
            levels = ["region", "date"]
            has_gap = values.isna().groupby(levels, observed=True).any()
            values = values.groupby(levels, observed=True).sum().mask(has_gap)
            self.log.notes.append("Rows with the same region and period were added up.")
        return _finish_index(values)

    def _find_incomplete_rows(self, selected: _Rows) -> pd.MultiIndex | None:
        unknown_columns = [
            column
            for column in self._get_columns("metadata", "measure")
            if self.request.case_column is not None
            and len(self._get_columns("measure")) + (self.roles[column] == "metadata") > 1
            and not headings.is_match(column, headings.MEASURE_PATTERN)
            and column.casefold() != self.request.case_column.casefold()
        ]
        flag_columns = self._get_columns("flag")
        if not flag_columns and not unknown_columns:
            return None
        # Only the cases are worth a question. Other values keep a mark that is not certain.
        choice = self.options.incomplete or (
            "certain" if self.request.case_column is None else None
        )
        is_incomplete = flags.find_incomplete_rows(
            selected.text[flag_columns],
            selected.text[unknown_columns],
            selected.keys["date"],
            choice,
        )
        if not is_incomplete.any():
            return None
        self.log.notes.append(
            f"Rows marked as incomplete, and kept out of weeks: {is_incomplete.sum():,}."
        )
        return pd.MultiIndex.from_frame(selected.keys[is_incomplete].astype({"region": object}))

    def _classify_measures(self, interpretation: Interpretation, all_rows: _Rows) -> Interpretation:
        """Add the case column, and the types, for which all regions are evidence."""
        columns, case_column = [], None
        if self.request.case_column is not None:
            name = "" if self.is_line_list else self.request.case_column
            case_column = find_case_column(interpretation.measures, name)
            if not name and not self.is_line_list:
                check_no_rival(case_column, all_rows.text[self._get_columns("metadata")])
            columns = [case_column]
        if self.request.classify_all_measures:
            columns = interpretation.measures
        if not columns:
            return interpretation
        if (
            self.is_line_list
            or self.options.duplicates == "sum"
            or publishers.get_summed_columns(all_rows.text)
        ):
            keys, measures = (
                interpretation.values.index.to_frame(index=False),
                interpretation.values,
            )
            series_ids = number_groups([keys["region"]], len(keys))
        else:
            keys, measures = all_rows.keys, all_rows.measures
            strata = (all_rows.text[column] for column in self._get_columns("stratum"))
            series_ids = number_groups([keys["region"], *strata], len(keys))
        declared_type = "count" if self.is_line_list else self.options.measure_type
        measure_types = {
            column: classify_measure(
                column,
                pd.DataFrame(
                    {
                        "series": series_ids,
                        "date": keys["date"].to_numpy(),
                        "value": measures[column].to_numpy(),
                    }
                ),
                declared_type,
            )
            for column in columns
        }
        return replace(interpretation, measure_types=measure_types, case_column=case_column)


def _finish_index(values: pd.DataFrame) -> pd.DataFrame:
    """Return `values` sorted, with regions and headings as plain strings."""
    index = values.index.remove_unused_levels()
    index = index.set_levels(pd.Index(index.levels[0].tolist()), level=0)
    return values.set_axis(index).set_axis(pd.Index(list(values)), axis=1).sort_index()
