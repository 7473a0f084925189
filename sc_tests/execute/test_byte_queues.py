"""Putting byte work off, and remembering the shapes of vector functions, changes no byte and no cycle."""

from pathlib import Path

import numpy as np
import pytest
from harness import CASES

PROGRAM = Path(__file__).with_name("random_work.asc")
LATE_BYTES = PROGRAM.with_name("late_bytes.asc")
TILE, TILES, BLOCKS, ROUNDS = 2048, 8, 4, 4
PLATFORMS = ["atlas-a2", "atlas-350"]


def lcg(state):
    while True:
        state = (state * 1664525 + 1013904223) % 2**32
        yield state


def expected_hash(seed):
    numbers = lcg(1)
    gm = np.array([(next(numbers) >> 27) - 15 for _ in range(BLOCKS * TILES * TILE)], np.int32)
    parts = gm.reshape(BLOCKS, TILES, TILE)
    cores = [((state >> 16 for state in lcg(seed * BLOCKS + block)), np.ones_like(parts[0])) for block in range(BLOCKS)]
    for step in range(100 * ROUNDS):
        for block, (draws, ub) in enumerate(cores):
            own = parts[(block + step // 100) % BLOCKS]
            a, b, far, choice = (next(draws) % count for count in (TILES, TILES, TILES, 16))
            if choice < 4:
                ub[a] = own[far]
            elif choice < 12:
                ub[a] += ub[b] + (step if choice >= 7 else 0)
            elif choice < 15:
                own[far] = ub[a]
            else:
                ub[a] += ub[b, next(draws) % TILE]
    value = 0
    for word in gm.tolist():
        value = (value * 31 + word) % 2**32
    return f"{value}\n"


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize("seed", range(3))
def test_ordered_work_gives_the_bytes_of_a_plain_loop(sim, seed, platform):
    for threads in 1, 3:
        result = sim.run(PROGRAM, "-p", platform, "--threads", threads, "--", seed, 1)
        assert (result.status, result.stdout) == (0, expected_hash(seed)), result.stderr


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize("seed", range(3))
def test_racy_work_gives_the_same_bytes_at_every_thread_count(sim, seed, platform):
    results = [
        sim.run(PROGRAM, "-p", platform, "--no-check", "--threads", threads, "--", seed, 0) for threads in (1, 2, 5)
    ]
    assert len({(result.status, result.stdout, result.cycles) for result in results}) == 1
    assert results[0].status == 0


@pytest.mark.parametrize("threads", [1, 3])
def test_a_write_that_was_put_off_is_judged_by_its_bytes(sim, threads):
    for changed, severity in (-1, "warning"), (0, "warning"), (1, "error"), (2, "warning"):
        result = sim.run(LATE_BYTES, "-p", "atlas-350", "--threads", threads, "--", "idle", changed)
        assert [(fault["rule"], fault["severity"]) for fault in result.faults] == [("race", severity)], changed


@pytest.mark.parametrize("case", ["neighbour", "overwritten", "host"])
@pytest.mark.parametrize("threads", [1, 3])
def test_bytes_that_were_put_off_are_those_of_their_time(sim, case, threads):
    sim.run(LATE_BYTES, "-p", "atlas-350", "--no-check", "--threads", threads, "--", case).assert_passes()


def test_attention_takes_the_same_cycles_however_its_bytes_are_moved(sim):
    def run(*options):
        return sim.run(CASES / "bench_attention.asc", "-p", "atlas-350", "-DSEQUENCE=512", *options)

    cycles = run("--threads", 1).assert_passes().cycles
    assert run("--threads", 3).assert_passes().cycles == cycles
    assert run("--no-dmi").assert_passes().cycles == cycles
    assert run("--no-data").cycles == cycles
