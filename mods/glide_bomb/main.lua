-- The smallest seeker: a bomb falls for a while, and lands wherever the spot is by then.
local hp = require("hardpoint")
local world = hp.use("world")
local designations = hp.use("designations")

hp.on("designation_published", function(event)
  if event.change ~= "new" or event.code ~= hp.settings.code or not event.position then
    return
  end
  hp.log("Bomb away.")
  hp.after(hp.settings.fall_time, function()
    local spot = designations.nearest(event.code, event.position)
    for _, unit in ipairs(spot and world.units({ near = spot.position, radius = 20 }) or {}) do
      hp.log("The bomb hit " .. unit.name .. ".")
      world.destroy(unit.name)
    end
  end)
end)
