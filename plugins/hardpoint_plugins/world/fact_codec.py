"""Facts as a journal stores them. They come back exactly: floats to the bit, and an int as an int."""

from functools import cache, cached_property
from typing import Any

import msgspec
from msgspec import inspect

from hardpoint_plugins.arrays import np
from hardpoint_plugins.world.facts import Fact, Moved, kinds
from hardpoint_plugins.world.move_codec import MoveCodec, PackedMoves
from hardpoint_plugins.world.terrain import Terrain
from hardpoint_plugins.world.terrain.codec import TerrainCodec

_PLAIN: dict[type, tuple[type, ...]] = {
    inspect.NoneType: (type(None),),
    inspect.BoolType: (bool,),
    inspect.IntType: (int,),
    inspect.FloatType: (float, int),
    inspect.StrType: (str,),
    inspect.BytesType: (bytes,),
}


class _Tick(msgspec.Struct, array_like=True, forbid_unknown_fields=True):
    moves: PackedMoves | None
    others: list[tuple[int, dict[str, Any]]]
    """Each with its place in the tick."""


class FactCodec:
    """A tick leans on those before it, so one codec packs a run in order, and another unpacks it in order."""

    def __init__(self) -> None:
        self._terrain = TerrainCodec()

    @cached_property
    def _moves(self) -> MoveCodec:
        """Made late, since it needs numpy."""
        return MoveCodec()

    def pack(self, facts: list[Fact]) -> object:
        moves = [fact for fact in facts if type(fact) is Moved]
        others = []
        if len(moves) < len(facts):
            others = [
                (place, msgspec.to_builtins(fact, builtin_types=(bytes,), enc_hook=self._plain))
                for place, fact in enumerate(facts)
                if type(fact) is not Moved
            ]
        return self._moves.pack(moves) if moves else None, others

    def unpack(self, packed: object) -> list[Fact]:
        """Raises ValueError for what `pack` cannot have made."""
        try:
            moves, others = msgspec.structs.astuple(msgspec.convert(packed, _Tick, builtin_types=(bytes,)))
            moved = self._moves.unpack(moves) if moves else []
            facts: list[Fact] = []
            for number, (place, fields) in enumerate(others):
                if not len(facts) <= place <= len(moved) + number:
                    raise ValueError("a fact is out of its place")
                facts += moved[len(facts) - number : place - number]
                facts.append(self._build(_shape_of(str(fields.get("type"))), fields))
        except msgspec.ValidationError as error:
            raise ValueError(f"the facts are malformed: {error}") from None
        return facts + moved[len(facts) - len(others) :]

    def _plain(self, value: object) -> object:
        if isinstance(value, Terrain):
            return self._terrain.pack(value)
        if isinstance(value, np.generic):
            return value.item()
        raise TypeError(f"a fact cannot hold a {type(value).__name__}")

    def _build(self, shape: inspect.Type, value: Any) -> Any:
        """`msgspec.convert` would make floats of ints, and hold a game to the ranges that are meant for mods."""
        if type(value) in _PLAIN.get(type(shape), ()):
            return value
        match shape, value:
            case inspect.UnionType(types=choices), _:
                for choice in choices:
                    try:
                        return self._build(choice, value)
                    except ValueError:
                        continue
            case inspect.Metadata(type=inner), _:
                return self._build(inner, value)
            case inspect.LiteralType(values=choices), _ if value in choices:
                return value
            case inspect.VarTupleType(item_type=item), [*items]:
                return tuple(self._build(item, each) for each in items)
            case inspect.TupleType(item_types=shapes), [*items]:
                return tuple(self._build(*pair) for pair in zip(shapes, items, strict=True))
            case inspect.StructType(cls=cls, fields=fields), dict():
                given = [field for field in fields if field.required or field.encode_name in value]
                if all(field.encode_name in value for field in given):
                    return cls(**{field.name: self._build(field.type, value[field.encode_name]) for field in given})
            case inspect.CustomType(cls=cls), _ if cls is Terrain:
                return self._terrain.unpack(value)
        raise ValueError(f"a fact holds the wrong {type(value).__name__}")


@cache
def _shape_of(tag: str) -> inspect.Type:
    for kind in kinds():
        if kind.__struct_config__.tag == tag:
            return inspect.type_info(kind)
    raise ValueError(f"there is no fact called {tag[:40]!r}")
