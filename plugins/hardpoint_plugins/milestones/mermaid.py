"""The story as a graph, in Mermaid's language."""

import re
from collections.abc import Iterator, Sequence

from hardpoint_plugins.milestones.braces import action_sets
from hardpoint_plugins.milestones.conditions import Part, in_words, leaves_of, root_of, waits_for
from hardpoint_plugins.milestones.earliest_times import flags_changed_by
from hardpoint_plugins.milestones.needs import amounts, listed, spawns_of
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


def mermaid(entries: Sequence[Entry]) -> Iterator[str]:
    ids = {entry.name: f"m{index}" for index, entry in enumerate(entries, 1)}
    yield "flowchart TD"
    for entry in entries:
        outcomes = dict.fromkeys(actions.outcome for actions, _ in action_sets(entry) if actions.outcome)
        notes = [
            waits_for(entry) or f"at {entry.at or 0:g} s",
            entry.times and f"up to {entry.times} times",
            entry.chance < 1 and f"chance {entry.chance:g}",
            entry.one_of and f"one of {len(entry.one_of)}",
            outcomes and f"ends: {' or '.join(outcomes)}",
        ]
        label = "<br>".join([f"<b>{_escaped(entry.name)}</b>", *(_escaped(str(each)) for each in notes if each)])
        yield f"  {ids[entry.name]}" + (f'(["{label}"])' if outcomes else f'["{label}"]')
    for cause, entry, part in links(entries):
        label = (
            f"{part.condition.seconds:g} s"
            if part.condition.seconds
            else ""
            if part.kind == "after"
            else in_words(part.when)
        )
        label = f"not {label}".strip() if part.negated else label
        arrow = ("-.->" if part.negated else "-->") + f'|"{_escaped(label)}"|' * bool(label)
        yield f"  {ids[cause.name]} {arrow} {ids[entry.name]}"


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


def _escaped(text: str) -> str:
    """Mermaid would read quotes, tags and Markdown in a name. It takes even an escaped $$ for a formula."""
    text = text.replace("$", "$\N{ZERO WIDTH SPACE}")
    return re.sub(r"[^\w ,.()=':]|\b_|_\b|:(?! )", lambda found: f"#{ord(found[0])};", text)
