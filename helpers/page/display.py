"""Render text, figures, tables and controls in a notebook.

All of a chapter's output passes through `Display`, so that no figure, table or control appears
without the label for simulated data.
"""

import base64
import html
import inspect
import io
import re
import textwrap
from collections.abc import Callable

import altair as alt
import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import HTML, Markdown, display
from matplotlib.figure import Figure

from helpers.page import theme
from helpers.page.controls import Choice, Controls, ViewFunction
from helpers.runtime import paths
from helpers.scores import Estimate

SIMULATED_LABEL = "Simulated data"


class Display:
    """Render notebook outputs, and label those that are computed from simulated data.

    Parameters
    ----------
    is_real : bool
        Whether the notebook runs on real data.
    """

    def __init__(self, is_real: bool) -> None:
        self.is_real = is_real
        self._max_view_seconds: list[float] = []  # one entry per call of `show_controls`

    def show_text(self, text: str, quoted: bool = False) -> None:
        """Display Markdown, typically prose that contains computed values.

        Parameters
        ----------
        text : str
            Markdown source. Its common indentation is removed.
        quoted : bool
            Whether to render `text` as a block quote.
        """
        text = inspect.cleandoc(text)
        if quoted:
            text = textwrap.indent(text, "> ")
        display(Markdown(text))

    def show_text_if_real(self, text: str) -> None:
        """Display Markdown only if the notebook runs on real data.

        Parameters
        ----------
        text : str
            Markdown source that would be false for simulated data.
        """
        if self.is_real:
            self.show_text(text)

    def show_source(self, function: Callable[..., object]) -> None:
        """Display the source code of a function.

        Parameters
        ----------
        function : callable
            The function that the chapter teaches at this point.
        """
        source = textwrap.dedent(inspect.getsource(function))
        self.show_text(f"\n```python\n{source}```")

    def show_figure(self, figure: Figure, alt_text: str, simulated: bool | None = None) -> None:
        """Display a Matplotlib figure as a PNG image, and close it.

        Parameters
        ----------
        figure : matplotlib.figure.Figure
            The figure to display, at 100 CSS pixels per inch.
        alt_text : str
            The description for screen readers.
        simulated : bool, optional
            Whether to label the figure as simulated. The default is ``not is_real``.
        """
        if self._is_simulated(simulated):
            figure.suptitle(SIMULATED_LABEL, x=0.99, ha="right", color=theme.RED, weight="bold")
            alt_text = f"{SIMULATED_LABEL}. {alt_text}"
        png_buffer = io.BytesIO()
        figure.savefig(png_buffer, format="png", dpi=160, facecolor="white")
        plt.close(figure)
        alt_text = " ".join(alt_text.split())
        display(
            {"image/png": base64.b64encode(png_buffer.getvalue()).decode(), "text/plain": alt_text},
            metadata={"image/png": {"alt": alt_text, "width": int(figure.get_figwidth() * 100)}},
            raw=True,
        )

    def show_table(self, table: pd.DataFrame, caption: str, simulated: bool | None = None) -> None:
        """Display a data frame as an HTML table.

        Parameters
        ----------
        table : pandas.DataFrame
            The table. Floats are formatted like an `Estimate`, and NaN as a dash.
        caption : str
            Plain text to show above the table.
        simulated : bool, optional
            Whether to label the table as simulated. The default is ``not is_real``.
        """
        if self._is_simulated(simulated):
            caption = f"{SIMULATED_LABEL}. {caption}"
        with pd.option_context("display.max_colwidth", None):
            table_html = table.map(_format_cell).to_html(border=0, index_names=False)
        # The first ">" ends the <table> start tag.
        table_html = table_html.replace(">", f"><caption>{html.escape(caption)}</caption>", 1)
        display(HTML(f'<div class="result-table" tabindex="0">{table_html}</div>'))

    def show_controls(
        self, view_function: ViewFunction, chart: alt.TopLevelMixin, alt_text: str, **inputs: Choice
    ) -> None:
        """Display inputs above a chart that is redrawn whenever an input changes.

        The output is precomputed HTML during a build, and an ipywidgets widget otherwise.

        Parameters
        ----------
        view_function : callable
            A pure function that takes one keyword argument per input and returns
            ``(table, caption)``.
        chart : altair.TopLevelMixin
            A chart without data, which is drawn from ``table``.
        alt_text : str
            The chart's description for screen readers.
        **inputs : Choice, Slider or Text
            The input for each parameter of `view_function`.
        """
        if not self.is_real:
            chart = chart.properties(title=SIMULATED_LABEL)
        controls = Controls(view_function, chart, alt_text, inputs)
        display(
            HTML(controls.render_static_html()) if paths.is_building() else controls.create_widget()
        )
        self._max_view_seconds.append(round(controls.max_view_seconds, 3))

    def _is_simulated(self, override: bool | None) -> bool:
        """Return `override`, or ``not is_real`` if it is None.

        A chapter on real data needs the override to show a simulated control experiment.
        """
        return not self.is_real if override is None else override


def escape_markdown(text: object) -> str:
    """Escape untrusted text for `Display.show_text`.

    Parameters
    ----------
    text : object
        The value to escape. It is converted with `str`.

    Returns
    -------
    str
        One line in which every character except letters, digits and spaces is a numeric character
        reference, so that neither Markdown nor a browser interprets it.
    """
    single_line = " ".join(str(text).split())
    return re.sub(r"[^\w ]|_", lambda match: f"&#{ord(match[0])};", single_line)


def _format_cell(value: object) -> str:
    """Return the text of a table cell."""
    if isinstance(value, float):
        return "–" if pd.isna(value) else format(Estimate(value))
    if isinstance(value, int):
        return f"{value:,}"
    return str(value)
