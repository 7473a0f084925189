"""A kernel's own marks, against the times that the timeline gives the instructions around them."""

from pathlib import Path

import pytest
from trace_readers import Waves, events, line_marked, rows

MARKS = Path(__file__).with_name("marks.asc")
TRACED = "-DASCENDC_TRACE_ON"
NEW = (TRACED, "-p", "atlas-350")


def at(trace, name, **wanted):
    """The events of the line that has this comment."""
    place = f"marks.asc:{line_marked(MARKS, name)[0]}"
    found = [event for event in trace if event.get("args", {}).get("code", "").endswith(place)]
    return [event for event in found if wanted.items() <= event.items() and event["name"] != "scalar code"]


def end_of(trace, name):
    (work,) = at(trace, name, cat="busy")
    return pytest.approx(work["ts"] + work["dur"], abs=1e-6)


def ends(trace, number):
    begin, end = [event for event in trace if event["name"] == f"USER_DEFINE_{number}"]
    assert (begin["ph"], end["ph"], begin["id2"]) == ("b", "e", end["id2"])
    return begin, end


def test_marks_follow_the_work_of_their_pipes(sim):
    result = sim.run(MARKS, *NEW, "--timeline", "--vcd").assert_passes()
    trace = events(result.folder)
    (stamp,) = at(trace, "stamp", cat="mark")
    assert (stamp["name"], stamp["ts"]) == ("stamp 77", end_of(trace, "load"))
    assert ends(trace, 1)[0]["ts"] <= at(trace, "load", cat="busy")[0]["ts"]
    assert ends(trace, 1)[1]["ts"] == end_of(trace, "load")
    # The copy was issued before this range, and outlasts it.
    assert ends(trace, 2)[1]["ts"] == end_of(trace, "fill")
    assert ends(trace, 2)[1]["ts"] < stamp["ts"]
    assert ends(trace, 3)[0]["ts"] == pytest.approx(at(trace, "sum", cat="busy")[0]["ts"], abs=1e-6)
    assert ends(trace, 3)[1]["ts"] == end_of(trace, "sum")

    waves, scope = Waves(result.folder), "chip.core0_vector0.marks."
    assert waves.changes(scope + "stamp")[-1] == (stamp["args"]["cycle"], 77)
    assert waves.changes(scope + "stamps")[-1] == (stamp["args"]["cycle"], 1)
    for number in (1, 2, 3):
        begin, end = (event["args"]["cycle"] for event in ends(trace, number))
        assert waves.changes(f"{scope}trace{number}")[-2:] == [(begin, 1), (end, 0)]


def test_only_the_newest_product_heeds_the_pipe_of_a_range(sim):
    trace = events(sim.run(MARKS, TRACED, "--timeline").folder)
    assert ends(trace, 3)[0]["ts"] < at(trace, "stamp", cat="mark")[0]["ts"]
    assert ends(trace, 3)[1]["ts"] == end_of(trace, "sum")


def test_the_profile_counts_the_marked_part_alone(sim):
    whole, part = (sim.run(MARKS, TRACED, "--profile", "--timeline", "--", mode) for mode in ("whole", "part"))
    (before,), (after,) = (rows(result.folder / "profile" / "PipeUtilization.csv") for result in (whole, part))
    assert float(before["aiv_mte2_time(us)"]) > 0 and float(before["aiv_vec_time(us)"]) > 0
    assert float(after["aiv_mte2_time(us)"]) == float(after["aiv_vec_time(us)"]) == 0
    (store,) = at(events(part.folder), "store", cat="busy")
    assert float(after["aiv_mte3_time(us)"]) == pytest.approx(store["dur"], abs=0.002)
    assert store["args"]["cycles"] <= int(after["aiv_total_cycles"]) < store["args"]["cycles"] + 50


def test_a_wrong_mark_draws_a_warning(sim):
    result = sim.run(MARKS, *NEW, "--timeline", "--", "slips").assert_passes()
    assert [(fault["rule"], fault["line"]) for fault in result.faults] == [
        ("event", *line_marked(MARKS, "unpaired")),
        ("parameter", *line_marked(MARKS, "beyond")),
    ]
