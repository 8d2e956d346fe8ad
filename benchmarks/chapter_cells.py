"""Time a chapter's own cells, so that no benchmark duplicates the code of a network."""

import contextlib
import io
import time
from pathlib import Path
from typing import Any

import matplotlib
import nbformat

from benchmarks.timing import Timing
from helpers.runtime.backend import configure_tensorflow

CHAPTERS_DIRECTORY = Path(__file__).parent.parent / "chapters"


def time_cells(chapter_name: str, overrides: dict[str, Any], use_peer: bool) -> Timing:
    """Execute a chapter up to its last cell tagged "benchmark", and time the cells with that tag.

    Cells tagged "no-benchmark" are skipped. `overrides` are assigned to the notebook's variables
    before every cell. With `use_peer`, ``model.fit`` and Keras's LSTM replace `Trainer` and
    `FusedLSTM`. The function patches `helpers` permanently, so call it in a new process.
    """
    configure_tensorflow()
    import keras

    from benchmarks.keras_peer import KerasTrainer
    from helpers import recurrent, training

    trainer_class: Any = KerasTrainer if use_peer else training.Trainer
    fit_count = 0

    class CountingTrainer(trainer_class):
        def fit(self, *args: Any, **kwargs: Any) -> training.Fit:
            nonlocal fit_count
            fit_count += 1
            return super().fit(*args, **kwargs)

    vars(training)["Trainer"] = CountingTrainer
    if use_peer:
        vars(recurrent)["FusedLSTM"] = keras.layers.LSTM
    matplotlib.use("agg")

    cells = nbformat.read(CHAPTERS_DIRECTORY / f"{chapter_name}.ipynb", as_version=4).cells
    last_index = max(index for index, cell in enumerate(cells) if _has_tag(cell, "benchmark"))
    namespace: dict[str, Any] = {}
    total_seconds = 0.0
    for cell in cells[: last_index + 1]:
        if cell.cell_type != "code" or _has_tag(cell, "no-benchmark"):
            continue
        namespace.update(overrides)
        start_time = time.perf_counter()
        with contextlib.redirect_stdout(io.StringIO()):
            exec(cell.source, namespace)
        if _has_tag(cell, "benchmark"):
            total_seconds += time.perf_counter() - start_time
    data_source = "real" if namespace["chapter"].is_real else "simulated"
    return Timing(total_seconds, f"{fit_count} networks, {data_source} data")


def _has_tag(cell: nbformat.NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])
