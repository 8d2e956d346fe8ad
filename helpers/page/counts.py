"""Display the counts extracted from reports as a table, a timeline and a map."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from helpers.page import theme
from helpers.reports.places import load_cities

DISPLAY_COLUMNS = ["value", "kind", "status", "bound", "scope", "place", "date"]
MARKER_AND_COLOUR_BY_KIND = {"cases": ("o", theme.BLUE), "deaths": ("x", theme.RED)}


def format_counts(records: pd.DataFrame) -> pd.DataFrame:
    """Format extracted counts for display.

    Parameters
    ----------
    records : pandas.DataFrame
        The result of `helpers.reports.count_table`.

    Returns
    -------
    pandas.DataFrame
        The `DISPLAY_COLUMNS` as strings, indexed from 1. A range has the value "low–high", and a
        missing field is empty.
    """
    table = records[DISPLAY_COLUMNS].astype("string")
    table["value"] += ("–" + records["high"].astype("string")).fillna("")
    return table.fillna("").set_axis(range(1, len(table) + 1))


def draw_timeline_and_map(records: pd.DataFrame, dates: pd.Series) -> Figure:
    """Draw extracted counts on a timeline and on a world map.

    Parameters
    ----------
    records : pandas.DataFrame
        The result of `helpers.reports.count_table`.
    dates : pandas.Series
        The date of each record, or NaT, on the index of `records`.

    Returns
    -------
    matplotlib.figure.Figure
        The timeline above the map, or only the map if all `dates` are missing.
    """
    has_date = dates.notna()
    if has_date.any():
        figure, (timeline_ax, map_ax) = plt.subplots(
            2, figsize=(theme.WIDTH, 5.8), height_ratios=(1, 1.6)
        )
        _draw_timeline(timeline_ax, records[has_date], dates[has_date])
    else:
        figure, map_ax = plt.subplots(figsize=(theme.WIDTH, 3.8))
    _draw_map(map_ax, records)
    return figure


def _draw_timeline(ax: Axes, records: pd.DataFrame, dates: pd.Series) -> None:
    """Plot each record's value against its date, with one marker type per kind."""
    for kind, (marker, colour) in MARKER_AND_COLOUR_BY_KIND.items():
        is_kind = records["kind"] == kind
        if is_kind.any():
            counts = records["value"][is_kind]
            ax.plot(dates[is_kind], counts, marker, color=colour, alpha=0.7, label=kind)
    ax.set(title="When", ylabel="Count (log scale)", yscale="symlog")
    ax.set_ylim(0, 4 * records["value"].max() + 1)
    ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2)


def _draw_map(ax: Axes, records: pd.DataFrame) -> None:
    """Plot the maximum count at each coordinate.

    The base map is a scatter plot of the world's cities, so it needs no network access.
    """
    world_cities = load_cities()
    ax.plot(world_cities["longitude"], world_cities["latitude"], ".", color="#C8C8C8", markersize=1)
    max_counts = records.groupby(["longitude", "latitude"], as_index=False)["value"].max()
    _draw_bubbles(ax, max_counts["longitude"], max_counts["latitude"], max_counts["value"])
    for legend_count in (100, 10_000, 1_000_000):
        _draw_bubbles(ax, [], [], legend_count, label=f"{legend_count:,}")
    ax.legend(
        title="Largest count at a place", loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3
    )
    ax.set(title="Where", xlim=(-180, 180), ylim=(-56, 72), aspect="equal")
    ax.axis("off")


def _draw_bubbles(
    ax: Axes, longitudes: ArrayLike, latitudes: ArrayLike, counts: ArrayLike, label: str = ""
) -> None:
    """Draw circles whose area, in square points, grows with the logarithm of `counts`."""
    areas = 12 * np.log10(np.asarray(counts) + 2) ** 1.5
    ax.scatter(
        longitudes,
        latitudes,
        areas,
        label=label,
        zorder=3,
        color=theme.BLUE,
        alpha=0.5,
        edgecolor=theme.BLACK,
        linewidth=0.5,
    )
