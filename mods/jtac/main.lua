-- A JTAC: each designator keeps its laser on the nearest enemy vehicle that nobody else has.
-- Change this file while the mission runs. The laser stays on, and hp.state is kept.
local hp = require("hardpoint")
local world = hp.use("world")
local designations = hp.use("designations")

local enemy = assert(({ blue = "red", red = "blue" })[hp.settings.side:lower()], 'side must be "blue" or "red"')
hp.state.kills = hp.state.kills or 0

local function designators()
  local units = {}
  for _, name in ipairs(hp.settings.designators) do
    units[#units + 1] = world.unit(name)
  end
  return #hp.settings.designators > 0 and units or world.units({ side = hp.settings.side, kind = "helicopter" })
end

local function candidates(designator)
  if not hp.settings.use_recon then
    return world.units({ side = enemy, kind = "vehicle", near = designator.position, radius = 10000 })
  end
  local scan, units = designator.player and hp.use("recon").active_scan(designator.player), {}
  for _, target in ipairs(scan and scan.targets or {}) do
    units[#units + 1] = world.unit(target.unit)
  end
  return units
end

local function find_target(designator)
  local taken = {}
  for _, spot in ipairs(designations.all()) do
    taken[spot.target or ""] = true
  end
  for _, unit in ipairs(candidates(designator)) do
    if not taken[unit.name] and designations.can_lase(designator.name, unit.name) then
      return unit
    end
  end
end

-- A laser goes out on the tick after its target dies, so it is still there when the death is told.
local function lased(name)
  for _, spot in ipairs(designations.all()) do
    if spot.owner == hp.id and spot.target == name then
      return true
    end
  end
end

hp.every(2, function()
  for _, designator in ipairs(designators()) do
    local target = not designations.get(designator.name) and find_target(designator)
    if target then
      hp.log(designator.name .. " is lasing " .. target.name .. " (" .. target.type .. "), code " .. hp.settings.code)
      designations.lase(designator.name, hp.settings.code, target.name)
    end
  end
end)

hp.on("unit_destroyed", function(event)
  if event.reason == "destroyed" and lased(event.unit) then
    hp.state.kills = hp.state.kills + 1
    hp.log("Good effect on target. That makes " .. hp.state.kills .. ".")
  end
end)
