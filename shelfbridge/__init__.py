"""Connect two retailers' catalogues through their public recommendation links.

Every command is also a function here. Each loads on first use, so that `--help` is instant;
`__init__.pyi` lists them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
