"""`ascsim run kernel.py` starts here, since asctile itself cannot be imported without numpy."""

import importlib.util
import sys

if importlib.util.find_spec("numpy") is None:
    remedy = "install it (Debian: apt install python3-numpy), or name another Python in ASCSIM_PYTHON"
    print(f"ascsim: error: {sys.executable} lacks numpy: {remedy}", file=sys.stderr)
    sys.exit(2)

from .experimental.asctile.launcher import main

sys.exit(main())
