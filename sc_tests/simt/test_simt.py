"""The rules, the advice and the traces of SIMT threads."""

import json
import random
from itertools import combinations
from pathlib import Path

import pytest

HERE = Path(__file__).parent
MISUSE = HERE / "misuse.asc"
PURE = ("-p", "atlas-350", "-X--enable-simt")

ERRORS = {
    "overrun": ("bounds", "thread 44 writes GM"),
    "host_pointer": ("bounds", "neither in GM nor in UB"),
    "misaligned": ("alignment", "multiple of 4 B"),
    "past_array": ("bounds", "thread 31 writes UB"),
    "past_dynamic": ("bounds", "thread 32 writes UB"),
    "no_cache": ("capacity", "222208 bytes"),
    "missed_barrier": ("deadlock", "thread 40 and 23 more never reach"),
    "idle_lane": ("uninitialized", "lane 20, which is not active, and thread 19"),
    "unwritten": ("uninitialized", "nothing has written"),
    "blocks": ("race", "of block 1"),
    "lanes": ("race", "thread 1 writes"),
    "unpublished": ("race", "thread 0 of block 0"),
    "stale": ("cache", "before another core wrote it"),
    "polls_for_ever": ("deadlock", "nothing can end"),
    "divide": ("trap", "by zero"),
    "assertion": ("trap", "thread 5"),
    "over_bound": ("parameter", "65 threads"),
}


def line_of(name):
    lines = enumerate(MISUSE.read_text().splitlines(), 1)
    return next(number for number, text in lines if name in text.partition("  // ")[2].split())


@pytest.mark.parametrize("name", ERRORS)
def test_a_broken_rule_names_its_line_and_thread(sim, name):
    result = sim.run(MISUSE, *PURE, "--", name)
    assert result.status == 3, result.stderr
    fault = result.faults[0]
    assert (fault["rule"], fault["line"]) == (ERRORS[name][0], line_of(name)), fault
    assert ERRORS[name][1] in fault["message"]


@pytest.mark.parametrize("name", ["least_cache", "dropped_lane", "published", "invalidated"])
def test_the_nearest_right_program_draws_nothing(sim, name):
    assert not sim.run(MISUSE, *PURE, "--", name).assert_passes().faults


def test_blocks_that_write_the_same_value_draw_a_warning(sim):
    (fault,) = sim.run(MISUSE, *PURE, "--", "same_value").assert_passes().faults
    assert (fault["rule"], fault["line"]) == ("race", line_of("same_value"))


@pytest.mark.parametrize("kind", ["uncoalesced", "bank-conflict", "contended-atomic", "divergence"])
def test_advice_names_the_slow_line(sim, kind):
    (launch,) = sim.run(MISUSE, *PURE, "--", kind).assert_passes().report["launches"]
    advice = [(entry["kind"], entry["line"]) for entry in launch["advice"] if entry["kind"] != "idle-cores"]
    assert advice == [(kind, line_of(kind))]


def test_traces_show_the_warps_and_observers_change_no_cycle(sim):
    traced = sim.run(MISUSE, *PURE, "--timeline", "--vcd", "--", "uncoalesced").assert_passes()
    events = json.loads((traced.folder / "trace.json").read_text())["traceEvents"]
    stores = [event for event in events if event.get("cat") == "warp" and event["name"] == "store"]
    assert len(stores) == 32 * 8
    assert len({event["tid"] for event in stores}) == 32
    assert {event["args"]["gm_turns"] for event in stores} == {32}
    assert " warp3 " in (traced.folder / "trace.vcd").read_text()
    assert traced.cycles == sim.run(MISUSE, *PURE, "--no-check", "--", "uncoalesced").cycles


def test_another_product_refuses_the_flag(sim):
    result = sim.run(MISUSE, "-p", "atlas-a2", "-X--enable-simt")
    assert result.status == 2
    assert "atlas-350" in result.stderr


NOTHING, READ, WRITE, ADD, READ_BYTE, BARRIER, SIGNAL, SIGNAL_BLOCK, WAIT = range(9)
WARPS, BLOCKS, GM_ELEMENTS = 2, 2, 4


def random_events(rng):
    """(warp, action, operand) in an order in which they can run. A barrier's warp is its block's first."""
    events = []
    for flag in range(rng.randint(3, 14)):
        warp, other = rng.sample(range(WARPS * BLOCKS), 2)
        kind = rng.random()
        if kind < 0.2:
            events.append((warp // WARPS * WARPS, BARRIER, 0))
        elif kind < 0.5:
            events += [(warp, rng.choice([SIGNAL, SIGNAL, SIGNAL_BLOCK]), flag), (other, WAIT, flag)]
        else:
            events.append((warp, rng.choice([READ, READ_BYTE, WRITE, ADD]), rng.choice([0, 1, 4, 4, 5])))
    return events


def warps_of(event):
    return range(event[0], event[0] + (WARPS if event[1] == BARRIER else 1))


def has_race(events):
    """By brute force: some two accesses conflict, and no chain of order leads from one to the other."""
    before = [set() for _ in events]
    for (i, a), (j, b) in combinations(enumerate(events), 2):
        in_block = a[0] // WARPS == b[0] // WARPS
        signals = b[1] == WAIT and a[2] == b[2] and (a[1] == SIGNAL or (a[1] == SIGNAL_BLOCK and in_block))
        if signals or set(warps_of(a)) & set(warps_of(b)):
            before[j] |= before[i] | {i}
    accesses = [(i, event) for i, event in enumerate(events) if READ <= event[1] <= READ_BYTE]
    return any(
        a[2] == b[2]
        and (a[2] < GM_ELEMENTS or a[0] // WARPS == b[0] // WARPS)
        and not {a[1], b[1]} <= {READ, READ_BYTE}
        and {a[1], b[1]} != {ADD}
        and i not in before[j]
        for (i, a), (j, b) in combinations(accesses, 2)
    )


def test_races_agree_with_a_brute_force_oracle(sim):
    rng = random.Random(29)
    verdicts = []
    for _ in range(120):
        events = random_events(rng)
        scripts = [
            [word for event in events for word in (event[1:] if warp in warps_of(event) else (NOTHING, 0))]
            for warp in range(WARPS * BLOCKS)
        ]
        words = [WARPS, BLOCKS, len(events), *(word for script in scripts for word in script)]
        result = sim.run(HERE / "script.asc", *PURE, "--set", "chip.cores=2", "--", *words)
        assert {fault["rule"] for fault in result.faults} == ({"race"} if has_race(events) else set()), events
        verdicts.append(has_race(events))
    assert 30 < sum(verdicts) < 90
