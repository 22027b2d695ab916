import pytest

from hardpoint_plugins.bridge import protocol


@pytest.fixture(autouse=True)
def _patient_host(monkeypatch):
    """These tests' bridge calls only when it is told to, which on a busy machine can look like a game that has gone."""
    monkeypatch.setattr(protocol, "SILENT_SECONDS", 600)
