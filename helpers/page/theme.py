"""The style of all figures. Their white background is legible in light and dark mode."""

from typing import Any

import matplotlib.dates
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# The Okabe–Ito palette, which is colour-blind safe.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY = "#CC79A7", "#56B4E9"
BLACK, GREY, LIGHT_GREY = "#222222", "#767676", "#EDEDED"
WIDTH = 8  # of the page's text column, in inches

VEGA_CONFIG: dict[str, Any] = {
    "background": "white",
    "font": "sans-serif",
    "view": {"stroke": None},
    "axis": {
        "gridColor": LIGHT_GREY,
        "labelFontSize": 12,
        "titleFontSize": 12,
        "titleFontWeight": 400,
    },
    "legend": {"orient": "bottom", "title": None, "labelFontSize": 12, "columns": 3},
    "title": {"anchor": "start", "fontSize": 13},
    "range": {"category": [BLUE, ORANGE, GREEN, RED, PURPLE, SKY]},
}


def apply_theme() -> None:
    """Set the global Matplotlib and seaborn style."""
    sns.set_theme(
        context="paper",
        style="whitegrid",
        palette=VEGA_CONFIG["range"]["category"],
        font_scale=1.1,
        rc={
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.titlelocation": "left",
            "axes.titleweight": "bold",
            "date.converter": "concise",
            "figure.constrained_layout.use": True,
            "figure.figsize": (WIDTH, 3),
            "grid.color": LIGHT_GREY,
            "legend.frameon": False,
            "lines.linewidth": 1.8,
        },
    )


def add_legend_below(figure: Figure, ax: Axes, column_count: int = 6) -> None:
    """Replace the legend of `ax` by one below the whole figure, without duplicate labels.

    Parameters
    ----------
    figure : matplotlib.figure.Figure
        The figure that receives the legend.
    ax : matplotlib.axes.Axes
        The axes that supply the entries.
    column_count : int
        The number of columns in the legend.
    """
    handles, labels = ax.get_legend_handles_labels()
    handle_by_label = dict(zip(labels, handles, strict=True))
    if axes_legend := ax.get_legend():
        axes_legend.remove()
    figure.legend(
        handle_by_label.values(), handle_by_label, loc="outside lower center", ncols=column_count
    )


def set_month_ticks(ax: Axes, interval: int = 3) -> None:
    """Label a date axis with month names above years, and remove its title.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        Axes with dates on the x axis.
    interval : int
        The number of months between ticks, starting from January.
    """
    ax.xaxis.set_major_locator(matplotlib.dates.MonthLocator(range(1, 13, interval)))
    ax.xaxis.set_major_formatter(matplotlib.dates.DateFormatter("%b\n%Y"))
    ax.set_xlabel("")
