"""A DCS-API mod changes the stand-in game as any mod does."""

from support import on_start

ALL = ["spawn", "activate", "route", "remove", "set_flag"]
PRELUDE = """
function add(name, x, late)
  local unit = { name = name .. "-1", type = "T-90", x = x, y = 0 }
  return coalition.addGroup(0, Group.Category.GROUND, { name = name, units = { unit }, lateActivation = late })
end
world.addEventHandler({ onEvent = function(_, event)
  if event.id == world.event.S_EVENT_BIRTH and event.initiator:getName() ~= "Hawk" then
    env.info("born " .. event.initiator:getName() .. " at " .. event.initiator:getPoint().x)
  end
end })
hp.on("host.run", function(event) assert(loadstring(event.code))() end)
"""


def link(rig, server, allow=ALL):
    rig.write("mods/script/mod.toml", 'api = "dcs"\nscripts = ["script.lua"]')
    rig.write("mods/script/script.lua", PRELUDE)
    host = rig.open(settings=server.settings | {"world.allow": {"script": allow}})
    rig.until(lambda: host.use("world").player("Pilot"))
    return host.use("world"), lambda code: (host.emit("host.run", {"code": code}), host.step(0.01))


def test_a_new_groups_handle_works_before_the_game_has_made_it(rig, server):
    world, run = link(rig, server)
    run("""
        local group = add("Armour", 100)
        env.info(group:getUnit(1):getName() .. " " .. Unit.getByName("Armour-1"):getPoint().x)
        local points = { { x = 100, y = 0, speed = 20 }, { x = 100, y = 900, speed = 20 } }
        group:getController():setTask({ id = "Mission", params = { route = { points = points } } })
        add("Brief", 0):destroy()
        coalition.addStaticObject(0, { name = "Depot", type = "Warehouse", x = 7, y = 0 })
        trigger.action.setUserFlag("go", 3)""")
    rig.until(lambda: world.is_mirrored("Armour-1") and world.unit("Armour-1").position.z > 1)
    rig.until(lambda: set(world.names()) == {"Hawk", "Armour-1", "Depot"})
    assert rig.logs("script")[:2] == ["Armour-1 100", "born Armour-1 at 100"]
    assert (world.is_mirrored("Depot"), server.run("return flags.go"), rig.failures()) == (True, 3, [])
    run('Group.getByName("Armour"):destroy()')
    rig.until(lambda: not world.unit("Armour-1"))


def test_a_late_group_is_activated_in_the_game(rig, server):
    world, run = link(rig, server)
    run('add("Now", 1, true):activate() add("Later", 2, true)')
    rig.until(lambda: world.is_mirrored("Now-1") and world.is_waiting("Later-1"))
    run('trigger.action.activateGroup(Group.getByName("Later"))')
    rig.until(lambda: world.is_mirrored("Later-1"))
    assert (rig.events("order_failed"), rig.failures()) == ([], [])


def test_a_live_name_is_respawned_once_the_game_has_freed_it(rig, server):
    world, run = link(rig, server)
    run('old = add("Armour", 100)')
    rig.until(lambda: world.unit("Armour-1"))
    run('env.info(add("Armour", 500):getUnit(1):getPoint().x .. " " .. tostring(old:isExist()))')
    rig.until(lambda: len(rig.logs("script")) == 3)
    assert rig.logs("script") == ["born Armour-1 at 100", "500 false", "born Armour-1 at 500"]
    assert [deed["call"] for deed in server.run("return deeds")] == ["spawn", "remove", "spawn"]


def test_a_respawn_that_a_failed_start_called_off_is_awaited_again(rig, server):
    world, run = link(rig, server)
    run("""
        add("Armour", 100)
        function respawn() new = add("Armour", 500):getUnit(1) end
        function look() return new:isActive() end
        hp.provide("script", { respawn = respawn, look = look, call_off = function() new:destroy() look() end })""")
    rig.until(lambda: world.unit("Armour-1"))
    rig.host.use("script").respawn()
    rig.save("spoiler.py", on_start("hp.use('script').call_off()\nraise ValueError('spoilt')"))
    assert "spoilt" in rig.failure().message
    assert rig.host.use("script").look() is False


def test_replacing_without_leave_says_why_not(rig, server):
    server.spawn("Armour-1", group="Armour")
    world, run = link(rig, server, allow=["spawn"])
    rig.until(lambda: world.unit("Armour-1"))
    run('env.info(select(2, pcall(add, "Armour", 500)))')
    assert "[world.allow] must let this mod remove and spawn" in rig.logs("script")[-1]


def test_a_flag_is_set_in_the_game_even_if_the_host_has_it_at_that_value(rig, server):
    server.run("api.trigger.action.setUserFlag = function(_, value) was_set = value end")
    _, run = link(rig, server)
    run('trigger.action.setUserFlag("go", trigger.misc.getUserFlag("go"))')
    rig.until(lambda: server.run("return was_set") == 0)
