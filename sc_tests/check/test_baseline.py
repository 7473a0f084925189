"""--baseline and --silence: known findings neither show nor stop the run."""

import json

import pytest
from harness import CASES

SOURCE = """#include "host.h"
#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void Faulty(int which) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 1, 256);
    const LocalTensor<float> x = queue.AllocTensor<float>();
    if (which & 1) Duplicate(x[1], 0.0f, 8);
    if (which & 2) Duplicate(x[2], 0.0f, 8);
    if (which & 4) queue.DeQue<float>();
    if (which & 8) { queue.EnQue(x); queue.FreeTensor(x); }
    if (which & 16) { Duplicate(x, 0.0f, 8); SetFlag<HardEvent::V_S>(9); WaitFlag<HardEvent::V_S>(1); }
    if (which & 32) WaitFlag<HardEvent::MTE3_V>(0);
}
int main(int, char** argv) { Faulty<<<2>>>(std::atoi(argv[1])); aclrtSynchronizeDevice(); std::puts("PASS"); }
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("算子") / "faulty.asc"
    path.write_text(SOURCE)
    return path


@pytest.fixture
def known(sim, source):
    """The report of a run with the first fault."""
    return sim.run(source, "--keep-going", "--", 1).folder / "report.json"


def test_known_findings_are_counted_and_new_ones_fail(sim, source, known):
    result = sim.run(source, "--baseline", known, "--", 1).assert_passes()
    assert "alignment" not in result.stderr and "1 known finding" in result.stderr
    assert [(fault["line"], fault["count"]) for fault in result.report["known_faults"]] == [(9, 2)]
    for baseline in known, result.folder:
        failed = sim.run(source, "--baseline", baseline, "--", 3)
        assert (failed.status, [fault["line"] for fault in failed.faults]) == (3, [10])


def test_a_finding_stays_known_when_its_line_moves_but_not_in_another_file(sim, source, known):
    report = json.loads(known.read_text())
    (fault,) = report["faults"]
    other = sim.write("faulty.asc", SOURCE)
    for change, status in [
        ({"line": 77, "excerpt": "if(which & 1)   Duplicate(x[1],0.0f,8);"}, 0),
        ({"file": "/another/checkout/faulty.asc"}, 0),
        ({"file": str(other)}, 3),
        ({"file": "gone.asc"}, 3),
        ({"rule": "race"}, 3),
        ({"severity": "warning"}, 3),
    ]:
        edited = sim.write("edited.json", json.dumps({**report, "faults": [fault | change]}))
        assert sim.run(source, "--baseline", edited, "--", 1).status == status, change


def test_the_baseline_may_be_the_report_that_the_run_replaces(sim, source, known):
    for _ in range(2):
        assert (
            sim.command("run", source, f"-I{CASES}", "-o", known.parent, "--baseline", known, "--", 1).returncode == 0
        )


def test_a_baseline_as_an_editor_saves_it(sim, source, known):
    text = json.dumps(json.loads(known.read_text()), indent=2, ensure_ascii=False).replace("\n", "\r\n")
    saved = sim.folder / "基线.json"
    saved.write_bytes(text.encode("utf-8-sig"))
    sim.run(source, "--baseline", saved, "--", 1).assert_passes()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "No such file"),
        (b"", "is not JSON"),
        ('{"faults": []}'.encode("utf-16"), "not JSON in UTF-8"),
        (b'{\n"faults": [\n<<<<<<< HEAD\n', "bad.json:3"),
        (b"[" * 100, "too deep"),
        (b'{"launches": []}', 'no list "faults"'),
        (b'{"format": 2, "faults": []}', "format 1"),
        (b'{"faults": [{"rule": "race"}]}', 'entry 1 of "faults" has no text "file"'),
    ],
)
def test_a_bad_baseline_is_refused_with_its_cause(sim, source, content, message):
    path = sim.folder / "bad.json"
    if content is not None:
        path.write_bytes(content)
    result = sim.run(source, "--baseline", path, "--", 0)
    assert result.status == 2 and message in result.stderr, result.stderr


def test_the_run_goes_on_after_a_silenced_finding(sim, source):
    assert sim.run(source, "--silence", "queue", "--", 4 + 8).assert_passes().faults == []
    # The ID wraps round, so the wait finds its flag.
    assert sim.run(source, "--silence", "event:13", "--", 16).assert_passes().faults == []


def test_what_would_hang_a_card_says_that_it_cannot_be_silenced(sim, source):
    result = sim.run(source, "--silence", "deadlock", "--", 32)
    assert result.status == 3 and "cannot be passed over" in result.stderr
