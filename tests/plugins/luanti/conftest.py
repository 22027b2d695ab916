import shutil

import pytest

from hardpoint_plugins.luanti.play import MEADOW
from luanti_server import LuantiServer


@pytest.fixture
def is_current():
    """A test that has this as a parameter can ask for a current version of the server."""
    return False


@pytest.fixture
def unstarted_server(tmp_path, is_current):
    server = LuantiServer(tmp_path / "luanti", is_current=is_current)
    yield server
    server.stop()


@pytest.fixture
def server(unstarted_server):
    """The real game, running, with the bridge and no players."""
    return unstarted_server.start()


@pytest.fixture
def meadow(tmp_path, is_current):
    """The server that `hardpoint luanti play` starts."""
    lines = (MEADOW / "server.conf").read_text().splitlines()
    server = LuantiServer(
        tmp_path / "server", [line.split(" = ") for line in lines if " = " in line], "field", is_current
    )
    shutil.copytree(MEADOW / "game", server.world / "game")
    try:
        yield server.start()
    finally:
        server.stop()
