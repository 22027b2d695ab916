"""Works out a change: which mods come and go, so that every requirement is met."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace

from hardpoint.core.errors import MissionError
from hardpoint.core.installed import entry_points, version_of
from hardpoint.install.fetch import fetch
from hardpoint.install.installation import Installation
from hardpoint.install.package import Package, hash_of
from hardpoint.install.source import ModSource, parse_source
from hardpoint.mods.dependencies import cycle_in_words, load_order, wanted
from hardpoint.mods.lock import Locked
from hardpoint.mods.manifest import Manifest, satisfies

MOST_FETCHES = 100


class Plan:
    def __init__(self, installation: Installation) -> None:
        self.installation = installation
        self.locked = dict(installation.locked)
        """As it will be."""
        self.packages: dict[str, Package | None] = {}
        """The mods whose files change. None is for one that goes."""
        self.manifests = dict(installation.manifests)
        """As they will be."""
        self.notes: list[str] = []
        self._plugins = {each.name: version_of(each) for each in entry_points("hardpoint")}

    def put(self, package: Package, entry: Locked | None = None, required: bool = False) -> None:
        """With no `entry`, it is permitted what it asks for, so the admin must be asked before this is applied."""
        self.installation.check_room_for(package)
        self.packages[package.id], self.manifests[package.id] = package, package.manifest
        self.locked[package.id] = entry or self._entry_for(package, required)

    def remove(self, id: str) -> None:
        self.packages[id] = None
        self.manifests.pop(id, None)
        self.locked.pop(id, None)

    def trust(self, id: str) -> None:
        self.locked[id] = replace(self.locked[id], trusted=True)

    def leave_alone(self, id: str) -> None:
        """Undo the `put` of a mod that is installed."""
        del self.packages[id]
        self.locked[id] = self.installation.locked[id]
        self.manifests[id] = self.installation.manifests.get(id, Manifest(id))

    def users_of(self, id: str) -> dict[str, str]:
        """With the versions that each needs."""
        return {user: each.requires[id] for user, each in self.manifests.items() if id in each.requires}

    def fits(self, id: str, version: str) -> bool:
        return all(satisfies(version, versions) for versions in self.users_of(id).values())

    def meet_requirements(self) -> None:
        pending = list(filter(None, self.packages.values()))
        for count, user in enumerate(pending):
            if count > MOST_FETCHES:
                raise MissionError(f"{pending[0].title} leads to over {MOST_FETCHES} requirements, which is too many.")
            for id, versions in user.manifest.requires.items() if self.packages[user.id] is user else ():
                version = self._version_of(id)
                if version is not None and satisfies(version, versions):
                    self._note_other_source(user, id)
                elif source := self._source_of_requirement(user, id):
                    package = fetch(source, id, partial(self.fits, id))
                    if package.id != id:
                        raise package.source.error(f"holds the mod '{package.id}', but {user.title} needs '{id}'.")
                    self._check_users(id, package.manifest.version, f"{source.address} has")
                    self.put(package, required=id not in self.locked or self.locked[id].required)
                    pending.append(package)

    def drop_what_nothing_requires(self, but: str = "") -> None:
        listings = self.installation.listings
        if any(id not in self.manifests and id not in self.packages for id in listings):
            return  # a broken mod.toml may require any
        while unneeded := [
            id for id, each in self.locked.items() if each.required and id != but and not self._is_wanted(id)
        ]:
            self.remove(unneeded[0])

    def check(self) -> None:
        changed = [each.manifest for each in self.packages.values() if each]
        for id in {**self.packages, **{need: None for each in changed for need in each.requires}}:
            if (version := self._version_of(id)) is not None:
                self._check_users(id, version, "this would install" if id in self.packages else "the mission has")
            elif users := self.users_of(id):
                advice = (
                    "Remove that first." if id in self.packages else f"No [sources] say where {id} is. Add it first."
                )
                raise MissionError(f"{self._needs(id, users)}. {advice}")
        for id, chain in load_order(self.manifests)[1].items():
            if id in self.packages:
                raise MissionError(f"{cycle_in_words(chain)} Their authors must mend that.")

    def _entry_for(self, package: Package, required: bool) -> Locked:
        entry = Locked(
            package.asks.world, package.asks.http, source=package.source.for_lock(self.installation.folder),
            version=package.manifest.version, hash=hash_of(package.files), tag=package.tag, branch=package.branch,
            commit=package.commit, trusted=bool(package.python),
        )  # fmt: skip
        if old := self.installation.locked.get(package.id):
            check_tag(old, entry.source, package)
        return replace(entry, required=required)

    def _is_wanted(self, id: str) -> bool:
        return any(id in each.requires or id in each.optional for each in self.manifests.values())

    def _version_of(self, id: str) -> str | None:
        return self.manifests[id].version if id in self.manifests else self._plugins.get(id)

    def _named_source(self, user: Package, id: str) -> ModSource | None:
        if id not in user.manifest.sources:
            return None
        text, own = user.manifest.sources[id], Path(user.source.address)
        try:
            source = parse_source(text, own if own.is_absolute() and own.is_dir() else own.parent, True)
        except MissionError as error:
            raise MissionError(f"{user.title} names a source for {id} that cannot be used: {error}") from None
        if source.is_local and not user.source.is_local:
            raise MissionError(
                f"{user.title} names a path on this machine as the source of {id}. Add {id} yourself first."
            )
        return _with_login_of(user.source, source)

    def _source_of_requirement(self, user: Package, id: str) -> ModSource | None:
        """A mod that others use, or that the admin chose, keeps its own source."""
        if id not in self.locked:
            return None if self._version_of(id) or id in self.installation.listings else self._named_source(user, id)
        if id in self.packages and not self.locked[id].required:
            return None
        named, own = self._named_source(user, id), self.installation.source_of(self.locked[id])
        is_users_alone = self.locked[id].required and self.users_of(id).keys() == {user.id}
        return named if named and (is_users_alone or named.address == own.address) else own

    def _note_other_source(self, user: Package, id: str) -> None:
        if id in self.locked and "://" in user.manifest.sources.get(id, ""):
            named, own = self._named_source(user, id), self.locked[id].source
            if named and named.address != own:
                self.notes.append(f"{user.id} names {named} for {id}, and will use the {id} from {own}.")

    def _check_users(self, id: str, version: str, where: str) -> None:
        if not self.fits(id, version):
            raise MissionError(
                f"{self._needs(id, self.users_of(id))}, but {where} {id} {version}. Choose versions that agree: "
                "`hardpoint mods update` takes several mods at once, or one with --to VERSION."
            )

    def _needs(self, id: str, users: dict[str, str]) -> str:
        return " and ".join(
            f"{user} {self.manifests[user].version} needs {wanted(id, each)}" for user, each in users.items()
        )


def check_tag(locked: Locked, source: str, package: Package) -> None:
    if locked.tag and (locked.source, locked.tag) == (source, package.tag) and locked.commit != package.commit:
        raise package.source.error(
            f"the tag {locked.tag} has moved since it was installed, from commit {locked.commit!s:.12} to "
            f"{package.commit!s:.12}. Ask its author why. To accept that, and so change mods.lock, "
            f"remove {package.id} and add it again."
        )


def _with_login_of(user: ModSource, requirement: ModSource) -> ModSource:
    """A private mod's libraries are often on the same server."""
    is_same_server = user.address.split("/")[:3] == requirement.address.split("/")[:3]
    return requirement._replace(login=requirement.login or user.login) if is_same_server else requirement
