"""Where Luanti's programs and worlds usually are. It was called Minetest until 5.10, and both names are in use."""

import os
import shutil
import subprocess
from pathlib import Path

_PROGRAMS = ("luantiserver", "luanti", "minetestserver", "minetest")
_FLATPAKS = ("org.luanti.luanti", "net.minetest.Minetest")


def server_command(program: str | None, folder: Path) -> list[str] | None:
    """Starts a server that can use `folder`. A client is a server too, and only Linux has any other."""
    path = os.pathsep.join([*os.get_exec_path(), *map(str, _program_folders())])
    for name in [program] if program else _PROGRAMS:
        if found := shutil.which(name, path=path):
            return [found] if "server" in Path(found).name.lower() else [found, "--server"]
    if not program and (flatpak := shutil.which("flatpak")):
        for app in _FLATPAKS:
            if subprocess.run([flatpak, "info", app], capture_output=True).returncode == 0:
                return [flatpak, "run", f"--filesystem={folder}", app, "--server"]
    return None


def usual_worlds() -> list[Path]:
    """The `world.mt` of each."""
    home = Path.home()
    folders = [home / ".minetest", *(home / ".var/app" / app / ".minetest" for app in _FLATPAKS)]
    folders += [home / "Library/Application Support/minetest", home / "AppData/Roaming/Minetest"]
    folders += [each.parent for each in _program_folders()]
    return [file for folder in folders for file in sorted(folder.glob("worlds/*/world.mt"))]


def _program_folders() -> list[Path]:
    home = Path.home()
    folders = [Path("/usr/games"), Path("/usr/local/games")]
    bases = [Path(os.environ[name]) for name in ("ProgramFiles", "LOCALAPPDATA") if name in os.environ]
    for base in [*bases, Path("/Applications"), home / "Applications", home, home / "Downloads", home / "Desktop"]:
        for name in ("[Ll]uanti*", "[Mm]inetest*"):
            for inside in ("bin", "*/bin", "Contents/MacOS"):
                folders += sorted(base.glob(f"{name}/{inside}"), reverse=True)
    return folders
