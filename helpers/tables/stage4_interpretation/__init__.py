"""Stage 4: from a typed table to its meaning. Every decision about meaning is made here."""

from helpers.tables.stage4_interpretation.headlines import interpret_headlines
from helpers.tables.stage4_interpretation.interpretation import Interpretation, MeasureType
from helpers.tables.stage4_interpretation.series import interpret_table

__all__ = ["Interpretation", "MeasureType", "interpret_headlines", "interpret_table"]
