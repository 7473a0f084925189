# platform: atlas-350
"""softmax(Q @ K.T / sqrt(d)) @ V, with a running softmax over tiles of keys.

Each block takes a tile of queries. Its two vector cores each take half of those rows.
"""

import math

import asc.experimental.asctile as asctile
import numpy as np


@asctile.jit(cv_ratio=2)
def attention(q_ptr, k_ptr, v_ptr, out_ptr, length: int, width: asctile.ConstExpr, tile: asctile.ConstExpr):
    q, k, v, out = [asctile.global_tensor(ptr, [length, width]) for ptr in (q_ptr, k_ptr, v_ptr, out_ptr)]
    row, half = asctile.block_idx() // asctile.sub_block_num() * tile, tile // 2
    queries = asctile.copy_in(q, [row, 0], [tile, width], "L0A")
    peak = asctile.full([half, 1], -math.inf)
    total = asctile.zeros([half, 1], asctile.float32)
    result = asctile.zeros([half, width], asctile.float32)
    for key in asctile.range(0, length, tile, unroll_factor=2):
        products = queries @ asctile.copy_in(k, [key, 0], [tile, width]).T
        scores = asctile.copy(products, split=asctile.SplitMode.SplitByM) * (1 / math.sqrt(width))
        new_peak = asctile.maximum(peak, scores.max(1, keep_dims=True))
        decay = asctile.exp(peak - new_peak)
        weights = asctile.exp(scores - new_peak)
        joined = asctile.copy(weights.to(asctile.float16), location="L1", distrib=asctile.DistribMode.JoinByM)
        values = joined @ asctile.copy_in(v, [key, 0], [tile, width])
        result = result * decay + asctile.copy(values, split=asctile.SplitMode.SplitByM)
        total = total * decay + weights.sum(1, keep_dims=True)
        peak = new_peak
    asctile.copy_out(result / total, out, [row + asctile.sub_block_idx() * half, 0])


if __name__ == "__main__":
    length, width, tile = 192, 64, 64  # the length must be whole tiles
    q, k, v = np.random.default_rng(0).normal(size=(3, length, width)).astype(np.float16)
    out = np.zeros((length, width), np.float32)
    attention[length // tile](q, k, v, out, length, width, tile)
    weights = np.exp(q.astype(np.float64) @ k.T.astype(np.float64) / math.sqrt(width))
    np.testing.assert_allclose(out, weights / weights.sum(1, keepdims=True) @ v, atol=1e-3)
    print("PASS")
