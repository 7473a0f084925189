"""The rule `local-mem-bar`: the documented example, every pair against every hazard, and random functions."""

import itertools
import random
import re
from dataclasses import dataclass

import numpy as np
from reg_program import Program

ACCESSES = ["VEC_STORE", "VEC_LOAD", "SCALAR_STORE", "SCALAR_LOAD"]
MEM_TYPES = [*ACCESSES, "VEC_ALL", "SCALAR_ALL"]
PAIRS = [
    ("VEC_STORE", "VEC_LOAD"),
    ("VEC_LOAD", "VEC_STORE"),
    ("VEC_STORE", "VEC_STORE"),
    ("VEC_STORE", "SCALAR_LOAD"),
    ("VEC_STORE", "SCALAR_STORE"),
    ("VEC_LOAD", "SCALAR_STORE"),
    ("SCALAR_STORE", "VEC_LOAD"),
    ("SCALAR_STORE", "VEC_STORE"),
    ("SCALAR_LOAD", "VEC_STORE"),
    ("VEC_ALL", "VEC_ALL"),
    ("VEC_ALL", "SCALAR_ALL"),
    ("SCALAR_ALL", "VEC_ALL"),
]
HAZARDS = PAIRS[:9]
DECLARE = (
    "int32_t* p = (int32_t*)ub; volatile int32_t* s = p; "
    "RegTensor<int32_t> r0, r1, r2, r3; MaskReg all = CreateMask<int32_t>();"
)


def barrier(pair):
    return f"LocalMemBar<MemType::{pair[0]}, MemType::{pair[1]}>()"


def covers(mem_type, access):
    return mem_type in (access, access.split("_")[0] + "_ALL")


def test_running_sum_needs_its_barrier_and_pays_for_it(sim):
    program = Program()
    program.add(
        "template <typename T> __simd_vf__ inline void AddVF(__ubuf__ T* dst, __ubuf__ T* src0, __ubuf__ T* src1,"
    )
    program.add("uint32_t count, uint32_t lanes, uint16_t repeats) { RegTensor<T> a, b, sum; MaskReg mask;")
    program.add("for (uint16_t i = 0; i < repeats; i++) { mask = UpdateMask<T>(count);")
    program.add(f"if (BARRIER) {barrier(PAIRS[0])};")
    load = program.add("LoadAlign(a, src0);")
    program.add("LoadAlign(b, src1 + i * lanes); Add(sum, a, b, mask);")
    store = program.add("StoreAlign(dst, sum, mask); } }")
    program.calls.append("asc_vf_call<AddVF<float>>((float*)ub, (float*)ub, (float*)ub + 64, 16 * 64, 64, 16);")
    rows = np.random.default_rng(1).integers(1, 99, (17, 64)).astype(np.float32)

    ordered, image = program.run(sim, rows, "-DBARRIER=1")
    assert (ordered.status, ordered.faults) == (0, [])
    assert (image[:64] == rows.sum(0)).all()

    reported, _ = program.run(sim, rows, "-DBARRIER=0")
    (fault,) = reported.faults
    assert (reported.status, fault["rule"], fault["line"], fault["related"][0]["line"]) == (
        3,
        "local-mem-bar",
        load,
        store,
    )
    assert barrier(PAIRS[0]) in fault["fix"]

    unchecked, image = program.run(sim, rows, "-DBARRIER=0", "--no-check")
    assert unchecked.status == 0 and unchecked.cycles < ordered.cycles
    # The last load ran ahead of some stores, so the sum lacks their rows.
    assert (image[:64] < rows.sum(0)).all() and (image[:64] >= rows[0] + rows[-1]).all()


def test_each_valid_pair_against_each_hazard(sim):
    def access(kind, register):
        return {
            "VEC_STORE": f"StoreAlign(p, {register}, all);",
            "VEC_LOAD": f"LoadAlign({register}, p);",
            "SCALAR_STORE": "s[5] = 1;",
            "SCALAR_LOAD": "s[5];",
        }[kind]

    program, expected = Program(), set()
    for pair in [None, *PAIRS]:
        for hazard in itertools.product(ACCESSES, repeat=2):
            between = barrier(pair) + ";" if pair else ""
            _, first, _, second = program.function([DECLARE, access(hazard[0], "r0"), between, access(hazard[1], "r1")])
            if hazard in HAZARDS and not (pair and all(map(covers, pair, hazard))):
                expected.add((second, first, f"insert {barrier(hazard)} between them"))
    result, _ = program.run(sim, np.zeros(64, np.int32), "--keep-going")
    assert {(fault["rule"], fault["severity"]) for fault in result.faults} == {("local-mem-bar", "error")}, (
        result.stderr
    )
    assert {(fault["line"], fault["related"][0]["line"], fault["fix"]) for fault in result.faults} == expected


def test_a_hazard_beyond_any_window_is_a_warning(sim):
    program = Program()
    for between in (1000, 1100):
        loop = f"for (uint16_t i = 0; i < {between}; ++i) Add(r2, r3, r3, all);"
        program.function([DECLARE, "StoreAlign(p, r0, all);", loop, "LoadAlign(r1, p);"])
    result, _ = program.run(sim, np.zeros(64, np.int32), "--keep-going")
    assert [fault["severity"] for fault in result.faults] == ["error", "warning"]


def test_each_other_pair_is_refused_when_compiled(sim):
    invalid = [pair for pair in itertools.product(MEM_TYPES, repeat=2) if pair not in PAIRS]
    for pairs in (invalid[:12], invalid[12:]):  # clang stops at 20 errors
        program = Program()
        lines = program.function([barrier(pair) + ";" for pair in pairs])
        result, _ = program.run(sim, np.zeros(64, np.int32))
        assert result.status == 3, result.stderr
        assert [(fault["rule"], fault["line"]) for fault in result.faults] == [
            ("local-mem-bar", line) for line in lines
        ]
        assert re.findall(r"<(\w+), (\w+)>", result.faults[0]["fix"]) == PAIRS


@dataclass
class Step:
    kind: str  # a MemType, "ADD" or "BARRIER"
    register: int = 0
    at: int = 0
    lanes: int = 64
    sources: tuple = ()
    pair: tuple = ()

    def code(self):
        return {
            "VEC_LOAD": f"LoadAlign(r{self.register}, p + {self.at});",
            "VEC_STORE": f"StoreAlign(p + {self.at}, r{self.register}, {'all' if self.lanes == 64 else 'head'});",
            "SCALAR_LOAD": f"s[{self.at}];",
            "SCALAR_STORE": f"s[{self.at}] = {self.at};",
            "ADD": f"Add(r{self.register}, {', '.join(f'r{source}' for source in self.sources)}, all);",
            "BARRIER": self.pair and barrier(self.pair) + ";",
        }[self.kind]


def random_step(generator):
    kind = generator.choices([*ACCESSES, "ADD", "BARRIER"], [5, 5, 1, 1, 4, 6])[0]
    register, at = generator.randrange(3), generator.choice([0, 16, 64, 104, 192])
    if kind == "BARRIER":
        return Step(kind, pair=generator.choice(PAIRS[:3] + PAIRS))
    if kind == "ADD":
        return Step(kind, register, sources=(generator.randrange(3), generator.randrange(3)))
    if kind == "VEC_STORE":
        return Step(kind, register, at, generator.choice([64, 16]), (register,))
    return Step(kind, register, at, 64 if kind == "VEC_LOAD" else 1)


def first_hazard(steps):
    """By brute force: the first step that conflicts with earlier ones that no path leads from, and those steps."""

    def producer(index, register):
        writers = [i for i in range(index) if steps[i].kind in ("VEC_LOAD", "ADD") and steps[i].register == register]
        return writers[-1] if writers else None

    def feeds(i, j):
        return any(producer(j, source) == i for source in steps[j].sources)

    def used_lanes(i):
        if steps[i].kind not in ("VEC_LOAD", "ADD"):
            return steps[i].lanes
        return max((used_lanes(j) for j in range(i + 1, len(steps)) if feeds(i, j)), default=64)

    def ordered(i, j):
        a, b = steps[i], steps[j]
        vector = a.kind.startswith("VEC") and b.kind.startswith("VEC")
        return (
            feeds(i, j)
            or (a.kind.startswith("SCALAR") and b.kind.startswith("SCALAR"))
            or (vector and a.register == b.register and (a.kind, b.kind) != ("VEC_STORE", "VEC_LOAD"))
            or any(step.pair and all(map(covers, step.pair, (a.kind, b.kind))) for step in steps[i:j])
        )

    def touched(i):
        return set(range(steps[i].at, steps[i].at + used_lanes(i)))

    before = []
    for j, step in enumerate(steps):
        before.append({k for i in range(j) if ordered(i, j) for k in before[i] | {i}})
        unordered = [
            i
            for i in range(j)
            if (steps[i].kind, step.kind) in HAZARDS and i not in before[j] and touched(i) & touched(j)
        ]
        if unordered:
            return j, unordered
    return None


def in_order(steps, memory):
    memory, registers = memory.copy(), np.zeros((3, 64), np.int32)
    for step in steps:
        if step.kind == "VEC_LOAD":
            registers[step.register] = memory[step.at : step.at + 64]
        elif step.kind == "VEC_STORE":
            memory[step.at : step.at + step.lanes] = registers[step.register, : step.lanes]
        elif step.kind == "SCALAR_STORE":
            memory[step.at] = step.at
        elif step.kind == "ADD":
            registers[step.register] = registers[list(step.sources)].sum(0)
    return memory


def test_random_functions_agree_with_an_oracle(sim):
    generator = random.Random(4)
    program, functions = Program(), []
    for index in range(100):
        # Most random steps are a hazard, so each function keeps only the harmless ones, and half end with any step.
        steps = []
        while len(steps) < 12:
            candidate = [*steps, random_step(generator)]
            hazard = first_hazard(candidate)
            if (hazard is not None) == (len(candidate) == 12 and index % 2 == 1) or generator.random() < 0.01:
                steps = candidate
        head = "MaskReg head = CreateMask<int32_t, MaskPattern::VL16>();"
        functions.append(
            (steps, program.function([DECLARE + head, *(step.code() for step in steps)], 1024 * index)[1:])
        )
    memory = np.random.default_rng(4).integers(0, 1000, (len(functions), 256), np.int32)
    result, image = program.run(sim, memory, "--keep-going")
    assert image is not None, result.stderr

    outcomes = set()
    for (steps, lines), before, after in zip(functions, memory, image.reshape(memory.shape), strict=True):
        faults = [fault for fault in result.faults if fault["line"] in lines]
        hazard = first_hazard(steps)
        listing = "\n".join(step.code() for step in steps)
        assert bool(faults) == bool(hazard), listing
        if hazard:
            later, earlier = lines.index(faults[0]["line"]), lines.index(faults[0]["related"][0]["line"])
            assert later == hazard[0] and earlier in hazard[1], listing
            kinds = (steps[earlier].kind, steps[later].kind)
            one_register = kinds == PAIRS[0] and steps[earlier].register == steps[later].register
            assert faults[0]["severity"] == ("warning" if one_register else "error"), listing
        # Whatever draws no error must also compute what it says.
        if all(fault["severity"] == "warning" for fault in faults):
            assert (after == in_order(steps, before)).all(), listing
        outcomes.add(faults[0]["severity"] if faults else "clean")
    assert outcomes == {"clean", "warning", "error"}
