"""An older version of a mod cannot use a state that a newer one has migrated. This finds the state that it can."""

import time
from collections.abc import Mapping
from typing import NamedTuple

from hardpoint.install.description import mentions
from hardpoint.install.plan import Plan
from hardpoint.mods.change_request import ChangeRequest, ask_host
from hardpoint.state.memory import NO_STATE, Row
from hardpoint.storage import saved


class StateToGoBackTo(NamedTuple):
    row: Row | None
    warning: str


class PresentStates:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._folder = plan, plan.installation.data_folder
        answer = ask_host(self._folder, ChangeRequest())
        self.versions = saved.versions(self._folder) | (answer.state_versions if answer else {})
        self._since = answer.since if answer else 0.0

    def earlier(self, id: str, recorded: Mapping[str, int]) -> StateToGoBackTo | None:
        """None if its incoming version can use the present one. `recorded` are the versions that it had when it ran."""
        present, manifest = self.versions.get(id, 0), self._plan.manifests[id]
        known = recorded.get(id) if (read := self._last_migration(id)) is None else read
        if not present or (known is not None and present <= known):
            return None
        if known is None:
            doubt = f"{id}'s state has been migrated, and version {manifest.version} may not be able to use it."
            return StateToGoBackTo(None, f"{doubt} If it does not start, run `hardpoint state restore {id}`.")
        row, what = NO_STATE, "starts with an empty state, since there is no copy from before that"
        for copy, kept in saved.copies_of(self._folder, id).items():
            is_usable = copy.reason == "before-migration" and kept.version <= known
            if is_usable and (manifest.persist or copy.made_at >= self._since):
                age = _age(time.time() - copy.made_at)
                row, what = kept, f"gets back its state from before that, which is {age} old ({copy.date})"
        return StateToGoBackTo(
            row,
            f"{id}'s state has been migrated, and version {manifest.version} cannot use it. So {id} {what}. "
            "Its present state is kept as a copy.",
        )

    def _last_migration(self, id: str) -> int | None:
        """By reading it and its libraries. None if a number is not spelt out."""
        plan, ids, numbers = self._plan, [id], ["0"]
        for each in ids:
            snapshot = (
                package.snapshot if (package := plan.packages.get(each)) else plan.installation.listings[each].snapshot
            )
            numbers += [mention.name for mention in mentions(snapshot) if mention.use == "migrate"]
            libraries = (other for other in plan.manifests[each].requires if other in plan.manifests)
            ids += [other for other in libraries if plan.manifests[other].library and other not in ids]
        return max(map(int, numbers)) if all(numbers) else None


def _age(seconds: float) -> str:
    units = (("days", 86_400), ("hours", 3_600), ("minutes", 60))
    unit, size = next((each for each in units if seconds >= 2 * each[1]), ("seconds", 1))
    return f"{max(0, int(seconds // size))} {unit}"
