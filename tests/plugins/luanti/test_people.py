"""Sides, roles, rules, commands and panels, on the real server with two real clients."""

import contextlib

import pytest

import rule_examples
from luanti_client import joined
from luanti_server import GROUND, LuantiServer
from support import Rig, wait_for

pytestmark = pytest.mark.slow
NEIGHBOURS = """
function core.is_protected(pos) return pos.x == 3 and pos.z == -3 end -- it asks no earlier mod
core.register_on_punchplayer(function(player, by)
  far_is_protected_in_a_blow = core.is_protected(vector.offset(player:get_pos(), 0, -5, 0), by:get_player_name())
  return core.is_protected(player:get_pos(), by:get_player_name())
end)
core.register_chatcommand("pm", { func = function() return true, "their pm" end })
core.register_on_prejoinplayer(function(name) return name == "Mallory" and "theirs" or nil end)
core.register_chatcommand("camp", { func = function() return true, "their camp" end })
core.register_entity("aaa:crate", { initial_properties = { hp_max = 10 } })
shown, told = {}, {}
core.register_on_chat_message(function(name, text)
  table.insert(shown, text)
  return text:find("^private") ~= nil
end)
local send = core.chat_send_player
function core.chat_send_player(name, text)
  table.insert(told, name .. ": " .. core.get_translated_string("en", core.strip_colors(text)))
  return send(name, text)
end
"""
TRIES = """
local function at(x, z) return vector.new(z, 12, x) end
function try_connect(name) return not core.run_callbacks(core.registered_on_prejoinplayers, 5, name, "127.0.0.1") end
function try_chat(name, text) return not core.run_callbacks(core.registered_on_chat_messages, 5, name, text or "hi") end
function try_dig(name, x, z)
  core.set_node(at(x, z), { name = "default:dirt" })
  core.registered_nodes["default:dirt"].on_dig(at(x, z), core.get_node(at(x, z)), core.get_player_by_name(name))
  return core.get_node(at(x, z)).name == "air"
end
function try_place(name, x, z)
  core.remove_node(at(x, z))
  local aim = { type = "node", under = at(x, z), above = at(x, z) }
  core.registered_nodes["default:dirt"].on_place(ItemStack("default:dirt"), core.get_player_by_name(name), aim)
  return core.get_node(at(x, z)).name ~= "air"
end
function object_called(name)
  for _, entity in pairs(core.luaentities) do
    if entity.name == name or (entity.object:get_properties() or {}).nametag == name then return entity.object end
  end
  return core.get_player_by_name(name)
end
function strike(name, victim)
  object_called(victim):punch(core.get_player_by_name(name), 9, { damage_groups = { fleshy = 1 } }, vector.zero())
end
function panel_of(name)
  for id = 0, 99 do
    local element = core.get_player_by_name(name):hud_get(id)
    if element and element.type == "text" then return element.text end
  end
end
"""
LIGHT = {"fps_max": 4, "fps_max_unfocused": 4, "viewing_range": 20}


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    server = LuantiServer(tmp_path_factory.mktemp("people") / "luanti", {"active_block_mgmt_interval": 0.2})
    server.add_mod("aaa", NEIGHBOURS)
    server.add_mod("bows", 'core.register_entity("bows:arrow", {})')
    with contextlib.ExitStack() as running:
        running.callback(server.stop)
        server.start().lua(TRIES)
        server.load_area()
        for name in rule_examples.SIDES:
            running.enter_context(joined(server, name, LIGHT))
        wait_for(lambda: server.lua("#core.get_connected_players()") == 2, seconds=120)
        yield server


class Link:
    def __init__(self, rig: Rig, game, settings=()):
        settings = game.settings | rule_examples.settings_for(str) | {"luanti.terrain_radius": 0} | dict(settings)
        self.rig, self.game, self.host = rig, game, rig.open(settings=settings)
        self.world, self.ui = self.host.use("world"), self.host.use("ui")
        self.settle = rule_examples.settler(rig, lambda f: self.host.use("luanti").items("Ann", f))
        self.settle()
        for name, side in rule_examples.SIDES.items():
            self.world.set_side(name, side)
            self.world.move(name, {"x": 0, "y": 9, "z": 0})
        self.settle()

    def lua(self, source):
        return self.game.lua(source, lambda: self.host.step(0.05))

    def harms(self, player, victim):
        self.world.heal(victim)
        self.settle()
        self.lua(f'strike("{player}", "{victim}")')
        self.settle()
        return self.world.unit(victim).life < 1

    def answer_to(self, player, text):
        return self.lua(f'_G.told = {{}} try_chat("{player}", "{text}") return table.concat(told, "|")')


def test_the_bridge_decides_the_shared_examples(rig, game):
    link = Link(rig, game)
    for target in rule_examples.TARGETS:
        link.world.spawn(target)
        wait_for(lambda target=target: link.lua(f'object_called("{target["name"]}") ~= nil'))

    def attempt(action, player, *what):
        if action == "harm":
            return link.harms(player, *what)
        return link.lua(f"try_{action}({', '.join(map(repr, [player, *what]))})")

    rule_examples.play(rig, str, attempt, {"connect", "chat", "harm", "dig", "place", "zone"}, link.settle)
    assert {each.name: link.world.remove(each.name) for each in link.world.units() if not each.player}
    link.settle()


def test_rules_live_beside_other_mods_and_hold_with_no_host(rig, game):
    link = Link(rig, game, {"luanti.entities": {"aaa:*": {"side": "red"}, "*": {"side": "blue"}}})
    link.world.forbid("dig", {"zone": "Ring", "unless": {"side": "red"}, "message": "Keep \x1b(c@#f00)out"})
    link.world.forbid("harm", {"friendly": True})
    link.world.forbid("chat", {"players": ["Bob"]})
    link.lua('core.add_entity(vector.new(2, 10, 2), "aaa:crate") ~= nil')
    crate = rig.until(lambda: link.world.units({"type": "aaa:crate"}))[0].name
    for blamed, life in (("Ann", 1), ("Bob", 0.15)):
        link.world.explode({"x": 2, "y": 11.6, "z": 2}, 0.1, {"by": blamed})
        link.settle()
        assert link.world.unit(crate).life == pytest.approx(life, abs=0.01)
    link.host.close()
    wait_for(lambda: "No host answers" in game.log.rpartition("Linked to the host")[2])
    assert game.lua('{ try_dig("Ann", 10, 10), try_dig("Ann", -3, 3), try_connect("Mallory") }') == [True, False, False]
    flood = '_G.told = {} for _ = 1, 300 do assert(not try_dig("Bob", 10, 10)) end return told'
    assert 0 < len(told := game.lua(flood)) < 10
    assert told[0] == "Bob: Keep  (c@#f00)out"
    assert game.lua('{ try_place("Bob", 10, 10), core.is_protected(vector.new(10, 9, 10), "") }') == [True, True]
    said = '_G.told = {} try_chat("Bob", "/msg Ann psst") try_chat("Bob", "/pm Ann psst") return told'
    assert set(game.lua(said)) == {"Bob: You may not chat now."}
    assert game.lua('strike("Ann", "aaa:crate") return object_called("aaa:crate"):get_hp()') == 2
    game.lua('object_called("aaa:crate"):remove()')


def test_commands_are_the_games_own_and_never_shown(rig, game):
    link, used = Link(rig, game), []
    for name, options in {"score": {"help": "the score"}, "camp": {}, "wipe": {"role": "server"}}.items():
        handle = link.ui.command(name, lambda player, rest, name=name: used.append((player, name, rest)), options)
    link.settle()
    link.lua("_G.shown = {}")
    answers = [link.answer_to("Ann", text) for text in ("/score all", "-SCORE", "/camp", "-camp", "/wipe", "/help")]
    assert answers == ["", "", "Ann: their camp", "", "Ann: You cannot use that command.", "Ann: /score: the score"]
    assert "not available" in link.answer_to("Ann", "/help wipe")
    assert " score " in link.answer_to("Ann", "/help -t")
    link.lua('try_chat("Ann", "private") try_chat("Ann", "-other")')
    assert link.lua("shown") == ["private", "-other"]
    link.lua('core.set_player_privs("Bob", { shout = true, interact = true, server = true })')
    rig.until(lambda: link.world.has_role("Bob", "server"))
    link.settle()
    assert link.answer_to("Bob", "/wipe") == ""
    link.settle()
    handle.cancel()
    link.settle()
    assert used == [("Ann", "score", "all"), ("Ann", "score", ""), ("Ann", "camp", ""), ("Bob", "wipe", "")]
    assert "private" not in [each.text for each in rig.events("chat")]
    assert "Invalid command" in link.answer_to("Bob", "/wipe")
    assert "/camp is the server's own command, so players say -camp" in " ".join(rig.warnings())


def test_panels_and_messages_follow_a_side_and_the_designator_a_role(rig, game):
    link = Link(rig, game, {"luanti.designator": "veteran"})
    assert {each.cause for each in rig.events("player_joined")} == {"found"}
    link.ui.panel("all", "One\x1b(c@#f00)")
    link.ui.panel("red", "Two", {"side": "red"})
    wait_for(lambda: link.lua('{ panel_of("Ann"), panel_of("Bob") }') == ["One (c@#f00)\n\nTwo", "One (c@#f00)"])
    link.world.set_side("Ann", "blue")
    link.lua("_G.told = {}")
    link.ui.message("for blue", {"side": "blue"})
    wait_for(lambda: link.lua('panel_of("Ann")') == "One (c@#f00)")
    link.settle()
    assert sorted(link.lua("told")) == ["Ann: for blue", "Bob: for blue"]
    assert link.answer_to("Bob", "/hp designator") == "Bob: You cannot use a designator in this mission."
    assert link.answer_to("Ann", "/hp designator").startswith("Ann: You have a designator")
    assert not link.world.leave("Ann")


def test_a_name_in_any_case_is_that_player(rig, game):
    settings = {"luanti.players": {"ANN": "red", "bob": "neutral"}, "world.roles": {"veteran": ["aNN"]}}
    host = rig.open(settings=game.settings | settings | {"world.allow": {"*": "all"}, "luanti.terrain_radius": 0})
    world, ui, used = host.use("world"), host.use("ui"), []
    ui.panel("own", "Hers", {"player": "ann"})
    ui.command("own", lambda player, rest: used.append(player), {"player": "ann", "role": "veteran"})
    settle = rule_examples.settler(rig, lambda f: host.use("luanti").items("ann", f))

    def lua(source):
        settle()
        return game.lua(source, lambda: host.step(0.05))

    settle()
    assert (world.player("ann").side, world.player_side("BOB"), world.player_id("ann")) == ("red", "neutral", "Ann")
    assert [world.has_role(*each) for each in (("ANN", "veteran"), ("bob", "shout"))] == [True, True]
    assert world.set_side("BOB", "blue")
    for options, refused in [
        ({"players": ["ann"]}, [True, False]),
        ({"unless": {"players": ["ann"]}}, [False, True]),
        ({"unless": {"role": "veteran"}}, [False, True]),
        ({"side": "red"}, [True, False]),
        ({"side": "blue"}, [False, True]),
    ]:
        rule = world.forbid("dig", options)
        assert lua('{ not try_dig("Ann", 7, 7), not try_dig("Bob", 7, 7) }') == refused, options
        rule.cancel()
    world.forbid("connect", {"players": ["eve"]})
    world.forbid("harm", {"units": ["bob"]})
    assert lua('{ try_connect("EVE"), try_connect("Evelyn") }') == [False, True]
    assert lua('local bob = object_called("Bob") bob:set_hp(20) strike("Ann", "Bob") return bob:get_hp()') == 20
    lua('_G.told = {} try_chat("Ann", "-own")')
    ui.message("psst", {"player": "bob"})
    wait_for(lambda: "Bob: psst" in (lua("told") or ()) and lua('panel_of("Ann")') == "Hers")
    assert (used, rig.events("order_failed")) == (["Ann"], [])


def test_an_arrow_is_its_shooters_blow(rig, game):
    link = Link(rig, game)
    shoot = """
        local arrow, bob = core.add_entity(vector.new(3, 10, 3), "bows:arrow"), object_called("Bob")
        arrow:get_luaentity()._shooter = object_called("Ann")
        bob:set_hp(20)
        bob:punch(arrow, 9, { damage_groups = { fleshy = 1 } }, vector.zero())
        arrow:remove()
        return bob:get_hp()"""
    assert link.lua(shoot) == 19
    hit = rig.until(lambda: rig.events("unit_hit"))[-1]
    assert (hit.by, hit.by_player, hit.weapon) == ("Ann", "Ann", "bows:arrow")
    link.world.forbid("harm", {"players": ["Ann"]})
    link.settle()
    assert link.lua(shoot) == 20


def test_a_rule_on_digging_is_no_shelter_where_a_mod_stops_blows_in_protected_places(rig, game):
    link = Link(rig, game)
    link.world.forbid("dig")
    assert link.harms("Ann", "Bob")
    assert link.lua('strike("Ann", "Bob") return core.is_protected(vector.zero(), "Ann")')
    assert link.lua("far_is_protected_in_a_blow")


def test_a_player_in_a_boat_has_its_velocity(rig, game):
    link = Link(rig, game)
    link.lua("""
        boat = core.add_entity(vector.new(0, 10, 0), "aaa:crate")
        object_called("Ann"):set_attach(boat)
        boat:set_velocity(vector.new(0, 0, 1))""")
    rig.until(lambda: link.world.player("Ann").velocity.x == pytest.approx(1))
    link.lua('object_called("Ann"):set_detach() boat:remove()')
    rig.until(lambda: link.world.player("Ann").velocity.x == 0)


def test_the_designator_can_be_switched_off(rig, game):
    link = Link(rig, game, {"luanti.designator": False})
    assert link.answer_to("Ann", "/hp designator") == "Ann: You cannot use a designator in this mission."


def test_a_player_who_is_sent_to_unmade_ground_stands_on_it(rig, game):
    link = Link(rig, game)
    link.world.move("Ann", {"x": 3000, "z": 3000})
    rig.until(lambda: link.world.player("Ann").position.x == 3000)
    assert link.world.player("Ann").position.y == pytest.approx(GROUND, abs=0.3)


def test_a_kicked_player_is_kept_out_and_sees_why(rig, game):
    link = Link(rig, game)

    def comes(folder):
        return joined(game, "Eve", LIGHT, folder)

    def has_read(folder, text):
        return text in (game.folder / folder / "client.log").read_text(errors="replace")

    with comes("first"):
        wait_for(lambda: link.world.player("Eve"), lambda: link.host.step(0.05), seconds=90)
        link.world.forbid("connect", {"players": ["Eve"], "message": "Not today"})
        link.world.kick("eve", "Go \x1b(c@#f00)away]")
        rig.until(lambda: has_read("first", "Kicked: Go  (c@#f00)away]") and "Eve" not in link.world.connected())
    link.settle()
    with comes("second"):
        wait_for(lambda: has_read("second", "Not today"), lambda: link.host.step(0.05), seconds=90)
    assert [each.player for each in rig.events("player_disconnected")] == ["Eve"]
