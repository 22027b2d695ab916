"""The one file that goes into the game's Saved Games folder."""

import re
import secrets
from pathlib import Path
from typing import NamedTuple

import hardpoint_lua
from hardpoint import MissionError, Place, read_text

USUAL_PORT = 10380
_PARTS = Path(hardpoint_lua.__file__).with_name("dcs") / "link"
_OURS = "-- Hardpoint's link to DCS World."
_SETTINGS = re.compile(r'^local PORT *= *(\d+)\s+local SECRET *= *"([^"\\\n]*)"', re.MULTILINE)
_DIRECTIVE = re.compile(r'\b(include|source_of)\("(\w+\.lua)"\)')


class Hook(NamedTuple):
    port: int
    secret: str

    def text(self) -> str:
        return _SETTINGS.sub(f'local PORT = {self.port}\nlocal SECRET = "{self.secret}"', _joined("hook.lua"), 1)


class HookFile:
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

    def read(self) -> Hook | None:
        """Nothing if it is not installed."""
        if not self.path.exists():
            return None
        settings = _SETTINGS.search(text := self.text())
        if not (text.startswith(_OURS) and settings and 0 < int(settings[1]) < 2**16):
            raise MissionError(
                "is not Hardpoint's hook, or its first lines were changed. Move it away.", Place(str(self.path))
            )
        return Hook(int(settings[1]), settings[2])

    def text(self) -> str:
        return read_text(self.path.read_bytes())

    def install(self, port: int | None) -> Hook:
        """An earlier hook's port and secret are kept."""
        earlier = self.read() or Hook(USUAL_PORT, "")
        hook = Hook(port or earlier.port, earlier.secret or f"hp{secrets.token_hex(16)}")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        (partial := self.path.with_suffix(".partial")).write_text(hook.text(), encoding="utf-8")
        partial.replace(self.path)
        return hook

    def uninstall(self) -> bool:
        if installed := self.read():
            self.path.unlink()
        return bool(installed)

    def _refusal(self, problem: str) -> MissionError:
        return MissionError(
            rf"{problem}. Name the server's profile, as in C:\Users\you\Saved Games\DCS.", Place(str(self.folder))
        )


def _joined(name: str) -> str:
    """`include` becomes that file's result, and `source_of` its text."""

    def expand(directive: re.Match[str]) -> str:
        text = _joined(directive[2])
        return f"(function()\n{text}end)()" if directive[1] == "include" else f"[======[\n{text}]======]"

    return _DIRECTIVE.sub(expand, (_PARTS / name).read_text(encoding="utf-8"))
