"""A journal's steps, checked and in order, with a look ahead to the next frame."""

from collections import deque
from collections.abc import Generator

import msgspec

from hardpoint.core.errors import MissionError, Place
from hardpoint.journal.reader import Reader
from hardpoint.journal.records import BETWEEN_FRAMES, STOP, Step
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


class StepQueue:
    def __init__(self, reader: Reader) -> None:
        self._steps = steps_in(reader)
        self._ahead: deque[tuple[Step, int]] = deque()

    def next_dt(self) -> float | None:
        """None after the last step."""
        if not self._ahead:
            self._look_ahead()
        return self._ahead[0][0].dt if self._ahead else None

    def take(self) -> tuple[Step, int]:
        taken = self._ahead.popleft()
        self._look_ahead()
        return taken

    def has_a_frame(self) -> bool:
        return bool(self._ahead) and self._ahead[-1][0].dt >= 0

    def close(self) -> None:
        self._steps.close()

    def _look_ahead(self) -> None:
        while not self._ahead or self._ahead[-1][0].dt == BETWEEN_FRAMES:
            if (step := next(self._steps, None)) is None:
                return
            self._ahead.append(step)
