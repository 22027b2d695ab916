"""A game that is not at 127.0.0.1. Other loopback addresses stand in for another machine's."""

import socket

import pytest
from click.testing import CliRunner

from dcs_server import DcsServer
from hardpoint import MissionError
from hardpoint.cli.group import main
from luanti_server import LuantiServer
from ports import free_port
from python_bridge import SECRET, Bridge, player

OTHER = "127.0.0.2"


def test_the_host_listens_only_at_the_address_that_it_is_given(rig):
    bridge = Bridge(rig, free_port())
    bridge.host = OTHER
    rig.open(settings={"world.source": f"bridge://{OTHER}:{bridge.port}", "bridge.secret": SECRET})
    bridge.begin(player("Ann"))
    assert rig.host.use("world").players() == ("Ann",)
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", bridge.port))


@pytest.mark.parametrize("game", ["dcs", pytest.param("luanti", marks=pytest.mark.slow)])
def test_a_game_finds_the_host_where_it_was_installed_to_look(rig, tmp_path, game):
    server = DcsServer(tmp_path) if game == "dcs" else LuantiServer(tmp_path / "luanti")
    folder = str(server.folder if game == "dcs" else server.world)
    source = f"{game}://{OTHER}:{server.port}"
    for flags in (["--host", OTHER], []):
        assert source in CliRunner().invoke(main, [game, "install", folder, *flags]).output
    try:
        server.start()
        if game == "dcs":
            server.call("finish_loading")
        host = rig.open(settings=server.settings | {"world.source": source})
        rig.until(host.use("milestones").time)
        assert rig.failures() == []
    finally:
        server.stop()


def test_a_short_secret_is_refused_before_anything_listens_beyond_loopback(rig):
    with pytest.raises(MissionError, match=r"bridge.secret must have at least 16 characters"):
        rig.open(settings={"world.source": "bridge://0.0.0.0:1", "bridge.secret": "short"})


@pytest.mark.parametrize(
    ("game", "flags", "words"),
    [
        ("dcs", ["--host", "hardpoint"], "would stall the game"),
        ("luanti", ["--host", "0.0.0.0"], "by which the game reaches the host"),
        ("luanti", ["--host", "127.0.0.256"], "by which the game reaches the host"),
        ("luanti", ["--host", 'a"b'], "by which the game reaches the host"),
        ("luanti", ["--host", "hardpoint:80"], "with no port"),
        ("luanti", ["--host", "hardpoint", "--secret", "short"], "at least 16 characters"),
    ],
)
def test_an_address_that_cannot_work_is_not_installed(tmp_path, game, flags, words):
    (tmp_path / "world.mt").touch()
    result = CliRunner().invoke(main, [game, "install", str(tmp_path), *flags])
    assert (result.exit_code, words in result.output, len(list(tmp_path.iterdir()))) == (2, True, 1)
