"""The same 200 points serially, with two jobs, and on a Dask cluster that loses a worker."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import ASCSIM, BUILD
from sweeping import finish, lines_in, start, sweep, table, wait_for

GRID = [
    *("--vary", "hbm.latency_cycles=" + ",".join(str(20 * i) for i in range(25))),
    *("--vary", "paths.gm_to_ub.bytes_per_cycle=16,32,64,128"),
    *("--vary", "ub.size_bytes=10KiB,192KiB"),
    "-DTILE=4096",
]


class Cluster:
    """A scheduler and its workers, which see neither this package nor the sweep's folders on any search path."""

    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        contact = folder / "scheduler.json"
        self.dask("scheduler", "--port", "0", "--scheduler-file", contact, "--dashboard-address", "127.0.0.1:0")
        wait_for(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
        self.address = json.loads(contact.read_text())["address"]

    def dask(self, role, *options, path=""):
        home = self.folder / f"{role}{len(self.processes)}"
        home.mkdir()
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", "--host", "127.0.0.1", "--no-dashboard"]
        environment = {"PATH": path, "HOME": str(home), "TMPDIR": str(home), "OPENBLAS_NUM_THREADS": "1"}
        with (home / "log").open("w") as log:
            self.processes.append(subprocess.Popen([*command, *options], cwd=home, env=environment, stderr=log))
        return self.processes[-1]

    def add_worker(self, path):
        options = ["--nthreads", "1", "--no-nanny", "--dashboard-address", "127.0.0.1:0"]
        return self.dask("worker", self.address, *options, path=str(path))


@pytest.fixture
def cluster(tmp_path):
    started = Cluster(tmp_path)
    yield started
    for process in started.processes:
        process.kill()
        process.wait()


def test_every_way_of_running_gives_the_same_rows(tmp_path, cluster):
    # The workers have an installation of their own.
    prefix = tmp_path / "prefix"
    for source, folder in ((ASCSIM, "bin"), (BUILD / "lib" / "libascsim.so", "lib")):
        (prefix / folder).mkdir(parents=True)
        shutil.copy(source, prefix / folder)
    for folder in ("products", "socs"):
        shutil.copytree(BUILD / "share" / "ascsim" / folder, prefix / "share" / "ascsim" / folder)
    victim = cluster.add_worker(prefix / "bin")
    cluster.add_worker(prefix / "bin")
    chip = tmp_path / "chip.toml"
    chip.write_text('extends = "atlas-a2"\nl2.latency_cycles = 77\n')
    options = [*GRID, "-p", chip]

    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda jobs: sweep(tmp_path / f"jobs{jobs}", *options, "--jobs", jobs), (1, 2)))
    remote = start(tmp_path / "dask", *options, "--scheduler", cluster.address)
    journal = tmp_path / "dask" / "journal.jsonl"
    wait_for(lambda: len(lines_in(journal)) >= 60 or remote.poll() is not None)
    assert victim.poll() is None
    victim.kill()
    assert len(lines_in(journal)) < 200
    finish(remote)

    rows = table(tmp_path / "jobs1")
    assert [row["status"] for row in rows] == ["no-fit", "ok"] * 100
    assert len({row["cycles"] for row in rows}) > 90
    assert table(tmp_path / "jobs2") == rows
    assert table(tmp_path / "dask") == rows
    assert len(lines_in(journal)) == 200
    assert os.path.getsize(tmp_path / "dask" / rows[1]["folder"] / "report.json") > 0


def test_a_worker_without_ascsim_stops_the_sweep(tmp_path, cluster):
    cluster.add_worker(tmp_path)
    messages = sweep(tmp_path / "out", "--vary", "l2.ways=2", "--scheduler", cluster.address, status=2)
    assert "has no ascsim on its PATH" in messages
