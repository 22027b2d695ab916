"""The one file that goes into the game's Saved Games folder."""

import re
from pathlib import Path

import hardpoint_lua
from hardpoint import MissionError, Place, read_text
from hardpoint_plugins.bridge import Address, Installer

HOOK = Path(hardpoint_lua.__file__).with_name("dcs") / "link" / "hook.lua"
_OURS = "-- Hardpoint's link to DCS World."
_SETTINGS = re.compile(r'^local PORT *= *(\d+)\s+local SECRET *= *"([^"\\\n]*)"(?:\s+local HOST *= *"([\d.]+)")?', re.M)
_DIRECTIVE = re.compile(r'\b(include|source_of)\("([\w./]+\.lua)"\)')


class HookFile(Installer):
    usual_port = 10380
    uses_lines = True
    trial_altitude = 9000  # where they capture no airfield, and their end harms nothing
    why_taken = "If the game's hook is from Hardpoint 0.2 or earlier, run hardpoint dcs install and restart the game."
    why_silent = f"Start a mission in the game. {why_taken}"

    def __init__(self, saved_games: Path) -> None:
        self.folder = saved_games
        self.path = saved_games / "Scripts" / "Hooks" / "hardpoint.lua"
        if not saved_games.is_dir():
            raise self._refusal("is no folder")
        if (saved_games / "Scripts" / "MissionScripting.lua").exists() or (saved_games / "bin").is_dir():
            raise self._refusal("is the game's own folder, which is left alone")
        if saved_games.resolve().name.lower() in ("scripts", "hooks", "config", "missions"):
            raise self._refusal("is a folder within a profile")
        if not (saved_games / "Config").is_dir() and (profiles := sorted(saved_games.glob("DCS*/Config"))):
            raise MissionError(
                f"holds the game's profiles. Name one, as in {profiles[0].parent}.", Place(str(saved_games))
            )

    def read(self) -> Address | None:
        if not self.path.exists():
            return None
        settings = _SETTINGS.search(text := self.text())
        if not (text.startswith(_OURS) and settings and 0 < int(settings[1]) < 2**16):
            raise MissionError(
                "is not Hardpoint's hook, or its first lines were changed. Move it away.", Place(str(self.path))
            )
        return Address(int(settings[1]), settings[2], settings[3] or "127.0.0.1")

    def text(self) -> str:
        return read_text(self.path.read_bytes())

    def is_current(self) -> bool:
        return (address := self.read()) is not None and self.text() == _hook_for(address)

    def _write(self, address: Address) -> None:
        self._write_whole(self.path, _hook_for(address).encode())

    def uninstall(self) -> bool:
        if installed := self.read():
            self.path.unlink()
        return bool(installed)

    def _refusal(self, problem: str) -> MissionError:
        return MissionError(
            rf"{problem}. Name the server's profile, as in C:\Users\you\Saved Games\DCS.", Place(str(self.folder))
        )


def _hook_for(address: Address) -> str:
    settings = f'local PORT = {address.port}\nlocal SECRET = "{address.secret}"\nlocal HOST = "{address.host}"'
    return _SETTINGS.sub(settings, _joined(HOOK), 1)


def _joined(file: Path) -> str:
    """`include` becomes that file's result, and `source_of` its text."""

    def expand(directive: re.Match[str]) -> str:
        text = _joined(file.parent / directive[2])
        return f"(function()\n{text}end)()" if directive[1] == "include" else f"[======[\n{text}]======]"

    return _DIRECTIVE.sub(expand, file.read_text(encoding="utf-8"))
