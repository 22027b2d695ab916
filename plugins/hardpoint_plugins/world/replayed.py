"""A live game's place in a replay. Its facts come from the journal, and its orders go nowhere."""

from hardpoint import Record
from hardpoint_plugins.world import facts
from hardpoint_plugins.world.orders import Order
from hardpoint_plugins.world.records import Scenario
from hardpoint_plugins.world.source import Source


class Opening(Record, frozen=True):
    """How a live source began."""

    scenario: Scenario
    is_source: bool
    keeps_time: bool = False
    is_live: bool = False
    """False in a journal of format 1, whose run did in the host what it might not do in the game."""


class ReplayedSource(Source):
    def __init__(self, opening: Opening) -> None:
        self.scenario, self.keeps_time = opening.scenario, opening.keeps_time

    def change(self, fact: facts.SourceChanged) -> None:
        self.accepts, self.state, self.problem = fact.accepts, fact.state, fact.problem

    def take(self, order: Order, mod: str) -> None:
        pass
