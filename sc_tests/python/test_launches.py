"""Kernels from a user's side: programs, arguments, reports, faults and compile errors."""

import inspect
import json
import subprocess
import sys

import asc.experimental.asctile as t
import numpy as np
import pytest
from harness import ASCSIM, BUILD, CASES, EXAMPLES

SCALE = 2.0


def line_of(function, text):
    lines, first = inspect.getsourcelines(function)
    return first + next(number for number, line in enumerate(lines) if text in line)


def test_the_acceptance_case(sim):
    sim.run(CASES / "tile_copy.py").assert_passes()


@pytest.mark.parametrize(
    ("path", "product"),
    [
        pytest.param(path, product, id=f"{path.stem}-{product}")
        for path in sorted(EXAMPLES.glob("tile_*.py"))
        for product in path.read_text().splitlines()[0].split()[2:]
    ],
)
def test_examples(sim, path, product):
    assert not sim.run(path, "-p", product).assert_passes().faults


@t.jit
def scale(x_ptr: t.GlobalAddress, y_ptr: t.GlobalAddress, size: int, unroll: t.ConstExpr = 1):
    x, y = t.global_tensor(x_ptr, [size]), t.global_tensor(y_ptr, [size])
    for at in t.range(0, size, 4096, unroll_factor=unroll):
        t.copy_out(t.copy_in(x, [at], [4096]) * SCALE, y, [at])


def test_arrays_of_any_layout(atlas_a2):
    x = np.arange(60, dtype=">f4").reshape(6, 10).T
    x.flags.writeable = False
    whole = np.zeros((10, 12), np.float32)
    report = scale[1](x, whole[:, ::2], 60)
    np.testing.assert_array_equal(whole[:, ::2], 2 * x)
    assert not whole[:, 1::2].any()
    assert report is t.last_report() and (report.kernel, report.platform) == ("scale", "atlas-a2")
    assert report.cycles > report.busy_cycles["MTE2"] > 0
    empty = np.zeros(0, np.float32)
    assert scale[1](empty, empty.copy(), 0).busy_cycles["MTE2"] == 0


def test_in_place_and_with_a_changed_global(atlas_a2, monkeypatch):
    x = np.ones(5000, np.float32)
    scale[1](x, x[:], x.size)
    monkeypatch.setitem(globals(), "SCALE", 3.0)
    scale[1](x, x, x.size)
    assert (x == 6).all()


def test_unrolling_overlaps_the_pipes(atlas_a2):
    x, y = np.ones(1 << 17, np.float32), np.zeros(1 << 17, np.float32)
    scale[1](x, y, x.size)  # warms L2
    single, double = (scale[1](x, y, x.size, unroll).cycles for unroll in (1, 2))
    assert double < 0.8 * single


ZEROS = np.zeros(64, np.float32)


@pytest.mark.parametrize(
    ("arguments", "kind", "text"),
    [
        ((ZEROS.astype(np.float64), ZEROS, 64), TypeError, "x_ptr is an array of float64"),
        ((ZEROS, ZEROS.astype(np.int32), 64), t.CodegenError, r"test_launches.py:\d+: .* but y_ptr is int32"),
        ((ZEROS, [0.0], 64), TypeError, "y_ptr is given a list"),
        ((ZEROS, ZEROS, 6.5), TypeError, "size is annotated as int"),
        ((ZEROS, ZEROS), TypeError, "missing .* 'size'"),
        ((ZEROS, np.broadcast_to(np.float32(0), 64), 64), ValueError, "y_ptr, but that array is read-only"),
        ((ZEROS[:40], ZEROS[8:], 32), ValueError, "y_ptr, which partly overlaps x_ptr"),
    ],
)
def test_bad_arguments(atlas_a2, arguments, kind, text):
    with pytest.raises(kind, match=text):
        scale[1](*arguments)


def test_a_fault_is_an_exception_and_the_process_goes_on(atlas_a2):
    x, y = np.ones(64, np.float32), np.zeros(64, np.float32)
    with pytest.raises(t.KernelFault, match=r"\[bounds\]") as caught:
        scale[1](x, y, 4096)
    assert (caught.value.fault.file, caught.value.fault.line) == (__file__, line_of(scale, "copy_out"))
    assert not y.any()
    with pytest.raises(t.KernelFault, match=r"\[race\]"):
        scale[1](x, y, 64, insert_sync=False)
    scale[1](x, y, 64)
    assert (y == 2).all()


@t.jit
def checked(x_ptr, offset: int):
    x = t.global_tensor(x_ptr, [16])
    assert offset != 1, '100% "odd"'
    window = t.copy(t.copy_in(x, [0], [16]), [offset], [3])
    print("%s 窗", offset, window, window.sum())


def test_run_time_checks(atlas_350):
    x = np.arange(16, dtype=np.float32)
    with pytest.raises(t.KernelFault, match='100% "odd"'):
        checked[1](x, 1)
    with pytest.raises(
        t.KernelFault, match="takes 3 elements from offset 14 on axis 0, but the source has 16"
    ) as caught:
        checked[1](x, 14)
    assert caught.value.fault.line == line_of(checked, "window =")


def test_printing(capfd, atlas_350):
    t.set_platform("Model", "atlas-350", settings={"chip.cores": 1})  # a new worker, which has this test's stdout
    checked[1](np.arange(16, dtype=np.float32), 13)
    assert capfd.readouterr().out == "[AIV Block 0/1] %s 窗 13 [13 14 15] 42\n"


@t.jit(cv_ratio=2)
def mistakes(x_ptr, n: int, which: t.ConstExpr):
    x = t.global_tensor(x_ptr, [64, 64])
    tile = t.copy_in(x, [0, 0], [64, 64])
    if which == "while":
        while n:  # while
            pass
    elif which == "break":
        for _ in range(n):  # break
            break
    elif which == "one side":
        if n:
            other = tile
        tile = other  # one side
    elif which == "shape":
        for _ in range(n):
            tile = t.concat(tile, tile)  # shape
    elif which == "overrun":
        tile = t.copy(tile, [40, 0], [32, 64])  # overrun
    elif which == "FIX":
        tile = t.copy(tile, location="FIX")  # FIX
    elif which == "capacity":
        tile = t.copy_in(x, [0, 0], [1024, 64])  # capacity
    elif which == "left out":
        with t.mask(bits=[0, 3]):  # left out
            pass
    elif which == "path":
        tile = tile @ tile + 1  # path
    elif which == "scalar":
        t.copy_out(tile @ tile, x, [int(tile.max()), 0])  # scalar
    elif which == "sub-block" and t.sub_block_idx() == 0:
        t.copy_out(tile @ tile, x, [0, 0])  # sub-block
    t.copy_out(tile, x, [0, 0])


@pytest.mark.parametrize(
    ("which", "text"),
    [
        ("while", "cannot contain `while`"),
        ("break", "`break` cannot leave a loop at run time"),
        ("one side", "other is set on only one side"),
        ("shape", r"enters the loop .* float32\[64, 64\] .* float32\[128, 64\]"),
        ("overrun", "covers 40 to 71 on axis 0, but the source has 0 to 63"),
        ("FIX", "no route from UB to FIX; the routes are"),
        ("capacity", "need 262144 bytes of UB, but atlas-a2 has 188160"),
        ("left out", r"asctile.mask\(bits=\) is not implemented"),
        ("path", "atlas-a2 has no path from L0C to UB"),
        ("scalar", "only the vector cores have it"),
        ("sub-block", r"depends on sub_block_idx\(\)"),
    ],
)
def test_compile_errors_name_their_line(atlas_a2, which, text):
    with pytest.raises(t.CodegenError, match=f"test_launches.py:{line_of(mistakes, f'# {which}')}: .*{text}"):
        mistakes.source(np.zeros((64, 64), np.float32), 1, which)


def test_platforms_that_cannot_run_it():
    with pytest.raises(t.UnsupportedError, match="atlas-inference lacks"):
        t.set_platform("Model", "atlas-inference")
    with pytest.raises(t.SetupError, match="Ascend910B9"):
        t.set_platform(t.Backend.Model, t.Platform.Ascend910B9)


PROGRAM = """\ufeffimport sys
import numpy as np
import asc.experimental.asctile as t

@t.jit
def ones(y, size: int):
    t.copy_out(t.full([64], 1.0), t.global_tensor(y, [size]), [0])

t.set_platform(t.Backend.Model, t.Platform.Ascend910B1)
ones[1](np.zeros(64, np.float32), 64)
t.set_platform(t.Backend.Model, t.Platform.Ascend910B4)
print(ones[1](np.zeros(int(sys.argv[1]), np.float32), 64).platform)
"""


def test_ascsim_run_and_plain_python(sim):
    program = sim.write('a "核" b.py', PROGRAM.replace("\n", "\r\n"))
    result = sim.run(program, "-p", "atlas-a2", "--set", "chip.clock_mhz=1000", "--timeline", "--", "8")
    assert result.status == 3 and "Traceback" not in result.stderr
    assert [(fault["rule"], fault["file"], fault["line"]) for fault in result.faults] == [("bounds", str(program), 7)]
    assert result.report["launches"][0]["time_us"] == pytest.approx(result.report["launches"][0]["cycles"] / 1000)
    assert "b.py:7" in (result.folder / "trace.json").read_text()

    path = {
        "PYTHONPATH": str(BUILD / "share/ascsim/python"),
        "ASCSIM_CACHE_DIR": str(BUILD / "cache"),
        "PATH": "/usr/bin",
    }
    done = subprocess.run([sys.executable, program, "64"], cwd=sim.folder, env=path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "Ascend910B4\n"), done.stderr
    launches = json.loads((sim.folder / "ascsim-out/report.json").read_text())["launches"]
    assert [launch.get("folder") for launch in launches] == [None, "run-2"]

    result = sim.run(sim.write("bad.py", PROGRAM.replace("[64], 1.0", "[size], 1.0")))
    assert result.status == 2 and "bad.py:7: TypeError" in result.stderr and result.report["compile_error"]


def test_a_program_that_launches_nothing_keeps_the_folder_to_one_run(sim):
    first = sim.run(sim.write("first.py", PROGRAM), "--timeline", "--", "64")
    idle = sim.write("idle.py", "")
    assert sim.command("run", idle, "-o", first.folder).returncode == 0
    assert [path.name for path in first.folder.iterdir()] == ["report.json"] and not first.report["launches"]
    (first.folder / "report.json").write_text("mine")
    assert sim.command("run", idle, "-o", first.folder).returncode == 2
    assert (first.folder / "report.json").read_text() == "mine"


def test_the_folder_stays_locked_after_its_first_worker(sim):
    other = f"subprocess.run([{str(ASCSIM)!r}, 'run', {str(sim.write('idle.py', ''))!r}, '-o', sys.argv[2]])"
    program = sim.write("outer.py", f"{PROGRAM}import subprocess\n{other}\n")
    result = sim.run(program, "--", "64", sim.folder / "out1")
    assert "another run is writing" in result.stderr and len(result.report["launches"]) == 2
