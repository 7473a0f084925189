"""Runs clang-tidy on every tracked C++ source that the build compiles, or on those named, and on the kernel headers."""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
QUALIFIERS = "aicore global host gm ubuf cbuf ca cb cc simd_vf simd_callee"


def tidy(arguments: list[str]) -> bool:
    command = ["clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    if done.returncode != 0:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def kernel_headers(scratch: Path) -> list[str]:
    """The arguments that check the API's headers as a kernel sees them."""
    source = scratch / "api.cpp"
    # The translator would have removed the dialect's qualifiers.
    blanks = [f"#undef __{name}__\n#define __{name}__\n" for name in QUALIFIERS.split()]
    source.write_text("".join(blanks) + '#include "kernel_operator.h"\n#include "tiling/tiling_api.h"\n')
    flags = subprocess.check_output([ROOT / "build/bin/ascsim-cc", "--npu-arch=dav-3510", "--print-flags"], text=True)
    return [str(source), "--", *flags.splitlines()]


def main() -> int:
    tracked = subprocess.check_output(["git", "ls-files", "-z", *(sys.argv[1:] or ["*.cpp"])], text=True, cwd=ROOT)
    compiled = {Path(entry["file"]) for entry in json.loads((ROOT / "build/compile_commands.json").read_text())}
    sources = [ROOT / name for name in tracked.split("\0") if ROOT / name in compiled]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = [["-p", "build", str(source)] for source in sources]
        results = list(pool.map(tidy, [kernel_headers(Path(scratch)), *jobs]))
    print(f"clang-tidy: {results.count(False)} of {len(results)} files have findings")
    return 0 if results and all(results) else 1


sys.exit(main())
