"""A game's own calls and events: at the desk, and through a bridge."""

import subprocess
import sys

import pytest

from hardpoint import HardpointError, MissionError
from ports import free_port
from python_bridge import SECRET, Bridge, only
from support import ROOT, hardpoint, on_start

ECONOMY = (ROOT / "tests/economy.api.toml").read_text()
SHOP = """
local economy = hp.use("economy")
local function show(result, problem) hp.log(tostring(result) .. " " .. tostring(problem)) end
hp.on("economy.bought", function(event) economy.pay(event.player, -5, show) end)
"""
BOUGHT = {"is": "event", "name": "economy.bought", "data": {"player": "Ann", "item": "axe"}}


@pytest.fixture(autouse=True)
def _declared(rig):
    rig.write("economy.api.toml", ECONOMY)
    rig.write("mission.toml", '[bridge]\napis = ["economy.api.toml"]\nterrain_radius = 0\n')


def link(rig, allow=("economy.*",), **more):
    bridge = Bridge(rig, free_port())
    bridge.accepts = ["economy.pay", "economy.shops"]
    settings = {"world.source": f"bridge://127.0.0.1:{bridge.port}", "bridge.secret": SECRET, "world.allow.shop": allow}
    rig.open(settings=settings | more)
    bridge.first = bridge.begin()
    return bridge


@pytest.mark.parametrize("language", ["lua", "py"])
@pytest.mark.parametrize(
    ("call", "words"),
    [
        ('pay("Ann", 1.5)', "economy.pay: coins must be a whole number"),
        ('pay("Ann")', "economy.pay: coins must be a whole number, not nothing"),
        ('pay("Ann", 1, "a", "b")', "economy.pay takes (player, coins, why?, f?)"),
        ("note(hp.log, hp.log)", "economy.note: data"),
        ('pya("Ann", 1)', "Did you mean 'pay'?"),
    ],
)
def test_a_call_is_checked_at_the_mods_line(rig, language, call, words):
    source = f'hp.use("economy").{call}'
    rig.mod(f"shop.{language}", on_start(source) if language == "py" else f"local a\nlocal b\nlocal c\n{source}")
    rig.open()
    assert (rig.failure().line, words in rig.failure().message) == (4, True), rig.failure().message


@pytest.mark.parametrize(
    ("right", "wrong", "line", "words"),
    [
        ('gives = "integer"', 'gives = "integr"', 7, "Choose from: string, integer"),
        ('type = "any"', 'type = "any?[]"', 15, "A final [] makes a list"),
        ("reads_only", "read_only", 12, "Did you mean 'reads_only'?"),
        ("calls.note", 'calls."a b"', 14, "lower-case letters"),
        ("item =", "end =", 19, "cannot be 'end'"),
        ('"coins", type = "integer"', '"player", type = "integer"', 6, "a second 'player'"),
        ('"player", type = "string"', '"player", type = "string?"', 6, "put the optional ones last"),
        ('"economy"', '"world"', 1, "choose another"),
        ("[events.bought]", "[events.bought", 17, "column"),
    ],
)
def test_a_faulty_declaration_is_refused_at_its_line(rig, right, wrong, line, words):
    rig.write("economy.api.toml", ECONOMY.replace(right, wrong))
    with pytest.raises(MissionError) as refused:
        rig.open()
    assert f"economy.api.toml:{line}: " in str(refused.value)
    assert words in str(refused.value)


def test_a_missing_file_and_a_misspelt_permission_or_event_are_named(rig):
    for settings, words in (
        ({"bridge.apis": ["shop.toml"]}, "names no file: 'shop.toml'"),
        ({"world.allow.shop": ["economy.pya"]}, "Did you mean 'economy.pay'"),
        ({"world.allow.shop": "spwan"}, "Did you mean 'spawn'"),
    ):
        with pytest.raises(MissionError, match=words):
            rig.open(settings=settings)
    rig.mod("shop.lua", 'hp.on("economy.bougt", print)')
    rig.mod("forger.lua", 'hp.emit("economy.bought", { player = "Ann", item = "axe" })')
    rig.open()
    forged, misspelt = (each.message for each in rig.failures())
    assert ("only bridge may emit" in forged, "Did you mean 'economy.bought'?" in misspelt) == (True, True)


def test_a_test_answers_calls_and_sends_events(rig, game):
    rig.mod("shop.lua", SHOP)
    game.open(rig.folder)
    for reply in ((), (7,), (None, "too poor")):
        if reply:
            game.reply("economy.pay", *reply)
        game.emit("economy.bought", BOUGHT["data"])
        game.advance(0.1)
    unanswered, *answered = game.logs()
    assert ("game.reply" in unanswered, answered) == (True, ["7 nil", "nil too poor"])
    assert game.calls("economy.pay") == [["Ann", -5]] * 3
    assert [each.reason for each in game.events("order_failed")] == [unanswered.removeprefix("nil "), "too poor"]
    for slip, words in (
        (lambda: game.calls("economy.pya"), "Did you mean"),
        (lambda: game.reply("economy.pay", "7"), "must be a whole number"),
        (lambda: game.emit("economy.bought", {"player": "Ann"}), "item"),
    ):
        with pytest.raises(HardpointError, match=words):
            slip()


@pytest.mark.parametrize("test", ["shop_test.lua", "mods/shop/main_test.lua"])
def test_a_lua_test_does_too_for_the_mission_or_for_one_of_its_mods(rig, test):
    rig.mod("shop/main.lua", SHOP)
    rig.write(test, """it("pays", function()
        game.reply("economy.pay", 7)
        game.emit("economy.bought", { player = "Ann", item = "axe" })
        game.advance(0.1)
        assert.same({ { "Ann", -5 } }, game.calls("economy.pay"))
        assert.same({ "7 nil" }, game.logs())
    end)""")  # fmt: skip
    assert "1 passed" in hardpoint("test", rig.folder).stdout


def test_a_run_with_no_game_says_once_that_a_call_did_nothing(rig):
    rig.mod("shop.lua", 'for _ = 1, 2 do hp.use("luanti").set_time(12) end')
    rig.open().advance(1)
    assert rig.warnings() == ["shop's luanti.set_time did nothing, since no live game is linked."]


def test_a_call_is_sent_once_however_often_the_link_begins_and_replays(rig):
    rig.mod("shop.lua", SHOP)
    bridge = link(rig, ["economy.pay"], **{"journal.file": "night.journal"})
    (order,) = only("order", bridge.call(BOUGHT))
    assert (order["call"], order["arguments"]) == ("economy.pay", {"player": "Ann", "coins": -5})
    bridge.link = ""
    assert only("order", bridge.begin()) == [order]
    bridge.call(*[{"is": "done", "id": order["id"], "result": 95.0}] * 2)
    assert rig.logs("shop") == ["95 nil"]
    rig.host.close()
    (rig.folder / "economy.api.toml").unlink()
    replay = hardpoint("replay", rig.folder / "night.journal", "--diff")
    assert (replay.returncode, "95 nil" in replay.stdout) == (0, True), replay.stdout + replay.stderr


@pytest.mark.parametrize(
    ("allow", "offers", "done", "words"),
    [
        (["economy.note"], ["economy.pay"], None, "it is not allowed"),
        (["economy.*"], [], None, "nothing in the game offers that call"),
        (["all"], ["economy.pay"], {"problem": "init.lua:3: no account"}, "no account"),
        (["all"], ["economy.pay"], {"result": "many"}, "it was done, but the game's result must be a whole number"),
        (["all"], ["economy.pay"], "new round", "a new round began"),
    ],
)
def test_a_call_that_fails_ends_in_its_callback_and_in_order_failed(rig, monkeypatch, allow, offers, done, words):
    monkeypatch.setattr("hardpoint_plugins.bridge.listener.TURN_SECONDS", 0)
    rig.mod("shop.lua", SHOP)
    bridge = link(rig, allow)
    bridge.accepts = offers
    orders = only("order", bridge.call(BOUGHT))
    assert len(orders) == bool(done)
    if done == "new round":
        bridge.round = "second"
    bridge.call(*([{"is": "done", "id": orders[0]["id"]} | done] if isinstance(done, dict) else []))
    ((logged,), (failed,)) = rig.logs("shop"), rig.events("order_failed")
    assert (logged, failed.call, words in failed.reason) == (f"nil {failed.reason}", "economy.pay", True)


def test_reading_needs_no_permission_and_points_cross_both_ways(rig):
    rig.mod(
        "shop.py", on_start('hp.use("economy").shops({"x": 1, "z": 2}, lambda shops, error: hp.log(shops[0]["z"]))')
    )
    bridge = link(rig, [])
    (order,) = only("order", bridge.first)
    bridge.call({"is": "done", "id": order["id"], "result": [[4, 5, 6.5]]})
    world = rig.host.use("world")
    assert (order["arguments"], rig.logs("shop")) == ({"near": [1, 0, 2]}, ["6.5"])
    assert [world.can(f"economy.{call}") for call in ("shops", "pay")] == [True, False]


def test_a_call_from_a_mods_start_replays(rig):
    rig.mod("shop.lua", 'hp.use("economy").pay("Ann", 1, function(coins) hp.log("got " .. coins) end)')
    bridge = link(rig, **{"journal.file": "night.journal"})
    bridge.call({"is": "done", "id": only("order", bridge.first)[0]["id"], "result": 95})
    rig.host.close()
    replay = hardpoint("replay", rig.folder / "night.journal", "--diff")
    assert (replay.returncode, "got 95" in replay.stdout) == (0, True), replay.stdout + replay.stderr


def test_a_misspelt_offer_is_named_once(rig):
    bridge = link(rig)
    bridge.accepts = ["economy.pya"]
    bridge.call(), bridge.call()
    (warning,) = rig.warnings()
    assert "offers 'economy.pya', which no file in bridge.apis declares. Did you mean 'economy.pay'?" in warning


def test_a_start_that_fails_makes_no_call(rig):
    rig.mod("shop.lua", 'hp.use("economy").pay("Ann", 1) error("a slip")')
    assert only("order", link(rig).first) == []


def test_an_event_is_asked_for_only_while_a_mod_listens(rig):
    bridge = link(rig)
    asked = only("listen", bridge.first)
    for source in (SHOP, SHOP + "-- saved again", "hp.log(1)"):
        rig.save("shop.lua", source)
        asked += only("listen", bridge.call())
    assert [list(each["events"]) for each in asked] == [[], ["economy.bought"], []]


@pytest.mark.parametrize("data", [{"player": "Ann"}, {"player": 1, "item": "a"}, BOUGHT["data"] | {"prize": 1}, [1]])
def test_an_event_that_does_not_fit_is_dropped_and_named_once_on_each_side(rig, data):
    rig.mod("shop.lua", SHOP)
    bridge = link(rig)
    told = only("problem", bridge.call(*[BOUGHT | {"data": data}] * 2, BOUGHT) + bridge.call(BOUGHT | {"data": data}))
    assert ([each["text"] for each in told], len(told), len(rig.events("economy.bought"))) == (rig.warnings(), 1, 1)
    assert "'economy.bought' is dropped" in told[0]["text"]


def test_a_flood_of_events_meets_its_limit(rig, monkeypatch):
    monkeypatch.setattr("hardpoint_plugins.bridge.declared.on_the_wire.FLOOD_SECONDS", 600)
    bridge = link(rig)
    for _ in range(3):
        bridge.call(*[BOUGHT] * 2000)
    bridge.call({"is": "event", "name": "economy.closed"})
    rig.until(lambda: rig.events("economy.closed"))
    assert [len(rig.events(f"economy.{name}")) for name in ("bought", "closed")] == [5000, 1]
    assert ["over 5,000 events" in each for each in rig.warnings()] == [True]


@pytest.mark.slow
def test_pythons_type_checker_knows_a_missions_declarations(rig):
    hardpoint("new", "types", rig.folder, check=True)
    sample = rig.write("sample.py", """
from economy_api import BoughtEvent, EconomyService
from hardpoint import Mod

def use(hp: Mod, economy: EconomyService, event: BoughtEvent) -> None:
    economy.pay(event.player, 5, None, lambda coins, error: print(coins and coins + 1))
    economy.pay(event.player, 5, lambda coins, error: print(coins and coins + 1))
    hp.use("luanti").give("Ann", "default:apple", lambda given, error: print(given and given + 1))
    economy.pay("Ann", "5")  # type: ignore[call-overload]
    print(event.itme)  # type: ignore[attr-defined]
    hp.use("luanti").give("Ann", "default:apple", "two")  # type: ignore[call-overload]
""")  # fmt: skip
    folders = ",".join(str(each) for each in (rig.folder / "typings", ROOT / "host", ROOT / "plugins"))
    config = rig.write("mypy.ini", f"[mypy]\nmypy_path = {folders}\nfollow_imports = silent")
    command = [sys.executable, "-m", "mypy", "--strict", "--config-file", config, sample]
    result = subprocess.run(command, capture_output=True, text=True, cwd=rig.folder)
    assert result.returncode == 0, result.stdout
