"""Peak resident memory over a process tree, which is what Binder limits."""

import contextlib
import threading
from typing import Self

import psutil

SAMPLE_INTERVAL_SECONDS = 0.2


class PeakMemory:
    """A context manager that samples the memory of this process's descendants.

    Parameters
    ----------
    include_current_process : bool
        Whether this process counts too. A benchmark leaves out the process that runs it.

    Attributes
    ----------
    megabytes : int
        The largest sum of resident set sizes so far.
    """

    def __init__(self, include_current_process: bool = True) -> None:
        self.include_current_process = include_current_process
        self.megabytes = 0
        self._stop_event = threading.Event()
        self._sampler = threading.Thread(target=self._sample_memory, daemon=True)

    def __enter__(self) -> Self:
        self._sampler.start()
        return self

    def __exit__(self, *_exception_info: object) -> None:
        self._stop_event.set()
        self._sampler.join()

    def _sample_memory(self) -> None:
        current_process = psutil.Process()
        while not self._stop_event.wait(SAMPLE_INTERVAL_SECONDS):
            with contextlib.suppress(psutil.Error):  # a process may exit during the sample
                processes = current_process.children(recursive=True)
                if self.include_current_process:
                    processes.append(current_process)
                byte_count = sum(process.memory_info().rss for process in processes)
                self.megabytes = max(self.megabytes, round(byte_count / 1e6))
