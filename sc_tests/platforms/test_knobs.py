"""Every numeric key changes some kernel's time or verdict, in the right direction.

A case names a kernel of probes.asc, a worse value, and a better one unless the product's own will do.
"""

import json
import re
import subprocess
import tempfile
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import pytest
from harness import ASCSIM, CASES, ROOT

PROBES = Path(__file__).with_name("probes.asc")
SIMT_PROBES = PROBES.with_name("simt_probes.asc")
A2, NEW, OLD = "atlas-a2", "atlas-350", "atlas-inference"
BUILT_FOR = {"2201": A2, "3510": NEW, "2002": OLD}
SLOW = 5000  # cycles: more than any product takes for anything


@dataclass
class Case:
    keys: str  # a regular expression; \1 and \2 in `probe` and `given` stand for its groups
    probe: str
    worse: object
    better: object = None
    given: dict = field(default_factory=dict)
    breaks: str | None = None  # the rule that the worse value breaks; without one it must cost time
    platform: str = A2


WIDE_UB = {
    **{"ub.bank_groups": 16, "ub.row_bytes": 32, "ub.read_ports": 2, "ub.group_ports": 4},
    **{"ub.banks_per_group": 4, "ub.bank_interleave_bytes": "8KiB"},
}
ONE_GROUP = {r"\1.bank_groups": 1}
FAST_FRONT = {"vector_function.scalar_cycles_per_operation": 0.01, "vector_function.dispatch_width": 8}
MANY_BANKS = FAST_FRONT | WIDE_UB | {"ub.bank_interleave_bytes": 256}
SLOW_UNITS = {
    f"{unit}.startup_cycles": 1000
    for unit in ("vector", "cube", "paths.l1_to_l0b", "paths.gm_to_ub", "paths.ub_to_gm", "paths.l0c_to_gm")
}
ROOMY = {r"\1.size_bytes": "64KiB"}
READERS = {"l1": "move l1 l0a", "l0a": "cube float16", "l0b": "cube float16", "l0c": "move l0c l1"}
USERS = {"ub": "move gm ub", "l1": "move gm l1", "l0c": "move l0c gm", "l0a|l0b|bt|fb": r"move l1 \1"}
QUEUES = {"v": "vector divide 32", "m": "cube float32 0", "mte1": "move l1 l0b", "mte2": "move gm ub"}
QUEUES |= {"mte3": "move ub gm", "fix": "move l0c gm"}

CASE_LIST = [
    Case("chip.arch", "cube float32", 2002, breaks="unsupported"),
    Case("chip.cores", "blocks", 1, 3),
    Case("chip.vector_cores_per_core", "blocks", 2, 3),
    Case("chip.standalone_vector_cores", "standalone", 1, 5, platform=OLD),
    Case("chip.clock_mhz", "flags", 100),
    Case("chip.system_clock_mhz", "timer", 5),
    Case("chip.workspace_bytes", "workspace", "8MiB", "1MiB", breaks="bounds"),
    Case("launch.mixed_cycles", "cross_core", 10 * SLOW),
    Case("scalar.(branch|float|divide)_cycles", "arithmetic", SLOW),
    Case("scalar.code_miss_cycles", "arithmetic", SLOW, None, {"scalar.code_fetch_bytes": 64}),
    Case("scalar.code_fetch_bytes", "arithmetic", 64, None, {"scalar.code_miss_cycles": 100}),
    Case("l2.clock_mhz", "move gm ub", 100),
    Case("tlb.miss_cycles", "move gm ub", SLOW),
    Case("tlb.page_bytes", "scattered", 4096, None, {"tlb.miss_cycles": SLOW}),
    Case("cube.[mkn]", "cube float16", 4),
    Case("vector.bytes_per_cycle", "vector simple", 32),
    Case("vector.loop_cycles_per_repeat", "lanewise", 100, platform=NEW),
    Case("energy.cube_pj_per_operation", "cube float16", 1000),
    Case("energy.vector_pj_per_byte", "vector simple", 1000),
    Case(r"(energy|area)\.\w+", "move gm ub", 1000),
    Case(r"launch\.\w+_cycles", "blocks", 4 * SLOW),
    Case("host.bandwidth_gb_per_s", "upload", 1),
    Case("scalar.cycles_per_operation", "blocks", 50),
    Case("scalar.(start|issue)_cycles", "move gm ub", SLOW),
    Case("scalar.sync_cycles|sync.flag_cycles", "flags", SLOW),
    Case("scalar.queue_call_cycles", "allocate ub", SLOW),
    Case("scalar.(load|store)_cycles", "scalar_ub", SLOW),
    Case("scalar.cache_size_bytes", "scalar_gm", 128),
    Case("scalar.cube_cache_size_bytes", "scalar_gm cube", 128),
    Case("scalar.cache_line_bytes", "scalar_gm", 8),
    Case("scalar.cache_(hit|miss)_cycles", "scalar_gm", SLOW),
    *(Case(f"queues.{pipe}_depth", f"{probe} 5000", 1, None, SLOW_UNITS) for pipe, probe in QUEUES.items()),
    Case("sync.event_ids", "flags", 3, breaks="event"),
    Case("sync.cross_core_(ids|limit)", "cross_core", 1, breaks="event"),
    Case("sync.cross_core_cycles", "cross_core", SLOW),
    Case("sync.mutexes", "mutex", 3, breaks="event", platform=NEW),
    Case(r"vector\.\w+_cycles", "vector simple", SLOW),
    Case(r"vector.cycles_per_repeat.(\D+)(\d*)", r"vector \1 \2", SLOW),
    Case(r"vector_function\.(window|dispatch_width|execute_ports)", "function wide", 1, None, FAST_FRONT, None, NEW),
    Case(r"vector_function\.(load|store)_ports", r"function \1s", 1, 2, MANY_BANKS, None, NEW),
    Case("vector_function.register_write_ports", "function wide", 1, None, FAST_FRONT, None, NEW),
    Case(r"vector_function\.divide(32|64)_instructions", r"function divide\1", 1000, platform=NEW),
    Case("vector_function.forwarding_cycles", "function chain", 0, 3, platform=NEW),
    Case(r"vector_function\.\w+_cycles(_per_operation)?", "function chain", 200, platform=NEW),
    Case("simt.schedulers", "simt compute", 1, platform=NEW),
    Case("simt.register_bytes", "simt compute", 1024, platform=NEW),
    Case("simt.stack_bytes", "simt array", 16, breaks="capacity", platform=NEW),
    Case("simt.cache_least_bytes", "simt ub", "248KiB", breaks="capacity", platform=NEW),
    Case("simt.cache_most_bytes", "simt reread", 128, platform=NEW),
    Case("simt.cache_line_bytes", "simt gm", 32, platform=NEW),
    Case("simt.wide_store_factor", "simt gm", 16, platform=NEW),
    Case("simt.spill_cycles", "simt compute", 1000, None, {"simt.register_bytes": 1024}, None, NEW),
    Case(r"simt\.(operation|divide|special|library|nop)\w+", "simt compute", 1000, platform=NEW),
    Case(r"simt\.(startup|warp|barrier|bank|ub)\w+", "simt ub", SLOW, platform=NEW),
    Case(r"simt\.\w+_cycles", "simt gm", SLOW, platform=NEW),
    Case(r"cube\.\w+_cycles", "cube float16", SLOW),
    Case("cube.ordered_fractals", "cube float16", 5, 4, breaks="race"),
    Case("cube.cycles_per_fractal.(float[48])", r"cube \1", SLOW, platform=NEW),
    Case(r"cube.cycles_per_fractal.(\w+)", r"cube \1", SLOW),
    *(Case(f"({memory}).size_bytes", probe, 512, None, {}, "capacity") for memory, probe in list(USERS.items())[2:]),
    Case("(ub|l1).size_bytes", r"allocate \1", "4KiB", None, {r"\1.reserved_bytes": 0}, "trap"),
    Case("(ub|l1).reserved_bytes", r"allocate \1", "60KiB", 0, ROOMY, "trap"),
    *(Case(f"({memory}).alignment_bytes", probe, 4096, None, ROOMY, "alignment") for memory, probe in USERS.items()),
    Case("(l0._scale).size_bytes", r"move l1 \1", 64, breaks="bounds", platform=NEW),
    Case("(l0._scale).alignment_bytes", r"move l1 \1", 4096, None, ROOMY, "alignment", NEW),
    Case("ssbuffer.size_bytes", "mailbox", 64, breaks="bounds", platform=NEW),
    Case("ub.(bank_groups|read_ports|group_ports|banks_per_group)", "vector simple", 1, None, WIDE_UB),
    Case("ub.row_bytes", "vector simple", 8, None, WIDE_UB),
    Case("ub.bank_interleave_bytes", "vector simple", "64KiB", None, WIDE_UB),
    *(Case(f"({memory}).bank_groups", probe, 1) for memory, probe in READERS.items()),
    *(Case(f"({memory}).row_bytes", probe, 8, 64, ONE_GROUP) for memory, probe in READERS.items()),
    *(Case(f"({memory}).read_ports", probe, 1, 2, ONE_GROUP) for memory, probe in READERS.items()),
    Case(
        "dma.burst_bytes", "move gm ub", 512, "64KiB", {"dma.requests_in_flight": 4096, "hbm.bandwidth_gb_per_s": 100}
    ),
    Case("dma.requests_in_flight", "move gm ub", 1),
    Case("dma.unaligned_segment_bytes", "uncached", 32, 512),
    Case("hbm.channels", "uncached", 1024, 1),
    Case("hbm.page_miss_cycles", "uncached", 1000, 0),
    Case("hbm.interleave_bytes", "uncached", "1MiB", 64),
    Case("l2.uncached_line_cycles", "uncached shared", SLOW, 0),
    Case("l1.banks_per_group", "refill cube", 1, 2),
    Case("l1.bank_interleave_bytes", "refill cube", "512KiB", "256KiB"),
    Case("hbm.least_request_bytes", "uncached", 4096, 1, {"hbm.bandwidth_gb_per_s": 100}),
    Case(
        "hbm.write_cost", "move ub gm", 100, 1, {"l2.size_bytes": "4KiB", "l2.ways": 2, "hbm.bandwidth_gb_per_s": 100}
    ),
    Case("ub.write_lag_repeats", "same_banks", 0, 1),
    Case("ub.write_slack_repeats", "same_banks", 0, 1, {"ub.write_lag_repeats": 0}),
    Case("dma.segment_bytes", "move gm ub", 32, None, {"paths.gm_to_ub.segment_cycles": 8}),
    Case("l2.size_bytes", "scattered", "4KiB", None, {"l2.ways": 2}),
    Case("l2.ways", "scattered", 1, 16, {"l2.size_bytes": "8KiB", "l2.line_bytes": 512}),
    Case("l2.line_bytes", "scattered", 4096, 64, {"hbm.bandwidth_gb_per_s": 10}),
    Case("l2.line_cycles", "one_line", SLOW),
    Case(r"(l2|hbm)\.bandwidth_gb_per_s", "move gm ub", 1),
    Case(r"(l2|hbm)\.\w+_cycles", "move gm ub", SLOW),
    Case("hbm.size_bytes", "flags", "1MiB", breaks="aclrtMalloc"),
    *(
        Case(rf"paths\.{path}\.{key}", r"move \1 \2", worse, platform=platform)
        for platform, path in {
            OLD: "(?=l1_to_ub|ub_to_l|l0c_to_ub)(\\w+)_to_(\\w+)",
            NEW: "(l1)_to_(l0._scale)",
            A2: r"(\w+)_to_(\w+)",
        }.items()
        for key, worse in (("bytes_per_cycle", 0.25), (r"\w+_cycles", SLOW))
    ),
]


def ascsim(*arguments):
    return subprocess.run([ASCSIM, *map(str, arguments)], cwd=ROOT, capture_output=True, text=True, timeout=600)


@cache
def key_table(platform):
    return {entry["key"]: entry for entry in json.loads(ascsim("platforms", platform, "--keys").stdout)["keys"]}


@cache
def program(platform, source=PROBES):
    done = ascsim("build", source, f"-I{CASES}", "-p", platform, "--cce-auto-sync=off")
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@cache
def run(platform, probe, settings, checks_races):
    """Returns the messages, and the report if the run passes."""
    arch = dict(settings).get("chip.arch", key_table(platform)["chip.arch"]["text"])
    # The probes work on whatever the memories hold, and order nothing.
    options = ["--silence=uninitialized", *([] if checks_races else ["--silence=race"])]
    options += [f"--set={key}={value}" for key, value in (("chip.cores", 1), *settings)]
    with tempfile.TemporaryDirectory() as folder:
        built = program(BUILT_FOR[str(arch)], SIMT_PROBES if probe.startswith("simt") else PROBES)
        done = ascsim("run", built, "-p", platform, "-o", folder, *options, "--", *probe.split())
        return done.stderr, json.loads(Path(folder, "report.json").read_text()) if done.returncode == 0 else None


@pytest.mark.parametrize("key", [key for key, entry in key_table(A2).items() if entry["type"] in ("whole", "real")])
def test_the_key_matters(key):
    found = [(case, match) for case in CASE_LIST if (match := re.fullmatch(case.keys, key))]
    assert found, f"add a case for {key} to CASE_LIST"
    case, match = found[0]

    def attempt(value):
        settings = {match.expand(name): given for name, given in case.given.items()}
        settings |= {} if value is None else {key: value}
        return run(case.platform, match.expand(case.probe), tuple(settings.items()), case.breaks == "race")

    (messages, better), (complaint, worse) = attempt(case.better), attempt(case.worse)
    assert better, messages
    if case.breaks:
        broken = re.compile(rf"\[{case.breaks}\]|{case.breaks} returned")
        assert broken.search(complaint) and not broken.search(messages), complaint
        return
    assert worse, complaint
    if key.startswith("area."):
        assert worse["area_mm2"] > better["area_mm2"]
        return
    figure = "time_us" if key == "chip.clock_mhz" else "energy_j" if key.startswith("energy.") else "cycles"
    tasks = "copies" if key.startswith("host.") else "launches"
    assert worse[tasks][0][figure] > better[tasks][0][figure]
    assert key not in [entry["key"] for entry in worse["unused_settings"]], "it mattered, but the run denies it"


@pytest.mark.parametrize(
    ("probe", "setting", "reason"),
    [
        ("move gm ub", ("paths.l1_to_l0a.bytes_per_cycle", 1), "nothing moved from L1 to L0A"),
        ("move gm ub", ("cube.latency_cycles", SLOW), "no Mmad ran"),
        ("move gm ub", ("queues.mte3_depth", 1), "no instruction ran on pipe MTE3"),
        ("move gm ub", ("launch.wave_cycles", SLOW), "no core ran a second block"),
        ("move gm ub", ("host.bandwidth_gb_per_s", 1), "no copy was asynchronous"),
        ("move gm ub", ("ub.size_bytes", "1MiB"), "a bigger buffer needs a bigger tile"),
        ("move gm ub", ("chip.cores", 30), "no block ran on the added cores"),
        ("move gm ub", ("scalar.cache_miss_cycles", SLOW), "never touched GM"),
        ("cube float16", ("cube.cycles_per_fractal.int8", 9), "no Mmad of this type ran"),
        ("cube float16", ("chip.vector_cores_per_core", 3), "no block ran on a vector core"),
        ("vector simple", ("chip.standalone_vector_cores", 3), "a split chip has none"),
        ("vector simple", ("vector.cycles_per_repeat.sort", 99), "no vector instruction of this class"),
        ("vector simple", ("hbm.bandwidth_gb_per_s", 1), "nothing went to or from HBM"),
    ],
)
def test_a_run_says_when_a_setting_could_not_have_mattered(probe, setting, reason):
    messages, report = run(A2, probe, (setting,), False)
    assert re.search(f"--set {setting[0]} could not have mattered: .*{reason}", messages)
    assert report["launches"][0]["cycles"] == run(A2, probe, (), False)[1]["launches"][0]["cycles"]
