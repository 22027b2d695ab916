import pytest

from luanti_server import LuantiServer


@pytest.fixture
def unstarted_server(tmp_path):
    server = LuantiServer(tmp_path / "luanti")
    yield server
    server.stop()


@pytest.fixture
def server(unstarted_server):
    """The real game, running, with the bridge and no players."""
    return unstarted_server.start()
