"""A type's attributes, by rule from its class and name. pydcs has no attribute lists."""

import re

_BY_CLASS = {
    "plane": ("Air", "Planes", "NonArmoredUnits"),
    "helicopter": ("Air", "Helicopters", "NonArmoredUnits"),
    "vehicle": ("Ground Units", "Vehicles", "Ground vehicles"),
    "ship": ("Ships", "Naval", "HeavyArmoredUnits"),
    "static": (),
    "Infantry": ("Ground Units", "Infantry", "Armed ground units"),
    "AirDefence": ("Ground Units", "Vehicles", "Ground vehicles", "Air Defence", "NonArmoredUnits"),
    "Armor": ("Ground Units", "Vehicles", "Ground vehicles", "Armored vehicles"),
    "Artillery": ("Ground Units", "Vehicles", "Ground vehicles", "Artillery"),
    "Unarmed": ("Ground Units", "Vehicles", "Ground vehicles", "Unarmed vehicles"),
    "MissilesSS": ("Ground Units", "Vehicles", "Ground vehicles", "SS_missile", "Artillery"),
    "Heliports": ("Helipad",),
    "Cargos": ("Cargos",),
    "Fortifications": ("Fortifications",),
}
# For each class: what its display name and type name must match, and what that adds.
_BY_NAME: dict[str, dict[str, tuple[str, ...]]] = {
    "AirDefence": {
        r"MANPADS|manpad|[Ss]tinger (comm|\|)|Soldier stinger": ("Infantry", "MANPADS", "SAM"),
        r"^MANPADS(?!.*C2)": ("IR Guided SAM",),
        r"\bEWR\b": ("EWR", "Air Defence vehicles"),
        r"^(SP)?AAA|^LPWS|Tunguska|Pantsir": ("AAA",),
        r"^SPAAA|^LPWS|Tunguska|Pantsir|^AAA.*(Ural|Truck)": ("Mobile AAA",),
        r"^AAA(?!.*(Ural|Truck))": ("Static AAA",),
        r"^SAM|^MCC|^HQ": ("SAM elements",),
        r"\bSR\b|\bSTR\b|CWAR|\bsr\b|\bstr\b": ("SAM SR",),
        r"\bTR\b|\bSTR\b|\btr\b|\bstr\b": ("SAM TR",),
        r"\bLN\b|\bTEL\b|\bln\b|Launcher": ("SAM LL", "SAM"),
        r"^SAM.*(\bC2\b|ECS|EPP|AMG|Command)": ("SAM CC",),
        r"(SA-[236]\b|SA-11|Hawk|NASAMS|IRIS-T).*(?i:\b(sr|tr|str|cwar)\b)|Fire Dome": ("MR SAM",),
        r"^SAM (SA-5|SA-10|Patriot).*(?i:\b(sr|tr|str)\b)": ("LR SAM",),
        r"Tor|Osa|Tunguska|Roland ADS|Pantsir|SHORAD TELAR": ("SAM", "SAM SR", "SAM TR", "SR SAM"),
        r"Strela|Avenger|Chaparral|Linebacker": ("SAM", "IR Guided SAM", "SR SAM"),
    },
    "Armor": {
        r"^(MBT|Tk|MT|HT|LT|CT|SPG|ZTZ)\b|Tank": ("Tanks",),
        r"^MBT (?!T-55|M60|Leopard 1|Chieftain|Type 59)|^ZTZ": ("Modern Tanks",),
        r"^(IFV|ZBD)": ("IFV",),
        r"^(APC|Scout)": ("APC",),
        r"^ATGM|BM[DP]|BTR-RD|Bradley|Marder|ZBD": ("ATGM",),
        r"^ATGM": ("Infantry carriers",),
    },
    "Artillery": {r"^MLRS": ("MLRS",)},
    "Unarmed": {r"^(Truck|Refueler|Bus|Firefighter|GPU)": ("Trucks",), r"^(Car|LUV)": ("Cars",)},
    "plane": {
        r"\|AWACS": ("AWACS",),
        r"\|Refueling": ("Tankers",),
        r"\|Transport": ("Transports",),
        r"\|(F-(14|15|4E-|5E)|F4U|J-11|MiG-(19|21|23|29)|QF-4|Su-(27|33))": ("Fighters",),
        r"\|(F-(100|16|4E\|)|F/?A-18|JF-17|M-2000|Mirage|Su-30)": ("Multirole fighters",),
        r"\|MiG-(25PD|31)": ("Interceptors",),
        r"\|(AV8|F-117|MiG-27|Su-(17|24M\||34)|Tornado|Tu-22)": ("Bombers",),
        r"\|(A-20|B-(17|1B|52)|H-6|Ju-88|Tu-(95|142|160))": ("Strategic bombers", "Bombers"),
        r"\|(A-10|A6E|AJS|Bf-|C-101|F-86|FW-|Hawk|I-16|L-39|La-7|MB-|MiG-15|Mosq|P-[45]|Spit|Su-25)": ("Battleplanes",),
        r"\|([MR]Q-|WingLoong)": ("UAVs",),
    },
    "helicopter": {
        r"\|(AH-|CHAP_Tiger|Ka-50|Mi-(8|24|28)|OH-?58|SA342|SH-60|UH-1)": ("Attack helicopters",),
        r"\|(CH-|Ka-27|Mi-(8|24P|26)|SH-3|UH-)": ("Transport helicopters",),
    },
    "ship": {
        r"\|deck": ("AircraftCarrier", "Aircraft Carriers"),
        r"\|armed": ("Armed ships", "Armed Ship", "Heavy armed ships", "Armed Air Defence"),
        r"Frigate|^FFG|\((PFG|F\d)": ("Frigates",),
        r"Corvette|^FAC|^Patrol|Missile Boat": ("Corvettes",),
        r"[Cc]ruiser|^CG|^DDG|052C": ("Cruisers",),
        r"^SSK|Submarine|U-boat": ("Submarines",),
    },
}
# What having any of the first attributes implies. Each line may build on those above it.
_IMPLIED = {
    ("Fighters", "Multirole fighters", "Interceptors", "Bombers", "Battleplanes"): ("Battle airplanes",),
    ("IFV", "APC"): ("Infantry carriers",),
    ("Artillery",): ("Indirect fire",),
    ("Armored vehicles",): ("AntiAir Armed Vehicles",),
    ("Armored vehicles", "Artillery"): ("Armed vehicles", "Armed ground units"),
    ("Armed vehicles", "Unarmed vehicles", "Infantry"): ("Ground Units Non Airdefence",),
    ("AAA",): ("AA_flak",),
    ("SAM LL", "SR SAM"): ("AA_missile",),
    ("AAA", "SAM"): ("Armed Air Defence",),
    ("SAM", "SAM elements"): ("SAM related",),
    ("Tanks",): ("HeavyArmoredUnits",),
    ("Infantry carriers", "Artillery"): ("LightArmoredUnits",),
    ("Unarmed vehicles", "Infantry"): ("NonArmoredUnits",),
    ("NonArmoredUnits", "LightArmoredUnits"): ("NonAndLightArmoredUnits",),
    ("Air", "Ground Units", "Ships"): ("All",),
}


def attributes_of(kind: str, category: str, description: str) -> tuple[str, ...]:
    """`description` is the display name, the type name and any traits, each followed by `|`."""
    found = list(_BY_CLASS.get(category, _BY_CLASS[kind]))
    for pattern, more in _BY_NAME.get(category, {}).items():
        found += more if re.search(pattern, description) else ()
    for causes, more in _IMPLIED.items():
        found += more if any(cause in found for cause in causes) else ()
    return tuple(dict.fromkeys(found))
