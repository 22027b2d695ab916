"""`hardpoint luanti play`: runs a mission on a Luanti server of its own, which only this machine can join."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import click
import psutil

import hardpoint_lua
from hardpoint import OutputFile
from hardpoint_plugins.bridge import Address
from hardpoint_plugins.luanti.installation import server_command
from hardpoint_plugins.luanti.mod_folder import ModFolder

MEADOW = Path(hardpoint_lua.__file__).with_name("meadow")
USUAL_PORTS = range(30000, 30100)
STOP_SECONDS = 30
# With no mod storage, the last play's units are gone.
_WORLD = """gameid = field
backend = sqlite3
player_backend = dummy
auth_backend = sqlite3
mod_storage_backend = dummy
"""
_NOT_INSTALLED = """Luanti (once called Minetest) 5.6 or later was not found. Install it, and run this again:

  Debian, Ubuntu   sudo apt install luanti luanti-server
  older releases   sudo apt install minetest minetest-server
  any Linux        flatpak install flathub org.luanti.luanti
  Windows, macOS   download it from https://www.luanti.org

If it is somewhere unusual, name its program with --luanti PATH."""


def play(mission: Path, run_arguments: Iterable[str], program: str | None, port: int | None, folder: Path) -> int:
    """Gives the host's exit status."""
    if mission.is_dir() and not (mission / "mission.toml").exists():
        raise click.ClickException(f"{mission} has no mission.toml. Make one with: hardpoint new mission NAME")
    if not (server := server_command(program, folder)):
        raise click.ClickException(f"--luanti {program} is no program. {_NOT_INSTALLED}" if program else _NOT_INSTALLED)
    if not (game_port := _free_port(socket.SOCK_DGRAM, [port] if port else USUAL_PORTS)):
        raise click.ClickException(f"port {port or USUAL_PORTS[0]} is taken. Stop what has it, or give another --port.")
    with _claimed(folder):
        return _play(mission, run_arguments, server, game_port, folder)


def _play(mission: Path, run_arguments: Iterable[str], server: list[str], game_port: int, folder: Path) -> int:
    address, log = _set_up(folder, game_port), folder / "server.log"
    server += ["--world", str(folder / "world"), "--config", str(folder / "server.conf"), "--logfile", ""]
    # The process list shows a command line, so the secret goes by the environment, in place of the mission's own.
    link = ["--set", f"world.source=luanti://{address}", "--set", 'luanti.secret=""']
    environment = os.environ | {"HARDPOINT_LUANTI_SECRET": address.secret}
    command = [sys.executable, "-m", "hardpoint", "run", str(mission), *link, *run_arguments]
    click.echo(f"Start Luanti, choose Join Game, and register any name at address 127.0.0.1, port {game_port}.")
    click.echo(f"Ctrl-C stops. The server's log is {log}.\n")
    stops = _heard_signals()
    with _serving(server, log) as game, _hosting(command, environment, stops) as host:
        while host.poll() is None and not stops:
            if game.poll() is not None and not stops:
                raise click.ClickException(f"the Luanti server has stopped. {log} says why.")
            time.sleep(0.1)
    return max(host.returncode, 0) if stops else host.returncode


def _free_port(kind: socket.SocketKind, ports: Iterable[int]) -> int | None:
    for port in ports:
        with socket.socket(type=kind) as probe, contextlib.suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return int(probe.getsockname()[1])
    return None


def _claimed(folder: Path) -> "contextlib.closing[OutputFile]":
    """Its world and settings are rewritten, so they must be nobody's own server, nor another play's."""
    for file, mark in (
        (folder / "server.conf", b"Only this machine can join"),
        (folder / "world/world.mt", b"= field"),
    ):
        if file.exists() and mark not in file.read_bytes():
            raise click.ClickException(f"{file} is another server's, and is left alone. Give an empty --folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return contextlib.closing(OutputFile(folder / "in-use"))
    except BlockingIOError:
        raise click.ClickException(f"another play is using {folder}. Stop it, or give another --folder.") from None
    except OSError as error:
        raise click.ClickException(f"{folder} cannot be written ({error.strerror}). Give another --folder.") from None


def _set_up(folder: Path, port: int) -> Address:
    world = folder / "world"
    for file in filter(Path.is_file, (MEADOW / "game").rglob("*")):  # copytree would copy a read-only install's modes
        (copy := world / file.relative_to(MEADOW)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    if not (world / "world.mt").exists():
        (world / "world.mt").write_text(_WORLD, encoding="utf-8")
    config = (MEADOW / "server.conf").read_text(encoding="utf-8")
    (folder / "server.conf").write_text(f"{config}port = {port}\n", encoding="utf-8")
    return ModFolder(world).install(_free_port(socket.SOCK_STREAM, [0]), host="127.0.0.1")


def _heard_signals() -> list[int]:
    """Each that asks for a stop is added to the list. One that is ignored, as under `nohup`, stays so."""
    heard: list[int] = []
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda number, _: heard.append(number))
    return heard


@contextlib.contextmanager
def _serving(command: list[str], log: Path) -> Iterator["subprocess.Popen[bytes]"]:
    environment = os.environ | {"no_proxy": "127.0.0.1"}
    with log.open("wb") as output:
        server = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, env=environment)
    try:
        yield server
    finally:
        family = []  # Flatpak passes no signal on to the server
        with contextlib.suppress(psutil.Error):
            family = psutil.Process(server.pid).children(recursive=True)
        for stop in ("terminate", "kill"):
            for process in (*family, server):
                with contextlib.suppress(psutil.Error):
                    getattr(process, stop)()
            deadline = time.monotonic() + STOP_SECONDS
            while (server.poll() is None or any(map(_runs, family))) and time.monotonic() < deadline:
                time.sleep(0.05)


def _runs(process: psutil.Process) -> bool:
    with contextlib.suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@contextlib.contextmanager
def _hosting(command: list[str], environment: dict[str, str], stops: list[int]) -> Iterator["subprocess.Popen[bytes]"]:
    host = subprocess.Popen(command, env=environment)
    try:
        yield host
    finally:
        # Ctrl-C reaches the host too, and a second request would cut its saving short. A hangup never counts as one.
        if sys.platform != "win32":
            host.send_signal(signal.SIGTERM if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN else signal.SIGHUP)
        elif not stops:
            host.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            host.wait(STOP_SECONDS)
        host.kill()
        host.wait()
