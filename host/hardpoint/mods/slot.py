"""A mod through all its versions."""

import copy
from dataclasses import dataclass, field
from typing import Literal

from hardpoint.core.errors import BadValue
from hardpoint.core.records import ModFailed, Record
from hardpoint.mods.draft import Draft
from hardpoint.mods.manifest import Manifest
from hardpoint.mods.version import Version
from hardpoint.state.memory import NO_STATE, ModMemory, Row

Status = Literal["running", "waiting", "failed", "stopped", "disabled"]


class ModInfo(Record, frozen=True):
    """A mod as an admin sees it. `error` is its last failure since it last started, or else `refused`."""

    id: str
    status: Status
    version: str
    language: str | None
    error: ModFailed | None
    errors: int
    """Callback errors in the running version, repeats included."""
    seconds: float
    memory_bytes: int | None
    refused: ModFailed | None = None
    """Why its latest save did not replace the version that was running. It stays until a good save."""
    waits_for: str | None = None
    """What keeps a waiting mod from starting, as a sentence."""


@dataclass
class Slot:
    id: str
    memory: ModMemory
    """What its next start begins from, while no version runs."""
    running: Version | None = None
    draft: Draft | None = None
    """What should run, and does not yet."""
    tried: Draft | None = None
    """What was last started, well or not, to start again when one of its libraries changes."""
    newest: Draft | None = None
    """From the latest save, if that could be read."""
    refused: ModFailed | None = None
    attempted: object = None
    """The files and settings last tried, so that a save that changes nothing does nothing."""
    status: Status = "waiting"
    awaited: set[str] | None = None
    has_persisted: bool = False
    persists: bool = False
    """Whether the version that last started does."""
    started_at: float | None = None
    """In a journal that follows another: when its next version had started in the run."""
    may_drop_state: bool = False
    """The author has been told that `state` holds something that cannot be kept."""
    callback_givers: set[str] = field(default_factory=set)
    unreported: ModFailed | None = None
    last_notice: str = ""
    restored: Row | None = None
    """The state that its next start begins from, in place of its own."""

    @property
    def manifest(self) -> Manifest:
        draft = self.draft or (self.running and self.running.draft)
        return draft.manifest if draft else Manifest(self.id)

    @property
    def row(self) -> Row:
        return self.running.row if self.running else self.memory.row

    @property
    def is_unused(self) -> bool:
        return self.memory.fresh

    def present_row(self) -> Row:
        """Copied now, or else its last good copy."""
        try:
            return Row(self.running.state_version(), self.running.runtime.freeze().data) if self.running else self.row
        except BadValue:
            return self.row

    def memory_from(self, row: Row) -> ModMemory:
        generator = copy.copy(self.running.random if self.running else self.memory.random)
        return ModMemory(generator, row.data, row.version, fresh=row == NO_STATE)

    def is_newest(self, draft: Draft) -> bool:
        """False for an old version that starts again, as when a mod that it requires comes back."""
        return self.newest is not None and draft.sources is self.newest.sources

    def info(self, error: ModFailed | None, waits_for: str | None) -> ModInfo:
        error = error or self.refused
        if self.running is None:
            language = self.draft.language if self.draft else None
            return ModInfo(
                self.id, self.status, self.manifest.version, language, error, 0, 0.0, None, self.refused, waits_for
            )
        owner, draft = self.running.owner, self.running.draft
        return ModInfo(
            self.id, self.status, draft.manifest.version, draft.language, error, owner.errors.counts.total(),
            owner.budget.seconds, self.running.runtime.memory_bytes(), self.refused,
        )  # fmt: skip
