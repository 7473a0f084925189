"""The reserve at the top of UB: who overwrites it, and the compiler flags that free it."""

from pathlib import Path

import pytest

PROGRAM = Path(__file__).with_name("reserve.asc")
SCRATCH, SPILL = "--cce-disable-asc-reserved-ubuf", "--cce-disable-vf-stack-reserved-ubuf"
KIB = 1024
START = {"atlas-a2": 184 * KIB, "atlas-inference": 248 * KIB, "atlas-350": 254 * KIB}
USERS = {
    "atlas-a2": ["select", "select_source", "add_deq_relu"],
    "atlas-inference": ["select", "brcb"],
    "atlas-350": ["select_by_register", "add_mask", "cast_mask", "reduce_mask", "gather_mask"],
}
OTHERS = {
    "atlas-a2": ["select_same_bits", "select_by_register", "add_mask", "gather_mask", "brcb", "library", "tiling"],
    "atlas-350": ["select", "add_count", "brcb", "library", "sign"],
}
ONLY_REFUSED = {"atlas-a2": ["sign"], "atlas-350": ["tiling", "print"]}


def line_of(name):
    return next(n for n, text in enumerate(PROGRAM.read_text().splitlines(), 1) if text.endswith(f"// {name}"))


def faults(sim, platform, name, address, *flags):
    result = sim.run(PROGRAM, "-p", platform, *(f"-X{flag}" for flag in flags), "--", name, address)
    if result.status == 0:
        result.assert_passes()
    return [(fault["rule"], fault["severity"], fault["line"]) for fault in result.faults]


@pytest.mark.parametrize("platform", USERS)
def test_a_call_overwrites_data_in_the_reserve(sim, platform):
    for name in USERS[platform]:
        assert faults(sim, platform, name, START[platform]) == [("capacity", "error", line_of(name))], name
        assert faults(sim, platform, name, START[platform] - 256) == [], name
    for name in [*OTHERS.get(platform, []), "refill"]:
        assert faults(sim, platform, name, START[platform]) == [], name


def test_add_deq_relu_takes_four_bytes_an_element(sim):
    assert faults(sim, "atlas-a2", "add_deq_relu", START["atlas-a2"] + 256) == []
    assert faults(sim, "atlas-a2", "add_deq_relu", START["atlas-a2"] + 224) != []


@pytest.mark.parametrize("platform", OTHERS)
def test_the_flag_refuses_the_calls_that_need_the_reserve(sim, platform):
    for name in USERS[platform] + ONLY_REFUSED[platform]:
        assert faults(sim, platform, name, 32 * KIB, SCRATCH) == [("capacity", "error", line_of(name))], name
    for name in OTHERS[platform]:
        assert faults(sim, platform, name, START[platform], SCRATCH) == [], name


@pytest.mark.parametrize(
    ("platform", "flags", "usable", "constant"),
    [
        ("atlas-a2", [], 184 * KIB - 256, 192 * KIB - 256),
        ("atlas-a2", [SCRATCH], 192 * KIB - 256, 192 * KIB - 256),
        ("atlas-350", [], 248 * KIB, 248 * KIB),
        ("atlas-350", [SCRATCH], 250 * KIB, 250 * KIB),
        ("atlas-350", [SPILL], 254 * KIB, 254 * KIB),
    ],
)
def test_each_flag_frees_its_own_part(sim, platform, flags, usable, constant):
    result = sim.run(PROGRAM, "-p", platform, *(f"-X{flag}" for flag in flags), "--", "allocate", 32 * KIB)
    assert result.assert_passes().faults == []
    assert f"stack ends at {usable}\n" in result.stdout
    assert f"ASC_UB_SIZE {constant}\n" in result.stdout


def test_allocating_into_the_reserve_is_no_finding(sim):
    assert faults(sim, "atlas-a2", "allocate", 192 * KIB - 256) == []
