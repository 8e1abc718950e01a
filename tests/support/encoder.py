import pytest

import shelfbridge
from shelfbridge.defaults import DEFAULT_ENCODER
from shelfbridge.encoding.model import model_files


def real_encoder():
    """Its name, or a skip."""
    try:
        model_files(DEFAULT_ENCODER)
    except shelfbridge.InputError:
        pytest.skip("the sentence encoder cannot be had")
    return DEFAULT_ENCODER
