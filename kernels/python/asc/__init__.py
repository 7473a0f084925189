"""The vendor's Python package, as far as ascsim has it: `asc.experimental.asctile`, and the names that it shares."""

import sys

from ._import_paths import VendorPaths, shared_name

sys.meta_path.append(VendorPaths())
__getattr__ = shared_name
