"""The checkout, and the real data that may lie beside it."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def real_data(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"the real data set {name} is not here")
    return path
