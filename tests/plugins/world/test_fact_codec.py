import math
import random
import struct

import msgspec
import numpy as np
import pytest
from msgspec import inspect

from hardpoint_plugins.world import facts, move_codec
from hardpoint_plugins.world.fact_codec import FactCodec
from hardpoint_plugins.world.records import Position
from hardpoint_plugins.world.terrain import Terrain
from hardpoint_plugins.world.terrain.grid import Grid

ODD = [0, 7, -(2**62), 0.0, -0.0, 1 / 3, 5e-324, 1e308, 2e7, -19_999_999.99, math.inf, -math.inf, math.nan]


def number(rng):
    return rng.choice(ODD) if rng.random() < 0.2 else rng.randint(-(10**8), 10**8) / 100


def made_up(rng, shape):
    match shape:
        case inspect.StructType():
            fields = {field.name: made_up(rng, field.type) for field in shape.fields}
            return shape.cls(**fields | ({"player": None, "seat": False} if fields.get("virtual") else {}))
        case inspect.UnionType():
            return made_up(rng, rng.choice(shape.types))
        case inspect.Metadata():
            return made_up(rng, shape.type)
        case inspect.VarTupleType():
            return tuple(made_up(rng, shape.item_type) for _ in range(rng.randrange(3)))
        case inspect.TupleType():
            return tuple(made_up(rng, each) for each in shape.item_types)
        case inspect.LiteralType():
            return rng.choice(shape.values)
        case inspect.CustomType():
            heights = np.random.default_rng(rng.randrange(2)).random((rng.choice([2, 70]), rng.choice([3, 130])))
            terrain = Terrain.of(rng.choice([None, Grid(heights, rng.randint(-999, 999), 0.5, 30, 12.5)]))
            terrain.projection = rng.choice([None, "+proj=tmerc"])
            return terrain
    return {
        inspect.FloatType: number(rng),
        inspect.IntType: rng.randrange(2**64),
        inspect.StrType: rng.choice(["", "Ж", "Enfield "]) + str(rng.randrange(9)),
        inspect.BoolType: rng.random() < 0.5,
        inspect.NoneType: None,
    }[type(shape)]


def ticks(rng, count):
    shapes, moved = [inspect.type_info(kind) for kind in facts.kinds()], inspect.type_info(facts.Moved)
    for _ in range(count):
        yield [made_up(rng, rng.choice([moved, rng.choice(shapes)])) for _ in range(rng.randrange(12))]


def exactly(value):
    match value:
        case float():
            return struct.pack("d", value)
        case msgspec.Struct():
            return type(value), exactly(msgspec.structs.astuple(value))
        case Terrain():
            return type(value), value.projection, exactly(value.grid)
        case np.ndarray():
            return value.shape, value.tobytes()
        case list() | tuple():
            return type(value), [exactly(each) for each in value]
    return type(value), value


def stored(packed):
    return msgspec.msgpack.decode(msgspec.msgpack.encode(packed))


@pytest.mark.parametrize("seed", range(4))
def test_every_fact_comes_back_exactly(seed, monkeypatch):
    monkeypatch.setattr(move_codec, "MOST_NAMES", 20 + 5 * seed)
    packer, unpacker = FactCodec(), FactCodec()
    for tick in ticks(random.Random(seed), 300):
        assert exactly(unpacker.unpack(stored(packer.pack(tick)))) == exactly(tick)


def test_equal_numbers_keep_their_type_and_sign_and_numpy_ones_their_value():
    here = Position(np.float64(1.5), np.float32(0.1), np.int64(3))
    tick = [facts.Moved("a", here, here, 0, at, coast) for at, coast in [(0.0, 2), (-0.0, 2.0)]]
    tick.append(facts.WeaponMoved(1, here, here))
    back = FactCodec().unpack(stored(FactCodec().pack(tick)))
    assert back == tick
    assert [repr((move.at, move.coast)) for move in back[:2]] == ["(0.0, 2)", "(-0.0, 2.0)"]


def test_a_grown_survey_stores_only_what_is_new():
    heights = np.random.default_rng(1).random((650, 640))
    packer, unpacker, sizes = FactCodec(), FactCodec(), []
    for rows in (10, 0):
        tick = [facts.Ground(Terrain.of(Grid(heights[rows:], rows * 50, 0, 50, 50)))]
        packed = packer.pack(tick)
        sizes.append(len(msgspec.msgpack.encode(packed)))
        assert exactly(unpacker.unpack(stored(packed))) == exactly(tick)
    assert sizes[1] < sizes[0] / 9


def damaged(rng, value):
    if isinstance(value, list | dict) and value and rng.random() < 0.85:
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if rng.random() < 0.1:
            del value[key]
        else:
            value[key] = damaged(rng, value[key])
        return value
    if isinstance(value, bytes) and rng.random() < 0.8:
        return rng.randbytes(len(value) - rng.randrange(2))
    return rng.choice([*ODD, 2**64 - 1, -1, None, True, "Ground", b"", [], {}, [[]]])


def test_damage_gives_facts_or_a_value_error():
    rng, refused = random.Random(1), 0
    for tick in ticks(rng, 1500):
        try:
            back = FactCodec().unpack(damaged(rng, stored(FactCodec().pack(tick))))
        except ValueError:
            refused += 1
        else:
            assert all(isinstance(fact, facts.Fact) for fact in back)
    assert refused > 750


@pytest.mark.parametrize(("side", "problem"), [(10**6, "more than"), (10**4, "do not fill")])
def test_a_made_up_size_of_ground_is_refused(side, problem):
    ground = {"type": "Ground", "terrain": [None, [[0, 0, 1, 1], [side, side], [0, 0], [0]]]}
    with pytest.raises(ValueError, match=problem):
        FactCodec().unpack([None, [[0, ground]]])
