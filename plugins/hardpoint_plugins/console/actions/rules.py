"""The rules in force, in words, with whom they last refused."""

from collections import defaultdict, deque
from collections.abc import Sequence
from typing import Any

from hardpoint import PluginHandle, first_few
from hardpoint_plugins.world import ActionRefused, RuleOptions, WorldAccess
from hardpoint_plugins.world import rules as world_rules

MOST_REFUSALS, MOST_RULES, MOST_NAMES = 5, 100, 5


class RulesInForce:
    """They are grouped by mod and action, since a refusal tells no more of which rule it was."""

    def __init__(self, hp: PluginHandle, world: WorldAccess) -> None:
        self._hp = hp
        self._in_force = world.rules.in_force
        self._described: tuple[object, list[dict[str, Any]]] = None, []
        self._refusals: dict[tuple[str, str], deque[dict[str, Any]]] = defaultdict(lambda: deque(maxlen=MOST_REFUSALS))
        hp.on("action_refused", self._hear)

    def listed(self) -> list[dict[str, Any]]:
        if (rules := self._in_force()) is not self._described[0]:
            self._described = rules, _grouped(rules)
        return [each | {"refusals": list(self._refusals[each["mod"], each["action"]])} for each in self._described[1]]

    def _hear(self, event: ActionRefused) -> None:
        time = self._hp.use("milestones").time()
        self._refusals[event.mod, event.action].appendleft({"player": event.player, "mission_time": time})


def _grouped(rules: Sequence[world_rules.Rule]) -> list[dict[str, Any]]:
    groups = defaultdict[tuple[str, str], list[world_rules.Rule]](list)
    for rule in rules:
        groups[rule.mod, rule.action].append(rule)
    return [
        {
            "mod": mod,
            "action": action,
            "count": len(group),
            "rules": [
                {"text": _in_words(rule.options), "message": rule.options.message} for rule in group[:MOST_RULES]
            ],
            "zones": list({rule.zone.name: None for rule in group if rule.zone}),
        }
        for (mod, action), group in groups.items()
    ]


def _in_words(options: RuleOptions) -> str:
    unless = options.unless
    who = "Anyone" if options.players is None else _listed(options.players)
    spared = [unless.side and f"the {unless.side} side", unless.role and f"the role {unless.role}"]
    spared += [_listed(unless.players)] if unless.players else []
    parts = [
        f"{who} on the {options.side} side" if options.side else who,
        options.zone and f"in {options.zone}",
        options.units is not None and f"for the units {_listed(options.units)}",
        options.groups is not None and f"for the groups {_listed(options.groups)}",
        options.friendly is not None and f"against {'their own' if options.friendly else 'another'} side",
        any(spared) and f"except {' and '.join(filter(None, spared))}",
    ]
    return ", ".join(str(part) for part in parts if part)


def _listed(names: Sequence[str]) -> str:
    return first_few(names, MOST_NAMES) or "(none)"
