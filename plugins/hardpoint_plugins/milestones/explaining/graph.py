"""The story as a graph, for the console to draw."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

import msgspec

from hardpoint import first_few
from hardpoint_plugins.milestones.entries.actions import amounts, flags_changed_by, listed
from hardpoint_plugins.milestones.entries.braces import action_sets
from hardpoint_plugins.milestones.entries.conditions import leaves_of, root_of
from hardpoint_plugins.milestones.explaining.links import links
from hardpoint_plugins.milestones.explaining.why import Why
from hardpoint_plugins.milestones.records import Actions, Entry, WhyPart
from hardpoint_plugins.milestones.timeline import Timeline

MOST_NAMES = 8


class StoryNode(msgspec.Struct):
    kind: Literal["milestone", "shared"]
    """A `shared` one is a flag or a unit that several milestones change, and several wait on."""
    name: str
    does: list[str] = []
    is_timed: bool = False
    """Reaching it early moves mission time."""
    may_end: bool = False


class StoryLink(msgspec.Struct):
    cause: int
    effect: int
    hinders: bool


class StoryGraph(msgspec.Struct):
    nodes: list[StoryNode]
    links: list[StoryLink]
    flags: list[str]
    """Those that it changes or waits on."""
    version: int = 0
    """It differs if anything else does."""


class StoryView:
    """The private service that the console reads."""

    def __init__(self, timeline: Timeline, why: Why) -> None:
        self._timeline, self._why = timeline, why
        self._drawn: tuple[list[Entry], StoryGraph] | None = None

    def graph(self) -> StoryGraph:
        entries = list(self._timeline.in_order())
        if self._drawn is None or self._drawn[0] != entries:
            self._drawn = entries, _graph_of(entries)
        return self._drawn[1]

    def why_of_all(self) -> dict[str, list[WhyPart]]:
        return {entry.name: list(self._why.of(entry)) for entry in self._timeline.in_order()}


def _graph_of(entries: Sequence[Entry]) -> StoryGraph:
    nodes = list(map(_node_of, entries))
    index = {entry.name: number for number, entry in enumerate(entries)}
    through = defaultdict[tuple[str, str], list[tuple[int, int, bool]]](list)
    for cause, effect, part in links(entries):
        if cause is not effect:
            through[part.kind, part.condition.unit or part.name].append(
                (index[cause.name], index[effect.name], part.negated)
            )
    hinders: dict[tuple[int, int], bool] = {}
    for (_, name), found in through.items():
        if len({each[0] for each in found}) > 1 and len({each[1] for each in found}) > 1:
            nodes.append(StoryNode("shared", name))  # an arrow from each to each would be a tangle
            shared = len(nodes) - 1
            found = [(each[0], shared, False) for each in found] + [(shared, *each[1:]) for each in found]
        for first, second, negated in found:
            hinders[first, second] = negated and hinders.get((first, second), True)
    awaited = (part.name for entry in entries for part in leaves_of(root_of(entry)) if part.kind == "flag")
    flags = sorted({*awaited, *(flag for entry in entries for flag in flags_changed_by(entry))})
    graph = StoryGraph(nodes, [StoryLink(*ends, negated) for ends, negated in hinders.items()], flags)
    graph.version = zlib.crc32(msgspec.msgpack.encode(graph))
    return graph


def _node_of(entry: Entry) -> StoryNode:
    may_end = any(actions.outcome for actions, _ in action_sets(entry))
    return StoryNode("milestone", entry.name, list(_does(entry)), not (entry.when or entry.every), may_end)


def _does(entry: Entry) -> Iterator[str]:
    for actions, path in action_sets(entry):
        yield from (("perhaps " if path or entry.chance < 1 else "") + each for each in _in_words(actions))
    if entry.units:
        yield f"places {first_few(list(entry.units), MOST_NAMES)}"


def _in_words(actions: Actions) -> Iterator[str]:
    """The gravest first."""
    named: dict[str, Sequence[str]] = {
        "ends the story as": [actions.outcome] if actions.outcome else [],
        "removes": listed(actions.remove),
        "spawns": [spec.name for spec in listed(actions.spawn)],
        "brings in": listed(actions.activate),
        "gives a new route to": list(actions.route),
        "calls": [name for calls in listed(actions.call) for name in calls],
        "sets": [f"{flag} to {value:g}" for flag, value in amounts(actions.set_flag).items()],
        "adds": [f"{value:g} to {flag}" for flag, value in amounts(actions.add_flag).items()],
    }
    yield from (f"{verb} {first_few(names, MOST_NAMES)}" for verb, names in named.items() if names)
    plain = {"run": "runs a mod's code", "message": "shows a message", "panel": "changes a panel"}
    plain |= {"smoke": "makes smoke", "sound": "plays a sound"}
    yield from (words for key, words in plain.items() if getattr(actions, key) not in (None, ()))
