# platform: atlas-350
"""C = gelu(A @ B + bias). The cube core multiplies; each of its two vector cores finishes half the rows of a tile."""

import math

import asc.experimental.asctile as asctile
import numpy as np


@asctile.jit
def gelu(x):
    return x * (asctile.erf(x * math.sqrt(0.5)) * 0.5 + 0.5)


@asctile.jit(cv_ratio=2)
def fused_matmul(a_ptr, b_ptr, bias_ptr, c_ptr, m: int, n: int, k: int, tile: asctile.ConstExpr):
    tile_m, tile_n, tile_k = tile
    a = asctile.global_tensor(a_ptr, [m, k])
    b = asctile.global_tensor(b_ptr, [k, n])
    bias = asctile.global_tensor(bias_ptr, [n])
    c = asctile.global_tensor(c_ptr, [m, n])
    # On a vector core, block_idx() counts sub-blocks.
    row = asctile.block_idx() // asctile.sub_block_num() * tile_m
    # The outer unrolling lets the next product overlap this tile's epilogue.
    for column in asctile.range(0, n, tile_n, unroll_factor=2):
        sums = asctile.zeros_acc([tile_m, tile_n], asctile.float32, bias=asctile.copy_in(bias, [column], [tile_n]))
        for depth in asctile.range(0, k, tile_k, unroll_factor=2):
            left = asctile.copy_in(a, [row, depth], [tile_m, tile_k])
            right = asctile.copy_in(b, [depth, column], [tile_k, tile_n])
            asctile.matmul_acc(sums, left, right)
        half = asctile.copy(sums, location="UB", split=asctile.SplitMode.SplitByM)
        asctile.copy_out(gelu(half).to(asctile.float16), c, [row + asctile.sub_block_idx() * (tile_m // 2), column])


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    m, n, k = 256, 384, 192
    a, b = rng.normal(size=(m, k)).astype(np.float16), (rng.normal(size=(k, n)) / 8).astype(np.float16)
    bias, c = rng.normal(size=n).astype(np.float32), np.zeros((m, n), np.float16)
    fused_matmul[m // 128](a, b, bias, c, m, n, k, (128, 128, 64))
    x = a.astype(np.float64) @ b.astype(np.float64) + bias
    np.testing.assert_allclose(c, x * (1 + np.vectorize(math.erf)(x / math.sqrt(2))) / 2, rtol=1e-3, atol=1e-4)
    print("PASS")
