"""Process-wide settings for TensorFlow. Each takes effect when called, never on import."""

import ctypes
import gc
import logging
import os
import sys
from functools import cache


@cache
def configure_tensorflow() -> None:
    """Select Keras's back end and silence TensorFlow's log. Call it before importing either."""
    os.environ.setdefault("KERAS_BACKEND", "tensorflow")
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    # oneDNN would cut chapter 4's training time by 10%, but its caches take it past 2 GB.
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
    # A filter, because TensorFlow resets this logger's level in an interactive session.
    logging.getLogger("tensorflow").addFilter(lambda record: record.levelno >= logging.ERROR)


@cache
def freeze_loaded_objects() -> None:
    """Exclude all live objects from garbage collection, once per process.

    With TensorFlow loaded, a full collection takes half a second and stalls a control. A reference
    cycle that is alive during this call is never freed.
    """
    gc.collect()
    gc.freeze()


def release_memory() -> None:
    """Return freed heap memory to Linux. Compiling a graph leaves hundreds of megabytes of it."""
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)
