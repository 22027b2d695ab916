"""Orders, from a mod's call to the stand-in game and back."""

import random
from collections import Counter

import pytest

from hardpoint_plugins.bridge.transports import Lines
from hardpoint_plugins.dcs.link.hook_file import HookFile
from hardpoint_plugins.link import orders as queue

ODD = "Tha'lah \"]] %41\t)"
PRELUDE = """
local world = hp.use("world")
local function spawn(name, more)
  local spec = { name = name, side = "red", kind = "vehicle", type = "T-55", position = { x = 0, z = 0 } }
  for key, value in pairs(more or {}) do spec[key] = value end
  world.spawn(spec)
end
"""


def link(rig, server, mod=None):
    if mod:
        rig.mod("waves.lua", PRELUDE + mod)
    world = rig.open(settings=server.settings | {"world.allow": {"*": "all"}}).use("world")
    rig.until(lambda: world.player("Pilot"))
    return world


def spec(name, x=0, **more):
    return {"name": name, "side": "red", "kind": "vehicle", "type": "T-55", "position": {"x": x, "z": 0}} | more


def failures(rig):
    return [(event.call, event.unit, event.reason) for event in rig.events("order_failed")]


def deeds(server, call):
    return [deed for deed in server.run("return deeds") if deed["call"] == call]


def deaths(rig):
    return [(event.unit, event.reason, event.by, event.weapon) for event in rig.events("unit_destroyed")]


def test_a_mods_first_orders_wait_for_the_link_and_each_kind_is_spawned(rig, server):
    mod = """
    spawn("One", { group = "Column" })
    spawn("Two", { group = "Column", position = { x = 50, z = 0 } })
    world.set_emission("Two", false)
    spawn("Boat", { kind = "ship", side = "blue" })
    spawn("Tent", { kind = "static", side = "neutral" })
    spawn("Jet", { kind = "plane", position = { x = 0, y = 1000, z = 0 }, above_ground = true })
    world.set_flag("go", 0.125)
    """
    world = link(rig, server, mod)
    rig.until(lambda: len(world.names()) == 6 and server.run("return flags.go") == 0.125)
    assert {unit.name: (unit.side, unit.kind, unit.group) for unit in world.units() if not unit.player} == {
        "One": ("red", "vehicle", "Column"), "Two": ("red", "vehicle", "Column"), "Boat": ("blue", "ship", "Boat"),
        "Tent": ("neutral", "static", "Tent"), "Jet": ("red", "plane", "Jet"),
    }  # fmt: skip
    assert world.unit("Jet").position.y == pytest.approx(1300)
    rig.until(lambda: not world.unit("Two").emitting)
    assert server.run('return unit("Two").silent')
    assert world.is_mirrored("One")
    assert failures(rig) == []
    assert len({deed["frame"] for deed in deeds(server, "spawn")}) == 4


def test_a_static_gets_its_shape_and_a_farp_appears_once(rig, server):
    world = link(rig, server)
    types = ["Tent", "Crate", "Ural-375", "FARP", "FARP_SINGLE_01"]
    for type in types:
        world.spawn(spec(type, kind="static", type=type))
    rig.until(lambda: all(map(world.unit, types)))
    sweeps = server.run("return sweeps")
    rig.until(lambda: server.run("return sweeps") > sweeps + 2)
    assert [server.run(f"return unit('{type}').shape_name") for type in types] == ["tent_b", "crate_box", None, "pads", "pad"]  # fmt: skip
    assert server.run("return unit('Crate').mass") == 900
    assert [type for type in types if "Helipad" in world.unit(type).attributes] == ["FARP", "FARP_SINGLE_01"]
    assert (len(rig.events("unit_spawned")), deaths(rig), failures(rig)) == (6, [], [])


def test_a_late_group_is_routed_once_its_controller_is_ready_and_loops_until_halted(rig, server):
    world = link(rig, server)
    world.spawn(spec(ODD, late=True, group="Late"))
    world.route(ODD, [{"x": 100, "z": 0, "speed": 500}, {"x": 0, "z": 0}], {"loop": True})
    rig.until(lambda: deeds(server, "spawn") and world.is_waiting(ODD))
    assert not world.unit(ODD)
    world.activate("Late")
    rig.until(lambda: world.unit(ODD))
    server.call("advance", 2)
    for heading in (1, -1, 1):
        rig.until(lambda heading=heading: world.unit(ODD).velocity.x * heading > 0)
    world.route(ODD, [])
    rig.until(lambda: len(deeds(server, "route")) == 2 and world.unit(ODD).velocity.x == 0)
    assert failures(rig) == []


def test_deaths_carry_their_orders_blame_and_a_removed_name_is_free_at_once(rig, server):
    for index, name in enumerate(("Gone", "Shot", "Tough", "Blown")):
        server.spawn(name, x=1000 * index, immortal=name == "Tough")
    world = link(rig, server)
    rig.until(lambda: len(world.names()) == 5)
    world.remove("Gone")
    rig.until(lambda: deaths(rig))
    world.spawn(spec("Gone", x=-500))
    world.destroy("Shot", {"by": "Hawk", "weapon": "Hellfire"})
    world.destroy("Tough", {"weapon": "Fate"})
    world.explode({"x": 3000, "y": 0, "z": 0}, 100, {"weapon": "Mine"})
    rig.until(lambda: deeds(server, "explode")[2:])
    server.call("advance", 2)
    rig.until(lambda: len(deaths(rig)) == 4 and world.unit("Gone"))
    assert sorted(deaths(rig)) == [
        ("Blown", "destroyed", None, "Mine"), ("Gone", "removed", None, None),
        ("Shot", "destroyed", "Hawk", "Hellfire"), ("Tough", "destroyed", None, "Fate"),
    ]  # fmt: skip
    assert failures(rig) == []


def test_what_the_game_cannot_do_is_refused_with_the_reason_and_harms_nothing(rig, server):
    server.spawn("Guard", group="Guards")
    server.spawn("Depot", static=True)
    server.spawn("Reserve", late=True)
    mod = """
    spawn("Guard") spawn("Depot") spawn("Reserve") spawn("Extra", { group = "Guards" })
    spawn("Odd", { type = "No such type" })
    spawn("Odd tent", { kind = "static", type = "No such type" })
    spawn("Rolling", { type = "Yak-40" })
    spawn("Parked", { kind = "plane" })
    spawn("Buried", { kind = "plane", position = { x = 0, y = 5, z = 0 } })
    spawn("Seat", { seat = true })
    """
    world = link(rig, server, mod)
    world.remove("Hawk")
    expected = {
        "Guard": "name 'Guard' is in use", "Depot": "name 'Depot' is in use", "Reserve": "name 'Reserve' is in use",
        "Extra": "group name 'Guards' is in use", "Odd": "no type 'No such type'", "Parked": "in the air",
        "Buried": "in the air", "Seat": "`seat`", "Odd tent": "no type 'No such type'",
        "Rolling": "'Yak-40' is a plane", "Hawk": "never removed",
    }  # fmt: skip
    rig.until(lambda: len(failures(rig)) == len(expected))
    assert all(expected[unit] in reason for _, unit, reason in failures(rig)), failures(rig)
    assert server.run("return deeds") == []
    assert world.unit("Hawk")


def test_a_full_queue_and_a_new_round_fail_orders_and_none_reaches_the_next_round(rig, server, monkeypatch):
    monkeypatch.setattr(queue, "MOST_QUEUED", 2)
    world = link(rig, server)
    server.call("begin_loading")
    for name in "ABC":
        world.spawn(spec(name))
    rig.until(lambda: failures(rig))
    server.call("finish_loading")
    rig.until(lambda: len(failures(rig)) == 3)
    world.spawn(spec("D"))
    rig.until(lambda: world.unit("D"))
    assert [(unit, reason[:17]) for _, unit, reason in failures(rig)] == [
        ("C", "the queue is full"), ("A", "a new round began"), ("B", "a new round began"),
    ]  # fmt: skip
    assert [deed["name"] for deed in deeds(server, "spawn")] == ["D"]


def test_orders_fail_when_the_link_stays_down(rig, server, monkeypatch):
    monkeypatch.setattr(queue, "PATIENCE_SECONDS", 0.1)
    world = link(rig, server)
    server.stop()
    world.spawn(spec("A"))
    rig.until(lambda: failures(rig))
    assert "has been down" in failures(rig)[0][2]


@pytest.mark.slow
def test_with_the_link_cut_200_times_each_order_takes_effect_once(rig, server, monkeypatch):
    dice, cuts, reply = random.Random(1), [], Lines._reply

    async def reply_or_cut(listener, line):
        """Either the order is lost, or the game's word that it is done."""
        if b'"done"' in line and dice.random() < 0.4:
            raise cuts.append("done") or ConnectionResetError
        answer = await reply(listener, line)
        if b'"order"' in answer and dice.random() < 0.4:
            raise cuts.append("order") or ConnectionResetError
        return answer

    # The hook waits before it connects again, which would make this a slow test.
    server.stop()
    hook = HookFile(server.folder)
    hook.path.write_text(
        hook.text().replace("REFUSED_PAUSE = 1, 5, 0.25,", "REFUSED_PAUSE = 1, 5, 0,"), encoding="utf-8"
    )
    server.start()
    server.call("finish_loading")
    server.spawn("Hawk", x=-9000, player="Pilot")
    world = link(rig, server)
    monkeypatch.setattr(Lines, "_reply", reply_or_cut)
    given = 0
    while len(cuts) < 200:
        given += 1
        world.spawn(spec(f"U{given}"))
        world.set_flag(f"F{given}", 1)
        rig.until(lambda given=given: server.run(f"return flags.F{given}"))
    rig.until(lambda: len(world.names()) == given + 1)
    done = Counter(deed["name"] for deed in server.run("return deeds"))
    assert (len(done), set(done.values()), failures(rig)) == (2 * given, {1}, [])


def test_a_spawn_with_no_type_gets_its_kinds_usual_one(rig, server):
    world = link(rig, server)
    kinds = ("vehicle", "static", "ship", "plane", "helicopter")
    for kind in kinds:
        world.spawn({"name": kind, "side": "red", "kind": kind, "position": {"x": 900, "y": 2000, "z": 0}})
    rig.until(lambda: failures(rig) or all(map(world.unit, kinds)))
    assert failures(rig) == []
    assert [world.unit(kind).type for kind in kinds] == ["Ural-375", "Ural-375", "Dry-cargo ship-1", "Yak-40", "Mi-8MT"]


def test_a_spawn_does_not_overtake_the_removal_of_its_name(rig, server):
    mod = 'spawn("A") world.remove("A") spawn("A", { position = { x = 700, z = 0 } }) world.set_flag("done", 1)'
    world = link(rig, server, mod)
    rig.until(lambda: server.run("return flags.done"))
    assert [deed["call"] for deed in server.run("return deeds")] == ["spawn", "remove", "spawn", "set_flag"]
    rig.until(lambda: world.unit("A") and world.unit("A").position.x == 700)
    assert failures(rig) == []


def test_a_route_that_the_game_refuses_after_the_answer_is_reported(rig, server):
    world = link(rig, server)
    server.run('api.Group.getController = function() error("no controller", 0) end')
    world.spawn(spec("A"))
    world.route("A", [{"x": 100, "z": 0}])
    world.set_flag("done", 1)
    rig.until(lambda: server.run("return flags.done"))
    server.call("advance", 2)
    rig.until(lambda: failures(rig))
    assert failures(rig) == [("route", "A", "the game did not take the route: no controller")]


def test_a_mod_that_hears_of_anothers_order_does_not_borrow_its_permission(rig, server):
    rig.mod("waves.lua", PRELUDE + 'hp.on("flag_changed", function() spawn("Stowaway") end)')
    rig.mod("boss.lua", PRELUDE + 'hp.after(0.1, function() world.set_flag("go", 1) end)')
    world = rig.open(settings=server.settings | {"world.allow": {"boss": "all"}}).use("world")
    rig.until(lambda: failures(rig) and server.run("return flags.go"))
    assert (failures(rig), world.unit("Stowaway")) == ([("spawn", "Stowaway", "it is not allowed")], None)
    assert deeds(server, "spawn") == []


def test_a_failed_save_sends_none(rig, server):
    world = link(rig, server, 'spawn("First")')
    rig.save("waves.lua", PRELUDE + 'spawn("Never") world.set_flag("never", 1) error("a slip")')
    world.spawn(spec("Last"))
    rig.until(lambda: world.unit("Last"))
    assert [deed["name"] for deed in server.run("return deeds")] == ["First", "Last"]
