"""Reads the outputs with other people's parsers."""

import csv
import html
import json
import re
import subprocess
from collections import Counter
from pathlib import Path

from vcdvcd import VCDVCD

SCENES = Path(__file__).parent / "output" / "scenes.asc"
ALL_OUTPUTS = ("--vcd", "--timeline", "--profile", "--html")
UNITS = {"scalar": "S", "vector": "V", "cube": "M", "mte1": "MTE1", "mte2": "MTE2", "mte3": "MTE3", "fixpipe": "FIX"}
BUSY = ("work", "bank_conflict", "memory")


def line_marked(path, mark):
    return [number for number, text in enumerate(path.read_text().splitlines(), 1) if mark in text.partition("//")[2]]


def rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def events(folder):
    return json.loads((folder / "trace.json").read_text())["traceEvents"]


class Waves:
    """A VCD, with its times in cycles."""

    def __init__(self, folder):
        self.folder = folder
        subprocess.run(["vcd2fst", folder / "trace.vcd", folder / "trace.fst"], check=True, capture_output=True)
        text = (folder / "trace.vcd").read_text()
        times = [int(time) for time in re.findall(r"^#(\d+)$", text, re.MULTILINE)]
        assert times == sorted(set(times))
        self.vcd = VCDVCD(vcd_string=text)
        self.per_tick = float(self.vcd.timescale["timescale"]) * float(re.search(r"clock (\S+) MHz", text)[1]) * 1e6
        self.end = round(times[-1] * self.per_tick)
        self.signals = {name.partition("[")[0]: name for name in self.vcd.signals}

    def changes(self, signal):
        return [(round(time * self.per_tick), int(value, 2)) for time, value in self.vcd[self.signals[signal]].tv]

    def durations(self, signal):
        changes = self.changes(signal)
        totals = Counter()
        for (begin, value), (end, _) in zip(changes, [*changes[1:], (self.end, 0)], strict=True):
            totals[value] += end - begin
        return totals

    def names(self, table):
        lines = (self.folder / "trace.names" / f"{table}.txt").read_text().splitlines()
        return {int(line.split()[0]): re.sub(r"^\?.*?\?", "", line.partition(" ")[2]) for line in lines}

    def states(self):
        """Cycles by pipe and state, summed over the cores."""
        names = self.names("states")
        totals = Counter()
        for signal in self.signals:
            if signal.endswith(".state"):
                for state, cycles in self.durations(signal).items():
                    totals[UNITS[signal.split(".")[-2]], names[state]] += cycles
        return totals


def in_browser(folder, script):
    """Opens report.html in Chromium, and returns the value of `script`, which is the body of a function."""
    probe = folder / "probe.html"
    page = (folder / "report.html").read_text()
    catch = "<script>const errors = []; onerror = (message) => errors.push(message);</script>"
    ask = (
        f"<script>const value = (() => {{ {script} }})(); const answer = document.createElement('output');"
        "answer.textContent = JSON.stringify({errors, value}); answer.hidden = true; document.body.append(answer);"
        "</script>"
    )
    probe.write_text(page.replace("</head>", catch + "</head>").replace("</body>", ask + "</body>"))
    offline = ["--disable-background-networking", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"]
    done = subprocess.run(
        ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--window-size=1400,900", *offline]
        + [f"--user-data-dir={folder / 'browser'}", "--dump-dom", probe.as_uri()],
        capture_output=True,
        text=True,
        timeout=300,
        check=True,
    )
    answer = re.search(r"<output[^>]*>(.*?)</output>", done.stdout)
    assert answer, done.stderr[-2000:]
    result = json.loads(html.unescape(answer[1]))
    assert result["errors"] == [], result["errors"]
    return result["value"]
