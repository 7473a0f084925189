"""Inputs at their stated limits work, and those beyond are refused by name, both under a cap on memory and CPU time."""

import json
import os
import resource
import subprocess
import sys

import pytest
from harness import ASCSIM, EXAMPLES, ROOT, SANITIZED

pytestmark = pytest.mark.skipif(SANITIZED, reason="the sanitizers multiply both")

MIB = 1 << 20
MOST_BYTES = 768 * MIB
MOST_CPU_SECONDS = 120
MODEL = {"model_type": "gpt2", "n_layer": 1, "n_embd": 32, "n_head": 2, "vocab_size": 16}
FINDING = {"rule": "race", "file": "a.asc", "excerpt": "x"}


def capped(folder, *command):
    """Returns the status and the messages. A simulated GM reserves address space, so memory is judged afterwards."""
    with (folder / "messages").open("w+") as messages:
        child = subprocess.Popen(
            list(map(str, command)),
            cwd=ROOT,
            stdout=subprocess.DEVNULL,
            stderr=messages,
            env=os.environ | {"ASCSIM_PYTHON": sys.executable},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS, MOST_CPU_SECONDS)),
        )
        _, status, used = os.wait4(child.pid, 0)
        assert used.ru_maxrss * 1024 < MOST_BYTES
        messages.seek(0)
        return os.waitstatus_to_exitcode(status), messages.read()


def check(outcome, message):
    status, messages = outcome
    assert status == (2 if message else 0), messages[-2000:]
    assert message in messages


WORKLOADS = {
    "full of one layer.csv": (lambda: "a,8,8,8\n" * (MIB // 2), ""),
    "full of empty rows.csv": (lambda: "a,8,8,8" + "\n" * (4 * MIB - 7), ""),
    "one long row.csv": (lambda: "a" + ",8" * (2 * MIB - 1), "2097152 columns"),
    "a byte too many.csv": (lambda: "a,8,8,8\n" * (MIB // 2) + "\n", "larger than 4 MiB"),
    "a layer too many.csv": (lambda: "".join(f"a,{m + 1},8,8\n" for m in range(1001)), "beyond 1000 distinct"),
    "full of other keys.json": (lambda: json.dumps(MODEL | {f"key{i}": i for i in range(200_000)}), ""),
    "deep.json": (lambda: "[" * (4 * MIB), "too deep"),
}


@pytest.mark.parametrize("name", WORKLOADS)
def test_workloads(sim, name):
    text, message = WORKLOADS[name]
    check(capped(sim.folder, ASCSIM, "run", sim.write(name, text()), "--no-data", "-o", sim.folder / "out"), message)


def test_an_endless_file_is_no_workload(sim):
    (sim.folder / "net.csv").symlink_to("/dev/zero")
    status, messages = capped(sim.folder, ASCSIM, "run", sim.folder / "net.csv", "-o", sim.folder / "out")
    assert status == 2 and "net.csv" in messages


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (lambda: json.dumps({"faults": [FINDING] * 200_000}), ""),
        (lambda: '{"faults": [], "x": ' + "[" * 63 + "]" * 63 + "}", ""),
        (lambda: '{"faults": [], "x": ' + "[" * MIB, "too deep"),
    ],
)
def test_baselines(sim, text, message):
    known = sim.write("known.json", text())
    command = ASCSIM, "run", EXAMPLES / "first.asc", "--baseline", known, "-o", sim.folder / "out"
    check(capped(sim.folder, *command), message)


def test_a_baseline_beyond_its_size_is_not_read(sim):
    known = sim.write("known.json", "")
    os.truncate(known, 256 * MIB + 1)
    command = ASCSIM, "run", EXAMPLES / "first.asc", "--baseline", known, "-o", sim.folder / "out"
    check(capped(sim.folder, *command), "larger than 256 MiB")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (lambda: "-DA\n" + "1\n" * (32 * MIB - 2), "100000 rows at most"),
        (lambda: "-DA\n" + "1\n" * (32 * MIB), "64 MiB at most"),
        (lambda: ",".join(f"-DA{i}" for i in range(200_000)) + "\n1\n", "the limit is 1000"),
        (lambda: "-DA\n" + "1" * MIB, "field larger than"),
    ],
)
def test_points_files(sim, text, message):
    points = sim.write("points.csv", text())
    command = ASCSIM, "sweep", EXAMPLES / "first.asc", "--points", points, "-o", sim.folder / "out"
    check(capped(sim.folder, *command), message)
