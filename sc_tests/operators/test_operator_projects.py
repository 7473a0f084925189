"""Operator projects from the command line, in a sweep and through aclnn."""

import csv
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import BUILD, EXAMPLES

HERE = Path(__file__).resolve().parent
GALLERY = HERE / "gallery"
EXAMPLE = EXAMPLES / "leaky_relu"


def call(sim, *words, project=GALLERY, options=()):
    result = sim.run(project, *options, "--", *words)
    assert result.status == 0, result.stderr
    assert not result.faults
    return result, {path.stem: np.load(path) for path in result.folder.glob("tensors/*.npy")}


def test_lists_optional_inputs_and_a_tiling_class_for_each_key(sim):
    result, tensors = call(sim, "op=WeightedSum", "x=2*float32:3x5", "x=float32:3x5", "weights=2,-1")
    np.testing.assert_allclose(tensors["y"], 2 * tensors["x.0"] - tensors["x.1"] + tensors["x.2"], atol=1e-6)
    assert not np.array_equal(tensors["x.0"], tensors["x.1"])
    noted = result.report["operators"][0]
    assert (noted["tiling_key"], noted["blocks"], noted["workspace_bytes"]) == (1, 1, 16 * 2**20 + 60)
    result, tensors = call(sim, "op=weighted_sum", "x=[[1,2],[3,4]]", "bias=0.5")
    assert tensors["y"].tolist() == [[1.5, 2.5], [3.5, 4.5]]
    assert result.report["operators"][0]["tiling_key"] == 2


def test_the_key_selects_the_template_arguments(sim, tmp_path):
    x = np.random.default_rng(1).integers(-99, 99, (2, 3, 4), dtype=np.int32).T
    np.save(tmp_path / "x.npy", x)
    _, tensors = call(sim, "op=Repeat", f"x={tmp_path}/x.npy", "times=[3]", "order=reversed")
    np.testing.assert_array_equal(tensors["y"], np.tile(x.ravel()[::-1], (3, 1)))
    _, tensors = call(sim, "op=Repeat", "x=bfloat16:[1.001,-2.5]", "times=7")
    assert tensors["y"].tolist() == [[1, -2.5]] * 7


def test_outputs_in_place_with_first_values_and_with_a_computed_shape(sim):
    _, tensors = call(sim, "op=TakeAbove", "x=int32:4x9", "limit=4", "flags=int16")
    x = tensors["x.before"]
    np.testing.assert_array_equal(tensors["taken"], x[x > 4])
    np.testing.assert_array_equal(tensors["x"], np.where(x > 4, 0, x))
    np.testing.assert_array_equal(tensors["flags"], np.where(x > 4, 1, 5))


def test_the_matmul_library_gets_its_tiling_and_the_systems_workspace(sim):
    words = "a=float16:48x80", "b=float16:80x32"
    assert "does not infer the shape of its output c" in sim.run(HERE / "product", "--", *words).stderr
    _, tensors = call(sim, *words, "c=float32:48x32", project=HERE / "product")
    np.testing.assert_allclose(tensors["c"], tensors["a"].astype(float) @ tensors["b"].astype(float), atol=1e-4)


def test_a_built_in_operator_is_refused_by_name(sim, tmp_path):
    (tmp_path / "main.cpp").write_text('#include "aclnnop/aclnn_grid_sampler2d.h"\n')
    result = sim.run(tmp_path / "main.cpp")
    assert (result.status, result.faults[0]["rule"], result.faults[0]["line"]) == (3, "unsupported", 1)


def test_a_key_that_the_kernel_does_not_name_draws_a_warning(sim):
    result, _ = call(sim, "op=TakeAbove", "x=int32:4", "limit=4", "flags=int16", "key=8")
    assert "tiling has chosen the key 8, but TILING_KEY_IS names only 1" in result.stderr


def test_empty_outputs_launch_nothing(sim):
    result, tensors = call(sim, "x=float16:0x4", project=EXAMPLE)
    assert tensors["y"].shape == (0, 4)
    assert not result.report["launches"]


def test_a_fault_is_reported_at_the_kernels_line(sim):
    result = sim.run(GALLERY, "-DOVERRUN=64", "--", "op=Repeat", "x=int32:8", "times=3")
    source = GALLERY / "op_kernel" / "repeat_entry.cpp"
    fault = next(fault for fault in result.faults if fault["severity"] == "error")
    assert (result.status, fault["rule"], fault["file"]) == (3, "bounds", str(source))
    assert "<- writes" in source.read_text().splitlines()[fault["line"] - 1]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("x=float32:4", "choose with op=NAME among Repeat, TakeAbove, WeightedSum"),
        ("op=Repeat x=float32:4 times=3", "does not take x=float32"),
        ("op=Repeat x=int32:4", "needs the input times"),
        ("op=Repeat x=int32 times=3", "x needs a shape"),
        ("op=Repeat x=itn32:4 times=3", "did you mean int32?"),
        ("op=Repeat x=int32:4x times=3", "a type and a shape"),
        ("op=Repeat x=int32:99999999x99999999 times=3", "more than 2^40 elements"),
        ("op=Repeat x=missing.npy times=3", "missing.npy: no such file"),
        ("op=Repeat x=int32:4 times=1.5", "int64 cannot hold 1.5"),
        ("op=Repeat x=int32:4 times=3 colour=red", "has no input, attribute or output colour"),
        ("op=Repeat x=int32:4 times=-1", "note: times is -1"),
        ("op=Repeat x=int32:4 times=4", "has no valid tiling key"),
        ("op=Repeat x=int32:4 times=3 order=crash", "tiling function of Repeat used a null or wild pointer"),
        ("op=WeightedSum x=4*float32:2", 'threw "too many terms"'),
        ("op=WeightedSum x=float32:2 weights=many", "write a list of numbers"),
        ("op=TakeAbove x=int32:4 limit=1", "does not infer the type of its output flags"),
    ],
)
def test_bad_arguments_are_refused(sim, words, message):
    result = sim.run(GALLERY, "--", *words.split())
    assert result.status == 2
    assert message in result.stderr


def test_damaged_files_are_refused(sim, tmp_path):
    np.save(tmp_path / "whole.npy", np.zeros((2, 3), np.float32))
    whole = (tmp_path / "whole.npy").read_bytes()
    for content in whole[:5], whole[:40], whole[:-1], whole.replace(b"<f4", b">f4"), whole.replace(b"(2, 3", b"(2, x"):
        (tmp_path / "x.npy").write_bytes(content)
        result = sim.run(EXAMPLE, "--", f"x={tmp_path}/x.npy")
        assert (result.status, "x.npy: " in result.stderr) == (2, True)


def test_only_our_own_tensors_are_replaced(sim, tmp_path):
    tensors = tmp_path / "out" / "tensors"
    command = "run", EXAMPLE, "-o", tensors.parent, "--", "x=float32:0"
    assert sim.command(*command).returncode == 0
    (tensors / "x.npy").rename(tensors / "stale.npy")
    np.save(tensors / "mine.npy", [1])
    assert sim.command(*command).returncode == 0
    assert sorted(path.stem for path in tensors.iterdir()) == ["mine", "x", "y"]
    np.save(tensors / "y.npy", [1])
    assert sim.command(*command).returncode == 2
    assert np.load(tensors / "y.npy").tolist() == [1]


def test_an_edit_of_the_host_code_takes_effect(sim, tmp_path):
    project = shutil.copytree(EXAMPLE, tmp_path / "copy")
    assert "default: 0.01" in sim.run(project).stderr
    source = project / "op_host" / "leaky_relu.cpp"
    source.write_text(source.read_text().replace("0.01F", "0.75F"))
    assert "default: 0.75" in sim.run(project).stderr


def test_a_sweep_varies_arguments_and_tiles_for_each_chip(sim, tmp_path):
    varied = "--vary", "arg.x=float32:64x1024,int8:4", "--vary", "chip.cores=1,4"
    done = sim.command("sweep", EXAMPLE, *varied, "--plots=none", "-j1", "-o", tmp_path, "--", "slope=0.5")
    assert done.returncode == 0, done.stderr
    rows = list(csv.DictReader((tmp_path / "results.csv").read_text().splitlines()))
    assert [row["status"] for row in rows] == ["ok", "ok", "invalid", "invalid"]
    for row, blocks in zip(rows, (2, 8), strict=False):
        x, y = (np.load(tmp_path / row["folder"] / "tensors" / f"{name}.npy") for name in "xy")
        np.testing.assert_array_equal(y, np.where(x > 0, x, x / 2))
        assert f" {blocks} blocks" in (tmp_path / row["folder"] / "stderr.txt").read_text()


def test_aclnn_calls_and_tiling_helpers(sim, tmp_path):
    assert sim.command("aclnn", GALLERY, "-o", tmp_path / "api").returncode == 0
    sim.run(HERE / "calls.cpp", f"-I{tmp_path}/api").assert_passes()


def test_a_package_builds_installs_and_is_called(tmp_path):
    project = shutil.copytree(EXAMPLE, tmp_path / "project")
    lists = project / "CMakeLists.txt"
    lists.write_text(lists.read_text().replace("TYPE SHARED", "TYPE RUN"))
    script = f"""source {BUILD}/set_env.sh
        cmake -S project -B build && cmake --build build --target binary package
        build/custom_opp_*.run --install-path=$PWD/opp && source opp/vendors/examples/bin/set_env.bash
        api=opp/vendors/examples/op_api
        bisheng project/call_leaky_relu.cpp -I$api/include -L$api/lib -lcust_opapi -lnnopbase -o call
        rm -r build && ./call"""
    done = subprocess.run(["bash", "-ec", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.endswith("PASS\n"), done.stdout + done.stderr
