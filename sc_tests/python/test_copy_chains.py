"""Random chains of `copy` against numpy slicing. Any finding of the checker, a warning too, fails the test.

A chain is data that one kernel follows while it is compiled. Offsets marked as run-time are read from an array, so each
compiled kernel runs with many sets of them.
"""

import random
from dataclasses import dataclass

import asc.experimental.asctile as asctile
import ml_dtypes
import numpy as np
import pytest

SIDE = 80  # of the source matrices and of the result panels
UNTOUCHED = 99
FLOATS = ("float16", "bfloat16", "float32")
TYPES = (*FLOATS, "int16", "int32")
CHAINS, LAUNCHES = 8, 6


@dataclass(frozen=True)
class Step:
    kind: str  # "copy", or "product": through L0A or L0B, times an identity matrix, into L0C
    location: str
    shape: tuple
    units: tuple  # that the offsets must be multiples of
    offsets: tuple  # None stands for a run-time offset
    mode: str | None = None
    turned: bool = False


def size_of(dtype):
    return np.dtype(getattr(ml_dtypes, dtype, dtype)).itemsize


def window(rng, shape, row_unit, column_unit, offset_unit):
    size = [
        rng.randint(max(extent // 2 // unit, 1), extent // unit) * unit
        for extent, unit in zip(shape, (row_unit, column_unit), strict=True)
    ]
    units = (1, offset_unit)
    offsets = [
        None if rng.random() < 0.5 else rng.randint(0, (extent - n) // unit) * unit
        for extent, n, unit in zip(shape, size, units, strict=True)
    ]
    return tuple(size), units, tuple(offsets)


def random_chain(rng, has_l0c_to_ub):
    dtype = rng.choice(TYPES if rng.random() < 0.3 else FLOATS)
    at = start = rng.choice(["UB", "L1"]) if dtype in FLOATS else "UB"
    shape = first_shape = (rng.randint(33, 64), 64)
    steps, block = [], 32 // size_of(dtype)
    while at == "L1" or (len(steps) < 4 and shape[1] >= 16):
        if at == "L1":
            size, units, offsets = window(rng, shape, 1, 1, block)
            turned = rng.random() < 0.3
            step = Step("product", rng.choice(["L0A", "L0B"]), size, units, offsets, turned=turned)
            at, shape = "L0C", size[::-1] if turned else size
        elif at == "UB":
            at = "L1" if dtype in FLOATS and rng.random() < 0.6 else "UB"
            step = Step("copy", at, *window(rng, shape, 1, block if at == "UB" else 1, 1))
            shape = step.shape
        elif has_l0c_to_ub and rng.random() < 0.6:
            modes = [None, "FullVec0", "FullVec1"] + ["SplitByM"] * 4 * (shape[0] % 2 == 0 and shape[1] % block == 0)
            mode = rng.choice(modes + ["SplitByN"] * 8 * (shape[1] % 32 == 0))
            if mode is None or "Full" in mode:
                step = Step("copy", "UB", *window(rng, shape, 1, block, 16), mode)
            else:
                step = Step("copy", "UB", shape, (1, 1), (0, 0), mode)
            at, shape = "UB", step.shape
            if mode is not None:
                return dtype, start, first_shape, (*steps, step)
        elif has_l0c_to_ub or dtype != "float32":
            step = Step("copy", "L1", *window(rng, shape, 1, 1, 16))
            at, shape = "L1", step.shape
        else:
            break
        steps.append(step)
    return dtype, start, first_shape, tuple(steps)


def split_chain(rng, mode):
    """Random windows seldom leave sizes that can be halved, so each kernel has a chain that is made for it."""
    shape = (2 * rng.randint(1, 24), rng.choice([32, 64]))
    product = Step("product", rng.choice(["L0A", "L0B"]), shape, (1, 16), (None, None))
    return rng.choice(FLOATS), "L1", (50, 80), (product, Step("copy", "UB", shape, (1, 1), (0, 0), mode))


@asctile.jit
def follow(chain, source, identity, result, offsets, number):
    dtype, start, shape, steps = chain
    tile = asctile.copy_in(source, [0, 0], shape, start)
    for position, step in enumerate(steps):
        corner = [
            asctile.copy_in(offsets, [number, position, axis]) if at is None else at
            for axis, at in enumerate(step.offsets)
        ]
        if step.kind == "copy":
            tile = asctile.copy(tile, corner, step.shape, step.location, step.mode and asctile.SplitMode[step.mode])
            continue
        if step.turned:
            tile = asctile.copy(tile.T, corner[::-1], step.shape[::-1], step.location)
        else:
            tile = asctile.copy(tile, corner, step.shape, step.location)
        depth = tile.shape[step.location == "L0A"]
        one = asctile.copy_in(identity, [0, 0], [depth, depth])
        tile = (tile @ one if step.location == "L0A" else one @ tile).to(dtype)
    mode = steps[-1].mode
    if mode in ("FullVec0", "FullVec1"):
        if asctile.sub_block_idx() == int(mode[-1]):
            asctile.copy_out(tile, result, [number, asctile.sub_block_idx(), 0, 0])
    else:
        asctile.copy_out(tile, result, [number, asctile.sub_block_idx(), 0, 0])


@asctile.jit(cv_ratio=2, reuse_alloc=2)
def chains_kernel(chains: asctile.ConstExpr, offsets_ptr, x0, x1, x2, x3, x4, y0, y1, y2, y3, y4):
    offsets = asctile.global_tensor(offsets_ptr, [len(chains), 8, 2])
    for number, chain in enumerate(chains):
        x, y = ((x0, y0), (x1, y1), (x2, y2), (x3, y3), (x4, y4))[TYPES.index(chain[0])]
        source, identity = asctile.global_tensor(x, [SIDE, SIDE]), asctile.global_tensor(x + SIDE * SIDE, [SIDE, SIDE])
        follow(chain, source, identity, asctile.global_tensor(y, [len(chains), 2, SIDE, SIDE]), offsets, number)


def reference(rng, chain, source, offsets):
    """What each sub-block stores. It draws the run-time offsets."""
    _, at, shape, steps = chain
    tile = source[: shape[0], : shape[1]]
    for position, step in enumerate(steps):
        for axis, (given, unit) in enumerate(zip(step.offsets, step.units, strict=True)):
            room = tile.shape[axis] - step.shape[axis]
            offsets[position, axis] = rng.randint(0, room // unit) * unit if given is None else given
        row, column = offsets[position]
        tile = tile[row : row + step.shape[0], column : column + step.shape[1]]
        tile, at = tile.T if step.turned else tile, "L0C" if step.kind == "product" else step.location
    mode = steps[-1].mode
    if mode in ("SplitByM", "SplitByN"):
        return dict(enumerate(np.split(tile, 2, int(mode == "SplitByN"))))
    return dict.fromkeys([0] if at == "L0C" else [0, 1] if mode is None else [int(mode[-1])], tile)


@pytest.mark.parametrize("seed", range(2))
def test_chains_agree_with_slicing(platform, seed):
    rng = random.Random(seed)
    has_l0c_to_ub = platform == "atlas-350"
    chains = [random_chain(rng, has_l0c_to_ub) for _ in range(CHAINS)]
    chains += [split_chain(rng, mode) for mode in ("SplitByM", "SplitByN")] * has_l0c_to_ub
    values = np.random.default_rng(seed).integers(-90, 90, (SIDE, SIDE))
    sources = [np.stack([values, np.eye(SIDE)]).astype(getattr(ml_dtypes, name, name)) for name in TYPES]
    for _ in range(LAUNCHES):
        offsets = np.zeros((len(chains), 8, 2), np.int32)
        want = np.full((len(TYPES), len(chains), 2, SIDE, SIDE), UNTOUCHED)
        for number, chain in enumerate(chains):
            for sub_block, tile in reference(rng, chain, values, offsets[number]).items():
                want[TYPES.index(chain[0]), number, sub_block, : tile.shape[0], : tile.shape[1]] = tile
        results = [np.full(want.shape[1:], UNTOUCHED, source.dtype) for source in sources]
        report = chains_kernel[1](chains, offsets, *sources, *results)
        assert not report.faults
        got = np.stack([result.astype(np.float32) for result in results])
        for number, chain in enumerate(chains):
            np.testing.assert_array_equal(got[:, number], want[:, number], f"{chain}\n{offsets[number].tolist()}")
