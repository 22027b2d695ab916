"""A time as people type it."""

import math
import re

from hardpoint.core.errors import HardpointError, shorten

_ON_A_CLOCK = re.compile(r"(?:(\d{1,9}):(?=[0-5]?\d:))?(\d{1,9}):([0-5]\d(?:\.\d*)?)")
TIME_FORMS = "seconds from 0 up, or a time such as 40:00 or 1:05:00"


def parse_time(text: str) -> float:
    """The seconds in `90`, `40:00` or `1:05:00`."""
    if found := _ON_A_CLOCK.fullmatch(text.strip()):
        return int(found[1] or 0) * 3600 + int(found[2]) * 60 + float(found[3])
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise HardpointError(f"'{shorten(text)}' is no time. Give {TIME_FORMS}.")
    return seconds


def clock(seconds: float) -> str:
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes:02}:{hundredths / 100:05.2f}"
