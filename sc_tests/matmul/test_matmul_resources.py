"""More of a resource never makes a product, as the tiler cuts it, over 3% slower, or 6% if it is under 20 us."""

import json
import random

import pytest
from harness import CASES

# A key's values as multiples of the stock one, from the least of the resource to the most.
LADDERS = {
    "chip.cores": (0.25, 0.5, 0.75, 1),
    "l1.size_bytes": (0.5, 1, 2),
    "l0a.size_bytes": (0.5, 1, 2),
    "l0b.size_bytes": (0.5, 1, 2),
    "l0c.size_bytes": (0.5, 1, 2),
    "l2.size_bytes": (1 / 64, 1 / 16, 1),
    "l2.bandwidth_gb_per_s": (0.5, 1, 1.5),
    "hbm.bandwidth_gb_per_s": (0.5, 1, 1.5),
    "cube.cycles_per_fractal.float16": (2, 1, 0.5),
    "cube.n": (0.5, 1, 2),
    "chip.clock_mhz": (0.5, 1, 1.5),
}


def seeded_shapes(count):
    generator = random.Random(1)
    shapes = []
    while len(shapes) < count:
        m = generator.choice([1, 8, 16, 64, 128, 200, 256, 384, 512, 1000, 1024])
        n = generator.choice([64, 128, 256]) * generator.randint(1, 24)
        k = generator.choice([64, 128, 256]) * generator.randint(1, 12)
        if 2e7 < max(m, 128) * n * k < 1.5e9:
            shapes.append(f"{m}x{n}x{k}")
    return shapes


@pytest.mark.parametrize("platform", ["atlas-a2", "atlas-350"])
def test_more_is_never_slower(sim, platform):
    shapes = seeded_shapes(8)
    keys = json.loads(sim.command("platforms", platform, "--json").stdout)

    def times(*settings):
        options = ["-p", platform, "--no-data", "--no-check", "--l2", "cold", *settings]
        result = sim.run(CASES / "architect/monotonic/gemms.asc", *options, "--", *shapes)
        assert result.status == 0, result.stderr
        return [launch["time_us"] for launch in result.report["launches"]]

    stock = times()
    slower = []
    for key, factors in LADDERS.items():
        value = keys
        for part in key.split("."):
            value = value[part]
        runs = [stock if factor == 1 else times(f"--set={key}={value * factor:.12g}") for factor in factors]
        for shape, ladder in zip(shapes, zip(*runs, strict=True), strict=True):
            # The tiler's estimate is coarse where the launch and the first misses are much of the time.
            if any(time > (1.06 if time < 20 else 1.03) * min(ladder[: i + 1]) for i, time in enumerate(ladder)):
                slower.append((key, shape, ladder))
    assert not slower
