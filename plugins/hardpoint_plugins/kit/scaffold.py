"""The files of a new mission or mod. All are planned first, so that a clash leaves nothing half made."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

import click

from hardpoint import ready_made_mods, reserved_ids, suggest
from hardpoint_plugins.kit.editor_files import editor_files, home_of

Files = dict[Path, bytes]
_TEMPLATES = Path(__file__).with_name("templates")
_EDITOR_FILES = {
    ".luarc.json": _TEMPLATES / "editor/luarc.json",
    ".vscode/extensions.json": _TEMPLATES / "editor/extensions.json",
    ".vscode/launch.json": _TEMPLATES / "editor/launch.json",
    ".gitignore": _TEMPLATES / "editor/gitignore",
}


class CannotScaffold(click.ClickException):
    exit_code = 2


def mission_files(folder: Path, python: bool, ready_made: Iterable[str]) -> Files:
    files: Files = {}
    for name in ready_made:
        files |= _copy(_ready_made(name), folder / "mods" / name, folder)
    if files and (folder / "mission.toml").exists():
        return files
    files |= _copy(_TEMPLATES / "mission", folder, folder) | _mod(folder / "mods/greeter", python, folder)
    return files | _editor_files(folder)


def mod_files(folder: Path, python: bool) -> Files:
    name = folder.resolve().name
    if re.sub(r"\W", "_", name.lower()) in reserved_ids() or name.startswith((".", "_")) or name in ("mods", "tests"):
        raise CannotScaffold(f"a mod cannot be called '{name}'; choose another name for its folder.")
    home = home_of(folder.resolve().parent)
    return _mod(folder, python, home) if home else _mod(folder, python, folder) | _editor_files(folder)


def write_types(folder: Path) -> Path:
    """For the mission or mod that the folder is in. Gives where they went."""
    home = home_of(folder) or folder
    for path, content in (_editor_files(home) | editor_files(home)).items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return home


def write(files: Files) -> None:
    # A second main file would break the mod that is there, though it overwrites nothing.
    mains = [path.with_suffix(suffix) for path in files if path.stem == "main" for suffix in (".lua", ".py")]
    if taken := sorted({str(path) for path in (*files, *mains) if os.path.lexists(path)}):
        raise CannotScaffold(f"nothing was written, since these exist: {', '.join(taken)}. Choose another folder.")
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                file.write(content)
            if not any(part.startswith(".") and part != ".." for part in path.parts[-2:]):
                click.echo(f"wrote {path}")
    except OSError as error:
        raise CannotScaffold(f"{error.filename} cannot be written: {error.strerror}.") from None


def _mod(folder: Path, python: bool, editor_home: Path) -> Files:
    return _copy(_TEMPLATES / ("python_mod" if python else "lua_mod"), folder, editor_home)


def _copy(source: Path, target: Path, editor_home: Path) -> Files:
    files = {}
    for file in sorted(source.rglob("*")):
        if file.suffix in (".lua", ".py", ".toml"):
            path, content = target / file.relative_to(source), file.read_bytes()
            if file.suffix == ".toml":
                schema = os.path.relpath(
                    editor_home.resolve() / f".editor/{file.stem}.schema.json", path.parent.resolve()
                )
                content = f"#:schema {Path(schema).as_posix()}\n".encode() + content
            files[path] = content
    return files


def _editor_files(folder: Path) -> Files:
    """Settings that the user has already are left as they are."""
    files = {folder / name: file.read_bytes() for name, file in _EDITOR_FILES.items()} | editor_files(folder)
    return {path: content for path, content in files.items() if not path.exists()}


def _ready_made(name: str) -> Path:
    if name not in (mods := ready_made_mods()):
        raise CannotScaffold(f"there is no ready-made mod '{name}'. {suggest(name, mods)}")
    return mods[name]
