import shutil

import pytest

from luanti_server import LuantiServer
from support import ROOT


@pytest.fixture
def unstarted_server(tmp_path):
    server = LuantiServer(tmp_path / "luanti")
    yield server
    server.stop()


@pytest.fixture
def server(unstarted_server):
    """The real game, running, with the bridge and no players."""
    return unstarted_server.start()


@pytest.fixture
def meadow(tmp_path):
    """The server that `python dev.py play` starts."""
    lines = (ROOT / "examples/luanti/server.conf").read_text().splitlines()
    server = LuantiServer(tmp_path / "server", [line.split(" = ") for line in lines if " = " in line], game="field")
    shutil.copytree(ROOT / "examples/luanti/game", server.world / "game")
    try:
        yield server.start()
    finally:
        server.stop()
