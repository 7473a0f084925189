"""Commands built from the generated C header, and random ones whose results come from numpy."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np
from harness import BUILD

CAST_NONE = 8
TYPES = {np.float32: "FLOAT", np.float16: "HALF", np.int32: "INT32", np.int16: "INT16"}


def names_in(header):
    definitions = re.findall(r"#define ASCSIM_(\w+) (0x[0-9a-f]+|\d+)", header.read_text())
    return {name: int(value, 0) for name, value in definitions}


@cache
def names():
    return names_in(BUILD / "include" / "ascsim" / "command_format.h")


def command(opcode, operands, **fields):
    """`operands` are (space, address, type). A field is a number, or a list of 32-bit numbers."""
    fields |= {"OPCODE": names()[opcode]} | {f"OPERAND{i}_SPACE": names()["SPACE_NONE"] for i in range(5)}
    for i, (space, address, dtype) in enumerate(operands):
        fields[f"OPERAND{i}_SPACE"] = names()[f"SPACE_{space.upper()}"]
        fields[f"OPERAND{i}_ADDRESS"] = address
        fields[f"OPERAND{i}_TYPE"] = names()[f"TYPE_{TYPES[dtype]}"]
    data = bytearray(names()["COMMAND_BYTES"])
    for name, value in fields.items():
        if isinstance(value, list):
            value = sum(int(part) << (32 * i) for i, part in enumerate(value))
        offset, size = names()[f"{name}_OFFSET"], names()[f"{name}_SIZE"]
        data[offset : offset + size] = int(value).to_bytes(size, "little")
    return bytes(data)


@dataclass
class Case:
    command: bytes
    inputs: list  # of (space, address, bytes)
    outputs: list


def recording(unit, cases, *settings):
    lines = ["ascsim-recording 2", f"format {names()['FORMAT_VERSION']} {names()['FORMAT_FINGERPRINT']:#x}"]
    lines += [f"unit {unit}", "platform test", "set chip.arch=2201", "set paths.l0c_to_gm.pipe=FIX"]
    lines += [f"set {memory}.size_bytes=1048576" for memory in ("hbm", "ub", "l0c")]
    lines += [f"set {setting}" for setting in settings]
    for number, case in enumerate(cases):
        lines += [f"command {case.command.hex()}", f"origin case {number}"]
        for keyword, segments in (("input", case.inputs), ("output", case.outputs)):
            lines += [f"{keyword} {space} {address:#x} {data.hex()}" for space, address, data in segments]
    return "\n".join([*lines, f"end {len(cases)}", ""])


def stretches(space, memory, written):
    edges = np.flatnonzero(np.diff(np.concatenate([[0], written, [0]]).astype(np.int8))).reshape(-1, 2)
    return [(space, int(begin), memory[begin:end].tobytes()) for begin, end in edges]


def hard_values(rng, dtype, count):
    """Any bits; for floats also neighbours that cancel, ties, subnormals and the special values."""
    values = np.frombuffer(rng.bytes(count * np.dtype(dtype).itemsize), dtype).copy()
    if np.issubdtype(dtype, np.integer):
        return values
    limits = np.finfo(dtype)
    special = [0.0, -0.0, np.inf, -np.inf, np.nan, limits.max, limits.tiny, -limits.smallest_subnormal, 65519, 65520]
    short = rng.integers(-4096, 4096, count) * 2.0 ** rng.integers(-38, 6, count)
    near = (1 + rng.integers(0, 8, count) * float(limits.eps)) * rng.choice([-1, 1, 0.5], count)
    tiny = rng.normal(size=count) * float(limits.tiny)
    kind = rng.integers(0, 6, count)
    with np.errstate(all="ignore"):
        for number, other in enumerate([rng.choice(special, count), short, near, tiny, rng.normal(size=count)]):
            values[kind == number] = other.astype(dtype)[kind == number]
    # numpy leaves a signalling NaN as it is, where a conversion makes it quiet.
    values[np.isnan(values)] = np.nan
    return values


def saturated(values):
    return np.nan_to_num(values, nan=0) if values.dtype == np.float16 else values


def relu(values):
    return np.where(values <= 0, values.dtype.type(0), values)


def fixpipe_case(rng, types=None):
    pairs = [(np.float32, np.float32), (np.float32, np.float16), (np.int32, np.int32)]
    source_type, result_type = types or pairs[rng.integers(3)]
    size = np.dtype(result_type).itemsize
    nz, rectify, saturate = (bool(flag) for flag in rng.random(3) < [0.25, 0.5, 0.3])
    m, matrices = int(rng.integers(1, 20)), 1 if nz else int(rng.integers(1, 3))
    n = 16 * int(rng.integers(1, 4)) if nz else int(rng.integers(1, 100))
    columns, source_stride = -(-n // 16), m + int(rng.integers(0, 3))
    source = hard_values(rng, source_type, matrices * columns * source_stride * 16)
    source_address = 64 * int(rng.integers(0, 100))

    with np.errstate(all="ignore"):
        results = (relu(source) if rectify else source).astype(result_type)
    results = (saturated(results) if saturate else results).reshape(matrices, columns, source_stride, 16)[:, :, :m]
    lines = results.reshape(1, columns, -1) if nz else results.swapaxes(1, 2).reshape(matrices, m, -1)[:, :, :n]
    stride = (lines.shape[2] + 16 * int(rng.integers(0, 3)) + (0 if nz else int(rng.integers(0, 16)))) * size
    matrix_stride = stride * lines.shape[1] + size * int(rng.integers(0, 40))
    # Close below a 4 KiB boundary, so that bursts must split.
    address = 4096 - (32 if nz else size) * int(rng.integers(0, 25 if nz else 200))
    memory = np.zeros(address + matrices * matrix_stride, np.uint8)
    written = np.zeros(memory.size, bool)
    for matrix, line in np.ndindex(lines.shape[:2]):
        begin = address + matrix * matrix_stride + line * stride
        place = slice(begin, begin + lines.shape[2] * size)
        memory[place], written[place] = np.frombuffer(lines[matrix, line].tobytes(), np.uint8), True

    encoded = command(
        "OP_FIXPIPE",
        [("gm", address, result_type), ("l0c", source_address, source_type)],
        FIXPIPE_M=m,
        FIXPIPE_N=n,
        FIXPIPE_MATRICES=matrices,
        FIXPIPE_SOURCE_STRIDE=source_stride,
        FIXPIPE_SOURCE_MATRIX_STRIDE=columns * source_stride * 64,
        FIXPIPE_DESTINATION_STRIDE=stride,
        FIXPIPE_DESTINATION_MATRIX_STRIDE=matrix_stride,
        FIXPIPE_LAYOUT=names()["LAYOUT_NZ" if nz else "LAYOUT_ROW_MAJOR"],
        FIXPIPE_RELU=rectify,
        MODE_SATURATE_FLOATS=saturate,
    )
    return Case(encoded, [("l0c", source_address, source.tobytes())], stretches("gm", memory, written))


def extreme(a, b, larger):
    """-0 lies below +0, and NaN wins."""
    chosen = np.maximum(a, b) if larger else np.minimum(a, b)
    return np.where(a == b, np.where(np.signbit(a) == larger, b, a), chosen)


FLOATS = [np.float32, np.float16]
NUMBERS = [*FLOATS, np.int32, np.int16]
# Sources in UB, types and formula. With fewer than two sources, b is the scalar.
OPERATIONS = {
    "ADD": (2, NUMBERS, np.add),
    "SUB": (2, NUMBERS, np.subtract),
    "MUL": (2, NUMBERS, np.multiply),
    "MAX": (2, NUMBERS, lambda a, b: extreme(a, b, True)),
    "MIN": (2, NUMBERS, lambda a, b: extreme(a, b, False)),
    "AND": (2, [np.int16], np.bitwise_and),
    "OR": (2, [np.int16], np.bitwise_or),
    "ADDS": (1, NUMBERS, np.add),
    "MULS": (1, NUMBERS, np.multiply),
    "MAXS": (1, NUMBERS, lambda a, b: extreme(a, b, True)),
    "MINS": (1, NUMBERS, lambda a, b: extreme(a, b, False)),
    "LEAKY_RELU": (1, FLOATS, lambda a, b: np.where(np.signbit(a), a * b, a)),
    "RELU": (1, [*FLOATS, np.int32], lambda a, b: relu(a)),
    "NOT": (1, [np.int16], lambda a, b: ~a),
    "DUPLICATE": (0, NUMBERS, lambda a, b: b),
    "CAST": (1, FLOATS, lambda a, b: a.astype(np.float16 if a.dtype == np.float32 else np.float32)),
}


def vector_case(rng, operation, dtype):
    sources, _, formula = OPERATIONS[operation]
    result_type = FLOATS[dtype == np.float32] if operation == "CAST" else dtype
    types = [result_type, dtype, dtype][: 1 + sources]
    per_repeat = 256 // max(np.dtype(t).itemsize for t in types)
    repeats, counter, saturate = int(rng.integers(1, 5)), bool(rng.random() < 0.4), bool(rng.random() < 0.3)
    if counter:
        mask = int(rng.integers((repeats - 1) * per_repeat, repeats * per_repeat)) + 1
        enabled = (np.arange(repeats * per_repeat) < mask).reshape(repeats, per_repeat)
    else:
        lanes = rng.random(per_repeat) < rng.choice([0.05, 0.5, 1, 1])
        lanes[rng.integers(per_repeat)] = True
        mask, enabled = sum(1 << int(lane) for lane in np.flatnonzero(lanes)), np.tile(lanes, (repeats, 1))

    addresses = [8192 * i + 32 * int(rng.integers(0, 8)) for i in range(len(types))]
    block_strides = [32 * int(rng.integers(1 if i == 0 else 0, 3)) for i in range(len(types))]
    repeat_strides = [8 * block_strides[0] + 32 * int(rng.integers(0, 3))]
    repeat_strides += [32 * int(rng.integers(0, 17)) for _ in range(sources)]
    # The one legal overlap across repeats: summing into the second source.
    if operation in ("ADD", "MAX") and dtype != np.int16 and rng.random() < 0.3:
        addresses[2], block_strides[2], repeat_strides[0], repeat_strides[2] = addresses[0], block_strides[0], 0, 0

    memory = np.zeros(3 * 8192, np.uint8)
    inputs = []
    for i, operand_type in enumerate(types):
        values = hard_values(rng, operand_type, 3072 // np.dtype(operand_type).itemsize)
        memory[8192 * i : 8192 * i + 3072] = values.view(np.uint8)
        inputs.append(("ub", 8192 * i, values.tobytes()))
    scalar = hard_values(rng, dtype, 1)

    def places(operand, repeat):
        size = np.dtype(types[operand]).itemsize
        byte = (np.flatnonzero(enabled[repeat])[:, None] * size + np.arange(size)).ravel()
        return addresses[operand] + repeat * repeat_strides[operand] + byte // 32 * block_strides[operand] + byte % 32

    written = np.zeros(memory.size, bool)
    for repeat in range(repeats):
        scalars = np.repeat(scalar, enabled[repeat].sum())
        a, b = [*(memory[places(1 + i, repeat)].view(dtype) for i in range(sources)), scalars, scalars][:2]
        with np.errstate(all="ignore"):
            result = formula(a, b).astype(result_type)
        if result_type in FLOATS and operation != "DUPLICATE":
            result[np.isnan(result)] = np.nan
            result = saturated(result) if saturate else result
        memory[places(0, repeat)], written[places(0, repeat)] = result.view(np.uint8), True

    encoded = command(
        f"OP_VECTOR_{operation}",
        [("ub", address, t) for address, t in zip(addresses, types, strict=True)],
        VECTOR_MASK=mask,
        VECTOR_COUNTER=counter,
        VECTOR_VARIANT=CAST_NONE if operation == "CAST" and dtype == np.float16 else 0,
        VECTOR_REPEATS=repeats,
        VECTOR_SCALAR=int.from_bytes(scalar.tobytes(), "little"),
        VECTOR_BLOCK_STRIDE=block_strides,
        VECTOR_REPEAT_STRIDE=repeat_strides,
        MODE_SATURATE_FLOATS=saturate,
    )
    return Case(encoded, inputs, stretches("ub", memory, written))


def random_cases(unit, seed, rounds):
    rng = np.random.default_rng(seed)
    if unit == "fixpipe":
        return [fixpipe_case(rng) for _ in range(10 * rounds)]
    return [vector_case(rng, name, t) for _ in range(rounds) for name, row in OPERATIONS.items() for t in row[1]]
