-- Gives each order that every game takes, once the last has had its effect.
local hp = require("hardpoint")
local world = hp.use("world")

local function tank(name, group, z)
  return { name = name, group = group, side = "red", kind = "vehicle", type = "T-55", position = { x = 0, z = z } }
end

world.add_zone({ name = "Goal", x = 30, z = 0, radius = 10 })
hp.use("milestones").define({
  {
    name = "Begin", when = { event = "contract.begin" }, message = "Begin",
    spawn = { tank("Left", "Pair", 40), tank("Right", "Pair", -40), tank("Spare", "Spares", 80) },
  },
  { name = "Arrived", when = { side = "red", in_zone = "Goal" }, message = "Arrived", remove = "Spare" },
  { name = "Over", when = { group_dead = "Pair" }, smoke = { position = { x = 0, z = 0 } } },
})

local steps = {
  ["unit_spawned Spare"] = function()
    world.spawn(tank("Runner", "Runners", 0))
    assert(world.route("Runner", { { x = 30, z = 0, speed = 20 } }))
  end,
  ["unit_destroyed Spare"] = function()
    assert(world.destroy("Left", { by = "Runner", weapon = "gun" }))
  end,
  ["unit_destroyed Left"] = function()
    world.explode(world.unit("Right").position, 8, { by = "Runner", weapon = "bomb" })
  end,
}
for _, name in ipairs({ "unit_spawned", "unit_destroyed" }) do
  hp.on(name, function(event)
    local step = steps[name .. " " .. event.unit]
    return step and step()
  end)
end
