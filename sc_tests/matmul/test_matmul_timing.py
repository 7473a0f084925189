"""The tiler and the library together keep the cube busy."""

from pathlib import Path

import pytest


@pytest.mark.parametrize("platform", ["atlas-a2", "atlas-350"])
def test_a_large_product_keeps_the_cube_busy(sim, platform):
    result = sim.run(Path(__file__).with_name("large_product.asc"), "-p", platform, "--no-data")
    result.assert_passes()
    launch = result.report["launches"][0]
    assert launch["pipes"]["M"]["busy_cycles"] >= 0.8 * launch["cycles"]
