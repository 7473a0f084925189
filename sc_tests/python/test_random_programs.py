"""Random nests of loops and branches, to try the synchronisation and the reuse of memory.

The same text runs as a kernel and as plain Python on numpy. Values stay small whole numbers, so results are exact.
"""

import os
import random
from types import SimpleNamespace

import numpy as np
import pytest

SLOTS = 400
SEEDS = int(os.environ.get("ASCTILE_SEEDS", "1"))

HEAD = """\
import asc.experimental.asctile as t

def program(x_ptr, y_ptr, n, m):
    x, y = t.global_tensor(x_ptr, [64, 16]), t.global_tensor(y_ptr, [400, 16, 16])
    slot = 0
    u0, u1 = t.copy_in(x, [0, 0], [16, 16], "UB"), t.copy_in(x, [1, 0], [16, 16], "UB")
"""


class Writer:
    def __init__(self, seed, has_l0c_to_ub):
        self.rng = random.Random(seed)
        self.has_l0c_to_ub = has_l0c_to_ub
        self.lines = []
        self.names = 0
        self.flags = 12  # that are left for copies between cores

    def name(self, stem):
        self.names += 1
        return f"{stem}_{self.names}"

    def block(self, depth, copies, counters, tiles, matrices, sums):
        rng, tiles, matrices, sums = self.rng, list(tiles), list(matrices), list(sums)

        def write(text):
            self.lines.append("    " * (depth + 1) + text)

        def define(names, stem, value):
            names.append(self.name(stem))
            write(f"{names[-1]} = {value}")

        def crosses():
            self.flags -= copies
            return self.flags >= 0

        def load(location):
            return f't.copy_in(x, [{rng.choice(counters)} + {rng.randint(0, 50)}, 0], [16, 16], "{location}")'

        def store(tile):
            write(f"t.copy_out({tile}, y, [slot, 0, 0])")
            write("slot += 1")

        for _ in range(rng.randint(3, 5) if depth else 12):
            kind = rng.choice(["load", "vector", "store", "matrix", "product", "product", "nest", "nest"])
            if kind == "load":
                define(tiles, "u", load("UB"))
            elif kind == "vector":
                value = f"t.minimum(t.maximum({rng.choice(tiles)} - {rng.choice(tiles[-2:])}, -2), 2)"
                write(f"{rng.choice(tiles)} = {value}") if rng.random() < 0.5 else define(tiles, "u", value)
            elif kind == "store":
                store(rng.choice(tiles[-3:]))
            elif kind == "matrix" or not matrices:
                define(matrices, "l", f't.copy({rng.choice(tiles)}, location="L1")' if crosses() else load("L1"))
            elif kind == "product":
                if not sums or rng.random() < 0.4:
                    define(sums, "s", "t.zeros_acc([16, 16])")
                write(f"t.matmul_acc({sums[-1]}, {rng.choice(matrices)}, {rng.choice([*matrices, load('L1')])})")
                if self.has_l0c_to_ub and rng.random() < 0.5 and crosses():
                    define(tiles, "u", f"t.minimum(t.maximum(t.cast({rng.choice(sums)}, t.float16), -2), 2)")
                else:
                    store(f"t.cast({rng.choice(sums)}, t.float16)")
            elif depth < 3 and (rng.random() < 0.4 or len(counters) > 2):
                write(f"if ({rng.choice(counters)} + m) % 2 == 0:")
                self.block(depth + 1, copies, counters, tiles, matrices, sums)
                write("else:")
                self.block(depth + 1, copies, counters, tiles, matrices, sums)
            elif depth < 2:
                counter, factor = self.name("i"), rng.choice([1, 2]) if copies == 1 else 1
                write(f"for {counter} in t.range({rng.choice('nm')}, unroll_factor={factor}):")
                self.block(depth + 1, copies * factor, [*counters, counter], tiles, matrices, sums)
        store(f"{tiles[0]} + {tiles[-1]}")


def copy_in(tensor, offsets, shape, location):
    return np.vstack([tensor, np.zeros_like(tensor)])[offsets[0] : offsets[0] + shape[0]]


ON_NUMPY = SimpleNamespace(
    float16=np.float16,
    global_tensor=lambda array, shape: array,
    copy_in=copy_in,
    copy_out=lambda tile, tensor, offsets: np.copyto(tensor[offsets[0]], tile),
    copy=lambda tile, location: tile,
    cast=lambda tile, dtype: tile.astype(dtype),
    minimum=np.minimum,
    maximum=np.maximum,
    zeros_acc=np.zeros,
    matmul_acc=lambda sums, a, b: np.add(sums, a @ b, out=sums),
    range=lambda stop, unroll_factor: range(stop),
)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_random_program_agrees_with_numpy(platform, seed, tmp_path):
    writer = Writer(f"{platform} {seed}", platform == "atlas-350")
    writer.block(0, 1, ["n"], ["u0", "u1"], [], [])
    path = tmp_path / "program.py"
    path.write_text(HEAD + "\n".join(writer.lines) + "\n")
    namespace = {}
    exec(compile(path.read_text(), str(path), "exec"), namespace)
    program, asctile = namespace["program"], namespace["t"]
    kernel = asctile.jit(reuse_alloc=2 - seed % 3)(program)
    on_numpy = type(program)(program.__code__, {"t": ON_NUMPY})
    x = np.random.default_rng(seed).integers(-1, 2, (64, 16)).astype(np.float16)
    for n, m in (3, 2), (0, 1), (1, 3), (4, 0):
        got, want = np.zeros((2, SLOTS, 16, 16), np.float16)
        on_numpy(x, want, n, m)
        assert not kernel[1](x, got, n, m).faults
        np.testing.assert_array_equal(got, want, path.read_text())
