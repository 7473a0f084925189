"""Compares LeakyRelu with numpy. Run it with pytest."""

from pathlib import Path

import ascsim
import numpy as np
import pytest

leaky_relu = ascsim.load(Path(__file__).parent)


@pytest.mark.parametrize("dtype", ["float16", "float32"])
@pytest.mark.parametrize("shape", [(1,), (33, 100), (3, 100_003)])
def test_it_agrees_with_numpy(dtype: str, shape: tuple[int, ...]) -> None:
    x = np.random.default_rng(0).uniform(-4, 4, shape).astype(dtype)
    np.testing.assert_array_equal(leaky_relu(x=x, slope=0.25), np.where(x > 0, x, x / 4), strict=True)


def test_a_large_input_is_shared_among_the_cores() -> None:
    leaky_relu(x=np.ones(1 << 20, np.float32))
    report = ascsim.last_report()
    assert report is not None and report.blocks > 1 and not report.faults


def test_integers_are_refused() -> None:
    with pytest.raises(TypeError, match="does not take x=int32"):
        leaky_relu(x=np.ones(8, np.int32))
