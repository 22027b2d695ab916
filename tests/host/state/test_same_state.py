"""Seeded property tests: any state of the kept types is equal, sharing included, after a reload and a restart."""

import pytest

from support import on_start, state_in

# `build(seed)` makes a random graph, and `outline` spells it, numbering each object where it is first met.
PYTHON = """
import array, collections as c, dataclasses, datetime as d, decimal, enum, fractions, http, pathlib, random, types, typing, uuid, zoneinfo
import msgspec, numpy
from hardpoint_plugins.world import Position

class Plain:
    def __init__(self, n): self.n = n; CALLS.append(n)
class Slots: __slots__ = ("a", "__b", "unset")
class Roster(dict): pass
class Queue(c.deque): pass
class Name(str): pass
class Rank(enum.Enum): LOW = 1; HIGH = (2, 3)
class Perk(enum.IntFlag): A = 1; B = 2
class Pair(typing.NamedTuple): a: object; b: object = 0
class Note(msgspec.Struct): body: object = None
class Checked(msgspec.Struct, frozen=True):
    n: int
    def __post_init__(self): assert self.n >= 0
@dataclasses.dataclass(frozen=True, slots=True)
class Key: at: tuple
def new_row(): return [0]
CALLS = []

def scalar(dice):
    return dice.choice([
        None, True, 0, -1, 2**63, -(2**200), 0.1, -0.0, float("inf"), float("nan"), "", "é\\udcff", b"\\xff\\0", 1j, range(3),
        d.date(2026, 1, 2), d.datetime(2026, 1, 2, 3, fold=1), d.datetime(2026, 1, 2, tzinfo=d.timezone(d.timedelta(hours=2), "X")),
        d.time(1, tzinfo=d.UTC), d.timedelta(-1, 2, 3), decimal.Decimal("1.10"), fractions.Fraction(1, 3), uuid.UUID(int=5),
        pathlib.Path("a/b"), Rank.HIGH, Perk.A | Perk.B, http.HTTPStatus.OK, Name("ann"), Key((1, 2)), Checked(3), Position(1, 2, 3),
        numpy.float32(1.5), Plain,
    ])

def build(seed):
    dice, open, made = random.Random(seed), [], []
    def key(depth=0):
        if depth < 2 and dice.random() < 0.3:
            return dice.choice([tuple, frozenset])([key(depth + 1) for _ in range(dice.randrange(3))])
        return found if (found := scalar(dice)) == found else 0
    def any(): return dice.choice(made) if made and dice.random() < 0.6 else scalar(dice)
    for _ in range(dice.randrange(1, 25)):
        open.append(dice.choice([
            dict, list, set, c.Counter, c.OrderedDict, lambda: c.defaultdict(list), lambda: c.defaultdict(new_row), Roster, Note, Slots,
            lambda: c.deque(maxlen=9), lambda: Queue(maxlen=7), lambda: Plain(1), types.SimpleNamespace,
        ])())
        made += [open[-1], dice.choice([(any(), any()), Pair(any()), bytearray(b"x"), array.array("d", [1]), numpy.eye(2)])]
    for each in open * 3:
        if isinstance(each, dict): each[key()] = any()
        elif isinstance(each, set): each.add(key())
        elif isinstance(each, list | c.deque): each.append(any())
        else: setattr(each, dice.choice({Note: ["body"], Slots: ["a", "_Slots__b"]}.get(type(each), "xy")), any())
    return made

def outline(value, seen):
    kind = type(value)
    if isinstance(value, set | frozenset):
        parts = sorted(outline(each, {}) for each in value)
    elif kind in (Plain, types.SimpleNamespace, Slots, Note):
        parts = [(name, getattr(value, name)) for name in ("n", "x", "y", "a", "_Slots__b", "unset", "body") if hasattr(value, name)]
    elif isinstance(value, dict | list | tuple | c.deque):
        parts = [*(value.items() if isinstance(value, dict) else value), getattr(value, "maxlen", None)]
        parts.append(getattr(getattr(value, "default_factory", None), "__name__", None))
    else:
        parts = None
    if not isinstance(value, tuple | frozenset) and (parts is not None or kind in (bytearray, array.array, numpy.ndarray)):
        if id(value) in seen: return f"#{seen[id(value)]}"
        seen[id(value)] = len(seen)
    assert kind.__module__ == __name__ or not kind.__module__.startswith("hardpoint_mod"), "an old version's class"
    if parts is None: return f"{kind.__name__} {value.__name__ if kind is type else repr(value)}"
    return f"{kind.__name__}({parts if isinstance(value, set | frozenset) else [outline(each, seen) for each in parts]})"

@hookimpl
def on_start(hp):
    assert not CALLS, "opening the state ran code"
    def make(seed): hp.state["v"] = build(seed)
    hp.provide("s", {"make": make, "outline": lambda: ascii(outline(hp.state["v"], {}))})
"""
LUA = r"""
local scalars = { true, false, 0, -1, 128, 70000, 0.1, 3.0, 2^53, 2^63, -2^70, 5e-324, 1e308, math.huge, -math.huge, "", "é", "\255\0", math.maxinteger }
local function make(seed)
  math.randomseed(seed)
  local made = {}
  for index = 1, math.random(25) do made[index] = { id = math.random() < 0.7 and index or nil } end
  local function any() return math.random() < 0.5 and made[math.random(#made)] or scalars[math.random(#scalars)] end
  for _ = 1, #made * 3 do
    local holder, key = made[math.random(#made)], any()
    if math.random() < 0.5 or (type(key) == "table" and not key.id) then key = #holder + 1 end
    holder[key] = math.random() < 0.05 and 0 / 0 or math.random() < 0.05 and -1 / math.huge or any()
  end
  hp.state.v = made
end
local function outline(value, seen)
  if type(value) == "number" then
    return value ~= value and "nan" or ("%.17g"):format(value) .. (math.type and math.type(value) or "")
  elseif type(value) ~= "table" then
    return type(value) .. ("%q"):format(tostring(value))
  elseif seen[value] then
    return "#" .. seen[value]
  end
  seen.count = seen.count + 1
  seen[value] = seen.count
  local keys, parts = {}, {}
  local function name(key) return type(key) == "table" and "table" .. key.id or outline(key) end
  for key in pairs(value) do keys[#keys + 1] = key end
  table.sort(keys, function(a, b) return name(a) < name(b) end)
  for index, key in ipairs(keys) do parts[index] = outline(key, seen) .. "=" .. outline(value[key], seen) end
  return "{" .. table.concat(parts, ",") .. "}"
end
hp.provide("s", { make = make, outline = function() return outline(hp.state.v, { count = 0 }) end })
"""
ROOMY = {"host.limits.frame_ms": 5000}


def assert_kept(rig, seeds):
    host = rig.open(settings=ROOMY)
    for seed in seeds:
        host.use("s").make(seed)
        before = host.use("s").outline()
        host.reload("m")
        assert (rig.failures(), host.use("s").outline()) == ([], before), f"a reload, with seed {seed}"
        host.close()
        host = rig.open(settings=ROOMY)
        assert (rig.failures(), host.use("s").outline()) == ([], before), f"a restart, with seed {seed}"
    assert rig.warnings() == []


def test_a_python_state_comes_back_the_same(rig):
    rig.write("mods/m/mod.toml", "persist = true")
    rig.mod("m/main.py", PYTHON)
    assert_kept(rig, range(40))


def test_a_lua_state_comes_back_the_same(rig, lua):
    lua(LUA, manifest="persist = true")
    assert_kept(rig, range(30))


def test_a_chain_of_any_depth_is_kept_in_lua(rig, lua):
    lua("""
        local depth, link = 0, hp.state.chain
        while link do depth, link = depth + 1, link.next end
        hp.log(depth)
        for _ = 1, 5000 do hp.state.chain = { next = hp.state.chain } end
    """)
    rig.open().reload("m")
    assert rig.logs() == ["0", "5000"]


def test_a_chain_of_any_depth_is_kept_in_python(rig):
    source = """
        depth, link = 0, hp.state.get("chain")
        while link: depth, link = depth + 1, link[0]
        hp.log(depth)
        for _ in range(5000): hp.state["chain"] = (hp.state.get("chain"),)
    """
    rig.mod("m.py", on_start(source))
    rig.open().reload("m")
    assert rig.logs() == ["0", "5000"]


@pytest.mark.parametrize("extra", ["None", "bytearray(b'x')", "__import__('collections').deque([1])"])
def test_a_periodic_save_holds_one_moment_with_its_types_and_sharing(rig, extra):
    """What a kill would leave. The mod changes both ends of the state on each tick, while the save takes several."""
    rig.write("mods/m/mod.toml", "persist = true")
    source = f"""
        row = [0]
        hp.state.update(first=row, filler=list(range(9000)), extra={extra}, bans={{("a", 1)}}, alias=row, last=[0])
        def count(): row[0] += 1; hp.state["last"][0] += 1
        hp.every(0.05, count)
    """
    rig.mod("m/main.py", on_start(source))
    store = rig.open(settings={"host.save_interval": 0.01})._persistence._store
    saved = rig.until(lambda: (state := state_in(store.get("m")))["first"][0] > 2 and state)
    assert saved["first"] is saved["alias"]
    assert (saved["last"], saved["bans"], repr(saved["extra"])) == (saved["first"], {("a", 1)}, repr(eval(extra)))
