"""`scrapy`, for a parent that holds its standard input open. It dies when the parent does."""

import os
from threading import Thread

from scrapy.cmdline import execute


def _die_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)


Thread(target=_die_with_parent, daemon=True).start()
execute()
