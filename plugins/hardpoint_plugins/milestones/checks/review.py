"""What `hardpoint check` finds by reading all the tables together: things that a run would only wait for."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from hardpoint import Check, PluginHandle, nearest_name, suggest
from hardpoint_plugins.milestones.checks.earliest_times import EarliestTimes
from hardpoint_plugins.milestones.checks.names import InBraces, Known
from hardpoint_plugins.milestones.entries.actions import flags_changed_by
from hardpoint_plugins.milestones.entries.braces import FLAG, action_sets, flags_named_in, named_in
from hardpoint_plugins.milestones.entries.conditions import Path, leaves_of, repeats, root_of
from hardpoint_plugins.milestones.records import Entry
from hardpoint_plugins.milestones.timeline import MISSION, Timeline
from hardpoint_plugins.world import WorldAccess

_NAMING_FIELDS = {"zone": "zone", "unit": "unit", "by": "unit", "group": "group"}


class _Finding(NamedTuple):
    entry: Entry
    path: Path
    problem: str
    is_sure: bool


class Review:
    def __init__(self, hp: PluginHandle, access: WorldAccess, timeline: Timeline, check: Check, known: Known) -> None:
        self._known, self._knows_all_names = known, access.knows_all_names
        self._hp, self._timeline, self._check = hp, timeline, check
        self._entries = timeline.in_order()
        self._set_by_mods = check.names_given_to("set_flag") | access.flags.keys()
        self._set = self._set_by_mods | {flag for entry in self._entries for flag in flags_changed_by(entry)}
        self._sent = check.names_given_to("emit")
        self._mod_could = "a mod" if check.has_mods else ""
        self._could_set = " or ".join(filter(None, [self._mod_could, "the game" * access.has_own_flags]))
        self._could_send = " or ".join(filter(None, [self._mod_could, "the game" * (not access.knows_all_names)]))

    def report(self, has_faults: bool) -> None:
        findings = [*self._unset_flags(), *self._unsent_events()]
        if not (has_faults or self._check.lost_words):  # or these could follow from another mistake
            findings += [
                *self._odd_followers(),
                *self._unknown_names(),
                *self._unknown_fields(),
                *self._unreachable_endings(),
            ]
        for entry, path, problem, is_sure in findings:
            owner, table = next(pair for pair in self._timeline.tables.items() if any(e is entry for e in pair[1]))
            if owner == MISSION:
                index = next(index for index, each in enumerate(table) if each is entry)
                place = self._hp.setting_error("", "entries", index, *path).place
            else:
                place = self._check.place_of(owner, entry.name)
            self._check.add(problem, place, "error" if is_sure else "warning")

    def _unset_flags(self) -> Iterator[_Finding]:
        """Each once, at its first use. A condition that holds at 0 blocks nothing, so that is only a warning."""
        found: dict[str, _Finding] = {}
        for entry in self._entries:
            parts = (part for part in leaves_of(root_of(entry)) if part.kind == "flag")
            uses = [(p.name, ("when", *p.path, "flag"), "waits on", p.admits(0) == p.negated) for p in parts]
            for actions, path in action_sets(entry):
                keys = {name.removeprefix(FLAG): key for name, key in named_in(actions)}
                uses += [(flag, (*path, keys[flag]), "shows", True) for flag in flags_named_in(actions)]
            for flag, path, verb, blocks in uses:
                if flag not in self._set and flag not in self._check.lost_words and flag not in found:
                    problem = f"'{entry.name}' {verb} the flag '{flag}', which {self._nothing('set', self._could_set)}."
                    advice = suggest(flag, self._set) if self._set else f'Give a milestone set_flag = "{flag}".'
                    found[flag] = _Finding(entry, path, f"{problem} {advice}", blocks and not self._could_set)
        return iter(found.values())

    def _unsent_events(self) -> Iterator[_Finding]:
        seen = set(self._sent)
        for entry in self._entries:
            for part in leaves_of(root_of(entry)):
                if (
                    part.kind == "event"
                    and "." in part.name
                    and not self._hp.event_kind(part.name)
                    and part.name not in seen
                ):
                    seen.add(part.name)
                    unsent = self._nothing("send", self._could_send)
                    problem = f"'{entry.name}' waits for the event '{part.name}', which {unsent}."
                    advice = suggest(part.name, self._sent) if self._sent else "Add the mod that sends it."
                    yield _Finding(entry, ("when", *part.path, "event"), f"{problem} {advice}", not self._could_send)

    def _odd_followers(self) -> Iterator[_Finding]:
        entries = {entry.name: entry for entry in self._entries}
        for entry in self._entries:
            for part in (each for each in leaves_of(root_of(entry)) if not each.negated):
                before, path = entries.get(part.name) if part.kind == "after" else None, ("when", *part.path)
                if before and before.chance < 1:
                    problem = f"'{entry.name}' follows '{before.name}' even when its chance fails."
                    advice = f"To follow only its luck, give '{before.name}' a set_flag, and wait for that flag."
                    yield _Finding(entry, path, f"{problem} {advice}", False)
                elif (before and before.outcome) or (part.kind, part.name) == ("event", "mission_ended"):
                    problem = f"'{entry.name}' cannot be reached by waiting for '{part.name}', which ends the story."
                    yield _Finding(entry, path, f"{problem} Give the `outcome` to the last milestone.", not part.path)

    def _unknown_names(self) -> Iterator[_Finding]:
        """In a `where`. It refuses no table, since a mod may bring the name in later."""
        for entry in self._entries:
            for part in (each for each in leaves_of(root_of(entry)) if "." not in each.name):
                kinds = {"name": "milestone"} if part.name == "milestone_reached" else _NAMING_FIELDS
                for field, name in (part.condition.where or {}).items():
                    kind = kinds.get(field) if self._knows_all_names or field == "name" else None
                    if kind and not self._known.has(kind, str(name)):
                        advice = suggest(str(name), self._known.as_written(kind))
                        problem = f"'{entry.name}' waits on '{name}', which is no {kind}. {advice}"
                        yield _Finding(entry, ("when", *part.path, "where", field), problem, not self._mod_could)

    def _unknown_fields(self) -> Iterator[_Finding]:
        """Braces that name nothing stay as they are, so they count only if they look like a slip."""
        for entry in self._entries:
            known = InBraces(self._hp, entry)
            choices = known.names | {FLAG + flag for flag in self._set}
            for actions, path in action_sets(entry):
                for name, key in dict.fromkeys(named_in(actions)):
                    if name in known or not re.fullmatch(r" *[\w.]+ *", name):
                        continue
                    nearest = FLAG + name if name in self._set else nearest_name(name.strip(), choices)
                    lacks = f"{' and '.join(known.events)} lacks" if known.events else "names nothing here"
                    advice = (
                        f"Did you mean {{{nearest}}}?"
                        if nearest
                        else f"Choose from: {', '.join(sorted(choices)[:20])}."
                    )
                    if known.events or nearest or name in ("unit", "player"):
                        problem = f"the {key} of '{entry.name}' has {{{name}}}, which {lacks}. {advice}"
                        yield _Finding(entry, (*path, key), problem, bool(known.events and (nearest or repeats(entry))))

    def _unreachable_endings(self) -> Iterator[_Finding]:
        times = EarliestTimes(self._entries, lambda flag: flag in self._set_by_mods or flag not in self._set)
        timed = [e for e in self._entries if e.outcome and e.when is None and e.chance == 1]
        last = min(timed, key=lambda entry: entry.at or 0, default=None)
        for entry in self._entries:
            if entry is last or not any(actions.outcome for actions, _ in action_sets(entry)):
                continue
            earliest, problem = times.earliest[entry.name], f"the ending '{entry.name}' cannot be reached"
            if earliest == math.inf:
                unless = f", unless {self._could_set} changes that flag" * bool(self._could_set)
                yield _Finding(entry, ("when",), f"{problem}: {times.obstacle(entry.name)}{unless}.", not unless)
            elif last and earliest >= (last.at or 0):
                problem += (
                    f": '{last.name}' ends the story at {last.at or 0:g} s, and this cannot come before {earliest:g} s."
                )
                yield _Finding(entry, ("when" if entry.when else "at",), problem, True)

    def _nothing(self, verb: str, might: str) -> str:
        return f"nothing is seen to {verb}, though {might} might" if might else f"nothing {verb}s"
