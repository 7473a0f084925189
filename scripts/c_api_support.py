"""The C API's part of docs/support.md, from scripts/c_api_names.toml, the headers and sc_tests/c_api."""

import importlib
import re
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PRODUCTS = ["a2", "a3", "350"]

INTRODUCTION = """
## The C API

ascsim has {have} of the {total} names in the reference of the [C API](c-api.md). A name stands for all its suffixes,
such as `_sync`, `_rn` and `_sat`, and counts only if a test calls one of its forms. No other product has this API.

| Chapter | Calls | a2 | a3 | 350 |
|---|---|---|---|---|
"""


def text_of(folder: str, pattern: str) -> str:
    return "\n".join(path.read_text() for path in sorted((ROOT / folder).glob(pattern)))


def generated(module: str) -> str:
    """The program that a module of the tests makes of its table of cases."""
    if str(ROOT / "sc_tests") not in sys.path:
        sys.path.append(str(ROOT / "sc_tests"))
    return str(importlib.import_module(f"c_api.{module}").TABLE.source())


def called(code: str, names: set[str]) -> set[str]:
    """Each call belongs to the longest name that it starts with."""
    calls = set(re.findall(r"\basc_\w+(?=\()", re.sub(r"//.*", "", code)))
    return {max((name for name in names if f"{call}_".startswith(f"{name}_")), key=len, default="") for call in calls}


def listed(names: set[str]) -> str:
    return ", ".join(f"`{name}`" for name in sorted(names))


def section() -> str:
    chapters = tomllib.loads((ROOT / "scripts" / "c_api_names.toml").read_text())
    refused = set(re.findall(r'not_modelled\("(\w+)"\)', text_of("kernels/ascendc/c_api", "*.h")))
    programs = {"On UB": generated("vector_cases"), "On registers": generated("register_cases")}
    rows = []
    every: set[str] = set()
    lacking: set[str] = set()
    for chapter, groups in chapters.items():
        names = set(" ".join(groups.values()).split())
        tested = called(programs.get(chapter) or text_of("sc_tests/c_api", "*.asc"), names) - refused
        every |= names
        lacking |= names - tested
        for products, text in groups.items():
            marks = " | ".join("yes" if product in products.split() else "-" for product in PRODUCTS)
            rows.append(f"| {chapter} | {listed(tested.intersection(text.split()))} | {marks} |\n")
    notes = {"Refused by name": lacking & refused, "Called by no test": lacking - refused}
    return (
        INTRODUCTION.format(have=len(every - lacking), total=len(every))
        + "".join(rows)
        + "".join(f"\n{title}: {listed(names)}.\n" for title, names in notes.items() if names)
    )
