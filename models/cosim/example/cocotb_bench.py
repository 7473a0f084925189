"""Replays a recording against copy_engine.sv, with cocotb on Icarus Verilog.

usage: python cocotb_bench.py RECORDING [SOURCE]
"""

import os
import random
import sys
import tempfile
from collections import deque
from pathlib import Path
from typing import Any

import cocotb
from ascsim.installation import root
from ascsim.rtl import Model, Recording
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, FallingEdge, ReadOnly
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

EXAMPLE = Path(__file__).with_name("copy_engine.sv")
WORD = 32
MOST_CYCLES = 100_000


async def run_command(dut: Any, model: Model) -> None:
    """Plays GM and UB until `done`. Inputs change while the clock is low."""
    beats: deque[int] = deque()
    offering = True
    for _ in range(MOST_CYCLES):
        await FallingEdge(dut.clk)
        dut.cmd_valid.value = offering
        dut.m_axi_arready.value = random.random() < 0.7
        dut.ub_wr_ready.value = random.random() < 0.7
        dut.m_axi_rvalid.value = bool(beats)
        dut.m_axi_rdata.value = int.from_bytes(model.read("gm", beats[0], WORD), "little") if beats else 0
        await ReadOnly()
        offering = offering and not dut.cmd_ready.value
        if dut.ub_wr_valid.value and dut.ub_wr_ready.value:
            model.write("ub", int(dut.ub_wr_addr.value), int(dut.ub_wr_data.value).to_bytes(WORD, "little"))
        if beats and dut.m_axi_rready.value:
            beats.popleft()
        if dut.m_axi_arvalid.value and dut.m_axi_arready.value:
            beats.extend(int(dut.m_axi_araddr.value) + WORD * beat for beat in range(int(dut.m_axi_arlen.value) + 1))
        if dut.done.value:
            return
    raise AssertionError("done stays low")


@cocotb.test()
async def replay(dut: Any) -> None:
    Clock(dut.clk, 2).start()
    dut.rst_n.value = dut.cmd_valid.value = dut.m_axi_rvalid.value = 0
    await ClockCycles(dut.clk, 16)
    dut.rst_n.value = 1
    replayed = 0
    with Recording(os.environ["RECORDING"]) as recording:
        for record in recording:
            await FallingEdge(dut.clk)
            dut.cmd_data.value = int(record.command)
            await ReadOnly()
            if dut.cmd_supported.value and {output.memory for output in record.outputs} == {"ub"}:
                await run_command(dut, recording.model)
                for output in record.outputs:
                    assert recording.model.read("ub", output.address, len(output.data)) == output.data, record.origin
                replayed += 1
    assert replayed, "the unit supports none of the commands"
    print(f"PASS: {replayed} commands replayed")


def main(recording: str, source: str | Path = EXAMPLE) -> int:
    runner = get_runner("icarus")
    with tempfile.TemporaryDirectory() as folder:
        sources = [root() / "share/ascsim/sv/ascsim_command_pkg.sv", Path(source)]
        runner.build(sources=sources, hdl_toplevel="copy_engine", build_dir=folder)
        results = runner.test(Path(__file__).stem, "copy_engine", extra_env={"RECORDING": os.path.abspath(recording)})
        return 1 if get_results(results)[1] else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
