"""Platform files and `ascsim platforms`."""

import json

import pytest
from harness import ROOT

BASE = 'extends = "atlas-a2"\n'
PRODUCTS = sorted(path.stem for path in (ROOT / "platforms" / "products").glob("*.toml"))


def values(sim, *arguments):
    done = sim.command("platforms", "--json", *arguments)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def refusal(sim, *arguments):
    done = sim.command("platforms", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    return done.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BASE + "[ub]\nsize_byte = 4\n", ':3: unknown key "ub.size_byte" (value 4); did you mean "ub.size_bytes"?'),
        ('extend = "atlas-a2"\n', ':1: unknown key "extend" (value atlas-a2); did you mean "extends"?'),
        (BASE + 'chip.cores = "many"\n', ":2: chip.cores = many is not valid; write a whole number"),
        (BASE + "chip.cores = 2.5\n", ":2: chip.cores = 2.5 is not valid; write a whole number"),
        (BASE + "chip.cores = [1]\n", ":2: chip.cores = [ 1 ] is not valid"),
        (BASE + "chip.clock_mhz = nan\n", ":2: chip.clock_mhz = nan is not valid; write a number"),
        (BASE + 'ub.size_bytes = "192KB"\n', ":2: ub.size_bytes = 192KB is not valid; write a whole number of bytes"),
        (BASE + "features.hf32 = 3\n", ":2: features.hf32 = 3 is not valid; write true or false"),
        (BASE + 'positions.A1 = "l3"\n', ":2: positions.A1 = l3 is not valid; write one of gm, ub"),
        (BASE + "\nchip.cores = 0\n", ":3: chip.cores = 0 is not valid; the range is 1 to 256"),
        (BASE + "l2.ways = { guessed = 2 }\n", ":2: l2.ways takes a value, or one of"),
        (BASE + "l2.line_bytes = 96\n", ":2: l2.line_bytes = 96 is impossible: it must be a power of two"),
        (BASE + "l2.size_bytes = 96MiB\n", ":2: in TOML a size with a unit needs quotes"),
        (BASE + 'name = "mine"\n', "named after its file"),
        (BASE + "ub.size_bytes = 128 KiB\n", ":2: in TOML a size with a unit needs quotes"),
        (BASE + "[chip\n", ":2: "),
        (BASE + "chip.cores = 1;\n", ":2: a semicolon"),
        (BASE + "[chip]\ncores = 1\nCores = 2\n", "chip.cores is set twice"),
        (BASE + "format = 2\n", ":2: format 2 is not known"),
        ('extends = "atlas-a4"\n', ':1: no platform or file "atlas-a4"; did you mean "atlas-a'),
        ('extends = "chip.toml"\n', ':1: extends = "chip.toml" closes a cycle: chip.toml -> chip.toml'),
        ("chip.cores = 1\n", "is missing; set it, or start the file with extends"),
    ],
)
def test_a_wrong_file_gives_place_value_and_remedy(sim, text, message):
    path = sim.write("chip.toml", text)
    assert (f"{path}{message}" if message.startswith(":") else message) in refusal(sim, path)


def test_a_cycle_through_several_files_is_spelled_out(sim):
    sim.write("b.toml", '\nextends = "a"\n')
    message = refusal(sim, sim.write("a.toml", 'extends = "b.toml"\n'))
    assert 'b.toml:2: extends = "a" closes a cycle: a.toml -> b.toml -> a.toml' in message


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        (["ub.size_bytes=0"], "every chip needs a UB"),
        (["ub.size_bytes=4KiB"], "must exceed ub.reserved_bytes"),
        (["l0a.size_bytes=1000"], "multiple of the alignment, which is 512"),
        (["l0b.size_bytes=0"], "--set: l0b.size_bytes = 0 is impossible: a cube needs all of"),
        (["bt.size_bytes=0"], "the chip has no bt"),
        (["l2.size_bytes=4KiB"], "must hold one set"),
        (["chip.arch=2200"], "must be 1001"),
        (["paths.ub_to_l0c.pipe=V"], "cannot reach L0C"),
        (["paths.l1_to_l0a.pipe=V"], "a split cube core has no vector unit"),
        (["positions.VECIN=l1"], "vector unit works in UB only"),
        (["chip.cores"], "write KEY=VALUE"),
    ],
)
def test_an_impossible_chip_is_refused_with_the_reason(sim, settings, reason):
    assert reason in refusal(sim, "atlas-a2", *(f"--set={setting}" for setting in settings))


def test_bom_crlf_blank_lines_letter_case_and_any_file_name_work(sim):
    path = sim.folder / "我的 芯片.toml"
    text = 'Extends = "ASCEND910b4"\n\n\n[UB]\nSize_Bytes = "256 kib"\n[positions]\nspm = "L1"\n'
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    chip = values(sim, path, "--set", "L0C.size_bytes = 0.25MiB")
    assert (chip["name"], chip["chip"]["cores"], chip["positions"]["SPM"]) == ("我的 芯片", 20, "l1")
    assert chip["ub"]["size_bytes"] == chip["l0c"]["size_bytes"] == 262144
    path.write_bytes(text.encode("utf-16"))
    assert "invalid utf-8" in refusal(sim, path)


@pytest.mark.parametrize("product", PRODUCTS)
def test_a_printed_file_loads_as_the_same_chip(sim, product):
    edits = ['--set=chip.soc=a"b\\c\td', "--set=chip.clock_mhz=1234.56789012345"]
    copy = sim.write(f"{product}.toml", sim.command("platforms", product, "--toml", *edits).stdout)
    assert values(sim, copy) == values(sim, product, *edits)


def test_every_soc_loads(sim):
    names = sim.command("platforms").stdout.split("SoC names:")[1].split()
    assert len(names) == len(list((ROOT / "platforms" / "socs").glob("*.toml")))
    for name in names:
        assert values(sim, name)["chip"]["soc"] == name


def test_each_value_is_listed_with_unit_source_and_meaning(sim):
    chip = sim.write("chip.toml", BASE + 'l2.ways = { fitted = 4, to = "my rows" }\nhbm.latency_cycles = 9\n')
    lines = {line.split()[0]: " ".join(line.split()[1:]) for line in sim.command("platforms", chip).stdout.splitlines()}
    assert lines["ub.size_bytes"] == "196608 bytes published size of UB; 0 removes it"
    assert lines["l2.ways"] == "4 ways fitted associativity (fitted to my rows)"
    assert lines["hbm.latency_cycles"].startswith("9 cycles edited ")


def test_the_reference_page_is_current(sim):
    page = (ROOT / "docs" / "platform-reference.md").read_text()
    assert page == sim.command("platforms", "--reference").stdout, (
        "run: build/bin/ascsim platforms --reference > docs/platform-reference.md"
    )
