"""Micro-operations of vector functions as commands: against numpy, in recordings, and on RTL."""

import ctypes
import subprocess

import numpy as np
import pytest
from capi.commands import Case, command, names, recording
from capi.library import execute, load, records_in, replay, written
from harness import BUILD
from reg.reg_program import Program

XOR_UNIT = BUILD / "sc_tests" / "cosim" / "libregister_xor.so"


@pytest.fixture(scope="module")
def c():
    return load()


def micro(code, dtype="FLOAT", variant=0, results=(), sources=(), **fields):
    def numbers(registers):
        return sum(int(number) << (16 * i) for i, number in enumerate(registers))

    fields = {"code": names()[f"MICRO_CODE_{code}"], "type": names()[f"TYPE_{dtype}"]} | fields
    fields |= {"variant": names().get(variant, variant), "results": numbers(results), "sources": numbers(sources)}
    return command("OP_MICRO", [], **{f"MICRO_{name.upper()}": value for name, value in fields.items()})


def test_a_function_built_from_commands_equals_numpy(c):
    registers, ub, spr = (names()[f"SPACE_{name}"] for name in ("REGISTERS", "UB", "SPR"))
    x = np.random.default_rng(1).normal(0, 3, 64).astype(np.float32)
    model = c.ascsim_open(b"atlas-350")
    assert c.ascsim_write(model, ub, 512, x.tobytes(), 256) == 0

    def run(*arguments, **fields):
        return execute(c, model, micro(*arguments, **fields))

    assert run("LOAD", results=[1], address=512) == [(registers, 256, x.tobytes())]
    first = np.arange(64) < 40
    bits = np.packbits(np.repeat(first, 4) & (np.arange(256) % 4 == 0), bitorder="little")
    assert run("MAKE_MASK", results=[2], scalar=40) == [(registers, 512, bits.tobytes())]
    powers = np.where(first, np.exp(x.astype(float)), 0).astype(np.float32)
    assert run("LANEWISE", "FLOAT", "LANE_OP_EXP", [3], [1], mask=2) == [(registers, 768, powers.tobytes())]
    flags = names()["MICRO_FLAG_SCALAR"] | names()["MICRO_FLAG_MERGE"]
    run("LANEWISE", "FLOAT", "LANE_OP_MUL", [1], [3], mask=2, flags=flags, scalar=np.float32(-2).view(np.uint32))
    y = np.where(first, -2 * powers, x)
    assert run("STORE", sources=[1], address=1024) == [(ub, 1024, y.tobytes())]
    assert run("BARRIER") == []
    assert run("SCALAR_LOAD", variant=4, address=1028) == [(registers, 8, y[1].tobytes() + bytes(4))]

    # Squeezed lanes go through AR and an unaligned-access register.
    run("COMPARE", "FLOAT", "COMPARISON_GREATER", [2], [1], flags=names()["MICRO_FLAG_SCALAR"])
    kept = y[y > 0].tobytes()
    assert (spr, 0, len(kept).to_bytes(8, "little")) in run("SQUEEZE", "FLOAT", 1, [3], [1], mask=2)
    stored = run("STORE_SQUEEZED", "FLOAT", 1, [4], [3, 0, 4], address=2052)
    stored += run("STORE_FLUSH", results=[4], sources=[4])
    assert b"".join(data for space, _, data in stored if space == ub) == kept and len(kept) > 32
    c.ascsim_close(model)


def test_bad_micro_operations_fail_with_a_reason(c):
    model, old = c.ascsim_open(b"atlas-350"), c.ascsim_open(b"atlas-a2")
    assert c.ascsim_write(model, names()["SPACE_REGISTERS"], 256, b"\x55" * 256, 256) == 0
    for target, encoded, reason in [
        (old, micro("FILL", results=[1]), b"atlas-a2 has no vector functions"),
        (model, micro("FILL", results=[1024]), b"register 0x400"),
        (model, micro("LANEWISE", variant=200), b"variant 0xc8"),
        (model, micro("MULTIPLY_LONG", "INT64"), b"Mull cannot have the type int64_t"),
        (model, micro("LOAD", results=[2], address=256 * 1024 - 32), b"LoadAlign reads UB at 0x40000"),
        (model, micro("STORE_FLUSH", results=[1]), b"unaligned-access register"),
    ]:
        assert c.ascsim_execute(target, encoded) == -1 and reason in c.ascsim_error(), c.ascsim_error()


def test_any_micro_operation_changes_only_what_it_reports(c):
    rng = np.random.default_rng(2)
    model = c.ascsim_open(b"atlas-350 ub.size_bytes=4096")
    sizes = {names()["SPACE_UB"]: 4096, names()["SPACE_REGISTERS"]: 2048}
    codes = [name.removeprefix("MICRO_CODE_") for name in names() if name.startswith("MICRO_CODE_")]
    codes = [code for code in codes if code not in ("OFFSET", "SIZE")]
    executed = set()
    for code in codes * 300:
        images = {space: bytearray(rng.bytes(size)) for space, size in sizes.items()}
        images[names()["SPACE_REGISTERS"]][:768] = bytes(768)
        for space, image in images.items():
            c.ascsim_write(model, space, 0, bytes(image), len(image))
        kind, source, variant, flags, layout, address, scalar = rng.integers(0, [23, 23, 32, 128, 5, 4200, 300])
        fields = {"type": kind, "source_type": source if rng.random() < 0.7 else kind, "flags": flags, "layout": layout}
        fields |= {"address": address, "scalar": scalar, "mask": rng.integers(7)}
        if code in ("EXP_SUB", "MULS_CAST", "MODULUS") and rng.random() < 0.5:
            fields["type"] = names()[rng.choice(["TYPE_FLOAT", "TYPE_HALF"])]
        encoded = micro(code, "FLOAT", int(variant >> rng.integers(4)), *rng.integers(0, 7, (2, 2)), **fields)
        count = c.ascsim_execute(model, encoded)
        executed |= {code} if count >= 0 else set()
        for space, at, data in written(c, model, count):
            images.get(space, bytearray())[at : at + len(data)] = data
        for space, image in images.items():
            after = ctypes.create_string_buffer(len(image))
            assert c.ascsim_read(model, space, 0, after, len(image)) == 0 and after.raw == image, encoded.hex()
    assert executed == set(codes)


def test_a_kernel_is_recorded_and_the_bench_checks_it(c, sim):
    program = Program()
    program.calls.append("auto floats = local.ReinterpretCast<float>(); Adds(floats, floats, 1.0f, 64);")
    declare = "float* p = (float*)ub; RegTensor<float> a, b; MaskReg all = CreateMask<float>();"
    lines = program.function([declare, "LoadAlign(a, p);", "Mul(b, a, a, all);", "StoreAlign(p + 64, b, all);"])
    # The registers of a second function start as zeros.
    program.function([declare, "Add(b, a, b, all); StoreAlign(p, b, all);"])
    x = np.arange(128, dtype=np.float32)
    result, _ = program.run(sim, x, "--record=vector")
    assert result.status == 0 and result.cycles == program.run(sim, x)[0].cycles, result.stderr
    path = result.folder / "vector.rec"
    assert result.report["recordings"]["vector"] == {"file": str(path), "commands": 8, "left_out": 0}
    origins, outputs = zip(*replay(c, path), strict=True)
    for origin, call, line in zip(origins[1:5], ["CreateMask", "LoadAlign", "Mul", "StoreAlign"], lines, strict=True):
        assert origin.startswith(f"{call} at ") and f"program.asc:{line}," in origin
    assert outputs[3] == outputs[4] == ((x[:64] + 1) ** 2).tobytes() and outputs[7] == bytes(256)
    assert [space for space, _, _ in records_in(path)[4].inputs] == ["ub", "registers", "registers"]

    def bench(recorded):
        return subprocess.run(
            [BUILD / "bin" / "ascsim-vector-bench", f"+recording={recorded}"], capture_output=True, text=True
        ).stdout

    assert "PASS: 3 commands replayed, 5 unsupported" in bench(path)
    assert sim.command("replay", path).stdout.endswith("5 unsupported\n")
    wrong = sim.write("wrong.rec", path.read_text().replace(outputs[3].hex(), "ff" + outputs[3].hex()[2:], 1))
    assert "Mul at" in bench(wrong) and "the C library differs from the recording" in bench(wrong)


def test_rtl_replays_them_through_register_ports(sim):
    a, b = np.random.default_rng(3).integers(0, 256, (2, 256), np.uint8)
    inputs = [("registers", 256, a.tobytes()), ("registers", 1024, b.tobytes())]
    cases = [
        Case(micro("LANEWISE", "UINT8", name, [2], [1, 4]), inputs, [("registers", 512, result.tobytes())])
        for name, result in (("LANE_OP_AND", a & b), ("LANE_OP_XOR", a ^ b))
    ]
    path = sim.write("xor.rec", recording("vector", cases, "features.reg=true"))
    verdict = sim.command("replay", path, "--rtl", XOR_UNIT, "--rtl-stall=50").stdout
    assert verdict.startswith("PASS: 1 commands") and "1 unsupported" in verdict
    failure = sim.command("replay", path, "--rtl", XOR_UNIT, "--rtl-arg=+bug")
    first = np.flatnonzero(a & b)[0]
    assert failure.returncode == 3 and f"at registers {512 + first:#x}" in failure.stdout
