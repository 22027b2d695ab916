"""A type's attributes, by rule from its class and name. pydcs has no attribute lists."""

import re

_BY_CLASS = {
    "plane": ("Air", "Planes"),
    "helicopter": ("Air", "Helicopters"),
    "vehicle": ("Ground Units", "Vehicles", "Ground vehicles"),
    "ship": ("Ships",),
    "static": (),
    "Infantry": ("Ground Units", "Infantry", "Armed ground units"),
    "AirDefence": ("Ground Units", "Vehicles", "Ground vehicles", "Air Defence"),
    "Armor": ("Ground Units", "Vehicles", "Ground vehicles", "Armored vehicles", "Armed ground units"),
    "Artillery": ("Ground Units", "Vehicles", "Ground vehicles", "Artillery", "Armed ground units"),
    "Unarmed": ("Ground Units", "Vehicles", "Ground vehicles", "Unarmed vehicles"),
    "MissilesSS": ("Ground Units", "Vehicles", "Ground vehicles", "SS_missile"),
    "Heliports": ("Helipad",),
    "Cargos": ("Cargos",),
    "Fortifications": ("Fortifications",),
}
# For each class: what its display name and type name must match, and what that adds.
_BY_NAME: dict[str, dict[str, tuple[str, ...]]] = {
    "AirDefence": {
        r"MANPADS|manpad|[Ss]tinger (comm|\|)|Soldier stinger": ("Infantry", "MANPADS", "SAM"),
        r"\bEWR\b": ("EWR",),
        r"^(SP)?AAA|^LPWS": ("AAA",),
        r"^SAM|^MCC|^HQ": ("SAM elements",),
        r"\bSR\b|\bSTR\b|CWAR|\bsr\b|\bstr\b": ("SAM SR",),
        r"\bTR\b|\bSTR\b|\btr\b|\bstr\b": ("SAM TR",),
        r"\bLN\b|\bTEL\b|\bln\b|Launcher": ("SAM LL", "SAM"),
        r"Tor|Osa|Tunguska|Roland ADS|Pantsir|SHORAD TELAR": ("SAM", "SAM SR", "SAM TR", "SR SAM"),
        r"Strela|Avenger|Chaparral|Linebacker": ("SAM", "IR Guided SAM", "SR SAM"),
    },
    "Armor": {r"^(MBT|Tk|MT|HT|LT|CT)\b|Tank": ("Tanks",), r"^IFV": ("IFV",), r"^APC": ("APC",)},
    "Unarmed": {r"^Truck": ("Trucks",), r"^(Car|LUV)": ("Cars",)},
    "plane": {r"\|AWACS": ("AWACS",), r"\|Refueling": ("Tankers",), r"\|Transport": ("Transports",)},
    "ship": {r"\|deck": ("AircraftCarrier",), r"\|armed": ("Armed ships",)},
}


def attributes_of(kind: str, category: str, description: str) -> tuple[str, ...]:
    """`description` is the display name, the type name and any traits, each followed by `|`."""
    found = list(_BY_CLASS.get(category, _BY_CLASS[kind]))
    for pattern, more in _BY_NAME.get(category, {}).items():
        found += more if re.search(pattern, description) else ()
    return tuple(dict.fromkeys(found))
