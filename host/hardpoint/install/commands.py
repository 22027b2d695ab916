"""What each command that changes the mods does."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace
from packaging.version import Version

from hardpoint.core.errors import MissionError, Place
from hardpoint.install.apply import apply
from hardpoint.install.asking import Asker
from hardpoint.install.compiling import check_compiles
from hardpoint.install.earlier_state import PresentStates
from hardpoint.install.fetch import fetch
from hardpoint.install.installation import Installation, Replaced
from hardpoint.install.package import Package, files_in, hash_of, package_of
from hardpoint.install.plan import Plan, check_tag
from hardpoint.install.source import ModSource, parse_source
from hardpoint.install.updates import as_of_version, newest
from hardpoint.mission.text import shown
from hardpoint.mods.lock import Locked
from hardpoint.mods.permissions import covers
from hardpoint.state.memory import Row


def add(installation: Installation, text: str, asker: Asker) -> None:
    plan, source = Plan(installation), parse_source(text, Path.cwd())
    plan.put(package := fetch(source))
    old, new = installation.locked.get(package.id), plan.locked[package.id]
    if old == new == installation.on_disk(package.id):
        asker.say(f"{package.title} is installed already. Nothing was changed.")
        return
    _install(plan, asker)
    if source.secret_query:
        asker.say("Part of the address may be a secret, and was not stored. To update, add the whole address again.")
    elif source.login:
        asker.say(
            "The password was not stored. For `update` and `sync`, put it in the file .netrc in your home folder."
        )


def update(installation: Installation, ids: Sequence[str], version: str | None, asker: Asker) -> None:
    plan = Plan(installation)
    for id in ids:
        entry = installation.entry(id)
        package = as_of_version(installation, id, version) if version else newest(installation, id)
        if package and (hash_of(package.files), package.tag) != (entry.hash, entry.tag):
            plan.put(package, required=entry.required)
        else:
            asker.say(f"{id} is at {entry.version} already{'' if version else ', and its source has nothing newer'}.")
    if plan.packages:
        _install(plan, asker)
    else:
        asker.say("Nothing was changed.")


def rollback(installation: Installation, id: str, asker: Asker) -> None:
    history = [dict(each) for each in installation.history.changes]
    last = next((each for each in reversed(history) if id in each), None)
    if last is None or not (last[id].kept_as and _is_as_left(installation, id, last[id])):
        version = installation.entry(id).version
        raise MissionError(f"{id} had no version here before {version}. For another, use `update {id} --to VERSION`.")
    plan = Plan(installation)
    together = {other: each for other, each in last.items() if each.kept_as and _is_as_left(installation, other, each)}
    for other, each in together.items():
        plan.put(_kept(installation, other, each), _less_what_was_withdrawn(each, installation.locked.get(other)))
    for other in together.keys() & installation.locked.keys() - {id}:
        if not plan.fits(other, plan.manifests[other].version):  # a mod that came later needs it as it is
            plan.leave_alone(other)
    plan.drop_what_nothing_requires(but=id)
    plan.check()
    asker.about_python(plan)
    for other in plan.packages:
        last.pop(other, None)
    recorded = {other: each.state_version for other, each in together.items()}
    _carry_out(plan, asker, list(together), [each for each in history if each], recorded)


def remove(installation: Installation, id: str, asker: Asker) -> None:
    installation.entry(id)
    (plan := Plan(installation)).remove(id)
    plan.drop_what_nothing_requires()
    plan.check()
    _carry_out(plan, asker, [])


def sync(installation: Installation, asker: Asker) -> None:
    if not installation.lock_content:
        raise MissionError(
            "is missing or empty. Copy it from the other machine.", Place(shown(installation.change.lock))
        )
    plan = Plan(installation)
    for id, entry in installation.locked.items():
        if installation.hash_on_disk(id) != entry.hash:
            plan.put(_as_locked(installation, id, entry), entry)
        if id in plan.manifests and (version := plan.manifests[id].version) != entry.version:
            problem = f"gives {id} the version {entry.version}, and the hash of {version}. Put that line back."
            raise MissionError(f"{problem} To change a version, use `update`.", Place(shown(installation.change.lock)))
    for id in sorted(installation.listings.keys() - installation.locked.keys()):
        if installation.on_disk(id) and not installation.is_edited(id):
            plan.remove(id)
        else:
            asker.say(f"{id} is not in mods.lock, and is left as it is.")
    if not plan.packages:
        asker.say("The mods match mods.lock already. Nothing was changed.")
        return
    asker.about_python(plan)
    # The lock may be older than the files, as after a revert in git.
    _carry_out(plan, asker, _going_back(plan), installation.history.changes)


def _install(plan: Plan, asker: Asker) -> None:
    plan.meet_requirements()
    plan.drop_what_nothing_requires()
    plan.check()
    asker.about_permissions(plan)
    check_compiles(plan)
    _carry_out(plan, asker, _going_back(plan))


def _carry_out(
    plan: Plan,
    asker: Asker,
    going_back: list[str],
    changes: list[dict[str, Replaced]] | None = None,
    recorded: Mapping[str, int] = {},
) -> None:
    present, states = PresentStates(plan), dict[str, Row]()
    for id in going_back:
        if plan.packages.get(id) and (earlier := present.earlier(id, recorded)):
            asker.say(earlier.warning)
            states |= {id: earlier.row} if earlier.row else {}
    if states:
        asker.confirm("Go back to that state?")
    for line in apply(plan, states, present.versions, changes):
        asker.say(line)


def _less_what_was_withdrawn(change: Replaced, now: Locked | None) -> Locked | None:
    """The admin may have deleted a permission from the lock since."""
    before, after = change.before, change.after
    if not (before and after and now):
        return before
    withdrawn = after.beyond(now)
    world = tuple(call for call in before.world if covers(now.world, call) or not _overlaps(call, withdrawn.world))
    http = tuple(host for host in before.http if host not in withdrawn.http)
    return replace(before, world=world, http=http, trusted=before.trusted and (now.trusted or not after.trusted))


def _overlaps(call: str, others: Sequence[str]) -> bool:
    return covers(others, call) or any(covers([call], other) for other in others)


def _going_back(plan: Plan) -> list[str]:
    """Those whose incoming version is older than what is on disk, or may be older than a state that was left."""
    present = plan.installation.manifests
    incoming = filter(None, plan.packages.values())
    return [
        each.id for each in incoming
        if each.id not in present or Version(each.manifest.version) < Version(present[each.id].version)
    ]  # fmt: skip


def _is_as_left(installation: Installation, id: str, change: Replaced) -> bool:
    now = installation.locked.get(id)
    return (now and now.hash) == (change.after and change.after.hash)


def _kept(installation: Installation, id: str, change: Replaced) -> Package:
    """With any edits that it had, since that is what ran."""
    folder = installation.change.kept / str(change.kept_as)
    if not folder.is_dir():
        raise MissionError(f"has been deleted. To go back, use `update {id} --to VERSION`.", Place(shown(folder)))
    files = files_in(folder)
    return package_of(ModSource("path", shown(folder)), id, files)._replace(files=files)


def _as_locked(installation: Installation, id: str, entry: Locked) -> Package:
    package = fetch(installation.source_of(entry)._replace(ref=entry.tag or entry.commit), id)
    check_tag(entry, entry.source, package)
    if (found := hash_of(package.files)) != entry.hash or package.id != id:
        raise package.source.error(
            f"is not the {id} {entry.version} of mods.lock: its hash begins {found[:19]}, and not {entry.hash[:19]}. "
            f"Find out why it changed. To take it as it is now, run `hardpoint mods update {id}`."
        )
    return package
