"""Other versions of an installed mod, from its source."""

from packaging.version import Version

from hardpoint.install.fetch import fetch
from hardpoint.install.git import Repository, version_of
from hardpoint.install.installation import Installation
from hardpoint.install.package import Package, hash_of
from hardpoint.install.plan import check_tag
from hardpoint.install.source import ModSource


def newest(installation: Installation, id: str) -> Package | None:
    """None if its source has nothing newer. A mod that was added from a branch follows that branch."""
    entry = installation.entry(id)
    package = _fetch(installation.source_of(entry)._replace(ref=entry.branch), id)
    check_tag(entry, entry.source, package)
    tags = version_of(package.tag or ""), version_of(entry.tag or "")
    is_older = tags[0] < tags[1] if tags[0] and tags[1] else Version(package.manifest.version) < Version(entry.version)
    return None if is_older or hash_of(package.files) == entry.hash else package


def as_of_version(installation: Installation, id: str, version: str) -> Package:
    """In git, `version` may also be any tag, branch or commit."""
    entry, number = installation.entry(id), version_of(version)
    source = installation.source_of(entry)
    if source.kind == "git":
        tags = Repository(source).tags
        ref = version if version in tags or not number else next((t for t in tags if version_of(t) == number), version)
        check_tag(entry, entry.source, package := _fetch(source._replace(ref=ref), id))
        return package
    package = _fetch(source, id)
    if number != Version(package.manifest.version):
        raise source.error(
            f"has version {package.manifest.version} of {id}, and not {version}. To go back, use `rollback {id}`, or "
            "`add` that version from where it is."
        )
    return package


def _fetch(source: ModSource, id: str) -> Package:
    package = fetch(source, id)
    if package.id != id:
        raise source.error(f"now holds the mod '{package.id}', and not '{id}'. Add that one, and remove this.")
    return package
