"""What --vcd costs in time and memory, and how the page of --html draws at a million instructions."""

import re
import subprocess
from pathlib import Path

from .common import CASES, SCRATCH, Ratio, best, run

GEMM = (CASES / "bench_gemm.asc", ("-DGEMM_M=2048", "-DGEMM_N=2048", "-DGEMM_K=2048", "-DVERIFY=0"))
LOOP = CASES.parent / "output" / "scenes.asc"  # its data stays the same size, however many rounds it runs
FRAME_SECONDS = 1 / 60
FRAMES = """<script>
const frames = 60, start = performance.now();
for (let frame = 0; frame < frames; frame++) {
  timeline.zoom(0.9);
  timeline.draw();
  timeline.canvas.getContext("2d").getImageData(0, 0, 1, 1);
}
document.body.textContent = "frame=" + (performance.now() - start) / frames / 1000;
</script>"""


def frame_seconds() -> float:
    """The mean time to draw the timeline while zooming in from the whole run."""
    report = run(LOOP, "--html", "--", "", "10000").report
    if report["launches"][0]["instructions"] < 1_000_000:
        raise RuntimeError("the page's run has fewer than a million instructions")
    scratch = Path(SCRATCH.name)
    probe = scratch / "frames.html"
    probe.write_text((scratch / "out" / "report.html").read_text().replace("</body>", FRAMES + "</body>"))
    offline = ["--disable-background-networking", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"]
    browser = ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--window-size=1400,900", *offline]
    page = subprocess.run(
        [*browser, f"--user-data-dir={scratch / 'browser'}", "--dump-dom", probe.as_uri()],
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    return float(re.findall(r"frame=([0-9.]+)", page)[0])


def measure() -> list[Ratio]:
    program, sizes = GEMM
    plain = best(lambda: run(program, *sizes).process_seconds)
    traced = best(lambda: run(program, *sizes, "--vcd").process_seconds)
    short, long = (run(LOOP, "--vcd", "--", "", rounds).peak_bytes / 2**20 for rounds in ("1000", "20000"))
    return [
        Ratio("GEMM 2048³ with --vcd, to without", traced, plain, 2),
        Ratio("peak memory with --vcd, a run 20 times as long", long, short, 1.1, unit="MiB"),
        Ratio("a frame of --html at a million instructions, to 1/60 s", frame_seconds(), FRAME_SECONDS, 1),
    ]
