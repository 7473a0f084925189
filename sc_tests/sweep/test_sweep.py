"""`ascsim sweep` from the outside."""

import os
import shutil
import signal
from xml.etree import ElementTree

import psutil
import pytest
from harness import CASES
from sweeping import TILES, finish, lines_in, start, sweep, table, wait_for

LATENCIES = "hbm.latency_cycles=" + ",".join(str(100 + 10 * i) for i in range(12))
SLOW = ["--set", "chip.workspace_bytes=6"]


def test_each_architecture_gets_its_best_tiling_and_each_binary_is_built_once(sim, tmp_path):
    log, clang = tmp_path / "compiles", tmp_path / "clang"
    clang.write_text(f'#!/bin/sh\ncase "$*" in *-fpass-plugin*) echo >> "{log}";; esac\nexec clang++-19 "$@"\n')
    clang.chmod(0o700)
    out = tmp_path / "结果 1"
    messages = sweep(
        out,
        *("--vary", "-DTILE=1024,16384", "--vary", "UB.size_bytes=32KiB,48KiB,96KiB,98304"),
        *("--vary", "cube.startup_cycles=1,2", "--jobs", 2, "--plots", "svg"),
        env={"ASCSIM_CLANG": str(clang), "ASCSIM_CACHE_DIR": str(tmp_path / "cache")},
    )
    assert len(lines_in(log)) == 2
    rows = table(out)
    assert list(rows[0])[:6] == ["-DTILE", "ub.size_bytes", "cube.startup_cycles", "status", "cycles", "time_us"]
    assert [row["status"] for row in rows] == ["ok"] * 6 + ["no-fit"] * 4 + ["ok"] * 2
    best = {row["ub.size_bytes"]: (row["-DTILE"], row["pareto"]) for row in table(out, "best.csv")}
    assert best == {"32768": ("1024", "1"), "49152": ("1024", "0"), "98304": ("16384", "1")}
    assert "cube.startup_cycles could not have mattered at any point" in messages
    assert "ub.size_bytes could not" not in messages

    row = rows[0]
    alone = sim.run(TILES, "--set", "chip.cores=1", "--set", "ub.size_bytes=32KiB").assert_passes()
    assert int(row["cycles"]) == alone.cycles
    assert (row["mte2_bytes"], row["hbm_read_bytes"], row["v_operations"]) == ("65536", "65536", "16384")
    assert 0 < float(row["v_utilisation"]) < float(row["mte2_utilisation"]) < 1
    assert row["bound"] and row["version"]
    assert int(rows[2]["on_chip_bytes"]) - int(row["on_chip_bytes"]) == 2 * 16384
    assert (out / row["folder"] / "stdout.txt").read_text() == "PASS\n"

    figures = {path.stem: "".join(ElementTree.parse(path).getroot().itertext()) for path in out.glob("plots/*.svg")}
    assert set(figures) == {
        "heatmap",
        "pareto",
        "time-energy-area",
        *(f"time-vs-{key.removeprefix('-D')}" for key in list(row)[:3]),
    }
    assert f"{float(rows[-1]['time_us']):.4g}" in figures["heatmap"]


def test_a_bad_point_is_a_row_and_the_rest_go_on(tmp_path):
    points = tmp_path / "points.csv"
    points.write_text("chip.workspace_bytes,l2.line_bytes,-DTILE\n1,,\n2,,\n4,,\n5,,\n,96,\n,,12\n0,,\n")
    sweep(tmp_path / "out", "--points", points)
    rows = table(tmp_path / "out")
    assert [row["status"] for row in rows] == ["failed", "crash", "fault", "failed", "invalid", "compile-error", "ok"]
    causes = ["expected", "signal 9", "[deadlock]", "exit status 7: =no input", "power of two", "whole blocks", ""]
    for row, cause in zip(rows, causes, strict=True):
        assert cause in row["message"]
        assert bool(row["cycles"]) == (row["status"] == "ok")
    assert rows[0]["l2.line_bytes"] == "512"


def test_without_data_the_programs_own_verdict_does_not_count(tmp_path):
    sweep(tmp_path, "--vary", "chip.workspace_bytes=0,4", "--no-data")
    assert [row["status"] for row in table(tmp_path)] == ["ok", "fault"]
    assert "FAIL" in (tmp_path / table(tmp_path)[0]["folder"] / "stdout.txt").read_text()


def test_a_point_that_hangs_times_out_and_runs_again_only_on_request(tmp_path):
    options = ["--vary", "chip.workspace_bytes=3", "--timeout", 1]
    for more, runs in (([], 1), ([], 1), (["--retry"], 2)):
        sweep(tmp_path, *options, *more, status=1)
        assert table(tmp_path)[0]["status"] == "timeout"
        assert len(lines_in(tmp_path / "journal.jsonl")) == runs


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_resumes_without_repeating_or_losing_a_point(tmp_path, stop):
    out, log = tmp_path / "out", tmp_path / "runs"
    options = ["--vary", LATENCIES, *SLOW, "--jobs", 1, "--", log]
    process = start(out, *options)
    wait_for(lambda: len(lines_in(out / "journal.jsonl")) >= 3)
    process.send_signal(stop)
    finish(process, 130 if stop == signal.SIGINT else -stop)
    done = len(lines_in(out / "journal.jsonl"))
    assert done < 12
    if stop == signal.SIGINT:
        assert [row["status"] for row in table(out)] == ["ok"] * done + ["pending"] * (12 - done)
    with (out / "journal.jsonl").open("a") as journal:
        journal.write('{"format": 1, "poi')
    log.unlink()

    assert f"{done} of 12 points are already done" in sweep(out, *options)
    assert [line.split()[1] for line in lines_in(log)] == [str(100 + 10 * i) for i in range(done, 12)]
    cycles = [int(row["cycles"]) for row in table(out)]
    assert cycles == sorted(set(cycles)) and len(cycles) == 12


def test_no_point_outlives_a_killed_sweep_and_two_sweeps_do_not_share_a_folder(tmp_path):
    log = tmp_path / "runs"
    options = ["--vary", "chip.workspace_bytes=3", "--", log]
    process = start(tmp_path, *options)
    wait_for(lambda: lines_in(log))
    point = psutil.Process(int(lines_in(log)[0].split()[0]))
    assert "another sweep is writing" in sweep(tmp_path, *options, status=2)
    process.kill()
    finish(process, -signal.SIGKILL)

    def gone():
        try:
            return point.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_for(gone)


def test_refuses_results_of_a_changed_program_or_platform(tmp_path):
    shutil.copy(CASES / "host.h", tmp_path)
    program = shutil.copy(TILES, tmp_path)
    (tmp_path / "base.toml").write_text('extends = "atlas-a2"\n')
    (tmp_path / "芯片.toml").write_text('extends = "base.toml"\n')
    out = tmp_path / "out"

    def again(*more, status):
        return sweep(out, "--vary", "platform=芯片.toml,ATLAS-A3", *more, program=program, cwd=tmp_path, status=status)

    again(status=0)
    before = table(out)
    assert [row["base_platform"] for row in before] == ["芯片", "atlas-a3"]
    assert "change of the --set values" in again("--set", "l2.ways=2", status=2)
    (tmp_path / "base.toml").write_text('extends = "atlas-a2"\nhbm.latency_cycles = 5000\n')
    assert "change of the platform" in again(status=2)
    assert table(out) == before
    again("--fresh", status=0)
    assert int(table(out)[0]["cycles"]) > int(before[0]["cycles"])
    with (tmp_path / "host.h").open("a") as header:
        header.write("#define TILE 12\n")
    again(status=1)
    assert {row["status"] for row in table(out)} == {"compile-error"}
    (tmp_path / "host.h").write_text((CASES / "host.h").read_text() + "#define TILE 2048\n")
    assert "change of the program" in again(status=2)


def test_an_executable_gets_its_own_copy_of_the_inputs(sim, tmp_path):
    program = sim.command("build", TILES, f"-I{CASES}").stdout.strip()
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "输入 1.bin").write_text("1")
    options = ["--vary", "chip.workspace_bytes=5", "--input", "data"]
    sweep(tmp_path / "out", *options, program=program, cwd=tmp_path)
    (tmp_path / "data" / "输入 1.bin").write_text("2")
    assert "change of the input files" in sweep(tmp_path / "out", *options, program=program, cwd=tmp_path, status=2)
    assert "needs an .asc" in sweep(tmp_path / "out", "--vary=-DTILE=8", program=program, status=2)


def test_sensitivity_ranks_the_keys_that_can_matter(sim, tmp_path):
    sweep(tmp_path, "--sensitivity", "--set", "hbm.latency_cycles=20000", "--plots", "png")
    ranking = {row["key"]: row for row in table(tmp_path, "sensitivity.csv")}
    assert set(list(ranking)[:2]) == {"hbm.latency_cycles", "l2.clock_mhz"}
    latency = ranking["hbm.latency_cycles"]
    assert (latency["low_value"], latency["high_value"]) == ("16000", "24000")
    base, higher = (sim.run(TILES, "--set", f"hbm.latency_cycles={value}").cycles for value in (20000, 24000))
    assert float(latency["high_change_percent"]) == pytest.approx(100 * (higher / base - 1), abs=0.01)
    assert float(latency["effect_percent"]) > 0 > float(ranking["chip.clock_mhz"]["effect_percent"])
    assert (ranking["l2.line_bytes"]["low_value"], ranking["l2.line_bytes"]["high_value"]) == ("256", "1024")
    assert not [key for key in ranking if key.startswith(("cube.", "l0c.", "paths.l1_to"))]
    assert os.path.getsize(tmp_path / "plots" / "sensitivity.png") > 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "nothing is varied"),
        (["--vary", "ub.size=1"], 'unknown key "ub.size"; did you mean "ub.size_bytes"'),
        (["--vary", "TILE=1"], "-DTILE for a macro"),
        (["--vary", "chip.cores=1,many"], "--vary: chip.cores = many is not valid; write a whole number"),
        (["--vary=-DTILE=512,1,024"], "write 1,024 without one"),
        (["--vary", "chip.cores=1,,2"], "a value is missing"),
        (["--vary", "chip.cores=1", "--vary", "CHIP.cores=2"], "varied twice"),
        (["--vary", "platform=atlas-a22"], 'did you mean "atlas-a2"'),
        (["--vary", "chip.cores=1", "--set", "l2.ways=0"], "--set: l2.ways = 0 is not valid"),
        (["--vary", "chip.cores=1", "--jobs", "0"], "--jobs 0"),
        (["--vary", "chip.cores=1", "--jobs", "1", "--scheduler", "x"], "exclude each other"),
        (["--vary", "chip.cores=1", "--max-cycles", "many"], "--max-cycles many"),
        (["--sensitivity", "--vary", "chip.cores=1,2"], "chooses the values of chip.cores itself"),
        ([f"--vary=-D{name}=" + ",".join(map(str, range(50))) for name in "ABC"], "125000 points"),
    ],
)
def test_bad_options_are_refused(tmp_path, options, message):
    assert message in sweep(tmp_path, *options, status=1 if "--max-cycles" in options else 2)


def test_a_macro_that_changes_nothing_is_named(tmp_path):
    messages = sweep(tmp_path, "--vary=-DTILE=1024,16384", "--vary=-DTIEL=1,2", "--vary=-DLONE=1")
    assert [name for name in ("TILE", "TIEL", "LONE") if f"note: -D{name} changes nothing" in messages] == [
        "TIEL",
        "LONE",
    ]
