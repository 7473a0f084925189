#!/usr/bin/env python3
"""Writes docs/support.md from the instruction definitions, the kernel headers, the tests and scripts/api_names.toml."""

import ast
import functools
import json
import os
import re
import subprocess
import tomllib
from collections import defaultdict
from pathlib import Path
from typing import Any

import c_api_support

ROOT = Path(__file__).resolve().parent.parent
ASCSIM = Path(os.environ.get("ASCSIM_BUILD", ROOT / "build")) / "bin" / "ascsim"
API = ROOT / "kernels" / "ascendc"
TESTS = ROOT / "sc_tests"
PAGE = ROOT / "docs" / "support.md"
PRODUCTS = ["training", "inference", "inference-vector", "200i-a2", "a2", "a3", "350"]
# The platform key that a whole chapter needs.
CHAPTER_NEEDS = {"Cube": "l0c.size_bytes", "Reg": "features.reg", "Cube groups": "chip.vector_cores_per_core"}
LIBRARIES = {"High-level library", "Matmul"}

INTRODUCTION = """\
# Supported calls

<!-- Written by scripts/support.py. Run it after a build to refresh this page. -->

ascsim has {have} of the {total} names in the basic API's reference. A name counts only if a test calls it. The tables
show where each one runs.

| Mark | Meaning |
|---|---|
| yes | The call runs |
| warns | The vendor does not list it for the product, but it is harmless: it runs, with one warning at its first use |
| - | It is an `unsupported` error at its line, which names the products that have it |

Types, routes and modes are reported in the same two ways. `ascsim instructions` prints the element types of each
instruction, and with `--unlisted` the narrower limits of single calls. Those limits hold for your own calls, and not
inside the libraries. `--silence unsupported` lets a program run in spite of them.

## Accepted though not listed

| What | Where | Why |
|---|---|---|
| The calls of `inference` that need no cube | `inference-vector` | Few pages list the Vector Core, not even `Add`'s |
| `SetFlag`, `WaitFlag`, `GetTPipePtr` and the event IDs | `200i-a2` | Its architecture guide relies on flags |
| `SyncAll`, `CrossCoreSetFlag` | `__vector__` and `__cube__` kernels | The vendor's examples do so |
| `CAST_NONE` from `half` to 8 bits, `Layout`, `ListTensorDesc` | `350` | The same |
| `kDirectionAlign`, which is ignored; 8-bit `LoadDataWithStride` to L0B | `350` | The same |
| `TSCM` | `a2`, `a3` | The same |
| `CeilDivision` | All | The reference's own samples for older products call it |
| Cube groups | `a3` | It has the instruction set of `a2` |
| `AddRelu` and `SubRelu` of `int32_t` | All that have the calls | The general rule on overlap lists the type |
| `Cast` from `float` to `int32_t` | `training`, `inference` | Their tables have `int64_t` in that place |
| The tiling macros, `assert` | All | Macros are not checked |

## Headers and undocumented names

Every header of the vendor's `basic_api`, `adv_api` and `utils` can be included under each spelling that its toolkit
allows, such as `adv_api/math/sin.h`, `lib/math/sin.h` and `math/sin.h`. Each gives at least its own declarations, and
usually the whole of its API. Headers of other packages, such as opbase's `atvoss`, come from your checkout with `-I`.

Kernels also get what the reference leaves out but the vendor's headers or operators use:

| What | Notes |
|---|---|
| `address_` of a `LocalTensor` | Once you move it by hand, its bounds are `bufferAddr` and `dataLen` |
| A copy of a `TPipe` | It allocates on from where the original stands, and shares the original's event IDs |
| `FULL_MASK`, `GetPhyType`, `AscendCUtils` and their kin | See `kernel_internals.h` and `kernel_utilities.h` |
| `AscendC::DT_FLOAT` and its kin | They have the numbers of `ge::DataType`, as in an operator's build |
| `get_para_base`, `SetScalarCacheMode`, `DIST_BDINTLV`, `DIST_SPLT*`, `DIST_MRG*` | Refused by name |

## Not modelled

The convolution and communication libraries, SuperKernel, the AI CPU, run-time compilation
and the toolkit's built-in operators are refused at their first use, with one message.

| Call | Difference from silicon |
|---|---|
| `ICachePreLoad`, `NdDmaDci` | Take only their issue time; a missing `NdDmaDci` is a [`cache` fault](rules.md) |
| `MarkStamp`, `MetricsProfStart`, `TRACE_START` | [Marks](timing-studies.md#marks) take no time |
| `LayerNorm`, `TopK`, `AscendAntiQuant` | All forms run, even under `--cce-disable-asc-reserved-ubuf` |
| `GetProgramCounter` | Gives the source line |
| `printf`, `DumpTensor` | Print everything. A dump that a card would drop, over 30 KiB, draws a `capacity` warning |
| `aclInit` | Reads `defaultDevice` and that limit, `simd_printf_fifo_size_per_core`. A bad file is a warning |
| `KERNEL_TYPE_MIX_VECTOR_CORE` | The Vector Cores have the clock and the rates of the AI Cores |
| `DataCopy` from UB to L1 on `a2` and `a3` | Needs a system workspace in a mixed kernel, and is timed as copies to GM |
| `Sort` with a `SortConfig`, `TopK` | Always merge |
| `aclprof*` | Check their order and arguments, and collect nothing; `--profile` writes the profile |
| `PlatformAscendCManager::GetInstance` | Answers for the simulated platform, whatever SoC it is given |

[compiling.md](compiling.md) covers tiling keys, kernel types and the older launch macros, and
[copies-and-cube.md](copies-and-cube.md#refused) the forms of the cube's calls that are refused.

The raw intrinsics, such as `vadd` and `copy_gm_to_ubuf`, are those in `kernel_intrinsics*.h`. Their pointers get no
automatic synchronisation. Those of vector functions, such as `vlds` and `vcvt`, are the Reg API's calls under other
names. `vcmp_*` takes one repeat of `half` or `float`. `h` in `v*reluconv_*` and the offsets of `mad` must be zero.
"""


def ascsim(*arguments: str) -> str:
    return subprocess.run([ASCSIM, *arguments], capture_output=True, text=True, check=True).stdout


def code_of(paths: list[Path]) -> str:
    return re.sub(r"//.*|#pragma.*|#include.*", "", "\n".join(path.read_text() for path in paths))


def declared_names(chapter: str) -> set[str]:
    """The words of the headers that belong to a chapter."""

    def belongs(path: Path) -> bool:
        folders = path.relative_to(API).parts
        if chapter == "Tensor API" or "tensor_api" in folders:
            return chapter == "Tensor API" and "tensor_api" in folders
        if chapter == "Matmul":
            return "matmul" in str(path.relative_to(API))
        if chapter in LIBRARIES:
            return (
                not {"highlevel_api", "tiling"}.isdisjoint(folders) and "tile" not in folders
            ) or "sort" in path.name
        return path.name.startswith("kernel_reg") if chapter == "Reg" else "highlevel_api" not in path.parts

    return set(re.findall(r"\w+", code_of([path for path in API.rglob("*.h") if belongs(path)])))


def used_in(code: str) -> set[str]:
    """What C++ code calls, instantiates, declares a variable of, or hands to a macro. `Reg::Add` keeps its prefix."""
    code = re.sub(r'//.*|#include.*|"(?:\\.|[^"\\\n])*"', "", code)
    name = r"((?:Reg::)?\b[A-Za-z_]\w*)"
    code = re.sub(r"\bMove<(\w+)>", r"\1()", code)  # how the Tensor API's tests run an operation
    return {*re.findall(name + r"(?=\s*[(<{;]|::| \w)", code), *re.findall(r"\b[A-Z_]{2,}\(" + name + "[,)]", code)}


@functools.cache
def tested_names(path: Path) -> set[str]:
    if path.suffix != ".py":
        return used_in(path.read_text())
    # A Python test holds its kernels as strings, and may put a call together from a table of names.
    nodes = ast.walk(ast.parse(path.read_text()))
    texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    tabled = {text for text in texts if text.isidentifier()} if path.parent.name == "reg" else set()
    return tabled | used_in("\n".join(text for text in texts if "(" in text or ";" in text))


def called_names(chapter: str) -> set[str]:
    """The names that tests call. The Reg API shares many with the other chapters, so its tests count apart."""
    called: set[str] = set()
    for path in sorted(path for suffix in ("asc", "h", "py") for path in TESTS.rglob(f"*.{suffix}")):
        if (chapter == "Tensor API") != (path.parent.name == "tensor_api"):
            continue
        names = tested_names(path)
        in_registers = {name.removeprefix("Reg::") for name in names if name.startswith("Reg::")}
        if path.parent.name == "reg":
            in_registers |= names
        called |= in_registers if chapter == "Reg" else names
    return called


class Products:
    """Which products have a call: by the capability table."""

    def __init__(self) -> None:
        self.platforms = {name: json.loads(ascsim("platforms", f"atlas-{name}", "--json")) for name in PRODUCTS}
        self.by_call: dict[str, set[str]] = defaultdict(set)
        for line in ascsim("instructions").splitlines():
            call, product, _ = line.split("\t")
            self.by_call[call.removeprefix("Mutex::")].add(product.removeprefix("atlas-"))
        code = code_of([*API.rglob("*.h"), *API.rglob("*.cpp")])
        self.refused = set(re.findall(r'not_modelled\("(\w+)"\)', code))
        self.unlisted: dict[str, dict[str, str]] = defaultdict(dict)
        for line in ascsim("instructions", "--unlisted").splitlines():
            call, product, severity, types = line.split("\t")
            if not types:
                self.unlisted[call.removeprefix("TPipe::")][product.removeprefix("atlas-")] = severity

    def value(self, product: str, key: str) -> Any:
        table, name = key.split(".")
        return self.platforms[product].get(table, {}).get(name)

    def having(self, key: str) -> set[str]:
        return {product for product in PRODUCTS if self.value(product, key)}

    def of(self, chapter: str, call: str) -> set[str]:
        possible = self.having(CHAPTER_NEEDS[chapter]) if chapter in CHAPTER_NEEDS else set(PRODUCTS)
        if chapter == "Reg":
            return possible
        refusing = {product for product, severity in self.unlisted.get(call, {}).items() if severity == "error"}
        return possible - refusing if refusing else possible & self.by_call.get(call, possible)

    def mark(self, chapter: str, call: str, product: str) -> str:
        if product not in self.of(chapter, call):
            return "-"
        return "warns" if chapter != "Reg" and product in self.unlisted.get(call, {}) else "yes"


def listed(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def table(chapter: str, calls: list[str], products: Products) -> list[str]:
    rows: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for call in calls:
        rows[tuple(products.mark(chapter, call, product) for product in PRODUCTS)].append(call)
    return [
        f"| Calls | {' | '.join(PRODUCTS)} |",
        "|---" * (len(PRODUCTS) + 1) + "|",
        *(f"| {listed(names)} | {' | '.join(marks)} |" for marks, names in sorted(rows.items(), reverse=True)),
    ]


def page() -> str:
    chapters = tomllib.loads((ROOT / "scripts" / "api_names.toml").read_text())["chapters"]
    products = Products()
    lines: list[str] = []
    have = total = 0
    for chapter, text in chapters.items():
        present = declared_names(chapter) - products.refused
        tested = present & called_names(chapter)
        calls = [name for name in text.split() if name in tested]
        untested = [name for name in text.split() if name in present - tested]
        lacking = [name for name in text.split() if name not in present]
        lines += ["", f"## {chapter}", ""]
        if chapter in LIBRARIES:
            lines.append(f"These run wherever the basic calls that they are made of do: {listed(calls)}.")
        elif chapter == "Tensor API":
            lines.append(
                f"These are in [`AscendC::Te`](tensor-api.md), whose instructions need `350`: {listed(calls)}."
            )
        else:
            if chapter == "Data movement":
                calls += sorted(name for name in products.by_call if name.startswith("DataCopy ("))
            lines += table(chapter, calls, products)
            have += len(text.split()) - len(lacking) - len(untested)
            total += len(text.split())
        if untested:
            lines += ["", f"Declared, but called by no test: {listed(untested)}."]
        if lacking:
            lines += ["", f"Lacking: {listed(lacking)}."]
    named = {name for text in chapters.values() for name in text.split()}
    lines += ["", "## Single overloads, classes and older names", "", "These narrow the tables above.", ""]
    lines += table("", sorted(set(products.unlisted) - named), products)
    return INTRODUCTION.format(have=have, total=total) + "\n".join(lines) + "\n" + c_api_support.section()


if __name__ == "__main__":
    PAGE.write_text(page())
