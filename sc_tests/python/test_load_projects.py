"""ascsim.load of an operator project."""

import shutil

import ascsim
import ml_dtypes
import numpy as np
import pytest
from ascsim.tensors import Tensor, input_tensor
from harness import CASES, EXAMPLES, ROOT

GALLERY = ROOT / "sc_tests" / "operators" / "gallery"
X = np.arange(-3, 5, dtype=np.int32)


@pytest.fixture(scope="module")
def gallery():
    return ascsim.load(GALLERY)


def test_any_shape_gives_what_numpy_does():
    scale_add = ascsim.load(CASES / "operators" / "scale-op")
    chance = np.random.default_rng(25)
    for _ in range(20):
        x, addend = chance.integers(-50, 50, (2, *chance.integers(1, 30, chance.integers(1, 4)))).astype(np.float32)
        x.flags.writeable = False
        z = scale_add(x=x.T, addend=addend.T, alpha=np.float32(0.5))
        np.testing.assert_array_equal(z, (x / 2 + addend).T, strict=True)
    assert scale_add(x, addend, z=addend) is addend
    report = ascsim.last_report()
    assert report.time_us > 0 and report.details["operator"]["blocks"] == report.blocks
    with pytest.raises(ValueError, match="tiling function of ScaleAdd failed\nScaleAdd accepts"):
        scale_add(x, np.zeros(x.size + 1, np.float32))


def test_lists_and_optional_inputs(gallery):
    terms = list(np.arange(18, dtype=np.float32).reshape(3, 2, 3))
    y = gallery(op="WeightedSum", x=terms, bias=None, weights=(2, -1))
    np.testing.assert_array_equal(y, 2 * terms[0] - terms[1] + terms[2])
    np.testing.assert_array_equal(gallery.weighted_sum(terms[0], 0.5), terms[0] + 0.5)
    assert ascsim.last_report().details["operator"]["tiling_key"] == 2


def test_an_input_that_tiling_reads_and_a_type_that_numpy_lacks(gallery):
    np.testing.assert_array_equal(gallery.Repeat(X, 3, "reversed"), np.tile(X[::-1], (3, 1)))
    x = X.astype(ml_dtypes.bfloat16)
    y = gallery.Repeat(x, times=np.array([7], ">i8"))
    assert y.dtype == x.dtype and y.tolist() == [x.tolist()] * 7


def test_outputs_in_place_and_with_a_computed_shape(gallery):
    x = X.copy()
    changed, taken, flags = gallery.TakeAbove(x, limit=1, flags=np.int16)
    assert changed is x and x.tolist() == [-3, -2, -1, 0, 1, 0, 0, 0]
    assert taken.tolist() == [2, 3, 4] and flags.tolist() == [5] * 5 + [1] * 3


@pytest.mark.parametrize(
    ("arguments", "kind", "text"),
    [
        ({"op": "Repeats"}, TypeError, "has no operator Repeats; it has Repeat, TakeAbove, WeightedSum"),
        ({"x": X}, TypeError, "choose with op=NAME"),
        ({"op": "Repeat", "x": X}, TypeError, "needs the input times\nRepeat accepts"),
        ({"op": "Repeat", "x": X / 2, "times": 3}, TypeError, "does not take x=float64"),
        ({"op": "Repeat", "x": X.astype("U1"), "times": 3}, TypeError, "is given a tensor of str"),
        ({"op": "Repeat", "x": X, "times": 1.5}, TypeError, "times is given numbers that none of its types holds"),
        ({"op": "Repeat", "x": "x.npy", "times": 3}, TypeError, "x is given a value of type str"),
        ({"op": "Repeat", "x": X, "times": 3, "colour": 1}, TypeError, "no input, attribute or output colour"),
        ({"op": "Repeat", "x": X, "times": 3, "order": 1}, TypeError, "order is given 1, but it is a string"),
        ({"op": "Repeat", "x": X, "times": 3, "y": (np.int32, -1)}, TypeError, "the output y is given"),
        ({"op": "Repeat", "x": X, "times": -1}, ValueError, "note: times is -1"),
        ({"op": "Repeat", "x": X, "times": 3, "order": "crash"}, ValueError, "null or wild pointer"),
        ({"op": "TakeAbove", "x": X, "limit": 1, "key": 0.5}, TypeError, "key=0.5"),
        ({"op": "TakeAbove", "x": np.broadcast_to(X, 8), "limit": 1, "flags": "i2"}, ValueError, "x, but .* read-only"),
    ],
)
def test_bad_arguments_are_refused_before_the_launch(gallery, arguments, kind, text):
    before = ascsim.last_report()
    with pytest.raises(kind, match=text):
        gallery(**arguments)
    assert ascsim.last_report() is before


def test_a_fault_raises_and_the_next_call_works(gallery):
    with pytest.raises(ascsim.KernelFault, match=r"repeat_entry.cpp:\d+: error: .*\[bounds\]"):
        ascsim.load(GALLERY, defines={"OVERRUN": 64}).Repeat(X, 3)
    assert gallery.Repeat(X, 3).shape == (3, 8)


def test_the_platform_empty_outputs_and_compile_errors(tmp_path):
    with pytest.raises(ascsim.CompileError, match="is not an operator project"):
        ascsim.load(tmp_path)
    project = shutil.copytree(EXAMPLES / "leaky_relu", tmp_path / "copy")
    host, kernel = (project / folder / "leaky_relu.cpp" for folder in ("op_host", "op_kernel"))
    host.write_text(host.read_text().replace('.AddConfig("ascend910b")', ""))
    kernel.write_text("#error in the kernel\n")
    leaky_relu = ascsim.load(project)
    assert leaky_relu(np.zeros((0, 4), np.float16)).shape == (0, 4)
    assert (ascsim.last_report().platform, ascsim.last_report().cycles) == ("atlas-350", 0)
    with pytest.raises(ascsim.CompileError, match="leaky_relu.cpp:1:2: error: in the kernel"):
        leaky_relu(np.zeros(4, np.float16))
    host.write_text("#error on the host\n")
    with pytest.raises(ascsim.CompileError, match="error: on the host"):
        ascsim.load(project)


def test_four_bit_elements_are_packed_and_unpacked():
    packed = input_tensor("x", np.array([1, -1, -8], ml_dtypes.int4), ()).in_gm()
    assert packed.tolist() == [0xF1, 0x08]
    output = Tensor("y", "int4", (3,))
    assert output.in_gm().size == 2 and output.result(packed, (3,)).tolist() == [1, -1, -8]
