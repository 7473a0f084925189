"""Fails if a folder includes what its layer may not."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MODELS = [
    "spec",
    "numerics",
    "isa",
    "execute",
    "check",
    "memory",
    "core",
    "chip",
    "analysis",
    "output",
    "capi",
    "cosim",
]
# What each layer may include directly. The relation is transitive.
USES = {
    "models/spec": [],
    "models/numerics": [],
    "models/isa": ["models/spec", "models/numerics"],
    "models/execute": ["models/isa"],
    "models/check": ["models/isa"],
    "models/memory": ["models/isa"],
    "models/core": ["models/execute", "models/memory"],
    "models/chip": ["models/core"],
    "models/analysis": ["models/isa"],
    "models/output": ["models/analysis"],
    "models/capi": ["models/execute"],
    "models/cosim": ["models/core", "models/capi"],
    # The command drives the compiler and the operator framework, which in turn read platform files.
    "platforms/cli": ["platforms", "kernels/compiler", "kernels/acl", "kernels/workloads"],
    "platforms": [f"models/{name}" for name in MODELS],
    "kernels/abi": ["models/isa"],
    "kernels/ascendc": ["kernels/abi"],
    "kernels/runtime": ["kernels/abi", "platforms"],
    "kernels/acl": ["kernels/runtime"],
    "kernels/compiler": ["platforms"],
    "kernels/workloads": ["kernels/acl"],
    "kernels/python": ["kernels/acl"],
}
WITHOUT_SYSTEMC = [
    f"models/{name}" for name in ("spec", "numerics", "isa", "execute", "check", "analysis", "output", "capi")
]
WITHOUT_SYSTEMC += ["kernels/abi", "kernels/ascendc", "kernels/compiler"]


def layer_of(path: str) -> str | None:
    return next((layer for layer in USES if path.startswith(layer + "/")), None)


def reach(layer: str) -> set[str]:
    return {layer}.union(*(reach(used) for used in USES[layer]))


def problems(root: Path) -> list[str]:
    found = []
    for file in sorted(file for top in ("models", "platforms", "kernels") for file in (root / top).rglob("*")):
        name = file.relative_to(root).as_posix()
        layer = layer_of(name)
        if layer is None or file.suffix not in (".h", ".c", ".cpp"):
            continue
        for number, line in enumerate(file.read_text().splitlines(), 1):
            match = re.match(r'\s*#\s*include\s*[<"]([^>"]+)', line)
            included = match[1] if match else ""
            is_systemc = included.startswith(("systemc", "tlm", "sysc/"))
            if layer_of(included) not in (None, *reach(layer)) or (is_systemc and layer in WITHOUT_SYSTEMC):
                found.append(f"{name}:{number}: {layer} may not include {included}")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(problems(ROOT)) or 0)
