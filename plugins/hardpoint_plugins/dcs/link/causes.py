"""Remembers the orders that went to the game, since the game does not say which order a change came of."""

from collections import deque
from collections.abc import Iterator

from msgspec.structs import asdict, replace

from hardpoint import PluginHandle
from hardpoint_plugins.world import Blame, World, facts, orders

BLAST_SECONDS, BLAST_METRES_PER_CUBE_ROOT_KG, MOST_BLASTS = 10.0, 6.0, 100
"""The game names no cause for what a script's explosion does, so harm this soon and this near is put down to it."""


class Causes:
    def __init__(self, hp: PluginHandle) -> None:
        self.routes: dict[str, tuple[orders.Route, str]] = {}
        """Each unit's last route and its mod, since the hook may apply a route after it has answered."""
        self._hp = hp
        self._endings: dict[str, orders.Remove | orders.Destroy] = {}
        self._blasts: deque[tuple[float, orders.Explode]] = deque(maxlen=MOST_BLASTS)
        self._silenced: set[str] = set()
        """Units whose radar was switched off before the world had heard of them."""

    def new_round(self) -> None:
        self.routes.clear()
        self._endings.clear()
        self._blasts.clear()
        self._silenced.clear()

    def sent(self, order: orders.Order) -> None:
        """Noted now, since a death can be heard of before the answer."""
        match order:
            case orders.Remove() | orders.Destroy():
                self._endings.setdefault(order.unit, order)
            case orders.Explode():
                self._blasts.append((self._hp.now(), order))

    def failed(self, order: orders.Order) -> None:
        if isinstance(order, orders.UnitOrder) and self._endings.get(order.unit) is order:
            del self._endings[order.unit]

    def done(self, order: orders.Order, mod: str) -> Iterator[facts.Fact]:
        """What follows from it that the game may not report."""
        world: World = self._hp.use("world")
        match order:
            case orders.Route(unit):
                self.routes[unit] = order, mod
            case orders.Spawn(spec) if spec.late:
                yield facts.Expected(spec)
            case orders.Remove(unit) if world.is_mirrored(unit) or world.is_waiting(unit):
                yield from self.explain(facts.Gone(unit, "removed"))
            case orders.SetEmission(unit, on) if world.is_mirrored(unit):
                yield facts.Emitting(unit, on)
            case orders.SetEmission(unit, on):
                (self._silenced.discard if on else self._silenced.add)(unit)

    def explain(self, fact: facts.Appeared | facts.Hit | facts.Gone) -> Iterator[facts.Fact]:
        """The game's fact, with what only the order behind it knows."""
        match fact:
            case facts.Appeared(spec):
                yield fact
                if spec.name in self._silenced:
                    self._silenced.remove(spec.name)
                    yield facts.Emitting(spec.name, False)
            case facts.Hit():
                yield _blamed(fact, self._blast_behind(fact))
            case facts.Gone():
                yield from self._explain_end(fact)

    def _explain_end(self, fact: facts.Gone) -> Iterator[facts.Fact]:
        self.routes.pop(fact.unit, None)
        order = self._endings.pop(fact.unit, None)
        if isinstance(order, orders.Remove):
            yield facts.Gone(fact.unit, "removed")
        elif order:
            yield _blamed(replace(fact, reason="destroyed"), order.blame)
        else:
            blame = self._blast_behind(fact) if fact.reason == "destroyed" else None
            if blame and (unit := self._hp.use("world").unit(fact.unit)) and unit.life:
                yield _blamed(facts.Hit(fact.unit, 0.0), blame)  # the game reports no hit for a script's blast
            yield _blamed(fact, blame)

    def _blast_behind(self, harm: facts.Hit | facts.Gone) -> Blame | None:
        while self._blasts and self._blasts[0][0] < self._hp.now() - BLAST_SECONDS:
            self._blasts.popleft()
        if harm.by or not self._blasts or not (unit := self._hp.use("world").unit(harm.unit)):
            return None
        for _, blast in reversed(self._blasts):
            if unit.position.distance_to(blast.position) <= BLAST_METRES_PER_CUBE_ROOT_KG * blast.power ** (1 / 3):
                return blast.blame
        return None


def _blamed(fact: facts.Hit | facts.Gone, blame: Blame | None) -> facts.Hit | facts.Gone:
    return replace(fact, **asdict(blame)) if blame else fact
