"""Connect two retailers' catalogues through their public recommendation links.

Every command is also a function here. Each loads on first use, so that `--help` is instant;
`__init__.pyi` lists them.
"""

from importlib.util import find_spec
from pathlib import Path

import lazy_loader

# These names are common enough that a user's own script or package may have one.
for _name, _part in (("crawler", "pages"), ("dataset", "normalize"), ("recsys", "purchases")):
    _spec = find_spec(_name)
    if (
        _spec
        and _spec.origin
        and not Path(Path(_spec.origin).parent, _part, "__init__.py").exists()
    ):
        raise ImportError(f"{_spec.origin} hides Shelfbridge's own {_name!r} package; rename it")

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
