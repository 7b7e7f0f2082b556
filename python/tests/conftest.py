import pytest


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    """Every test runs outside the checkout, in a folder of its own."""
    monkeypatch.chdir(tmp_path)
