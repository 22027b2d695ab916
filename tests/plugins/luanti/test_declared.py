"""Declared calls and events on the real server: another mod's, and the game's own."""

import pytest

from luanti_client import joined
from support import ROOT, wait_for

ECONOMY = """
local coins = {}
hardpoint.offer("economy.pay", function(player, amount)
  if player == "Nobody" then error("no account") end
  if player == "Rich" then return nil, "has enough" end
  coins[player] = (coins[player] or 0) + amount
  return coins[player]
end)
hardpoint.offer("economy.shops", function(near) return { vector.offset(near, 10, 0, 0) } end)
"""
BUY = 'hardpoint.emit("economy.bought", { player = "Ann", item = "axe", shop = vector.new(1, 2, 3) })'


@pytest.fixture
def game(unstarted_server):
    unstarted_server.add_mod("economy", ECONOMY, depends="hardpoint")
    return unstarted_server


def link(rig, server):
    apis = {"bridge.apis": [str(ROOT / "tests/economy.api.toml")], "world.allow": {"*": ["economy.*", "luanti.*"]}}
    host = rig.open(settings=server.settings | apis)
    rig.until(host.use("milestones").time)
    return host


def outcome(rig, name, *arguments):
    (service, call), heard = name.split("."), []
    getattr(rig.host.use(service), call)(*arguments, lambda *both: heard.append(both))
    return rig.until(lambda: heard)[0]


def test_a_mod_of_the_game_offers_a_call_and_sends_an_event(rig, game):
    rig.mod("shop.lua", """
        hp.on("economy.bought", function(event)
          hp.use("economy").pay(event.player, 5, function(coins) hp.log(coins .. " at " .. event.shop.x) end)
        end)""")  # fmt: skip
    assert game.start().lua(BUY) is False
    assert "up to 129" in game.lua('select(2, pcall(hardpoint.offer, "economy." .. ("x"):rep(300), print))')
    link(rig, game)
    game.lua(BUY + BUY)
    rig.until(lambda: rig.logs("shop") == ["5 at 3", "10 at 3"])
    assert outcome(rig, "economy.shops", {"x": 1, "y": 2, "z": 3})[0] == [{"x": 1, "y": 2, "z": 13}]
    errors = [outcome(rig, "economy.pay", player, 1)[1] for player in ("Nobody", "Rich")]
    assert (errors[0].endswith("init.lua:4: no account"), errors[1]) == (True, "has enough")
    assert outcome(rig, "economy.note", {"a": 1}) == (None, "nothing in the game offers that call")
    assert (rig.failures(), "ERROR" in game.log.rpartition("Linked to")[2]) == ([], False)


@pytest.mark.parametrize(
    ("emit", "words", "arrive"),
    [
        ('"economy.bought", { player = "Ann", item = print }', "it holds a function", 0),
        ('"economy.bought", { player = 7, item = "axe" }', "player must be text", 0),
        ('"economy.bought", { player = "Ann", item = "axe", shop = { x = 1, z = 3 } }', "lacks y", 0),
        ('"economy.sold", {}', "no file in bridge.apis declares it", 0),
        ('"economy.bought", { player = "Ann", item = "axe" }', "over 500 in a second", 1000),
    ],
)
def test_what_does_not_fit_is_dropped_and_named_once_on_each_side(rig, game, emit, words, arrive):
    rig.mod("shop.lua", 'hp.on("economy.bought", function() end) hp.on("economy.closed", function() end)')
    link(rig, game.start())
    game.lua(f"for _ = 1, {2 * arrive + 3} do hardpoint.emit({emit}) end hardpoint.emit('economy.closed')")
    rig.until(lambda: rig.warnings() and words in game.log and rig.events("economy.closed"))
    outcome(rig, "economy.pay", "Ann", 1)
    assert ([words in each for each in rig.warnings()], game.log.count(words)) == ([True], 1)
    assert arrive / 2 <= len(rig.events("economy.bought")) <= arrive


def test_nodes_and_the_time_of_day(rig, game):
    link(rig, game.start())
    game.load_area(poke=lambda: rig.host.step(0.05))
    here, far = {"x": 3, "y": 10, "z": 5}, {"x": 20_000, "y": 10, "z": 0}
    assert outcome(rig, "luanti.set_nodes", [here, far], "default:glass") == (1, None)
    assert game.lua("core.get_node(vector.new(5, 10, 3)).name") == "default:glass"
    assert [outcome(rig, "luanti.node", at)[0] for at in (here, far)] == ["default:glass", None]
    assert outcome(rig, "luanti.set_nodes", [here], "glas")[1] == "the game has no node 'glas'"
    assert [outcome(rig, "luanti.set_time", hour)[1] for hour in (6, 25)] == [None, "hour must be from 0 to 24"]
    assert game.lua("core.get_timeofday()") == pytest.approx(0.25)
    assert outcome(rig, "luanti.give", "Nobody", "default:apple")[1] == "'Nobody' is not in the game"


def test_a_mod_gives_a_real_player_an_item_and_hears_what_they_do(rig, game):
    def step():
        host.step(0.05)

    def use_mouse(button, seconds, event):
        for _ in range(5):
            client.hold_mouse(button, seconds, step)
            if rig.events(event):
                return rig.events(event)[0]
        raise AssertionError(f"no {event}")

    rig.mod("miner.lua", """
        local luanti = hp.use("luanti")
        hp.on("player_joined", function(event) luanti.give(event.player, "default:pick_diamond") end)
        hp.on("luanti.node_dug", function(event) luanti.give(event.player, "default:apple", 150) end)
        hp.on("luanti.node_placed", function() end)
        hp.on("luanti.item_used", function() end)""")  # fmt: skip
    host = link(rig, game.start())
    with joined(game, "Ann") as client:
        wait_for(lambda: rig.events("player_joined"), step, seconds=90)
        assert outcome(rig, "luanti.items", "Ann") == ({"default:pick_diamond": 1}, None)
        client.focus()
        game.lua('core.get_player_by_name("Ann"):set_look_vertical(1)', step)
        dug = use_mouse(1, 1.5, "luanti.node_dug")
        assert (dug.player, dug.node, dug.position.y) == ("Ann", "default:stone", 8)
        held = outcome(rig, "luanti.items", "Ann")[0]
        assert (held["default:apple"] % 150, "default:cobble" in held) == (0, True)
        game.lua(
            'local ann = core.get_player_by_name("Ann") ann:set_pos(vector.new(6, 9, 6)) ann:set_look_vertical(0.6)',
            step,
        )
        client.press("2")
        assert use_mouse(3, 0.2, "luanti.node_placed").node == "default:cobble"
        client.press("3")
        assert use_mouse(1, 0.2, "luanti.item_used").item == "default:apple"
        assert outcome(rig, "luanti.take", "Ann", "default:pick_diamond", 5) == (1, None)
        assert outcome(rig, "luanti.give", "Ann", 'default:apple 1 0 "x"')[1].startswith("the game has no item")
        assert 0 < outcome(rig, "luanti.give", "Ann", "default:pick_diamond", 100)[0] < 32
        assert outcome(rig, "luanti.set_physics", "Ann", None, 2) == (None, None)
        physics = game.lua('core.get_player_by_name("Ann"):get_physics_override()', step)
        assert (physics["speed"], physics["jump"]) == (1, 2)
    assert (rig.failures(), "after an error" in game.log) == ([], False)


def test_the_released_bridge_works_unchanged(rig, game, released):
    (game.world / "worldmods/economy/init.lua").write_text("")
    for words in (["uninstall"], ["install", "--port", game.port, "--secret", game.secret]):
        released.hardpoint("luanti", words[0], game.world, *words[1:], check=True)
    assert not (game.world / "worldmods/hardpoint/bridge").exists()
    rig.mod("m.lua", 'hp.on("luanti.node_dug", print) hp.use("ui").mark("k", { position = { x = 1, z = 2 } })')
    world = rig.open(settings=game.start().settings | {"world.allow": {"*": "all"}}).use("world")
    world.spawn({"name": "Tank", "side": "red", "kind": "vehicle", "position": {"x": 5, "z": 5}})
    world.damage("Tank", 2, {"by_player": "Ann", "weapon": "axe"})
    rig.until(lambda: world.is_dead("Tank"))
    assert (rig.events("unit_destroyed")[0].by_player, "after an error" in game.log) == ("Ann", False)
    assert outcome(rig, "luanti.set_time", 6)[1] == "nothing in the game offers that call"
