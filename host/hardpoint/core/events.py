"""The event queue: first in, first out, each event reaching all its handlers before the next."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from hardpoint.core.clock import Clock
from hardpoint.core.errors import BadValue, HardpointError, nearest_name, suggest
from hardpoint.core.ownership import Handle, Owner
from hardpoint.core.records import Event, Log, ModFailed, event_name
from hardpoint.core.runner import Runner, Task
from hardpoint.core.secrets import Secrets
from hardpoint.core.values.plain import copy_plain
from hardpoint.core.values.shapes import convert, shape_of, share, unchecked_warning

STOP = "stop"


class Emitted(NamedTuple):
    """An event as listeners see it, with no secret. `data` is an `Event`, or plain data for a mod's own event."""

    t: float
    peer: int
    event: str
    source: str
    data: Any


Listener = Callable[[Emitted], object]


class EventDeclaration(NamedTuple):
    name: str
    kind: type[Event]
    declarer: str
    frozen: bool


class _Handler(Task):
    __slots__ = ("event",)
    event: str

    def handling(self) -> str:
        return f"the event '{self.event}'"


class Events:
    def __init__(self, clock: Clock, runner: Runner, secrets: Secrets) -> None:
        self.declared: dict[str, EventDeclaration] = {}
        self.listeners: list[Listener] = []
        self.peer = 1
        self.queue: deque[tuple[str, str, Any, bool]] = deque()
        """Name, source, data, and whether handlers can share the data."""
        self.remembering: set[str] = set()
        """The mods whose state an earlier run saved."""
        self.repeats: deque[object] = deque()
        """Queued events that an earlier run sent, which those mods do not hear."""
        self._clock = clock
        self._runner = runner
        self._secrets = secrets
        self._by_kind: dict[type, EventDeclaration] = {}
        self._subscribed: dict[str, dict[Task, None]] = {}
        self._ordered: dict[str, tuple[Task, ...]] = {}

    def declare(self, declarer: str, kind: type[Event]) -> str:
        name = event_name(kind)
        if name in self.declared:
            raise HardpointError(
                f"the event '{name}' is already declared by {self.declared[name].declarer}; rename it."
            )
        self.declared[name] = self._by_kind[kind] = EventDeclaration(name, kind, declarer, shape_of(kind).frozen)
        if types := shape_of(kind).unchecked:
            self.announce(declarer, Log("warning", unchecked_warning(f"the event '{name}'", types)))
        return name

    def subscribe(self, owner: Owner, name: str, handler: Callable[..., object]) -> Handle:
        if name != STOP:
            self.check_name(owner, name)
        task = _Handler(owner, handler)
        task.event = name
        claim = owner.claim("handlers", partial(self._unsubscribe, name, task))
        self._subscribed.setdefault(name, {})[task] = None
        self._ordered.pop(name, None)
        return Handle(claim.cancel)

    def emit(self, owner: Owner, event: str | Event, data: object = None) -> None:
        if owner.limits and owner.budget.count_event(self._runner.frame) > owner.limits.events_per_frame:
            owner.exceed(f"{owner.limits.events_per_frame:,} events per frame", "events_per_frame")
        if not isinstance(event, str):
            self._emit_declared(owner, event)
        elif event in self.declared:
            declaration = self.declared[event]
            self._check_declarer(owner, declaration)
            self._emit_declared(owner, convert({} if data is None else data, declaration.kind, event))
        else:
            self.check_name(owner, event)
            try:
                self.queue.append((event, owner.id, copy_plain({} if data is None else data), False))
            except BadValue as error:
                raise error.inside(f"the event '{event}': data") from None

    def listen(self, listener: Listener) -> Handle:
        self.listeners = [*self.listeners, listener]

        def cancel() -> None:
            self.listeners = [each for each in self.listeners if each is not listener]

        return Handle(cancel)

    def is_heard(self, name: str, by_handler: bool) -> bool:
        return name in self._subscribed or (bool(self.listeners) and not by_handler)

    def announce(self, source: str, event: Event, position: int | None = None) -> None:
        """Queue one of the host's own events on behalf of `source`."""
        entry = (self._by_kind[type(event)].name, source, event, True)
        self.queue.insert(len(self.queue) if position is None else position, entry)

    def tell_listeners_now(self, warning: str) -> None:
        """From another thread, while the frame's own is stuck and the queue stands still."""
        for listener in self.listeners:
            listener(Emitted(self._clock.now, self.peer, "log", "host", Log("warning", warning)))

    def deliver_next(self) -> None:
        name, source, data, shared = self.queue.popleft()
        # Listeners write every log, file and page. Mods get the real data, but not each other's secrets in a report.
        is_report = type(data) is Log or type(data) is ModFailed
        if is_report:
            data = self._secrets.hide(data)
        if self.listeners:
            shown = data if is_report else self._secrets.hide(data if shared else share(data))
            emitted = Emitted(self._clock.now, self.peer, name, source, shown)
            for listener in self.listeners:
                listener(emitted)
            self._runner.beat()  # a slow terminal can take many seconds over one frame's lines
        if is_repeat := self.repeats and self.repeats[0] is data:
            self.repeats.popleft()
        if name not in self._subscribed:
            return
        handlers = self._ordered.get(name) or self._order(name)
        if is_repeat:
            handlers = tuple(each for each in handlers if each.owner.id not in self.remembering)
        if shared:
            self._runner.run_each(handlers, data)
        else:
            for handler in handlers:
                self._runner.run_each((handler,), data if handler is handlers[-1] else share(data))

    def run_stop_handlers(self, owner: Owner) -> None:
        self._runner.run_each([task for task in self._subscribed.get(STOP, ()) if task.owner is owner])

    def event_of(self, handler: Task) -> str | None:
        return next((name for name, handlers in self._subscribed.items() if handler in handlers), None)

    def reorder(self) -> None:
        """The load order has changed."""
        self._ordered.clear()

    def _order(self, name: str) -> tuple[Task, ...]:
        self._ordered[name] = tuple(sorted(self._subscribed[name], key=lambda task: task.owner.rank))
        return self._ordered[name]

    def _unsubscribe(self, name: str, task: Task) -> None:
        task.cancel()
        del self._subscribed[name][task]
        if not self._subscribed[name]:
            del self._subscribed[name]
        self._ordered.pop(name, None)

    def _emit_declared(self, owner: Owner, event: Event) -> None:
        declaration = self._by_kind.get(type(event))
        if declaration is None:
            raise HardpointError(
                f"{type(event).__name__} is not a declared event. Give a name and data instead, "
                f'as in emit("{owner.id}.something", data).'
            )
        self._check_declarer(owner, declaration)
        self.queue.append((declaration.name, owner.id, share(event), declaration.frozen))

    def _check_declarer(self, owner: Owner, declaration: EventDeclaration) -> None:
        is_the_games = "." in declaration.name and owner is self._runner.host  # as in a test
        if declaration.declarer != owner.id and not is_the_games:
            raise HardpointError(
                f"only {declaration.declarer} may emit '{declaration.name}'. "
                f"Emit an event of your own, such as '{owner.id}.{declaration.name.rpartition('.')[2]}'."
            )

    def check_name(self, owner: Owner, name: str) -> None:
        if name in self.declared:
            return
        service, _, last = name.rpartition(".")
        if "." not in name:
            raise HardpointError(
                f"there is no event '{name}'. {suggest(name, self.declared)} "
                f"A mod's own events have a dot in the name, as in '{owner.id}.{name}'."
            )
        siblings = [each.removeprefix(f"{service}.") for each in self.declared if each.startswith(f"{service}.")]
        if siblings and (meant := nearest_name(last, siblings)):
            raise HardpointError(f"there is no event '{name}'. Did you mean '{service}.{meant}'?")
