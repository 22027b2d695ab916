"""Where DCS's airfields lie on any projection, for a map that has no running mission to ask."""

import math
from functools import cache, lru_cache

from hardpoint_plugins.dcs.catalogue.theatres import THEATRES, projection_of, theatre_of
from hardpoint_plugins.dcs.catalogue.types import Catalogue
from hardpoint_plugins.world import projector

SAME_AIRFIELD_METRES = 3000


@cache
def _catalogue() -> Catalogue:
    return Catalogue(None, lambda warning: None)  # the console's page itself says when the dcs extra is missing


@lru_cache(maxsize=2)
def airfields_on(projection: str) -> tuple[tuple[str, int, int], ...]:
    """The name, x and z of each airfield of that DCS map, or on another projection those of every map."""
    project, own = projector(projection), theatre_of(projection)
    found: list[tuple[str, int, int]] = []
    for theatre in [own] if own else THEATRES:
        earlier = [(z, x) for _, x, z in found]  # some maps overlap
        for field, _ in _catalogue().airfields(theatre):
            at = project(*projector(projection_of(theatre))(field.z, field.x, inverse=True))
            if math.isfinite(sum(at)) and all(math.dist(at, other) > SAME_AIRFIELD_METRES for other in earlier):
                found.append((field.name, round(at[1]), round(at[0])))
    return tuple(found)
