"""How long a journal is, and its notable moments, read without playing it."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from hardpoint.core.errors import Place
from hardpoint.core.records import Record
from hardpoint.journal.reader import Reader
from hardpoint.journal.steps import DAMAGE, damaged, steps_in

MOST_OF_EACH_KIND = 1_000
MOST_OF_ONE_MILESTONE = 10
"""Or one that repeats would leave no room for the rest."""
_MARKED = {"mod_failed": ("failure", "message"), "mod_reloaded": ("reload", "mod")}
_MARKED |= {"milestone_reached": ("milestone", "name")}
_SIGNS = tuple(f'"event": "{event}"'.encode() for event in _MARKED)


class Mark(Record, frozen=True):
    t: float
    kind: str
    text: str
    """A failure's message, a reloaded mod's id or a milestone's name."""


class Outline(Record, frozen=True):
    seconds: float
    marks: list[Mark]
    crash: str | None
    """What ended the run, if it was a crash."""


def outline_of(journal: Path) -> Outline:
    reader, seconds, marks, counts = Reader(journal), 0.0, [], Counter[object]()
    try:
        for step, times in steps_in(reader):
            seconds += times * max(step.dt, 0)
            for line in step.events:
                if any(sign in line for sign in _SIGNS) and (mark := _mark(json.loads(line))):
                    is_repeat = mark.kind == "milestone" and counts[mark.kind, mark.text] >= MOST_OF_ONE_MILESTONE
                    if counts[mark.kind] < MOST_OF_EACH_KIND and not is_repeat:
                        counts.update([mark.kind, (mark.kind, mark.text)])
                        marks.append(mark)
    except DAMAGE as error:
        raise damaged(reader, error) from None
    crash = reader.crash
    where = f"{Place(crash.file, crash.line)}: " if crash and crash.file else ""
    return Outline(round(seconds, 4), marks, crash and f"{where}{crash.mod or 'the host'} {crash.what}.")


def _mark(event: dict[str, Any]) -> Mark | None:
    kind, field = _MARKED.get(event["event"], ("", ""))
    return Mark(float(event["t"]), kind, str(event["data"][field])) if kind else None
