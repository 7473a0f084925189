# asctile.copy raises the errors of its specification even if nothing uses its result.
# platform: atlas-350
import sys

import asc.experimental.asctile as asctile
import numpy as np


@asctile.jit(cv_ratio=2, capture_exceptions=False)
def kernel(a_ptr: asctile.GlobalAddress, start: asctile.ConstExpr, options: asctile.ConstExpr):
    a = asctile.global_tensor(a_ptr, [64, 64])
    if start == "L0C":
        src = asctile.copy_in(a, [0, 0], [32, 32], "L0A") @ asctile.copy_in(a, [0, 0], [32, 64], "L0B")
    else:
        src = asctile.copy_in(a, [0, 0], [32, 64], start)
    asctile.copy(src, **options)


def gives(expected, start, **options):
    try:
        kernel.source(np.ones((64, 64), np.float16), start, options)
        holds, got = expected is None, "no error"
    except Exception as error:
        holds, got = expected is not None and isinstance(error, expected), type(error).__name__
    print("ok  " if holds else "BAD ", "from", start, options, "gives", got)
    return holds


points = [
    gives(None, "L1", location="L0A"),
    gives(None, "UB", shape=[16, 16]),
    gives(RuntimeError, "UB", shape=[16, 8]),  # rows of 16 bytes
    gives(TypeError, "UB", location=3),
    gives(TypeError, "UB", location="nowhere"),
]
for name in "FullVec0", "FullVec1", "SplitByM", "SplitByN":
    split = getattr(asctile.SplitMode, name)
    points += [
        gives(None, "L0C", location="UB", split=split),
        gives(RuntimeError, "L0C", location="L1", split=split),
        gives(RuntimeError, "UB", location="UB", split=split),
    ]
print("PASS" if all(points) else "FAIL")
sys.exit(not all(points))
