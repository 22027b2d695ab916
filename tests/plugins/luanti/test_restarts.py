"""The real host and the real server together, and each outliving the other."""

from support import wait_for

TANK = {"name": "Tank", "side": "red", "kind": "vehicle", "type": "T-55", "position": {"x": 5, "z": 5}}
FIGURES = "#core.get_objects_inside_radius(vector.new(5, 9, 5), 20)"


def link(rig, server):
    host = rig.open(settings=server.settings | {"world.allow": {"*": "all"}})
    rig.until(host.use("milestones").time)
    return host.use("world")


def test_a_unit_outlives_a_dead_host_and_ends_with_its_round(rig, server):
    server.load_area()
    world = link(rig, server)
    world.spawn(TANK)
    rig.until(lambda: world.unit("Tank") and server.lua(FIGURES) == 1)
    rig.host.close()
    wait_for(lambda: "No host answers" in server.log.rpartition("Linked to the host")[2])

    world = link(rig, server)
    assert list(world.names()) == ["Tank"]
    assert server.lua(FIGURES) == 1

    server.restart()
    rig.until(lambda: not world.names())
    server.load_area(poke=lambda: rig.host.step(0.05))
    world.spawn(TANK)
    rig.until(lambda: world.unit("Tank") and server.lua(FIGURES))
    assert server.lua(FIGURES) == 1
    assert "after an error" not in server.log


def test_saved_settings_change_which_entities_are_units_and_their_side(rig, unstarted_server):
    server = unstarted_server
    server.add_mod("zoo", 'core.register_entity("zoo:crate", {})')
    server.start().load_area()
    server.lua("core.add_entity(vector.new(2, 10, 2), 'zoo:crate') ~= nil")
    host = rig.open(settings=server.settings, watch=True)
    rig.until(host.use("milestones").time)
    for sides in (["red"], ["blue"], [], ["red"]):
        rig.write("mission.toml", "[luanti.entities]\n" + "".join(f'"zoo:*".side = "{side}"' for side in sides))
        rig.until(lambda sides=sides: [unit.side for unit in host.use("world").units()] == sides)
    assert list(host.use("world").names()) == ["zoo:crate 1"]
    assert "after an error" not in server.log


def test_a_weapon_is_drawn_as_it_falls_and_erased_when_it_has_hit(rig, server):
    server.load_area()
    server.lua("""
        local parse = core.parse_json
        drawn = {}
        function core.parse_json(text)
          local answer = parse(text)
          for _, command in ipairs(answer.commands or {}) do
            if (command.key or ""):find("^weapon") then drawn[#drawn + 1] = command end
          end
          return answer
        end""")
    world = link(rig, server)
    world.spawn(TANK)
    rig.until(lambda: world.unit("Tank"))
    rig.host.use("weapons").fire({"x": 5, "y": 200, "z": 5}, {"target": "Tank", "speed": 100})
    rig.until(lambda: world.is_dead("Tank"))
    rig.until(lambda: server.lua("drawn[1] and drawn[#drawn]['do'] == 'erase'"))
    heights = [command["at"][1] for command in server.lua("drawn")[:-1]]
    assert heights[0] > heights[-1]
    assert "after an error" not in server.log
