import json
import os
import subprocess
import sys

import pytest

from tests.adapters.support import wait_until


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A real Dask scheduler and two workers on loopback: its address, and the workers' processes."""
    pytest.importorskip("distributed", reason="the `cluster` extra is not installed")
    folder = tmp_path_factory.mktemp("cluster")
    contact, processes = folder / "scheduler.json", []

    def dask(*words):
        # A cache of its own stands in for another machine.
        environment = os.environ | {"XDG_CACHE_HOME": str(folder / f"cache-{len(processes)}")}
        command = [sys.executable, "-m", "dask", *words, "--host", "127.0.0.1"]
        command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        processes.append(subprocess.Popen(command, env=environment, cwd=folder, stderr=subprocess.DEVNULL))

    try:
        dask("scheduler", "--port", "0", "--scheduler-file", str(contact))
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        for _ in range(2):
            dask("worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", str(folder))
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()
