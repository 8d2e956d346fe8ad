"""Stage 5: from an interpretation to a panel, at the file's own frequency or by week or month."""

from helpers.tables.stage5_panel.combined import combine_regions
from helpers.tables.stage5_panel.monthly import aggregate_months, join_monthly_source
from helpers.tables.stage5_panel.panel import JoinedSource, Panel
from helpers.tables.stage5_panel.unaggregated import (
    get_region_tables,
    get_single_region,
    get_stacked_regions,
)
from helpers.tables.stage5_panel.weekly import aggregate_weeks, join_weekly_source

__all__ = [
    "JoinedSource",
    "Panel",
    "aggregate_months",
    "aggregate_weeks",
    "combine_regions",
    "get_region_tables",
    "get_single_region",
    "get_stacked_regions",
    "join_monthly_source",
    "join_weekly_source",
]
