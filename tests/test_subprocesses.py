import os
import subprocess
import sys

import psutil
import pytest

from helpers.data.registry import DataError
from helpers.data.spacy_models import load_spacy_model
from helpers.runtime.subprocesses import run_in_subprocess


def test_closure_runs_in_a_process_that_then_exits():
    factor = 3
    product, process_id = run_in_subprocess(lambda x: (factor * x, os.getpid()), 2)
    assert product == 6
    assert not psutil.pid_exists(process_id)


def test_script_exits_without_a_warning():
    code = (
        "import multiprocessing; from helpers.runtime.subprocesses import run_in_subprocess;"
        "run_in_subprocess(lambda: setattr(multiprocessing, 'lock', multiprocessing.RLock()))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).stderr == b""


def test_exception_is_raised_in_the_caller():
    with pytest.raises(ValueError, match="invalid literal"):
        run_in_subprocess(int, "x")


def test_premature_exit_raises_child_process_error():
    with pytest.raises(ChildProcessError, match="out of memory"):
        run_in_subprocess(os._exit, 9)


def test_missing_spacy_model_error_names_the_download_command():
    with pytest.raises(DataError, match="python -m spacy download xx_no_such_model"):
        run_in_subprocess(load_spacy_model, "xx_no_such_model")
