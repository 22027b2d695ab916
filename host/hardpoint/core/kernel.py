"""The core's parts, wired together for one host."""

import sys
from collections import deque
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from hardpoint.core.clock import Clock
from hardpoint.core.events import Events
from hardpoint.core.limits import Limits
from hardpoint.core.ownership import Owner
from hardpoint.core.records import HOST_EVENTS, Event, Log, ModFailed
from hardpoint.core.runner import Runner, Task
from hardpoint.core.services import Services
from hardpoint.core.systems import Systems
from hardpoint.core.timers import Timers
from hardpoint.core.trial import Trial


class Kernel:
    def __init__(self, tick_rate: float, seed: int) -> None:
        self.seed = seed
        self.host = Owner("host")
        self.host.rank = -sys.maxsize
        self.clock = Clock(tick_rate)
        self.trial = Trial()
        self.runner = Runner(self.host, self.report)
        self.events = Events(self.clock, self.runner)
        self.timers = Timers(self.clock, self.runner)
        self.services = Services(self.runner, self.trial)
        self.systems = Systems(self.runner, self.trial, self.warn)
        self.inbox: deque[Task] = deque()
        """Outside input. Any thread may append; it enters between frames."""
        self.breached: deque[Owner] = deque()
        self.on_breach: Callable[[Owner], None] = self.retire
        self.last_lua_event: list[Any] = [None, ()]
        """The latest event to reach Lua, with its scalars, so that it is flattened once for all mods."""
        self.lua_apis: dict[str, Path] = {}
        """The folder of each Lua API that a plugin offers."""
        self.plugins_mods: dict[Path, Mapping[str, float]] = {}
        """Mods that plugins bring, with the limits that fit each."""
        self.failures = 0
        self.last_failure: dict[str, ModFailed] = {}
        for event in HOST_EVENTS:
            self.events.declare(self.host.id, event)

    def new_mod(self, id: str, limits: Limits) -> Owner:
        return Owner(id, limits, self.breached.append)

    def report(self, failure: ModFailed) -> None:
        self.failures += 1
        self.last_failure[failure.mod] = failure
        self.events.announce(self.host.id, failure)

    def warn(self, owner: Owner, text: str) -> None:
        self.events.announce(owner.id, Log("warning", text))

    def take_input(self) -> None:
        """Only what has arrived so far, so that a fast sender cannot hold the frame."""
        self.runner.run_each([self.inbox.popleft() for _ in range(len(self.inbox))])

    def settle(self) -> None:
        """Deliver every waiting event, and clear away the mods that passed a limit."""
        queue, breached = self.events.queue, self.breached
        while queue or breached:
            if breached:
                self.on_breach(breached.popleft())
            else:
                self.events.deliver_next()

    def reorder(self) -> None:
        self.events.reorder()
        self.systems.reorder()

    def retire(self, owner: Owner) -> None:
        """Undo all that `owner` holds, newest first. Its own clean-up gets one more frame's time."""
        owner.alive = owner.closing = True
        owner.set_starting(False)
        for claim in list(reversed(owner.claims)):
            claim.cancel()
        owner.alive = False
        owner.breach = None

    def begin_trial(self, owner: Owner) -> int:
        self.trial.begin(owner.id)
        return len(self.events.queue)

    def abandon_trial(self, owner: Owner, queued_before: int) -> list[str]:
        """Undo a failed start, and drop the events that it caused. Returns the lines that it logged."""
        self.retire(owner)
        self.trial.end(succeeded=False)
        queue = self.events.queue
        caused = [queue.pop() for _ in range(len(queue) - queued_before)][::-1]
        queue.extend(entry for entry in caused if isinstance(entry[2], Event) and entry[2].lasting)
        return [data.text for _, source, data, _ in caused if source == owner.id and isinstance(data, Log)]
