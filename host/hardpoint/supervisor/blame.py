"""Works out which mod ended or froze a host, from what that host left."""

import signal
from collections.abc import Mapping
from typing import Any, NamedTuple

from hardpoint.core.lifeline import OUT_OF_MEMORY, PLACE, RUNNING, Crash, Lifeline
from hardpoint.supervisor.stacks import FileAndLine, Stacks
from hardpoint.system import processes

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

    def mods(self) -> list[KnownMod]:
        return [KnownMod(*about) for key, about in self.facts.items() if key.startswith("mod ")]

    def mod_in(self, thread: int) -> KnownMod | None:
        return next((each for each in self.mods() if self.stacks.innermost(thread, each.files)), None)

    @property
    def running(self) -> KnownMod | None:
        return self.mod(self.shared.page[RUNNING])

    @property
    def frame_thread(self) -> int:
        return int(self.facts.get("frame_thread", [0])[0])

    def threads_of_mods(self) -> dict[int, list[Any]]:
        """Each with its id in the system, its mod and that version's digest, and the file and line that started it."""
        return {int(key.split()[1]): about for key, about in self.facts.items() if key.startswith("thread ")}


def of_death(evidence: Evidence, status: int, for_memory: bool) -> Crash:
    stacks, error = evidence.stacks, evidence.facts.get("error")
    if for_memory or error == "MemoryError":
        mod = evidence.running if for_memory else evidence.mod(evidence.shared.page[OUT_OF_MEMORY])
        is_python = mod and mod.files  # a Lua mod's memory is capped
        return _crash(evidence, "ran the host out of memory", "ran out of memory", mod if is_python else None)
    if error:
        return Crash(f"ended with {error}")
    if status in processes.KILLED and not stacks.threads:  # from outside, so the running mod is only a bystander
        return KILLED
    how = stacks.reason.partition(": ")[2].lower() or _in_words(status)
    owners = {about[1] for about in evidence.threads_of_mods().values()}
    if stacks.reason and stacks.current is None and owners - {evidence.running and evidence.running.id}:
        return Crash(f"ended ({how})")  # Python's dump broke off, and a guess could stop an innocent mod
    return _of_thread(evidence, stacks.current, f"ended the host ({how})", f"ended ({how})")


def of_freeze(evidence: Evidence, seconds: float, busy: Mapping[int, float] | None) -> Crash:
    """`busy` is given if one thread kept all the others waiting: the processor time that each had meanwhile."""
    suspect = evidence.frame_thread if busy is None else _holder_of_the_rest(evidence, busy, seconds)
    return _of_thread(evidence, suspect, f"froze the host for {seconds:.0f} s", f"stood still for {seconds:.0f} s")


def _holder_of_the_rest(evidence: Evidence, busy: Mapping[int, float], seconds: float) -> int:
    frames, theirs = evidence.frame_thread, evidence.threads_of_mods()
    busiest = max((id for id in busy if busy[id] > seconds / 10), key=busy.__getitem__, default=None)
    known = {about[0]: thread for thread, about in theirs.items()} | {
        evidence.facts.get("frame_thread", [0, 0])[1]: frames
    }
    if busiest in known:
        return int(known[busiest])
    if busiest is None and (evidence.running or len({about[1] for about in theirs.values()}) == 1):
        return frames if evidence.running else next(iter(theirs))
    strangers = evidence.stacks.threads.keys() - known.values()
    return next((each for each in strangers if evidence.mod_in(each)), 0)


def _of_thread(evidence: Evidence, thread: int | None, by_mod: str, by_none: str) -> Crash:
    thread, stacks = evidence.frame_thread if thread is None else thread, evidence.stacks
    _, owner, digest, *started_at = evidence.threads_of_mods().get(thread, (0, None, 0, None, None))
    mod = evidence.running if thread == evidence.frame_thread else None
    mod = mod or next((each._replace(digest=digest) for each in evidence.mods() if each.id == owner), None)
    mod = mod or evidence.mod_in(thread)
    place = mod and (stacks.innermost(thread, mod.files) or (started_at[0] and tuple(started_at)))
    where = "".join(f" at {file}:{line}" for file, line in stacks.threads.get(thread, [])[:1])
    by_mod += ", from one of its threads" * (thread != evidence.frame_thread)
    return _crash(evidence, by_mod, by_none + where, mod, place or None)


def _crash(
    evidence: Evidence, by_mod: str, by_none: str, mod: KnownMod | None, place: FileAndLine | None = None
) -> Crash:
    if mod is None:
        return Crash(by_none)
    line, _, file = bytes(evidence.shared.bytes[PLACE]).rstrip(b"\0").decode(errors="replace").partition(":")
    seen = (file, int(line)) if file in mod.files and line.isdigit() else (mod.main, None)
    at = place or seen
    return Crash(by_mod, mod.id, at[0], at[1], mod.digest)


def _in_words(status: int) -> str:
    return str(signal.strsignal(-status)).lower() if status < 0 else f"exit status {status}"
