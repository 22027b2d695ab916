"""The paths that are watched: the mission's files, every path that may be a mod, and the files that plugins ask for."""

import os
from pathlib import Path
from typing import NamedTuple

from hardpoint.mission.mission import Mission
from hardpoint.mods.files import candidates


class PluginFile(NamedTuple):
    """It is watched by itself, even if it is also part of a mod."""

    path: Path


Target = Path | PluginFile


class Targets:
    def __init__(self, mission: Mission) -> None:
        self.mission = mission
        self.more_roots: list[Path] = []
        self.plugin_files: dict[PluginFile, str] = {}
        """With the real path of each."""
        self.known: dict[Target, None] = {}
        """As of the last look."""
        self._by_real_path: dict[str, Path] = {}
        self._real_roots: dict[Path, Path] = {}

    def look(self) -> dict[Target, None]:
        """As they are now."""
        mission = self.mission
        self._real_roots = {root: Path(os.path.realpath(root)) for root in mission.mod_roots}
        found = {os.path.realpath(file): file for file in (*mission.files, mission.lock_file) if file}
        self._by_real_path = found | candidates([*mission.mod_roots, *self.more_roots], self._by_real_path)
        self.plugin_files = {file: os.path.realpath(file.path) for file in self.plugin_files}
        self.known = dict.fromkeys([*self._by_real_path.values(), *self.plugin_files])
        return self.known

    def folders(self) -> dict[Path, bool]:
        """Those whose events tell of the targets, and for each whether that takes its whole tree."""
        trees = {str(real) for real in self._real_roots.values() if real.is_dir()}
        folders = {Path(real).parent: False for real in self.plugin_files.values()}
        for real in self._by_real_path:
            if real not in trees and real.rpartition(os.sep)[0] not in trees:
                path = Path(real)
                folders[path if path.is_dir() else path.parent] = path.is_dir()
        return folders | {Path(tree): True for tree in trees}

    def plugin_files_at(self, real: str) -> list[PluginFile]:
        return [file for file, each in self.plugin_files.items() if each == real]

    def holding(self, path: Path) -> Path | None:
        """The target that a real path is in, even a new one."""
        for each in (path, *path.parents):
            if str(each) in self._by_real_path:
                return self._by_real_path[str(each)]
        for root, real in self._real_roots.items():
            if real in path.parents:
                return root / path.relative_to(real).parts[0]
        return None
