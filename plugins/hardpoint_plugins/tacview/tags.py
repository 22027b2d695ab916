"""Between ACMI's type tags and the world's kinds and attributes."""

from collections.abc import Collection
from functools import lru_cache

from hardpoint_plugins.tacview.settings import Role
from hardpoint_plugins.world import Kind

_CLUTTER = {
    "Projectile", "Shell", "Bullet", "Misc", "Navaid", "Sensor", "Decoy", "Parachutist", "Flare", "Chaff", "Shrapnel",
    "Bullseye", "Waypoint", "Beam", "Explosion", "Container", "SmokeGrenade",
}  # fmt: skip
_WEAPONS = {"Weapon", "Missile", "Rocket", "Bomb", "Torpedo"}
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
def read_tags(type: str, name: str, buildings: bool) -> tuple[Role, tuple[str, ...]] | None:
    """Nothing if no tag is known. Without `buildings`, only FARPs are units among the things that stand still."""
    tags = {tag.strip() for tag in type.split("+")}
    if tags & _CLUTTER:
        return "ignored", ()
    kind = next((kind for kind, signs in _KINDS if signs & tags), None)
    if "Weapon" in tags or (kind is None and tags & _WEAPONS):
        return "weapon", ()
    if kind is None:
        return None
    if kind == "static":
        if any(word in name.lower() for word in ("farp", "helipad")):
            return kind, ("Helipad",)
        return kind if buildings else "ignored", ()
    return kind, tuple(dict.fromkeys(attribute for tag, attribute in _ATTRIBUTE_OF_TAG.items() if tag in tags))


@lru_cache(maxsize=1024)
def write_tags(kind: Kind, attributes: Collection[str]) -> str:
    usual = "Ground" if kind == "vehicle" and "Infantry" in attributes else _TAGS_OF_KIND[kind]
    more = [tag for tag, attribute in _ATTRIBUTE_OF_TAG.items() if attribute in attributes]
    if kind == "static":
        more = ["Aerodrome" if "Helipad" in attributes else "Building"]
    return "+".join(dict.fromkeys([*usual.split("+"), *more]))
