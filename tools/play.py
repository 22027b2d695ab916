"""`python dev.py play`: sets up a Luanti world, and runs its server and an example's mission."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import click

from hardpoint import MissionError
from hardpoint_plugins.bridge import Address
from hardpoint_plugins.luanti.mod_folder import ModFolder

ROOT = Path(__file__).resolve().parent.parent
EXAMPLE = ROOT / "examples" / "luanti"
MISSIONS = {"convoy": EXAMPLE, **{name: ROOT / "examples" / name for name in ("defence", "hill")}}
# With no mod storage, the last play's units are gone.
WORLD = """gameid = field
backend = sqlite3
player_backend = dummy
auth_backend = sqlite3
mod_storage_backend = dummy
"""
NOT_INSTALLED = """Luanti (once called Minetest) 5.6 or later was not found. Install it, and run this again:

  Debian, Ubuntu   sudo apt install minetest minetest-server
  Windows, macOS   download it from https://www.luanti.org

If it is somewhere unusual, name its program: python dev.py play --luanti PATH"""


def usual_folders() -> list[Path]:
    folders = [Path("/usr/games"), Path("/usr/local/games"), *Path("/Applications").glob("*.app/Contents/MacOS")]
    bases = [Path(os.environ[name]) for name in ("ProgramFiles", "LOCALAPPDATA") if name in os.environ]
    for base in [*bases, Path.home(), Path.home() / "Downloads", Path.home() / "Desktop"]:
        for pattern in ("[Ll]uanti*/bin", "[Ll]uanti*/*/bin", "[Mm]inetest*/bin", "[Mm]inetest*/*/bin"):
            folders += sorted(base.glob(pattern), reverse=True)
    return folders


def server_command(program: str | None) -> list[str]:
    """A client is a server too, and Windows has no other."""
    path = os.pathsep.join([*os.get_exec_path(), *map(str, usual_folders())])
    for name in [program] if program else ["luantiserver", "minetestserver", "luanti", "minetest"]:
        if found := shutil.which(name, path=path):
            return [found] if Path(found).stem.lower().endswith("server") else [found, "--server"]
    raise click.ClickException(NOT_INSTALLED)


def set_up(folder: Path, link_port: int | None, port: int) -> Address:
    world = folder / "world"
    shutil.copytree(EXAMPLE / "game", world / "game", dirs_exist_ok=True)
    if not (world / "world.mt").exists():
        (world / "world.mt").write_text(WORLD, encoding="utf-8")
    config = (EXAMPLE / "server.conf").read_text(encoding="utf-8")
    (folder / "server.conf").write_text(f"{config}port = {port}\n", encoding="utf-8")
    return ModFolder(world).install(link_port)


def check_free(port: int) -> None:
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        try:
            probe.bind(("127.0.0.1", port))
        except OSError:
            raise click.ClickException(f"port {port} is taken. Stop the other server, or give --port.") from None


@contextlib.contextmanager
def running(process: "subprocess.Popen[bytes]") -> Iterator["subprocess.Popen[bytes]"]:
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


@click.command(context_settings={"ignore_unknown_options": True})
@click.option("--luanti", metavar="PATH", help="The game's server or client.")
@click.option("--port", type=click.IntRange(1, 65535), default=30000, help="The port that you join.")
@click.option("--link-port", type=click.IntRange(1, 65535), help="The port between the server and the host.")
@click.option("--folder", type=click.Path(path_type=Path), default=ROOT / ".hardpoint" / "play", help="For the world.")
@click.argument("words", nargs=-1, type=click.UNPROCESSED)
def play(luanti: str | None, port: int, link_port: int | None, folder: Path, words: tuple[str, ...]) -> None:
    """Play `convoy`, which is the default, `defence` or `hill`. Further arguments go to `hardpoint run`."""
    name, *more = words if words and not words[0].startswith("-") else ("convoy", *words)
    if name not in MISSIONS:
        raise click.UsageError(f"there is no example '{name}'. Choose from: {', '.join(MISSIONS)}.")
    command, folder = server_command(luanti), folder.resolve()
    check_free(port)
    try:
        address = set_up(folder, link_port, port)
    except (MissionError, OSError) as error:
        raise click.ClickException(str(error)) from None
    command += ["--world", str(folder / "world"), "--config", str(folder / "server.conf"), "--logfile", ""]
    link = ["--set", f"world.source=luanti://127.0.0.1:{address.port}"]
    environment = os.environ | {"HARDPOINT_LUANTI_SECRET": address.secret}  # the process list shows a command line
    mission = [sys.executable, "-m", "hardpoint", "run", str(MISSIONS[name]), *link, *more]
    click.echo(f"Start Luanti, choose Join Game, and register any name at address 127.0.0.1, port {port}.")
    click.echo(f"Ctrl-C stops. The server's log is {(log := folder / 'server.log')}.\n")
    with (
        log.open("wb") as output,
        running(subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)) as server,
        running(subprocess.Popen(mission, env=environment)) as host,
    ):
        try:
            while host.poll() is None:
                if server.poll() is not None:
                    raise click.ClickException(f"the Luanti server has stopped. {log} says why.")
                time.sleep(0.2)
        except KeyboardInterrupt:  # it reaches both children too, which stop cleanly
            for child in (host, server):
                with contextlib.suppress(subprocess.TimeoutExpired):
                    child.wait(10)
    sys.exit(host.returncode)


if __name__ == "__main__":
    play(prog_name="python dev.py play")
