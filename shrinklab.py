"""Makes a checkout importable as `shrinklab`, whatever its folder is called.

The checkout's root is the package. This module stands aside for it on import.
"""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

_spec = spec_from_file_location(__name__, Path(__file__).with_name("__init__.py"))
assert _spec is not None and _spec.loader is not None
sys.modules[__name__] = _package = module_from_spec(_spec)
_spec.loader.exec_module(_package)
