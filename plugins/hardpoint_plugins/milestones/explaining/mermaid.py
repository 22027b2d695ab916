"""The story as a graph, in Mermaid's language."""

import re
from collections.abc import Iterator, Sequence

from hardpoint_plugins.milestones.entries.braces import action_sets
from hardpoint_plugins.milestones.entries.conditions import in_words, waits_for
from hardpoint_plugins.milestones.explaining.links import links
from hardpoint_plugins.milestones.records import Entry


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
        label = "" if part.kind == "after" else in_words(part.when)
        label = f"{part.condition.seconds:g} s" if part.condition.seconds else label
        label = f"not {label}".strip() if part.negated else label
        arrow = ("-.->" if part.negated else "-->") + f'|"{_escaped(label)}"|' * bool(label)
        yield f"  {ids[cause.name]} {arrow} {ids[entry.name]}"


def _escaped(text: str) -> str:
    """Mermaid would read quotes, tags and Markdown in a name. It takes even an escaped $$ for a formula."""
    text = text.replace("$", "$\N{ZERO WIDTH SPACE}")
    return re.sub(r"[^\w ,.()=':]|\b_|_\b|:(?! )", lambda found: f"#{ord(found[0])};", text)
