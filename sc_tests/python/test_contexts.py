"""`with mask` and `with cv_strategy`, and Ascend C inside a kernel."""

import asc.experimental.asctile as t
import numpy as np
import pytest

RNG = np.random.default_rng(3)
BY_M, BY_N = t.DistribMode.SplitByM, t.DistribMode.SplitByN


@t.jit
def masked(x_ptr, y_ptr, count: int):
    x, y = t.copy_in(t.global_tensor(x_ptr, [4, 24]), [0, 0], [4, 24]), t.global_tensor(y_ptr, [3, 4, 24])
    with t.mask(count=count, other=-1):
        grown, chosen = t.exp2(x), x > 0
    with t.mask(count=3):
        t.copy_out(x + x, y, [1, 0, 0])
    t.copy_out(grown + 1, y, [0, 0, 0])
    t.copy_out(chosen, y, [2, 0, 0])


def test_a_mask_counts_along_the_rows(platform):
    x, y = RNG.integers(-3, 4, (4, 24)).astype(np.float32), np.zeros((3, 4, 24), np.float32)
    assert not masked[1](x, y, 13).faults
    column = np.arange(24)
    want = np.where(column < 13, 2**x + 1, 0), np.where(column < 3, 2 * x, 0), (x > 0) | (column >= 13)
    np.testing.assert_allclose(y, want, rtol=1e-6)


@t.jit(cv_ratio=2)
def shared(a_ptr, b_ptr, c_ptr, out_ptr, rounds: int, split: t.ConstExpr, axis: t.ConstExpr):
    a = t.copy_in(t.global_tensor(a_ptr, [32, 32]), [0, 0], [32, 32], "L1")
    b = t.copy_in(t.global_tensor(b_ptr, [32, 64]), [0, 0], [32, 64], "L1")
    addend = t.copy_in(t.global_tensor(c_ptr, [32, 64]), [0, 0], [32, 64])
    out = t.global_tensor(out_ptr, [4, 30, 64])
    total = t.zeros([32, 64], t.float32)
    for _ in range(rounds):
        with t.cv_strategy(split):
            total += (a @ b).to("UB") + addend
    with t.cv_strategy(split):
        centred = total - total.max(axis, keep_dims=True)
        t.copy_out(centred, out, [0, 0, 0], real_shape=[29, 50])
        t.copy_out(t.where(total > 0, total, 0.5).sum(axis).ravel(), out, [1, 0, 0])
        narrow = (a @ b).to(t.float16) * 0.5
    t.copy_out(a @ narrow.to("L1"), out, [2, 0, 0])
    t.copy_out(total.T, out, [3, 0, 0])


@pytest.mark.parametrize(("split", "axis"), [(BY_M, 1), (BY_N, 0)])
def test_each_sub_block_does_half_of_the_work(atlas_350, split, axis):
    a, b = (RNG.integers(-2, 3, shape).astype(np.float16) for shape in ((32, 32), (32, 64)))
    c, out = RNG.integers(-9, 9, (32, 64)).astype(np.float32), np.zeros((4, 30, 64), np.float32)
    assert not shared[1](a, b, c, out, 3, split, axis).faults
    product = a.astype(np.float32) @ b
    total, want = 3 * (product + c), np.zeros_like(out)
    want[0, :29, :50] = (total - total.max(axis, keepdims=True))[:29, :50]
    sums = np.where(total > 0, total, 0.5).sum(axis)
    want[1, 0, : sums.size], want[2], want[3, :, :32] = sums, (a @ (product / 2))[:30], total.T[:30]
    np.testing.assert_array_equal(out, want)
    assert f"HalvesBy{split.name[-1]}" in shared.source(a, b, c, out, 3, split, axis)
    with pytest.raises(t.CodegenError, match="test_contexts.py:.* a reduction along the split axis"):
        shared.source(a, b, c, out, 3, split, 1 - axis)


MULTIPLY_ADD = """
    auto* out = reinterpret_cast<__ubuf__ float*>($0.GetPhyAddr());
    Reg::RegTensor<float> x, y;
    Reg::MaskReg all = Reg::CreateMask<float>();
    Reg::LoadAlign(x, reinterpret_cast<__ubuf__ float*>($1.GetPhyAddr()));
    Reg::LoadAlign(y, reinterpret_cast<__ubuf__ float*>($2.GetPhyAddr()));
    Reg::Mul(x, x, y, all);
    Reg::Adds(x, x, kBias, all);
    Reg::StoreAlign(out, x, all);  // a comment may end it"""


@t.jit
def with_code(x_ptr, y_ptr, value: int):
    t.inline("constexpr float kBias = 3;", before_function=True)
    x = t.global_tensor(x_ptr, [64])
    tile = t.copy_in(x, [0], [64])
    t.copy_out(t.inline_vf(MULTIPLY_ADD, tile.shape, tile.dtype, [tile, tile + 1]), x, [0])
    t.inline("const int64_t twice = 2 * $0;", [value + 1])
    t.inline("GlobalTensor<int32_t> y; y.SetGlobalBuffer($0); y.SetValue(1, twice);", [y_ptr + 2])


def test_inline_code(atlas_350):
    x, y = np.arange(64, dtype=np.float32), np.zeros(4, np.int32)
    assert not with_code[1](x, y, 20).faults
    np.testing.assert_array_equal(x, np.arange(64) * np.arange(1, 65) + 3)
    np.testing.assert_array_equal(y, [0, 0, 0, 42])
