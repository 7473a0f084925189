"""Each operation of the language against numpy. A compile is costly, so one kernel runs a whole table of them."""

import math

import asc.experimental.asctile as t
import ml_dtypes
import numpy as np
import pytest

ROWS, COLUMNS, PANEL = 12, 80, 2048
RNG = np.random.default_rng(7)
X = RNG.uniform(-3, 3, (ROWS, COLUMNS)).astype(np.float32)
N = RNG.integers(-50, 50, (ROWS, COLUMNS)).astype(np.int32)


def softmax(x):
    return np.exp(x) / np.exp(x).sum(-1, keepdims=True)


def standard(x):
    return (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 0.25)


def row(x, index):
    return t.copy(x, [index, 0], [1, COLUMNS]).ravel()


def bf16(x):
    return x.astype(ml_dtypes.bfloat16).astype(np.float32)


# name: (the tile expression, the numpy expression if it is spelt differently), both of x (float32) and n (int32).
ELEMENTWISE = {
    "arithmetic": (lambda x, n: (x + 1) * x - 2 / (abs(x) + 1) - (3 - x) / 7 - 0.5, None),
    "promotion": (lambda x, n: x * n + n * 0.5, None),
    "integers": (lambda x, n: -n * 3 + abs(n) - 4 + n**2 + n**3, None),
    "bitwise": (lambda x, n: ((n & 0x70F) | (n << 3)) ^ ~(n >> 1), None),
    "extremes": (
        lambda x, n: t.maximum(x, 0.5) + t.minimum(-1, n) + x.relu(),
        lambda x, n: x.clip(0.5) + n.clip(max=-1) + x.clip(0),
    ),
    "where": (
        lambda x, n: t.where((x > 0) & ~(x >= 2) | (x == x * x), x, -1),
        lambda x, n: np.where((x > 0) & (x < 2), x, -1),
    ),
    "orders": (
        lambda x, n: (n < 3) + (n <= 3) * 2 + (n > 7) * 4 + (n >= 7) * 8 + (n != 1) * 16,
        None,
    ),
    "roots": (
        lambda x, n: t.sqrt(abs(x)) + t.log(t.exp(x) + 1) + t.log2(t.exp2(x) + 1),
        lambda x, n: abs(x) ** 0.5 + np.logaddexp(x, 0) + np.logaddexp2(x, 0),
    ),
    "circular": (
        lambda x, n: x.sin() + 2 * x.cos() + (x / 3).tan(),
        lambda x, n: np.sin(x) + 2 * np.cos(x) + np.tan(x / 3),
    ),
    "hyperbolic": (
        lambda x, n: x.sinh() + 2 * x.cosh() + x.tanh() + x.erf(),
        lambda x, n: np.sinh(x) + 2 * np.cosh(x) + np.tanh(x) + np.vectorize(math.erf)(x),
    ),
    "power": (lambda x, n: abs(x) ** x + 2**x + x**3, None),
    "rounding": (
        lambda x, n: x.floor() + 10 * x.ceil() + 100 * x.to(t.int32) + 1000 * x.to(t.int32, t.RoundMode.Rint),
        lambda x, n: np.floor(x) + 10 * np.ceil(x) + 100 * np.trunc(x) + 1000 * np.rint(x),
    ),
    "float16": (lambda x, n: x.to(t.float16) * 3, lambda x, n: x.astype(np.float16) * np.float16(3)),
    "bfloat16": (lambda x, n: x.to(t.bfloat16) * 3, lambda x, n: bf16(bf16(x) * 3)),
    "truncation": (lambda x, n: (abs(n) - 1e-4).to(t.int8), lambda x, n: np.trunc(abs(n) - 1e-4)),
    "narrow": (lambda x, n: n.to(t.int8).to(t.int16).to(t.int64), lambda x, n: n),
}
STRUCTURAL = {
    "row sums": (lambda x, n: x - x.sum(1, keep_dims=True), lambda x, n: x - x.sum(1, keepdims=True)),
    "column maxima": (lambda x, n: x - x.max(0), None),
    "scalars": (lambda x, n: x * x.min() + n.sum() + n.max(), None),
    "odd axes": (lambda x, n: n.reshape(6, 32, 5).min(1) + x.reshape(6, 32, 5).sum(1), None),
    "two axes": (lambda x, n: t.reduce_sum(x.reshape(3, 4, 80), 0, 2), lambda x, n: x.reshape(3, 4, 80).sum((0, 2))),
    "product": (lambda x, n: x.prod(0), None),
    "transpose": (lambda x, n: x.T, None),
    "permute": (lambda x, n: n.reshape(3, 4, 10, 8).transpose(2, 0, 1, 3), None),
    "outer": (lambda x, n: x.max(1)[:, None] * x.min(1)[None, :], None),
    "mask rows": (
        lambda x, n: t.where(x.sum(1)[:, None] > 0, n, 0),
        lambda x, n: np.where(x.sum(1)[:, None] > 0, n, 0),
    ),
    "concat": (
        lambda x, n: t.concat(x, t.full([2, COLUMNS], 1.5), x * 2).expand_dims(0).squeeze(),
        lambda x, n: np.vstack([x, np.full((2, COLUMNS), 1.5), x * 2]),
    ),
    "window": (
        lambda x, n: t.copy(x.reshape(3, 4, 80), [1, 1, 3], [2, 2, 16]),
        lambda x, n: x.reshape(3, 4, 80)[1:, 1:3, 3:19],
    ),
    "softmax": (lambda x, n: x.softmax(), lambda x, n: softmax(x)),
    "long softmax": (lambda x, n: x.ravel().softmax(), lambda x, n: softmax(x.ravel())),
    "rms_norm": (
        lambda x, n: t.rms_norm(x, row(x, 1), 0.25),
        lambda x, n: x / np.sqrt((x * x).mean(1, keepdims=True) + 0.25) * x[1],
    ),
    "layer_norm": (lambda x, n: t.layer_norm(x, row(x, 1), row(x, 2), 0.25)[0], lambda x, n: standard(x) * x[1] + x[2]),
    "variance": (
        lambda x, n: t.sub(*t.layer_norm(x, row(x, 1), row(x, 2), 0.25, False)[1:]),
        lambda x, n: x.mean(1) - x.var(1),
    ),
}


@t.jit
def table_kernel(x_ptr, n_ptr, out_ptr, functions: t.ConstExpr):
    x = t.copy_in(t.global_tensor(x_ptr, [ROWS, COLUMNS]), [0, 0], [ROWS, COLUMNS])
    n = t.copy_in(t.global_tensor(n_ptr, [ROWS, COLUMNS]), [0, 0], [ROWS, COLUMNS])
    out = t.global_tensor(out_ptr, [len(functions), PANEL * 2])
    for number, function in enumerate(functions):
        t.copy_out(function(x, n).to(t.float32).ravel(), out, [number, 0])


@pytest.mark.parametrize("table", [ELEMENTWISE, STRUCTURAL], ids=["elementwise", "structural"])
def test_operations(platform, table):
    out = np.full((len(table), PANEL * 2), np.nan, np.float32)
    assert not table_kernel[1](X, N, out, [function for function, _ in table.values()]).faults
    for got, (name, (function, spelt_out)) in zip(out, table.items(), strict=True):
        want = np.ravel((spelt_out or function)(X.astype(np.float64), N))
        np.testing.assert_allclose(got[: want.size], want, rtol=3e-6, atol=1e-5, err_msg=name)
        assert np.isnan(got[want.size :]).all(), name


@t.jit
def memory_kernel(x_ptr, index_ptr, clipped_ptr, picked_ptr, spread_ptr, sums_ptr, rows: int, used: int):
    x = t.global_tensor(x_ptr, [2, rows, 13])
    if t.block_idx() == 0:
        tile = t.copy_in(x, [1, 2, 3], [2, 8, 16], pad_value=-1, real_shape=[2, used, 16])
        t.copy_out(tile, t.global_tensor(clipped_ptr, [2, 8, 15]), [0, 0, 0])
        index = t.copy_in(t.global_tensor(index_ptr, [6]), [0], [6])
        picked = t.global_tensor(picked_ptr, [6 * 13 + 7])
        t.copy_out(t.gather(x, [1, 1], 1, index, pad_value=-2, num_indices=5).ravel(), picked, [0])
        singles = t.gather(x, [1, 1, 0], 2, index)
        t.copy_out(singles, picked, [6 * 13])
        t.copy_out(t.copy_in(x, [1, 1, 1]) * 2, picked, [6 * 13 + 6])
        t.scatter(singles, 0, index, t.global_tensor(spread_ptr, [12]), [1])
    sums = t.global_tensor(sums_ptr, [3, 8])
    own = t.full([1, 8], t.block_idx(), t.float32) - 1
    t.atomic_add(own, sums, [0, 0])
    t.atomic_max(own, sums, [1, 0])
    t.atomic_min(own, sums, [2, 0])


def test_clipping_indexing_and_atomics(platform):
    x = RNG.normal(size=(2, 9, 13)).astype(np.float32)
    index = np.array([3, 0, 12, -4, 7, 2], np.int32)
    clipped, picked, spread, sums = (np.zeros(shape, np.float32) for shape in ((2, 8, 15), 85, 12, (3, 8)))
    assert not memory_kernel[4](x, index, clipped, picked, spread, sums, 9, 5).faults
    want = np.full((2, 8, 15), -1, np.float32)
    want[0, :5, :10] = x[1, 2:7, 3:]
    np.testing.assert_array_equal(clipped, want)
    rows = [x[1, 1 + i] if 0 <= 1 + i < 9 else np.full(13, -2) for i in index[:5]] + [np.full(13, -2)]
    singles = [x[1, 1, i] if i >= 0 else 0 for i in index]
    np.testing.assert_array_equal(picked, [*np.ravel(rows), *singles, 2 * x[1, 1, 1]])
    np.testing.assert_array_equal(spread, [x[1, 1, i - 1] if i - 1 in (3, 0, 7, 2) else 0 for i in range(12)])
    np.testing.assert_array_equal(sums, np.repeat([[2], [2], [-1]], 8, 1))


@t.jit
def clamp(value, limit):
    if value > limit:
        return limit
    return value


@t.jit
def flow_kernel(out_ptr, start: int, stop: int, step: int, skip: bool):
    out = t.global_tensor(out_ptr, [5, 8])
    if skip:
        return
    a, b, total, count = t.zeros([8]), t.full([8], 1), 0, 0
    for i in t.range(start, stop, step, unroll_factor=3):
        a, b = b, a + b
        if i != 0 and 12 % i == 0:
            b += 100
        elif 2 < i < 9:
            total += 0.5
        count += clamp(i, 4) // 3 if i > 0 else max(i, -2)
    t.copy_out(a, out, [0, 0])
    t.copy_out(b, out, [1, 0])
    t.copy_out(int(total * 2), out, [2, 0])
    t.copy_out(count, out, [2, 1])
    for i in t.range(1, 8, gm_barrier=True):
        t.copy_out(t.copy_in(out, [3, i - 1]) + i, out, [3, i])
    t.copy_out(t.copy_in(out, [3, 0], [8]) * 2, out, [4, 0])


def test_control_flow(platform):
    for bounds in (0, 10, 1), (11, -5, -2), (3, 3, 1), (1, 5, 1):
        out = np.zeros((5, 8), np.int32)
        flow_kernel[1](out, *bounds, True)
        assert not out.any()
        assert not flow_kernel[1](out, *bounds, False).faults
        a, b, halves, count = 0, 1, 0, 0
        for i in range(*bounds):
            divides = i != 0 and 12 % i == 0
            a, b = b, a + b + 100 * divides
            halves += not divides and 2 < i < 9
            count += min(i, 4) // 3 if i > 0 else max(i, -2)
        sums = np.cumsum(range(8))
        np.testing.assert_array_equal(out, [[a] * 8, [b] * 8, [halves, count] + [0] * 6, sums, 2 * sums])


@t.jit
def cube_kernel(a_ptr, b_ptr, bias_ptr, c_ptr, d_ptr, k: int):
    a, b = t.global_tensor(a_ptr, [19, 40]), t.global_tensor(b_ptr, [40, 21])
    c, d = t.global_tensor(c_ptr, [4, 19, 21]), t.global_tensor(d_ptr, [19, 21])
    sums = t.zeros_acc([19, 21], t.float32, bias=t.copy_in(t.global_tensor(bias_ptr, [21]), [0], [21]))
    for depth in t.range(0, k, 16, unroll_factor=2):
        t.matmul_acc(sums, t.copy_in(a, [0, depth], [19, 16]), t.copy_in(b, [depth, 0], [16, 21]))
    t.copy_out(sums, c, [0, 0, 0])
    t.copy_out(sums.relu().to(t.float16), d, [0, 0])
    right = t.copy_in(b, [0, 0], [40, 21], "L0B")
    t.copy_out(t.copy_in(a, [2, 0], [1, 40]) @ right, c, [1, 0, 0])
    t.atomic_add(t.matmul(t.copy_in(a, [0, 0], [19, 40]), right, hf32=a.dtype == t.float32), c, [0, 0, 0])
    t.copy_out(t.copy_in(a, [0, 0], [19, 40]) @ t.copy_in(a, [0, 0], [16, 40], "L0B").T, c, [2, 0, 0])
    # Through GM, from the cube core to a vector core.
    t.copy_out(t.copy_in(c, [2, 0, 0], [19, 24]) + 1, c, [3, 0, 0])


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_products_of_any_size(platform, dtype):
    a, b, bias = (RNG.integers(-4, 5, shape).astype(dtype) for shape in ((19, 40), (40, 21), 21))
    for k in 40, 16, 0:
        c, d = np.zeros((4, 19, 21), np.float32), np.zeros((19, 21), np.float16)
        assert not cube_kernel[1](a, b, bias, c, d, k).faults
        want = np.zeros_like(c)
        sums = a[:, :k] @ b[:k] + bias
        want[0], want[1, 0], want[2, :, :16] = sums + a @ b, a[2] @ b, a @ a[:16].T
        want[3] = want[2] + 1
        np.testing.assert_array_equal(c, want)
        np.testing.assert_array_equal(d, sums.clip(0))


@t.jit
def snapshot_kernel(a_ptr, c_ptr):
    a = t.copy_in(t.global_tensor(a_ptr, [16, 16]), [0, 0], [16, 16])
    sums = a @ a
    before = sums.relu()
    t.matmul_acc(sums, a, a)
    t.copy_out(before - sums, t.global_tensor(c_ptr, [16, 16]), [0, 0])


def test_a_relu_keeps_the_value_that_its_accumulator_had(atlas_350):
    a, c = RNG.integers(-4, 5, (16, 16)).astype(np.float16), np.zeros((16, 16), np.float32)
    snapshot_kernel[1](a, c)
    np.testing.assert_array_equal(c, (a @ a).clip(0) - 2 * (a @ a))
