"""The pipeline's input: a file or DataFrame, what to select from it, and the user's options."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.tables.errors import TableError, format_values
from helpers.tables.lexicon.dates import DATE_ORDERS
from helpers.tables.lexicon.numbers import DECIMAL_MARKS
from helpers.weeks import WEEK_SYSTEMS

type Source = str | Path | pd.DataFrame

OPTION_CHOICES = {
    "date_order": DATE_ORDERS,
    "week_system": WEEK_SYSTEMS,
    "decimal": DECIMAL_MARKS,
    "year_type": ("season_start", "season_end"),
    "layout": ("series", "line_list", "region_columns"),
    "measure_type": ("count", "rate", "cumulative", "rolling", "stock"),
    "incomplete": ("drop", "keep"),
    "duplicates": ("merge", "sum"),
}
CHECK_NAMES = ("dates", "sentinels", "scale", "undated")


@dataclass(frozen=True)
class Request:
    """A source, and what to select from it.

    Attributes
    ----------
    source : str, Path or DataFrame
    options : mapping
        The user's keyword options, not yet validated: fields of `Options`.
    region : str or None
        The name or code of the one region to keep.
    allow_multiple_regions : bool
        Keep every region when `region` is None. Otherwise a second region is an error.
    expect_regions : bool
        Without a column of regions, take columns that name no measure for regions.
    case_column : str or None
        The column that holds the cases: "" to detect it, None if no cases are needed.
    classify_all_measures : bool
        Infer the type of every measure, and not only that of the cases.
    """

    source: Source
    options: Mapping[str, Any] = field(default_factory=dict)
    region: str | None = None
    allow_multiple_regions: bool = False
    expect_regions: bool = False
    case_column: str | None = None
    classify_all_measures: bool = False

    @property
    def name(self) -> str:
        """The source as messages name it."""
        return "DataFrame" if isinstance(self.source, pd.DataFrame) else str(self.source)


@dataclass
class Options:
    """The validated keyword options of the readers, which book/your_files.md documents."""

    sheet: str | int | None = None
    encoding: str | None = None
    layout: str | None = None
    date_column: str | None = None
    date_order: str | None = None
    week_system: str | None = None
    year_type: str | None = None
    timezone: str | None = None
    region_column: str | list[str] | None = None
    where: Mapping[str, object] | None = None
    decimal: str | None = None
    missing: Collection[str] = ()
    measure_type: str | None = None
    incomplete: str | None = None
    duplicates: str | None = None
    skip_checks: Collection[str] = ()

    def __post_init__(self) -> None:
        for option, choices in OPTION_CHOICES.items():
            value = getattr(self, option)
            if value not in (None, *choices):
                raise TableError(f"{option} is one of {format_values(choices)}, not {value!r}.")
        self.missing, self.skip_checks = _make_set(self.missing), _make_set(self.skip_checks)
        if unknown_names := self.skip_checks - set(CHECK_NAMES):
            raise TableError(
                f"skip_checks takes {format_values(CHECK_NAMES)}, "
                f"not {format_values(unknown_names)}."
            )


def parse_options(keywords: Mapping[str, Any]) -> Options:
    """Validate the user's keyword options, and raise TableError for an unknown name or value."""
    valid_names = [option.name for option in fields(Options)]
    if unknown_names := set(keywords) - set(valid_names):
        raise TableError(
            f"there is no option {format_values(unknown_names)}. Use {format_values(valid_names)}."
        )
    return Options(**keywords)


def _make_set(values: Any) -> set[str]:
    return set(map(str, [values] if isinstance(values, str | int | float) else values))
