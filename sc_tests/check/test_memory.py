"""The checker's memory stays small under the scalar unit's loops."""

import os
import subprocess
from pathlib import Path

import pytest
from harness import CASES

PROGRAM = Path(__file__).with_name("scalar_loops.asc")
PAIRS = 1 << 18


def peak_bytes(program, folder, options, stride):
    environment = {**os.environ, "ASCSIM_OPTIONS": f"-o {folder} {options}"}
    process = subprocess.Popen([program, str(PAIRS), str(stride)], env=environment, stderr=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    assert status == 0
    return used.ru_maxrss * 1024


@pytest.mark.parametrize("stride", [1, 4099])
def test_a_pair_of_scalar_accesses_takes_a_few_bytes(sim, stride):
    program = sim.command("build", PROGRAM, f"-I{CASES}").stdout.strip()
    checked, unchecked = (peak_bytes(program, sim.folder, options, stride) for options in ("", "--no-check"))
    assert (checked - unchecked) / PAIRS < 48
