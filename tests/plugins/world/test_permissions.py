"""On a live game the host shows only what is real."""

import tomllib

import pytest

from hardpoint import HardpointError, convert, hookimpl
from hardpoint_plugins.world import Scenario, Source, UnitSpec, orders
from support import hardpoint, unit

GHOST = '{ name = "Ghost", side = "red", kind = "vehicle", position = { x = 0, z = 0 }%s }'
STORY = f"""
[[milestones.entries]]
name = "Guards arrive"
at = 1
spawn = [{GHOST % ""}]
units = {{ Jet = {{ x = 9, z = 9 }} }}
set_flag = "alarm"

[[milestones.entries]]
name = "Won"
when = {{ unit_dead = "Ghost" }}
message = "Victory"
"""
ACTS = {
    "click": ('ui.click("Bob", "Admin/Kick")', "menu_clicked"),
    "place_mark": ('ui.place_mark("Bob", { x = 0, z = 0 }, "here")', "mark_added"),
    "say": ('hp.use("picture").say("Bob", "-kick")', "chat"),
    "join": ('world.join("Root", "Truck")', "player_joined"),
    "reach": ('hp.use("milestones").reach("Won")', "milestone_reached"),
}


class Game(Source):
    scenario = Scenario(convert([unit("Jet", "blue", player="Bob"), unit("Truck")], tuple[UnitSpec, ...], "units"))
    accepts, state = orders.CALLS, "running"

    def __init__(self):
        self.taken = []

    @hookimpl
    def open_world_source(self, source):
        return self

    def take(self, order, mod):
        self.taken.append(order.call)


def live(rig, units=(), **allow):
    game = Game()
    settings = {"world.source": "test://"} | ({"world.allow": allow} if allow else {})
    rig.open(units, settings, plugins={"game": lambda: game}).advance(0.1)
    rig.seen.clear()
    return game


def do(rig, code):
    rig.save("m.lua", f'local world, ui = hp.use("world"), hp.use("ui"); hp.after(0, function() {code} end)')
    rig.host.advance(0.5)


def refused(rig):
    return [(each.mod, each.call, each.unit, each.reason) for each in rig.events("order_failed")]


@pytest.mark.parametrize(
    ("code", "call", "about"),
    [
        (f"world.spawn({GHOST % ''})", "spawn", "Ghost"),
        ("assert(#world.explode({ x = 0, z = 0 }, 500) == 0)", "explode", None),
        ('assert(not hp.use("weapons").fire("Jet", { target = "Decoy" }))', "explode", None),
        ('assert(not world.destroy("Truck"))', "destroy", "Truck"),
    ],
)
def test_an_order_that_is_not_allowed_has_no_effect_anywhere(rig, code, call, about):
    game = live(rig, [unit("Decoy")])
    do(rig, f"{code} {code}")
    assert refused(rig) == [("m", call, about, "it is not allowed")] * 2
    assert (game.taken, set(rig.names())) == ([], {"mod_started", "log", "order_failed"})
    (warning,) = rig.warnings()
    assert warning.endswith(f'[world.allow]\nm = ["{call}"]')


@pytest.mark.parametrize("allowed", [False, True])
@pytest.mark.parametrize("call", ACTS)
def test_acting_in_anothers_name_needs_permission(rig, call, allowed):
    code, effect = ACTS[call]
    rig.write("mission.toml", '[[milestones.entries]]\nname = "Won"\nwhen = { flag = "never" }')
    rig.mod("admin.lua", 'hp.use("ui").menu("Admin/Kick", hp.log)')
    live(rig, admin="all", m=[call] if allowed else [])
    do(rig, f'hp.log(world.can("{call}")) {code}')
    assert (len(rig.events(effect)), len(refused(rig)), rig.failures()) == (allowed, not allowed, [])
    assert rig.logs("m") == [str(allowed).lower()]


def test_a_mark_cannot_be_given_an_author_without_permission(rig):
    live(rig)
    do(rig, 'ui.mark("k", { position = { x = 0, z = 0 }, author = "Bob" })')
    assert (rig.events("mark_added"), refused(rig)) == ([], [("m", "place_mark", None, "it is not allowed")])


def test_the_admin_needs_no_permission_to_act_for_a_player(rig):
    rig.mod("admin.lua", 'hp.use("ui").menu("Admin/Kick", hp.log)')
    live(rig)
    rig.host.use("ui").click("Bob", "Admin/Kick")
    assert rig.logs("admin") == ["Bob"]


def test_a_flag_is_set_without_permission_but_not_copied_to_the_game(rig):
    game = live(rig)
    do(rig, 'world.set_flag("f")')
    assert (rig.host.use("world").flag("f"), game.taken, refused(rig)) == (1, [], [])


def test_a_mod_that_tries_again_at_each_refusal_runs_on(rig):
    live(rig)
    do(rig, 'local function try() world.remove("Truck") end hp.on("order_failed", try) try()')
    assert (len(refused(rig)), rig.failures()) == (9, [])


def test_a_failed_start_hears_of_no_refusal(rig):
    live(rig)
    rig.save("m.lua", 'hp.use("world").remove("Truck") error("a slip")')
    rig.host.advance(1)
    assert refused(rig) == []


@pytest.mark.parametrize("allow", [[], "all"])
def test_a_virtual_unit_needs_no_permission_and_never_reaches_the_game(rig, allow):
    game = live(rig, m=allow)
    do(rig, f'world.spawn({GHOST % ", virtual = true"}) assert(world.route("Ghost", {{}}) and world.destroy("Ghost"))')
    assert (game.taken, refused(rig), [each.unit for each in rig.events("unit_destroyed")]) == ([], [], ["Ghost"])


def test_the_missions_own_units_are_virtual_and_hold_no_player(rig):
    live(rig, [unit("Hawk", player="Pilot"), unit("Seat", seat=True)], host="all")
    world = rig.host.use("world")
    assert (world.spawned_as("Hawk").virtual, world.players(), world.seats()) == (True, ("Bob",), ())
    with pytest.raises(HardpointError, match="cannot hold a player"):
        world.join("Root", "Hawk")
    with pytest.raises(HardpointError, match="cannot hold a player"):
        world.spawn(unit("New", virtual=True, player="Root"))


def test_players_are_not_told_of_a_battle_that_only_the_host_saw(rig):
    rig.write("mission.toml", STORY)
    live(rig)
    rig.host.advance(2)
    do(rig, "world.explode({ x = 0, z = 0 }, 500)")
    assert (rig.events("message"), rig.events("unit_destroyed")) == ([], [])


def test_the_start_says_what_milestones_lack(rig):
    rig.write("mission.toml", STORY)
    rig.open(settings={"world.source": "test://", "world.allow": {"milestones": "route"}}, plugins={"game": Game})
    (warning,) = rig.warnings()
    assert warning.endswith('change its line to:\nmilestones = ["route", "spawn"]')


def test_check_gives_the_lines_to_paste_and_they_mend_it(rig):
    mission = f'[world]\nsource = "luanti://127.0.0.1:1"\n{STORY}'
    rig.write("mission.toml", mission)
    done = hardpoint("check", rig.folder)
    lines = done.stdout[done.stdout.index("[world.allow]") :].splitlines()[:2]
    assert done.returncode == 1
    assert tomllib.loads("\n".join(lines)) == {"world": {"allow": {"milestones": ["route", "spawn"]}}}
    rig.write("mission.toml", "\n".join([mission, *lines]))
    assert hardpoint("check", rig.folder).returncode == 0


def test_check_knows_of_an_empty_table_and_of_mods_own_milestones_and_virtual_units(rig):
    route = '[[milestones.entries]]\nname = "Go"\nat = 5\nroute = { Ghost = [] }'
    rig.write("mission.toml", f'[world]\nsource = "luanti://127.0.0.1:1"\n[world.allow]\n{route}')
    rig.mod("a.lua", f'hp.use("world").spawn({GHOST % ", virtual = true"})')
    rig.mod("b.lua", 'hp.use("milestones").define({ { name = "Clear", at = 9, remove = "Truck" } })')
    said = hardpoint("check", rig.folder).stdout
    assert said.endswith('add this line:\nb = ["remove"]\n0 error(s), 1 warning(s).\n')


def test_milestones_need_no_permission_for_virtual_units(rig):
    story = STORY.replace(GHOST % "", GHOST % ", virtual = true").replace("Jet", "Ghost")
    rig.write("mission.toml", story.replace("units =", "#").replace('message = "V', 'remove = "Hawk"\nmessage = "V'))
    rig.open([unit("Hawk")], {"world.source": "test://"}, plugins={"game": Game})
    assert rig.warnings() == []


def test_past_the_limit_a_sender_of_messages_gets_an_error_until_the_game_has_caught_up(rig):
    live(rig)
    do(rig, 'for n = 1, 1001 do ui.message("line " .. n) end')
    assert (len(rig.events("message")), "1,000 at once" in rig.failure().message) == (1000, True)
    rig.host.advance(5)
    do(rig, 'for n = 1, 100 do ui.message("more") end')
    assert len(rig.events("message")) == 1100
