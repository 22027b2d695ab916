"""State meets code that is not the code which made it."""

import json
import sqlite3

import msgspec
import pytest

from hardpoint.state.memory import Row
from hardpoint.storage import database
from support import hardpoint, on_start

TANK = "hp.state.tank = hp.state.tank or setmetatable({ life = 3 }, { __index = { armor = 5 } })\n"


@pytest.mark.parametrize("restart", [False, True])
def test_a_start_that_leaves_a_table_without_its_metatable_fails_with_the_line_to_add(rig, lua, restart):
    lua(TANK, manifest="persist = true")
    host = rig.open()
    if restart:
        host.close()
        host = rig.open()
    else:
        host.reload("m")
    assert "hp.state.tank had a metatable" in rig.failure().message
    assert "`setmetatable(hp.state.tank, ITS_METATABLE)`" in rig.failure().message
    lua(
        TANK
        + "setmetatable(hp.state.tank, { __index = { armor = 6 } }); hp.log(hp.state.tank.armor + hp.state.tank.life)",
        manifest="persist = true",
    )
    host.reload()
    assert (rig.logs(), len(rig.failures())) == (["9"], 1)


def test_many_tables_get_a_loop_and_a_migration_or_dropping_them_settles_it(rig, lua):
    lua('hp.state["my tanks"] = hp.state["my tanks"] or { setmetatable({}, {}), setmetatable({}, {}) }')
    host = rig.open()
    host.reload("m")
    assert '`for _, each in pairs(hp.state["my tanks"]) do setmetatable(each, ITS' in rig.failure().message
    lua(
        'local kept = hp.state["my tanks"]; hp.state["my tanks"] = nil; hp.state.one = setmetatable({}, {}); _G.kept = kept'
    )
    host.reload()
    lua("hp.migrate(1, function() end)")
    host.reload()
    host.reload("m")
    assert (len(rig.failures()), len(rig.events("mod_reloaded"))) == (1, 3)


OLD = "hp.state.coins = (hp.state.coins or 100) + 10"
NEW = "hp.migrate(2, function() hp.state.cents, hp.state.coins = hp.state.coins * 100, nil end)"


@pytest.mark.parametrize("older", [OLD, "hp.state.coins = hp.state.coins + 10", "hp.migrate(1, print); " + OLD])
def test_an_older_mod_does_not_start_on_newer_state(rig, older):
    rig.write("mods/bank/mod.toml", "persist = true")
    for source in (OLD, NEW, older):
        rig.mod("bank/main.lua", source)
        with rig.open() as host:
            status, state = rig.status(), host.state("bank")
    assert (status, state) == ({"bank": "failed"}, {})
    assert "`hardpoint state restore bank`" in rig.failure().message
    assert json.loads(hardpoint("state", "show", "bank", rig.folder).stdout) == {"cents": 11000}
    assert hardpoint("state", "restore", "bank", rig.folder).returncode == 0
    assert rig.open().state("bank") == {"coins": 120}


def test_an_older_mod_does_not_replace_a_running_newer_one(rig):
    rig.mod("bank.lua", OLD)
    host = rig.open()
    rig.save("bank.lua", NEW)
    rig.save("bank.lua", OLD)
    assert (host.state("bank"), "version 2" in rig.failure().message) == ({"cents": 11000}, True)


PLAYER = "import dataclasses\n@dataclasses.dataclass\nclass Player:\n    name: str\n"


def test_an_object_gets_its_new_class_with_the_fields_that_it_gained_even_from_another_file(rig):
    rig.mod("m/main.py", PLAYER + on_start("hp.state['p'] = Player('Ann')"))
    rig.open()
    rig.mod("m/people.py", PLAYER + "    medals: list = dataclasses.field(default_factory=list)")
    rig.save("m/main.py", "from people import Player\n" + on_start("hp.log(hp.state['p'] == Player('Ann', []))"))
    assert rig.logs() == ["True"]


def test_a_class_that_has_gone_is_named_and_a_migration_can_read_its_fields(rig):
    rig.mod("m.py", PLAYER + on_start("hp.state['all'] = [Player('Ann')]"))
    host = rig.open()
    rig.save("m.py", on_start("pass"))
    assert "state.all[#1] is a Player, and this version has no such class" in rig.failure().message
    rig.save("m.py", on_start("hp.migrate(1, lambda: hp.state.update(all=[p.name for p in hp.state['all']]))"))
    assert host.state("m") == {"all": ["Ann"]}


@pytest.mark.parametrize(
    ("factory", "default"),
    [
        ("lambda: 0", 0),
        ("lambda: {'kills': []}", {"kills": []}),
        ("lambda: defaultdict(lambda: 1)", {}),
        ("set", set()),
    ],
)
def test_a_defaultdict_keeps_its_default(rig, factory, default):
    source = f"""
        table = hp.state.setdefault("t", defaultdict({factory}))
        table[len(table)], table[len(table)]
        hp.log(table[0] is table[1] and table[0] != 0)
    """
    rig.mod("m.py", "from collections import defaultdict\n" + on_start(source))
    host = rig.open()
    host.reload("m"), host.reload("m")
    assert (host.state("m")["t"], rig.logs()) == (dict.fromkeys(range(6), default), ["False"] * 3)


@pytest.mark.parametrize(
    ("value", "named"),
    [
        ("__import__('socket').socket()", "state.v is a Python socket, which cannot be kept"),
        ("__import__('collections').defaultdict(hp.now)", "state.v.default_factory is a function"),
        ("Local()", "state.v is a Local, whose class cannot be found again; define it at the top level"),
        ("hp.after(9, print)", "state.v is a Python Handle"),
    ],
)
def test_what_cannot_be_kept_is_named(rig, value, named):
    rig.mod("m.py", on_start(f"class Local: pass\nhp.state['v'] = {value}"))
    rig.open()
    assert named in rig.failure().message


@pytest.mark.parametrize(
    "name", ["os:system", "subprocess:Popen", "tempfile:_TemporaryFileCloser", "/main:system", "/unused:x", "this:s"]
)
def test_opening_saved_state_runs_no_code_that_it_names(rig, name):
    rig.write("mods/m/mod.toml", "persist = true")
    rig.mod("m/unused.py", "raise SystemError('imported')")
    rig.mod(
        "m/main.py", "from os import system\nimport tempfile\n" + on_start("hp.log(type(hp.state.pop('v')).__name__)")
    )
    (rig.folder / ".hardpoint").mkdir()
    data = msgspec.msgpack.encode([["map", None, "v", [1]], ["object", name, "name", "x"]])
    database.create(rig.folder / ".hardpoint/state.sqlite", {"m": Row(0, data)})
    rig.open()
    assert (rig.logs(), rig.failures()) == (["Orphan"], [])


def test_a_record_of_the_hosts_opens_though_nothing_in_this_run_has_imported_it(rig, monkeypatch):
    rig.write("mods/m/mod.toml", "persist = true")
    rig.mod("m/main.py", "from hardpoint import ModStarted\n" + on_start("hp.state['v'] = ModStarted('m')"))
    rig.open().close()
    monkeypatch.delattr("hardpoint.ModStarted")
    rig.mod("m/main.py", on_start("hp.log(type(hp.state['v']).__name__)"))
    rig.open()
    assert (rig.logs(), rig.failures()) == (["ModStarted"], [])


@pytest.mark.parametrize(
    "nodes", [[], [["map", None, "v", [7]]], [["map", None, "v", [1]], ["tuple", None, [1]]], [["eval", "1"]]]
)
def test_a_state_that_makes_no_sense_is_refused_and_left_as_it_is(rig, nodes):
    rig.write("mods/m/mod.toml", "persist = true")
    rig.mod("m/main.py", on_start("pass"))
    (file := rig.folder / ".hardpoint/state.sqlite").parent.mkdir()
    database.create(file, rows := {"m": Row(0, msgspec.msgpack.encode(nodes))})
    rig.open().close()
    assert ("is left as it" in rig.failure().message, database.read(file)) == (True, rows)


def test_python_state_reaches_a_lua_rewrite_and_the_state_command_as_lists_maps_and_text(rig):
    rig.write("mods/m/mod.toml", "persist = true")
    body = "p = Player('Ann'); hp.state.update(bans={7}, a=p, b=[p], on=datetime.date(2026, 1, 2), by={(1, 2): 1e999}, id=2**60 + 1)"
    main = rig.mod("m/main.py", "import datetime\n" + PLAYER + on_start(body))
    rig.open().close()
    assert json.loads(hardpoint("state", "show", "m", rig.folder).stdout) == {
        "bans": [7], "a": {"name": "Ann"}, "b": ["<state.a>"], "on": "2026-01-02", "by": {"[1, 2]": "inf"}, "id": 2**60 + 1,
    }  # fmt: skip
    main.unlink()
    rig.mod("m/main.lua", "local s = hp.state; print(s.bans[1], s.a == s.b[1], s.a.name, s.on, next(s.by)[2], s.id)")
    rig.open()
    assert rig.logs() == [f"7\ttrue\tAnn\t2026-01-02\t2\t{2**60 + 1}"]


def test_a_file_of_format_1_is_marked_as_2_once_it_is_written(rig):
    rig.write("mods/m/mod.toml", "persist = true")
    rig.mod("m/main.lua", "hp.state.n = hp.state.n + 1")
    (file := rig.folder / ".hardpoint/state.sqlite").parent.mkdir()
    database.create(file, {"m": Row(0, msgspec.msgpack.encode({"n": 1})), "absent": Row(0, b"\x81\xa1a\x01")})
    sqlite3.connect(file).execute("PRAGMA user_version = 1").connection.close()
    rig.open().close()
    assert file.read_bytes()[60:64] == b"\0\0\0\2"
    shown = [json.loads(hardpoint("state", "show", id, rig.folder).stdout) for id in ("m", "absent")]
    assert shown == [{"n": 2}, {"a": 1}]


ACCOUNTS = """
import dataclasses, random
from collections import defaultdict
from functools import partial
START = 100
@dataclasses.dataclass
class Account:
    ticket: int = dataclasses.field(default_factory=lambda: random.getrandbits(60))
"""


@pytest.mark.parametrize(
    ("factory", "default"),
    [
        ("lambda: START", 100),
        ("lambda: hp.id + bonus", "m!"),
        ("lambda n=7: n", 7),
        ("partial(dict, a=1)", {"a": 1}),
        ("lambda: dict.fromkeys('ab', 0)", {"a": 0, "b": 0}),
        ("lambda: Account().ticket != Account().ticket", True),
    ],
)
def test_a_defaultdicts_function_goes_on_working_after_a_restart(rig, factory, default):
    body = f"bonus = '!'\ntable = hp.state.setdefault('t', defaultdict({factory}))\ntable[len(table)]"
    rig.mod("m/main.py", ACCOUNTS + on_start(body)).with_name("mod.toml").write_text("persist = true")
    rig.open().close()
    rig.open().reload("m")
    assert (rig.host.state("m")["t"], rig.failures()) == (dict.fromkeys(range(3), default), [])


def test_each_new_entry_is_made_anew_and_a_changed_lambda_is_named(rig):
    body = "table = hp.state.setdefault('t', defaultdict(lambda: Account()))\nhp.log(table[len(table)].ticket)\n"
    rig.mod("m.py", ACCOUNTS + on_start(body))
    for _ in range(3):
        (rig.host or rig.open()).advance(1)
        rig.host.reload("m")
    assert len(set(rig.logs())) == 4
    rig.save("m.py", ACCOUNTS + on_start(body.replace("Account()", "Account(START)").partition("\n")[0]))
    assert "state.t.default_factory is a lambda that this version no longer has" in rig.failure().message


def test_a_dict_whose_items_are_its_attributes_stays_so(rig):
    bag = "import datetime\nclass Bag(dict):\n    def __init__(self):\n        self.__dict__ = self\n"
    body = "b = hp.state.setdefault('b', Bag())\nb.today = b.get('today', 0) + 1\nhp.log(b['today'] + b.today)"
    rig.mod("m.py", bag + on_start(body))
    rig.open().reload("m")
    assert rig.logs() == ["2", "4"]


def test_copy_0_starts_a_mod_afresh(rig):
    rig.mod("m/main.lua", "hp.migrate(2, print) hp.state.n = 5").with_name("mod.toml").write_text("persist = true")
    rig.open().close()
    rig.mod("m/main.lua", "")
    assert "--copy 0" in hardpoint("state", "restore", "m", rig.folder).stderr
    hardpoint("state", "restore", "m", rig.folder, "--copy", 0, check=True)
    assert (rig.open().state("m"), rig.failures()) == ({}, [])
