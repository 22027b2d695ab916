"""Between ACMI's type tags and the world's kinds and attributes."""

from collections.abc import Collection
from functools import lru_cache

from hardpoint_plugins.world import Kind

_CLUTTER = {"Weapon", "Projectile", "Misc", "Navaid", "Sensor", "Decoy", "Parachutist"}
# The first match wins.
_KINDS: tuple[tuple[Kind, set[str]], ...] = (
    ("helicopter", {"Rotorcraft"}),
    ("plane", {"Air", "FixedWing"}),
    ("ship", {"Sea", "Watercraft"}),
    ("vehicle", {"Vehicle", "Armor", "AntiAircraft", "Human", "Infantry"}),
    ("static", {"Static", "Building", "Aerodrome"}),
    ("vehicle", {"Ground"}),
)
_TAGS_OF_KIND: dict[Kind, str] = {
    "plane": "Air+FixedWing",
    "helicopter": "Air+Rotorcraft",
    "vehicle": "Ground+Vehicle",
    "ship": "Sea+Watercraft",
    "static": "Ground+Static",
}
_ATTRIBUTE_OF_TAG = {
    "Air": "Air",
    "Ground": "Ground Units",
    "AntiAircraft": "Air Defence",
    "Armor": "Armored vehicles",
    "Tank": "Tanks",
    "Infantry": "Infantry",
    "Human": "Infantry",
    "AircraftCarrier": "AircraftCarrier",
    "Warship": "Armed ships",
}


@lru_cache(maxsize=1024)
def read_tags(type: str, name: str) -> tuple[Kind, tuple[str, ...]] | None:
    """Nothing for what is no unit. Of things that stand still, only FARPs are units."""
    tags = set(type.split("+"))
    kind = next((kind for kind, signs in _KINDS if signs & tags), None)
    if kind is None or tags & _CLUTTER:
        return None
    if kind == "static":
        return (kind, ("Helipad",)) if any(word in name.lower() for word in ("farp", "helipad")) else None
    return kind, tuple(dict.fromkeys(attribute for tag, attribute in _ATTRIBUTE_OF_TAG.items() if tag in tags))


@lru_cache(maxsize=1024)
def write_tags(kind: Kind, attributes: Collection[str]) -> str:
    usual = "Ground" if kind == "vehicle" and "Infantry" in attributes else _TAGS_OF_KIND[kind]
    more = [tag for tag, attribute in _ATTRIBUTE_OF_TAG.items() if attribute in attributes]
    if kind == "static":
        more = ["Aerodrome" if "Helipad" in attributes else "Building"]
    return "+".join(dict.fromkeys([*usual.split("+"), *more]))
