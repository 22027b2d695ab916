"""Runs a line from the admin's prompt in a mod's Lua state. A limit cuts the line off, and spares the mod."""

import contextlib
from time import thread_time

from hardpoint.core.errors import HardpointError, LimitExceeded
from hardpoint.core.kernel import Kernel
from hardpoint.core.ownership import Claim, Owner
from hardpoint.runtimes.lua.state import LuaState
from hardpoint.runtimes.protocol import PROMPT

CUT_OFF = "host.prompt of "
MOST_LEFT_BEHIND = 100
"""Of each kind of possession. A line that is cut off with more has made them in its runaway loop."""


class _Timekeeper:
    """Counts a line's calls to the host, so that a replay can cut it off after the same call at any speed."""

    def __init__(self, owner: Owner, replaying: bool, recorded_calls: int | None) -> None:
        assert owner.limits
        self.calls = 0
        self._owner, self._limits, self._began = owner, owner.limits, thread_time()
        self._replaying, self._recorded_calls = replaying, recorded_calls

    def __call__(self, calling: bool) -> None:
        at_recorded_cut = self.calls == self._recorded_calls
        patient = self._replaying and not at_recorded_cut
        seconds = self._limits.start_seconds if patient else self._limits.frame_ms / 1000
        if (calling and at_recorded_cut) or thread_time() - self._began > seconds:
            self._owner.exceed(f"{self._limits.frame_ms:g} ms of time", "frame_ms")
        self.calls += calling


def run_line(kernel: Kernel, owner: Owner, state: LuaState, code: str) -> str:
    door, name = kernel.door, CUT_OFF + owner.id
    replaying = door.playback is not None and not door.playback.at_prompt
    recorded_calls = door.ask(name, int | None, lambda: None, None) if replaying else None
    keeper = _Timekeeper(owner, replaying, recorded_calls)
    claims, memory = set(owner.claims), state.memory_used()
    cut_after: int | None = None
    state.trusted(b"remember_variables")
    try:
        return _spared(kernel, owner, state, keeper, code)
    except LimitExceeded as breach:
        cut_after = keeper.calls
        outcome = _cancel_flood(owner, claims) + _free_memory(owner, state, memory)
        outcome += f"{owner.id} runs on." if owner.alive else f"{owner.id} is stopped, as that memory cannot be freed."
        raise HardpointError(f"this code was cut off at the limit of {breach.limit}. {outcome}") from None
    finally:
        state.trusted(b"forget_variables")
        if not door.playback:
            door.ask(name, int | None, lambda: cut_after, None)


def _evaluate(state: LuaState, code: str) -> str:
    state.send((code,))
    return str(state.ask(b"evaluate"))


def _spared(kernel: Kernel, owner: Owner, state: LuaState, keeper: _Timekeeper, code: str) -> str:
    state.timekeeper = keeper
    try:
        with owner.spared(), owner.budget.set_aside():
            return str(kernel.runner.call(owner, _evaluate, (state, code)))
    finally:
        state.timekeeper = None


def _cancel_flood(owner: Owner, before: set[Claim]) -> str:
    made: dict[str, list[Claim]] = {}
    for claim in owner.claims:
        if claim not in before:
            made.setdefault(claim.kind, []).append(claim)
    floods = {kind: claims for kind, claims in made.items() if len(claims) > MOST_LEFT_BEHIND}
    for claims in floods.values():
        for claim in reversed(claims):
            claim.cancel()
    return "".join(f"Its {len(claims):,} {kind} are cancelled. " for kind, claims in floods.items())


def _free_memory(owner: Owner, state: LuaState, before: int) -> str:
    """Or the mod would pass its limit a moment later, and take the blame."""
    assert owner.limits
    limit = owner.limits.memory_mib * 2**20

    def holds_over(most: float) -> bool:
        if state.memory_used() > most:
            state.trusted(b"collect")
        return state.memory_used() > most

    if not holds_over(min(limit, before + limit / 8)):
        return ""
    state.trusted(b"restore_variables")
    state.trusted(b"collect")
    with contextlib.suppress(LimitExceeded):
        # A collection can leave a mod that was filled to its limit just under it.
        state.check_memory(exhausted=holds_over(max(limit * 7 / 8, before + limit / 8)))
    if owner.breach:
        owner.breach.place = PROMPT
        owner.breach.problem = f"code at the Lua prompt filled {owner.id}'s memory. Reload the mod."
    return "The globals and fields of hp.state that it set are put back. "
