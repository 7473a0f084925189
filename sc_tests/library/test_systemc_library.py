"""The library examples, built as a user would; and whole programs under protocol monitors and without DMI."""

import subprocess

import pytest
from harness import BUILD, CASES, EXAMPLES

ADDED = 64 * 512


@pytest.fixture(scope="module")
def cycles_of(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    configure = ["-S", EXAMPLES / "library", "-B", folder, "-GNinja", f"-DCMAKE_PREFIX_PATH={BUILD}"]
    for arguments in ([*configure, "-DCMAKE_CXX_COMPILER=clang++-19"], ["--build", folder, "-j2"]):
        done = subprocess.run(["cmake", *arguments], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    def run(example, argument):
        done = subprocess.run(
            [folder / example, str(argument)], cwd=folder, capture_output=True, text=True, timeout=300
        )
        assert done.returncode == 0 and done.stdout.endswith("PASS\n"), done.stdout + done.stderr
        assert not (folder / "ascsim-out").exists()
        return int(done.stdout.splitlines()[-2].split()[0])

    return run


def test_a_core_waits_for_the_users_memory(cycles_of):
    # Each of the two blocks has at least one read and one write in series: 4 x 1000 ns at 1850 MHz.
    assert cycles_of("own_memory", 1050) - cycles_of("own_memory", 50) >= 4 * 1850


def test_the_chip_is_bound_by_the_users_bus(cycles_of):
    for bytes_per_ns in (4, 16):
        on_bus = 2 * ADDED * 4 / bytes_per_ns * 1.85
        assert on_bus < cycles_of("own_interconnect", bytes_per_ns) < 1.2 * on_bus + 4000


def test_the_users_unit_sets_the_pace(cycles_of):
    assert cycles_of("own_unit", 1) - cycles_of("own_unit", 2) == pytest.approx(ADDED / 2 / 2, rel=0.02)


@pytest.mark.parametrize(
    ("program", "options"),
    [
        ("bench_add.asc", ["-DCOUNT=262144"]),
        ("bench_gemm.asc", ["-DGEMM_M=256", "-DGEMM_N=512", "-DGEMM_K=256"]),
        ("local_mem_bar_load_to_store.asc", ["-p", "atlas-350"]),
    ],
)
def test_monitors_pass_and_refusing_dmi_changes_nothing(sim, program, options):
    plain, watched, refused = (
        sim.run(CASES / program, *options, *mode).assert_passes().report for mode in ([], ["--monitor"], ["--no-dmi"])
    )
    assert plain["launches"] == watched["launches"] == refused["launches"]
    assert refused["monitors"]["transactions"] > watched["monitors"]["transactions"] > 0
