"""Why a replay may have parted from its record."""

import re
from collections.abc import Iterable, Iterator

from hardpoint.core.errors import Place
from hardpoint.journal.comparison import Difference
from hardpoint.journal.records import Header, hash_of_text
from hardpoint.mods.draft import Draft, language_of

MOST_NAMED = 5
_ADDRESS = re.compile(r"(table|function|thread): (0x)?[0-9A-Fa-f]{8}| at 0x[0-9A-Fa-f]{8}")
_HIDDEN = re.compile("[xX]{4}")
_UNRECORDED = {
    r"\b(threading|concurrent|asyncio|multiprocessing)\b": "starts its own threads or tasks; use hp.background",
    r"\b(socket|requests|httpx|aiohttp|urllib\.request|subprocess)\b": "reaches outside the host; use the http service",
    r"(?<![\w.])open\(|\.read_(text|bytes)\(|\b(sqlite3|listdir|environ|getenv)\b": "reads files or the environment, "
    "which a journal holds only if it is done in hp.background",
    r"\bsecrets\.|\b(urandom|SystemRandom)\b|\b(np|numpy)\.random\.(?!default_rng)": "draws random numbers that no "
    "seed decides; use the random module",
    r"(?<![\w.])id\(|\bgetpid\b": "uses a number that differs in each process",
    r"\bRandom\(None": "asks for random numbers that no seed decides; leave out the None",
    r"\b(astimezone|fromtimestamp|mktime)\b|\.timestamp\(": "may use this machine's time zone; give it one",
    r"\b(frozen)?set\(|\{\(": "uses a set, whose order varies if it holds objects or None",
}


class Causes:
    def __init__(self, header: Header) -> None:
        self._header = header
        self._seen: dict[tuple[str, Place | None, str], None] = {}

    def note(self, mod: str, place: Place | None, what: str) -> None:
        """Something that a mod has just done, and that may go another way each time."""
        self._seen[mod, place, what] = None

    def of(self, difference: Difference, running: Iterable[Draft]) -> list[str]:
        """The likeliest first: those in the mod whose event differs."""
        lines, python = " ".join(difference.recorded[:1] + difference.replayed[:1]), False
        found = list(reversed(self._seen))
        for draft in running:
            python |= draft.language == "python"
            found += ((draft.manifest.id, *each) for each in _unrecorded_in(draft))
            hidden = (key for key, value in draft.settings.items() if _HIDDEN.search(str(value)))
            found += ((draft.manifest.id, None, f"may use a part of `{key}`, which is hidden") for key in hidden)
        found.sort(key=lambda each: f'"source": "{each[0]}"' not in lines)
        causes = [f"{mod} {what}" + (f", at {place}." if place else ".") for mod, place, what in found[:MOST_NAMED]]
        if _ADDRESS.search(lines):
            causes.insert(0, "The event holds an object's address in memory, which differs in each run.")
        if python and self._header.text_hash != hash_of_text():
            causes.append(
                "Python orders a set in another way here than in the run. The hardpoint command keeps the order the "
                "same; any other program, such as pytest, needs PYTHONHASHSEED=0 in its environment."
            )
        if self._header.follows:
            causes.append("It follows a full journal, so mods start as after a reload, with only their hp.state.")
        if self._header.events is None:
            causes.append("It was recorded by Hardpoint 0.2, and the changelog lists what has been corrected since.")
        return causes or [
            "A mod changed a secret or used a part of one, or kept objects in a set; or a program that embeds the host "
            "made calls, which are not recorded."
        ]


def _unrecorded_in(draft: Draft) -> Iterator[tuple[Place, str]]:
    for name, text in draft.sources.items():
        for pattern, what in _UNRECORDED.items() if language_of(name) == "python" else ():
            if found := re.search(pattern, text):
                yield Place(draft.shown[name], text.count("\n", 0, found.start()) + 1), what
