"""The bridge on the real server, against a host that the test scripts."""

import hmac
import itertools
import json
import os
import queue
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from luanti_server import GROUND, MOBS_REDO, program
from support import wait_for

ZOO = """
core.register_entity("zoo:crate", { initial_properties = { hp_max = 10 } })
function all(name)
  local found = {}
  for _, entity in pairs(core.luaentities) do
    if entity.name == name and entity.object:get_pos() then found[#found + 1] = entity.object end
  end
  return found
end
function punch(object, by, damage)
  object:punch(by, 10, { full_punch_interval = 1, damage_groups = { fleshy = damage } }, vector.new(1, 0, 0))
end
"""
COW = """mobs:register_mob("farm:cow", { type = "animal", hp_min = 20, hp_max = 20, armor = 100, walk_chance = 0,
  visual = "sprite", textures = { { "blank.png" } }, collisionbox = { -0.4, 0, -0.4, 0.4, 1, 0.4 }, knock_back = false })"""
IDS = map(str, itertools.count())


class ScriptedHost(HTTPServer):
    def __init__(self, game, secret=None, status=200):
        super().__init__(("127.0.0.1", game.port), Answerer)
        self.secret, self.status, self.link = secret or game.secret, status, next(IDS)
        self.facts, self.commands = [], queue.SimpleQueue()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def prove(self, role, body):
        return hmac.new(f"{role}:{self.secret}".encode(), body, "sha1").hexdigest().encode()

    def told(self, kind, **keys):
        return [fact for fact in self.facts if fact["is"] == kind and keys.items() <= fact.items()]

    def hear(self, kind, **keys):
        return wait_for(lambda: self.told(kind, **keys))[-1]

    def order(self, call, **keys):
        """Gives the problem, if it was refused."""
        self.commands.put({"do": "order", "id": (id := next(IDS)), "call": call, **keys})
        return self.hear("done", id=id).get("problem")

    def spawn(self, name, at=(5, 0, 5), **keys):
        return self.order("spawn", name=name, type="T-55", side="red", kind="vehicle", at=at, on_ground=True, **keys)


class Answerer(BaseHTTPRequestHandler):
    def do_POST(self):
        host = self.server
        proof, body = self.rfile.read(int(self.headers["Content-Length"])).split(b"\n", 1)
        asked = json.loads(body)
        if asked["link"] == host.link and proof == host.prove("game", body):
            host.facts += asked["facts"]
            commands = [host.commands.get() for _ in range(host.commands.qsize())]
        else:
            commands = [{"do": "begin", "link": host.link, "watch": ["zoo:*", "farm:cow"]}]
        answer = json.dumps({"round": asked["round"], "number": asked["number"], "commands": commands}).encode()
        self.send_response(host.status)
        self.end_headers()
        self.wfile.write(host.prove("host", answer) + b"\n" + answer)

    def log_message(self, *_):
        pass


@pytest.fixture
def game(unstarted_server):
    unstarted_server.add_mod("zoo", ZOO)
    unstarted_server.config |= {"active_block_mgmt_interval": 0.2}
    return unstarted_server


@pytest.fixture
def host(game):
    with ScriptedHost(game) as host:
        yield host
    assert "after an error" not in game.log


def start(game, host):
    game.start().load_area()
    host.hear("swept")
    wait_for(lambda: game.lua("core.compare_block_status(vector.new(5, 9, 5), 'active')"))


def figures(game):
    return game.lua("#all('hardpoint:unit')")


def bridge_errors(game):
    return [line for line in game.log.splitlines() if "ERROR" in line and "[hardpoint]" in line]


@pytest.mark.parametrize(
    ("fault", "words"),
    [({"status": 403}, "another secret"), ({"secret": "guess"}, "another secret"), ({"status": 409}, "version 1")],
)
def test_a_host_that_does_not_fit_is_one_line_and_is_not_obeyed(game, fault, words):
    with ScriptedHost(game, **fault):
        game.start()
        [line] = wait_for(lambda: bridge_errors(game))
    assert words in line
    assert "Linked" not in game.log


def test_without_http_the_server_runs_and_names_the_setting(game):
    game.config["secure.http_mods"] = ""
    [line] = bridge_errors(game.start())
    assert "secure.http_mods" in line


def test_a_bad_command_is_logged_and_the_next_is_obeyed(game):
    with ScriptedHost(game) as host:
        game.start()
        host.commands.put({"do": "message"})
        assert "outside the map" in host.spawn("Far", at=[40000, 0, 0])
        assert "no unit 'Nobody'" in host.order("remove", unit="Nobody")
        assert "no such order" in host.order("run")
    assert len(bridge_errors(game)) == 1


def test_a_spawned_unit_stands_on_the_ground_and_can_be_hurt(game, host):
    start(game, host)
    host.spawn("Tank")
    assert host.hear("unit", name="Tank")["at"] == [5, GROUND, 5]
    assert game.lua("all('hardpoint:unit')[1]:get_properties().nametag") == "Tank"
    game.lua("punch(all('hardpoint:unit')[1], core.add_entity(vector.new(2, 10, 2), 'zoo:crate'), 5)")
    assert host.hear("hit", unit="Tank")["life"] == 0.75
    for _ in range(2):
        host.commands.put({"do": "order", "id": "twice", "call": "damage", "unit": "Tank", "share": 0.25})
    host.order("explode", at=[5, GROUND, 14], lethal=0, reach=10)
    assert [hit["life"] for hit in host.told("hit", unit="Tank")] == pytest.approx([0.75, 0.5, 0.4])
    host.order("destroy", unit="Tank", by="Scout")
    assert host.told("gone", unit="Tank", reason="destroyed", by="Scout")
    assert figures(game) == 0


def test_a_unit_keeps_going_where_the_map_is_not_loaded(game, host):
    start(game, host)
    host.spawn("Tank", at=[500, 0, 5], route=[{"at": [5, 0, 5], "on_ground": True, "speed": 500}])
    host.hear("move", unit="Tank", at=[5, GROUND, 5], velocity=[0, 0, 0])
    assert figures(game) == 1
    host.order("move", unit="Tank", at=[900, 0, 5])
    assert figures(game) == 0
    assert not host.told("gone")


def test_a_moved_unit_keeps_its_route_and_a_steered_one_drops_it(game, host):
    start(game, host)
    host.spawn("Tank", route=[{"at": [900, 0, 9], "on_ground": True, "speed": 2}])
    host.order("move", unit="Tank", at=[3, 0, 9], on_ground=True)
    assert host.hear("move", unit="Tank", at=[3, GROUND, 9])["velocity"] == pytest.approx([2, 0, 0])
    host.order("steer", unit="Tank", at=[4, 20, 4], velocity=[0, 1, 3], heading=90)
    assert host.hear("move", unit="Tank")["velocity"] == [0, 1, 3]


def test_another_mods_entity_is_moved_and_steered_unless_it_rides_on_something(game, host):
    start(game, host)
    game.lua("crate = core.add_entity(vector.new(2, 10, 2), 'zoo:crate')")
    crate = host.hear("unit", type="zoo:crate")["name"]
    assert host.order("move", unit=crate, at=[3, 0, 9], on_ground=True) is None
    assert game.lua("crate:get_pos()") == {"x": 9, "y": GROUND + 0.5, "z": 3}  # its middle, so it is not half buried
    assert host.order("steer", unit=crate, at=[4, 12, 4], velocity=[0.5, 0, 0], heading=90) is None
    assert game.lua("crate:get_velocity()") == {"x": 0, "y": 0, "z": 0.5}
    assert "takes no route" in host.order("route", unit=crate, route=[])
    game.lua("crate:set_attach(core.add_entity(vector.new(2, 10, 2), 'zoo:crate'))")
    assert "attached" in str(host.order("move", unit=crate, at=[8, 12, 8]))


MOVERS = """
local function mover(name, step, physical)
  core.register_entity(":zoo:" .. name, { initial_properties = { physical = physical }, on_step = step })
end
mover("lift", function(self, dtime) self.object:set_pos(vector.offset(self.object:get_pos(), 0, 0.5 * dtime, 0)) end)
mover("digger", function(self) self.object:set_velocity(vector.new(0, -3, 0)) end, true)
mover("stone", nil, true)
"""


def north_up_east(host, unit):
    return [round(each, 1) for each in (host.told("move", unit=unit) or [{"velocity": [0, 0, 0]}])[-1]["velocity"]]


def test_a_rider_has_the_velocity_and_heading_of_what_carries_it(game, host):
    start(game, host)
    game.lua("cart = core.add_entity(vector.new(2, 10, 2), 'zoo:crate')")
    cart = host.hear("unit", type="zoo:crate")["name"]
    game.lua("""
        local seat = core.add_entity(cart:get_pos(), "boats:boat")
        rider = core.add_entity(cart:get_pos(), "zoo:crate")
        seat:set_attach(cart)
        rider:set_attach(seat, "", vector.zero(), vector.new(0, 10, 0))
        cart:set_yaw(-math.pi / 2)
        cart:set_velocity(vector.new(0.4, 0, 0))""")
    [rider] = wait_for(lambda: {unit["name"] for unit in host.told("unit")} - {cart})
    wait_for(lambda: north_up_east(host, rider) == [0, 0, 0.4])
    assert host.hear("move", unit=rider)["heading"] == pytest.approx(100)
    game.lua("rider:set_detach()")
    wait_for(lambda: north_up_east(host, rider) == [0, 0, 0])


def test_a_velocity_is_what_an_entity_does_and_not_what_it_claims(game, host):
    game.add_mod("movers", MOVERS)
    start(game, host)
    game.lua("""
        core.add_entity(vector.new(2, 0, 2), "zoo:lift")
        core.add_entity(vector.new(5, 9, 5), "zoo:digger")
        core.add_entity(vector.new(8, 14, 8), "zoo:stone"):set_acceleration(vector.new(0, -2, 0))""")
    lift, digger, stone = (host.hear("unit", type=f"zoo:{name}")["name"] for name in ("lift", "digger", "stone"))
    wait_for(lambda: any(0.3 < move["velocity"][1] < 0.7 for move in host.told("move", unit=lift)))
    for unit in (digger, stone):
        wait_for(lambda unit=unit: host.told("move", unit=unit) and north_up_east(host, unit) == [0, 0, 0])
        assert host.hear("move", unit=unit)["at"][1] == pytest.approx(GROUND + 0.5, abs=0.05)
    assert min(move["velocity"][1] for move in host.told("move", unit=stone)) < -1


def test_a_teleport_is_no_speed(game, host):
    start(game, host)
    game.lua("crate = core.add_entity(vector.new(2, 10, 2), 'zoo:crate')")
    crate = host.hear("unit", type="zoo:crate")["name"]
    game.lua("crate:set_pos(vector.new(14, 10, 14)) core.after(2, function() crate:set_yaw(math.pi) end)")
    wait_for(lambda: any(move["heading"] for move in host.told("move")))
    assert host.hear("move", unit=crate)["at"] == [14, 10, 14]
    assert {tuple(move["velocity"]) for move in host.told("move")} == {(0, 0, 0)}


@pytest.mark.parametrize("is_current", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_an_arrow_is_blamed_on_whoever_it_names(game, host):
    game.copy_mod(MOBS_REDO)
    game.add_mod("farm", COW, depends="mobs")
    game.add_mod("bows", 'core.register_entity("bows:arrow", {})')
    start(game, host)
    host.spawn("Tank")
    game.lua("""
        core.get_auth_handler().create_auth("Ann", "")
        tank, cow = all("hardpoint:unit")[1], core.add_entity(vector.new(2, 9, 2), "farm:cow")
        function shoot(field, value, damage)
          local arrow = core.add_entity(vector.new(3, 10, 3), "bows:arrow")
          arrow:get_luaentity()[field] = value
          punch(cow, arrow, damage or 1)
        end""")
    host.hear("unit", type="farm:cow")
    game.lua("""
        shoot("_shooter", tank) shoot("owner_id", tostring(tank)) shoot("player", "Ann") shoot("owner", "Nobody")
        shoot("user", { "odd" }) punch(cow, cow, 1)
        local pet = core.add_entity(vector.new(3, 10, 3), "bows:arrow")
        pet:get_luaentity().owner, pet:get_luaentity().hp = "Ann", 10
        punch(cow, pet, 1) shoot("shooter_name", "Ann", 50)""")
    gone = host.hear("gone", reason="destroyed")
    assert (gone["by_player"], gone["weapon"]) == ("Ann", "bows:arrow")
    blamed = [hit.get("by") or hit.get("by_player") for hit in host.told("hit")]
    assert blamed == ["Tank", "Tank", "Ann", None, None, None, None, "Ann"]


@pytest.mark.parametrize("order", ["earlier", "later", "once running"])
def test_commands_pass_a_chat_mod_and_the_lines_that_it_takes_are_not_heard(game, host, order):
    source = 'core.register_on_chat_message(function(_, text) return text ~= "for all" end)'
    source = f"core.after(0, function() {source} end)" if order == "once running" else source
    game.add_mod("ranks", source, depends="" if order == "earlier" else "hardpoint")
    if order == "earlier":
        game.load_bridge_after("ranks")
    game.start()
    host.hear("swept")
    host.commands.put({"do": "commands", "commands": [{"name": "ping", "help": ""}]})
    wait_for(lambda: game.lua("core.registered_chatcommands.ping ~= nil"))
    game.lua("""
        core.get_auth_handler().create_auth("Ann", "")
        for _, text in ipairs({ "-ping", "@Bob psst", "/ping", "for all" }) do
          core.run_callbacks(core.registered_on_chat_messages, 5, "Ann", text)
        end""")
    host.hear("chat", text="for all")
    assert [line["text"] for line in host.told("chat")] == ["-ping", "-ping", "for all"]


def test_neither_sides_restart_leaves_strays(game):
    with ScriptedHost(game) as host:
        start(game, host)
        host.spawn("Tank")
        game.lua("core.add_entity(vector.new(2, 10, 2), 'zoo:crate') return true")
        crate = host.hear("unit", type="zoo:crate")["name"]
    with ScriptedHost(game) as host:
        host.hear("swept")
        assert {unit["name"] for unit in host.told("unit")} == {"Tank", crate}
        assert host.spawn("Tank") is None
        assert figures(game) == 1
        game.stop()
        host.facts.clear()
        start(game, host)
        wait_for(lambda: game.lua("#all('zoo:crate')") == 1)
        assert host.order("damage", unit=crate, share=0.5) is None
        assert [unit["name"] for unit in host.told("unit")] == [crate]
        assert figures(game) == 0


def test_an_entity_in_unloaded_map_is_not_dead_and_keeps_its_name(game, host):
    start(game, host)
    game.lua("core.add_entity(vector.new(2, 10, 2), 'zoo:crate') return true")
    crate = host.hear("unit", type="zoo:crate")["name"]
    game.lua("core.forceload_free_block(vector.new(0, 9, 0), true)")
    wait_for(lambda: game.lua("#all('zoo:crate')") == 0)
    assert "not loaded" in host.order("remove", unit=crate)
    assert not host.told("gone")
    game.load_area()
    wait_for(lambda: game.lua("#all('zoo:crate')") == 1)
    host.spawn("Tank")
    game.lua("punch(all('zoo:crate')[1], all('hardpoint:unit')[1], 10)")
    assert host.hear("gone") == {"is": "gone", "unit": crate, "reason": "destroyed", "by": "Tank"}


def test_mobs_redo_mobs_are_hit_and_die_with_blame(game, host):
    game.copy_mod(MOBS_REDO)
    game.add_mod("farm", COW, depends="mobs")
    start(game, host)
    host.spawn("Tank")
    game.lua("for x = 2, 10, 8 do core.add_entity(vector.new(x, 9, 2), 'farm:cow') end")
    wait_for(lambda: len(host.told("unit", type="farm:cow")) == 2)
    game.lua("cow = all('farm:cow')[1] punch(cow, all('hardpoint:unit')[1], 5)")
    hit = host.hear("hit", by="Tank", life=0.75)
    host.order("damage", unit=hit["unit"], share=0.25)
    assert game.lua("cow:get_luaentity().health") == 10
    game.lua("punch(cow, all('hardpoint:unit')[1], 50)")
    host.hear("gone", unit=hit["unit"], reason="destroyed", by="Tank")
    [other] = {unit["name"] for unit in host.told("unit", type="farm:cow")} - {hit["unit"]}
    assert host.order("destroy", unit=other) is None
    assert game.lua("#all('farm:cow')") == 0
    assert len(host.told("gone")) == 2


def test_heights_follow_what_is_built_and_dug(game, host):
    start(game, host)
    game.lua("for y = 9, 12 do core.set_node(vector.new(4, y, 2), { name = 'default:dirt' }) end")
    game.lua("core.dig_node(vector.new(8, 8, 2))")
    assert host.hear("dug")["at"] == [2, 8, 8]
    host.commands.put({"do": "heights", "tag": "near", "x": 2, "z": 0, "step": 4, "count": 3})
    host.commands.put({"do": "heights", "tag": "unloaded", "x": 200, "z": 0, "step": 4, "count": 2})
    assert host.hear("heights", tag="near")["row"] == [GROUND, GROUND + 4, GROUND - 1]
    assert host.hear("heights", tag="unloaded")["row"] == [GROUND, GROUND]


@pytest.fixture
def join(game):
    """Starts the real client, as `pilot`, on a screen of its own."""
    client, xvfb, processes = program("luanti", "minetest"), program("Xvfb"), []
    (config := game.folder / "client.conf").write_text(
        "fps_max = 4\nviewing_range = 20\nenable_shaders = false\nenable_sound = false\n"
        "enable_remote_media_server = false\nscreen_w = 320\nscreen_h = 240\n"
    )

    def join():
        quiet = subprocess.DEVNULL
        processes.append(subprocess.Popen([xvfb, "-displayfd", "1"], stdout=subprocess.PIPE, stderr=quiet, text=True))
        env = {**os.environ, "HOME": str(game.folder), "DISPLAY": f":{processes[0].stdout.readline().strip()}"}
        where = ["--address", "127.0.0.1", "--port", str(game.game_port), "--name", "pilot", "--password", "x"]
        processes.append(
            subprocess.Popen([client, "--go", *where, "--config", config], env=env, stdout=quiet, stderr=quiet)
        )

    yield join
    for process in reversed(processes):
        process.terminate()
        process.communicate(timeout=20)


def test_a_player_is_hit_dies_respawns_and_leaves_but_is_never_removed(game, host, join):
    start(game, host)
    join()
    host.hear("unit", name="pilot", player="pilot")
    assert "never removed" in host.order("remove", unit="pilot")
    assert "already has" in host.spawn("pilot")
    assert host.order("move", unit="pilot", at=[3, 0, 9], on_ground=True, heading=90) is None
    host.hear("move", unit="pilot", at=[3, GROUND, 9])
    assert host.order("steer", unit="pilot", at=[4, GROUND, 4], velocity=[1, 0, 0], heading=0) is None
    host.hear("move", unit="pilot", at=[4, GROUND, 4])
    host.spawn("Tank")
    game.lua("pilot = core.get_player_by_name('pilot') punch(pilot, all('hardpoint:unit')[1], 5)")
    host.hear("hit", unit="pilot", life=0.75, by="Tank")
    assert host.order("destroy", unit="pilot", by="Tank", weapon="gun") is None
    assert host.told("gone", unit="pilot", reason="destroyed", by="Tank", weapon="gun")
    host.facts.clear()
    game.lua("pilot:respawn()")
    host.hear("unit", name="pilot", life=1)
    game.lua("core.kick_player('pilot')")
    host.hear("gone", unit="pilot", reason="vacated")
