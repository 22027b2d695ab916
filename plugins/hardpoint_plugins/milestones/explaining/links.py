"""Which milestone may lead to which."""

from collections.abc import Iterator, Sequence

from hardpoint_plugins.milestones.entries.actions import amounts, flags_changed_by, listed, spawns_of
from hardpoint_plugins.milestones.entries.braces import action_sets
from hardpoint_plugins.milestones.entries.conditions import Part, leaves_of, root_of
from hardpoint_plugins.milestones.records import Entry


def links(entries: Sequence[Entry]) -> Iterator[tuple[Entry, Entry, Part]]:
    """From each milestone to those that wait for it, or on a flag or a unit that it changes."""
    causes: dict[tuple[str, str], list[Entry]] = {}
    for entry in (each for each in entries if not each.outcome or each.chance < 1):
        for named in dict.fromkeys(_touched_by(entry)):
            causes.setdefault(named, []).append(entry)
    for entry in entries:
        for part in leaves_of(root_of(entry)):
            named = ("unit_dead", part.condition.unit) if part.condition.unit else (part.kind, part.name)
            yield from ((cause, entry, part) for cause in causes.get(named, ()) if _could_turn(cause, part))


def _could_turn(cause: Entry, part: Part) -> bool:
    """Setting the lives to 3 does not lead to the milestone that waits for none."""
    changes = [(amounts(each.set_flag), amounts(each.add_flag)) for each, _ in action_sets(cause)]
    is_met = any(part.name in adds or (part.name in sets and part.admits(sets[part.name])) for sets, adds in changes)
    return part.kind != "flag" or part.negated or is_met


def _touched_by(entry: Entry) -> Iterator[tuple[str, str]]:
    yield "after", entry.name
    yield from (("flag", flag) for flag in flags_changed_by(entry))
    for spec in spawns_of(entry):
        yield from (("unit_dead", spec.name), ("group_dead", spec.group or spec.name))
    for actions, _ in action_sets(entry):
        yield from (("group_dead", name) for name in (*listed(actions.activate), *listed(actions.remove)))
        yield from (("unit_dead", name) for name in (*listed(actions.remove), *actions.route))
