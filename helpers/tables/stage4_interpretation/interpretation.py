"""The result of the stage."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import pandas as pd

from helpers.tables.errors import format_date_range, format_values

type Role = Literal["period", "region", "stratum", "measure", "flag", "metadata"]

TYPE_DESCRIPTIONS = {
    "count": "a count for each period",
    "rate": "a rate, share or average",
    "cumulative": "a running total",
    "rolling": "a rolling total",
    "stock": "a number present at one time",
}


@dataclass(frozen=True)
class MeasureType:
    """What the numbers of one column are.

    Attributes
    ----------
    name : {"count", "rate", "cumulative", "rolling", "stock"}
    is_additive : bool
        Whether days are summed into weeks, as for counts and for cases per head of population.
    resets_yearly : bool
        Whether a running total starts again each year.
    question : str
        If the evidence conflicts, the message that asks the user.
    is_declared : bool
        Whether the user gave the type.
    """

    name: str
    is_additive: bool = False
    resets_yearly: bool = False
    question: str = ""
    is_declared: bool = False


@dataclass
class ReadingLog:
    """What the reader changed, as sentences, and how many rows it left out for each reason."""

    notes: list[str] = field(default_factory=list)
    dropped_rows: Counter[str] = field(default_factory=Counter)

    def count_dropped_rows(self, reason: str, row_count: int) -> None:
        """Record that `row_count` rows are left out, for a `reason` such as "in other regions"."""
        if row_count:
            self.dropped_rows[reason] += int(row_count)


@dataclass(frozen=True)
class Interpretation:
    """What a table means. Print it for a description.

    Attributes
    ----------
    file_name : str
    roles : dict of str to str
        Each column's role: "period", "region", "stratum", "measure", "flag" or "metadata".
    measure_types : dict of str to MeasureType
        The type of each measure that was asked about.
    values : DataFrame
        The numeric columns as floats, on a sorted and unique ("region", "date") MultiIndex.
        Without regions, the region is "".
    row_count : int
        The number of rows that `values` comes from.
    log : ReadingLog
        Its `notes` say what was changed, and its `dropped_rows` count every other row.
    requested_region : str or None
        The region that was selected, as the request spells it.
    case_column : str or None
        The measure that holds the cases, if they were asked for.
    incomplete_rows : MultiIndex or None
        The rows of `values` that the file marks as incomplete.
    has_period_ends : bool
        Whether the file shows that its dates close their periods.
    """

    file_name: str
    roles: dict[str, Role]
    measure_types: dict[str, MeasureType]
    values: pd.DataFrame
    row_count: int
    log: ReadingLog
    requested_region: str | None = None
    case_column: str | None = None
    incomplete_rows: pd.MultiIndex | None = None
    has_period_ends: bool = False

    def __str__(self) -> str:
        dates = format_date_range(self.values.droplevel("region"))
        lines = [f"{self.file_name}: {self.row_count:,} rows, from {dates}."]
        if self.has_regions:
            lines.append(f"Regions ({len(self.tables):,}): {format_values(self.tables, 5)}.")
        return "\n".join([*lines, *self.describe_decisions()])

    def __repr__(self) -> str:
        return str(self)

    @property
    def has_regions(self) -> bool:
        """Whether the rows belong to named regions."""
        return self.values.index[0][0] != ""

    @property
    def measures(self) -> list[str]:
        """The columns of `values` that are no flags."""
        return [column for column in self.values if self.roles.get(column) != "flag"]

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Dates × measures by region, with NaN in the rows that are marked as incomplete."""
        values = self.values[self.measures]
        if self.incomplete_rows is not None:
            values = values.mask(
                pd.Series(values.index.isin(self.incomplete_rows), values.index), axis=0
            )
        if self.requested_region is not None:
            return {self.requested_region: values.droplevel("region")}
        return {region: rows.droplevel("region") for region, rows in values.groupby("region")}

    def describe_decisions(self) -> list[str]:
        """Return sentences on the columns' roles and types, and on what was changed or left out."""
        sentences = []
        for role in ("period", "region", "stratum", "flag", "metadata"):
            if columns := [column for column in self.roles if self.roles[column] == role]:
                label = "Not used" if role == "metadata" else role.capitalize()
                sentences.append(f"{label}: {format_values(columns, 5)}.")
        for column, measure_type in self.measure_types.items():
            description = f"{column!r} is read as {TYPE_DESCRIPTIONS[measure_type.name]}."
            sentences.append(measure_type.question or description)
        sentences += self.log.notes
        if self.log.dropped_rows:
            counts = (f"{count:,} {reason}" for reason, count in self.log.dropped_rows.items())
            sentences.append(f"Rows left out: {'; '.join(counts)}.")
        return sentences

    def is_daily(self, region: str) -> bool:
        """Return whether the median interval between the rows of `region` is under 6 days."""
        return bool(self.tables[region].index.diff().median() < pd.Timedelta(days=6))

    def get_case_measure(self) -> tuple[str, MeasureType]:
        """Return the name and type of the cases, or raise ValueError if they were not asked for."""
        if self.case_column is None:
            raise ValueError(f"Request.case_column must be set for {self.file_name}; got None.")
        return self.case_column, self.measure_types[self.case_column]
