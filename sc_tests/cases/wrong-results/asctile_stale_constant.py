# A launch uses the constants as they are now, however the kernel reaches them.
# platform: atlas-a2
import dataclasses
import sys
import types

import asc.experimental.asctile as asctile
import numpy as np


@dataclasses.dataclass
class Epilogue:
    scale: float


@dataclasses.dataclass
class Config:
    epilogue: Epilogue


class Defaults:
    scale = 0.0


settings = types.ModuleType("settings")  # as after `import settings`
SCALE = 0.0
CONFIG = Config(Epilogue(0.0))


def current_scale():
    return SCALE


@asctile.jit
def scale(x: asctile.GlobalAddress, y: asctile.GlobalAddress, how: asctile.ConstExpr, config: asctile.ConstExpr):
    if how == "nested argument":
        factor = config.epilogue.scale
    elif how == "module attribute":
        factor = settings.scale
    elif how == "class attribute":
        factor = Defaults.scale
    else:
        factor = current_scale()
    tile = asctile.copy_in(asctile.global_tensor(x, [64]), [0], [64])
    asctile.copy_out(tile * factor, asctile.global_tensor(y, [64]), [0])


def launch(how, value):
    global SCALE
    SCALE = settings.scale = Defaults.scale = CONFIG.epilogue.scale = value
    x, y = np.ones(64, np.float32), np.zeros(64, np.float32)
    scale[1](x, y, how, CONFIG if how == "nested argument" else None)
    return float(y[0])


VALUES, right = [2.0, 3.0] * 3, True
for how in "nested argument", "module attribute", "class attribute", "plain function":
    got = [launch(how, value) for value in VALUES]
    print("ok  " if got == VALUES else "BAD ", how, got)
    right &= got == VALUES
print("PASS" if right else "FAIL")
sys.exit(not right)
