"""Each timing and energy mechanism against its formula in the manual."""

import math
from pathlib import Path

import pytest
from harness import EXAMPLES

PROGRAM = Path(__file__).with_name("mechanisms.asc")


@pytest.fixture
def launches(sim):
    def run(arguments, *settings, options=()):
        sets = [f"--set={setting}" for setting in settings]
        result = sim.run(PROGRAM, "--no-check", *sets, *options, "--", *arguments.split())
        assert result.status == 0, result.stderr
        return result.report["launches"]

    return run


def cycles(launches):
    return [launch["cycles"] for launch in launches]


def test_l2_starts_as_it_is_told(launches):
    cold, warm = cycles(launches("read 1 4096 0"))
    assert cold > warm
    assert cycles(launches("read 1 4096 0", options=["--l2", "cold"])) == [cold, cold]
    assert cycles(launches("read 1 4096 0", options=["--l2", "Warm"])) == [warm, warm]


@pytest.mark.parametrize(
    ("key", "arguments", "added"),
    [
        ("tlb.miss_cycles", "read 1 4096 0", [1000, 0]),
        ("hbm.page_miss_cycles", "read 8 512 3584", [1000, 0]),
        ("hbm.page_miss_cycles", "read 1 4096 0", [0, 0]),
    ],
)
def test_only_a_cold_access_pays_for_its_page(launches, key, arguments, added):
    without, with_it = (cycles(launches(arguments, f"{key}={value}")) for value in (0, 1000))
    assert [after - before for before, after in zip(without, with_it, strict=True)] == added


def test_a_faster_core_does_not_shorten_the_latency_of_hbm(launches):
    for clock in 1850, 3700:
        short, long = (
            launches("read 1 4096 0", f"chip.clock_mhz={clock}", f"hbm.latency_cycles={latency}")[0]["time_us"]
            for latency in (0, 1850)
        )
        assert long - short == pytest.approx(1, abs=0.002)


def test_neighbouring_calls_fuse_unless_a_barrier_or_the_flag_parts_them(launches):
    def busy(arguments, *options):
        return launches(arguments, options=["-p", "atlas-350", *options])[0]["pipes"]["V"]["busy_cycles"]

    # A call of 100 repeats takes 2 cycles for each in a loop of its own, and a half as a part of another's.
    assert busy("chain 1") >= 10 * 200
    assert busy("chain 0", "-X--cce-simd-vf-fusion=false") >= 10 * 200
    assert 200 + 9 * 50 <= busy("chain 0") <= 300 + 9 * 60


def test_preloading_hides_the_fetches_of_code(launches):
    def stalls(arguments):
        slow, free = (
            launches(arguments, "scalar.code_fetch_bytes=256", f"scalar.code_miss_cycles={miss}")[0]["cycles"]
            for miss in (10000, 0)
        )
        return round((slow - free) / 10000)

    # Six calls of 96 bytes, less the first fetch.
    assert stalls("straight 0") == 2
    assert stalls("straight 1") == 1


@pytest.mark.parametrize("shape", [(16, 16, 16), (32, 16, 64), (8, 64, 16)])
def test_the_cube_pays_for_whole_passes_of_its_array(launches, shape):
    settings = [f"cube.{side}={length}" for side, length in zip("mkn", shape, strict=True)]
    launch = launches("multiply 48 80 112", *settings, "energy.cube_pj_per_operation=1")[0]
    passes = math.prod(-(-length // side) for length, side in zip((48, 80, 112), shape, strict=True))
    assert launch["energy_by_part_j"]["cube"] == pytest.approx(passes * 2 * math.prod(shape) * 1e-12)
    assert launch["pipes"]["M"]["busy_cycles"] >= passes


def test_energy_is_the_sum_of_its_parts(sim):
    prices = ["--set=energy.hbm_pj_per_byte=10", "--set=energy.leakage_w_per_mm2=0.5"]
    report = sim.run(PROGRAM, "--no-check", *prices, "--", "read", 1, 4096, 0).report
    cold, warm = report["launches"]
    assert (cold["energy_by_part_j"]["hbm"], warm["energy_by_part_j"]["hbm"]) == (pytest.approx(4096 * 10e-12), 0)
    assert cold["energy_by_part_j"]["leakage"] == pytest.approx(0.5 * report["area_mm2"] * cold["time_us"] * 1e-6, 1e-3)
    assert cold["energy_j"] == pytest.approx(sum(cold["energy_by_part_j"].values()))
    assert report["area_mm2"] == pytest.approx(sum(report["area_by_part_mm2"].values()))


def test_the_totals_are_near_those_published_for_the_ascend_910(sim):
    """456 mm², and 310 W at 256 TFLOPS. A product at that rate reads almost nothing from HBM."""
    report = sim.run(EXAMPLES / "matmul.asc", "-p", "atlas-training").assert_passes().report
    launch = report["launches"][0]
    parts = launch["energy_by_part_j"]
    per_operation = (launch["energy_j"] - parts["leakage"] - parts["hbm"]) / (2 * 256 * 512 * 256)
    assert report["area_mm2"] == pytest.approx(456.25, rel=0.01)
    assert per_operation * 256e12 + parts["leakage"] / launch["time_us"] * 1e6 == pytest.approx(310, rel=0.1)
