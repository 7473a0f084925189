"""Runs the benchmarks named on the command line, or all, and prints each ratio beside its limit."""

import importlib
import sys
from pathlib import Path

HERE = Path(__file__).parent


def main() -> int:
    known = sorted(
        path.stem for path in HERE.glob("*.py") if "def measure(" in path.read_text() and path.stem[0] != "_"
    )
    unknown = [name for name in sys.argv[1:] if name not in known]
    if unknown:
        print(f"bench: no benchmark {unknown[0]}; there are {', '.join(known)}", file=sys.stderr)
        return 2
    misses = 0
    for name in sys.argv[1:] or known:
        for ratio in importlib.import_module(f"benchmarks.{name}").measure():
            misses += not ratio.holds
            print(
                f"{'ok  ' if ratio.holds else 'MISS'} {ratio.name:64} {ratio.value:7.2f}x  "
                f"{'at least' if ratio.at_least else 'at most '} {ratio.limit:<5g} "
                f"({ratio.measured:.4g} / {ratio.baseline:.4g} {ratio.unit})",
                flush=True,
            )
    return 1 if misses else 0


sys.exit(main())
