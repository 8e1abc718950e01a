"""Whether two runs compute alike. A version number cannot tell, since people edit the methods."""

import hashlib
from functools import cache
from pathlib import Path

import dataset
import recsys


@cache
def code_fingerprint() -> str:
    digest = hashlib.sha256()
    for package in (dataset, recsys):
        for path in sorted(Path(*package.__path__).rglob("*.py"), key=Path.as_posix):
            digest.update(path.read_text(encoding="utf-8").encode())
    return digest.hexdigest()
