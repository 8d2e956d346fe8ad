"""The sequence of stages: bytes, cells, typed table, interpretation, panel."""

from collections.abc import Callable

import pandas as pd

from helpers.tables.errors import prefix_errors
from helpers.tables.request import Request, parse_options
from helpers.tables.stage1_bytes import read_bytes
from helpers.tables.stage2_cells import convert_frame, split_cells
from helpers.tables.stage3_typed_table import build_typed_table
from helpers.tables.stage4_interpretation import Interpretation, interpret_table


def run_pipeline[Result](
    request: Request, build_panel: Callable[[Interpretation], Result]
) -> Result:
    """Pass one source through the five stages. A DataFrame enters at the second.

    Parameters
    ----------
    request : Request
        The source, and what to select from it.
    build_panel : callable
        The last stage: a function of `stage5_panel`, with any other arguments bound.

    Returns
    -------
    object
        The result of `build_panel`.

    Raises
    ------
    TableError
        If a stage refuses the source. The message starts with its name.
    """
    with prefix_errors(request.name):
        options = parse_options(request.options)
        if isinstance(request.source, pd.DataFrame):
            cells = convert_frame(request.source, request.name)
        else:
            cells = split_cells(read_bytes(request.source), options)
        table = build_typed_table(cells)
        del cells  # another copy of the whole file
        interpretation = interpret_table(table, request, options)
        return build_panel(interpretation)
