import contextlib
import os
import re
import signal
import socket
import subprocess
import sys

import psutil
import pytest

from hardpoint import OutputFile
from hardpoint_plugins.luanti.installation import server_command
from luanti_server import current_server, program
from ports import free_port
from support import COMMAND, ROOT, hardpoint, wait_for

# Like the real one, it passes no signal on.
FLATPAK = """#!/bin/sh
if [ "$1" = info ]; then [ "$2" = org.luanti.luanti ]; exit; fi
shift 4
"{server}" "$@" &
wait
"""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))


def script(file, text="#!/bin/sh\n"):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    file.chmod(0o755)
    return file


@contextlib.contextmanager
def playing(folder, *command, **options):
    """Gives the process once the game is linked. In the end, all that it started must have stopped."""
    output, family = folder / "output.txt", []
    with output.open("wb") as file:
        words = [*map(str, command), "--no-console"]
        process = subprocess.Popen(words, stdout=file, stderr=file, start_new_session=True, **options)
    try:
        wait_for(lambda: "linked to the game" in output.read_text() or process.poll() is not None, seconds=90)
        assert process.poll() is None
        family = psutil.Process(process.pid).children(recursive=True)
        yield process
        process.wait(90)
        wait_for(lambda: not any(map(runs, family)))
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        print(output.read_text())


def runs(process):
    with contextlib.suppress(psutil.Error):
        return process.status() != psutil.STATUS_ZOMBIE


def test_without_the_game_it_says_what_to_install(rig):
    result = hardpoint("luanti", "play", rig.folder, "--luanti", rig.folder / "missing")
    assert result.returncode == 1
    assert "apt install luanti luanti-server" in result.stderr


def test_a_taken_port_is_named(rig):
    with socket.socket(type=socket.SOCK_DGRAM) as taken:
        taken.bind(("127.0.0.1", 0))
        result = hardpoint("luanti", "play", rig.folder, "--luanti", sys.executable, "--port", taken.getsockname()[1])
    assert "is taken" in result.stderr


@pytest.mark.parametrize(("file", "text"), [("server.conf", "name = admin"), ("world/world.mt", "gameid = minetest")])
def test_ones_own_server_is_never_overwritten(rig, file, text):
    own = rig.write(f"server/{file}", text)
    result = hardpoint("luanti", "play", rig.folder, "--luanti", sys.executable, "--folder", rig.folder / "server")
    assert "is another server's" in result.stderr
    assert [(each, each.read_text()) for each in (rig.folder / "server").rglob("*.*")] == [(own, text)]


def test_two_plays_do_not_share_a_world(rig):
    with contextlib.closing(OutputFile(rig.folder / "in-use")):
        result = hardpoint("luanti", "play", rig.folder, "--luanti", sys.executable, "--folder", rig.folder)
    assert "another play is using" in result.stderr


@pytest.mark.parametrize(
    ("words", "advice"), [(["--no-console", "."], "Put the mission before"), (["."], "no mission.toml")]
)
def test_a_wrong_mission_is_refused_before_anything_is_set_up(tmp_path, words, advice):
    (empty := tmp_path / "empty").mkdir()
    result = hardpoint("luanti", "play", *words, "--luanti", sys.executable, cwd=empty)
    assert (advice in result.stderr, list(empty.iterdir())) == (True, [])


def test_a_server_that_dies_stops_the_mission(rig):
    dying = script(rig.folder / "luantiserver")
    result = hardpoint("luanti", "play", rig.folder, "--luanti", dying, "--no-console")
    assert result.returncode == 1
    assert "server.log says why" in result.stderr


@pytest.mark.parametrize("place", ["Applications/luanti.app/Contents/MacOS", "Downloads/luanti-5.15.2-win64/bin"])
def test_a_downloaded_client_is_found_and_serves(tmp_path, monkeypatch, place):
    monkeypatch.setenv("PATH", "")
    client = script(tmp_path / place / "own-luanti")
    assert server_command("own-luanti", tmp_path) == [str(client), "--server"]


@pytest.mark.slow
def test_dev_py_plays_an_example_and_sigterm_stops_everything(tmp_path):
    program("luantiserver", "minetestserver")
    script(tmp_path / "venv/bin/python", f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    (tmp_path / "venv/installed..toml").write_bytes((ROOT / "pyproject.toml").read_bytes())
    port, environment = free_port(socket.SOCK_DGRAM), os.environ | {"HARDPOINT_VENV": str(tmp_path / "venv")}
    command = [sys.executable, ROOT / "dev.py", "play", "hill", "--folder", tmp_path, "--port", port]
    with playing(tmp_path, *command, env=environment) as process:
        process.terminate()
    output, log = ((tmp_path / name).read_text(encoding="utf-8") for name in ("output.txt", "server.log"))
    assert process.returncode == 0
    assert "started hill" in output
    assert f"127.0.0.1, port {port}" in output
    assert f"listening on 127.0.0.1:{port}" in log
    assert "Shutting down" in log


@pytest.mark.slow
def test_ones_own_mission_plays_beside_a_running_server_and_ctrl_c_stops_it(rig, monkeypatch):
    """That server has the usual ports, and the mission has its secret. A proxy is set too."""
    rig.write("mission.custom.toml", '[world]\nsource = "luanti://127.0.0.1:10390"\n[luanti]\nsecret = "theirs"\n')
    rig.mod("own.lua", 'hp.log("mine")')
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    with socket.socket(type=socket.SOCK_DGRAM) as game, socket.socket() as metrics:
        for each in (game, metrics):
            with contextlib.suppress(OSError):  # then it is taken already
                each.bind(("127.0.0.1", 30000))
        command = [*COMMAND, "luanti", "play", rig.folder, "--luanti", current_server()]
        with playing(rig.folder, *command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
            os.killpg(process.pid, signal.SIGINT)
    output = (rig.folder / "output.txt").read_text(encoding="utf-8")
    assert (process.returncode, "mine" in output, "Stopped at" in output) == (0, True, True)
    assert re.search(r"port (\d+)", output)[1] != "30000"
    assert "Shutting down" in (rig.folder / ".hardpoint/play/server.log").read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_flatpak_is_found_and_its_server_is_stopped(rig, monkeypatch):
    flatpak = script(rig.folder / "bin/flatpak", FLATPAK.format(server=program("luantiserver", "minetestserver")))
    monkeypatch.setenv("PATH", str(flatpak.parent))
    with monkeypatch.context() as patch:
        patch.setattr("hardpoint_plugins.luanti.installation._PROGRAMS", ())
        command = server_command(None, rig.folder)
    assert command == [str(flatpak), "run", f"--filesystem={rig.folder}", "org.luanti.luanti", "--server"]
    starter = script(rig.folder / "luantiserver", f'#!/bin/sh\nexec {" ".join(command)} "$@"\n')
    words = ["luanti", "play", rig.folder, "--luanti", starter, "--port", free_port(socket.SOCK_DGRAM)]
    with playing(rig.folder, *COMMAND, *words) as process:
        process.terminate()
    assert "Shutting down" in (rig.folder / ".hardpoint/play/server.log").read_text(encoding="utf-8")
