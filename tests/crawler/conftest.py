import pytest

from tests.support.shops import Shop, mug_pages, mugs


@pytest.fixture
def shop():
    """An ordinary shop with six products."""
    with Shop(mug_pages(mugs(6))).served() as served:
        yield served


@pytest.fixture
def stranger():
    """Another host, which no crawl may touch."""
    with Shop().served("127.0.0.2") as served:
        yield served
