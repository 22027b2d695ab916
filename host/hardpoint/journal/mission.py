"""A mission as a journal has it. Nothing that it names lies outside a scratch folder."""

import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from hardpoint.core.errors import MissionError
from hardpoint.core.limits import Limits
from hardpoint.journal.records import Header
from hardpoint.mission.layers import Override
from hardpoint.mission.mission import Mission
from hardpoint.mission.paths import from_setting

PATIENCE = 20
"""A slower machine must not stop a mod that kept within its time in the run."""


class RecordedMission(Mission):
    def __init__(
        self,
        header: Header,
        folder: Path,
        contents: dict[Path, bytes],
        own: Sequence[Override],
        replaced: Collection[str],
    ) -> None:
        """`contents` has the settings files as they are at this point of the run. `own` are the replay's overrides."""
        self._header, self._contents, self._own, self._replaced = header, contents, own, replaced
        recorded = [
            Override.parse(each) if isinstance(each, str) else Override(*each, f"settings['{each[0]}']")
            for each in header.overrides
        ]
        super().__init__(folder, [], [*recorded, *own])
        self.name = header.name

    def limits(self, mod: str) -> Limits:
        limits = super().limits(mod)
        return limits if mod in self._replaced else replace(limits, frame_ms=limits.frame_ms * PATIENCE)

    def path(self, setting: str) -> Path:
        path = Path(os.path.normpath(self.folder / from_setting(setting)))
        return path if path.is_relative_to(self.folder) else self.folder / "elsewhere" / path.name

    def is_overridden(self, id: str, key: str) -> bool:
        return any(each.gives(id, key) for each in self._own)

    def missing_mod_roots(self) -> Iterator[MissionError]:
        return iter(())

    def _again(self) -> Mission:
        return RecordedMission(self._header, self.folder, self._contents, self._own, self._replaced)

    def _find_files(self, path: Path) -> None:
        self.files = tuple(Path(name) for name, _ in self._header.files)
        self.source = self.path(self._header.source) if self._header.source else None

    def _content_of(self, file: Path) -> bytes | None:
        return self._contents.get(file)
