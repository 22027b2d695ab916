"""Carries out a plan: by way of the running host if there is one, and otherwise directly."""

import itertools
import os
import uuid
from collections.abc import Mapping

import msgspec

from hardpoint.core.errors import MissionError, Place
from hardpoint.install.installation import ChangeHistory, Replaced
from hardpoint.install.plan import Plan
from hardpoint.mission.text import shown
from hardpoint.mods.change import FolderMoves
from hardpoint.mods.change_request import ChangeAnswer, ChangeRequest, ask_host
from hardpoint.mods.lock import lock_text, permitted_by
from hardpoint.state.memory import Row
from hardpoint.storage import saved


def apply(
    plan: Plan, states: Mapping[str, Row], versions: Mapping[str, int], changes: list[dict[str, Replaced]] | None
) -> list[str]:
    """Gives lines that say what was done. Unless the `changes` to leave in the history are given, this one is added."""
    installation, change = plan.installation, plan.installation.change
    with change.claim("command", patience=0):
        if installation.read_lock_file() != installation.lock_content:
            raise MissionError("has changed since this command began. Run it again.", Place(shown(change.lock)))
        before = {id: installation.on_disk(id) for id in plan.packages}
        edited = [id for id in before if installation.is_edited(id) or installation.has_files_added(id)]
        kept = {id: _name_to_keep(plan, id, each.version, id in edited) for id, each in before.items() if each}
        done = {id: Replaced(before[id], plan.locked.get(id), kept.get(id), versions.get(id, 0)) for id in before}
        placed = installation.history.placed | {id: each.after for id, each in done.items()}
        history = ChangeHistory(
            [*installation.history.changes, done] if changes is None else changes,
            {id: each for id, each in placed.items() if each},
            uuid.uuid4().hex,
        )
        moves = FolderMoves([id for id in done if plan.packages[id]], kept, dict(states), str(installation.data_folder))
        answer, notes = _stage_and_commit(plan, history, moves)
    notes += [f"Your edited {id} is kept in {shown(change.kept / kept[id])}." for id in edited]
    notes += [f"{id}'s state has gone back too. `hardpoint state show {id}` lists its copies." for id in states]
    return [_outcome(id, each, answer) for id, each in done.items()] + notes


def _stage_and_commit(plan: Plan, history: ChangeHistory, moves: FolderMoves) -> tuple[ChangeAnswer | None, list[str]]:
    """Whatever interrupts it, it raises only if the change was not made."""
    installation, change = plan.installation, plan.installation.change
    files = {id: package.files for id, package in plan.packages.items() if package}
    lock = installation.lock_content if plan.locked == installation.locked else lock_text(plan.locked)
    request = ChangeRequest(history.last, tuple(plan.packages), permitted_by(plan.locked), moves.states)
    with change.claim():
        change.end()  # what a killed command had staged
    answer, trouble = None, None
    try:
        change.stage(history.last, files, lock, msgspec.json.encode(history), moves)
        if (answer := ask_host(installation.data_folder, request)) is None:
            with change.claim():
                if moves.states:
                    saved.check_is_free(installation.data_folder)
                change.move_in(history.last)
                change.commit()
    except (OSError, MissionError, KeyboardInterrupt) as error:
        trouble = error
    with change.claim():
        try:
            change.end()
        except OSError as error:
            if not change.is_committed():
                raise
            return answer, [f"The next command or start will tidy up, since this one could not: {error}"]
    if installation.read_history().last == history.last:
        return answer, [f"After that: {trouble}"] * isinstance(trouble, MissionError)
    if isinstance(trouble, OSError):
        problem = f"cannot be changed: {trouble.strerror}. Free some space, or close what has a mod's files open."
        raise MissionError(problem, Place(shown(change.mods)))
    raise trouble or MissionError("\n".join([*(answer.problems if answer else ()), "So the change was taken back."]))


def _name_to_keep(plan: Plan, id: str, version: str, is_edited: bool) -> str:
    name = f"{id}-{version.strip()}{'-edited' * is_edited}"
    names = (name if number == 1 else f"{name}-{number}" for number in itertools.count(1))
    return next(each for each in names if not os.path.lexists(plan.installation.change.kept / each))


def _outcome(id: str, done: Replaced, answer: ChangeAnswer | None) -> str:
    if done.after is None:
        return f"Removed {id}. Its saved state is kept."
    was = f", in place of {done.before.version}" if done.before else ""
    status = f" It is {answer.statuses[id]}." if answer and id in answer.statuses else ""
    return f"Installed {id} {done.after.version}{was}.{status}"
