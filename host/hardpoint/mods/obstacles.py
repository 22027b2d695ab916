"""What keeps a mod from starting, as a sentence."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from hardpoint.mods.dependencies import cycle_in_words, wanted, why_unmet
from hardpoint.mods.draft import Draft
from hardpoint.mods.manifest import satisfies
from hardpoint.mods.slot import Slot


class Obstacles(NamedTuple):
    slots: Mapping[str, Slot]
    installed: Collection[str]
    plugin_versions: Mapping[str, str]
    cycles: Mapping[str, list[str]]
    compiles: Callable[[Draft], bool]

    def to_starting(self, slot: Slot, draft: Draft) -> str | None:
        if slot.id in self.cycles:
            return f"{cycle_in_words(self.cycles[slot.id])} Drop one of those."
        # Nothing that requires a mod runs while it does not.
        return self.unmet(draft) or (self._would_break(slot, draft) if slot.running else None)

    def waited_for_by(self, slot: Slot) -> str | None:
        if slot.status != "waiting" or not slot.draft:
            return None
        services = " or ".join(f"'{name}'" for name in sorted(slot.awaited or ()))
        return self.to_starting(slot, slot.draft) or (f"it needs the service {services}." if services else None)

    def unmet(self, draft: Draft) -> str | None:
        for id, versions in draft.manifest.requires.items():
            version = self.running_version(id)
            if version is None and id in self.installed:
                return f"it needs {wanted(id, versions)}, which is not running."
            known = {*self.installed, *self.plugin_versions} - {draft.manifest.id}
            if unmet := why_unmet(id, versions, version, known):
                return f"it needs {unmet}"
        return None

    def running_version(self, id: str) -> str | None:
        slot = self.slots.get(id)
        return slot.running.draft.manifest.version if slot and slot.running else self.plugin_versions.get(id)

    def _would_break(self, slot: Slot, draft: Draft) -> str | None:
        for other in self.slots.values():
            versions = other.running and other.running.draft.manifest.requires.get(slot.id)
            if not versions or satisfies(draft.manifest.version, versions):
                continue
            follows = other.draft and satisfies(draft.manifest.version, other.manifest.requires.get(slot.id, "*"))
            if not (follows and other.draft and self.compiles(other.draft)):
                return (
                    f"version {draft.manifest.version} would break {other.id}, which needs "
                    f"{wanted(slot.id, versions)}. Update {other.id} too, and both will reload."
                )
        return None
