"""The vendor's tables of TPosition and of alignment, cell by cell."""

import json
import subprocess
from functools import cache

import pytest
from harness import ASCSIM

PRODUCTS = ("atlas-training", "atlas-inference", "atlas-a2", "atlas-a3", "atlas-200i-a2")
# None: the table does not give the position to that product.
POSITIONS = {
    "GM": ("gm",) * 5,
    "VECIN": ("ub",) * 5,
    "VECCALC": ("ub",) * 5,
    "VECOUT": ("ub",) * 5,
    "A1": ("l1",) * 5,
    "A2": ("l0a",) * 5,
    "B1": ("l1",) * 5,
    "B2": ("l0b",) * 5,
    "C1": ("ub", "ub", "l1", "l1", "ub"),
    "C2": ("l0c", "l0c", "bt", "bt", "bt"),
    "CO1": ("l0c",) * 5,
    "CO2": ("ub", "ub", "gm", "gm", "gm"),
    "TSCM": ("l1",) * 5,
    "SPM": ("l1", "l1", "gm", "gm", None),
    "C2PIPE2GM": (None, None, "fb", "fb", None),
}
ALIGNMENTS = {"ub": 32, "l1": 32, "l0a": 512, "l0b": 512, "l0c": 64, "bt": 64, "fb": 64}
LACKS = {
    "atlas-training": {"bt", "fb"},
    "atlas-inference": {"bt", "fb"},
    "atlas-inference-vector": {*ALIGNMENTS} - {"ub"},
}


@cache
def products():
    return json.loads(subprocess.check_output([ASCSIM, "platforms", "--json"]))


@pytest.mark.parametrize("product", PRODUCTS)
@pytest.mark.parametrize("position", POSITIONS)
def test_position(product, position):
    assert products()[product]["positions"].get(position) == POSITIONS[position][PRODUCTS.index(product)]


def test_a_vector_core_has_only_the_vector_positions():
    positions = products()["atlas-inference-vector"]["positions"]
    assert positions == {"GM": "gm", "VECIN": "ub", "VECCALC": "ub", "VECOUT": "ub"}


@pytest.mark.parametrize("product", [*PRODUCTS, "atlas-inference-vector", "atlas-350"])
@pytest.mark.parametrize("memory", ALIGNMENTS)
def test_alignment(product, memory):
    expected = None if memory in LACKS.get(product, ()) else ALIGNMENTS[memory]
    assert products()[product].get(memory, {}).get("alignment_bytes") == expected
