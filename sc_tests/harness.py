"""Runs `ascsim` as a user would, in a scratch folder."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("ASCSIM_BUILD", ROOT / "build"))
ASCSIM = BUILD / "bin" / "ascsim"
CASES = ROOT / "sc_tests" / "cases"
EXAMPLES = ROOT / "kernels" / "examples"
SANITIZED = "ASCSIM_SANITIZE:STRING=\n" not in (BUILD / "CMakeCache.txt").read_text()
PLAIN_LINK = pytest.mark.skipif(SANITIZED, reason="a plain compiler links the program, without the sanitizer's runtime")


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str
    folder: Path

    @property
    def report(self):
        return json.loads((self.folder / "report.json").read_text())

    @property
    def faults(self):
        return self.report["faults"]

    @property
    def cycles(self):
        return sum(launch["cycles"] for launch in self.report["launches"])

    def assert_passes(self):
        assert self.status == 0, self.stdout + self.stderr
        assert self.stdout.splitlines()[-1] == "PASS", self.stdout + self.stderr
        assert not [fault for fault in self.faults if fault["severity"] == "error"]
        return self


class Runner:
    def __init__(self, folder):
        self.folder = folder
        self.runs = 0

    def command(self, *arguments):
        """Runs `ascsim ARGUMENTS` from the project's root, so that cached builds are shared."""
        return subprocess.run(
            [ASCSIM, *map(str, arguments)], cwd=ROOT, capture_output=True, text=True, errors="replace", timeout=600
        )

    def run(self, program, *options):
        """`ascsim run`, with the cases' host.h on the include path."""
        self.runs += 1
        output = self.folder / f"out{self.runs}"
        include = [f"-I{CASES}"] if Path(program).suffix in (".asc", ".cpp") else []
        done = self.command("run", program, "-o", output, *include, *options)
        return Result(done.returncode, done.stdout, done.stderr, output)

    def write(self, name, text):
        path = self.folder / name
        path.write_text(text)
        return path
