"""What `hardpoint_lua/world/front.lua` asks for: where units are, as rows of numbers, and their statuses."""

from hardpoint import convert
from hardpoint_plugins.world.body import Body
from hardpoint_plugins.world.records import Position, UnitFilter
from hardpoint_plugins.world.search import search
from hardpoint_plugins.world.state import State

WIDTH = 8


class LuaRows:
    def __init__(self, state: State) -> None:
        self._state = state
        self._population = state.population
        self._bodies: list[Body] = []
        """Those whose rows were sent last."""

    def units(self, filter: object) -> list[float]:
        return self._rows(*search(self._state, convert(filter, UnitFilter, "world.units: filter")))

    def unit(self, name: str) -> list[float]:
        body = self._population.bodies.get(name)
        return self._rows([body], [body.position(self._population.now)]) if body else []

    def named(self, lines: str) -> list[float]:
        bodies = [body for body in map(self._population.bodies.get, lines.split("\n")) if body]
        return self._rows(bodies, self._population.positions(bodies))

    def status(self, name: str) -> tuple[object, ...] | None:
        """With its row filled in."""
        row = self.unit(name)
        return (*row, *_status(self._bodies[0])) if row else None

    def statuses(self, starts: list[int]) -> tuple[object, ...]:
        """For the rows that start at these places in the last answer. Each has a blank row."""
        return tuple([(0.0,) * WIDTH + _status(self._bodies[start // WIDTH]) for start in starts])

    def count(self) -> int:
        return len(self._population.bodies)

    def _rows(self, bodies: list[Body], positions: list[Position]) -> list[float]:
        self._bodies = bodies
        rows: list[float] = []
        for body, at in zip(bodies, positions, strict=True):
            going = body.velocity
            rows += body.revision, at.x, at.y, at.z, going.x, going.y, going.z, body.heading
        return rows


def _status(body: Body) -> tuple[object, ...]:
    return (
        body.name, body.side, body.kind, body.type, body.player is not None and body.player, body.group,
        body.spec.detection_range, body.life, body.in_air, body.emitting, *body.attributes,
    )  # fmt: skip
