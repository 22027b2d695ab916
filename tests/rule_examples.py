"""One table of rules and attempts, which the simulation and both games must decide alike.

Ann is a red veteran, and Bob a blue admin; both are near the origin. Eve has yet to connect. "#Ann" is Ann's id.
"""

import json
from typing import NamedTuple

from support import unit

SIDES = {"Ann": "red", "Bob": "blue"}
SEATS = [
    unit("Tomcat 1", "blue", "plane", group="Tomcat", seat=True),
    unit("Fishbed 1", "red", "plane", x=500, group="Fishbed", seat=True),
]
TARGETS = [unit("Red tank", x=10, z=10, group="Armour"), unit("Blue truck", "blue", x=-10, z=-10)]
ZONES = [
    {"name": "Middle", "x": 0, "z": 0, "radius": 4},
    {"name": "Ring", "x": 10, "z": 10, "radius": 5},
    {"name": "Wedge", "corners": [{"x": 0, "z": -20}, {"x": 20, "z": -20}, {"x": 20, "z": 0}]},
]


class Example(NamedTuple):
    action: str
    rules: list
    refused: list
    allowed: list
    """Each attempt is a player, and then a unit or an x and a z."""

    def needs(self):
        return {self.action, *("zone" for rule in self.rules if "zone" in rule)}


EXAMPLES = [
    Example("connect", [{}], ["Eve", "Ann"], ["Bob"]),
    Example("connect", [{"players": ["#Eve", "Bob"]}], ["Eve"], ["Ann", "Bob"]),
    Example("connect", [{"players": []}], [], ["Eve"]),
    Example("connect", [{"unless": {"role": "veteran"}}], ["Eve"], ["Ann"]),
    Example("connect", [{"unless": {"players": ["Eve"]}}], ["Ann"], ["Eve"]),
    Example("chat", [{}], ["Ann", "Bob"], []),
    Example("chat", [{"side": "red"}], ["Ann"], ["Bob"]),
    Example("chat", [{"players": ["Bob"]}], ["Bob"], ["Ann"]),
    Example("chat", [{"side": "red", "players": ["Bob"]}], [], ["Ann", "Bob"]),
    Example("chat", [{"unless": {"side": "blue"}}], ["Ann"], ["Bob"]),
    Example("chat", [{"unless": {"players": ["#Ann"]}}], ["Bob"], ["Ann"]),
    Example("chat", [{"unless": {"side": "blue", "role": "veteran"}}], [], ["Ann", "Bob"]),
    Example("chat", [{"unless": {"side": "blue"}}, {"unless": {"role": "veteran"}}], ["Ann", "Bob"], []),
    Example("chat", [{"zone": "Middle", "side": "red"}, {"zone": "Ring"}], ["Ann"], ["Bob"]),
    Example("seat", [{"side": "blue"}], [("Ann", "Tomcat 1")], [("Bob", "Fishbed 1")]),
    Example("seat", [{"units": ["Fishbed 1"]}], [("Bob", "Fishbed 1")], [("Bob", "Tomcat 1")]),
    Example("seat", [{"groups": ["Tomcat"], "unless": {"role": "veteran"}}], [("Bob", "Tomcat 1")], [("Ann", "Tomcat 1"), ("Bob", "Fishbed 1")]),
    Example("seat", [{"players": ["#Ann"], "unless": {"side": "red"}}], [("Ann", "Tomcat 1")], [("Ann", "Fishbed 1"), ("Bob", "Tomcat 1")]),
    Example("seat", [{"zone": "Middle"}], [("Ann", "Tomcat 1")], [("Ann", "Fishbed 1")]),
    Example("harm", [{"friendly": True}], [("Ann", "Red tank"), ("Bob", "Blue truck")], [("Ann", "Blue truck"), ("Ann", "Bob")]),
    Example("harm", [{"friendly": False}], [("Ann", "Blue truck"), ("Ann", "Bob")], [("Ann", "Red tank")]),
    Example("harm", [{"groups": ["Armour"], "side": "blue"}], [("Bob", "Red tank")], [("Ann", "Red tank"), ("Bob", "Ann")]),
    Example("harm", [{"units": ["Ann"]}, {"groups": ["Blue truck"]}], [("Bob", "Ann"), ("Ann", "Blue truck")], [("Bob", "Red tank")]),
    Example("harm", [{"zone": "Ring"}], [("Bob", "Red tank")], [("Bob", "Blue truck")]),
    Example("dig", [{"zone": "Ring", "unless": {"side": "red"}}], [("Bob", 10, 10), ("Bob", 13, 14)], [("Ann", 10, 10), ("Bob", 14, 14), ("Bob", 10, -10)]),
    Example("dig", [{"zone": "Wedge"}], [("Ann", 15, -15), ("Ann", 10, -10), ("Ann", 20, 0)], [("Ann", 9, -10), ("Ann", -15, 15)]),
    Example("place", [{"zone": "Ring", "unless": {"role": "admin"}}], [("Ann", 10, 15)], [("Bob", 10, 15), ("Ann", 10, 16)]),
    Example("place", [{"side": "blue"}], [("Bob", 7, 7)], [("Ann", 7, 7)]),
]  # fmt: skip


def settings_for(id_of):
    return {
        "world.roles": {"veteran": [id_of("Ann")], "admin": [id_of("Bob")]},
        "world.zones": ZONES,
        "world.allow": {"*": "all"},
    }


def play(rig, id_of, attempt, can, settle):
    """`attempt(action, player, *details)` says whether it went through. `settle()` waits until rules have arrived."""
    world, wrong = rig.host.use("world"), []
    for example in EXAMPLES:
        rules = json.dumps(example.rules)
        for name in ("Ann", "Eve"):
            rules = rules.replace(f"#{name}", id_of(name))
        rig.seen.clear()
        handles = [world.forbid(example.action, rule) for rule in json.loads(rules)]
        settle()
        if example.needs() <= can:
            for expected, tries in ((False, example.refused), (True, example.allowed)):
                for each in tries:
                    if attempt(example.action, *([each] if isinstance(each, str) else each)) != expected:
                        wrong.append((example.rules, example.action, each))
            settle()
            told = {(each.player, each.action, each.mod) for each in rig.events("action_refused")}
            assert told == {(each if isinstance(each, str) else each[0], example.action, "host") for each in example.refused}, (example, wrong)  # fmt: skip
            assert not rig.events("order_failed")
        else:
            assert [each.reason[:30] for each in rig.events("order_failed")] == ["this game cannot apply a rule "] * len(handles)  # fmt: skip
        for handle in handles:
            handle.cancel()
    assert wrong == []


def settler(rig, ask):
    """`ask(f)` makes a declared call. The second one's answer shows that all before it has been done and told."""

    def settle():
        for _ in range(2):
            answers = []
            ask(lambda *answer, answers=answers: answers.append(answer))
            rig.until(answers.copy)

    return settle
