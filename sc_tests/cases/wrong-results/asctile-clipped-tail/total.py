# Summing a clipped tile is right with a pad_value; without one, the sum reads bytes that nothing wrote.
import sys

import asc.experimental.asctile as asctile
import numpy as np


@asctile.jit
def total(x: asctile.GlobalAddress, y: asctile.GlobalAddress, size: int, padding: asctile.ConstExpr):
    tile = asctile.copy_in(asctile.global_tensor(x, [size]), [0], [64], **padding)
    summed = asctile.reduce_sum(tile)  # <- here
    asctile.copy_out(summed, asctile.global_tensor(y, [1]), [0])


size = int(sys.argv[1])
x, y = np.ones(size, np.float32), np.zeros(1, np.float32)
total[1](x, y, size, {"pad_value": 0.0} if "padded" in sys.argv else {})
sys.exit(0 if y[0] == size else 1)
