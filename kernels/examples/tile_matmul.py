# platform: atlas-a2 atlas-350
"""C = A @ B in tiles, double-buffered along K. The sizes need not be whole tiles: the edges clip."""

import asc.experimental.asctile as asctile
import numpy as np


@asctile.jit
def matmul(
    a_ptr: asctile.GlobalAddress,
    b_ptr: asctile.GlobalAddress,
    c_ptr: asctile.GlobalAddress,
    m: int,
    n: int,
    k: int,
    tile: asctile.ConstExpr,
):
    tile_m, tile_n, tile_k = tile
    a = asctile.global_tensor(a_ptr, [m, k])
    b = asctile.global_tensor(b_ptr, [k, n])
    c = asctile.global_tensor(c_ptr, [m, n])
    across = asctile.ceildiv(n, tile_n)
    for index in range(asctile.block_idx(), asctile.ceildiv(m, tile_m) * across, asctile.block_num()):
        row, column = index // across * tile_m, index % across * tile_n
        sums = asctile.zeros_acc([tile_m, tile_n], asctile.float32)
        for depth in asctile.range(0, k, tile_k, unroll_factor=2):
            # The product decides where these go: through L1 to L0A and L0B.
            left = asctile.copy_in(a, [row, depth], [tile_m, tile_k])
            right = asctile.copy_in(b, [depth, column], [tile_k, tile_n])
            asctile.matmul_acc(sums, left, right)
        asctile.copy_out(sums, c, [row, column])


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    m, n, k = 300, 520, 270
    a, b = rng.normal(size=(m, k)).astype(np.float16), rng.normal(size=(k, n)).astype(np.float16)
    c = np.zeros((m, n), np.float32)
    matmul[4](a, b, c, m, n, k, (128, 256, 64))
    np.testing.assert_allclose(c, a.astype(np.float64) @ b.astype(np.float64), atol=1e-3)
    print("PASS")
