"""A finding's hint fits its cause, and the kernel passes once the hint is followed."""

from pathlib import Path

import pytest
from harness import EXAMPLES

PROGRAM = Path(__file__).with_name("hints.asc")
HINTS = {
    "unwritten_ub": ("uninitialized", "Duplicate"),
    "unwritten_gm": ("uninitialized", "aclrtMemset"),
    "unwritten_l0c": ("uninitialized", "cmatrixInitVal"),
    "unwritten_l1": ("uninitialized", "Fill"),
    "unwritten_l0b": ("uninitialized", "lower its m, n or k"),
    "left_counter_mode": ("uninitialized", "InitSocState"),
    "left_mask": ("uninitialized", "InitSocState"),
    "early_return": ("deadlock", "every block call SyncAll"),
    "too_many_blocks": ("deadlock", "launch at most 48"),
    "queue_flag": ("event", "AllocEventID<HardEvent::MTE2_V>"),
    "scalar_to_cube": ("race", "CrossCoreSetFlag<2, PIPE_MTE3>"),
    "far_index": ("bounds", "check the block's offset"),
}


@pytest.mark.parametrize("name", HINTS)
def test_the_hint_works(sim, name):
    lines = enumerate(PROGRAM.read_text().splitlines(), 1)
    line = next(number for number, text in lines if name in text.partition("//")[2].split())
    rule, hint = HINTS[name]
    result = sim.run(PROGRAM, "--", name)
    assert result.status == 3, result.stderr
    assert (result.faults[0]["rule"], result.faults[0]["line"]) == (rule, line), result.stderr
    assert hint in result.faults[0]["fix"]
    assert sim.run(PROGRAM, "--", name, "fixed").assert_passes().faults == []


def test_a_barrier_is_named_and_not_its_flag(sim):
    result = sim.run(PROGRAM, "--", "early_return")
    assert "SyncAll" in result.faults[0]["message"]
    assert "flag 14" not in result.stderr and "CrossCore" not in result.stderr


@pytest.mark.parametrize("event", ["MTE2_V", "V_MTE3", "MTE3_MTE2"])
def test_the_one_missing_flag_of_a_pipeline_is_the_one_named(sim, event):
    """The pipe that lacks its wait runs ahead, and so races with the whole pipeline."""
    source = (EXAMPLES / "first.asc").read_text().replace(f"Order<HardEvent::{event}>();", "")
    result = sim.run(sim.write("pipeline.asc", source), f"-I{EXAMPLES}")
    assert f"SetFlag<HardEvent::{event}>" in result.faults[0]["fix"], result.stderr


def test_the_capacity_hint_counts_buffers_that_are_not_yet_touched(sim):
    source = """#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void Large() {
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffers[4];
    for (auto& buffer : buffers) pipe.InitBuffer(buffer, 128 * 1024);
    Duplicate(buffers[1].Get<float>()[31 * 1024], 0.0f, 64);
}
int main() { Large<<<1>>>(); }
"""
    (fault,) = sim.run(sim.write("large.asc", source)).faults
    assert fault["rule"] == "capacity" and f"by {(4 * 128 - 192) * 1024} bytes" in fault["fix"]
