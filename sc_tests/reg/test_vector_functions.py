"""Vector functions as jobs of the vector pipe: their faults, their footprint and their time."""

import numpy as np
import pytest
from harness import CASES
from reg_program import Program

DECLARE = "float* p = (float*)ub; RegTensor<float> a, b; UnalignReg u; MaskReg all = CreateMask<float>();"


def test_misuse_is_reported_at_its_line_and_correct_code_is_not(sim):
    program, expected = Program(), []
    for rule, code in [
        ("alignment", "LoadAlign(a, p + 4);"),
        ("alignment", "StoreAlign(p + 1, a, all);"),
        ("alignment", "RegTensor<uint32_t> i; Duplicate(i, 16); GatherB(a, p, i, all);"),
        ("bounds", "LoadAlign(a, p + 65536 - 8);"),
        ("bounds", "StoreAlign(p - 8, a, all);"),
        ("bounds", "RegTensor<uint32_t> i; Duplicate(i, 1 << 20); Gather(a, p, i, all);"),
        ("bounds", "float host[64]; LoadAlign(a, host);"),
        ("parameter", "LoadUnAlign(a, u, p + 3);"),
        ("parameter", "StoreUnAlign(p, a, u, 11);"),
        ("parameter", "Store(p, a, 65);"),
        ("unsupported", "Adds(tensor, tensor, 1, 8);"),
        ("local-mem-bar", "Duplicate(tensor, 1.0f, 8); LoadAlign(a, p);"),
        ("local-mem-bar", "StoreAlign(p, a, all); p[64] = tensor.GetValue(3);"),
        # The load's lanes beyond the mask lie in what the store wrote, but nothing uses them.
        (
            None,
            "uint32_t n = 40; MaskReg m = UpdateMask<float>(n); StoreAlign(p + 40, b, m); "
            "LoadAlign(a, p); Exp(a, a, all); StoreAlign(p + 128, a, m);",
        ),
        *(
            (rule, f"RegTensor<uint32_t> i; StoreAlign(p + 32, b, all); LoadAlign(i, (uint32_t*)p); {use}")
            for rule, use in [
                (None, "MaskGenWithRegTensor<uint32_t, 15>(all, i);"),
                ("local-mem-bar", "MaskGenWithRegTensor<uint32_t, 16>(all, i);"),
                (None, "RegTensor<uint64_t> w; UnPack<uint64_t, uint32_t, HighLowPart::LOWEST>(w, i);"),
            ]
        ),
        (None, "Duplicate(a, 1 / p[0]); StoreAlign(p, a, all);"),
        (None, "for (uint16_t i = 0; i < 3; ++i) { RegTensor<float> r; Duplicate(r, i); StoreAlign(p, r, all); }"),
        (None, "StoreAlign(p + (1 << 20), a, CreateMask<float, MaskPattern::ALLF>());"),
    ]:
        _, line = program.function([DECLARE + "LocalTensor<float> tensor = *whole;" * ("tensor" in code), code])
        expected += [(rule, line)] if rule else []
    program.lines[program.lines.index("using namespace AscendC::Reg;")] += " LocalTensor<float>* whole;"
    program.calls.insert(0, "LocalTensor<float> floats = local.ReinterpretCast<float>(); whole = &floats;")
    program.calls.append("PipeBarrier<PIPE_ALL>();")
    result, _ = program.run(sim, np.ones(256, np.float32), "--keep-going")
    assert [(fault["rule"], fault["line"]) for fault in result.faults] == expected, result.stderr


def test_the_bytes_that_a_function_touches_are_checked_against_other_pipes(sim):
    program = Program()
    program.function([DECLARE, "uint32_t n = 40; StoreAlign(p + 64, a, UpdateMask<float>(n));"])
    program.calls.append("DataCopy(gm, local[FIRST], 32);")
    assert program.run(sim, np.ones(256, np.float32), "-DFIRST=416")[0].faults == []
    (fault,) = program.run(sim, np.ones(256, np.float32), "-DFIRST=384")[0].faults
    assert fault["rule"] == "race" and "vector function" in fault["message"]


def test_a_library_function_is_checked_and_synchronised_by_its_tensors(sim):
    program = Program()
    program.calls += [
        "auto x = local.ReinterpretCast<float>();",
        # A whole register from here would end beyond UB.
        "LocalTensor<float> last(TPosition::VECCALC, 256 * 1024 - 96, 24);",
        "Sigmoid(last, x, local[512], 20); x.SetValue(0, last.GetValue(19));",
        "if (bytes > 1024) Sigmoid(x, LocalTensor<float>(TPosition::VECCALC, 512, 8), local[768], 16);",
    ]
    x = np.linspace(-2, 2, 256, dtype=np.float32)
    result, image = program.run(sim, x)
    assert result.status == 0 and not result.faults, result.stderr
    assert image[0] == pytest.approx(1 / (1 + np.exp(-x[19])))
    (fault,) = program.run(sim, np.tile(x, 2))[0].faults
    assert fault["rule"] == "bounds" and "its tensor is UB 0x200..0x21f" in fault["message"]


@pytest.mark.parametrize(
    ("rule", "loop"),
    [("deadlock", "while (*(volatile int*)ub == 0) {}"), ("limit", "for (int i = 0; ub; ++i) Duplicate(a, i);")],
)
def test_a_function_that_never_ends_is_stopped(sim, rule, loop):
    program = Program()
    program.function([DECLARE, loop])
    result, _ = program.run(sim, np.zeros(64, np.int32), "--max-cycles", "100000" if rule == "limit" else "10000000")
    assert (result.status, result.faults[0]["rule"]) == (3, rule)


def test_other_products_lack_the_reg_api(sim):
    for platform in ("atlas-training", "atlas-inference", "atlas-inference-vector", "atlas-200i-a2", "atlas-a3"):
        faults = sim.run(CASES / "local_mem_bar_store_to_store.asc", "-p", platform).faults
        (fault,) = [fault for fault in faults if fault["severity"] == "error"]
        assert fault["rule"] == "unsupported" and "available on atlas-350" in fault["message"]


class TestTime:
    """Cycles per turn of a loop, from two lengths of it, against what the platform's figures give by hand."""

    LOOPS = {
        "independent": "Add(b, a, a, all); Add(b, a, a, all); Add(b, a, a, all); Add(b, a, a, all);",
        "chain": "Add(a, a, a, all);",
        "exp": "Exp(b, a, all);",
        "reduce": "Reduce(b, a, all); Reduce(b, a, all);",
        "two banks": "LoadAlign(a, p); LoadAlign(b, p + 64); LoadAlign(a, p); LoadAlign(b, p + 64);",
        "one bank": "LoadAlign(a, p); LoadAlign(b, p + 128); LoadAlign(a, p); LoadAlign(b, p + 128);",
        "writes": "LoadAlign(a, p); LoadAlign(b, p + 64); Add(a, a, a, all); Add(b, b, b, all);",
        "inner": "for (uint16_t j = 0; j < 2 + turns / 4000; ++j) LoadAlign(a, p + j * 64);",
        "divide": "auto& q = (RegTensor<int64_t>&)a; Div(q, q, q, all);",
        "strided": "StoreAlign<float, DataCopyMode::DATA_BLOCK_COPY>(p, a, 8, all);",
        "barrier": "LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>(); LoadAlign(a, p); StoreAlign(p, a, all);",
    }

    def per_turn(self, sim, *settings):
        program = Program()
        program.add("__simd_vf__ void Loop(__ubuf__ uint8_t* ub, int which, uint16_t turns) {" + DECLARE)
        for index, loop in enumerate(self.LOOPS.values()):
            program.add(f"if (which == {index}) for (uint16_t i = 0; i < turns; ++i) {{ {loop} }}")
        program.add("}")
        program.calls.append(
            f"for (int i = 0; i < {2 * len(self.LOOPS)}; ++i) {{ const uint64_t start = ascsim::port::cycle();"
            "asc_vf_call<Loop>(ub + 1024, i / 2, i % 2 ? 1200 : 200); PipeBarrier<PIPE_ALL>();"
            "((uint32_t*)ub)[i] = ascsim::port::cycle() - start; }"
        )
        options = [f"--set=vector_function.{setting}" for setting in ("scalar_cycles_per_operation=0", *settings)]
        result, image = program.run(sim, np.zeros(1024, np.int32), *options)
        assert result.status == 0, result.stderr
        return {name: round((image[2 * i + 1] - image[2 * i]) / 1000, 1) for i, name in enumerate(self.LOOPS)}

    def test_ports_dependences_banks_and_barriers(self, sim):
        figures = ["simple_latency_cycles=7", "forwarding_cycles=3", "barrier_cycles=4"]
        figures += ["load_latency_cycles=9", "store_latency_cycles=9"]
        base = {
            "independent": 2,
            "chain": 4,
            "exp": 2,
            "reduce": 2,
            "two banks": 2,
            "one bank": 4,
            "writes": 2,
            "inner": 4 + 2,
            "divide": 16 - 3 + (112 + 4 - 1) * 4,
            "strided": 8,
            "barrier": 19,
        }
        assert self.per_turn(sim, *figures) == base
        narrow = self.per_turn(sim, *figures, "execute_ports=1", "load_ports=1", "forwarding_cycles=0")
        slower = {"independent": 4, "chain": 7, "exp": 4, "two banks": 4, "barrier": 22, "divide": 16 + 115 * 7}
        assert narrow == base | slower
        assert self.per_turn(sim, *figures, "register_write_ports=1")["writes"] == 4
        assert self.per_turn(sim, *figures, "dispatch_width=1")["independent"] == 4

    def test_a_call_of_the_memory_api_takes_as_long_as_a_function(self, sim):
        program = Program()
        program.calls.append("LocalTensor<float> x(TPosition::VECCALC, 1024, 4096); Duplicate(x, 0.0f, 4096);")
        for index, call in enumerate(["Adds(x, x, 1.0f, 4096)", "Exp(x, x, 4096)"]):
            program.calls.append(
                "for (int calls : {10, 20}) { PipeBarrier<PIPE_ALL>(); const uint64_t start = ascsim::port::cycle();"
                f"for (int i = 0; i < calls; ++i) {call}; PipeBarrier<PIPE_ALL>();"
                f"((uint32_t*)ub)[{2 * index} + calls / 20] = ascsim::port::cycle() - start; }}"
            )
        figures = ["vector.startup_cycles=19", "vector.latency_cycles=12", "vector_function.simple_latency_cycles=7"]
        figures += ["vector_function.transcendental_latency_cycles=16", "vector.fuses_calls=false"]
        figures += ["vector.loop_cycles_per_repeat=1"]
        _, image = program.run(sim, np.zeros(256, np.int32), *(f"--set={figure}" for figure in figures))
        # In place, each of the 64 repeats has a cycle of UB; Exp has two, as both ports share its four.
        assert np.round((image[1:4:2] - image[0:4:2]) / 10).tolist() == [19 + 64 + 12, 19 + 128 + 12 + 16 - 7]
