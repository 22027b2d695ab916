"""The mission to check, whatever PATH is, with its own mistakes reported and left out."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from hardpoint.check.broken_toml import read_leniently
from hardpoint.check.exclusions import Exclusions, FilteredLayers
from hardpoint.check.problems import Problems
from hardpoint.core.errors import MissionError
from hardpoint.mission.layers import Layers, Override, SettingsLayer
from hardpoint.mission.mission import MISSION_FILE, Mission
from hardpoint.mission.paths import in_any_case
from hardpoint.mission.text import read_bytes
from hardpoint.mods import files

T = TypeVar("T")


class CheckedMission(Mission):
    """Mods that are checked on their own are given an empty mission."""

    def __init__(self, path: Path, mods: Sequence[Path], overrides: Sequence[Override], problems: Problems) -> None:
        self.exclusions = Exclusions(problems)
        self._problems = problems
        path = path.absolute().parent if path.name.lower() == files.MANIFEST and path.is_file() else path
        self._only_mods = _holds_only_mods(path)
        self.exclusions.collect(partial(super().__init__, path, [path, *mods] if self._only_mods else mods, overrides))
        for id in self.layers.ids():
            self.exclusions.collect(partial(self.layers.table, id))
        for missing in self.missing_mod_roots():
            if missing.place and missing.place.file == "--mods":
                raise missing
            problems.add_error(missing)

    def settings(self, id: str, kind: type[T]) -> T:
        return self.exclusions.collect(partial(super().settings, id, kind))

    def _find_files(self, path: Path) -> None:
        if not self._only_mods:
            super()._find_files(path)

    def _read_layers(self, overrides: Sequence[Override]) -> Layers:
        layers: list[SettingsLayer] = []
        for file in filter(Path.exists, self.files):
            try:
                layers.append(read_leniently(file, read_bytes(file), self._problems))
            except MissionError as error:
                self._problems.add_error(error)
        return FilteredLayers([*layers, *overrides], self.exclusions)


def _holds_only_mods(path: Path) -> bool:
    if path.is_file():
        return path.suffix.lower() in (".lua", ".py", ".zip")
    if not path.is_dir() or in_any_case(path / MISSION_FILE).exists():
        return False
    # A folder that has a mods folder is a mission which lacks its file.
    return files.is_single_mod(path) or (
        not (path / "mods").is_dir() and any(map(files.signature, files.candidates([path]).values()))
    )
