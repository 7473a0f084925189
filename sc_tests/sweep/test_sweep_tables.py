"""Points files as people save them, and the tables that a sweep writes."""

import csv
import io
import random

import pytest
from harness import ASCSIM

from platforms.sweep.errors import UsageError
from platforms.sweep.inversions import inversions
from platforms.sweep.platforms import Platforms
from platforms.sweep.results import as_csv, mark_best
from platforms.sweep.space import read_points

PLAIN = "ub.size_bytes,chip.clock_mhz,-DTile\n128KiB,1500.5,64\n262144,,128\n"


@pytest.fixture(scope="module")
def platforms():
    return Platforms(ASCSIM, None)


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.encode(),
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.replace("\n", "\r").encode(),
        PLAIN.replace(",", "\t").encode(),
        b"sep=;\r\nub.size_bytes;chip.clock_mhz;-DTile;\r\n;;;\r\n128KiB;1500,5;64;\r\n262144;;128;\r\n",
        b'\n# sizes, clocks; tiles\n"UB.Size_Bytes", CHIP.CLOCK_MHZ ,-dTile\n\n128 kib, 1500.50,64\n,,\n256KIB,,128',
    ],
)
def test_a_points_file_reads_the_same_however_it_is_saved(tmp_path, platforms, content):
    (tmp_path / "p.csv").write_bytes(content)
    assert read_points(tmp_path / "p.csv", platforms).points == [
        {"ub.size_bytes": "131072", "chip.clock_mhz": "1500.5", "-DTile": "64"},
        {"ub.size_bytes": "262144", "-DTile": "128"},
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "there are no points"),
        (b"chip.core\n1\n", 'p.csv:1: unknown key "chip.core"; did you mean "chip.cores"'),
        (b"chip.cores\n1\n\n999\n", "p.csv:4: chip.cores = 999 is not valid; the range is 1 to 256"),
        (b"chip.cores,l2.ways\n1,2,3\n", 'p.csv:2: "3" in column 3 has no key'),
        (b'chip.cores\n"1\n', "check the quotes"),
        (b"platform\nnone-such\n", 'p.csv:2: no platform or file "none-such"'),
        ("platform\n芯片\n".encode("gbk") + b"\xff", "is not UTF-8"),
        (PLAIN.encode("utf-16"), 'not UTF-8 text; save it as "CSV UTF-8"'),
        (PLAIN.encode("utf-16-le"), "NUL bytes"),
        (b"PK\x03\x04\x14\x00", "save it as .CSV"),
        (b"chip.clock_mhz;l2.ways\n1,530;2\n", 'p.csv:2: chip.clock_mhz is "1,530", which is ambiguous; write 1530 or'),
        (b"chip.clock_mhz;l2.ways\n1.530;2\n", "ambiguous"),
        (b'chip.clock_mhz\n"1,530"\n', "ambiguous"),
        (b"ub.size_bytes;l2.ways\n1,024 KiB;2\n", "ambiguous"),
        (b"-DSHAPE;l2.ways\n16,32;2\n", "write 16.32 for a number, or 16, 32 for a list"),
        (b"chip.cores,l2.ways\n1,2\n#N/A,4\n", "p.csv:3: chip.cores = #N/A is not valid"),
        (b"chip.clock_mhz\nnan\n", "p.csv:2: chip.clock_mhz = nan is not valid"),
        (b"l2.ways,l2.ways\n1,2\n", "two columns are named"),
    ],
)
def test_a_bad_points_file_names_the_cause(tmp_path, platforms, content, message):
    (tmp_path / "p.csv").write_bytes(content)
    with pytest.raises(UsageError, match=message):
        read_points(tmp_path / "p.csv", platforms)


def test_the_front_holds_exactly_the_rows_that_nothing_beats():
    generator = random.Random(1)
    for _ in range(100):
        sizes = [generator.randrange(5) for _ in range(8)]
        rows = [
            {"k": k, "-DT": t, "on_chip_bytes": size, "time_us": generator.randrange(9), "status": "ok"}
            for k, size in enumerate(sizes)
            for t in range(3)
        ]
        mark_best(rows, ["k", "-DT"])
        best = [min(rows[3 * k : 3 * k + 3], key=lambda row: row["time_us"]) for k in range(8)]
        assert [row for row in rows if row["best"]] == best
        costs = [(row["on_chip_bytes"], row["time_us"]) for row in best]
        beaten = [any(b != a and b[0] <= a[0] and b[1] <= a[1] for b in costs) for a in costs]
        assert [not row["pareto"] for row in best] == beaten


def test_text_stays_text_in_a_spreadsheet():
    written = as_csv(["v"], [{"v": value} for value in ("=1+1", "@x", "-2+3", "-2", 'a,"b"\n')]).decode()
    assert [row["v"] for row in csv.DictReader(io.StringIO(written))] == ["'=1+1", "'@x", "'-2+3", "-2", 'a,"b"\n']


def test_more_of_a_resource_that_is_slower_is_flagged_with_its_cause():
    def row(cores, time_us, hbm_read_bytes):
        figures = {"status": "ok", "l2_bytes": 1, "instructions": 1, "bound": "HBM", "cycles": time_us}
        return {"chip.cores": cores, "time_us": time_us, "hbm_read_bytes": hbm_read_bytes} | figures

    rows = [row("24", 120, 900), row("8", 200, 500), row("16", 100, 500), row("20", 102, 500)]
    assert inversions(rows, ["chip.cores"]) == [
        "chip.cores = 24 is 20% slower than chip.cores = 16: the program reads from HBM 900 bytes, not 500"
    ]
    assert ["inversion" in each for each in rows] == [True, False, False, False]
