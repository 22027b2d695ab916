"""The one way in for what comes from outside a frame. A journal can record all of it, or play it back."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from functools import partial
from itertools import islice
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from hardpoint.core.errors import HardpointError, Place
from hardpoint.core.events import Events
from hardpoint.core.ownership import Owner
from hardpoint.core.runner import Runner, Task

T = TypeVar("T")
Poll = Callable[[Callable[[T], None]], object]
QueuedEvent = tuple[str, str, Any, bool]


class Inlet(NamedTuple, Generic[T]):
    name: str
    kind: Any
    """The type of its data, or a class with `pack` and `unpack` for lists of it."""
    owner: Owner
    receive: Callable[[T], object]
    poll: Poll[T] | None = None


class Recording(Protocol):
    def write(self, name: str, kind: Any, items: list[Any], sent: bool = False) -> None: ...

    def write_events(self, name: str, events: list[QueuedEvent]) -> None:
        """The events that came of looking outside, such as a warning that a link is down."""


class Playback(Protocol):
    at_prompt: bool
    """Whether a line is running that its watcher typed, and not a recorded one."""

    @property
    def sent(self) -> Sized:
        """What waits at the door in this step."""

    def take_sent(self) -> Iterator[tuple[Inlet[Any], Any]]: ...

    def polled(self, name: str, kind: Any) -> Iterator[Any]: ...

    def answer(self, name: str, kind: Any, default: T) -> T: ...

    def note_unmatched(self, what: str) -> None: ...

    def note_unrepeatable(self, mod: str, place: Place | None, what: str) -> None: ...


class Door:
    def __init__(self, runner: Runner, events: Events) -> None:
        self.inlets: dict[str, Inlet[Any]] = {}
        self.recording: Recording | None = None
        self.playback: Playback | None = None
        self._runner = runner
        self._events = events
        self._polls: list[Task] = []
        self._queue: deque[tuple[Inlet[Any], Any]] = deque()

    def add(
        self,
        owner: Owner,
        name: str,
        kind: Any,
        receive: Callable[[T], object],
        poll: Poll[T] | None = None,
        tick: Callable[[], object] | None = None,
    ) -> Inlet[T]:
        inlet = Inlet(f"{owner.id}.{name}", kind, owner, receive, poll)
        if inlet.name in self.inlets:
            raise HardpointError(f"{owner.id} already has an inlet '{name}'; choose another name.")
        owner.claim("inlets", partial(self.inlets.pop, inlet.name))
        self.inlets[inlet.name] = inlet
        if poll or tick:
            task = Task(owner, tick or partial(self.poll, inlet))
            self._polls = sorted([*self._polls, task], key=lambda each: each.owner.rank)
        return inlet

    def send(self, inlet: Inlet[T], data: T) -> None:
        """Queue `data` until the door next opens. Safe from any thread."""
        if not self.playback:
            self._queue.append((inlet, data))

    def poll(self, inlet: Inlet[Any]) -> None:
        if self.playback:
            for data in self.playback.polled(inlet.name, inlet.kind):
                if isinstance(unmatched := inlet.receive(data), str):
                    self.playback.note_unmatched(unmatched)
        elif inlet.poll and self.recording:
            self._poll_and_record(inlet, inlet.poll, self.recording)
        elif inlet.poll:
            inlet.poll(inlet.receive)  # type: ignore[arg-type]

    def ask(self, name: str, kind: Any, look: Callable[[], T], default: T) -> T:
        """What `look` finds outside, for work that cannot wait. A playback that has no answer gives `default`."""
        if self.playback:
            return self.playback.answer(name, kind, default)
        queued, answer = len(self._events.queue), look()
        if self.recording:
            if len(self._events.queue) > queued:
                self.recording.write_events(name, list(islice(self._events.queue, queued, None)))
            self.recording.write(name, kind, [answer])
        return answer

    def open(self, ticked: bool) -> None:
        if ticked and self._polls:
            self._runner.run_each(self._polls)
        if self.playback:
            if self.playback.sent:
                self._deliver_all(self.playback.take_sent())
        elif self._queue:  # only what has arrived so far, so that a fast sender cannot hold the frame
            self._deliver_all([self._queue.popleft() for _ in range(len(self._queue))])

    def _deliver_all(self, arrived: Iterable[tuple[Inlet[Any], Any]]) -> None:
        self._runner.run_each([Task(inlet.owner, partial(self._deliver, inlet, data)) for inlet, data in arrived])

    def _deliver(self, inlet: Inlet[T], data: T) -> None:
        if self.recording:
            self.recording.write(inlet.name, inlet.kind, [data], sent=True)
        if isinstance(unmatched := inlet.receive(data), str) and self.playback:
            self.playback.note_unmatched(unmatched)

    def _poll_and_record(self, inlet: Inlet[T], poll: Poll[T], recording: Recording) -> None:
        queue, receive, batch = self._events.queue, inlet.receive, list[T]()
        queued = len(queue)

        def write() -> None:
            nonlocal batch
            if batch:
                recording.write(inlet.name, inlet.kind, batch)
                batch = []
            if len(queue) > queued:
                recording.write_events(inlet.name, list(islice(queue, queued, None)))

        def deliver(data: T) -> None:
            nonlocal queued
            if len(queue) != queued:
                write()
            batch.append(data)
            try:
                receive(data)
            finally:
                queued = len(queue)

        try:
            poll(deliver)
        finally:
            write()
