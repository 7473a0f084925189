"""The VCD, the timeline, the profile, the page and the report: they agree, and survive what users do to them."""

import re
import signal
import subprocess
import time
from collections import Counter

import pytest
from harness import ASCSIM, CASES, ROOT
from trace_readers import ALL_OUTPUTS, BUSY, SCENES, Waves, events, in_browser, line_marked, rows

SMALL_CHIP = ("--set", "chip.cores=2")
PROFILE_UNITS = {
    "scalar": "S",
    "vec": "V",
    "cube": "M",
    "mte1": "MTE1",
    "mte2": "MTE2",
    "mte3": "MTE3",
    "fixpipe": "FIX",
}
RUNS = {
    "waves-and-mixed": (SCENES, SMALL_CHIP, ("relay",)),
    "long": (SCENES, SMALL_CHIP, ("", "400")),
    "mutexes": (SCENES, ("-p", "atlas-350", *SMALL_CHIP), ()),
    "gemm": (CASES / "bench_gemm.asc", (), ()),
    "deadlock": (SCENES, SMALL_CHIP, ("stuck",)),
}


def scene(sim, *options, arguments=()):
    return sim.run(SCENES, *SMALL_CHIP, *options, "--", *arguments)


def attribution(report):
    totals = Counter()
    for launch in report["launches"]:
        for name, pipe in launch["pipes"].items():
            totals.update({(name, state): cycles for state, cycles in pipe["attribution"].items()})
    return totals


def busy(states):
    totals = Counter()
    for (pipe, state), cycles in states.items():
        totals[pipe] += cycles if state in BUSY else 0
    return +totals


def launch_folders(result):
    launches = result.report["launches"]
    top = result.folder / "profile"
    return [top] if len(launches) == 1 else [top / launch["kernel"] / "0" for launch in launches]


@pytest.mark.parametrize("name", RUNS)
def test_all_outputs_agree(sim, name):
    program, options, arguments = RUNS[name]
    result = sim.run(program, *options, *ALL_OUTPUTS, "--", *arguments)
    assert result.status == (3 if name == "deadlock" else 0), result.stderr
    report = result.report
    assert report["launches"] == sim.run(program, *options, "--", *arguments).report["launches"]

    for launch in report["launches"]:
        assert sum(step["cycles"] for step in launch["critical_path"]) == launch["cycles"]
        for pipe_name, pipe in launch["pipes"].items():
            assert sum(pipe["attribution"].values()) == pipe["cores"] * launch["cycles"]
            in_lines = sum(line["busy_cycles"] for line in launch["lines"] if line["pipe"] == pipe_name)
            assert in_lines // pipe["cores"] == pipe["busy_cycles"]
    expected = attribution(report)

    waves = Waves(result.folder)
    without_idle = Counter({key: cycles for key, cycles in expected.items() if key[1] != "idle"})
    assert Counter({key: cycles for key, cycles in waves.states().items() if key[1] != "idle"}) == without_idle
    for signal_name, part, key in [("chip.l2.hits", "l2", "hits"), ("hbm.read_bytes", "hbm", "read_bytes")]:
        assert waves.changes(signal_name)[-1][1] == sum(launch[part][key] for launch in report["launches"])

    mhz = report["launches"][0]["cycles"] / report["launches"][0]["time_us"]
    trace = events(result.folder)
    lanes = {event["tid"]: event["args"]["name"] for event in trace if event["name"] == "thread_name"}
    cycles, microseconds = Counter(), Counter()
    for event in trace:
        if event.get("cat") == "busy":
            cycles[lanes[event["tid"]]] += event["args"]["cycles"]
            microseconds[lanes[event["tid"]]] += event["dur"]
    assert cycles == busy(expected)
    assert {pipe: value * mhz for pipe, value in microseconds.items()} == pytest.approx(cycles, rel=0.02)

    profiled = Counter()
    for folder in launch_folders(result):
        for row in rows(folder / "PipeUtilization.csv"):
            for column, value in row.items():
                unit = re.fullmatch(r"ai[cv]_([a-z0-9]+)_time\(us\)", column)
                if unit and value != "NA":
                    profiled[PROFILE_UNITS[unit[1]]] += round(float(value) * mhz)
    unit_flags = Counter({pipe: cycles for (pipe, state), cycles in expected.items() if state == "unit_flag"})
    assert +profiled == busy(expected) + unit_flags


def test_busy_time_follows_from_the_platform(sim):
    """40 rounds of 4 repeats on each of 9 blocks, with nothing to overlap them."""
    costs = ["vector.startup_cycles=5", "vector.latency_cycles=11", "vector.cycles_per_repeat.simple=7"]
    launch = scene(sim, *[word for cost in costs for word in ("--set", cost)]).report["launches"][0]
    assert launch["pipes"]["V"]["attribution"]["work"] == 9 * 40 * (5 + 4 * 7 + 11)
    assert launch["pipes"]["V"]["operations"] == 9 * 40 * 256
    assert launch["pipes"]["MTE2"]["bytes"] == launch["pipes"]["MTE3"]["bytes"] == 9 * 40 * 1024
    assert launch["hbm"]["read_bytes"] == 9 * 1024
    assert launch["l2"]["bytes"] == 2 * 9 * 40 * 1024


def test_critical_path_crosses_cores_and_predicts_the_effect_of_a_change(sim):
    def relay(*options):
        return scene(sim, *options, arguments=["relay"]).report["launches"][1]

    def on_path(launch, mark):
        lines = line_marked(SCENES, mark)
        return sum(step["cycles"] for step in launch["critical_path"] if step["line"] in lines and step["pipe"] != "S")

    base, slower = relay(), relay("--set", "vector.cycles_per_repeat.simple=2")
    assert on_path(base, "the consumer") > 0
    # Only the slower of the two vector cores counts: 80 calls of 128 repeats.
    assert 80 * 128 <= on_path(base, "the slow producer") < 120 * 128
    assert on_path(slower, "the slow producer") - on_path(base, "the slow producer") == 80 * 128
    assert slower["cycles"] - base["cycles"] == pytest.approx(80 * 128, abs=2)


def test_critical_path_survives_compaction(sim):
    """The loop's share of each line is the same in a short run and in one that is compacted many times."""
    paths = []
    for rounds in (160, 6400):
        launch = scene(sim, arguments=["", str(rounds)]).report["launches"][0]
        steps = [step for step in launch["critical_path"] if step["kind"] != "launch"]
        total = sum(step["cycles"] for step in steps)
        paths.append(Counter({(step["line"], step["pipe"], step["kind"]): step["cycles"] / total for step in steps}))
    assert max(abs(paths[0][key] - paths[1][key]) for key in paths[0] | paths[1]) < 0.03


@pytest.mark.parametrize(
    ("setting", "bound"),
    [
        ("vector.cycles_per_repeat.simple=400", "vector"),
        ("scalar.issue_cycles=900", "scalar"),
        ("hbm.bandwidth_gb_per_s=0.1", "HBM"),
        ("l2.bandwidth_gb_per_s=2", "L2"),
        ("paths.gm_to_ub.bytes_per_cycle=1", "MTE2"),
        ("l2.latency_cycles=5000", "latency"),
    ],
)
def test_bound_is_the_resource_that_was_made_slow(sim, setting, bound):
    # The scene is too small to reach every channel.
    result = scene(sim, "--set", setting, "--set", "hbm.channels=1")
    assert result.report["launches"][0]["bound"]["name"] == bound
    assert f"bound by {bound}" in result.stderr


def test_waveform_shows_opcodes_lines_flags_and_counters(sim):
    result = scene(sim, "--vcd", arguments=["relay"])
    waves = Waves(result.folder)
    core = "chip.core0_vector0"
    opcodes = waves.names("opcodes")
    assert {opcodes[code] for code in waves.durations(f"{core}.mte2.opcode")} == {"-", "DataCopy", "WaitFlag"}
    assert line_marked(SCENES, " load")[0] in waves.durations(f"{core}.mte2.line")
    assert 0b01 in waves.durations(f"{core}.flags.MTE2_V")
    assert [value for _, value in waves.changes(f"{core}.block")] == [0, 4, 8, 0]
    assert max(waves.durations(f"{core}.vector_queue.depth")) == 32
    assert waves.changes(f"{core}.vector_queue.depth")[-1][1] == 0
    assert waves.durations(f"{core}.ub.writes")[1] > 0
    assert [waves.names("kernels")[value] for _, value in waves.changes("chip.scheduler.kernel")] == [
        "Twice",
        "Relay",
        "-",
    ]

    saved = (result.folder / "trace.gtkw").read_text().splitlines()
    traces = [line.partition("} ")[2] for line in saved if line.startswith("+{")]
    assert f"{core}.mte2.opcode[15:0]" in traces
    assert set(traces) <= set(waves.vcd.signals)


def test_a_flag_is_high_from_each_set_to_its_wait(sim):
    result = scene(sim, "--vcd", arguments=["again"])
    begin = result.report["launches"][1]["begin_cycle"]
    changes = Waves(result.folder).changes("chip.core0_vector0.flags.MTE2_V")
    assert [value for cycle, value in changes if cycle > begin] == [0b01, 0b11, 0, 0b10, 0]


def test_window_cores_and_groups_select_part_of_the_whole(sim):
    whole = Waves(scene(sim, "--vcd").folder)
    options = ["--trace-cores", "Core1.Vector0", "--trace-window", "2us:9000", "--vcd-signals", "pipes"]
    folder = scene(sim, "--vcd", "--timeline", *options).folder
    part = Waves(folder)
    assert {name.split(".")[1] for name in part.signals} == {"cycle", "scheduler", "core1_vector0"}
    assert not any("flags" in name for name in part.signals)
    assert part.end == 9000
    for name in set(part.signals) - {"chip.cycle"}:
        before = [value for cycle, value in whole.changes(name) if cycle <= 3700][-1]
        assert part.changes(name) == [(3700, before)] + [c for c in whole.changes(name) if 3700 < c[0] <= 9000]
    slices = [event for event in events(folder) if event.get("cat") in ("busy", "stall")]
    assert len({event["pid"] for event in slices}) == 1
    assert min(event["ts"] for event in slices) == 2
    assert max(event["ts"] + event["dur"] for event in slices) == pytest.approx(9000 / 1850, abs=0.001)


def test_arrows_lead_from_each_set_to_its_wait(sim):
    trace = events(scene(sim, "--timeline", arguments=["relay"]).folder)
    marks = {(event["tid"], event["ts"], event["name"]) for event in trace if event["ph"] == "X"}
    starts = {event["id"]: event for event in trace if event["ph"] == "s"}
    kinds = Counter()
    for end in (event for event in trace if event["ph"] == "f"):
        start = starts.pop(end["id"])
        prefix = "" if start["pid"] == end["pid"] else "CrossCore"
        assert start["ts"] <= end["ts"]
        assert (start["tid"], start["ts"], prefix + "SetFlag") in marks
        assert (end["tid"], end["ts"], prefix + "WaitFlag") in marks
        kinds[prefix] += 1
    assert not starts
    assert kinds == {"": sum(event["name"] == "WaitFlag" for event in trace), "CrossCore": 2}


def test_profile_has_the_vendors_columns_and_definitions(sim):
    result = scene(sim, "--profile")
    profile = result.folder / "profile"
    header = (profile / "MemoryUB.csv").read_text().splitlines()[0]
    assert header == (
        "block_id,sub_block_id,aic_time(us),aic_total_cycles,aiv_time(us),aiv_total_cycles,"
        "aiv_ub_read_bw_vector(GB/s),aiv_ub_write_bw_vector(GB/s),aiv_ub_read_bw_scalar(GB/s),aiv_ub_write_bw_scalar(GB/s)"
    )
    [info] = rows(profile / "OpBasicInfo.csv")
    assert (info["Op Name"], info["Op Type"], info["Block Dim"], info["Mix Block Dim"]) == (
        "Twice",
        "vector",
        "9",
        "NA",
    )
    assert float(info["Task Duration(us)"]) == pytest.approx(result.report["launches"][0]["time_us"], abs=1e-6)

    memory, pipes = rows(profile / "Memory.csv"), rows(profile / "PipeUtilization.csv")
    assert [(row["block_id"], row["sub_block_id"]) for row in memory] == [(str(block), "vector0") for block in range(9)]
    seconds = int(memory[0]["aiv_total_cycles"]) / 1850e6
    assert memory[0]["GM_to_UB_datas(KB)"] == "40.000000"
    assert memory[0]["aiv_mte2_instructions"] == "40"
    assert float(memory[0]["aiv_gm_to_ub_bw(GB/s)"]) == pytest.approx(40 * 1024 / 2**30 / seconds, abs=1e-5)
    active = float(pipes[0]["aiv_mte2_time(us)"]) / 1e6
    assert float(pipes[0]["aiv_mte2_active_bw(GB/s)"]) == pytest.approx(40 * 1024 / 2**30 / active, rel=1e-5)
    assert float(pipes[0]["aiv_mte2_ratio"]) == pytest.approx(active / seconds, abs=1e-5)
    assert pipes[0]["aic_cube_ratio"] == pipes[0]["aiv_icache_miss_rate"] == "NA"
    l2 = rows(profile / "L2Cache.csv")[0]
    assert (l2["aiv_r0_read_cache_hit"], l2["aiv_r0_read_cache_miss_allocate"]) == ("78", "2")

    load = f"{SCENES}:{line_marked(SCENES, ' load')[0]}"
    assert {row["code"]: row["call_count"] for row in rows(profile / "code_exe.csv")}[load] == "360"
    calls = rows(profile / "simulator" / "core0.veccore0" / "core0.veccore0_instr_exe.csv")
    [copy] = [row for row in calls if row["detail"] == load and row["instr"] == "DataCopy"]
    assert 0 < float(copy["running_time(us)"]) <= int(copy["cycles"]) / 1850 + 0.005


def test_profile_replaces_its_own_files_only(sim):
    folder = scene(sim, "--profile", arguments=["relay"]).folder
    (folder / "profile" / "notes.csv").write_text("mine")
    assert scene(sim, "--profile", "-o", folder).status == 0
    assert (folder / "profile" / "notes.csv").read_text() == "mine"
    assert not (folder / "profile" / "Relay").exists()


def test_names_stay_text_and_the_page_works(sim):
    name = "=1+1, \"a\" </script><script>document.title='injected'</script> 算子.asc"
    result = scene(sim, *ALL_OUTPUTS, arguments=["named"])
    assert result.faults[0]["file"] == name
    assert f"{name}:3" in {event["args"]["code"] for event in events(result.folder) if event.get("cat") == "busy"}
    assert f"'{name}:3" in {row["code"] for row in rows(result.folder / "profile" / "Named" / "0" / "code_exe.csv")}
    assert name in Waves(result.folder).names("files").values()
    assert not re.search(r"""(src|href)=["']?(https?:)?//""", (result.folder / "report.html").read_text())

    page = in_browser(
        result.folder,
        """
        const seen = {stopped: document.title, faults: byId("faults").textContent, busy: {}};
        byId("launch").selectedIndex = 0;
        byId("launch").dispatchEvent(new Event("change"));
        for (const lane of timeline.lanes) {
            lane.unpack();
            const [work, bank, memory] = lane.totals.slice(-4);
            seen.busy[lane.pipe] = (seen.busy[lane.pipe] ?? 0) + work + bank + memory;
        }
        const fitted = timeline.to - timeline.from;
        byId("zoom-in").click();
        seen.zoom = fitted / (timeline.to - timeline.from);
        const row = timeline.lanes.findIndex((lane) => lane.pipe === "MTE2");
        timeline.show(timeline.lanes[row].begin[0], timeline.lanes[row].end[0]);
        timeline.draw();
        const [x, y] = [Timeline.GUTTER + 2, Timeline.AXIS + (row + 0.5) * Timeline.ROW];
        seen.painted = timeline.canvas.getContext("2d").getImageData(x, y - 6, 1, 1).data.join();
        reveal(timeline.spanAt(x, y));
        const lane = timeline.lanes[row], pen = timeline.canvas.getContext("2d");
        timeline.show(lane.begin[0], lane.begin[0] + (timeline.width - Timeline.GUTTER) / 100);
        timeline.drawShares(pen, lane, 0, 0, ["#010203", "#000000", "#000000", "#000000"]);
        seen.dense = pen.getImageData(x, 8, 1, 1).data.join();
        return {...seen, title: document.title, chosen: document.querySelector(".chosen .code").textContent,
                source: byId("files").textContent, images: document.images.length,
                points: byId("roofline").querySelectorAll("circle").length};
        """,
    )
    assert (page["stopped"], page["title"], page["images"]) == ("Named on atlas-a2", "Twice on atlas-a2", 0)
    assert name in page["faults"]
    assert "<img src=x onerror=" in page["source"]
    assert page["busy"] == {**dict.fromkeys(page["busy"], 0), **busy(attribution(result.report))}
    assert page["zoom"] == pytest.approx(2)
    assert page["painted"] == "47,116,208,255"
    assert page["dense"] == "1,2,3,255"
    assert page["chosen"].endswith("// load")
    assert page["points"] == 1


def test_outputs_stream_and_stay_valid_after_ctrl_c(sim):
    scene(sim)  # so that the compiler is not what gets interrupted
    folder = sim.folder / "interrupted"
    command = [ASCSIM, "run", SCENES, f"-I{CASES}", "-o", folder, *ALL_OUTPUTS, *SMALL_CHIP, "--", "", "1000000000"]
    with subprocess.Popen(
        command, cwd=ROOT, stderr=subprocess.DEVNULL, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as child:
        try:
            deadline = time.monotonic() + 120
            while not (folder / "trace.vcd").exists() or (folder / "trace.vcd").stat().st_size == 0:
                assert time.monotonic() < deadline
                time.sleep(0.002)
            child.send_signal(signal.SIGINT)
            assert child.wait(120) == -signal.SIGINT
        finally:
            child.kill()
    [launch] = [event for event in events(folder) if event.get("cat") == "launch"]
    assert Waves(folder).end == launch["args"]["cycles"] > 0
    assert len(rows(folder / "profile" / "PipeUtilization.csv")) == 4
    assert (folder / "report.html").read_text().endswith("</html>\n")


@pytest.mark.parametrize(
    ("option", "file"),
    [
        ("--vcd", "trace.vcd"),
        ("--timeline", "trace.json"),
        ("--html", "report.html"),
        ("--profile", "profile/Memory.csv"),
    ],
)
def test_full_disk_is_a_clear_error_that_costs_no_other_output(sim, option, file):
    folder = sim.folder / "full"
    (folder / file).parent.mkdir(parents=True)
    (folder / file).symlink_to("/dev/full")
    result = scene(sim, option, "-o", folder)
    assert result.status == 2
    assert f"cannot write {folder / file}: No space left on device" in result.stderr
    assert "PASS" in result.stdout
    assert (folder / "report.json").exists()


@pytest.mark.parametrize(("option", "file"), [("--vcd", "trace.vcd"), ("--profile", "profile/format.txt")])
def test_unwritable_file_is_reported_before_the_run(sim, option, file):
    (sim.folder / "blocked" / file / "inside").mkdir(parents=True)
    result = scene(sim, option, "-o", sim.folder / "blocked")
    assert (result.status, result.stdout) == (2, "")
    assert f"cannot write {sim.folder / 'blocked' / file}" in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--vcd", "--trace-cores", "0,7"], '"7" names no core of atlas-a2; write numbers from 0 to 1'),
        (["--vcd", "--trace-window", "5:2"], "--trace-window 5:2: write FROM:TO"),
        (["--html", "--trace-window", "nan:1s"], "--trace-window nan:1s: write FROM:TO"),
        (["--vcd", "--vcd-signals", "pipe"], '"pipe" is not a group; choose among pipes'),
        (["--trace-cores", "0"], "does nothing by itself"),
    ],
)
def test_bad_selection_is_refused(sim, options, message):
    result = scene(sim, *options)
    assert result.status == 2
    assert message in result.stderr
