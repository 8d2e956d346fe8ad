"""Diagrams of network architectures."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from helpers.page.theme import BLACK, GREY, LIGHT_GREY

LAYER_COLOUR = "#CFE6F5"
OUTPUT_COLOUR = "#FBE5B6"

type Point = tuple[float, float]


def draw_box(ax: Axes, centre: Point, text: str, colour: str = LIGHT_GREY) -> None:
    """Draw text in a rounded box.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        The axes to draw on.
    centre : tuple of float
        The centre of the box, as ``(x, y)`` in data coordinates.
    text : str
        The label, which determines the size of the box.
    colour : str
        The fill colour.
    """
    style = {"boxstyle": "round,pad=0.45", "facecolor": colour, "edgecolor": GREY}
    ax.text(*centre, text, ha="center", va="center", color=BLACK, fontsize=9, bbox=style)


def draw_arrow(ax: Axes, start: Point, end: Point, gap: float = 13) -> None:
    """Draw an arrow between two points.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        The axes to draw on.
    start, end : tuple of float
        The tail and the head, as ``(x, y)`` in data coordinates.
    gap : float
        The length removed from each end, in typographic points.
    """
    style = {"arrowstyle": "-|>", "color": GREY, "shrinkA": gap, "shrinkB": gap}
    ax.annotate("", end, start, arrowprops=style)


def draw_unrolled_network(
    ax: Axes, inputs: Sequence[str], layers: Sequence[str], output: str, bidirectional: bool = False
) -> None:
    """Draw a stack of recurrent layers, unrolled over time.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        The axes to draw on.
    inputs : sequence of str
        One label per time step, from left to right.
    layers : sequence of str
        One label per layer, from bottom to top.
    output : str
        The label of the output box.
    bidirectional : bool
        Whether to draw recurrent connections in both directions.
    """
    last_step = len(inputs) - 1
    top_row = len(layers)
    y_offset = 0.08 if bidirectional else 0
    for step, input_label in enumerate(inputs):
        draw_box(ax, (step, 0), input_label)
        for row, layer_label in enumerate(layers, start=1):
            draw_box(ax, (step, row), layer_label, LAYER_COLOUR)
            draw_arrow(ax, (step, row - 1), (step, row))
            if step < last_step:
                draw_arrow(ax, (step, row + y_offset), (step + 1, row + y_offset), gap=20)
                if bidirectional:
                    draw_arrow(ax, (step + 1, row - y_offset), (step, row - y_offset), gap=20)

    # Each direction passes its final state to the output.
    final_steps = [0, last_step] if bidirectional else [last_step]
    output_x = last_step / 2 if bidirectional else last_step - 0.25
    draw_box(ax, (output_x, top_row + 1.1), output, OUTPUT_COLOUR)
    for step in final_steps:
        arrow_end = (output_x + (step - output_x) / 4, top_row + 0.85)
        draw_arrow(ax, (step, top_row + 0.25), arrow_end, gap=0)
    ax.set(xlim=(-0.5, last_step + 0.5), ylim=(-0.4, top_row + 1.5))
    ax.axis("off")
