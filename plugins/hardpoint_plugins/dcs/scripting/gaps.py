"""Counts what would pass in silence in a run of scripts, and lists it at the end. It is part of `_dcs_scripts`."""

from collections import Counter
from collections.abc import Callable

from hardpoint import PluginHandle
from hardpoint_plugins.world import Name

MAX_NAMES = 100_000
MOST_KINDS = 1000
MOST_ERRORS_LISTED = 20


class Gaps:
    def __init__(self, hp: PluginHandle, is_strict: Callable[[], bool]) -> None:
        self._hp = hp
        self._is_strict = is_strict
        self._declared: set[str] = set()
        self._errors: Counter[str] = Counter()
        self._uses: Counter[str] = Counter()
        self._lacked: Counter[str] = Counter()
        self._first_places: dict[str, str | None] = {}
        self._caught: Counter[str] = Counter()
        self._failed: set[str] = set()
        hp.on("stop", self._sum_up)

    def script_error(self, text: str) -> None:
        """Show and count an `env.error`. Repeats are only counted."""
        key = text if len(self._errors) < MOST_KINDS else ""
        self._errors[key] += 1
        if self._errors[key] == 1:
            self._hp.warn(f"{self._hp.caller()} called env.error at mission time {self._hp.now():g} s: {text}")

    def declare_recorded(self, name: Name) -> None:
        """Say that a function is only recorded."""
        if len(self._declared) < MAX_NAMES:
            self._declared.add(name)

    def recorded(self) -> tuple[str, ...]:
        """The functions that are only recorded."""
        return tuple(sorted(self._declared))

    def note_recorded(self, name: Name, place: str | None = None) -> None:
        """Say that such a function was used."""
        if name in self._uses or len(self._uses) < MOST_KINDS:
            self._uses[name] += 1
            self._first_places.setdefault(name, place)

    def note_lacking(self, name: Name, place: str | None = None) -> None:
        """Say that a script failed for want of one of the game's functions."""
        self._lacked[name] += 1
        self._first_places.setdefault(name, place)

    def caught_error(self, error: str) -> None:
        """Say that a script caught this error, and logged it. Repeats are only counted."""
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
        if self._errors:
            self._hp.warn(f"scripts called env.error {self._errors.total():,} time(s).")

    def _list(self, say: Callable[[str], None], heading: str, counts: Counter[str]) -> None:
        if counts:
            say(f"{heading}: {', '.join(sorted(counts))}.")
        for name, count in counts.most_common():
            place = self._first_places[name]
            say(f"  {name}: {count:,} time(s)" + (f", first at {place}" if place else ""))
