"""Starts sweeps of tiles.asc and reads what they leave."""

import csv
import os
import subprocess
import sys
import time
from pathlib import Path

from harness import ASCSIM, CASES, ROOT

TILES = Path(__file__).with_name("tiles.asc")
SMALL = ["--set", "chip.cores=1", "--plots", "none"]


def start(output, *options, program=TILES, cwd=ROOT, env=None):
    include = [f"-I{CASES}"] if Path(program).suffix == ".asc" else []
    return subprocess.Popen(
        [ASCSIM, "sweep", program, *include, "-o", output, *SMALL, *map(str, options)],
        cwd=cwd,
        env=os.environ | {"ASCSIM_PYTHON": sys.executable} | (env or {}),
        stderr=subprocess.PIPE,
        text=True,
    )


def finish(process, status=0):
    messages = process.communicate(timeout=900)[1]
    assert process.returncode == status, messages
    assert "Traceback" not in messages
    return messages


def sweep(output, *options, status=0, **more):
    return finish(start(output, *options, **more), status)


def table(output, name="results.csv"):
    with (output / name).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def lines_in(path):
    return path.read_text().splitlines() if path.exists() else []


def wait_for(condition):
    deadline = time.monotonic() + 600
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
