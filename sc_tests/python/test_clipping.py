"""What a load leaves where the tensor has ended."""

import asc.experimental.asctile as t
import numpy as np
import pytest


@t.jit
def total(x_ptr, y_ptr, size: int, padding: t.ConstExpr):
    sums = t.zeros([64], t.float32)
    for at in range(0, size, 64):
        sums += t.copy_in(t.global_tensor(x_ptr, [size]), [at], [64], **padding)
    t.copy_out(sums.sum(), t.global_tensor(y_ptr, [1]), [0])


@pytest.mark.parametrize("size", [104, 127])
def test_a_tail_does_not_pass_for_the_tile_before_it(platform, size):
    x, y = np.ones(size, np.float32), np.zeros(1, np.float32)
    total[1](x, y, size, {"real_shape": [64]})
    assert y[0] == size
    with pytest.raises(t.KernelFault, match=r"\[uninitialized\]"):
        total[1](x, y, size, {})


@t.jit
def ragged(x_ptr, y_ptr, z_ptr, rows: int, columns: int):
    x, y = t.global_tensor(x_ptr, [rows, columns]), t.global_tensor(y_ptr, [rows, columns])
    for row in t.range(0, rows, 8, unroll_factor=2):
        for column in range(0, columns, 32):
            tile = t.copy_in(x, [row, column], [8, 32])
            t.copy_out(t.where(tile > 0, tile.tanh(), tile.to(t.float16) * 2), y, [row, column])
            t.copy_out(tile.T, t.global_tensor(z_ptr, [columns, rows]), [column, row])


def test_a_tail_that_is_clipped_again_is_no_fault(platform):
    x = np.random.default_rng(0).integers(-8, 8, (19, 43)).astype(np.float32)
    y, z = np.zeros_like(x), np.zeros(x.shape[::-1], np.float32)
    assert not ragged[1](x, y, z, *x.shape).faults
    np.testing.assert_allclose(y, np.where(x > 0, np.tanh(x), 2 * x), rtol=1e-5)
    np.testing.assert_array_equal(z, x.T)


@t.jit
def pick(x_ptr, y_ptr, at: int):
    x, y = t.global_tensor(x_ptr, [2, 4]), t.global_tensor(y_ptr, [4])
    t.copy_out(t.copy_in(x, [0, at], pad_value=-1) + t.copy_in(x, [0, at - 1]), y, [0])


@pytest.mark.parametrize("in_place", [False, True])
def test_a_scalar_beyond_the_edge_needs_a_pad_value(atlas_a2, in_place):
    x = np.arange(8, dtype=np.int32)
    y = x if in_place else x.copy()
    pick[1](x, y, 4)
    assert y[0] == 2
    with pytest.raises(t.KernelFault, match="scalar at offset 4 of an axis that has 4"):
        pick[1](x, y, 5)


@t.jit
def masked_total(x_ptr, y_ptr, size: int):
    tile = t.copy_in(t.global_tensor(x_ptr, [size]), [0], [64])
    with t.mask(count=size):
        squares = tile * tile
    t.copy_out(squares.sum(), t.global_tensor(y_ptr, [1]), [0])


def test_a_mask_hides_the_tail(platform):
    y = np.zeros(1, np.float32)
    assert not masked_total[1](np.full(43, 2, np.float32), y, 43).faults
    assert y[0] == 4 * 43


@t.jit
def widen(x_ptr, y_ptr):
    t.copy_out(t.copy_in(t.global_tensor(x_ptr, [16]), [0], [64]), t.global_tensor(y_ptr, [64]), [0])


def test_a_tail_does_not_come_back_in_an_array(atlas_a2):
    with pytest.raises(t.KernelFault, match=r"\[uninitialized\]"):
        widen[1](np.ones(16, np.float32), np.zeros(64, np.float32))
