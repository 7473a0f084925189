"""ascsim.load of a source: names, arguments, faults, and what it shares with asctile."""

import ctypes
import json
import os
import random
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import asc.experimental.asctile as asctile
import ascsim
import ml_dtypes
import numpy as np
import pytest
from harness import BUILD, ROOT
from trace_readers import line_marked

SOURCE = Path(__file__).with_name("signatures.asc")
EXTENT = {"rank": 3, "sizes": [4, 5, 6]}
TILING = {
    "inherited": -2,
    "extent": EXTENT,
    "more": [EXTENT, EXTENT | {"sizes": [0, 0, 9]}],
    "scale": 0.75,
    "whole": -8,
}
SCALARS = {"a": 0, "b": 0, "c": 0, "d": 0, "e": False, "mode": 1, "h": 0, "bf": 0, "f": 0}


def load(**options):
    return ascsim.load(SOURCE, defines={"CHOICE": True}, **options)


@pytest.fixture(scope="module")
def module():
    return load()


def told(kernel, count, *args, **keywords):
    out = np.zeros(count, np.int64)
    kernel[1](out, *args, **keywords)
    return out.tolist()


class Foreign:
    """A tensor of another library. With `code`, its elements are of that type of DLPack."""

    def __init__(self, array, versioned=True, code=None, device=1):
        self.array, self.versioned, self.code, self.device = array, versioned, code, device

    def __dlpack_device__(self):
        return self.device, 0

    def __dlpack__(self, **options):
        if options and not self.versioned:
            raise TypeError("unexpected keyword")
        capsule = self.array.__dlpack__(**options)
        if self.code is not None:
            get = ctypes.PYFUNCTYPE(ctypes.c_size_t, ctypes.py_object, ctypes.c_char_p)
            address = get(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
            ctypes.c_uint8.from_address(address + 20).value = self.code
        return capsule


def test_scalars_arrive_as_numpy_would_convert_them(module):
    chance = random.Random(25)
    for _ in range(100):
        whole = [chance.choice([low, high, chance.randint(low, high)]) for low, high in ((-128, 127), (0, 65535))]
        whole += [np.int32(chance.randint(-(2**31), 2**31 - 1)), chance.getrandbits(63), chance.random() < 0.5, -1]
        h, bf, f = (float(np.float32(chance.uniform(-2, 2) * 2.0 ** chance.randint(-r, 14))) for r in (26, 135, 150))
        bits = [np.float16(h).view("u2"), ml_dtypes.bfloat16(bf).view("u2"), np.float32(f).view("u4")]
        assert told(module.Scalars, 9, *whole, h, bf, f=np.array(f)) == [*whole, *bits]


def test_structs(module):
    assert told(module.ByValue, 6, TILING) == [-2, 3, 5, 9, 3, -8]

    @dataclass
    class Extent:
        rank: int
        sizes: np.ndarray

    class Native(ctypes.Structure):
        _fields_ = (("rank", ctypes.c_uint8), ("sizes", ctypes.c_int64 * 3))

    record = np.array((3, [4, 5, 6]), [("rank", "i4"), ("sizes", "i2", 3)])[()]
    for extent in EXTENT, Extent(3, np.arange(4, 7)), Native(3, (4, 5, 6)), record:
        assert told(module.InGm, 3, extent, b"\1\2", None) == [3, 6, 2]
    assert told(module.InGm, 3, EXTENT | {"sizes": [1]}, None, np.zeros(0)) == [3, 0, -1]

    data = np.zeros(4, np.int64)
    module.Fill[1]({"data": data, "count": 3}, (5 << 4).to_bytes(4, "little"))
    assert data.tolist() == [5, 5, 5, 0]


def test_names(module):
    assert told(module["first::Name"], 1) + told(module["second::Name"], 1) == [1, 2]
    assert told(module.Outside, 1, lambda_=4) == [4]
    assert told(module.div, 2) == [1, 1]
    assert module.Nothing[3]().blocks == 3
    assert "Scalars" in dir(module) and "int64_t* out, const Extent* extent" in repr(module.InGm)
    with pytest.raises(AttributeError, match="may be first::Name or second::Name"):
        _ = module.Name
    with pytest.raises(AttributeError, match="has no kernel Scalar; it has Scalars, ByValue"):
        _ = module.Scalar


def test_a_template_is_compiled_for_its_arguments(module):
    out = np.zeros(4, np.float16)
    assert module.Repeat[np.float16, 3][1](out, value=1.5).kernel == "Repeat"
    assert out.tolist() == [1.5, 1.5, 1.5, 0]
    assert module.Repeat["half", 3] is module.Repeat[out.dtype, 3]
    with pytest.raises(ascsim.CompileError, match=r"a launch is Repeat\[T, kTimes\]\[blocks\]"):
        module.Repeat[1]


def test_arrays_of_any_layout_and_overlap(module):
    whole = np.arange(8, dtype=">i8")
    module.Alias[1](whole[::-2], np.broadcast_to(np.int64(5), 3))
    assert whole.tolist() == [0, 1, 2, 3, 4, 7, 6, 5]
    whole = np.arange(8)
    module.Alias[1](whole[2:5], whole[3:])
    assert whole.tolist() == [0, 1, 7, 7, 4, 5, 6, 7]


def test_each_launch_gets_and_gives_its_own_values(module):
    chance = np.random.default_rng(25)
    for _ in range(60):
        out, seen = (chance.integers(1000, size=chance.choice([2, 3, 512, 513])) for _ in range(2))
        expected, before = np.r_[seen[0], 7, out[2:]], seen.copy()
        module.Alias[1](out, seen)
        np.testing.assert_array_equal(np.r_[out, seen], np.r_[expected, before])


@pytest.mark.parametrize("versioned", [True, False])
def test_dlpack(module, versioned):
    whole = np.zeros((2, 3), np.int64)
    holders = sys.getrefcount(whole)
    module.Alias[1](Foreign(whole[:, 1], versioned), Foreign(np.array([9]), versioned))
    assert whole.tolist() == [[0, 9, 0], [0, 7, 0]]
    assert sys.getrefcount(whole) == holders


def test_an_overload_is_chosen_by_dtype(module):
    values = np.array([1, -2.5], ml_dtypes.bfloat16)
    assert told(module.Which, 1, values.astype(np.float32)) == [32]
    for given in values, values.view("u2"), Foreign(values.view("u2"), versioned=False, code=4):
        assert told(module.Which, 1, given) == [0xC020]


OUT = np.zeros(16, np.int64)
FROZEN = np.frombuffer(bytes(128), np.int64)


@pytest.mark.parametrize(
    ("kernel", "arguments", "kind", "text"),
    [
        ("Alias", [OUT], TypeError, r"Alias\(int64_t\* out, const int64_t\* seen\): it takes 2 .* given 1: .*'seen'"),
        ("Alias", [OUT, OUT, 1], TypeError, "takes 2 arguments and is given 3"),
        ("Alias", [OUT.astype("i4"), OUT], TypeError, "out is a int64_t., but .* of int32; pass one of int64"),
        ("Alias", [[0], OUT], TypeError, "out is given a value of type list"),
        ("Alias", [bytes(16), OUT], TypeError, "out is given a value of type bytes"),
        ("Alias", [FROZEN, OUT], ValueError, "out is read-only"),
        ("Alias", [Foreign(FROZEN), OUT], ValueError, "out is read-only"),
        ("Alias", [Foreign(OUT, device=2), OUT], TypeError, "out cannot be used: .* move it to the CPU"),
        ("Alias", [OUT[::2], OUT[::4]], ValueError, "seen overlaps out"),
        ("Overrun", [np.float32(1), 8], TypeError, "out is given 1.0"),
        ("Overrun", [np.array([None]), 8], TypeError, "out is an array of Python objects"),
        ("Overrun", [OUT, OUT], TypeError, "count is a uint32_t, but it is given an array"),
        ("Overrun", [OUT, 8.0], TypeError, "given 8.0; pass an integer"),
        ("Overrun", [OUT, -1], ValueError, "count is -1, but a uint32_t holds 0 to 4294967295"),
        ("Scalars", [OUT, *(SCALARS | {"e": 2}).values()], ValueError, "e is 2"),
        ("Scalars", [OUT, *(SCALARS | {"h": 1e5}).values()], ValueError, "too large for a half"),
        ("Scalars", [OUT, *(SCALARS | {"f": "1"}).values()], TypeError, "f is a float, but .* type str"),
        ("ByValue", [OUT, TILING | {"scal": 1}], TypeError, "t has no field 'scal'; a Tiling has inherited, extent"),
        ("ByValue", [OUT, TILING | {"extent": {"rank": 1}}], TypeError, "t.extent lacks sizes"),
        ("ByValue", [OUT, TILING | {"more": [EXTENT] * 3}], ValueError, "t.more has 2 elements"),
        ("ByValue", [OUT, b"abc"], TypeError, "given 3 bytes; pass a dict of its fields or its 112 bytes"),
        ("InGm", [OUT, b"abc", None, None], ValueError, "extent is given 3 bytes, but a Extent has 32"),
        ("Fill", [{"data": OUT, "count": 1}, {"low": 1}], TypeError, "bit-field, .* the whole struct as bytes"),
        ("Which", [OUT, OUT], TypeError, r"no overload fits:\n.*float32\n.*bfloat16"),
        ("Which", [OUT, None], TypeError, "the arguments fit Which.* and Which"),
    ],
)
def test_bad_arguments_are_refused_before_the_launch(module, kernel, arguments, kind, text):
    before = ascsim.last_report()
    with pytest.raises(kind, match=text):
        module[kernel][1](*arguments)
    assert ascsim.last_report() is before and not OUT.any()


def test_bad_launches_and_loads(module, tmp_path):
    for blocks in 0, 65536, 1.0, (1, 2, 3):
        with pytest.raises(ValueError, match="number of blocks"):
            module.Nothing[blocks]
    with pytest.raises(TypeError, match=r"Nothing\[blocks\]"):
        module.Nothing()
    with pytest.raises(FileNotFoundError, match="absent.asc"):
        ascsim.load("absent.asc")
    with pytest.raises(ascsim.SetupError, match="chip.cors"):
        load(settings={"chip.cors": 1})
    with pytest.raises(TypeError, match="includes is 'a'; put it in a list"):
        load(includes="a")
    for text, message in [
        ("int x;", "defines no kernel"),
        ("\nint x = y;", r"bad.asc:2:9: error: use of undeclared identifier 'y'"),
        ("int elsewhere(); int x = elsewhere();", "undefined symbol: .*elsewhere"),
    ]:
        (tmp_path / "bad.asc").write_text(text)
        with pytest.raises(ascsim.CompileError, match=message):
            ascsim.load(tmp_path / "bad.asc")


def test_a_fault_raises_and_leaves_the_arrays(module):
    out = np.zeros(64, np.float32)
    (line,) = line_marked(SOURCE, "overrun")
    with pytest.raises(ascsim.KernelFault, match=rf"signatures.asc:{line}: error: .*\[bounds\]") as caught:
        module.Overrun[1](out, 1024)
    assert caught.value.report is ascsim.last_report() and not out.any()
    assert not module.Overrun[1](out, 64).faults and out.all()


@asctile.jit
def ones(y):
    asctile.copy_out(asctile.full([64], 1.0), asctile.global_tensor(y, [64]), [0])


def test_asctile_shares_the_chip_but_keeps_its_own_platform(module, atlas_a2):
    out = np.zeros(64, np.float32)
    first = module.Overrun[1](out, 64)
    second = ones[1](out)
    assert type(second) is ascsim.Report and second is ascsim.last_report()
    assert second.details["begin_cycle"] >= first.details["begin_cycle"] + first.cycles
    assert load(settings={"chip.clock_mhz": 1000}).Nothing[1]().details["begin_cycle"] == 0
    assert ones[1](out).time_us != ones[1](out).cycles / 1000


SIDES = """
#include "kernel_operator.h"
#include "seven.h"
__global__ __mix__(1, 1) void Sides(__gm__ int64_t* out) {
#ifdef __DAV_CUBE__
    out[0] = SEVEN;
#else
    out[32] = __NPU_ARCH__;
#endif
}
#ifdef __NPU_HOST__
int host_only() { return 1; }
#endif
"""


def test_a_source_that_is_compiled_for_each_side(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("headers").mkdir()
    Path("headers/seven.h").write_text("#define SEVEN 7\n")
    Path("-a 核.cpp").write_text(SIDES)
    module = ascsim.load("-a 核.cpp", "atlas-350", includes=["headers"])
    monkeypatch.chdir(ROOT)
    assert told(module.Sides, 64)[::32] == [7, 3510]


SUITE = f"""
import ascsim, numpy as np, pytest

module = ascsim.load({str(SOURCE)!r}, defines={{"CHOICE": True}})

@pytest.mark.parametrize("count", [64, 1024, 32, 16])
def test_overrun(count):
    out = np.zeros(64, np.float32)
    module.Overrun[1](out, count)
    assert out.sum() == count
"""


@pytest.mark.parametrize("options", [[], ["-n2"]])
def test_under_pytest_a_fault_fails_one_test(module, tmp_path, options):
    (tmp_path / "test_suite.py").write_text(SUITE)
    environment = os.environ | {"PYTHONPATH": str(BUILD / "share/ascsim/python")}
    command = [sys.executable, "-m", "pytest", "-q", *options]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert "1 failed, 3 passed" in done.stdout and "[bounds]" in done.stdout, done.stdout + done.stderr
    reports = [*tmp_path.glob("ascsim-out/report.json"), *tmp_path.glob("ascsim-out/process-*/report.json")]
    assert sum(len(json.loads(report.read_text())["launches"]) for report in reports) == 4


def test_ascsim_run_reports_a_compile_error(sim):
    source = sim.write("heap.asc", "__global__ __vector__ void Heap() { delete new int; }")
    result = sim.run(sim.write("heap.py", f"import ascsim\nascsim.load({str(source)!r})\n"))
    assert result.status == 3 and result.report["compile_error"]
    assert "heap.asc:1: error: " in result.stderr and "Traceback" not in result.stderr
