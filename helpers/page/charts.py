"""Chart types that several chapters use."""

from collections.abc import Mapping, Sequence

import altair as alt
import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers.page import theme
from helpers.scores import Estimate, relative_mae


def make_line_chart(columns: Sequence[str], unit: str) -> alt.Chart:
    """Make a time-series chart for `Chapter.show_controls`.

    Parameters
    ----------
    columns : sequence of str
        At most 4 columns of the view function's table, plotted against its "date" column.
    unit : str
        The title of the y axis.

    Returns
    -------
    altair.Chart
        A chart without data, with one colour and dash pattern per column.
    """
    names = list(columns)
    colours = [theme.BLACK, theme.GREEN, theme.GREY, theme.PURPLE][: len(names)]
    dash_patterns = [[1, 0], [6, 3], [2, 2], [8, 3, 2, 3]][: len(names)]
    date_axis = alt.Axis(
        format="%b %Y", labelOverlap="greedy", labelSeparation=12, tickCount="month"
    )
    dash_scale = alt.Scale(domain=names, range=dash_patterns)
    return (
        alt.Chart()
        .transform_fold([*names], as_=["series", "value"])
        .mark_line()
        .encode(
            x=alt.X("date:T", title=None, axis=date_axis),
            y=alt.Y("value:Q", title=unit),
            stroke=alt.Stroke("series:N", scale=alt.Scale(domain=names, range=colours)),
            strokeDash=alt.StrokeDash("series:N", scale=dash_scale),
        )
    )


def make_outcome_marks(column: str) -> alt.Chart:
    """Make a layer for `make_line_chart` that marks hits, false alarms and misses.

    Parameters
    ----------
    column : str
        The column of the view function's table that gives each marker's y value.

    Returns
    -------
    altair.Chart
        A chart without data, with one marker per row whose "outcome" is not "quiet".
    """
    outcomes = ["hit", "false alarm", "miss"]
    colour_scale = alt.Scale(domain=outcomes, range=[theme.BLUE, theme.ORANGE, theme.RED])
    shape_scale = alt.Scale(domain=outcomes, range=["circle", "triangle-up", "cross"])
    return (
        alt.Chart()
        .transform_filter("datum.outcome != 'quiet'")
        .mark_point(size=100, filled=True, opacity=1)
        .encode(
            x="date:T",
            y=f"{column}:Q",
            color=alt.Color("outcome:N", scale=colour_scale),
            shape=alt.Shape("outcome:N", scale=shape_scale),
        )
    )


def draw_intervals(
    ax: Axes, estimates: Mapping[str, Estimate], colours: Sequence[str], reference: float
) -> None:
    """Draw each estimate as a point with its 95% interval, from top to bottom.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        The axes to draw on.
    estimates : mapping of str to Estimate
        The estimates, by row label.
    colours : sequence of str
        One colour per estimate.
    reference : float
        The x value of a vertical line, typically the baseline's score.
    """
    ax.axvline(reference, color=theme.BLACK, linewidth=1)
    for row, (estimate, colour) in enumerate(zip(estimates.values(), colours, strict=True)):
        ax.plot([estimate.low, estimate.high], [row, row], color=colour)
        ax.plot(estimate.value, row, "o", color=colour)
    ax.set_yticks(range(len(estimates)), list(estimates))
    ax.set_ylim(len(estimates) - 0.4, -0.6)


def draw_relative_errors(
    errors: pd.DataFrame, colours: Mapping[str, str], block: int = 4
) -> Figure:
    """Draw each model's mean absolute error relative to that of persistence.

    Parameters
    ----------
    errors : pandas.DataFrame
        The result of `helpers.scores.errors`, with horizons in weeks.
    colours : mapping of str to str
        The colour of each model to draw, by model name.
    block : int
        The block length of the bootstrap, as in `helpers.scores.relative_mae`.

    Returns
    -------
    matplotlib.figure.Figure
        A figure with one subplot per horizon.
    """
    horizons = errors.index.unique("horizon")
    figure_size = (theme.WIDTH, 0.9 + 0.32 * len(colours))
    figure, axes = plt.subplots(1, len(horizons), figsize=figure_size, sharex=True, sharey=True)
    for ax, horizon in zip(axes, horizons, strict=True):
        estimates = {model: relative_mae(errors, model, horizon, block=block) for model in colours}
        draw_intervals(ax, estimates, list(colours.values()), reference=1)
        unit = "weeks" if horizon > 1 else "week"
        ax.set_title(f"{horizon} {unit} ahead")
    figure.supxlabel("Error ÷ persistence's error (left of the line is better)", fontsize=10)
    return figure
