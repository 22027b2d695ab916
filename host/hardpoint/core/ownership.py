"""Everything has an owner, and goes when its owner goes."""

from collections import Counter
from collections.abc import Callable
from typing import NoReturn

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
        "_events_frame", "_events_sent", "_on_breach", "alive", "allowance", "breach", "callback_givers",
        "calls_in", "claims",
        "closing", "counts", "errors", "files", "frame", "id", "limits", "rank", "seconds", "spent", "starting",
    )  # fmt: skip

    def __init__(
        self, id: str, limits: Limits | None = None, on_breach: Callable[["Owner"], None] | None = None
    ) -> None:
        self.id = id
        self.limits = limits
        self.rank = 0
        """Its place in the load order."""
        self.alive = True
        self.closing = False
        self.claims: dict[Claim, None] = {}
        self.counts: Counter[str] = Counter()
        self.breach: LimitExceeded | None = None
        self._on_breach = on_breach
        self.files: dict[str, str] = {}
        """Its Python source, by the file name that tracebacks give."""
        self.errors: Counter[object] = Counter()
        self.callback_givers: set[str] = set()

        self.starting = False
        self.allowance = limits.frame_ms / 1000 if limits else 0.0
        self.seconds = 0.0
        """All the time that it has used."""
        self.calls_in = 0
        self.frame, self.spent = -1, 0.0
        self._events_frame, self._events_sent = -1, 0

    def set_starting(self, starting: bool) -> None:
        self.starting, self.frame = starting, -1
        if self.limits:
            self.allowance = self.limits.start_seconds if starting else self.limits.frame_ms / 1000

    def spend(self, frame: int, seconds: float) -> float:
        """The total for this frame. It starts afresh on first use, so that idle mods cost nothing."""
        self.spent = self.spent + seconds if frame == self.frame else seconds
        self.frame = frame
        return self.spent

    def count_event(self, frame: int) -> None:
        self._events_sent = self._events_sent + 1 if frame == self._events_frame else 1
        self._events_frame = frame
        if self.limits and self._events_sent > self.limits.events_per_frame:
            self.exceed(f"{self.limits.events_per_frame:,} events per frame", "events_per_frame")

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
                f"or raise host.mod_limits.{self.id}.{setting}."
            )
            if self._on_breach:
                self._on_breach(self)
        raise self.breach

    def exceed_time(self) -> NoReturn:
        if self.starting:
            self.exceed(f"{self.allowance:g} s of time to start", "start_seconds")
        self.exceed(f"{self.allowance * 1000:g} ms of time per frame", "frame_ms")
