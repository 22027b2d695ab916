"""What aircraft carry, which pydcs lacks: by patterns for the start of a type's name, from the game's own tables."""

import re

from hardpoint_plugins.dcs.records import Sensor

GUN_METRES = 1500
_RADAR_KILOMETRES = {
    r"A-50|E-2C|E-3A|KJ-2000": 400,
    r"MiG-31": 200,
    r"F-14": 167,
    r"Su-3[04]": 120,
    r"F-15|JF-17": 88,
    r"M-2000|Mirage": 80,
    r"F/?A-18|F-5E-3": 76,
    r"F-16|J-11|Su-27|Su-33": 68,
    r"MiG-29|F-4E-|QF-4": 60,
    r"MiG-(19|21|23|25PD)": 50,
    r"F-4E|F-5E|AJS37": 40,
}
_PROPELLER_FIGHTERS = r"Bf-109|FW-190|F4U|I-16|La-7|Mosquito|P-47|P-51|Spitfire"
_SENSORS: dict[Sensor, str] = {
    "optic": r"A6E|AH-|AJS|AV8|B-1B|B-52|CHAP_Tiger|F-117|F-15E|H-6|Ka-50|[MR]Q-|Mi-2[48]|MiG-25R|MiG-27|OH-?58|SA342M$"
    r"|SH-60|Su-24|Su-25T|Su-34|Tornado GR4|WingLoong",
    "irst": r"J-11|MiG-(23|25PD|29|31)|Su-(27|30|33)",
    "rwr": r"A-10|A-50|A6E|AH-|AJS|AV8|B-1B|B-52|C-130|CH-47F|CHAP_Tiger|E-[23]|F-(1\d|4E|5E-3)|F/?A-18|H-6|J-11|JF-17"
    r"|KC1|KJ-|M-2000|Mi-2[48]|MiG-(19|2|31)|Mirage|OH-?58|QF-4|S-3|SA342|SH-60|Su-|Tornado|Tu-",
    "surface_radar": r"A6E|AH-64D|AJS|B-1B|B-52|H-6|MQ-9|MiG-25R|S-3|SH-60|Su-24|Tornado|Tu-",
}
_GUNS = (
    rf"{_PROPELLER_FIGHTERS}|A-10|A-20|AH-|B-17|F-(100|14|15|16|4E|5E|86)|F/?A-18|J-11|JF-17|Ju-88|Ka-50|L-39ZA|M-2000"
    r"|Mi-2[48]|MiG-(15|19|21|23|27|29|31)|Mirage(?!-F1[BD])|OH58D|QF-4|SA342Minigun|Su-(?!24MR)|Tornado|Tu-(?!160)"
)


def radar_range(type: str) -> float:
    """In metres, against aircraft."""
    return next((1000 * km for pattern, km in _RADAR_KILOMETRES.items() if re.match(pattern, type)), 0)


def sensors(type: str) -> tuple[Sensor, ...]:
    return tuple(sensor for sensor, pattern in _SENSORS.items() if re.match(pattern, type))


def has_gun(type: str) -> bool:
    return bool(re.match(_GUNS, type))
