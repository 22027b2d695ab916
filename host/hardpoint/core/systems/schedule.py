"""Systems: each does one job for all its components in one call, at its point of the frame."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta

from hardpoint.core.callbacks import Callback
from hardpoint.core.errors import HardpointError, Place, suggest
from hardpoint.core.faults import place_of
from hardpoint.core.holdings import Holdings
from hardpoint.core.ordering import find_cycle, stable_order
from hardpoint.core.ownership import Handle, Owner
from hardpoint.core.records import Record
from hardpoint.core.runner import Runner, Task
from hardpoint.core.systems.components import Job
from hardpoint.core.systems.guests import Guests
from hardpoint.core.trial import Trial

Point = Literal["fixed_frame", "frame", "post_frame"]
POINTS: tuple[Point, ...] = get_args(Point)
SYSTEM_LABEL = "system "


class SystemOptions(Record, frozen=True):
    point: Point = "fixed_frame"
    """Where in the frame it runs."""
    before: str | tuple[str, ...] = ()
    """Systems that it runs before: `name` is this mod's, and `mod.name` another's."""
    after: str | tuple[str, ...] = ()
    """Systems that it runs after."""
    every: Annotated[float, Meta(gt=0)] | None = None
    """A period in seconds; `dt` is then the time since the last update."""
    diagnostics: Callable[[Any], object] | None = None
    """`f(components)`, whose result `hardpoint run --systems` shows."""


class SystemInfo(Record, frozen=True):
    """One line of the running order."""

    name: str
    point: Point
    before: tuple[str, ...]
    after: tuple[str, ...]
    every: float | None
    components: int
    diagnostics: Any


class System(Handle):
    """A system, to its maker or to a mod that found it. `cancel()` ends it, or takes a guest's components out."""

    __slots__ = ("add", "remove")

    def __init__(self, add: Callable[[Any], None], remove: Callable[[Any], None], cancel: Callable[[], object]) -> None:
        super().__init__(cancel)
        self.add = add
        self.remove = remove


class _System(Task):
    def __init__(self, owner: Owner, name: str, job: Job, options: SystemOptions, order: int) -> None:
        super().__init__(owner, self._update_if_due if options.every else job.update)
        self.name, self.job, self.order = name, job, order
        self.point, self.every = options.point, options.every
        self.before = _qualified(owner, options.before)
        self.after = _qualified(owner, options.after)
        self.run = self.function
        self._since_update = self._towards_next = 0.0

    def label(self) -> str:
        return f"{SYSTEM_LABEL}{self.name}"

    def handling(self) -> str:
        return f"the system '{self.name}'"

    def defined_at(self) -> Place | None:
        return place_of(self.job.update)

    def _update_if_due(self, dt: float) -> None:
        assert self.every
        self._since_update += dt
        self._towards_next += dt
        if self._towards_next + 1e-9 >= self.every:
            self._towards_next = (self._towards_next + 1e-9) % self.every - 1e-9
            elapsed, self._since_update = self._since_update, 0.0
            self.job.update(round(elapsed, 9))


class Systems:
    def __init__(self, runner: Runner, trial: Trial, warn: Callable[[Owner, str], None]) -> None:
        self._runner = runner
        self._warn = warn
        self._systems: Holdings[str, _System] = Holdings(trial, lambda: runner.current, "systems", self._changed)
        self.guests = Guests(runner, trial, self._tell_job)
        self.by_point: dict[Point, tuple[_System, ...]] | None = None
        """In running order. None from any change until `put_in_order`."""
        self._named_by: dict[str, set[str]] = {}
        """For a name, the systems that have it in their `before` or `after`."""
        self._unchecked: list[_System] = []
        self._made = 0

    def add(self, owner: Owner, name: str, job: Job, options: SystemOptions) -> Callable[[], None]:
        """Make a system, and return the function that ends it."""
        if not name or "." in name:
            raise HardpointError(f"a system needs a name without a dot, not '{name}'.")
        self._made += 1
        system = _System(owner, f"{owner.id}.{name}", job, options, self._made)
        self._refuse_cycle(system)
        self._systems.put(system.name, system, owner)
        self._unchecked.append(system)
        return partial(self._cancel, system)

    def find(self, owner: Owner, name: str, optional: bool) -> System | None:
        (name,) = _qualified(owner, name)
        if name in self._systems:
            return System(
                partial(self.guests.add, owner, name),
                partial(self.guests.remove, owner, name),
                partial(self.guests.remove_all, owner, name),
            )
        if optional:
            return None
        raise HardpointError(f"there is no system '{name}'. {self._suggest(name)}")

    def describe(self) -> tuple[SystemInfo, ...]:
        ordered = self.by_point or self.put_in_order()
        return tuple(
            SystemInfo(
                s.name, s.point, s.before, s.after, s.every, self._ask(s, s.job.count) or 0,
                self._ask(s, s.job.diagnose),
            )
            for point in POINTS
            for s in ordered[point]
        )  # fmt: skip

    def reorder(self) -> None:
        self.by_point = None

    def _ask(self, system: _System, function: Callable[..., Any], *args: Any) -> Any:
        return Callback(self._runner, system.owner, function)(*args)

    def _cancel(self, system: _System) -> None:
        if self._systems.get(system.name) is system:
            self._systems.remove(system.name)

    def _changed(self, name: str, old: _System | None, new: _System | None) -> None:
        self.by_point = None
        if old:
            old.cancel()
            for other in {*old.before, *old.after}:
                self._named_by[other].remove(name)
                if not self._named_by[other]:
                    del self._named_by[other]
        if new:
            for other in (*new.before, *new.after):
                self._named_by.setdefault(other, set()).add(name)
            new.function = new.run
            for guest, component in self.guests.of(name):
                self._tell_job(name, guest, component)

    def _tell_job(self, name: str, guest: str, component: Any) -> None:
        if system := self._systems.get(name):
            if component is None:
                self._ask(system, system.job.dismiss, guest)
            else:
                self._ask(system, system.job.admit, guest, component)

    def _refuse_cycle(self, new: _System) -> None:
        if cycle := find_cycle(_constraints(self._linked_to(new))):
            chain = " -> ".join(reversed(cycle))
            raise HardpointError(f"systems cannot run in a cycle: {chain}. Drop one `before` or `after`.")

    def _linked_to(self, new: _System) -> list[_System]:
        """Those that constraints tie to `new`, however indirectly. No other can share a cycle with it."""
        linked, seen = [new], {new.name}
        for system in linked:
            for name in {*system.before, *system.after, *self._named_by.get(system.name, ())} - seen:
                seen.add(name)
                other = self._systems.get(name)
                # The systems of the version being replaced are about to go.
                if other and (other.owner is new.owner or other.owner.id != new.owner.id):
                    linked.append(other)
        return sorted(linked, key=lambda system: system.order)

    def put_in_order(self) -> dict[Point, tuple[_System, ...]]:
        systems = sorted(self._systems.values(), key=lambda system: (system.owner.rank, system.order))
        ordered = [self._systems[name] for name in stable_order(_constraints(systems))]
        self.by_point = {point: tuple(s for s in ordered if s.point == point) for point in POINTS}
        unchecked, self._unchecked = self._unchecked, []
        for system in unchecked:
            if not system.cancelled:
                self._check_constraints(system)
        return self.by_point

    def _check_constraints(self, system: _System) -> None:
        """Another mod's system may be absent on purpose. One of the mod's own is a slip."""
        for name in (*system.before, *system.after):
            other = self._systems.get(name)
            if other is None:
                if name.startswith(f"{system.owner.id}."):
                    self._warn(system.owner, f"{system.name} names no system '{name}'. {self._suggest(name)}")
                continue
            first, second = (system, other) if name in system.before else (other, system)
            if POINTS.index(first.point) > POINTS.index(second.point):
                self._warn(
                    system.owner,
                    f"{first.name} ({first.point}) cannot run before {second.name} ({second.point}); "
                    "give them the same point.",
                )

    def _suggest(self, name: str) -> str:
        namesakes = [each for each in self._systems if each.endswith(name[name.index(".") :])]
        return f"Did you mean '{namesakes[0]}'?" if namesakes else suggest(name, self._systems)


def _qualified(owner: Owner, names: str | tuple[str, ...]) -> tuple[str, ...]:
    names = (names,) if isinstance(names, str) else names
    return tuple(name if "." in name else f"{owner.id}.{name}" for name in names)


def _constraints(systems: Iterable[_System]) -> dict[str, set[str]]:
    """For each system, those at the same point that must run before it."""
    by_name = {system.name: system for system in systems}
    after: dict[str, set[str]] = {name: set() for name in by_name}
    for system in by_name.values():
        pairs = [(name, system.name) for name in system.after] + [(system.name, n) for n in system.before]
        for first, second in pairs:
            if first in by_name and second in by_name and by_name[first].point == by_name[second].point:
                after[second].add(first)
    return after
