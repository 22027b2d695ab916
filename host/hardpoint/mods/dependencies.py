"""Load order, and what a mod's dependencies allow."""

from collections.abc import Callable, Iterable, Mapping

from hardpoint.core.errors import suggest
from hardpoint.core.ordering import find_cycle, stable_order
from hardpoint.mods.manifest import Manifest, satisfies


def load_order(manifests: Mapping[str, Manifest]) -> tuple[list[str], dict[str, list[str]]]:
    """The order, and for each mod that requires itself by way of others, that chain."""
    after = {id: set(manifests[id].requires) | set(manifests[id].optional) for id in sorted(manifests)}
    cycles: dict[str, list[str]] = {}
    while chain := find_cycle(after):
        links = list(zip(chain, chain[1:], strict=False))  # noqa: RUF007
        optional = [(id, other) for id, other in links if other not in manifests[id].requires]
        if optional:
            id, other = min(optional)
            after[id].remove(other)
            continue
        for index, (id, other) in enumerate(links):
            cycles.setdefault(id, chain[index:-1] + chain[: index + 1])
            after[id].remove(other)
    return stable_order(after), cycles


def cycle_in_words(chain: list[str]) -> str:
    return f"mods cannot require each other: {' -> '.join(chain)}."


def why_unmet(id: str, versions: str, installed: str | None, known: Iterable[str]) -> str | None:
    """Words to follow "it needs", if the `installed` version will not do."""
    if installed is None:
        return f"{wanted(id, versions)}, which is not installed. Add it to the mods. {suggest(id, known)}"
    if not satisfies(installed, versions):
        return f"{wanted(id, versions)}, and {installed} is installed. Update one of the two."
    return None


def unfit_optionals(manifest: Manifest, version_of: Callable[[str], str | None]) -> dict[str, str]:
    """A warning for each optional mod that is there in another version, by its id."""
    return {
        id: f"{manifest.id} works with {wanted(id, versions)}, and {version} is installed."
        for id, versions in manifest.optional.items()
        if (version := version_of(id)) and not satisfies(version, versions)
    }


def wanted(id: str, versions: str) -> str:
    return id if versions.strip() in ("", "*") else f"{id} {versions}"
