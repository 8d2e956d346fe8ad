"""Run one notebook with papermill, and convert its failures to `ChapterError`."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import papermill
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from traitlets.config import Config

from helpers.runtime import paths
from helpers.tooling.errors import ChapterError
from helpers.tooling.memory import PeakMemory
from helpers.tooling.notebooks import Parameters

# The message of such an error is complete, so it is shown without the cell that raised it.
USER_ERROR_NAMES = {"TableError", "ReportError", "DataError", "UnreachableError", "ClusterError"}


def execute_notebook(
    source: NotebookNode, name: str, parameters: Parameters, build_directory: Path
) -> tuple[NotebookNode, dict[str, int]]:
    """Execute a notebook in a new kernel.

    Parameters
    ----------
    source : NotebookNode
        The notebook.
    name : str
        The name under which it writes its results, and which messages show.
    parameters : mapping
        The values that papermill injects.
    build_directory : Path
        The directory to which the notebook writes its files.

    Returns
    -------
    notebook : NotebookNode
        The executed copy.
    usage : dict
        "seconds", and "peak_memory_mb" over all processes.
    """
    start_time = time.perf_counter()
    started_cells = [""]
    variables = {paths.BUILD_VARIABLE: str(build_directory), paths.CHAPTER_VARIABLE: name}
    try:
        with _set_environment(variables), PeakMemory() as memory:
            notebook = papermill.execute_notebook(
                source,
                None,
                dict(parameters),
                kernel_name="python3",
                extra_arguments=["--log-level=CRITICAL"],  # or it logs its own shutdown as an error
                on_cell_execute=lambda cell, **_: started_cells.append(cell.source),
                config=Config({"KernelManager": {"transport_encryption": "auto"}}),
                progress_bar={"desc": name, "leave": False, "disable": None},
            )
    except papermill.PapermillExecutionError as error:
        if error.ename in USER_ERROR_NAMES:
            raise ChapterError(error.evalue) from None
        raise ChapterError(
            f"{name} failed in code cell {error.exec_count - 1}:\n\n{error.source}\n\n"
            f"{error.ename}: {error.evalue}"
        ) from None
    except DeadKernelError:
        raise ChapterError(
            f"{name} was killed in this cell, with {memory.megabytes} MB in use. "
            f"Free some memory, or try the quick profile.\n\n{started_cells[-1]}"
        ) from None
    seconds = round(time.perf_counter() - start_time)
    return notebook, {"seconds": seconds, "peak_memory_mb": memory.megabytes}


@contextmanager
def _set_environment(variables: dict[str, str]) -> Iterator[None]:
    """Set environment variables for the duration of the block, so that the kernel inherits them."""
    original = os.environ.copy()
    os.environ.update(variables)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(original)
