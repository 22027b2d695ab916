"""Measures where time and memory go. It steps in front of the runner, so a host without it pays nothing."""

import tracemalloc
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from hardpoint.core.errors import Place
from hardpoint.core.events import Emitted
from hardpoint.core.faults import place_of
from hardpoint.core.kernel import Kernel
from hardpoint.core.ownership import Owner
from hardpoint.core.records import ModReloaded, ModStarted
from hardpoint.core.runner import NO_ARGUMENT, Task
from hardpoint.core.systems.schedule import SYSTEM_LABEL
from hardpoint.limits.memory_use import memory_held

if TYPE_CHECKING:
    from hardpoint.mods.version import Version

TRACE_ONE_CALL_IN = 64
TRACING_SLOWDOWN = 30
"""At worst. A call is traced only if even that would leave it within its time limit."""
MOST_REMEMBERED_TASKS = 10_000


@dataclass
class Cost:
    """Of one handler, timer or system, through all versions of its mod."""

    mod: str
    label: str
    place: Place | None
    calls: int = 0
    seconds: float = 0.0
    longest: float = 0.0
    allocated: int = 0
    weighed_calls: int = 0

    @property
    def bytes_per_call(self) -> float | None:
        return self.allocated / self.weighed_calls if self.weighed_calls else None


class ModCost(NamedTuple):
    id: str
    language: str
    """`lua`, `python`, or `plugin`."""
    seconds: float
    memory_bytes: int | None


class Profile(NamedTuple):
    """Each list has the dearest first."""

    mods: list[ModCost]
    handlers: list[Cost]
    systems: list[Cost]


class Profiler:
    def __init__(self, kernel: Kernel, running: Callable[[], Iterable["Version"]]) -> None:
        self._events = kernel.events
        self._running = running
        self._costs: defaultdict[tuple[str, str], list[Cost]] = defaultdict(list)
        self._last_run_by: dict[int, Owner] = {}
        self._by_task: dict[Task, Cost] = {}
        self._languages: dict[Owner, str] = {}
        self._versions: dict[Owner, Version] = {}
        self._most_memory: dict[str, int] = {}
        self._note_versions()
        self._run_each = kernel.runner.run_each
        kernel.runner.run_each = self._measure_each  # type: ignore[method-assign]
        kernel.events.listeners = [*kernel.events.listeners, self._hear]

    def report(self) -> Profile:
        for version in self._running():
            self._note_memory(version.owner.id, memory_held(version))
        seconds: defaultdict[str, float] = defaultdict(float)
        for owner in self._languages:
            seconds[owner.id] += owner.budget.seconds
        languages = {owner.id: language for owner, language in self._languages.items()}
        mods = [ModCost(id, languages[id], spent, self._most_memory.get(id)) for id, spent in seconds.items()]
        costs = sorted((cost for alike in self._costs.values() for cost in alike), key=lambda cost: -cost.seconds)
        return Profile(
            sorted(mods, key=lambda mod: -mod.seconds),
            [cost for cost in costs if not cost.label.startswith(SYSTEM_LABEL)],
            [cost for cost in costs if cost.label.startswith(SYSTEM_LABEL)],
        )

    def _hear(self, emitted: Emitted) -> None:
        if isinstance(emitted.data, ModStarted | ModReloaded):
            self._note_versions()

    def _note_versions(self) -> None:
        self._versions = {version.owner: version for version in self._running()}
        self._languages |= {owner: version.draft.language for owner, version in self._versions.items()}

    def _note_memory(self, mod: str, size: int) -> None:
        self._most_memory[mod] = max(size, self._most_memory.get(mod, 0))

    def _measure_each(self, tasks: Iterable[Task], argument: Any = NO_ARGUMENT) -> None:
        for task in tasks:
            owner = task.owner
            if task.cancelled or not owner.alive:
                continue
            cost = self._by_task.get(task) or self._cost_of(task, argument)
            before = owner.budget.seconds
            allocated = self._run_and_weigh(task, argument, cost)
            spent = owner.budget.seconds - before
            cost.calls += 1
            cost.seconds += spent
            cost.longest = max(cost.longest, spent)
            if allocated is not None:
                cost.allocated += allocated
                cost.weighed_calls += 1

    def _run_and_weigh(self, task: Task, argument: Any, cost: Cost) -> int | None:
        """The bytes that the call allocated, if that could be told."""
        version = self._versions.get(task.owner)
        if version and (before := version.runtime.memory_bytes()) is not None:
            self._run_each((task,), argument)
            after = version.runtime.memory_bytes() or 0
            self._note_memory(cost.mod, after)
            return after - before if after >= before else None  # the collector ran
        quick = cost.longest * TRACING_SLOWDOWN < task.owner.budget.allowance
        if not (version and quick and cost.calls % TRACE_ONE_CALL_IN == 1) or tracemalloc.is_tracing():
            self._run_each((task,), argument)
            return None
        tracemalloc.start()
        try:
            self._run_each((task,), argument)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    def _cost_of(self, task: Task, argument: Any) -> Cost:
        owner = task.owner
        if owner.limits is None:
            self._languages.setdefault(owner, "plugin")
        elif owner not in self._languages:
            self._note_versions()
        label = task.label()
        if label is None:
            event = self._events.event_of(task)
            label = f"on {event}" if event else "posted work" if argument is NO_ARGUMENT else "on tick"
        cost = self._same_as_before(owner, label, place_of(task.function) if owner.limits else None)
        self._last_run_by[id(cost)] = owner
        if len(self._by_task) > MOST_REMEMBERED_TASKS:  # one-off timers come and go without end
            self._by_task.clear()
        self._by_task[task] = cost
        return cost

    def _same_as_before(self, owner: Owner, label: str, place: Place | None) -> Cost:
        alike = self._costs[owner.id, label]
        for cost in alike:
            if cost.place == place:
                return cost
        if len(alike) == 1 and self._last_run_by[id(alike[0])] is not owner:  # an edit moved it
            alike[0].place = place
        else:
            alike.append(Cost(owner.id, label, place))
        return alike[-1]
