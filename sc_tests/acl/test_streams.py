"""What streams get wrong is reported at the host's line, and what they overlap shows in every output."""

import json
from pathlib import Path

import pytest

STREAMS = Path(__file__).with_name("streams.asc")


@pytest.mark.parametrize(
    ("scene", "rule", "message"),
    [
        ("wrong_stream", "race", "aclrtMemset writes GM"),
        ("early_read_of_fresh_memory", "race", "while Next on stream 1 may still be writing it"),
        ("early_launch_on_fresh_memory", "race", "Next on stream 2 reads GM"),
        ("polled_by_the_host", "race", "aclrtMemcpy reads GM"),
        ("polled_destination", "race", "the host uses the destination"),
        ("freed_source", "race", "aclrtFreeHost frees 4096 bytes of host memory"),
        ("never_recorded", "deadlock", "waits for an event"),
        ("starved", "deadlock", "repeats a loop"),
    ],
)
def test_fault_names_its_line(sim, scene, rule, message):
    result = sim.run(STREAMS, "--", scene)
    (fault,) = result.faults
    assert (result.status, fault["rule"], fault["severity"]) == (3, rule, "error")
    assert fault["excerpt"].endswith(f"// {scene}") and message in fault["message"]
    assert ("Produce waits for cores" in fault["text"]) == (scene == "starved")


def test_tasks_that_nobody_waits_for_run_at_exit(sim):
    result = sim.run(STREAMS, "--", "exit_without_wait")
    assert result.status == 0, result.stderr
    assert sorted(launch["kernel"] for launch in result.report["launches"]) == ["Meet", "Next", "Next"]


def test_checks_and_traces_change_no_cycle(sim):
    def times(*options):
        report = sim.run(STREAMS, *options, "--", "overlap").assert_passes().report
        return [(task["begin_cycle"], task["cycles"]) for task in report["launches"] + report["copies"]]

    assert times() == times("--no-check") == times("--vcd", "--timeline", "--profile", "--html")


def test_outputs_show_the_overlap(sim):
    result = sim.run(STREAMS, "--timeline", "--vcd", "--profile", "--", "overlap").assert_passes()
    meet, long, short = result.report["launches"]
    (copy,) = result.report["copies"]
    assert [task["stream"] for task in (long, copy, meet, short)] == [1, 2, 2, 2]
    assert long["begin_cycle"] == copy["begin_cycle"] == 0
    assert meet["begin_cycle"] == copy["cycles"] == 900 + 250000 * 1850 // 25000
    assert meet["begin_cycle"] + meet["cycles"] < long["cycles"] == short["begin_cycle"]
    assert result.report["elapsed_cycles"] == long["cycles"] + short["cycles"]
    assert result.report["elapsed_us"] == pytest.approx(long["time_us"] + short["time_us"])
    # Each launch is measured on its own cores alone.
    assert (long["pipes"]["S"]["cores"], meet["pipes"]["S"]["cores"], long["instructions"]) == (2, 6, 0)
    for launch in long, meet:
        assert sum(step["cycles"] for step in launch["critical_path"]) == launch["cycles"]
    assert len((result.folder / "profile/Meet/0/PipeUtilization.csv").read_text().splitlines()) == 1 + 6

    trace = json.loads((result.folder / "trace.json").read_text())["traceEvents"]
    lanes = {event["tid"]: event["args"]["name"] for event in trace if event["name"] == "thread_name"}
    tasks = sorted((lanes[e["tid"]], e["ts"], e["name"]) for e in trace if e["pid"] == 1 and e["ph"] == "X")
    assert [(lane, name) for lane, _, name in tasks] == [
        ("stream 1", "Linger"),
        *(("stream 2", name) for name in ("aclrtMemcpyAsync", "Meet", "aclrtStreamWaitEvent", "Linger")),
    ]

    vcd = (result.folder / "trace.vcd").read_text().splitlines()
    code = next(line.split()[3] for line in vcd if line.startswith("$var") and line.split()[4] == "launches")
    counts = [int(line.split()[0][1:], 2) for line in vcd if line.startswith("b") and line.split()[1] == code]
    assert counts == [1, 2, 1, 0]
