"""The paths that are watched: the mission's files, and every path that may be a mod."""

import os
from pathlib import Path

from hardpoint.mission.mission import Mission
from hardpoint.mods.files import candidates


class Targets:
    def __init__(self, mission: Mission) -> None:
        self.mission = mission
        self.more_roots: list[Path] = []
        self.known: dict[Path, None] = {}
        """As of the last look."""
        self._by_real_path: dict[str, Path] = {}

    def look(self) -> dict[Path, None]:
        """As they are now."""
        mission = self.mission
        found = {os.path.realpath(file): file for file in mission.files}
        self._by_real_path = found | candidates([*mission.mod_roots, *self.more_roots], self._by_real_path)
        self.known = dict.fromkeys(self._by_real_path.values())
        return self.known

    def folders(self) -> dict[Path, bool]:
        """Those whose events tell of the targets, and for each whether that takes its whole tree."""
        trees = {os.path.realpath(root) for root in self.mission.mod_roots if root.is_dir()}
        folders = {}
        for real in self._by_real_path:
            if real not in trees and real.rpartition(os.sep)[0] not in trees:
                path = Path(real)
                folders[path if path.is_dir() else path.parent] = path.is_dir()
        return folders | {Path(tree): True for tree in trees}

    def holding(self, path: Path) -> Path | None:
        """The target that a real path is in, even a new one."""
        for each in (path, *path.parents):
            if str(each) in self._by_real_path:
                return self._by_real_path[str(each)]
        for root in self.mission.mod_roots:
            real = root.resolve()
            if real in path.parents:
                return root / path.relative_to(real).parts[0]
        return None
