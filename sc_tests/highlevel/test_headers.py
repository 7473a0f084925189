"""A header that the compiler keeps on demand must bring along what it needs of its family's other headers."""

import re
import subprocess

import pytest
from harness import BUILD, ROOT

LIBRARY = ROOT / "kernels" / "ascendc" / "highlevel_api" / "lib"


def first_names():
    for path in sorted([*(LIBRARY / "activation").glob("*.h"), *(LIBRARY / "normalization").glob("*.h")]):
        text = path.read_text()
        if f'#include "lib/{path.parent.name}/' in text:
            yield re.search(r"#pragma ascsim on_demand (\w+)", text)[1]


@pytest.mark.parametrize("name", list(first_names()))
def test_a_header_compiles_when_it_alone_is_named(tmp_path, name):
    source = tmp_path / "alone.asc"
    source.write_text(f'#include "kernel_operator.h"\nnamespace mine {{ int {name}(); }}\n')
    # ascsim-cc itself would try again with every header.
    subprocess.run([BUILD / "bin" / "ascsim-cc", "-E", source, "-o", tmp_path / "alone.ii"], check=True)
    command = ["clang++-19", "-std=c++17", "-fsyntax-only", "-w", tmp_path / "alone.ii"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
