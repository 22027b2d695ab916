"""Everything has an owner, and goes when its owner goes."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

from hardpoint.core.budget import Budget
from hardpoint.core.error_book import ErrorBook
from hardpoint.core.errors import HardpointError, LimitExceeded
from hardpoint.core.limits import Limits


class Handle:
    """Something that a mod set going. `cancel()` ends it, and is harmless the second time."""

    __slots__ = ("_cancel",)

    def __init__(self, cancel: Callable[[], object]) -> None:
        self._cancel: Callable[[], object] | None = cancel

    def cancel(self) -> None:
        cancel, self._cancel = self._cancel, None
        if cancel is not None:
            cancel()


class Claim:
    """One possession. Its `undo` runs when it is cancelled or its owner goes."""

    __slots__ = ("inherited", "kind", "owner", "undo")

    def __init__(self, owner: "Owner", kind: str, undo: Callable[[], object], inherited: bool) -> None:
        self.owner = owner
        self.kind = kind
        self.undo: Callable[[], object] | None = undo
        self.inherited = inherited

    def release(self) -> None:
        """Give the possession up without undoing it."""
        if self.undo is not None:
            self.undo = None
            del self.owner.claims[self]
            self.owner.counts[self.kind] -= 1

    def cancel(self) -> None:
        undo = self.undo
        self.release()
        if undo is not None:
            undo()


class Owner:
    """One version of a mod, or a plugin, or the host itself. Only mods have `limits`."""

    __slots__ = (
        "_on_breach", "alive", "breach", "budget", "callback_givers", "claims", "closing", "counts",
        "errors", "id", "limits", "number", "rank",
    )  # fmt: skip

    def __init__(
        self, id: str, limits: Limits | None = None, on_breach: Callable[["Owner"], None] | None = None
    ) -> None:
        self.id = id
        self.limits = limits
        self.number = 0
        """What the supervisor knows a mod by."""
        self.rank = 0
        """Its place in the load order."""
        self.alive = True
        self.closing = False
        self.claims: dict[Claim, None] = {}
        self.counts: Counter[str] = Counter()
        self.breach: LimitExceeded | None = None
        self._on_breach = on_breach
        self.callback_givers: set[str] = set()
        self.budget = Budget(limits)
        self.errors = ErrorBook()

    def claim(self, kind: str, undo: Callable[[], object], inherited: bool = False) -> Claim:
        """Take possession of one of a `kind`. An inherited one passes to the mod's next version."""
        self.check_alive()
        if self.closing:
            raise HardpointError(f"{self.id} is stopping, so it can make no more {kind}.")
        if self.limits and self.counts[kind] >= self.limits.possessions:
            self.exceed(f"{self.limits.possessions:,} {kind}", "possessions")
        claim = Claim(self, kind, undo, inherited)
        self.claims[claim] = None
        self.counts[kind] += 1
        return claim

    def inherit(self, old: "Owner") -> None:
        for claim in [claim for claim in old.claims if claim.inherited]:
            del old.claims[claim]
            old.counts[claim.kind] -= 1
            claim.owner = self
            self.claims[claim] = None
            self.counts[claim.kind] += 1

    def check_alive(self) -> None:
        if not self.alive:
            raise self.breach or HardpointError(f"this version of {self.id} has stopped or been replaced.")

    def exceed(self, limit: str, setting: str) -> NoReturn:
        """Stop the mod. It stays stopped even if it catches what this raises."""
        if self.alive or self.breach is None:
            self.alive = False
            self.breach = LimitExceeded(
                f"{self.id} passed its limit of {limit}. Mend it and save it, "
                f"or raise host.mod_limits.{self.id}.{setting}.",
                limit,
            )
            if self._on_breach:
                self._on_breach(self)
        raise self.breach

    @contextmanager
    def spared(self) -> Iterator[None]:
        """A limit that is passed within this unwinds the running code, and the mod then lives on."""
        on_breach, self._on_breach = self._on_breach, None
        try:
            yield
        finally:
            self._on_breach = on_breach
            if self.breach:
                self.alive, self.breach = True, None

    def exceed_time(self) -> NoReturn:
        allowance = self.budget.allowance
        if self.budget.starting:
            self.exceed(f"{allowance:g} s of time to start", "start_seconds")
        self.exceed(f"{allowance * 1000:g} ms of time per frame", "frame_ms")
