"""Whole networks as kernels. With data, each layer compares itself with a plain reference, under the checker."""

import csv
import json
import random
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from harness import ASCSIM, BUILD, EXAMPLES

LLAMA = EXAMPLES / "workloads" / "llama-3-8b.json"
PLATFORMS = "atlas-a2", "atlas-350"
TINY = {
    "model_type": "llama",
    "num_hidden_layers": 3,
    "hidden_size": 96,
    "num_attention_heads": 6,
    "num_key_value_heads": 2,
    "intermediate_size": 200,
    "vocab_size": 333,
}
GPT2 = {"model_type": "gpt2", "n_layer": 2, "n_embd": 160, "n_head": 2, "vocab_size": 101}
EXPERTS = {"num_experts": 5, "num_experts_per_tok": 2, "moe_intermediate_size": 72}
SMALL = [
    "ub.size_bytes=32KiB",
    "l1.size_bytes=32KiB",
    "l0a.size_bytes=4KiB",
    "l0b.size_bytes=4KiB",
    "l0c.size_bytes=8KiB",
]
GEMMS = "Layer, M, N, K,\n"


def run(sim, name, text, *arguments, platform="atlas-a2", settings=(), options=()):
    edits = [f"--set={setting}" for setting in settings]
    return sim.run(sim.write(name, text), "-p", platform, *edits, *options, "--", *arguments)


def model(sim, config, *arguments, **keywords):
    return run(sim, "config.json", json.dumps(config), *arguments, **keywords)


def layers_of(folder):
    with (folder / "layers.csv").open() as file:
        return {row["layer"]: row for row in csv.DictReader(file)}


def assert_clean(result):
    assert result.assert_passes().faults == []


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize(
    ("config", "arguments", "settings"),
    [
        (TINY, "tokens=70 batch=2", []),
        (TINY | {"num_attention_heads": 2, "num_key_value_heads": 1}, "tokens=650", ["chip.cores=2"]),
        (TINY, "phase=decode tokens=700 batch=3 dtype=int8", ["chip.vector_cores_per_core=3"]),
        (TINY | {"model_type": "mistral", "sliding_window": 90}, "tokens=230 dtype=bfloat16", [*SMALL, "chip.cores=3"]),
        (TINY | EXPERTS | {"model_type": "qwen3_moe", "head_dim": 144}, "tokens=21 dtype=int8", []),
        (
            TINY | EXPERTS | {"model_type": "qwen2_moe", "shared_expert_intermediate_size": 50},
            "phase=decode tokens=1 batch=2",
            ["chip.cores=1", "chip.vector_cores_per_core=1"],
        ),
        (GPT2, "tokens=33", ["cube.m=32", "cube.n=8"]),
        (GPT2 | {"n_embd": 1040, "n_head": 13, "n_inner": 24}, "phase=decode tokens=65 batch=2", SMALL),
    ],
    ids=["prefill", "long-prefill", "decode", "window", "experts", "shared-expert", "gpt2", "rows-wider-than-ub"],
)
def test_a_model_gives_its_references_results(sim, platform, config, arguments, settings):
    assert_clean(model(sim, config, *arguments.split(), platform=platform, settings=settings))


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "int8"])
def test_random_layers_on_random_chips(sim, platform, dtype):
    pick = random.Random(platform + dtype)
    rows = ["first,37,41,7,7,3,20,2", "a_DP_layer,9,11,3,3,40,2,1", "wide,4,900,3,2,5,8,1", "long,2,17,70000"]
    rows.append("noted,8,8,3,3,8,8,1,,,6,6,36")
    for index in range(8):
        height, width = pick.choice([(1, 1), (1, 1), (3, 3), (5, 2)])
        sizes = height + pick.randrange(16), width + pick.randrange(30), height, width
        sizes += pick.randint(1, 90), pick.randint(1, 70), pick.randint(1, 3)
        rows.append(f"conv{index}," + ",".join(map(str, sizes)))
        rows.append(f"gemm{index}," + ",".join(str(int(2 ** pick.uniform(0, 8))) for _ in "MNK"))
    settings = [f"chip.cores={pick.randint(1, 9)}", *pick.sample(SMALL, 3)]
    batch = f"batch={pick.randint(1, 2)}"
    assert_clean(run(sim, "net.csv", "\n".join(rows), f"dtype={dtype}", batch, platform=platform, settings=settings))


def test_a_wrong_kernel_fails_its_layer(sim):
    kernels = shutil.copytree(BUILD / "share" / "ascsim" / "workloads", sim.folder / "kernels")
    source = kernels / "attention.h"
    source.write_text(source.read_text().replace("step.key + masked.first - step.position", "step.key + masked.first"))
    result = sim.run(
        kernels / "layers.asc", "--", sim.write("config.json", json.dumps(TINY)), "phase=decode", "tokens=9"
    )
    assert (result.status, result.stdout) == (1, "FAIL\n")
    assert "layer attention: row 0" in result.stderr
    assert not (result.folder / "layers.csv").exists()


def test_the_totals_count_each_layer_and_need_no_data(sim):
    result = model(sim, TINY, "tokens=40", "batch=2")
    layers = layers_of(result.folder)
    assert [layers[name]["count"] for name in ("embedding", "attention", "lm_head")] == ["1", "3", "1"]
    weights = 96 * (96 + 2 * 32) + 96 * 96 + 3 * 96 * 200
    operations = 3 * (2 * 80 * weights + 4 * 2 * 96 * (40 * 41 // 2)) + 2 * 2 * 96 * 333
    assert sum(int(row["count"]) * int(row["operations"]) for row in layers.values()) == operations
    total = result.report["workload"]
    for figure in "time_us", "energy_j":
        assert total[figure] == pytest.approx(sum(int(row["count"]) * float(row[figure]) for row in layers.values()))
    assert f"{80e6 / total['time_us']:.1f} tokens/s" in result.stdout
    assert layers_of(model(sim, TINY, "tokens=40", "batch=2", options=["--no-data"]).folder) == layers


def test_a_layer_finds_its_input_in_l2_and_its_weights_in_hbm(sim):
    result = run(sim, "net.csv", GEMMS + "a,512,256,128,\nb,512,64,256,\nagain,512,256,128,\n", options=["--no-data"])
    layers = layers_of(result.folder)
    assert {name: row["count"] for name, row in layers.items()} == {"a": "2", "b": "1"}
    assert int(layers["b"]["hbm_bytes"]) == pytest.approx(2 * 64 * 256, abs=1024)


def test_a_sweep_sums_whole_networks(sim):
    program = sim.write("net.csv", GEMMS + "a,512,512,512\n" * 5)
    done = sim.command("sweep", program, "--no-data", "--vary=chip.cores=1,4", "--plots=none", "-o", sim.folder / "s")
    assert done.returncode == 0, done.stderr
    with (sim.folder / "s" / "results.csv").open() as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        layer = layers_of(sim.folder / "s" / row["folder"])["a"]
        assert int(row["cycles"]) == 5 * int(layer["cycles"])
        assert float(row["energy_j"]) == pytest.approx(5 * float(layer["energy_j"]), rel=1e-4)
    assert int(rows[0]["cycles"]) > 2 * int(rows[1]["cycles"])


@pytest.mark.parametrize("platform", PLATFORMS)
def test_llamas_smallest_prefill_gemm_keeps_the_cube_busy(sim, platform):
    result = run(sim, "net.csv", "o,2048,4096,4096", platform=platform, options=["--no-data"])
    assert float(layers_of(result.folder)["o"]["cube_utilisation"]) >= 0.75


def test_llamas_decode_streams_from_hbm(sim):
    result = sim.run(LLAMA, "--no-data", "--", "phase=decode", "batch=8", "tokens=4096")
    assert 0.75 <= result.report["workload"]["hbm_utilisation"] <= 1


def test_a_table_may_come_from_a_spreadsheet_and_names_stay_text(sim):
    text = '\ufeffLayer,M,N,K,Sparsity\r\n\r\n"=1+1, <b>&",8,8,8,1:1,\r\n,,,\r\n'
    result = run(sim, "NET.CSV", text).assert_passes()
    assert list(layers_of(result.folder)) == ["'=1+1, <b>&"]
    assert "=1+1, <b>& × 1" in "".join(ElementTree.parse(result.folder / "layers.svg").getroot().itertext())


@pytest.mark.parametrize(
    "text",
    [
        'Layer;M;N;K\n"b, 2";1024;32;16\n',
        "sep=;\nLayer;M;N;K\nb, 2;1024;32;16\n",
        "# a title, with commas, in it\rLayer\tM\tN\tK\rb, 2\t1024\t32\t16\r",
        'Layer,M,N,K,Remarks\n"b, 2",1024.0,3.2E+01,16,from the paper\n',
        '层,行,列,深度\n"b, 2",1024,32,16\n',
    ],
)
def test_a_table_is_the_same_however_it_is_saved(sim, text):
    result = run(sim, "net.csv", text, options=["--no-data"])
    assert result.status == 0, result.stderr
    assert {name: row["shape"] for name, row in layers_of(result.folder).items()} == {"b, 2": "1024x32x16"}


def test_a_topology_named_like_the_output_is_not_replaced(sim):
    program = sim.write("layers.csv", "a,8,8,8\n")
    done = subprocess.run([ASCSIM, "run", program, "-o", sim.folder], capture_output=True, text=True)
    assert done.returncode == 2
    assert "would replace" in done.stderr
    assert program.read_text() == "a,8,8,8\n"


@pytest.mark.parametrize(
    ("content", "words", "message"),
    [
        (
            {"model_type": "mamba", "architectures": ["MambaForCausalLM"], "limit": float("inf")},
            "",
            "MambaForCausalLM of model_type mamba",
        ),
        (TINY | {"architectures": ["LlamaForTokenClassification"]}, "", "LlamaForTokenClassification"),
        ([], "", "no model_type"),
        ({"model_type": "llama"}, "", "has no num_hidden_layers"),
        (TINY | {"hidden_size": -4}, "", 'hidden_size is "-4"'),
        (TINY | {"num_key_value_heads": 4}, "", "must divide the 6"),
        (TINY | {"head_dim": 24}, "", "head_dim is 24"),
        (TINY | {"hidden_act": "relu2"}, "", "hidden_act is relu2"),
        (TINY | {"use_sliding_window": True}, "", "use_sliding_window is true"),
        (TINY | {"quantization_config": {"bits": 4}}, "", "dtype=int8"),
        (TINY, "-- phase=train", "one of prefill, decode"),
        (TINY, "-- tokns=4", "tokns"),
        (TINY, "-- batch=0", 'batch is "0"'),
        (TINY, "-- batch=1000000 tokens=1000000", "lower one of them"),
        (TINY, "-p atlas-training", "no kernels for atlas-training"),
        (TINY, "-DX", "no compiler options"),
        (TINY, "--set hbm.size_bytes=1GiB -- batch=1000", "raise hbm.size_bytes"),
        ("", "", "has no layers"),
        (GEMMS + "a,1,2", "", "net.csv:2 has 3 columns"),
        (GEMMS + "a,1,x,3", "", 'net.csv:2: N is "x"'),
        ("Layer,M,K,N\na,1,2,3", "", "another order"),
        ("K,N,M,Layer\n1,2,3,a", "", "another order"),
        ("Layer,H,W,Channels,R,S,Filters,Stride\na,8,8,3,3,3,4,1", "", '"Channels" is column 4'),
        ("My network\n" + GEMMS + "a,1,2,3", "", "start a title with #"),
        (GEMMS + "a,1,2,3\nTotal,1,2,3", "", "net.csv:3 is a row of totals"),
        (GEMMS + "a,1,2,3\nGrand Total:,1,2,3", "", "net.csv:3 is a row of totals"),
        ("Layer;M;N;K\na;1.000;2;3", "", 'M is "1.000"'),
        (GEMMS + "a,1.5,2,3", "", 'M is "1.5"'),
        ("a,4,4,5,5,1,1,1", "", "from 1 to 4"),
        ("a,1,2,3,2:4", "", "sparsity 2:4"),
        ("a,255,255,255,255,16,16,1", "", "raise l1.size_bytes"),
    ],
)
def test_bad_input_is_refused_by_name(sim, content, words, message):
    is_table = isinstance(content, str)
    program = sim.write("net.csv", content) if is_table else sim.write("config.json", json.dumps(content))
    result = sim.run(program, *words.split())
    assert result.status == 2
    assert message in result.stderr
