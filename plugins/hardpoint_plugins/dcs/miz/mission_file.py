"""The `.miz` as it is now, read once for the world and for every DCS mod."""

from collections.abc import Callable
from pathlib import Path

from hardpoint_plugins.dcs.miz.reader import Miz, read_miz
from hardpoint_plugins.dcs.miz.scenario import name_everything


class MissionFile:
    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._miz = Miz([], [])
        self._stamp: tuple[int, int] | None = None

    def read(self, path: Path | None, again: bool = False) -> Miz:
        """With no path, an empty mission."""
        if path is None:
            return self._miz
        stamp = (path.stat().st_mtime_ns, path.stat().st_size) if path.is_file() else None
        if again or stamp is None or stamp != self._stamp:
            miz = read_miz(path)
            name_everything(miz.groups, miz.zones, lambda problem: self._warn(f"{path} has {problem}"))
            self._miz, self._stamp = miz, stamp
        return self._miz
