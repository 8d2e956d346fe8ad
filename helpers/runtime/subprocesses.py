"""Run a function in a subprocess, whose memory is released when it exits.

TensorFlow, PyTorch and spaCy do not fit into 2 GB together, and Python cannot unload a library.
"""

from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from typing import Any

from loky import ProcessPoolExecutor

from helpers.runtime.serialisation import Serialisable


def run_in_subprocess[T](function: Callable[..., T], *arguments: Any) -> T:
    """Call `function(*arguments)` in a new process, and raise its exception here if it fails.

    Parameters
    ----------
    function : callable
        It may be defined in a notebook.
    *arguments
        Picklable positional arguments.

    Returns
    -------
    object
        The function's return value.

    Raises
    ------
    ChildProcessError
        If the process exits or is killed before the function returns.
    """
    executor = ProcessPoolExecutor(max_workers=1)
    try:
        return executor.submit(_call_function, Serialisable(function), arguments).result()
    except BrokenExecutor as error:
        raise ChildProcessError(
            "A child process ended before it returned a result. It may have run out of memory: "
            "restart the kernel, close other notebooks, and try again."
        ) from error
    except KeyboardInterrupt:
        executor.shutdown(kill_workers=True)
        raise
    finally:
        executor.shutdown()


def _call_function[T](function: Serialisable[Callable[..., T]], arguments: tuple[Any, ...]) -> T:
    return function.value(*arguments)
