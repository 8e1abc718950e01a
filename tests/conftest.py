import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_folder_and_store(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SHELFBRIDGE_DB", str(tmp_path / "shelfbridge.db"))
    monkeypatch.setenv("SHELFBRIDGE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("SHELFBRIDGE_ENCODER", "none")
    # A suffix list from an earlier run would hide a crawl's attempt to fetch one.
    monkeypatch.setenv("TLDEXTRACT_CACHE", str(tmp_path / "cache"))
