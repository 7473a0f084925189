"""The capability table, as the headers and `ascsim instructions` use it."""

import re

from harness import ROOT


def test_each_name_that_a_call_requires_is_a_row_of_the_table(sim):
    """A name without a row would let the call run on every product."""
    sources = [path for path in (ROOT / "kernels/ascendc").rglob("*") if path.suffix in (".h", ".cpp")]
    required = {name for path in sources for name in re.findall(r'port::require\("([^"]+)"\)', path.read_text())}
    rows = {line.split("\t")[0] for line in sim.command("instructions", "--unlisted").stdout.splitlines()}
    assert len(required) > 20
    assert required - rows == set()
