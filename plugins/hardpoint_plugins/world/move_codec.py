"""`Moved` facts, which are nearly all of a journal, as their differences from where each unit was expected."""

from itertools import repeat
from typing import Any, NamedTuple

from hardpoint_plugins.arrays import Array, np
from hardpoint_plugins.world.facts import Moved
from hardpoint_plugins.world.records import Position

MOST_NAMES = 50_000
"""Past this many units, both ends forget them all, so that memory does not grow with a run's length."""
_FARTHEST = 2e7
"""Metres whose centimetres fit 32 bits."""
_NUMBERS = 7


class PackedMoves(NamedTuple):
    new_names: list[str]
    """Each takes the next slot."""
    differences: bytes
    """Eight rows with an int32 for each move: the step from the slot before, then the errors in hundredths of position,
    velocity and heading. They are zigzagged, with all the lowest bytes first, so the high ones are runs of zeros."""
    at: list[int | float]
    """One for each move, or one for all. So is `coast`."""
    coast: list[int | float]
    odd_places: list[int]
    """Which numbers are not floats of whole hundredths, as steps through the moves' numbers, seven to a move."""
    odd_numbers: list[int | float]


class MoveCodec:
    def __init__(self) -> None:
        self._forget()

    def pack(self, moves: list[Moved]) -> tuple[object, ...]:
        if len(self._names) > MOST_NAMES:
            self._forget()
        names = [move.unit for move in moves]
        new_names = [str(name) for name in dict.fromkeys([name for name in names if name not in self._slots])]
        self._learn(new_names)
        slots = np.array([self._slots[name] for name in names])
        numbers: list[float] = []
        for move in moves:
            position, velocity = move.position, move.velocity
            numbers += position.x, position.y, position.z, velocity.x, velocity.y, velocity.z, move.heading
        hundredths, odd_places, odd_numbers = _in_hundredths(numbers)
        at, coast = _column([move.at for move in moves]), _column([move.coast for move in moves])
        now = hundredths.reshape(-1, _NUMBERS).T
        before = self._last.take(slots, axis=1)
        rows = np.empty((1 + _NUMBERS, len(moves)), np.int32)
        rows[0] = slots
        rows[0, 1:] -= slots[:-1]
        rows[1:] = now - before
        rows[1:4] -= self._advance(slots, before, now, at)
        self._last[:, slots] = now
        return new_names, _to_planes(rows), at, coast, odd_places, odd_numbers

    def unpack(self, packed: PackedMoves) -> list[Moved]:
        if len(self._names) > MOST_NAMES:
            self._forget()
        rows = _from_planes(packed.differences)
        count = rows.shape[1]
        if not count or len(packed.new_names) > count or not {len(packed.at), len(packed.coast)} <= {1, count}:
            raise ValueError("the parts of the moves differ in length")
        self._learn(packed.new_names)
        slots = rows[0].cumsum()
        listed = slots.tolist()
        if min(listed) < 0 or max(listed) >= len(self._names):
            raise ValueError("a move is of a unit that was never named")
        before = self._last.take(slots, axis=1)
        now = rows[1:] + before
        now[:3] += self._advance(slots, before, now, packed.at)
        self._last[:, slots] = now
        numbers = (now / 100).tolist()
        place = 0
        for step, number in zip(packed.odd_places, packed.odd_numbers, strict=True):
            place += step
            if not 0 <= place < count * _NUMBERS:
                raise ValueError("a number belongs to no move")
            numbers[place % _NUMBERS][place // _NUMBERS] = number
        names = map(self._names.__getitem__, listed)
        at, coast = (each if len(each) > 1 else repeat(each[0]) for each in (packed.at, packed.coast))
        positions, velocities = map(Position, *numbers[:3]), map(Position, *numbers[3:6])
        return list(map(Moved, names, positions, velocities, numbers[6], at, coast))

    def _forget(self) -> None:
        self._names: list[str] = []
        self._slots: dict[str, int] = {}
        self._last = np.zeros((_NUMBERS, 0), np.int32)
        self._last_at = np.zeros(0)

    def _learn(self, names: list[str]) -> None:
        for name in names:
            self._slots[name] = len(self._names)
            self._names.append(name)
        if len(self._names) > len(self._last_at):
            self._last = np.pad(self._last, ((0, 0), (0, len(self._names))))
            self._last_at = np.pad(self._last_at, (0, len(self._names)))

    def _advance(self, slots: Array, before: Array, now: Array, at: list[int | float]) -> Array:
        """How far the mean of its two velocities took each unit. Every step rounds alike on every machine."""
        times = np.array([time if -1e12 < time < 1e12 else 0 for time in at], float)
        seconds = times - self._last_at[slots]
        self._last_at[slots] = times
        travelled = (before[3:6] + now[3:6]) * (seconds / 2)
        hundredths: Array = np.rint(np.fmin(np.fmax(travelled, -1e9), 1e9)).astype(np.int32)
        return hundredths


def _in_hundredths(numbers: list[Any]) -> tuple[Array, list[int], list[int | float]]:
    """With the places and values of those that hundredths do not give back."""
    if list(map(type, numbers)).count(float) == len(numbers):
        floats = np.fromiter(numbers, float, len(numbers))
    else:
        floats = np.array([number if isinstance(number, float) else np.inf for number in numbers], float)
    hundredths = np.rint(np.where(np.abs(floats) < _FARTHEST, floats, 0) * 100).astype(np.int32)
    odd = ((hundredths / 100).view(np.int64) != floats.view(np.int64)).nonzero()[0]
    if not len(odd):
        return hundredths, [], []
    # An odd number is stored whole, so zeros in its place cost least.
    hundredths[odd] = 0
    return hundredths, np.diff(odd, prepend=0).tolist(), [_plain(numbers[place]) for place in odd.tolist()]


def _column(numbers: list[Any]) -> list[int | float]:
    first = numbers[0]
    # Equal numbers of one type have the same bits, but for the two zeros.
    alike = numbers.count(first) == len(numbers) and len(set(map(type if first else repr, numbers))) == 1
    return [_plain(first)] if alike else list(map(_plain, numbers))


def _plain(number: Any) -> int | float:
    return int(number) if isinstance(number, int | np.integer) else float(number)


def _to_planes(rows: Array) -> bytes:
    zigzag = (rows << 1) ^ (rows >> 31)
    return zigzag.astype("<i4", copy=False).view(np.uint8).reshape(-1, 4).T.tobytes()


def _from_planes(data: bytes) -> Array:
    if len(data) % (4 * (1 + _NUMBERS)):
        raise ValueError("the moves are cut short")
    zigzag = np.frombuffer(data, np.uint8).reshape(4, -1).T.copy().view("<u4").reshape(1 + _NUMBERS, -1)
    rows: Array = ((zigzag >> 1) ^ -(zigzag & 1)).view(np.int32)
    return rows
