"""What `forked` commands find imported.

Nothing here may read the environment as it loads, as `crawler.settings`, Scrapy's cookies and
`huggingface_hub` do.
"""

import gc
from importlib import import_module

import shelfbridge

_MODULES = [
    "alembic.command",
    "crawler.pipeline",
    "crawler.spiders.shop",
    "filelock",
    "price_parser",
    "pytest",
    "requests",
    "scrapy.cmdline",
    "scrapy.core.downloader.handlers.http11",
    "scrapy.extensions.remote_control",
    "scrapy.shell",
    "shelfbridge.cli",
]

gc.disable()
for module in _MODULES:
    import_module(module)
for function in shelfbridge.__all__:
    getattr(shelfbridge, function)
gc.freeze()  # or each fork's first collection would copy every page
gc.enable()
