"""An .asc kernel runs on numpy arrays; a faulty launch raises KernelFault, and the next launch works."""

from pathlib import Path

import ascsim
import numpy as np

SOURCE = str(Path(__file__).resolve().with_name("scale.asc"))
results = []


def point(name, holds):
    results.append(bool(holds))
    print("ok  " if holds else "BAD ", name, flush=True)


def load(cores):
    return ascsim.load(SOURCE, platform="atlas-a2", defines={"TILE": 256}, settings={"chip.cores": cores})


def scale(module, alpha):
    """Whether the launch is right, and its report."""
    x = np.random.default_rng(1).uniform(-4, 4, (33, 301)).astype(np.float32)
    before, y = x.copy(), np.zeros_like(x)
    report = module.Scale[8](x, y, alpha, x.size)
    return np.array_equal(y, before * np.float32(alpha)) and np.array_equal(x, before), report


module = load(cores=4)
right, report = scale(module, 2.0)
point("arrays and scalars go in, and the result is copied back", right)
point("the launch returns its Report", report.cycles > 0 and report.time_us > 0 and not report.faults)
point("last_report() agrees", ascsim.last_report().time_us == report.time_us)

y = np.zeros(64, np.float32)
try:
    module.Shifted[1](y, 1)
    message = ""
except ascsim.KernelFault as fault:
    message = str(fault)
point("a misaligned operand raises KernelFault, which names the rule", "alignment" in message)

module.Shifted[1](y, 8)
point("the same kernel works afterwards", (y == 1).all())
point("so does the other one", scale(module, -0.5)[0])

right, slower = scale(load(cores=1), 2.0)
point("settings count: one core is slower than four", right and slower.cycles > report.cycles)
print("PASS" if all(results) else "FAIL")
