"""The bridge's folder in a Luanti world."""

import hashlib
import re
import secrets
from pathlib import Path
from typing import NamedTuple

import hardpoint_lua
from hardpoint import MissionError, Place, read_text

USUAL_PORT = 10390
_SOURCE = Path(hardpoint_lua.__file__).with_name("luanti")
_LIST = "installed.txt"
_OURS = "Hardpoint wrote these files, and replaces or removes no others."
_SETTINGS_FILE = "settings.lua"
_SECRET = r"[!#-\[\]-~]+"  # what needs no escape in Lua or TOML
_SETTINGS = re.compile(rf'return\s*{{\s*port\s*=\s*(\d+),\s*secret\s*=\s*"({_SECRET})",?\s*}}')


class Address(NamedTuple):
    port: int
    secret: str


class ModFolder:
    def __init__(self, world: Path) -> None:
        self.path = world / "worldmods" / "hardpoint"
        if not (world / "world.mt").is_file():
            worlds = [*sorted(world.glob("*/world.mt")), *sorted(world.glob("worlds/*/world.mt"))]
            example = worlds[0].parent if worlds else Path("worlds", "my_world")
            raise MissionError(f"is no Luanti world: it has no world.mt. Name one, as in {example}.", Place(str(world)))

    def read(self) -> Address | None:
        """Nothing if it is not installed."""
        file = self.path / _SETTINGS_FILE
        if not (self._written() and file.exists()):
            return None
        found = _SETTINGS.search(read_text(file.read_bytes()))
        if not (found and 0 < int(found[1]) < 2**16):
            raise MissionError("has no port and secret. Delete this file, and install again.", Place(str(file)))
        return Address(int(found[1]), found[2])

    def is_current(self) -> bool:
        return all(_digest_of(self.path / name) == _digest(content) for name, content in _bridge().items())

    def install(self, port: int | None = None, secret: str | None = None) -> Address:
        """An earlier port and secret are kept. If a file is in the way, nothing is written."""
        if secret is not None and not re.fullmatch(_SECRET, secret):
            raise MissionError('takes ASCII letters, digits and signs, but no space, " or \\.', Place("--secret"))
        earlier = self.read() or Address(USUAL_PORT, f"hp{secrets.token_hex(16)}")
        address = Address(port or earlier.port, secret or earlier.secret)
        settings = f'return {{ port = {address.port}, secret = "{address.secret}" }}\n'
        files, written = {**_bridge(), _SETTINGS_FILE: settings.encode()}, self._written()
        for name, content in files.items():
            if not self._is_ours(name, written) and _digest_of(self.path / name) != _digest(content):
                problem = "is not as Hardpoint wrote it. Move it away, and install again."
                raise MissionError(problem, Place(str(self.path / name)))
        # The list comes first, so that an install which was cut short can be run again.
        self._list(written)
        self._remove({name: digest for name, digest in written.items() if name not in files})
        for name, content in files.items():
            self._write(name, content)
        self._list({name: _digest(content) for name, content in files.items()})
        return address

    def uninstall(self) -> bool:
        """Others' files, and files that were changed, stay."""
        if not (written := self._written()):
            return False
        self._remove(written)
        (self.path / _LIST).unlink()
        for folder in [*sorted(self.path.rglob("*"), reverse=True), self.path]:
            if folder.is_dir() and not any(folder.iterdir()):
                folder.rmdir()
        return True

    def _written(self) -> dict[str, str]:
        """The digest of each file that the last install wrote."""
        if not (self.path.exists() and any(self.path.iterdir())):
            return {}
        file = self.path / _LIST
        lines = read_text(file.read_bytes()).splitlines() if file.is_file() else []
        if lines[:1] != [_OURS]:
            raise MissionError("was not written by Hardpoint, and is left alone. Move it away.", Place(str(self.path)))
        entries = (line.partition(" ") for line in lines[1:])
        inside = self.path.resolve()
        return {name: digest for digest, _, name in entries if inside in (self.path / name).resolve().parents}

    def _is_ours(self, name: str, written: dict[str, str]) -> bool:
        """An admin may edit the settings."""
        return name == _SETTINGS_FILE or _digest_of(self.path / name) in (None, written.get(name))

    def _remove(self, written: dict[str, str]) -> None:
        for name in written:
            if self._is_ours(name, written):
                (self.path / name).unlink(missing_ok=True)

    def _list(self, digests: dict[str, str]) -> None:
        lines = [_OURS, *(f"{digest} {name}" for name, digest in digests.items())]
        self._write(_LIST, "".join(f"{line}\n" for line in lines).encode())

    def _write(self, name: str, content: bytes) -> None:
        (file := self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (partial := file.with_name(f"{file.name}.partial")).write_bytes(content)
        partial.replace(file)


def _bridge() -> dict[str, bytes]:
    files = sorted(file for file in _SOURCE.rglob("*") if file.is_file())
    return {file.relative_to(_SOURCE).as_posix(): file.read_bytes() for file in files}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _digest_of(file: Path) -> str | None:
    return _digest(file.read_bytes()) if file.exists() else None
