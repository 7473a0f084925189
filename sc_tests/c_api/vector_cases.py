"""The calls on UB of architecture 2201, on seeded data, with what numpy makes of it."""

import operator

import numpy as np
from c_api.case_table import Table
from c_api.number_formats import FORMATS, ROUNDINGS, sample, whole

TABLE = Table("atlas-a2", "__aicore__", 1280, ending="asc_sync(); asc_set_vector_mask(~0ULL, ~0ULL);")
RANDOM = np.random.default_rng(28)
TYPES = {
    "half": np.float16,
    "float": np.float32,
    **{f"{sign}int{bits}_t": np.dtype(f"{sign}int{bits}") for sign in ("", "u") for bits in (8, 16, 32)},
}
COUNT = 140
# For the destination and two sources: the strides of blocks, and of repeats. All differ, so that their order shows.
BLOCKS, REPEATS = (2, 1, 3), (17, 9, 25)


class Input:
    def __init__(self, name, values):
        self.values = values.astype(TYPES[name])
        self.pointer = TABLE.place(self.values, name)


def numbers(name, positive=False):
    """Few digits, so that sums and products are exact."""
    values = RANDOM.integers(1, 12, 800) * (1 if positive or name[0] == "u" else RANDOM.choice([-1, 1], 800))
    return Input(name, values if "int" in name else values / 2)


A, B = ({name: numbers(name) for name in TYPES} for _ in range(2))
POSITIVE = {name: numbers(name, True) for name in ("half", "float")}


def strided(lanes, per_block, block, repeat):
    """The elements of two repeats."""
    return np.concatenate([(r * repeat + lanes // per_block * block) * per_block + lanes % per_block for r in (0, 1)])


def lanewise(call, name, sources, function, scalar="", before="", tolerance=0):
    """By count and by repeats under a mask. `function` takes the old result, and then each source."""
    dtype = np.dtype(TYPES[name])
    sizes = [dtype.itemsize, *(source.values.itemsize for source in sources)]
    lanes = np.flatnonzero(np.arange(256 // max(sizes)) % 64 % 3 != 1)
    word = f"{sum(1 << lane for lane in range(64) if lane % 3 != 1)}ULL"
    operands = ", ".join(["y", *(source.pointer for source in sources), *([scalar] if scalar else [])])
    strides = ", ".join(map(str, BLOCKS[: len(sizes)] + REPEATS[: len(sizes)]))
    twin = "_sync" if len(TABLE.cases) % 4 else ""
    for code, places in (
        (f"{call}{twin}({operands}, {COUNT});", [np.arange(COUNT)] * len(sizes)),
        (
            f"asc_set_vector_mask({word if max(sizes) == 2 else 0}, {word}); {call}({operands}, 2, {strides});",
            [strided(lanes, 32 // size, BLOCKS[i], REPEATS[i]) for i, size in enumerate(sizes)],
        ),
    ):
        arrays = [TABLE.blank(dtype), *(source.values for source in sources)]
        wide = np.float64 if arrays[-1].dtype.kind == "f" else np.int64
        values = function(*(array[at].astype(wide) for array, at in zip(arrays, places, strict=True)))
        TABLE.add(name, before + code, TABLE.scattered(places[0], values.astype(dtype)), tolerance)


def relu(values):
    return np.maximum(values, 0)


for call, name, function in (("abs", "half", abs), ("relu", "int32_t", relu), ("not", "int16_t", np.invert)):
    lanewise(f"asc_{call}", name, [A[name]], lambda _, a, f=function: f(a))
lanewise("asc_copy", "uint32_t", [A["uint32_t"]], lambda _, a: a)
for call, function, tolerance in (
    ("exp", np.exp, 3e-7),
    ("log", np.log, 3e-7),
    ("sqrt", np.sqrt, 3e-7),
    ("rcp", np.reciprocal, 4e-3),
    ("rsqrt", lambda a: a**-0.5, 4e-3),
):
    lanewise(f"asc_{call}", "float", [POSITIVE["float"]], lambda _, a, f=function: f(a), tolerance=tolerance)
for call, result, name, function in (
    ("add", "float", "float", lambda _, a, b: a + b),
    ("sub", "int16_t", "int16_t", lambda _, a, b: a - b),
    ("mul", "int32_t", "int32_t", lambda _, a, b: a * b),
    ("div", "half", "half", lambda _, a, b: a / b),
    ("max", "half", "half", lambda _, a, b: np.maximum(a, b)),
    ("min", "float", "float", lambda _, a, b: np.minimum(a, b)),
    ("and", "int16_t", "int16_t", lambda _, a, b: a & b),
    ("or", "uint16_t", "uint16_t", lambda _, a, b: a | b),
    ("mul_add", "half", "half", lambda y, a, b: np.float16(a * y) + b),
    ("mul_add_relu", "half", "half", lambda y, a, b: relu(np.float16(a * y) + b)),
    ("fma", "half", "half", lambda y, a, b: a * b + y),
    ("fma", "float", "half", lambda y, a, b: a * b + y),
    ("add_relu", "int16_t", "int16_t", lambda _, a, b: relu(a + b)),
    ("add_relu", "half", "float", lambda _, a, b: relu(a + b)),
    ("sub_relu", "float", "float", lambda _, a, b: relu(a - b)),
    ("sub_relu", "int8_t", "int16_t", lambda _, a, b: relu(a - b)),
    ("mul_cast_half2int8", "int8_t", "half", lambda _, a, b: np.rint(a * b)),
    ("mul_cast_half2uint8", "uint8_t", "half", lambda _, a, b: np.rint(relu(a * b))),
):
    lanewise(f"asc_{call}", result, [A[name], B[name]], function)
for call, name, function in (
    ("add_scalar", "int32_t", lambda _, a: a + 3),
    ("sub_scalar", "int16_t", lambda _, a: a - 3),
    ("sub_scalar", "half", lambda _, a: a - 3),
    ("mul_scalar", "float", lambda _, a: a * 3),
    ("max_scalar", "half", lambda _, a: np.maximum(a, 3)),
    ("min_scalar", "int32_t", lambda _, a: np.minimum(a, 3)),
    ("leakyrelu", "float", lambda _, a: np.where(a > 0, a, 3 * a)),
    ("axpy", "half", lambda y, a: 3 * a + y),
    ("shiftleft", "uint16_t", lambda _, a: a << 3),
    ("shiftright", "int32_t", lambda _, a: a >> 3),
    ("shiftright_round", "int16_t", lambda _, a: a + 4 >> 3),
):
    lanewise(f"asc_{call}", name, [A[name]], function, "3")
lanewise("asc_duplicate", "half", [], lambda y: 0 * y + 3, "3")
TABLE.add(
    "float",
    f"asc_set_mask_count(); asc_set_vector_mask(0, 70); asc_abs(y, {A['float'].pointer}, 1, 1, 1, 8, 8);"
    "asc_set_mask_norm();",
    abs(A["float"].values[:70]),
)

# Conversions. A name without a rounding takes the nearest even value.
for pair, suffixes in {
    "float float": ROUNDINGS,
    "float half": ["", "ro", *ROUNDINGS],
    "float bfloat16": ROUNDINGS,
    "float int16": ROUNDINGS,
    "float int32": ROUNDINGS,
    "float int64": ROUNDINGS,
    "half float": [""],
    "half int4": ["", *ROUNDINGS],
    "half int8": ["", *ROUNDINGS],
    "half uint8": ["", *ROUNDINGS],
    "half int16": ROUNDINGS,
    "half int32": ROUNDINGS,
    "bfloat16 float": [""],
    "bfloat16 int32": ROUNDINGS,
    "int4 half": [""],
    "int8 half": [""],
    "uint8 half": [""],
    "int16 half": ["", *ROUNDINGS],
    "int16 float": [""],
    "int32 float": ["", *ROUNDINGS],
    "int32 int16": [""],
    "int32 int64": [""],
    "int64 float": ROUNDINGS,
    "int64 int32": [""],
}.items():
    source, target = (FORMATS[word] for word in pair.split())
    lanes = 2048 // max(source.bits, target.bits)
    packed, values = sample(source, FORMATS["int32"] if source is target else target, 2 * lanes, RANDOM)
    pointer = TABLE.place(packed, source.name)
    for i, suffix in enumerate(suffixes):
        rounded = whole(values, suffix) if source is target else values
        extent = f"2, 1, 1, {lanes * target.bits // 256}, {lanes * source.bits // 256}" if i % 2 else 2 * lanes
        call = f"asc_{pair.replace(' ', '2')}{'_' * bool(suffix)}{suffix}"
        TABLE.add(
            target.name, f"{call}(y, {pointer}, {extent});", target.pack(target.round(rounded, suffix or "rn")[0])
        )

lanewise("asc_deq_int322half", "half", [A["int32_t"]], lambda _, a: a / 4, before="asc_set_deq_scale(half(0.25));")
SCALES = (
    "float scales[16]; int16_t offsets[16]; bool signs[16]; __ubuf__ uint64_t table[ASC_VDEQ_SIZE];"
    "for (int i = 0; i < 16; ++i) { scales[i] = i % 3 + 1; offsets[i] = i; signs[i] = true; }"
    "asc_set_deq_scale(table, scales, offsets, signs);"
)
for half, start in (("l", 0), ("h", 16)):
    lane, shorts = np.arange(128), A["int16_t"]
    for call, before, values in (
        ("deq", "asc_set_deq_scale(2.0f, 5, true);", 2 * shorts.values[:128] + 5),
        ("vdeq", SCALES, (lane % 16 % 3 + 1) * shorts.values[:128] + lane % 16),
    ):
        TABLE.add(
            "int8_t",
            f"{before} asc_{call}_int162b8_{half}(y, {shorts.pointer}, 128);",
            TABLE.scattered(lane // 16 * 32 + lane % 16 + start, values.astype(np.int8)),
        )

# Comparison and selection.
a, b, shorts = A["half"], B["half"], A["uint16_t"]
for mode in ("eq", "ne", "lt", "le", "gt", "ge"):
    holds = getattr(operator, mode)
    left, right = (x.values[strided(np.arange(128), 16, BLOCKS[i], REPEATS[i])] for i, x in ((1, a), (2, b)))
    bits = np.packbits(holds(left, right), bitorder="little")
    TABLE.add("uint8_t", f"asc_{mode}(y, {a.pointer}, {b.pointer}, 2, 1, 1, 3, 8, 9, 25);", bits)
    TABLE.add(
        "uint8_t",
        f"asc_{mode}_sync({a.pointer}, {b.pointer}, 1, 1, 1, 3, 8, 9, 25); asc_get_cmp_mask(y);",
        bits[:16],
    )
    TABLE.add(
        "uint8_t",
        f"asc_{mode}_scalar(y, {a.pointer}, 1.5, 2, 1, 1, 8, 9);",
        np.packbits(holds(left, 1.5), bitorder="little"),
    )
BITS = RANDOM.integers(0, 2, 512).astype(bool)
PATTERN = TABLE.place(np.packbits(BITS, bitorder="little"), "uint16_t")
TABLE.add(
    "half",
    f"asc_set_cmp_mask({PATTERN}); asc_sync_pipe(PIPE_V); asc_select(y, {a.pointer}, {b.pointer}, 200);",
    np.where(np.tile(BITS[:128], 2)[:200], a.values[:200], b.values[:200]),
)

# Reductions.
x = Input("float", RANDOM.permutation(800) - 400)
rows = x.values[strided(np.arange(64), 8, 3, 25)].reshape(2, 64)


def reduction(call, function, width=64):
    """`function` turns rows of `width` elements into a row of results each."""
    TABLE.add("float", f"asc_{call}(y, {x.pointer}, 192);", function(x.values[:192].reshape(-1, width)))
    first, second = (function(row.reshape(-1, width)).ravel() for row in rows)
    places = np.r_[: len(first), 2 * len(first) : 3 * len(first)]
    TABLE.add("float", f"asc_{call}(y, {x.pointer}, 2, 2, 3, 25);", TABLE.scattered(places, np.r_[first, second]))


for call, width in (("repeat_reduce_sum", 64), ("datablock_reduce_sum", 8), ("pair_reduce_sum", 2)):
    reduction(call, lambda r: r.sum(1), width)
for which, find in (("max", np.argmax), ("min", np.argmin)):
    reduction(f"datablock_reduce_{which}", lambda r, f=find: r[range(len(r)), f(r, 1)], 8)
    for order, columns in {"value_index": [0, 1], "index_value": [1, 0], "only_value": [0], "only_index": [1]}.items():
        reduction(
            f"repeat_reduce_{which}_{order}",
            lambda r, f=find, c=columns: np.uint32([r[range(len(r)), f(r, 1)].view(np.uint32), f(r, 1)]).T[:, c],
        )
    TABLE.add(
        "float",
        f"asc_repeat_reduce_{which}_only_value_sync(y, {x.pointer}, 64); float value; uint32_t index;"
        f"asc_get_reduce_{which}_cnt(value, index); y[1] = value; y[2] = index;",
        np.float32([*[x.values[find(x.values[:64])]] * 2, find(x.values[:64])]),
    )

# Rearrangement.
TABLE.add(
    "uint16_t",
    f"asc_brcb(y, {shorts.pointer}, 2, 17, 2);",
    TABLE.scattered(strided(np.arange(128), 16, 2, 17), np.repeat(shorts.values[:16], 16)),
)
picks = RANDOM.integers(0, 48, 128)
offsets, block_offsets = (TABLE.place(np.uint32(picks * unit), "uint32_t") for unit in (4, 32))
TABLE.add("float", f"asc_gather(y, {x.pointer}, {offsets}, 100);", x.values[picks[:100]])
TABLE.add(
    "float",
    f"asc_gather(y, {x.pointer}, {offsets}, 9, 2);",
    TABLE.scattered(strided(np.arange(64), 8, 1, 9), x.values[picks]),
)
TABLE.add(
    "uint16_t",
    f"asc_gather_datablock(y, {shorts.pointer}, {block_offsets}, 17, 2, 2);",
    TABLE.scattered(strided(np.arange(128), 16, 2, 17), shorts.values.reshape(-1, 16)[picks[:16]].ravel()),
)
for arguments, kept in (
    (f"asc_reduce(y, {shorts.pointer}, {PATTERN}, 200", shorts.values[:200][BITS[:200]]),
    (f"asc_reduce(y, {shorts.pointer}, {PATTERN}, 2, 1, 2, 9, 0", shorts.values[np.r_[1:128:2, 145:272:2]]),
    (
        f"asc_squeeze(y, {shorts.pointer}, {PATTERN}, 2, 1, 1, 1, 8, 9, 1",
        shorts.values[np.r_[:128, 144:272]][BITS[np.r_[:128, 256:384]]],
    ),
):
    TABLE.add("uint16_t", f"{arguments}); asc_sync(); y[asc_get_rsvd_count()] = 77;", np.r_[kept, np.uint16(77)])


def add_shared_cases(table):
    """The calls on UB that architecture 3510 has too."""
    data = np.random.default_rng(1).permutation(1024).astype(np.uint16)
    pointer = table.place(data, "uint16_t")
    table.add("uint16_t", f"asc_transpose(y, {pointer});", data[:256].reshape(16, 16).T)
    lists = (
        "for (int i = 0; i < 4; ++i) { __ubuf__ uint16_t* blocks[8];"
        f"for (int j = 0; j < 8; ++j) blocks[j] = (i < 2 ? (__ubuf__ uint16_t*)y : {pointer}) + i % 2 * 128 + 16 * j;"
        "asc_set_va_reg(ub_addr8_t(VA0 + i), blocks); }"
    )
    table.add(
        "uint16_t",
        f"{lists} asc_transto5hd_b16(VA0, VA2, 2, 16, 32);",
        np.r_[data[:256].reshape(16, 16).T, data[512:768].reshape(16, 16).T],
    )
    table.add("uint32_t", f"{lists} asc_transto5hd_b32(VA0, VA2, 1, 0, 0);", data.view("u4")[:128].reshape(16, 8).T)
    table.add(
        "uint8_t",
        f"{lists} asc_transto5hd_b8(VA0, VA2, 1, 0, 0, true, false);",
        table.scattered(np.arange(512).reshape(16, 32)[:, 16:], data.view("u1")[:512].reshape(16, 32)[:, :16].T),
    )

    scores, indices = np.float32(data[:128]), np.arange(128, dtype=np.uint32)
    pairs = np.c_[scores.view(np.uint32), indices]
    order = (np.argsort(-scores.reshape(4, 32)) + np.arange(0, 128, 32)[:, None]).reshape(4, 32)
    code = f"asc_bitsort(y, {table.place(scores, 'float')}, {table.place(indices, 'uint32_t')}, 4);"
    table.add("float", code, pairs[order])
    sorted_ = table.place(pairs[order], "float")
    lists = f"__ubuf__ float* lists[4]; for (int i = 0; i < 4; ++i) lists[i] = {sorted_} + 64 * i;"
    taken = np.r_[order[0, :5], order[1, :9], order[2, :20]]
    merged = taken[np.argsort(-scores[taken])]
    table.add("float", f"{lists} asc_mrgsort4(y, lists, 1, 5, 9, 20, 0, false, 7);", pairs[merged])
    return lists, pairs, merged


lists, pairs, merged = add_shared_cases(TABLE)
# The merge stops with the last element of whichever list ends first.
merged = merged[: 1 + min(np.flatnonzero(merged // 32 == i)[-1] for i in range(3))]
TABLE.add(
    "float",
    f"{lists} asc_mrgsort4_sync(y, lists, 1, 5, 9, 20, 0, true, 7); uint16_t counts[4]; asc_get_vms4_sr(counts);"
    f"for (int i = 0; i < 4; ++i) ((__ubuf__ uint32_t*)y)[{2 * len(merged)} + i] = counts[i];",
    np.r_[pairs[merged].ravel(), np.bincount(merged // 32, minlength=4).astype(np.uint32)],
)

NEWEST = Table("atlas-350", "__aicore__", 1280, ending="asc_sync();")
add_shared_cases(NEWEST)
