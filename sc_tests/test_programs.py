"""Runs the programs that state their own expectations in their first lines.

`// platform: NAME...`  It prints PASS last, with no error, on each of these. A `.py` case has `#` for `//`.
`// flags: ...`         More options for `ascsim run`.
`// fault: RULE`        With -DFAULT, its first error has this rule, at a line marked `// <- here`.
`// warning: RULE`      With -DFAULT, it still passes, with a warning of this rule at such a line.

A case in a subfolder of `cases` also draws no warning. A folder there with a `check` script is run by that script.
"""

import os
import re
import subprocess

import pytest
from harness import BUILD, CASES, EXAMPLES, ROOT


def header(path, key):
    for line in path.read_text(errors="replace").splitlines()[:8]:
        if found := re.match(rf"(?://|#) {key}:(.*)", line):
            return found[1].split()
    return []


def runs(key):
    paths = sorted([*(ROOT / "sc_tests").rglob("*.asc"), *EXAMPLES.rglob("*.asc"), *CASES.glob("*/*.py")])
    return [
        pytest.param(path, platform, id=f"{path.parent.name}/{path.stem}-{platform}")
        for path in paths
        for platform in header(path, "platform")
        if header(path, key)
    ]


def run(sim, path, platform, *options):
    return sim.run(path, "-p", platform, *header(path, "flags"), *options)


def marked(path, key):
    """The findings that the case allows: its rule, at each line that it marks."""
    lines = enumerate(path.read_text().splitlines(), 1)
    return [(header(path, key)[0], str(path), number) for number, text in lines if "// <- here" in text]


def place(fault):
    return fault["rule"], fault["file"], fault["line"]


@pytest.mark.parametrize(("path", "platform"), runs("platform"))
def test_passes(sim, path, platform):
    result = run(sim, path, platform).assert_passes()
    if CASES in path.parent.parents:
        assert not result.faults


@pytest.mark.parametrize(("path", "platform"), runs("fault"))
def test_fault_is_reported_at_its_line(sim, path, platform):
    result = run(sim, path, platform, "-DFAULT")
    assert result.status == 3, result.stdout + result.stderr
    first = next(fault for fault in result.faults if fault["severity"] == "error")
    assert place(first) in marked(path, "fault"), first
    assert first["fix"]


@pytest.mark.parametrize(("path", "platform"), runs("warning"))
def test_warning_is_given_at_its_line(sim, path, platform):
    result = run(sim, path, platform, "-DFAULT").assert_passes()
    assert any(place(fault) in marked(path, "warning") and fault["fix"] for fault in result.faults), result.stderr


@pytest.mark.parametrize("script", sorted(CASES.rglob("check")), ids=lambda script: script.parent.name)
def test_check_script_holds(script, tmp_path):
    environment = {**os.environ, "PATH": f"{BUILD / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run([script], cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
