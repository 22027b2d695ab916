-- The smallest seeker: it drops a bomb on each new spot on its code, and the bomb follows the laser.
local hp = require("hardpoint")
local world = hp.use("world")
local weapons = hp.use("weapons")

local WEAPON, KILOGRAMS = "glide bomb", 300

local function launcher(spot)
  if hp.settings.launcher ~= "" then
    return hp.settings.launcher
  end
  for _, plane in ipairs(world.units({ side = hp.settings.side, kind = "plane" })) do
    if plane.in_air then
      return plane.name
    end
  end
  return { x = spot.x, y = spot.y + 3000, z = spot.z }
end

hp.on("designation_published", function(event)
  if event.change ~= "new" or event.code ~= hp.settings.code or not event.position then
    return
  end
  local from = launcher(event.position)
  local speed = math.min(math.max(world.distance(from, event.position) / hp.settings.fall_time, 1), 1e5)
  if weapons.fire(from, { code = event.code, weapon = WEAPON, speed = speed, power = KILOGRAMS }) then
    hp.log("Bomb away.")
  end
end)

hp.on("unit_hit", function(event)
  if event.weapon == WEAPON then
    hp.log("The bomb hit " .. event.unit .. ".")
  end
end)
