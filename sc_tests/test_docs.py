"""The manual's `sh` blocks run, its links lead somewhere, and each command's help has an example."""

import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
import reference
from harness import BUILD, ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
# sc_tests/install and sc_tests/output/test_tutorial.py run the commands of these, and check their results.
TESTED_ELSEWHERE = ("install.md", "timing-studies.md")


def blocks(page):
    found = re.findall(r"^ *```(\w*)\n(.*?)^ *```$", page.read_text(), re.MULTILINE | re.DOTALL)
    return [(language, textwrap.dedent(text)) for language, text in found]


def commands(page):
    """Those in scripts/ are left out: they build the project, or run this test."""
    lines = [line for language, text in blocks(page) if language == "sh" for line in text.splitlines()]
    return [line for line in lines if not line.startswith("scripts/")]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if commands(page) and page.name not in TESTED_ELSEWHERE], ids=lambda page: page.name
)
def test_the_commands_run(tmp_path, page):
    for name in "kernels", "models", "sc_tests":
        (tmp_path / name).symlink_to(ROOT / name)
    (tmp_path / "build").symlink_to(BUILD)
    # A block that starts with a file's name in a comment is that file.
    for _, text in blocks(page):
        if named := re.match(r"(?:#|//) ([\w-]+\.\w+)\n", text):
            (tmp_path / named[1]).write_text(text)
    path = os.pathsep.join(map(str, [BUILD / "bin", Path(sys.executable).parent, os.environ["PATH"]]))
    done = subprocess.run(
        ["bash", "-ex", "-c", "\n".join(commands(page))],
        cwd=tmp_path,
        env=os.environ | {"PATH": path, "ASCSIM_PYTHON": sys.executable},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == 0, done.stdout


def test_links_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!https?:)([^)#\s]+)[)#]", page.read_text())]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_links_name_headings_that_exist():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    links = [(page, *link) for page in PAGES for link in re.findall(r"\]\(([\w./-]*)#([^)]+)\)", page.read_text())]
    assert links
    assert [(page.name, to, at) for page, to, at in links if at not in anchors(page.parent / (to or page.name))] == []


def test_the_reference_follows_the_code():
    for path, text in reference.pages().items():
        assert path.read_text() == text, "run scripts/reference.py"


def test_each_command_has_help_with_an_example(sim):
    names = re.findall(r"^  ([a-z]+)  +\w", sim.command("--help").stdout, re.MULTILINE)
    assert {"run", "sweep", "platforms", "compare"} <= set(names)
    for name in names:
        done = sim.command(name, "--help")
        assert done.returncode == 0
        assert f"ascsim {name} " in done.stdout.partition("\nExample")[2]
