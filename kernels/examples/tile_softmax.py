# platform: atlas-a2 atlas-350
"""Softmax along the rows of a matrix, a few rows at a time."""

import math

import asc.experimental.asctile as asctile
import numpy as np


@asctile.jit
def row_softmax(x_ptr, y_ptr, rows: int, columns: int, tile: asctile.ConstExpr):
    x = asctile.global_tensor(x_ptr, [rows, columns])
    y = asctile.global_tensor(y_ptr, [rows, columns])
    for row in asctile.range(asctile.block_idx() * tile[0], rows, asctile.block_num() * tile[0], unroll_factor=2):
        # A tile is wider than the matrix. Its padding must weigh nothing.
        values = asctile.copy_in(x, [row, 0], tile, pad_value=-math.inf)
        asctile.copy_out(asctile.softmax(values), y, [row, 0])


if __name__ == "__main__":
    x = np.random.default_rng(0).normal(scale=4, size=(203, 1000)).astype(np.float32)
    y = np.zeros_like(x)
    row_softmax[4](x, y, *x.shape, (8, 1024))
    weights = np.exp(x.astype(np.float64))
    np.testing.assert_allclose(y, weights / weights.sum(1, keepdims=True), rtol=1e-5)
    print("PASS")
