"""The bridge's folder in a Luanti world."""

import hashlib
import re
from pathlib import Path

import hardpoint_lua
from hardpoint import MissionError, Place, read_text
from hardpoint_plugins.bridge import Address, Installer
from hardpoint_plugins.luanti.installation import usual_worlds

_LUA = Path(hardpoint_lua.__file__).parent
_LIST = "installed.txt"
_OURS = "Hardpoint wrote these files, and replaces or removes no others."
_SETTINGS_FILE = "settings.lua"
_SETTINGS = re.compile(
    r'return\s*{\s*port\s*=\s*(\d+),\s*secret\s*=\s*"([^"\\\s]+)",?(?:\s*host\s*=\s*"([^"]+)",?)?\s*}'
)


class ModFolder(Installer):
    usual_port = 10390
    next_step = (
        "Quit Luanti or stop its server first, since Luanti writes over its settings as it quits.\n"
        "Then put this in its minetest.conf, and start it again:\n\nsecure.http_mods = hardpoint\n\n"
        "If that setting is there, add hardpoint after a comma."
    )
    why_silent = f"{Installer.why_silent} Its log names any other cause, such as secure.http_mods or a proxy."

    def __init__(self, world: Path) -> None:
        self.path = world / "worldmods" / "hardpoint"
        self._problem_file = world / "hardpoint_problem.txt"  # the bridge writes it
        if not (world / "world.mt").is_file():
            worlds = [*sorted(world.glob("*/world.mt")), *sorted(world.glob("worlds/*/world.mt")), *usual_worlds()]
            example = worlds[0].parent if worlds else Path("worlds", "my_world")
            raise MissionError(f"is no Luanti world: it has no world.mt. Name one, as in {example}.", Place(str(world)))

    def read(self) -> Address | None:
        file = self.path / _SETTINGS_FILE
        if not (self._written() and file.exists()):
            return None
        found = _SETTINGS.search(read_text(file.read_bytes()))
        if not (found and 0 < int(found[1]) < 2**16):
            raise MissionError("has no port and secret. Delete this file, and install again.", Place(str(file)))
        return Address(int(found[1]), found[2], found[3] or "127.0.0.1")

    def is_current(self) -> bool:
        return all(_digest_of(self.path / name) == _digest(content) for name, content in _bridge().items())

    def explain_silence(self) -> str:
        if self._problem_file.is_file():
            return read_text(self._problem_file.read_bytes())
        return Installer.why_silent if self.is_current() else self.why_silent

    def _write(self, address: Address) -> None:
        """If a file is in the way, nothing is written."""
        settings = f'return {{ port = {address.port}, secret = "{address.secret}", host = "{address.host}" }}\n'
        files, written = {**_bridge(), _SETTINGS_FILE: settings.encode()}, self._written()
        for name, content in files.items():
            if not self._is_ours(name, written) and _digest_of(self.path / name) != _digest(content):
                problem = "is not as Hardpoint wrote it. Move it away, and install again."
                raise MissionError(problem, Place(str(self.path / name)))
        # The list comes first, so that an install which was cut short can be run again.
        self._list(written)
        self._remove({name: digest for name, digest in written.items() if name not in files})
        for name, content in files.items():
            self._write_whole(self.path / name, content)
        self._list({name: _digest(content) for name, content in files.items()})

    def uninstall(self) -> bool:
        """Others' files, and files that were changed, stay."""
        if not (written := self._written()):
            return False
        self._remove(written)
        (self.path / _LIST).unlink()
        self._problem_file.unlink(missing_ok=True)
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
        self._write_whole(self.path / _LIST, "".join(f"{line}\n" for line in lines).encode())


def _bridge() -> dict[str, bytes]:
    own = {file.name: file.read_bytes() for file in sorted((_LUA / "luanti").iterdir())}
    return own | {f"bridge/{file.name}": file.read_bytes() for file in sorted((_LUA / "bridge").iterdir())}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _digest_of(file: Path) -> str | None:
    return _digest(file.read_bytes()) if file.exists() else None
