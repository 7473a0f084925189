#!/usr/bin/env python3
"""Writes the manual's pages on the commands and on the RTL command's fields, from what the programs print."""

import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BIN = Path(os.environ.get("ASCSIM_BUILD", ROOT / "build")) / "bin"
NOTICE = "<!-- Written by scripts/reference.py. -->\n"
FIELDS = """# The fields of RTL commands

An RTL unit gets each instruction as a [command](cosimulation.md#the-command-format). After the opcode, the mode and
five operands come the parameters of the opcode's family, which this page lists. A *block* is 32 bytes. A range is the
widest that any opcode and product takes, so a single call may refuse a part of it. `ascsim fields FAMILY` prints one
table.
"""


def printed(program: str, *words: str) -> str:
    text = subprocess.check_output([BIN / program, *words], text=True)
    return "".join(line.rstrip() + "\n" for line in text.splitlines())


def commands() -> str:
    overview = printed("ascsim", "--help")
    sections = {"ascsim": overview}
    for name in re.findall(r"^  ([a-z]+)  +\w", overview, re.MULTILINE):
        sections[f"ascsim {name}"] = printed("ascsim", name, "--help")
    sections["ascsim-cc"] = printed("ascsim-cc", "--help")
    intro = "# Commands\n\nThis page holds what each command prints for `--help`.\n"
    return intro + "".join(f"\n## {title}\n\n```\n{text}```\n" for title, text in sections.items())


def pages() -> dict[Path, str]:
    return {
        ROOT / "docs" / "commands.md": NOTICE + commands(),
        ROOT / "docs" / "command-fields.md": NOTICE + FIELDS + printed("ascsim", "fields"),
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text)
