import pytest

from arena.engine import audit


@pytest.fixture(autouse=True)
def one_audit_of_a_small_tree(monkeypatch):
    """These programs use no randomness, and starting each under eight seeds is slow."""
    monkeypatch.setattr(audit, "_LEAST_SEEDS", 1)
