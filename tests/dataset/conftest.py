import pytest

from dataset.store import Store
from dataset.store.connection import connect, database_url


@pytest.fixture
def engine(location):
    engine = connect(database_url(location))
    yield engine
    engine.dispose()


@pytest.fixture
def store(location):
    with Store(location, create=True) as opened:
        yield opened
