"""An older version of a mod cannot use a state that a newer one has migrated. This finds the state that it can."""

import time
from typing import NamedTuple

from hardpoint.install.plan import Plan
from hardpoint.install.trial import state_versions
from hardpoint.live_changes import Request, ask_host
from hardpoint.state.nodes import EMPTY
from hardpoint.storage import saved
from hardpoint.storage.row import Row


class EarlierState(NamedTuple):
    row: Row
    warning: str


def earlier_states(plan: Plan, going_back: list[str]) -> dict[str, EarlierState]:
    folder = plan.installation.data_folder
    present = saved.versions(folder) | (answer.state_versions if (answer := ask_host(folder, Request())) else {})
    migrated = [id for id in going_back if present.get(id)]
    known, found = state_versions(plan) if migrated else {}, {}
    for id in [id for id in migrated if present[id] > known.get(id, present[id])]:
        copies = [(copy, row) for copy, row in saved.copies_of(folder, id).items() if row.version <= known[id]]
        if before := [each for each in copies if each[0].reason == "before-migration"]:
            copy, row = before[-1]
            made = copy.file.stat().st_mtime
            when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(made))
            what = f"gets back its state from before that, which is {_age(time.time() - made)} old ({when})"
        else:
            row, what = Row(0, EMPTY), "starts with an empty state, since there is no copy from before that"
        found[id] = EarlierState(
            row,
            f"{id}'s state has been migrated, and version {plan.manifests[id].version} cannot use it. So {id} {what}. "
            "Its present state is kept as a copy.",
        )
    return found


def _age(seconds: float) -> str:
    units = (("days", 86_400), ("hours", 3_600), ("minutes", 60))
    unit, size = next((each for each in units if seconds >= 2 * each[1]), ("seconds", 1))
    return f"{max(0, int(seconds // size))} {unit}"
