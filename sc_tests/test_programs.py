"""Runs every .asc file that starts with a `// platform:` line, on each platform that the line names.

It must print PASS last, with no error. If it has a `// fault: RULE` line, then with -DFAULT its first fault must be
that rule at the line marked `// <- here`.
"""

import pytest
from harness import EXAMPLES, ROOT


def header(path, key):
    for line in path.read_text(errors="replace").splitlines()[:3]:
        if line.startswith(f"// {key}:"):
            return line.split(":", 1)[1].split()
    return []


def runs(faulty):
    paths = sorted([*(ROOT / "sc_tests").rglob("*.asc"), *EXAMPLES.rglob("*.asc")])
    return [
        pytest.param(path, platform, id=f"{path.parent.name}/{path.stem}-{platform}")
        for path in paths
        for platform in header(path, "platform")
        if not faulty or header(path, "fault")
    ]


@pytest.mark.parametrize(("path", "platform"), runs(faulty=False))
def test_passes(sim, path, platform):
    sim.run(path, "-p", platform).assert_passes()


@pytest.mark.parametrize(("path", "platform"), runs(faulty=True))
def test_fault_is_reported_at_its_line(sim, path, platform):
    result = sim.run(path, "-p", platform, "-DFAULT")
    marked = [number for number, text in enumerate(path.read_text().splitlines(), 1) if "// <- here" in text]
    assert result.status == 3, result.stdout + result.stderr
    first = next(fault for fault in result.faults if fault["severity"] == "error")
    assert (first["rule"], first["file"], first["line"]) == (header(path, "fault")[0], str(path), marked[0]), first
    assert first["fix"]
