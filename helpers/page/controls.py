"""Interactive charts, rendered as ipywidgets with a kernel and as static HTML without one.

A *view function* is a pure function from the input values to a tidy table and a one-line caption.
With a kernel it is called on every input change. For the static page it is called once per *state*
(a combination of input values), and controls.js loads the stored tables into the same Altair chart.
"""

import html
import itertools
import json
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt
import ipywidgets
import pandas as pd
import vl_convert

from helpers.page import theme

type ViewFunction = Callable[..., tuple[pd.DataFrame, str]]

MAX_STATE_COUNT = 5000  # more states make a page slow to build and to load
DATASET_NAME = "view"  # of the chart's Vega data set; controls.js uses the same name


@dataclass
class Choice:
    """Declare a drop-down list.

    Parameters
    ----------
    label : str
        The text beside the input.
    values : sequence
        The selectable values.
    default : object, optional
        The initial value. The default is the first of `values`.
    """

    label: str
    values: Sequence[Any]
    default: Any = None

    @property
    def default_index(self) -> int:
        """The index of the initial value in `values`."""
        return 0 if self.default is None else list(self.values).index(self.default)


class Slider(Choice):
    """Declare a slider over discrete values. The parameters are those of `Choice`."""


@dataclass
class Text(Choice):
    """Declare a text field.

    It requires a kernel. The static page omits it and uses the view function's default argument.

    Parameters
    ----------
    label : str
        The placeholder text.
    """

    values: Sequence[Any] = ()


class Controls:
    """Bind inputs to a chart through a view function.

    Parameters
    ----------
    view_function : callable
        Takes one keyword argument per input and returns ``(table, caption)``.
    chart : altair.TopLevelMixin
        A chart without data. It is 620 pixels wide, and 260 high unless it sets a height.
    alt_text : str
        The chart's description for screen readers.
    inputs : mapping of str to Choice
        The input for each parameter of `view_function`.

    Attributes
    ----------
    max_view_seconds : float
        The duration of the slowest call of `view_function` while the static HTML was rendered,
        which is the latency that a reader with a kernel would see.
    """

    def __init__(
        self,
        view_function: ViewFunction,
        chart: alt.TopLevelMixin,
        alt_text: str,
        inputs: Mapping[str, Choice],
    ) -> None:
        self.view_function = view_function
        self.alt_text = alt_text
        self.inputs = inputs
        self.max_view_seconds = 0.0
        height = 260 if chart.height is alt.Undefined else chart.height
        sized_chart = chart.properties(data=alt.NamedData(DATASET_NAME), width=620, height=height)
        self.spec = sized_chart.to_dict() | {"config": theme.VEGA_CONFIG}

    def create_widget(self) -> ipywidgets.Widget:
        """Return a widget that calls the view function and redraws on every input change."""
        input_widgets = {name: _create_input_widget(spec) for name, spec in self.inputs.items()}
        figure = ipywidgets.HTML()
        status = ipywidgets.HTML(layout={"min_height": "1.8em"})

        def update_figure(_change: object = None) -> None:
            # A view function may retrain a model, which takes seconds.
            status.value = "<label>Working… <progress></progress></label>"
            arguments = {name: widget.value for name, widget in input_widgets.items()}
            try:
                figure.value = self.render_figure(**arguments)
            except Exception as error:  # the notebook does not display an observer's exception
                status.value = html.escape(f"This setting failed: {error!r}")
                raise
            status.value = ""

        for input_widget in input_widgets.values():
            input_widget.observe(update_figure, "value")
        update_figure()
        toolbar = ipywidgets.HBox(
            [*input_widgets.values(), status], layout={"flex_flow": "row wrap"}
        )
        return ipywidgets.VBox([toolbar, figure])

    def render_figure(self, **arguments: Any) -> str:
        """Render the chart and its caption for one call of the view function.

        Parameters
        ----------
        **arguments
            The view function's arguments, which need not be among the inputs' values.

        Returns
        -------
        str
            HTML with an inline SVG image and the escaped caption.
        """
        table, caption = self.view_function(**arguments)
        columns = _serialise_columns(table)
        rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        svg = vl_convert.vegalite_to_svg(self.spec | {"datasets": {DATASET_NAME: rows}})
        label = html.escape(self.alt_text)
        return f'<div role="img" aria-label="{label}">{svg}</div><p>{html.escape(caption)}</p>'

    def render_static_html(self) -> str:
        """Precompute every state, and render the result as static HTML for controls.js.

        Returns
        -------
        str
            A ``<div>`` that holds a JSON payload with the keys ``spec``, ``alt_text``, ``inputs``,
            ``states`` and ``pool``. `Text` inputs are omitted.

        Raises
        ------
        ValueError
            If the inputs have more than `MAX_STATE_COUNT` combinations of values.
        """
        discrete_inputs = {
            name: spec for name, spec in self.inputs.items() if not isinstance(spec, Text)
        }
        states, pool = self._precompute_states(discrete_inputs)
        payload = {
            "spec": self.spec,
            "alt_text": self.alt_text,
            "inputs": [_serialise_input(spec) for spec in discrete_inputs.values()],
            "states": states,
            "pool": pool,
        }
        # Escape "<" so that no string in the payload can close the script element.
        payload_json = json.dumps(payload, separators=(",", ":")).replace("<", "\\u003c")
        script = f'<script type="application/json">{payload_json}</script>'
        return f'<div class="controls">{script}</div>'

    def _precompute_states(self, inputs: Mapping[str, Choice]) -> tuple[list[list[int]], list[Any]]:
        """Return ``(states, pool)``, with the states in the order of `itertools.product`.

        A state lists the indices in `pool` of its caption, its column names and each column.
        `pool` holds each distinct value once, so states can share a column.
        """
        combinations = list(itertools.product(*(spec.values for spec in inputs.values())))
        if len(combinations) > MAX_STATE_COUNT:
            raise ValueError(
                f"inputs {', '.join(inputs)} have {len(combinations)} combinations of values; "
                f"the limit is {MAX_STATE_COUNT}."
            )
        index_by_json: dict[str, int] = {}

        def intern_value(value: object) -> int:
            value_json = json.dumps(value, separators=(",", ":"))
            return index_by_json.setdefault(value_json, len(index_by_json))

        states = []
        for combination in combinations:
            start_time = time.perf_counter()
            table, caption = self.view_function(**dict(zip(inputs, combination, strict=True)))
            self.max_view_seconds = max(self.max_view_seconds, time.perf_counter() - start_time)
            columns = _serialise_columns(table)
            state_values = [caption, list(columns), *columns.values()]
            states.append([intern_value(value) for value in state_values])
        return states, [json.loads(value_json) for value_json in index_by_json]


def _create_input_widget(spec: Choice) -> ipywidgets.Widget:
    """Return the ipywidgets input that `spec` declares."""
    if isinstance(spec, Text):
        return ipywidgets.Text(placeholder=spec.label, continuous_update=False)
    options = {
        "options": list(spec.values),
        "index": spec.default_index,
        "description": spec.label,
        "style": {"description_width": "initial"},
    }
    if isinstance(spec, Slider):
        return ipywidgets.SelectionSlider(continuous_update=False, **options)
    return ipywidgets.Dropdown(**options)


def _serialise_input(spec: Choice) -> dict[str, object]:
    """Return the JSON object from which controls.js creates the input that `spec` declares."""
    return {
        "label": spec.label,
        "values": [str(value) for value in spec.values],
        "default_index": spec.default_index,
        "is_slider": isinstance(spec, Slider),
    }


def _serialise_columns(table: pd.DataFrame) -> dict[str, list[Any]]:
    """Return each column as a list of JSON values, with floats rounded to 3 decimals.

    Dates have no time zone, so every browser displays the same day.
    """
    rows = json.loads(
        table.to_json(orient="values", date_format="iso", date_unit="s", double_precision=3)
    )
    return {str(name): [row[index] for row in rows] for index, name in enumerate(table.columns)}
