"""The core's parts, wired together for one host."""

import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from hardpoint.core.background import Background
from hardpoint.core.clock import Clock
from hardpoint.core.door import Door
from hardpoint.core.events import Events
from hardpoint.core.lifeline import Lifeline
from hardpoint.core.limits import Limits
from hardpoint.core.ownership import Owner
from hardpoint.core.records import HOST_EVENTS, Event, Log, ModFailed
from hardpoint.core.runner import Runner, Task
from hardpoint.core.secrets import Secrets
from hardpoint.core.services import Services
from hardpoint.core.systems.schedule import Systems
from hardpoint.core.timers import Timers
from hardpoint.core.trial import Trial
from hardpoint.core.wall_clock import WallClock


class Kernel:
    def __init__(self, tick_rate: float, seed: int, secrets: Secrets, lifeline: Lifeline) -> None:
        self.lifeline = lifeline
        self.seed = seed
        self.secrets = secrets
        self.dry = False
        """Whether the host is cut off from the outside. Mods and plugins read it as `hp.dry`."""
        self.host = Owner("host")
        self.host.rank = -sys.maxsize
        self.clock = Clock(tick_rate)
        self.trial = Trial()
        self.runner = Runner(self.host, self.report, lifeline)
        self.events = Events(self.clock, self.runner, secrets)
        self.timers = Timers(self.clock, self.runner)
        self.services = Services(self.runner, self.trial, self.warn)
        self.systems = Systems(self.runner, self.trial, self.warn)
        self.door = Door(self.runner, self.events)
        self.background = Background(self.runner, self.door, self.trial, self.warn, lifeline)
        self.wall_clock = WallClock(self.runner, self.door)
        self.posted: deque[Task] = deque()
        """Work for the start of the next frame. Any thread may append."""
        self.breached: deque[Owner] = deque()
        self.on_breach: Callable[[Owner], None] = self.retire
        self.on_report: Callable[[ModFailed], None] = lambda failure: None
        self.before_each_event: Callable[[], None] | None = None
        self.clearing_up = 0
        """Above 0 while an owner is retired or a start is undone."""
        self.failures = 0
        self.chains = 0
        """Counts the times that the queue of events has been emptied."""
        self.last_failure: dict[str, ModFailed] = {}
        for event in HOST_EVENTS:
            self.events.declare(self.host.id, event)

    def new_mod(self, id: str, limits: Limits) -> Owner:
        owner = Owner(id, limits, self.breached.append)
        owner.number = self.lifeline.number_of(id)
        return owner

    def skip_to(self, ticks: int) -> None:
        """Move the clock forward, with no timer the nearer for it."""
        self.timers.postpone(self.clock.skip_to(ticks))

    def report(self, failure: ModFailed) -> None:
        self.on_report(failure)
        self.failures += 1
        self.last_failure[failure.mod] = self.secrets.hide(failure)
        self.events.announce(self.host.id, failure)

    def warn(self, owner: Owner, text: str) -> None:
        self.events.announce(owner.id, Log("warning", text))

    def log(self, text: str) -> None:
        self.events.announce(self.host.id, Log("info", text))

    def run_posted(self) -> None:
        """Only what is there so far, so that a fast sender cannot hold the frame."""
        self.runner.run_each([self.posted.popleft() for _ in range(len(self.posted))])

    def settle(self) -> None:
        """Deliver every waiting event, and clear away the mods that passed a limit."""
        queue, breached = self.events.queue, self.breached
        while queue or breached:
            if self.before_each_event:
                self.before_each_event()
            if breached:
                self.on_breach(breached.popleft())
            else:
                self.events.deliver_next()
        self.chains += 1

    def reorder(self) -> None:
        self.events.reorder()
        self.systems.reorder()

    def retire(self, owner: Owner) -> None:
        """Undo all that `owner` holds, newest first. Its own clean-up gets one more frame's time."""
        owner.alive = owner.closing = True
        owner.budget.set_starting(False)
        with self._clear_up():
            for claim in list(reversed(owner.claims)):
                claim.cancel()
        owner.alive = False
        owner.breach = None

    def begin_trial(self, owner: Owner) -> list[str]:
        """If it fails, the events that it caused are dropped, and the list that this returns gets its log lines."""
        logged: list[str] = []
        self.trial.begin(owner.id)
        self.trial.join(undo=partial(self._drop_events, owner, len(self.events.queue), logged))
        return logged

    def abandon_trial(self, owner: Owner) -> None:
        self.retire(owner)
        with self._clear_up():
            self.trial.end(succeeded=False)

    @contextmanager
    def _clear_up(self) -> Iterator[None]:
        self.clearing_up += 1
        try:
            yield
        finally:
            self.clearing_up -= 1

    def _drop_events(self, owner: Owner, queued_before: int, logged: list[str]) -> None:
        queue = self.events.queue
        caused = [queue.pop() for _ in range(len(queue) - queued_before)][::-1]
        queue.extend(entry for entry in caused if isinstance(entry[2], Event) and entry[2].lasting)
        logged += [data.text for _, source, data, _ in caused if source == owner.id and isinstance(data, Log)]
