"""The raw intrinsics report what is out of range or not modelled, at the kernel's own line."""

from pathlib import Path

PROGRAM = Path(__file__).with_name("intrinsics_misuse.asc")
CASES = [
    ("vnot", "parameter", "dstRepeatStride = 4096, outside 0..4095"),
    ("vadds", "parameter", "srcRepeatStride = 4096, outside 0..4095"),
    ("vshl", "parameter", "shlDistance = 65536, outside 0..16"),
    ("vshr", "parameter", "shrDistance = -1, outside 0..16"),
    ("vsel", "parameter", "selectMode = 8, outside 0..2"),
    ("vcmp_eq", "unsupported", "more than one repeat"),
    ("vaddreluconv_s162s8", "unsupported", "with h set"),
    ("mad", "unsupported", "featOffset"),
    ("vgatherb", "alignment", "0x8"),
    ("get_rsvd_cnt", "race", "may still be writing"),
]


def test_misuse_is_reported_at_its_line(sim):
    lines = PROGRAM.read_text().splitlines()
    for index, (call, rule, message) in enumerate(CASES):
        result = sim.run(PROGRAM, "-p", "atlas-a2", "--", index)
        assert result.status == 3, result.stdout + result.stderr
        fault = next(fault for fault in result.faults if fault["severity"] == "error")
        assert fault["rule"] == rule and message in fault["message"], fault
        assert f" {call}(" in lines[fault["line"] - 1], fault
