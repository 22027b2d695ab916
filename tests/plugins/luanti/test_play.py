import socket
import subprocess
import sys

import pytest

from luanti_server import free_port, program
from support import ROOT


def play(folder, *words):
    command = [sys.executable, "-m", "tools.play", "--folder", folder, *map(str, words)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", timeout=120)


def test_without_the_game_it_says_what_to_install(tmp_path):
    result = play(tmp_path, "--luanti", tmp_path / "missing")
    assert result.returncode == 1
    assert "apt install minetest" in result.stderr


@pytest.mark.slow
@pytest.mark.parametrize(("words", "mod"), [([], "scout"), (["hill"], "hill")])
def test_it_links_an_example_to_a_private_server_and_stops_both(tmp_path, monkeypatch, words, mod):
    program("luantiserver", "minetestserver")
    monkeypatch.setenv("HOME", str(tmp_path))
    port = free_port(socket.SOCK_DGRAM)
    ports = ["--port", port, "--link-port", free_port()]
    result = play(tmp_path, *words, *ports, "--no-console", "--for", 6)
    assert result.returncode == 0, result.stdout + result.stderr
    assert mod in result.stdout
    assert f"127.0.0.1, port {port}" in result.stdout
    log = (tmp_path / "server.log").read_text(encoding="utf-8")
    assert f"listening on 127.0.0.1:{port}" in log
    assert "Linked to the host" in log
    assert "Shutting down" in log
