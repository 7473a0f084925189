"""Looking inside a kernel: tensors in gdb, the page's memory maps and roofline, and advice on scalar loops."""

import json
import re
import subprocess
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from harness import BUILD, CASES, EXAMPLES
from trace_readers import in_browser, line_marked

PROGRAM = Path(__file__).with_name("inside.asc")


def at(mark):
    return f"inside.asc:{min(line_marked(PROGRAM, mark))}"


def debug(sim, options, commands):
    """What each `print` shows."""
    program = sim.command("build", PROGRAM, "-X-g", "-X-O0").stdout.strip()
    setup = ["set print elements unlimited", "set print repeats unlimited"]
    setup += [f"set environment ASCSIM_OPTIONS={options} -o {sim.folder}"]
    words = [word for command in setup + commands for word in ("-ex", command)]
    script = BUILD / "share/ascsim/gdb/tensors.py"
    done = subprocess.run(["gdb", "-batch", "-nx", "-x", script, *words, program], capture_output=True, text=True)
    shown = re.findall(r"^\$\d+ = (.*)", done.stdout, re.MULTILINE)
    assert len(shown) == sum(command.startswith("print") for command in commands), done.stdout + done.stderr
    return shown


def numbers_in(text):
    items = text.rpartition("{")[2].rstrip("}").split(", ")
    return np.array([float(item.partition("(")[0]) for item in items], np.float32)


def test_gdb_prints_values(sim):
    formats = {
        "bf16": ml_dtypes.bfloat16,
        "e4m3": ml_dtypes.float8_e4m3fn,
        "e5m2": ml_dtypes.float8_e5m2,
        "e8m0": ml_dtypes.float8_e8m0fnu,
        "codes": np.uint8,
    }
    commands = [f"break {at(mark)}" for mark in ("computed", "multiplied", "formats")]
    commands += ["run values", "continue", "print in", "print out", "print xGm", "print $values(raw)[3]"]
    commands += ["print $values(x, 3)", "continue", "print c", "continue"]
    commands += [f"print {name}" for name in [*formats, "e2m1", "int4", "hif8", "hif8_values", "empty"]]
    given, squares, in_gm, element, start, product, *rest = debug(
        sim, "--in-order", [*commands, "print $values(int4, 4)"]
    )

    # The second stop is in block 1, on a core of its own.
    x = np.arange(1024, dtype=np.float32)
    assert given.startswith("float[2048] at 0x0 in UB of core0.vector1 = {")
    assert squares.startswith("float[1024] at 0x4000 in UB") and in_gm.startswith("float[512] at ")
    np.testing.assert_array_equal(numbers_in(given)[:512], x[512:])
    np.testing.assert_array_equal(numbers_in(squares)[:512], x[512:] ** 2)
    np.testing.assert_array_equal(numbers_in(in_gm), x[512:])
    assert (element, start) == (str(515**2), "{0, 1, 2}")
    assert product.startswith("float[256] at 0x400 in L0C of core0.cube")
    np.testing.assert_array_equal(
        numbers_in(product).reshape(16, 16), x[:128].reshape(16, 8) @ x[:128].reshape(16, 8).T
    )

    codes = np.arange(256, dtype=np.uint8)
    nibbles = np.stack([codes & 15, codes >> 4], axis=1).ravel()
    expected = [codes.view(kind) for kind in formats.values()]
    expected += [nibbles.view(ml_dtypes.float4_e2m1fn), nibbles.view(ml_dtypes.int4)]
    *decoded, hif8, hif8_values, empty, first_four = rest
    for text, values in zip(decoded, expected, strict=True):
        np.testing.assert_array_equal(numbers_in(text), values.astype(np.float32))
    np.testing.assert_array_equal(numbers_in(hif8), numbers_in(hif8_values))
    assert (empty, first_four) == ("<a tensor: it has no memory yet>", "{0, 0, 1, 0}")


def test_gdb_says_when_the_pipes_may_lag(sim):
    (shown,) = debug(sim, "", [f"break {at('computed')}", "run values", "print out"])
    assert "(earlier calls may be unfinished; run with --in-order)" in shown


@pytest.mark.parametrize("case", ["race_mte2_to_vector", "deadlock_unprimed_wait"])
def test_in_order_hides_no_fault(sim, case):
    path = CASES / f"{case}.asc"
    platform = path.read_text().partition("// platform:")[2].split()[0]
    sim.run(path, "-p", platform, "--in-order").assert_passes()
    assert sim.run(path, "-p", platform, "--in-order", "-DFAULT").faults[0]["rule"] == case.partition("_")[0]


def data_of(result):
    page = (result.folder / "report.html").read_text()
    data = json.loads(re.search(r'<script id="data" type="application/json">(.*?)</script>', page)[1])
    return [data["uses"][number] for number in data["use_of_launch"]]


def test_the_page_maps_each_memory_and_draws_the_roof_of_the_type(sim):
    result = sim.run(PROGRAM, "--html", "--", "types").assert_passes()
    uses = data_of(result)
    roofs = [(each["types"], each["peak"]) for use in uses for each in use["arithmetic"].values()]
    assert [types for types, _ in roofs] == [["float"], ["half"], ["half"], ["float"], ["int8_t"]]
    # 48 vector units of 256 bytes, and 24 cubes that multiply 16 x 16 x 16 halves in a cycle.
    assert [peak for _, peak in roofs] == pytest.approx([48 * 64, 48 * 128, 24 * 8192, 24 * 2048, 24 * 16384])

    ub = uses[0]["memories"][0]
    (inputs,), (outputs,) = line_marked(PROGRAM, "inputs"), line_marked(PROGRAM, "outputs")
    buffers = [(each["address"], each["bytes"], each["line"]) for each in ub["buffers"]]
    assert buffers == [(0, 8192, inputs), (8192, 8192, inputs), (16384, 4096, outputs)]
    cell = ub["bytes"] // len(ub["touched"])
    touched = {address // cell for start in (0, 16384) for address in range(start, start + 2048)}
    assert {index for index, bit in enumerate(ub["touched"]) if bit == "1"} == touched

    page = in_browser(
        result.folder,
        """
        const choose = (index) => { byId("launch").selectedIndex = index; showLaunch(); };
        const texts = (query) => [...document.querySelectorAll(query)].map((node) => node.textContent);
        choose(4);
        const cube = {roofs: texts("#roofline text"), used: texts(".memory > .number"), names: texts(".memory > b")};
        choose(0);
        const buffers = [...document.querySelectorAll(".buffer")];
        buffers[2].click();
        const whole = buffers[2].parentNode.getBoundingClientRect(), part = buffers[2].getBoundingClientRect();
        return {cube, roofs: texts("#roofline text"), chosen: texts(".chosen .code"),
                place: [(part.left - whole.left) / whole.width, part.width / whole.width]};
        """,
    )
    assert "cube, int8_t" in page["cube"]["roofs"] and "vector, float" in page["roofs"]
    used = dict(zip(page["cube"]["names"], page["cube"]["used"], strict=True))
    assert (used["UB"], used["L0A"], used["L0C"]) == ("none of 192 KiB", "1 KiB of 64 KiB", "2 KiB of 128 KiB")
    assert page["chosen"][0].endswith("// outputs")
    assert page["place"] == pytest.approx([16384 / ub["bytes"], 4096 / ub["bytes"]], abs=0.001)


def test_the_page_counts_the_work_of_vector_functions(sim):
    (use,) = data_of(sim.run(EXAMPLES / "reg_softmax.asc", "-p", "atlas-350", "--html").assert_passes())
    # A maximum, an exponential, a sum and a quotient of each element, and a few whole registers a row.
    assert use["arithmetic"]["V"]["types"][0] == "float"
    assert 4 * 512 * 200 < use["arithmetic"]["V"]["operations"] < 8 * 512 * 200


def test_a_loop_of_scalar_accesses_gets_advice_that_helps(sim):
    result = sim.run(PROGRAM, "--", "loops").assert_passes()
    _, vector, elements, pointers, few, poll = result.report["launches"]

    def advice_of(launch):
        return [advice for advice in launch["advice"] if advice["kind"] == "scalar-loop"]

    for launch, mark in (elements, "elements"), (pointers, "pointers"):
        (advice,) = advice_of(launch)
        assert advice["line"] in line_marked(PROGRAM, mark)
        assert "bound by scalar element accesses: it makes 2048 of them" in advice["message"]
        assert advice["cycles"] == pytest.approx(launch["cycles"] - vector["cycles"], rel=0.25)
    assert advice_of(vector) == advice_of(few) == advice_of(poll) == []
