"""Jobs on a real Dask scheduler with two workers, all on this machine."""

import os
import subprocess
import sys
import time

import pandas as pd
import psutil
import pytest
from distributed import Client, LocalCluster

from helpers import parallel
from helpers.data import practice


@pytest.fixture(scope="module")
def cluster():
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as local_cluster:
        yield local_cluster


def test_results_equal_sequential_results_after_a_worker_is_killed(cluster, tmp_path):
    cases = practice.covid.load_us_weeks()["cases"].iloc[:, :15].rename_axis(columns="region")
    cases.stack().rename("cases").to_csv(tmp_path / "cases.csv")
    command = [sys.executable, "-m", "helpers.tooling.cli", "bulletin", "--cases=cases.csv"]
    subprocess.run([*command, "--out=sequential"], cwd=tmp_path, check=True)

    command += ["--out=cluster", f"--scheduler={cluster.scheduler_address}"]
    with Client(cluster) as client, subprocess.Popen(command, cwd=tmp_path) as process:
        worker_address, worker_process_id = next(iter(client.run(os.getpid).items()))
        while process.poll() is None and not client.processing()[worker_address]:
            time.sleep(0.01)
        assert process.poll() is None, "The jobs ended before a worker could be killed."
        psutil.Process(worker_process_id).kill()
    assert process.returncode == 0
    for name in ("forecasts", "backtest", "alarms"):
        expected = pd.read_csv(tmp_path / f"sequential/bulletin-{name}.csv")
        actual = pd.read_csv(tmp_path / f"cluster/bulletin-{name}.csv")
        pd.testing.assert_frame_equal(actual, expected)


def test_cached_notebook_function_has_one_cache_per_worker(cluster):
    notebook_code = f"""
import functools, os, textwrap, uuid
from helpers import parallel

@functools.cache
def get_trainer():
    return os.getpid(), uuid.uuid4()

parallel.connect({cluster.scheduler_address!r})
trainers = set(parallel.each(lambda: get_trainer(), [()] * 12, "Jobs"))
assert len(trainers) == len(dict(trainers)) and os.getpid() not in dict(trainers), trainers

dedent = functools.cache(textwrap.dedent)  # its qualified name resolves to the uncached function
assert parallel.each(lambda text: dedent(text), [("  a",)], "Jobs") == ["a"]
"""
    subprocess.run([sys.executable, "-c", notebook_code], check=True)


def test_malformed_scheduler_address_raises():
    with pytest.raises(parallel.ClusterError, match="dask scheduler"):
        parallel.connect("nonsense://")
