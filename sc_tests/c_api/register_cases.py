"""The calls inside vector functions, on seeded data and masks, with what numpy makes of them."""

import operator
import re

import numpy as np
from c_api.case_table import Table
from c_api.number_formats import FORMATS, ROUNDINGS, sample, whole

# With bit 60 clear, each conversion's name says whether it saturates.
SETUP = "asc_set_ctrl(asc_clear_nthbit(asc_get_ctrl(), 60)); asc_set_vector_mask(0, 0x0202020202020202);"
TABLE = Table("atlas-350", "__simd_vf__", 768, SETUP)
RANDOM = np.random.default_rng(28)
BITS = RANDOM.integers(0, 2, 512).astype(bool)
MASKS = TABLE.place(np.packbits(BITS, bitorder="little"), "uint8_t")
M, N = BITS[:256], BITS[256:]


class Operands:
    """The memory x, the registers a, b and c at its start, and the lanes that the mask m enables."""

    def __init__(self, name, dtype):
        count = 1280 // np.dtype(dtype).itemsize
        few_digits = RANDOM.integers(1, 24, count) * RANDOM.choice([-0.25, 0.25], count)
        self.x = RANDOM.integers(0, 256, 1280, np.uint8).view(dtype) if "int" in name else few_digits.astype(dtype)
        self.pointer = TABLE.place(self.x, name)
        self.a, self.b, self.c = self.x.reshape(5, -1)[:3]
        self.n = len(self.a)
        self.m = M[:: self.x.itemsize]

    def masked(self, values, others=0):
        return np.where(self.m, values, others).astype(self.x.dtype)


OPERANDS = {
    "half": Operands("half", np.float16),
    "float": Operands("float", np.float32),
    **{f"{u}int{bits}_t": Operands(f"{u}int{bits}_t", f"{u}int{bits}") for u in ("", "u") for bits in (8, 16, 32)},
}


def case(name, code, expect, tolerance=0):
    """`code` leaves its result in d or in the mask k, or stores it to y itself."""
    o = OPERANDS[name]
    words = re.findall(r"\w+", code)
    code += "" if "y" in words else "asc_storealign(y, k);" if "k" in words else "asc_storealign(y, d, all);"
    loads = {
        **{register: f"asc_loadalign({register}, x, {i * o.n});" for i, register in enumerate("abc")},
        "m": f"asc_loadalign(m, {MASKS});",
        "n": f"asc_loadalign(n, {MASKS} + 32);",
        "all": "all = asc_create_mask_b8(PAT_ALL);",
    }
    needed = "".join(load for word, load in loads.items() if word in re.findall(r"\w+", code))
    with np.errstate(all="ignore"):
        start = f"auto* x = {o.pointer}; vector_{name} a, b, c, d; vector_bool k, l, m, n, all;"
        TABLE.add(name, f"{start} {needed} {code}", expect(o), tolerance)


def lanewise(name, code, function, tolerance=0):
    case(name, code, lambda o: o.masked(function(o)), tolerance)


def mask_case(name, code, expect):
    case(name, code, lambda o: np.packbits(expect(o), bitorder="little"))


def lane_bits(lanes):
    return weave(lanes, *[np.zeros_like(lanes)] * (256 // len(lanes) - 1))


def weave(*arrays):
    return np.stack(arrays, 1).ravel()


def padded(values):
    return np.pad(values, (0, 256 // values.itemsize - len(values)))


def wide(values):
    return values.astype(np.float64)


def bits_of(o):
    return np.unpackbits(o.x.view(np.uint8), bitorder="little")


# Arithmetic and logic.
for call, name, function in (
    ("add", "int8_t", np.add),
    ("sub", "half", np.subtract),
    ("mul", "uint32_t", np.multiply),
    ("div", "float", np.divide),
    ("max", "int16_t", np.maximum),
    ("min", "float", np.minimum),
    ("prelu", "half", lambda a, b: np.where(a > 0, a, a * b)),
    ("abs_sub", "float", lambda a, b: abs(a - b)),
    ("and", "uint8_t", np.bitwise_and),
    ("or", "int16_t", np.bitwise_or),
    ("xor", "int32_t", np.bitwise_xor),
):
    lanewise(name, f"asc_{call}(d, a, b, m);", lambda o, f=function: f(o.a, o.b))
for call, name, function in (
    ("abs", "int16_t", abs),
    ("neg", "half", np.negative),
    ("relu", "float", lambda a: np.maximum(a, 0)),
    ("not", "uint16_t", np.invert),
    ("duplicate", "half", lambda a: a[0]),
    ("rint", "float", np.rint),
    ("round", "half", lambda a: whole(a, "rna")),
    ("floor", "float", np.floor),
    ("ceil", "half", np.ceil),
    ("trunc", "float", np.trunc),
):
    lanewise(name, f"asc_{call}(d, a, m);", lambda o, f=function: f(o.a))
for call, function in {"exp": np.exp, "ln": np.log, "sqrt": np.sqrt}.items():
    lanewise("float", f"asc_abs(a, a, all); asc_{call}(d, a, m);", lambda o, f=function: f(wide(abs(o.a))), 2e-7)
for call, name, function in (
    ("add_scalar", "uint8_t", lambda a: a + 3),
    ("mul_scalar", "half", lambda a: a * 3),
    ("max_scalar", "float", lambda a: np.maximum(a, 3)),
    ("min_scalar", "int32_t", lambda a: np.minimum(a, 3)),
    ("leakyrelu", "float", lambda a: np.where(a > 0, a, 3 * a)),
    ("shiftleft_scalar", "uint16_t", lambda a: a << 3),
    ("shiftright_scalar", "int8_t", lambda a: a >> 3),
):
    lanewise(name, f"asc_{call}(d, a, 3, m);", lambda o, f=function: f(o.a))
FIVES = "vector_int16_t s; asc_duplicate_scalar(s, 5);"
lanewise("uint16_t", f"{FIVES} asc_shiftleft(d, a, s, m);", lambda o: o.a << 5)
lanewise("int16_t", f"{FIVES} asc_shiftright(d, a, s, m);", lambda o: o.a >> 5)
lanewise("half", "asc_duplicate_scalar(d, 7, m);", lambda o: 7)
lanewise("half", "d = c; asc_axpy(d, a, 3, m);", lambda o: 3 * o.a + o.c)
lanewise("float", "d = c; asc_madd(d, a, b, m);", lambda o: o.c * o.a + o.b)
lanewise("float", "asc_exp_sub(d, a, b, m);", lambda o: np.exp(wide(o.a - o.b)), 2e-7)
case(
    "half",
    "vector_float r; asc_exp_sub_v2(r, a, b, all); asc_store((__ubuf__ float*)y, r);",
    lambda o: np.exp(np.float32(o.a - o.b))[1::2],
    3e-7,
)
case(
    "float",
    "vector_half r; asc_muls_v2(r, a, 3.0f, all); asc_store((__ubuf__ half*)y, r);",
    lambda o: np.float16(weave(0 * o.a, 3 * o.a)),
)
case("half", "d = c; asc_copy(d, a, m);", lambda o: o.masked(o.a, o.c))
case("float", "asc_abs((vector_float&)d, (vector_float)(vector_int32_t)a, all);", lambda o: abs(o.a))
case("float", "asc_select(d, a, b, m);", lambda o: o.masked(o.a, o.b))
case("int8_t", "asc_arange(d, 100);", lambda o: (np.arange(256) + 100).astype(np.int8))
case("float", "asc_arange_descend(d, -5);", lambda o: np.float32(np.arange(64)[::-1] - 5))
case("int32_t", "asc_mull(d, c, a, b, all); asc_storealign_intlv(y, d, c);", lambda o: np.int64(o.a) * o.b)
for call, function in (("add", np.add), ("sub", np.subtract)):
    case(
        "uint32_t",
        f"asc_loadalign_deintlv(a, b, x); asc_loadalign_deintlv(c, d, x, 128); asc_{call}(k, a, a, c, all);"
        f"asc_{call}c(k, b, b, d, k, all); asc_storealign_intlv(y, a, b);",
        lambda o, f=function: f(*o.x.view(np.uint64)[:128].reshape(2, 64)),
    )

# Comparisons and masks.
for mode in ("eq", "ne", "lt", "le", "gt", "ge"):
    holds = getattr(operator, mode)
    mask_case("half", f"asc_{mode}(k, a, b, m);", lambda o, f=holds: lane_bits(f(o.a, o.b) & o.m))
    mask_case("half", f"asc_{mode}_scalar(k, a, 1.5, m);", lambda o, f=holds: lane_bits(f(o.a, 1.5) & o.m))
for code, bits in {
    "asc_and(k, m, n, all);": M & N,
    "asc_or(k, m, n, all);": M | N,
    "asc_xor(k, m, n, all);": M ^ N,
    "asc_not(k, m, n);": ~M & N,
    "asc_select(k, all, n, m);": M | N,
    "asc_copy(k, m);": M,
    "asc_copy(k, m, n);": M & N,
    "k = asc_create_mask_b8(PAT_M3);": np.arange(256) % 3 == 0,
    "k = asc_create_mask_b16(PAT_VL16);": lane_bits(np.arange(128) < 16),
    "k = asc_create_mask_b32(PAT_H);": lane_bits(np.arange(64) < 32),
    "uint32_t left = 140; k = asc_update_mask_b16(left); k = asc_update_mask_b16(left);": lane_bits(
        np.arange(128) < 12
    ),
    "k = asc_get_mask_spr_b32();": np.repeat(np.arange(64) % 8 == 1, 4),
    "asc_pack_to_low(k, m);": np.r_[M[::2], np.zeros(128, bool)],
    "asc_pack_to_high(k, m);": np.r_[np.zeros(128, bool), M[::2]],
    "asc_unpack_upper(k, m);": lane_bits(M[128:]),
    "asc_intlv_b32(l, k, m, n);": weave(M[128:].reshape(32, 4), N[128:].reshape(32, 4)),
    "asc_deintlv_b16(l, k, m, n);": BITS.reshape(256, 2)[1::2].ravel(),
}.items():
    mask_case("uint8_t", code, lambda o, b=bits: b)
mask_case("uint16_t", "asc_copy(k, a, 3);", lambda o: np.repeat(bits_of(o)[384:512], 2))
mask_case("uint8_t", "asc_loadalign_upsample(k, x + 16);", lambda o: np.repeat(bits_of(o)[128:256], 2))
mask_case("uint8_t", "asc_loadalign_downsample(k, x, 32);", lambda o: bits_of(o)[256:768:2])
mask_case("uint8_t", "asc_loadalign_postupdate(k, x, 64); asc_loadalign(k, x);", lambda o: bits_of(o)[512:768])
mask_case("uint8_t", "asc_storealign_pack(y, m);", lambda o: M[::2])
mask_case("uint8_t", "asc_storealign_postupdate(y, m, 32); asc_storealign(y, n);", lambda o: BITS)
mask_case(
    "uint32_t",
    "vector_store_unalign u; for (int i = 0; i < 5; ++i) asc_storeunalign_postupdate(y, u, m);"
    "asc_storeunalign_post(y, u, 0);",
    lambda o: np.tile(o.m, 5),
)

# Conversions: each rounding, each part, and both ways to overflow.
for pair, (roundings, can_overflow) in {
    "float half": (["ro", *ROUNDINGS], True),
    **dict.fromkeys(["float bfloat16", "float int16", "float int32", "float int64"], (ROUNDINGS, True)),
    **dict.fromkeys(["half int4x2", "half int8", "half uint8", "half int16"], (ROUNDINGS, True)),
    **dict.fromkeys(["bfloat16 half", "bfloat16 int32"], (ROUNDINGS, True)),
    **dict.fromkeys(["float e4m3", "float e5m2"], (["rn"], True)),
    **dict.fromkeys(["float hif8", "half hif8"], (["rna", "rh"], True)),
    **dict.fromkeys(["half bfloat16", "half int32", "bfloat16 e1m2x2", "bfloat16 e2m1x2"], (ROUNDINGS, False)),
    **dict.fromkeys(["int16 half", "int32 float", "int64 float"], (ROUNDINGS, False)),
    **dict.fromkeys(["int16 uint8", "uint16 uint8", "int32 uint8", "int32 int16", "int32 uint16"], ([""], True)),
    **dict.fromkeys(["uint32 uint8", "uint32 int16", "uint32 uint16", "int64 int32"], ([""], True)),
    **dict.fromkeys(["half float", "bfloat16 float", "e1m2x2 bfloat16", "e2m1x2 bfloat16"], ([""], False)),
    **dict.fromkeys(["e4m3 float", "e5m2 float", "hif8 float", "hif8 half", "int16 float"], ([""], False)),
    **dict.fromkeys(["int4x2 int16", "int4x2 half", "int4x2 bfloat16", "int8 half", "uint8 half"], ([""], False)),
    **dict.fromkeys(["int8 int16", "int8 int32", "uint8 uint16", "uint8 uint32", "int16 int32"], ([""], False)),
    **dict.fromkeys(["int16 uint32", "uint16 uint32", "int32 int64"], ([""], False)),
}.items():
    source, target = (FORMATS[word] for word in pair.split())
    # Below 16, the hybrid rounding takes ties away from zero.
    packed, values = sample(source, target, 2048 // source.bits, RANDOM, 15 if "rh" in roundings else np.inf)
    load = f"vector_{source.name} a; asc_loadalign(a, {TABLE.place(packed, source.name)}); vector_{target.name} d;"
    parts = max(source.bits, target.bits) // min(source.bits, target.bits)
    for i in range(max(len(roundings), parts, 1 + can_overflow)):
        rounding, part, saturates = roundings[i % len(roundings)], i % parts, can_overflow and i % 3 != 1
        words = [rounding, "sat" * saturates, f"v{part + 1}" * bool(part)]
        call = "_".join(["asc", pair.replace(" ", "2"), *filter(None, words)])
        taken = values if source.bits >= target.bits else values.reshape(len(packed), -1)[part::parts].ravel()
        rounding = {"": "rn", "rh": "rna"}.get(rounding, rounding)
        result = target.pack(target.round(taken, rounding, saturates or not can_overflow)[0])
        if source.bits > target.bits:
            result = weave(*[result * (j == part) for j in range(parts)])
        code = f"{load} vector_bool all = asc_create_mask_b8(PAT_ALL); {call}(d, a, all); asc_storealign(y, d, all);"
        TABLE.add(target.name, code, result)


# Reduction and rearrangement.
def extremum(o, find):
    index = np.flatnonzero(o.m)[find(o.a[o.m])]
    return padded(np.uint32([o.a.view(np.uint32)[index], index]))


case("float", "asc_reduce_sum(d, a, m);", lambda o: padded(o.a[o.m].sum(keepdims=True)))
case("int16_t", "asc_reduce_sum((vector_int32_t&)d, a, m);", lambda o: padded(np.int32([o.a[o.m].sum()])))
case("float", "asc_reduce_max(d, a, m);", lambda o: extremum(o, np.argmax))
case("int32_t", "asc_reduce_min(d, a, m);", lambda o: extremum(o, np.argmin))
case("half", "asc_reduce_sum_datablock(d, a, m);", lambda o: padded(o.masked(o.a).reshape(8, -1).sum(1)))
case("uint16_t", "asc_reduce_max_datablock(d, a, m);", lambda o: padded(o.masked(o.a).reshape(8, -1).max(1)))
case("half", "asc_reduce_min_datablock(d, a, m);", lambda o: padded(o.masked(o.a, np.inf).reshape(8, -1).min(1)))
case("float", "asc_pair_reduce_sum(d, a, m);", lambda o: padded(o.masked(o.a).reshape(-1, 2).sum(1)))
case("uint8_t", "asc_squeeze(d, a, m);", lambda o: padded(o.a[o.m]))
case("int16_t", "asc_unsqueeze(d, m);", lambda o: np.int16(np.cumsum(o.m) - o.m))
case("uint16_t", "asc_gather(d, a, b);", lambda o: o.a[o.b % 128])
case("uint8_t", "asc_intlv(c, d, a, b);", lambda o: weave(o.a, o.b)[o.n :])
case("float", "asc_deintlv(c, d, a, b);", lambda o: np.r_[o.a, o.b][1::2])
for call, order in (("pack_to_low", 1), ("pack", 1), ("pack_to_high", -1), ("pack_v2", -1)):
    case("uint32_t", f"asc_{call}((vector_uint16_t&)d, a);", lambda o, s=order: np.uint16([o.a, 0 * o.a][::s]))
case("int8_t", "asc_unpack_lower((vector_int16_t&)d, a);", lambda o: np.int16(o.a[:128]))
case("uint16_t", "asc_unpack_upper((vector_uint32_t&)d, a);", lambda o: np.uint32(o.a[64:]))
for kind, function in (("frequency", np.asarray), ("cumulative", np.cumsum)):
    for half in (0, 1):
        case(
            "uint8_t",
            f"asc_{kind}_histogram_bin{half}((vector_uint16_t&)b, a, m); d = b;",
            lambda o, i=half, f=function: (
                o.b.view(np.uint16) + np.uint16(f(np.bincount(o.a[o.m], minlength=256)).reshape(2, -1)[i])
            ),
        )

# Loads and stores, with an offset and by a pointer that moves on.
for modes, name, function in (
    ([""], "int32_t", lambda x: x[:64]),
    (["_brc_elem", "_brc"], "float", lambda x: np.repeat(x[0], 64)),
    (["_brc_datablock", "_brc_v2"], "float", lambda x: np.tile(x[:8], 8)),
    (["_brc_elem2datablock", "_brc_v3"], "half", lambda x: np.repeat(x[:8], 16)),
    (["_upsample"], "half", lambda x: np.repeat(x[:64], 2)),
    (["_downsample"], "uint8_t", lambda x: x[:512:2]),
    (["_unpack"], "uint16_t", lambda x: np.uint32(x[:64])),
    (["_unpack4", "_unpack_v2"], "uint8_t", lambda x: np.uint32(x[:64])),
):
    for mode in modes:
        case(name, f"asc_loadalign{mode}(d, x, 32);", lambda o, f=function: f(o.x[32:]))
    case(name, f"asc_loadalign{modes[0]}_postupdate(d, x, 64);" * 2, lambda o, f=function: f(o.x[64:]))
case("half", "asc_loadalign_deintlv_postupdate(c, d, x, 16);" * 2, lambda o: o.x[17:272:2])
for mode, name, dtype in (("", "half", np.float16), ("_pack", "uint16_t", "u1"), ("_pack_quarter", "int32_t", "u1")):
    o = OPERANDS[name]
    places, scale = np.flatnonzero(o.m), o.x.itemsize // np.dtype(dtype).itemsize
    case(
        name,
        f"asc_storealign{mode}_postupdate(y, a, 128, m); asc_storealign{mode}(y, b, 16, m);",
        lambda o, p=places, s=scale, t=dtype: TABLE.scattered(
            np.r_[p, p + 144 * s], np.r_[o.a, o.b][np.r_[p, p + o.n]].astype(t)
        ),
    )
case(
    "half",
    "asc_storealign_1st_postupdate(y, a, 3); asc_storealign_1st(y, b, 2);",
    lambda o: TABLE.scattered([0, 5], o.x[[0, 128]]),
)
case("float", "asc_loadalign(d, x, 2, 3, all);", lambda o: o.x.reshape(-1, 8)[3:19:2])
case("float", "asc_loadalign_postupdate(d, x, 2, 3, all);" * 2, lambda o: o.x.reshape(-1, 8)[3:19:2])
case(
    "float",
    "asc_storealign_postupdate(y, a, 3, 1, all); asc_storealign(y, b, 3, 1, all);",
    lambda o: TABLE.scattered(np.arange(192).reshape(8, 3, 8)[:, ::2], np.stack(o.x[:128].reshape(2, 8, 8), 1)),
)
for call in ("asc_update_addr_reg_b32", "asc_create_iter_reg_b32"):
    case(
        "float",
        "for (uint16_t i = 0; i < 2; ++i) for (uint16_t j = 0; j < 3; ++j) {"
        f"asc_loadalign(d, x, {call}(16, 64)); asc_storealign_1st(y, d, {call}(3, 1)); }}",
        lambda o: o.x[[0, 64, 128, 16, 80, 144]],
    )
case("half", "asc_load(d, x + 5); asc_store(y + 3, d, 50);", lambda o: TABLE.scattered(np.arange(3, 53), o.x[5:55]))
case(
    "uint16_t",
    "vector_load_unalign v; vector_store_unalign u; x += 3; y += 1; asc_loadunalign_pre(v, x);"
    "for (int i = 0; i < 2; ++i) { asc_loadunalign_postupdate(d, v, x, 90); asc_storeunalign_postupdate(y, u, d, 90); }"
    "asc_storeunalign_post_postupdate(y, u, 0);",
    lambda o: TABLE.scattered(np.arange(1, 181), o.x[3:183]),
)
case(
    "float",
    "vector_load_unalign v; vector_store_unalign u; asc_loadunalign_pre(v, x + 3); asc_loadunalign(d, v, x + 3);"
    "auto* to = y + 2; asc_storeunalign(to, u, d, 41); asc_storeunalign_post(to, u, 41);",
    lambda o: TABLE.scattered(np.arange(2, 43), o.x[3:44]),
)
case(
    "half",
    "vector_store_unalign u; asc_clear_ar_spr(); asc_squeeze_with_status(d, a, m);"
    "asc_storeunalign_postupdate(y, u, d); asc_squeeze_v2(d, b, m); asc_storeunalign_postupdate(y, u, d);"
    f"asc_storeunalign_post(y, u, {2 * OPERANDS['half'].m.sum()});",
    lambda o: np.r_[o.a[o.m], o.b[o.m]],
)
EVEN = "vector_int{0}_t s; auto& i = (vector_uint{0}_t&)s; asc_arange(s, 0); asc_mul_scalar(s, s, {1}, all);"
case("float", EVEN.format(32, 2) + "asc_gather(d, x, i, m);", lambda o: o.masked(o.x[:128:2]))
case(
    "int8_t",
    EVEN.format(16, 2) + "asc_gather((vector_int16_t&)d, x, i, all);",
    lambda o: np.uint16(o.x[:256:2].view(np.uint8)),
)
case("half", EVEN.format(32, 2) + "asc_gather(d, x, i, all);", lambda o: weave(o.a[::2], np.zeros(64, np.float16)))
case("float", EVEN.format(32, 64) + "asc_gather_datablock(d, x, i);", lambda o: o.x.reshape(-1, 8)[:16:2])
for operands in ("y, a", "a, y"):
    case(
        "half",
        EVEN.format(16, 2) + f"asc_scatter({operands}, i, m);",
        lambda o: TABLE.scattered(2 * np.flatnonzero(o.m), o.a[o.m]),
    )
case(
    "float",
    "asc_storealign(y, a, all); asc_mem_bar(VST_VLD); asc_loadalign_brc_elem(d, y + 9); asc_storealign(y, d, 64, all);",
    lambda o: np.r_[o.a, np.repeat(o.a[9], 64)],
)
