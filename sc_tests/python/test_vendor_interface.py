"""Programs that are spelt for the vendor's package."""

import importlib

import asc
import asc.lib.runtime as rt
import asc.runtime.config as config
import numpy as np
import pytest
from asc.experimental import asctile as t
from asc.lib.profiling import AicoreMetrics, Profiler, task_time_median


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("asc", "ConstExpr GlobalAddress float16 ceildiv jit CompileOptions static_range"),
        ("asc.runtime.config", "Backend KernelType Platform set_platform"),
        ("asc.language.core.dtype", "DataType int_ float8_e5m2"),
        ("asc.codegen.errors", "CodegenError"),
        ("asc.experimental.asctile.language.memory_ops", "copy copy_in DistribMode"),
        ("asc.experimental.asctile.language.range", "range"),
        ("asc.experimental.asctile.runtime.compiler", "CompileOptions"),
    ],
)
def test_import_paths(path, name):
    for each in name.split():
        assert getattr(importlib.import_module(path), each) is getattr(t, each)


@pytest.mark.parametrize(
    "name", ["asc.add", "asc.TPipe", "asc.adv.Matmul", "asc.lib.host.MatmulApiTiling", "asc.lib.runtime.malloc"]
)
def test_the_rest_of_the_package_is_refused_by_name(name):
    with pytest.raises(t.UnsupportedError, match=f"{'.'.join(name.split('.')[:2])}.* is not implemented"):
        eval(name)
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module("asc.nothing")


@t.jit
def double(x_ptr: asc.GlobalAddress, size: int, cached: asc.ConstExpr[bool] = True):
    x = t.global_tensor(base=x_ptr, shape=[size], l2_cache=cached)
    tile = 1024 // x.dtype.sizeof()
    t.static_assert(test=x.dtype.is_float() and x.shape.is_dynamic_dim(0), message=None)
    for at in t.range(t.block_idx() * tile, size, step=t.block_num() * tile):
        t.copy_out(src=t.copy_in(src=x, offsets=[at], shape=[tile]) * 2, dst=x, offsets=[at])


def test_a_host_program():
    config.set_platform(config.Backend.Model, config.Platform.Ascend910B4_1)
    assert rt.current_platform() == "Ascend910B4-1" and t.runtime.get_soc_version() in list(config.Platform)
    cores = rt.device_info(rt.DeviceModuleType.RT_MODULE_TYPE_AICORE, rt.DeviceInfoType.INFO_TYPE_CORE_NUM)
    x, profiler = np.ones(4000, np.float32), Profiler()
    assert double[None](x, x.size).blocks == cores == 20
    with profiler.profile(metrics=AicoreMetrics.PIPE_UTILIZATION):
        reports = [double[2, rt.current_stream()](x, x.size), double(x, np.array(x.size), core_num=3)]
        rt.synchronize()
    assert (x == 8).all() and [report.blocks for report in reports] == [2, 3]
    tasks = profiler.last_result.tasks
    assert [(task.name, task.type) for task in tasks] == [("double", "AI_VECTOR_CORE")] * 2
    assert task_time_median(tasks, skip=1) == reports[1].time_us


def test_a_tensor_can_bypass_l2(atlas_a2):
    x = np.ones(4096, np.float32)
    rt.reset_device()
    from_hbm = [double[1](x, x.size, cached).details["hbm"]["read_bytes"] for cached in (False, False, True, True)]
    assert from_hbm == [x.nbytes, x.nbytes, x.nbytes, 0]


def test_options(atlas_a2):
    x = np.ones(8, np.float32)
    plain = double.source(x, 8)
    assert double.source(x, 8, kernel_type=t.KernelType.AIV_ONLY, insert_sync=None, ir_multithreading=False) == plain
    with pytest.warns(UserWarning, match="opt_level=1 is not implemented"):
        double.source(x, 8, opt_level=1)
    with pytest.raises(t.CodegenError, match="kernel_type=AIC_ONLY .* make AIV_ONLY"):
        double.source(x, 8, kernel_type=t.KernelType.AIC_ONLY)
    with pytest.raises(t.UnsupportedError, match="run_passes=False"):
        double.source(x, 8, run_passes=False)


@t.jit
def spellings(x_ptr, index_ptr, out_ptr, rows_ptr, n: int, scale: float):
    x, out = t.global_tensor(x_ptr, [4, 8, 8]), t.global_tensor(out_ptr, [6, 256])
    cube = t.copy_in(x, [0, 0, 0], [4, 8, 8])
    flat = t.ravel(input=cube)
    t.copy_out(cube.transpose().ravel(), out, [0, 0])
    t.copy_out(min([flat, -flat, scale]) + sum((flat, n), 1) + flat // 0.5, out, [1, 0])
    t.copy_out(t.cast(input=flat, dtype=t.int32, round_mode=t.RoundMode.NoRound).to(dtype=t.float32), out, [2, 0])
    scalars = n.ceildiv(2).max(1), n**3, scale**scale, t.exp(scale), t.erf(0.5), t.cast(0.1, t.float16)
    for at, value in enumerate([*scalars, (n > 1).logical_and(n.min(2) == 2).cast(t.int32)]):
        t.copy_out(value, out, [3, at])
    t.copy_out(cube.reshape(1, 256).max(1, keep_dims=True), out, [4, 0])
    # Rows of 20 bytes.
    index, rows = t.copy_in(t.global_tensor(index_ptr, [2]), [0], [2]), t.global_tensor(rows_ptr, [6, 5])
    picked = t.gather(t.global_tensor(x_ptr, [50, 5]), [0], 0, index)
    t.copy_out(picked, rows, [4, 0])
    t.scatter(picked, 0, index, rows, [0])


def test_spellings(platform):
    x = np.random.default_rng(1).uniform(-4, 4, 256).astype(np.float32)
    out, rows = np.zeros((6, 256), np.float32), np.zeros((6, 5), np.float32)
    assert not spellings[1](x, np.array([3, 1], np.int32), out, rows, 5, -2.0).faults
    want = np.zeros_like(out)
    want[0], want[2] = x.reshape(4, 8, 8).swapaxes(1, 2).ravel(), np.trunc(x)
    want[1] = np.minimum(-abs(x), -2) + x + 6 + x // 0.5
    want[3, :7], want[4, 0] = [3, 125, 0.25, np.exp(-2), 0.5204999, np.float16(0.1), 1], x.max()
    np.testing.assert_allclose(out, want, atol=2e-6)
    table = x[:250].reshape(50, 5)
    np.testing.assert_array_equal(rows, [np.zeros(5), table[1], np.zeros(5), table[3], table[3], table[1]])


@t.jit(cv_ratio=2, capture_exceptions=False)
def unused(a_ptr, start: t.ConstExpr, arguments: t.ConstExpr):
    a = t.copy_in(t.global_tensor(a_ptr, [64, 64]), [0, 0], [64, 64], "L1" if start == "L0C" else start)
    result = t.copy(a @ a if start == "L0C" else a, *arguments)
    t.static_print(result.shape)


def test_copy_takes_a_distribution_with_the_shape_of_its_result(atlas_350, capsys):
    a = np.ones((64, 64), np.float16)
    unused.source(a, "L0C", (None, [32, 64], "UB", t.DistribMode.SplitByM))
    unused.source(a, "UB", (None, [64, 128], "L1", t.DistribMode.JoinByN))
    assert capsys.readouterr().out == "(32, 64)\n(64, 128)\n"


@pytest.mark.parametrize(
    ("start", "arguments", "text"),
    [
        ("L1", ([0, 3], [16, 16], "L0A"), "must start at a multiple of 16"),
        ("L1", (None, None, "UB"), "no route from L1 to UB"),
        ("L0C", (None, [16, 8.5], "UB"), "must be an integer"),
    ],
)
def test_an_unused_copy_is_checked(atlas_350, start, arguments, text):
    with pytest.raises(RuntimeError, match=text):
        unused.source(np.ones((64, 64), np.float16), start, arguments)
