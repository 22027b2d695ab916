"""Carries out a plan: by way of the running host if there is one, and otherwise directly."""

import contextlib
import itertools
import os
from collections.abc import Iterator, Mapping

import msgspec

from hardpoint.core.errors import MissionError, Place
from hardpoint.install.installation import History, Replaced
from hardpoint.install.plan import Plan
from hardpoint.live_changes import Answer, Request, ask_host
from hardpoint.mission.text import shown
from hardpoint.mods.change import Steps
from hardpoint.mods.lock import lock_text, permitted_by
from hardpoint.storage import saved
from hardpoint.storage.row import Row


def apply(plan: Plan, states: Mapping[str, Row], history: History | None = None) -> list[str]:
    """Gives lines that say what was done. With no `history` to leave, this change is added to it."""
    installation, change = plan.installation, plan.installation.change
    with change.claim("command", patience=0):
        if installation.read_lock_file() != installation.lock_content:
            raise MissionError("has changed since this command began. Run it again.", Place(shown(change.lock)))
        edited = [id for id in plan.packages if id in installation.locked and installation.is_edited(id)]
        kept = {id: _name_to_keep(plan, id, id in edited) for id in plan.packages if os.path.lexists(change.mods / id)}
        done = {id: Replaced(installation.locked.get(id), plan.locked.get(id), kept.get(id)) for id in plan.packages}
        files = {id: package.files for id, package in plan.packages.items() if package}
        lock = installation.lock_content if plan.locked == installation.locked else lock_text(plan.locked)
        steps = Steps(list(files), kept, dict(states), str(installation.data_folder))
        with _ended_either_way(plan):
            change.stage(
                files, lock, msgspec.json.encode([*installation.history, done] if history is None else history), steps
            )
            answer = ask_host(installation.data_folder, Request(tuple(done), permitted_by(plan.locked), dict(states)))
            if answer is None:
                with change.claim():
                    if states:
                        saved.check_is_free(installation.data_folder)
                    change.move_in()
                    change.commit()
            elif answer.problems:
                raise MissionError("\n".join([*answer.problems, "So the change was taken back."]))
    lines = [_outcome(id, each, answer) for id, each in done.items()]
    lines += [f"Your edited {id} is kept in {shown(change.kept / kept[id])}." for id in edited]
    return lines + [f"{id}'s state has gone back too. `hardpoint state show {id}` lists its copies." for id in states]


@contextlib.contextmanager
def _ended_either_way(plan: Plan) -> Iterator[None]:
    change = plan.installation.change
    with change.claim():
        change.end()  # what a killed command had staged
    try:
        yield
    except OSError as error:
        problem = f"cannot be changed: {error.strerror}. Free some space, or close what has a mod's files open."
        raise MissionError(problem, Place(shown(change.mods))) from None
    finally:
        with change.claim():
            change.end()


def _name_to_keep(plan: Plan, id: str, is_edited: bool) -> str:
    name = f"{id}-{plan.installation.locked[id].version}{'-edited' * is_edited}"
    names = (name if number == 1 else f"{name}-{number}" for number in itertools.count(1))
    return next(each for each in names if not os.path.lexists(plan.installation.change.kept / each))


def _outcome(id: str, done: Replaced, answer: Answer | None) -> str:
    if done.after is None:
        return f"Removed {id}. Its saved state is kept."
    was = f", in place of {done.before.version}" if done.before and done.kept_as else ""
    status = f" It is {answer.statuses[id]}." if answer and id in answer.statuses else ""
    return f"Installed {id} {done.after.version}{was}.{status}"
