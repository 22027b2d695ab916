"""Works out which mod ended or froze a host, from what that host left."""

import signal
from collections.abc import Mapping
from typing import Any, NamedTuple

from hardpoint.core.lifeline import OUT_OF_MEMORY, PLACE, RUNNING, Crash, Lifeline
from hardpoint.supervisor import system
from hardpoint.supervisor.stacks import Frame, Stacks

KILLED = Crash("was killed")


class KnownMod(NamedTuple):
    id: str
    allowed_seconds: float
    digest: int
    main: str
    files: list[str]


class Evidence(NamedTuple):
    shared: Lifeline
    facts: Mapping[str, Any]
    stacks: Stacks

    def mod(self, number: int) -> KnownMod | None:
        return KnownMod(*about) if (about := self.facts.get(f"mod {number}")) else None

    @property
    def running(self) -> KnownMod | None:
        return self.mod(self.shared.page[RUNNING])

    @property
    def frame_thread(self) -> int:
        return int(self.facts.get("frame_thread", [0])[0])

    def threads_of_mods(self) -> dict[int, list[Any]]:
        """Each with its id in the system, its mod, and the file and line that started it."""
        return {int(key.split()[1]): about for key, about in self.facts.items() if key.startswith("thread ")}


def of_death(evidence: Evidence, status: int, for_memory: bool) -> Crash:
    stacks, error = evidence.stacks, evidence.facts.get("error")
    starved = evidence.mod(evidence.shared.page[OUT_OF_MEMORY])
    if for_memory or error == "MemoryError" or (starved and not stacks.threads):
        return _crash(evidence, "ran the host out of memory", "ran out of memory", starved or evidence.running)
    if error:
        return Crash(f"ended with {error}")
    if status in system.KILLED and not stacks.threads:  # from outside, so the running mod is only a bystander
        return KILLED
    how = stacks.reason.partition(": ")[2].lower() or _in_words(status)
    return _of_thread(evidence, stacks.current, f"ended the host ({how})", f"ended ({how})")


def of_freeze(evidence: Evidence, seconds: float, busy: Mapping[int, float] | None) -> Crash:
    """`busy` is given if one thread kept all the others waiting: the processor time that each had meanwhile."""
    suspect, theirs = evidence.frame_thread, evidence.threads_of_mods()
    if busy is not None:
        ids = {about[0]: thread for thread, about in theirs.items()}
        if (busiest := max(busy, key=busy.__getitem__, default=0)) in ids and busy[busiest] > seconds / 10:
            suspect = ids[busiest]
        elif not evidence.running and len({about[1] for about in theirs.values()}) == 1:
            suspect = next(iter(theirs))
    return _of_thread(evidence, suspect, f"froze the host for {seconds:.0f} s", f"stood still for {seconds:.0f} s")


def _of_thread(evidence: Evidence, thread: int | None, by_mod: str, by_none: str) -> Crash:
    thread = evidence.frame_thread if thread is None else thread
    mods = [KnownMod(*about) for key, about in evidence.facts.items() if key.startswith("mod ")]
    _, owner, *started_at = evidence.threads_of_mods().get(thread, (0, None, None, None))
    mod = evidence.running if thread == evidence.frame_thread else next((m for m in mods if m.id == owner), None)
    mod = mod or next((each for each in mods if evidence.stacks.innermost(thread, each.files)), None)
    place = mod and (evidence.stacks.innermost(thread, mod.files) or (started_at[0] and tuple(started_at)))
    return _crash(evidence, by_mod + ", from one of its threads" * bool(owner), by_none, mod, place or None)


def _crash(evidence: Evidence, by_mod: str, by_none: str, mod: KnownMod | None, place: Frame | None = None) -> Crash:
    if mod is None:
        return Crash(by_none)
    line, _, file = bytes(evidence.shared.bytes[PLACE]).rstrip(b"\0").decode(errors="replace").partition(":")
    seen = (file, int(line)) if file in mod.files and line.isdigit() else (mod.main, None)
    at = place or seen
    return Crash(by_mod, mod.id, at[0], at[1], mod.digest)


def _in_words(status: int) -> str:
    return str(signal.strsignal(-status)).lower() if status < 0 else f"exit status {status}"
