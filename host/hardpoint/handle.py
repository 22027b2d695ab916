"""`hp`: a mod's whole API. Lua's `hp` calls these same methods."""

import inspect
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from types import FunctionType
from typing import Annotated, Any

from msgspec import Meta

from hardpoint.core.callbacks import Callback
from hardpoint.core.errors import BadValue, shorten
from hardpoint.core.kernel import Kernel
from hardpoint.core.ownership import Handle, Owner
from hardpoint.core.records import Event, Log, Record
from hardpoint.core.services import ServiceHandle
from hardpoint.core.systems.components import PythonJob
from hardpoint.core.systems.schedule import System, SystemOptions
from hardpoint.core.values.plain import describe, valid_text
from hardpoint.core.values.shapes import convert, shape_of
from hardpoint.core.wall_clock import DRY_START
from hardpoint.mission.layers import Settings
from hardpoint.state.memory import ModMemory
from hardpoint.typed_use import mod_use

MAX_LOG_LINE = 10_000
_NEVER_RUNS = inspect.CO_COROUTINE | inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR
_NAME = shape_of(Annotated[str, Meta(min_length=1, max_length=200)])
_DELAY = shape_of(Annotated[float, Meta(ge=0, le=1e12)])
_PERIOD = shape_of(Annotated[float, Meta(gt=0, le=1e12)])


class _LookUp(Record, frozen=True):
    optional: bool = False
    """Give nothing, in place of an error, if it is absent."""


class _OwnOptions(Record, frozen=True):
    key: str | int | None = None
    """The name of what is undone. An undo is skipped while another has its key, as after the caller's reload."""


class Mod:
    """The handle that a mod is given, as `hp`."""

    def __init__(self, kernel: Kernel, owner: Owner, memory: ModMemory, settings: Mapping[str, Any]) -> None:
        self._kernel = kernel
        self._owner = owner
        self._memory = memory
        self._state: dict[Any, Any] = {}
        self._settings = Settings(settings)
        self._log_second = self._log_lines = 0
        self._undo_keys: Counter[str | int | None] = Counter()
        self._call_service: Callable[[str, str, Sequence[Any]], Any] = partial(kernel.services.call, owner)
        self._services: dict[str, ServiceHandle] = {}
        """Those that it has used, since a mod may well call `use` in each frame."""

    @property
    def id(self) -> str:
        """The mod's id."""
        return self._owner.id

    @property
    def dry(self) -> bool:
        """True under `check`, `simulate`, replays and tests, where nothing outside the host should be touched."""
        return self._kernel.dry

    @property
    def settings(self) -> Settings:
        """The mod's settings, read-only."""
        return self._settings

    @property
    def state(self) -> dict[Any, Any]:
        """Data that survives reloads."""
        return self._state

    @state.setter
    def state(self, state: dict[Any, Any]) -> None:
        self._state = state

    def now(self) -> float:
        """Seconds on this host's clock."""
        return self._kernel.clock.now

    def wall_time(self) -> float:
        """Seconds since 1970, in UTC, the same all through a frame.

        A replay gives the recorded time. Any other `dry` run gives the start of 2025 plus `now()`.
        """
        kernel = self._kernel
        return DRY_START + self.now() if self.dry and not kernel.door.playback else kernel.wall_clock.now()

    def random(self) -> float:
        """The next number in [0, 1) from the mod's own generator, which the run's seed decides."""
        return self._memory.random.random()

    def empty_list(self) -> list[Any]:
        """A list with no items. In Lua, `{}` is taken for an empty map, as in JSON's `{}`."""
        return []

    def log(self, text: object) -> None:
        """Send a `log` event."""
        self._log(Log("info", _line(text)))

    def warn(self, text: object) -> None:
        """Send a `log` event that is a warning."""
        self._log(Log("warning", _line(text)))

    def migrate(self, version: int, f: Callable[[], object]) -> None:
        """Call `f()` at once if `state` is older than `version`, then record it. New state is never old."""
        version, memory = convert(version, int, "migrate: version"), self._memory
        _function("migrate", f)
        memory.expected = max(memory.expected, version)
        if memory.version < version:
            if not memory.fresh:
                broken, memory.migrating = memory.migrating, True
                f()
                memory.migrating, memory.migrated = broken, True
            memory.version = version

    def on(self, event: str, f: Callable[..., object]) -> Handle:
        """Call `f(data)` for each such event; for "stop", call `f()` when this mod stops."""
        return self._kernel.events.subscribe(self._owner, name_of("on: event", event), _function("on", f))

    def emit(self, event: str | Event, data: object = None) -> None:
        """Send an event. A mod's own events have a dot in the name."""
        if not self._owner.alive:
            self._owner.check_alive()
        if not isinstance(event, Event):
            event = name_of("emit: event", event)
        self._kernel.events.emit(self._owner, event, data)

    def after(self, seconds: float, f: Callable[[], object]) -> Handle:
        """Call `f()` once, `seconds` from now."""
        seconds = _checked("after: seconds", _DELAY.convert, seconds)
        return self._kernel.timers.add(self._owner, seconds, _function("after", f), repeats=False)

    def every(self, seconds: float, f: Callable[[], object]) -> Handle:
        """Call `f()` every `seconds`, counted from now, without drift."""
        seconds = _checked("every: seconds", _PERIOD.convert, seconds)
        return self._kernel.timers.add(self._owner, seconds, _function("every", f), repeats=True)

    def background(self, work: Callable[[], object], done: Callable[[Any, str | None], object] | None = None) -> None:
        """Python only. Run `work()`, which may be `async`, off the frame; then call `done(result, error)` in one."""
        if inspect.iscoroutine(work):
            work.close()
            raise BadValue("must be the async function itself; leave out the () after its name", "background: work")
        if not callable(work):
            raise BadValue(f"must be a function, not {describe(work)}", "background: work")
        if inspect.isgeneratorfunction(work) or inspect.isasyncgenfunction(work):
            raise BadValue("must be a function without yield", "background: work")
        checked = None if done is None else _function("background", done)
        self._kernel.background.add(self._owner, work, checked, hold=self.dry)

    def system(self, name: str, f: Callable[[Any, float], object], options: Mapping[str, Any] | None = None) -> System:
        """Call `f(components, dt)` at a point of the frame."""
        name, systems = name_of("system: name", name), self._kernel.systems
        checked = convert(options or {}, SystemOptions, "system: options")
        guest_removed = partial(systems.guests.forget, f"{self.id}.{name}")
        job = PythonJob(_function("system", f), checked.diagnostics, guest_removed)
        return System(job.add, job.remove, systems.add(self._owner, name, job, checked))

    def find_system(self, name: str, options: Mapping[str, Any] | None = None) -> Any:
        """Another mod's system, as "mod.name", to `add` plain data to. With `optional`, None if absent."""
        optional = is_optional("find_system", options)
        return self._kernel.systems.find(self._owner, name_of("find_system: name", name), optional)

    def provide(self, name: str, functions: object) -> None:
        """Offer a service: a map of functions, or an object with public methods."""
        self._kernel.services.provide(self._owner, name_of("provide: name", name), functions)

    @mod_use
    def use(self, name: str, options: Mapping[str, Any] | None = None) -> Any:
        """A service, still usable after its provider reloads. An absent one is an error, or None with `optional`."""
        if options or type(name) is not str or name not in self._services:
            name = name_of("use: name", name)
            if not self._kernel.services.find(self._owner, name, is_optional("use", options)):
                return None
            return self._services.setdefault(name, ServiceHandle(name, self._call_service))
        self._kernel.services.require(name)
        return self._services[name]

    def caller(self) -> str | None:
        """Inside a service call, the id of whoever made it; "host" for an embedding program."""
        runner = self._kernel.runner
        return runner.caller.id if runner.caller and runner.current is self._owner else None

    def own(self, undo: Callable[[], object], options: Mapping[str, Any] | None = None) -> Handle:
        """Run `undo` when the caller of this service goes; elsewhere, when this version of the mod goes.

        Cancelling the handle runs `undo` early. If undos share a `key`, only the last one due is run.
        """
        key = convert(options or {}, _OwnOptions, "own: options").key
        callback = Callback(self._kernel.runner, self._owner, partial(_discard_result, _function("own", undo)))
        holder, mine = self._holder(), None

        def release() -> None:
            if mine:
                mine.release()
            self._undo_keys[key] -= 1
            if not self._undo_keys[key]:
                del self._undo_keys[key]
            if key is None or key not in self._undo_keys:
                callback()

        claim = holder.claim("things to undo", release)
        self._undo_keys[key] += 1
        if holder is not self._owner and self._owner.limits:
            # This version's undos go with it, so the caller must reload after it, to register again.
            mine = self._owner.claim("things to undo for other mods", claim.release)
            self._owner.callback_givers.add(holder.id)
        return Handle(claim.cancel)

    def _holder(self) -> Owner:
        runner = self._kernel.runner
        return runner.caller if runner.caller and runner.current is self._owner else self._owner

    def _log(self, line: Log) -> None:
        owner, second = self._owner, int(self.now())
        owner.check_alive()
        if second != self._log_second:
            self._log_second, self._log_lines = second, 0
        self._log_lines += 1
        if not owner.limits or self._log_lines <= owner.limits.log_lines_per_second:
            self._kernel.events.announce(owner.id, line)
        elif self._log_lines == owner.limits.log_lines_per_second + 1:
            self._kernel.warn(
                owner,
                f"{owner.id} passed its limit of {self._log_lines - 1:,} log lines per second; the rest of this "
                f"second's are dropped. Log less, or raise host.mod_limits.{owner.id}.log_lines_per_second.",
            )


def name_of(label: str, value: object) -> str:
    name: str = _checked(label, _NAME.convert, value)
    return name


def is_optional(member: str, options: object) -> bool:
    return bool(options) and convert(options, _LookUp, f"{member}: options").optional


def _checked(label: str, check: Callable[[Any, None], Any], value: object) -> Any:
    try:
        return check(value, None)
    except BadValue as error:
        raise error.inside(label) from None


def _function(member: str, value: Callable[..., object]) -> Callable[..., object]:
    if not callable(value):
        raise BadValue(f"must be a function, not {describe(value)}", f"{member}: the callback")
    if type(value) is FunctionType and value.__code__.co_flags & _NEVER_RUNS:
        raise BadValue("must be a plain function, without async or yield", f"{member}: the callback")
    return value


def _discard_result(function: Callable[[], object]) -> None:
    function()


def _line(text: object) -> str:
    return valid_text(shorten(str(text), MAX_LOG_LINE))
