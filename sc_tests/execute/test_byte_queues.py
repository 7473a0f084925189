"""Putting byte work off, and remembering the shapes of vector functions, changes no byte and no cycle."""

from pathlib import Path

import numpy as np
import pytest
from harness import CASES

PROGRAM = Path(__file__).with_name("random_work.asc")
TILE, TILES, BLOCKS = 2048, 8, 4


def lcg(state):
    while True:
        state = (state * 1664525 + 1013904223) % 2**32
        yield state


def expected_hash(seed):
    numbers = lcg(1)
    gm = np.array([(next(numbers) >> 27) - 15 for _ in range(BLOCKS * TILES * TILE)], np.int32)
    for block, own in enumerate(gm.reshape(BLOCKS, TILES, TILE)):
        draws = (state >> 16 for state in lcg(seed * BLOCKS + block))
        ub = np.ones((TILES, TILE), np.int32)
        for _ in range(400):
            a, b, far, choice = (next(draws) % count for count in (TILES, TILES, TILES, 16))
            if choice < 4:
                ub[a] = own[far]
            elif choice < 13:
                ub[a] += ub[b]
            elif choice < 15:
                own[far] = ub[a]
            else:
                ub[a] += ub[b, next(draws) % TILE]
    value = 0
    for word in gm.tolist():
        value = (value * 31 + word) % 2**32
    return f"{value}\n"


@pytest.mark.parametrize("seed", range(3))
def test_ordered_work_gives_the_bytes_of_a_plain_loop(sim, seed):
    for threads in 1, 3:
        result = sim.run(PROGRAM, "--threads", threads, "--", seed, 1)
        assert (result.status, result.stdout) == (0, expected_hash(seed)), result.stderr


@pytest.mark.parametrize("seed", range(3))
def test_racy_work_gives_the_same_bytes_at_every_thread_count(sim, seed):
    results = [sim.run(PROGRAM, "--no-check", "--threads", threads, "--", seed, 0) for threads in (1, 2, 5)]
    assert len({(result.status, result.stdout, result.cycles) for result in results}) == 1
    assert results[0].status == 0


def test_attention_takes_the_same_cycles_however_its_bytes_are_moved(sim):
    def run(*options):
        return sim.run(CASES / "bench_attention.asc", "-p", "atlas-350", "-DSEQUENCE=512", *options)

    cycles = run("--threads", 1).assert_passes().cycles
    assert run("--threads", 3).assert_passes().cycles == cycles
    assert run("--no-dmi").assert_passes().cycles == cycles
    assert run("--no-data").cycles == cycles
