"""The result of the stage, and the step that weeks and months share."""

from dataclasses import dataclass, field

import pandas as pd

from helpers.tables.errors import TableError
from helpers.tables.stage4_interpretation import Interpretation, MeasureType


@dataclass(frozen=True)
class JoinedSource:
    """A file that was joined to the cases.

    Attributes
    ----------
    interpretation : Interpretation
        What the file means.
    unmatched_regions : list of str
        The regions of the cases to which it could not be joined.
    is_shifted : bool
        Whether its dates may open their weeks, and so were moved six days later.
    """

    interpretation: Interpretation
    unmatched_regions: list[str]
    is_shifted: bool = False


@dataclass(frozen=True)
class Panel:
    """Cases and other sources on evenly spaced dates. Each region has its own date range.

    Attributes
    ----------
    tables : dict of str to DataFrame
        By region, dates × variables: "cases", then the columns of the sources.
    interpretation : Interpretation
        What the file of cases means.
    excluded_regions : dict of str to str
        The reason for each region of the cases that has no table.
    sources : tuple of JoinedSource
        The other files, in the order of joining.
    """

    tables: dict[str, pd.DataFrame]
    interpretation: Interpretation
    excluded_regions: dict[str, str] = field(default_factory=dict)
    sources: tuple[JoinedSource, ...] = ()

    @property
    def single_table(self) -> pd.DataFrame:
        """The table of a panel that has one region."""
        (table,) = self.tables.values()
        return table


def get_case_type(interpretation: Interpretation) -> tuple[str, MeasureType]:
    """Return the name and type of the cases, or raise TableError if the type is in question."""
    column, measure_type = interpretation.get_case_measure()
    if measure_type.question:
        raise TableError(measure_type.question)
    return column, measure_type
