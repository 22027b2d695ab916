"""The earliest time at which each milestone could happen, if all that the tables do not decide went its way."""

import math
from collections.abc import Callable, Iterable

from hardpoint_plugins.milestones.entries.actions import amounts, flags_changed_by
from hardpoint_plugins.milestones.entries.braces import action_sets
from hardpoint_plugins.milestones.entries.conditions import Part, as_text, bounds_in_words, leaves_of, repeats, root_of
from hardpoint_plugins.milestones.records import Entry


class EarliestTimes:
    def __init__(self, entries: Iterable[Entry], is_free: Callable[[str], bool]) -> None:
        """`is_free` says of a flag whether something else could give it any value."""
        self._entries = {entry.name: entry for entry in entries}
        self._roots = {name: root_of(entry) for name, entry in self._entries.items()}
        self._is_free = is_free
        self._changers: dict[str, dict[str, Entry]] = {}
        followers: dict[tuple[str, str], list[str]] = {}
        for name, entry in self._entries.items():
            for flag in flags_changed_by(entry):
                self._changers.setdefault(flag, {})[name] = entry
            for part in leaves_of(self._roots[name]):
                followers.setdefault((part.kind, part.name), []).append(name)
        self.earliest = dict.fromkeys(self._entries, math.inf)
        to_try = dict.fromkeys(reversed(self._entries))
        while to_try:
            name, _ = to_try.popitem()
            entry, root = self._entries[name], self._roots[name]
            if (time := max(entry.at or 0, self._earliest_of(root) if root else 0)) < self.earliest[name]:
                self.earliest[name] = time
                for named in (("after", name), *(("flag", flag) for flag in flags_changed_by(entry))):
                    to_try |= dict.fromkeys(followers.get(named, ()))

    def unreachable(self) -> set[str]:
        return {name for name, time in self.earliest.items() if time == math.inf}

    def obstacle(self, name: str, seen: tuple[str, ...] = ()) -> str:
        """For one that is unreachable."""
        part = self._roots[name]
        while part and part.parts:
            part = next(each for each in part.parts if self._earliest_of(each) == math.inf)
        assert part
        if part.kind == "after":
            further = "" if part.name in seen or len(seen) > 3 else f", and {self.obstacle(part.name, (*seen, name))}"
            return f"'{name}' waits for '{part.name}'{further}"
        needs = f"'{name}' needs the flag {part.name} to be {bounds_in_words(part.condition) or 'set'}"
        if stuck := [each for each in self._changers.get(part.name, ()) if self.earliest[each] == math.inf]:
            return f"{needs}, and '{stuck[0]}', which changes it, can never happen"
        values, (down, up) = self._settings_of(part.name), self._additions_to(part.name)
        if not (down or up):
            return f"{needs}, and it is only ever {' or '.join(map(as_text, sorted(values)))}"
        return f"{needs}, and it stays from {as_text(min(values) + down)} to {as_text(max(values) + up)}"

    def _earliest_of(self, part: Part) -> float:
        if part.parts:
            time = sorted(map(self._earliest_of, part.parts))[part.least - 1] if part.least else 0
        elif part.kind == "after":
            time = self.earliest.get(part.name, -math.inf) + (part.condition.seconds or 0)
        else:
            time = 0 if part.kind != "flag" or self._is_free(part.name) or self._could_admit(part) else math.inf
        return max(0, time) + (part.condition.for_seconds or 0)

    def _could_admit(self, part: Part) -> bool:
        when, (down, up) = part.condition, self._additions_to(part.name)
        ranges = [(value + down, value + up) for value in self._settings_of(part.name)]
        tries = [each for each in (when.at_least, when.equals) if each is not None]
        return any(
            part.admits(value)
            for low, high in ranges
            for value in (low, high, *tries)
            if low - 1e-9 <= value <= high + 1e-9
        )

    def _settings_of(self, flag: str) -> set[float]:
        sets = (amounts(actions.set_flag) for entry in self._reachable(flag) for actions, _ in action_sets(entry))
        return {0.0, *(each[flag] for each in sets if flag in each)}

    def _additions_to(self, flag: str) -> tuple[float, float]:
        """The most that it can go down, and up."""
        down = up = 0.0
        for entry in self._reachable(flag):
            own, *drawn = (amounts(actions.add_flag).get(flag, 0) for actions, _ in action_sets(entry))
            times = self._most_times(entry)
            least, most = own + min(drawn, default=0), own + max(drawn, default=0)
            down, up = down + (least * times if least < 0 else 0), up + (most * times if most > 0 else 0)
        return down, up

    def _most_times(self, entry: Entry, depth: int = 0) -> float:
        """One that only follows others happens no more often than they do."""
        most = entry.times or math.inf if repeats(entry) else 1
        leaves = leaves_of(self._roots[entry.name])
        if entry.again and depth < 4 and all(each.kind == "after" and each.name in self._entries for each in leaves):
            return min(most, sum(self._most_times(self._entries[each.name], depth + 1) for each in leaves))
        return most

    def _reachable(self, flag: str) -> list[Entry]:
        return [entry for name, entry in self._changers.get(flag, {}).items() if self.earliest[name] < math.inf]
