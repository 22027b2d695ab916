"""A journal's steps, checked and in order."""

from collections.abc import Generator

import msgspec

from hardpoint.core.errors import MissionError, Place
from hardpoint.journal.reader import Reader
from hardpoint.journal.records import STOP, Step
from hardpoint.mission.text import shown

DAMAGE = (ValueError, LookupError, TypeError, RecursionError, OSError, msgspec.MsgspecError)
"""What a record can raise if it does not hold what it should."""


def damaged(reader: Reader, error: Exception) -> MissionError:
    if isinstance(error, MissionError):
        return error
    return MissionError(f"is damaged: {str(error)[:200]}.", Place(shown(reader.path)))


def steps_in(reader: Reader) -> Generator[tuple[Step, int], None, None]:
    """Each step, and how many times in a row it is played. Only an idle frame is played more than once."""
    idle = Step(0, 0.0, [], [])
    for record in reader:
        try:
            step = msgspec.convert(record, Step, builtin_types=(bytes,))
            if not (0 <= step.idle <= 1000 and STOP <= step.dt <= 3600):
                raise ValueError("a step has no possible length")
        except DAMAGE as error:
            raise damaged(reader, error) from None
        if step.idle and step.dt >= 0:
            yield idle, step.idle
        elif step.idle:  # one by one, since the last of them may be the journal's last frame
            yield from [(idle, 1)] * step.idle
        yield step, 1
        if 0 <= step.dt != idle.dt:
            idle = Step(0, step.dt, [], [])
