"""Independent jobs through joblib: sequentially, on this machine's cores, or on a Dask cluster."""

import os
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any

from joblib import Parallel, cpu_count, delayed, parallel_config
from threadpoolctl import ThreadpoolController

from helpers.runtime.backend import configure_tensorflow
from helpers.runtime.progress import track_progress
from helpers.runtime.serialisation import Serialisable

SCHEDULER_VARIABLE = "OUTBREAK_SIGNALS_SCHEDULER"  # `--scheduler` sets it for a chapter's kernel
MIN_JOBS_PER_PROCESS = 8  # a process takes seconds to start


class ClusterError(Exception):
    """The Dask cluster cannot be used. The message names the remedy."""


def each[T](function: Callable[..., T], jobs: Iterable[tuple[Any, ...]], label: str) -> list[T]:
    """Call `function(*job)` for each job.

    Jobs run sequentially, unless `connect` or ``joblib.parallel_config`` says otherwise.

    Parameters
    ----------
    function : callable
        It may run in another process, so it must return its result and have no side effects.
    jobs : iterable of tuple
        The positional arguments of each call.
    label : str
        The label of the progress bar.

    Returns
    -------
    list
        The return values, in the order of `jobs`.
    """
    # The wrapper also keeps joblib from scattering large arguments, which die with their worker.
    calls = [delayed(_run_single_threaded)(Serialisable(partial(function, *job))) for job in jobs]
    results = Parallel(return_as="generator", batch_size=1)(calls)
    return [result.value for result in track_progress(results, label, total=len(calls))]


def connect(address: str) -> None:
    """Send all later jobs to a Dask scheduler, which reruns the jobs of a lost worker.

    Parameters
    ----------
    address : str
        The address that `dask scheduler` printed.
    """
    try:
        from distributed import Client

        client = Client(address, timeout=10)
        client.wait_for_workers(1, timeout=60)
    except ImportError:
        raise ClusterError("A scheduler needs Dask: python -m pip install distributed") from None
    except (OSError, ValueError) as error:
        raise ClusterError(
            f"Cannot use the scheduler at {address!r} ({error}). Give the address that "
            "`dask scheduler` printed, and start a worker with `dask worker ADDRESS`."
        ) from None
    client.register_worker_callbacks(setup=configure_tensorflow)
    parallel_config(backend="dask", n_jobs=-1)


def use_local_cores(job_count: int) -> parallel_config:
    """Return a context in which `each` uses the local cores, unless a scheduler is set.

    Parameters
    ----------
    job_count : int
        The number of jobs, which limits the number of processes.
    """
    if os.environ.get(SCHEDULER_VARIABLE):
        return parallel_config()
    process_count = min(cpu_count(), job_count // MIN_JOBS_PER_PROCESS)
    return parallel_config(n_jobs=max(1, process_count))


def _run_single_threaded[T](job: Serialisable[partial[T]]) -> Serialisable[T]:
    """Run nested jobs sequentially, and BLAS on one thread, which is faster on small matrices."""
    with (
        parallel_config(backend="sequential"),
        _get_thread_pools().limit(limits=1, user_api="blas"),
    ):
        return Serialisable(job.value())


@cache  # scanning the loaded libraries takes milliseconds
def _get_thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
