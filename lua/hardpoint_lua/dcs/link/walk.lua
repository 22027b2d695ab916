-- Goes through every unit, static and FARP in the game.
local try = include("try.lua")

local KINDS = { [0] = "plane", "helicopter", "vehicle", "ship", "vehicle" } -- by Group.Category
local SIDES = { 2, 1, 0 }

-- The game files these pads as ships, though they are in no group, and it does not list them as statics.
local PLATFORMS = { FARP_SINGLE_01 = "FARP", ["Oil rig"] = "Oil rig", ["Gas platform"] = "Gas platform" }

local function farp_type(airbase)
  local desc = airbase:getDesc()
  return desc.category == Airbase.Category.HELIPAD and "FARP" or PLATFORMS[desc.typeName]
end

-- Calls visit(object, side, kind, group, farp_type) for each, and pause(work) after each listing.
local function all(visit, pause)
  for _, side in ipairs(SIDES) do
    for category = 0, #KINDS do
      local groups = try(coalition.getGroups, side, category) or {}
      pause(#groups / 10)
      for _, group in ipairs(groups) do
        for _, unit in ipairs(try(group.getUnits, group) or {}) do
          visit(unit, side, KINDS[category], group)
        end
        pause(1)
      end
    end
    for _, static in ipairs(try(coalition.getStaticObjects, side) or {}) do
      visit(static, side, "static")
    end
    for _, airbase in ipairs(try(coalition.getAirbases, side) or {}) do
      local farp = try(farp_type, airbase)
      if farp then visit(airbase, side, "static", nil, farp) end
      pause(1)
    end
  end
end

return { all = all, KINDS = KINDS }
