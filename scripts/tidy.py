"""Runs clang-tidy on every tracked C++ source that the build compiles, or on those named, and on the kernel headers."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GROUP = 8
QUALIFIERS = "aicore global host gm ubuf cbuf ca cb cc simd_vf simd_callee"


def tidy(arguments: list[str], report: bool = True) -> bool:
    command = ["clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    if done.returncode != 0 and report:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def tidy_together(sources: list[str]) -> bool:
    """Most of the time goes into library headers, so sources that are compiled alike are checked as one.

    Where that fails, for a finding or because two of them use one private name, each half is checked by itself.
    """
    if len(sources) == 1:
        return tidy(["-p", "build", *sources])
    if tidy(["-p", "build", *(f"--extra-arg=-include{name}" for name in sources[:-1]), sources[-1]], report=False):
        return True
    half = len(sources) // 2
    return all([tidy_together(sources[:half]), tidy_together(sources[half:])])


def groups_of(names: list[str]) -> list[list[str]]:
    """The named sources that the build compiles, in groups that share their options."""
    wanted = {str(ROOT / name) for name in names}
    whole: list[list[str]] = []
    alike: dict[str, list[str]] = defaultdict(list)
    for entry in json.loads((ROOT / "build/compile_commands.json").read_text()):
        file = Path(entry["file"])
        if file.parent.name == "Unity":
            # The build itself compiles this layer as one file, which includes its sources.
            if wanted.intersection(re.findall(r'#include "(.*)"', file.read_text())):
                whole.append([str(file)])
        elif str(file) in wanted:
            wanted.remove(str(file))
            alike[entry["command"].partition(".dir/")[0]].append(str(file))
    return whole + [files[i : i + GROUP] for files in alike.values() for i in range(0, len(files), GROUP)]


def kernel_headers(scratch: Path) -> list[str]:
    """The arguments that check the API's headers as a kernel sees them."""
    source = scratch / "api.cpp"
    # The translator would have removed the dialect's qualifiers.
    blanks = [f"#undef __{name}__\n#define __{name}__\n" for name in QUALIFIERS.split()]
    source.write_text("".join(blanks) + '#include "kernel_operator.h"\n#include "tiling/tiling_api.h"\n')
    flags = subprocess.check_output([ROOT / "build/bin/ascsim-cc", "--npu-arch=dav-3510", "--print-flags"], text=True)
    return [str(source), "--", "-fdeclspec", *flags.splitlines()]


def main() -> int:
    tracked = subprocess.check_output(["git", "ls-files", "-z", *(sys.argv[1:] or ["*.cpp"])], text=True, cwd=ROOT)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        headers = pool.submit(tidy, kernel_headers(Path(scratch)))
        results = [*pool.map(tidy_together, groups_of(tracked.split("\0"))), headers.result()]
    print(f"clang-tidy: {results.count(False)} of {len(results)} groups of files have findings")
    return 0 if results and all(results) else 1


sys.exit(main())
