"""The interface of a benchmark task, and a timer."""

import time
from collections.abc import Callable
from typing import NamedTuple


class Timing(NamedTuple):
    """The result of running a task with one implementation."""

    seconds: float
    size: str  # a description of the workload
    accuracy: str = ""  # set only if the two implementations use different algorithms


# The argument is `use_peer`: True times the peer implementation, and False times `helpers`.
type Task = Callable[[bool], Timing]


def measure_seconds(function: Callable[[], object]) -> float:
    """Return the wall-clock duration of one call of `function`, in seconds."""
    start_time = time.perf_counter()
    function()
    return time.perf_counter() - start_time
