"""The bases of declared data, and the events that the host itself declares."""

import re
from typing import ClassVar, Literal

import msgspec


class Record(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Declared data: a frozen typed object in Python, a table with the same fields in Lua."""


class Event(Record, frozen=True):
    """A declared event. `ModStarted` is the event `mod_started` and the hook `on_mod_started`."""

    lasting: ClassVar[bool] = False
    """It tells of a change that a failed start does not undo, so it is sent even then."""

    def describe(self) -> str | None:
        """A line for the person watching the run, or None if this is too routine to show."""
        return None


def event_name(event: type[Event]) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", event.__name__).lower()


Phase = Literal["load", "reload", "callback", "limit", "crash"]


class Log(Event, frozen=True):
    """A mod wrote a line."""

    level: Literal["info", "warning"]
    text: str

    def describe(self) -> str:
        return self.text


class ModStarted(Event, frozen=True):
    """A mod that was not running has started."""

    mod: str

    def describe(self) -> str:
        return f"started {self.mod}"


class ModReloaded(Event, frozen=True):
    """A mod's new version is live. `milliseconds` is the time that compiling and starting it took."""

    mod: str
    milliseconds: float

    def describe(self) -> str:
        return f"reloaded {self.mod} in {self.milliseconds:.1f} ms"


class ModStopped(Event, frozen=True):
    """A mod has stopped, and all that it owned is gone."""

    mod: str
    reason: str

    def describe(self) -> str:
        return f"stopped {self.mod}: {self.reason}"


class ModFailed(Event, frozen=True):
    """A mod could not load or reload, raised in a callback, passed a limit, or ended or froze the host."""

    lasting = True
    mod: str
    phase: Phase
    message: str
    file: str | None = None
    line: int | None = None
    traceback: str = ""
    handling: str | None = None
    """The event, timer, system, thread or callback, such as a menu entry's, that was running."""

    def describe(self) -> str:
        return f"{self.message}\nWhile handling {self.handling}." if self.handling else self.message


HOST_EVENTS: tuple[type[Event], ...] = (Log, ModStarted, ModReloaded, ModStopped, ModFailed)
