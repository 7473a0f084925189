"""A launch is compiled for its constants as they are now, by whatever route the kernel reaches them."""

import functools
import os
import types

import asc.experimental.asctile as t
import numpy as np
import pytest

X = np.ones(8, np.float32)
TABLE = {"layers": [{"scale": 0.0}]}
STATE = types.SimpleNamespace(inner=types.SimpleNamespace(scale=0.0), array=np.zeros(1), members=set())


class Slotted:
    __slots__ = ("scale",)

    def __call__(self):
        return self.scale


SLOTTED = Slotted()


def make_closure():
    scale = 0.0

    def change(value):
        nonlocal scale
        scale = value

    return lambda: scale, change


FROM_CLOSURE, CHANGE_CLOSURE = make_closure()


@t.jit
def from_default(scale=0.0):
    return scale


def from_environment():
    return float(os.environ["TILE_SCALE"])


@t.jit
def scaled(x_ptr, route: t.ConstExpr, own: t.ConstExpr = 0.0):
    routes = [
        *(TABLE["layers"][0]["scale"], STATE.inner.scale, STATE.array[0], min(STATE.members), SLOTTED()),
        *(FROM_CLOSURE(), from_default(), from_environment(), own),
    ]
    x = t.global_tensor(x_ptr, [8])
    t.copy_out(t.copy_in(x, [0], [8]) * routes[route], x, [0])


def change_all(value, monkeypatch):
    TABLE["layers"][0]["scale"] = STATE.inner.scale = STATE.array[0] = SLOTTED.scale = value
    STATE.members.clear()
    STATE.members.add(value)
    CHANGE_CLOSURE(value)
    from_default.__wrapped__.__defaults__ = scaled.__wrapped__.__defaults__ = (value,)
    monkeypatch.setenv("TILE_SCALE", str(value))


@pytest.mark.parametrize("route", range(9))
def test_a_changed_constant_is_seen(atlas_a2, monkeypatch, route):
    for value in 2.0, 0.0, -0.0, 2.0:
        change_all(value, monkeypatch)
        x = X.copy()
        scaled[1](x, route)
        assert x.tobytes() == (X * np.float32(value)).tobytes()


@t.jit
def announced(x_ptr, size: t.ConstExpr):
    t.static_print("size", size, end="!")
    t.copy_out(t.zeros([size], t.float32), t.global_tensor(x_ptr, [8]), [0])


def test_each_set_of_constants_is_compiled_once(atlas_a2, capsys):
    for size in 8, 16, 8, 16:
        announced.source(X, size)
    assert capsys.readouterr().out == "size 8!size 16!"


def test_an_edited_platform_file_is_read_again(tmp_path):
    chip = tmp_path / "chip.toml"
    for clock in 1000, 500:
        chip.write_text(f'extends = "atlas-a2"\nchip.clock_mhz = {clock}\n')
        t.set_platform("Model", chip)
        report = announced[1](X.copy(), 8)
        assert report.time_us == pytest.approx(report.cycles / clock)


def test_a_decorator_under_jit_is_not_dropped(atlas_a2):
    def doubled(function):
        @functools.wraps(function)
        def wrapper(value):
            return 2 * function(value)

        return wrapper

    @t.jit
    @doubled
    def helper(value):
        return value + 1

    @t.jit
    def kernel(x_ptr):
        t.static_assert(helper(2) == 6)

    assert "kernel" in kernel.source(X)


@t.jit
def collects(x_ptr, n: int, how: t.ConstExpr):
    tiles = [[t.zeros([8])]]
    if how == "branch" and n:
        tiles.append(0)
    if how == "expression":
        n and tiles[0].pop()
    for _ in range(n if how == "loop" else 0):
        if how == "loop":
            tiles[0].append(0)


@pytest.mark.parametrize("how", ["branch", "expression", "loop"])
def test_a_list_cannot_change_at_run_time(atlas_a2, how):
    with pytest.raises(t.CodegenError, match="the list tiles changes under a run-time"):
        collects.source(X, 1, how)
