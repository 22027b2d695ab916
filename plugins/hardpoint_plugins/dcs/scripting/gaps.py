"""Counts what would pass in silence in a run of scripts, and lists it at the end."""

from collections import Counter
from collections.abc import Callable

from hardpoint import PluginHandle

MOST_KINDS = 1000
MOST_ERRORS_LISTED = 20


class Gaps:
    def __init__(self, hp: PluginHandle, is_strict: Callable[[], bool]) -> None:
        self._hp = hp
        self._is_strict = is_strict
        self._uses: Counter[str] = Counter()
        self._lacked: Counter[str] = Counter()
        self._first_places: dict[str, str | None] = {}
        self._caught: Counter[str] = Counter()
        self._failed: set[str] = set()
        hp.on("stop", self._sum_up)

    def used(self, name: str, place: str | None) -> None:
        if name in self._uses or len(self._uses) < MOST_KINDS:
            self._uses[name] += 1
            self._first_places.setdefault(name, place)

    def lacked(self, name: str, place: str | None) -> None:
        self._lacked[name] += 1
        self._first_places.setdefault(name, place)

    def caught(self, error: str) -> None:
        """Repeats are only counted."""
        key = error if error in self._caught or len(self._caught) < MOST_KINDS else "other errors"
        self._caught[key] += 1
        text = f"{self._hp.caller()} caught and logged an error at mission time {self._hp.now():g} s: {error}"
        if self._is_strict():
            if key not in self._failed:
                self._failed.add(key)
                self._hp.report(text)
        elif self._caught[key] == 1:
            self._hp.warn(text)

    def _sum_up(self) -> None:
        if self._caught:
            advice = " To let the run pass all the same, set dcs.strict = false." if self._is_strict() else ""
            self._hp.warn(f"scripts caught and logged {self._caught.total():,} error(s).{advice}")
            for error, count in self._caught.most_common(MOST_ERRORS_LISTED):
                self._hp.warn(f"  {count:,} time(s): {error}")
        self._list(self._hp.warn, "scripts called what the game has and Hardpoint lacks", self._lacked)
        self._list(self._hp.log, "only recorded, not simulated", self._uses)

    def _list(self, say: Callable[[str], None], heading: str, counts: Counter[str]) -> None:
        if counts:
            say(f"{heading}: {', '.join(sorted(counts))}.")
        for name, count in counts.most_common():
            place = self._first_places[name]
            say(f"  {name}: {count:,} time(s)" + (f", first at {place}" if place else ""))
