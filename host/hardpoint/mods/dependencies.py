"""Load order, and what a mod's dependencies allow."""

from collections.abc import Mapping

from hardpoint.core.ordering import find_cycle, stable_order
from hardpoint.mods.manifest import Manifest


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


def wanted(id: str, versions: str) -> str:
    return id if versions.strip() in ("", "*") else f"{id} {versions}"
