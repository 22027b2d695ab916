"""What the commander decides about a milestone's time: its draws, and the values in its braces."""

import random
from collections.abc import Callable

from hardpoint_plugins.milestones.entries.actions import amounts
from hardpoint_plugins.milestones.entries.braces import FLAG, action_sets, flags_named_in
from hardpoint_plugins.milestones.history import NO_LUCK, Occurrence
from hardpoint_plugins.milestones.records import Actions, Entry


def needs_deciding(entry: Entry) -> bool:
    """If not, a timed milestone is the same on every peer with no word from the commander."""
    return entry.chance < 1 or bool(entry.one_of or flags_named_in(entry))


def decide(entry: Entry, occurrence: Occurrence, seed: str, flag: Callable[[str], float]) -> None:
    """A draw rests on no earlier one, so both halves of a split network make the same."""
    if entry.chance < 1 or entry.one_of:
        dice = random.Random(f"{seed} {entry.name} {occurrence.n}")
        choice = 1 + int(dice.random() * len(entry.one_of)) if entry.one_of else 0
        occurrence.draw = choice if dice.random() < entry.chance else NO_LUCK
    drawn = drawn_actions(entry, occurrence)
    for name in [name for actions in drawn for name in flags_named_in(actions)]:
        value = flag(name)
        for actions in drawn:
            value = amounts(actions.set_flag).get(name, value) + amounts(actions.add_flag).get(name, 0)
        occurrence.fields[FLAG + name] = value


def drawn_actions(entry: Entry, occurrence: Occurrence) -> list[Actions]:
    if occurrence.draw == NO_LUCK:
        return []
    return [actions for index, (actions, _) in enumerate(action_sets(entry)) if index in (0, occurrence.draw)]
