"""Which calls and events work on which source, from what each source declares."""

from hardpoint.core.records import event_name
from hardpoint_plugins.bridge import GameSession
from hardpoint_plugins.dcs.link.session import DcsSession
from hardpoint_plugins.luanti.session import LuantiSession
from hardpoint_plugins.tacview.live import Live
from hardpoint_plugins.tacview.replay import Replay
from hardpoint_plugins.world import Source, orders, rules
from hardpoint_plugins.world.events import WORLD_EVENTS
from hardpoint_plugins.world.simulation.source import SimulatedSource

SOURCES: dict[str, type[Source]] = {
    "Simulation": SimulatedSource,
    "Recording": Replay,
    "Tacview feed": Live,
    "DCS": DcsSession,
    "Luanti": LuantiSession,
}
HEAD = """# Sources

A source is where the world's units come from. This table shows which `world` calls change each source's units, and
which events it can cause. On a live game, a call also needs the admin's
[permission](world.md#orders-to-a-live-game). The DCS link has been tested against a stand-in,
and not yet against the game.

<!-- Generated from what each source declares. Do not edit. -->

"""


def render() -> str:
    sources = SOURCES.values()
    rows = [("Call or event", *SOURCES), ("---",) * (len(SOURCES) + 1)]
    calls = [
        each.with_own_calls(each.game_accepts, each.traits) if issubclass(each, GameSession) else each.accepts
        for each in sources
    ]
    labels = {call: f"`world.{call}`" for call in (*orders.CALLS, "set_side")}
    labels |= {rules.feature(action): f'`world.forbid("{action}")`' for action in rules.ACTIONS}
    labels[rules.feature("zone")] = "a rule with a `zone`"
    rows += [(label, *("yes" * (call in each) for each in calls)) for call, label in labels.items()]
    events = map(event_name, WORLD_EVENTS)
    rows += [(f"`{event}`", *("yes" * (event in each.tells) for each in sources)) for event in events]
    return HEAD + "".join(f"| {' | '.join(row)} |\n" for row in rows)
