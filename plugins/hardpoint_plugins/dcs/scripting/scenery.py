"""The private `_dcs_scenery` service: the map's buildings and bridges that scripts name, and the harm done to them."""

from hardpoint import PluginHandle, Record
from hardpoint_plugins.world import Metres, Point, Position, World, WorldAccess, blast, orders

MOST_OBJECTS = 100_000


class SceneryBlow(Record, frozen=True):
    id: int
    life: float
    by: str | None
    weapon: str | None


class Scenery:
    def __init__(self, hp: PluginHandle, access: WorldAccess) -> None:
        self._hp = hp
        self._world: World = hp.use("world")
        self._places: dict[int, Position] = {}
        self._lives: dict[int, float] = {}
        self._blows: list[SceneryBlow] = []
        access.orders.simulation.after_explosion.append(self._exploded)

    def place(self, id: int, x: Metres, z: Metres) -> None:
        if id in self._places or len(self._places) < MOST_OBJECTS:
            self._places[id] = self._world.locate(Point(x=x, z=z))

    def life(self, id: int) -> float:
        """From 1 down to 0."""
        return self._lives.get(id, 1)

    def remove(self, id: int) -> None:
        """With no event."""
        self._set_life(id, 0)

    def blow_count(self) -> int:
        return len(self._blows)

    def blows_after(self, count: int) -> list[SceneryBlow]:
        return self._blows[count:]

    def _set_life(self, id: int, life: float) -> None:
        before, count = self.life(id), len(self._blows)

        def undo() -> None:
            self._lives[id] = before
            del self._blows[count:]

        self._hp.if_start_fails(undo)
        self._lives[id] = life

    def _exploded(self, explosion: orders.Explode) -> None:
        power, blame = explosion.power, explosion.blame
        for id, place in self._places.items() if power else ():
            if self.life(id) and (share := blast.share_of_life(power, place.distance_to(explosion.position))):
                self._set_life(id, max(0, self.life(id) - share))
                self._blows.append(SceneryBlow(id, self.life(id), blame.by, blame.weapon))
