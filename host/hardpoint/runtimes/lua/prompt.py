"""Runs a line from the admin's prompt in a mod's Lua state. A limit cuts the line off, and spares the mod."""

import contextlib
import re
from time import thread_time

from hardpoint.core.errors import HardpointError, LimitExceeded, ScriptError
from hardpoint.core.kernel import Kernel
from hardpoint.core.ownership import Claim, Owner
from hardpoint.mission.text import typing_hint
from hardpoint.runtimes.lua.state import LuaState
from hardpoint.runtimes.protocol import PROMPT

CUT_OFF = "host.prompt of "
TAKES_BLAME = "host.prompt takes the blame"
"""Older journals lack this entry. In their runs, the mod's file was blamed for code from the prompt."""
MOST_LEFT_BEHIND = 100
"""Of each kind of possession. A line that is cut off with more has made them in its runaway loop."""
_STRAY_BYTE = re.compile(r"(?<=near ')(\\x[89a-f].|<\\[12]\d\d>)(?='$)")
_TEXT_OR_STRAY = re.compile(r"""["](?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\[\[.*?\]\]|([^\0-\x7f])""")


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
    watching = door.playback is not None and door.playback.at_prompt
    replaying = door.playback is not None and not watching
    takes_blame = watching or door.ask(TAKES_BLAME, bool, lambda: True, False)
    if not watching:
        owner.errors.forget_lines_of(PROMPT.file)  # this code has a line 1 too
    recorded_calls = door.ask(name, int | None, lambda: None, None) if replaying else None
    keeper = _Timekeeper(owner, replaying, recorded_calls)
    claims, memory = set(owner.claims), state.memory_used()
    cut_after: int | None = None
    state.trusted(b"remember_variables")
    try:
        return _spared(kernel, owner, state, keeper, code, takes_blame)
    except ScriptError as error:
        raise _explained(error, code) from None
    except LimitExceeded as breach:
        cut_after = keeper.calls
        outcome = _cancel_flood(owner, claims) + _free_memory(owner, state, memory)
        outcome += f"{owner.id} runs on." if owner.alive else f"{owner.id} is stopped, as that memory cannot be freed."
        raise HardpointError(f"this code was cut off at the limit of {breach.limit}. {outcome}") from None
    finally:
        state.trusted(b"forget_variables")
        if not door.playback:
            door.ask(name, int | None, lambda: cut_after, None)


def _explained(error: ScriptError, code: str) -> ScriptError:
    """Lua names only the first byte of a stray character."""
    found = re.match(r"prompt:(\d+): ", problem := str(error))
    line = "".join(code.split("\n")[int(found[1]) - 1 :][:1]) if found else ""
    if _STRAY_BYTE.search(problem) and (stray := "".join(_TEXT_OR_STRAY.findall(line))[:1]):
        hint = typing_hint(stray, 1) or " Lua takes this character only within quotes."
        return ScriptError(f"{_STRAY_BYTE.sub(stray, problem)}.{hint}")
    if "unfinished string" in problem and (hint := typing_hint(line, 1)):
        return ScriptError(f"{problem}.{hint}")
    if re.search(r"near '?<eof>'?$", problem):
        return ScriptError(f"{problem}. The code ends too soon; type the rest of it.")
    return error


def _evaluate(state: LuaState, code: str, takes_blame: bool) -> str:
    state.send((code, takes_blame))
    return str(state.ask(b"evaluate"))


def _spared(kernel: Kernel, owner: Owner, state: LuaState, keeper: _Timekeeper, code: str, takes_blame: bool) -> str:
    state.timekeeper = keeper
    try:
        with owner.spared(), owner.budget.set_aside():
            return str(kernel.runner.call(owner, _evaluate, (state, code, takes_blame)))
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
