-- Adds a group or a static. The game would silently remove whatever has a name that is taken, so names are checked.
local try = include("try.lua")

local CATEGORIES = { plane = 0, helicopter = 1, vehicle = 2, ship = 3 }
local JOINT_FORCES, LAST_COUNTRY = { [0] = 82, 81, 80 }, 100 -- the United Nations, red and blue
local LOWEST_FLIGHT = 10

local function refuse(text, ...)
  error(text:format(...), 0)
end

local function country_of(side)
  for id = -1, LAST_COUNTRY do
    local country = id < 0 and JOINT_FORCES[side] or id
    if try(coalition.getCountryCoalition, country) == side then
      return country
    end
  end
  refuse("the mission gives that side no country")
end

-- `is_there(object)` is false of a wreck, and of what is being removed.
return function(routes, is_there)
  local function check_unit(unit, class)
    local name = unit.name
    if is_there(Unit.getByName(name)) or is_there(StaticObject.getByName(name)) or try(Airbase.getByName, name) then
      refuse("the name '%s' is in use in the game", name)
    elseif not next(try(class.getDescByName, unit.type) or {}) then
      refuse("the game has no type '%s'", unit.type)
    end
  end

  local function check_group(name)
    local group = Group.getByName(name)
    for _, unit in ipairs(group and try(group.getUnits, group) or {}) do
      if is_there(unit) then
        refuse("the group name '%s' is in use in the game, which cannot add to a group", name)
      end
    end
  end

  local function equip_aircraft(unit, speed)
    if (unit.alt or 0) < land.getHeight(unit) + LOWEST_FLIGHT then
      refuse("aircraft are spawned in the air, and '%s' is under %d m above the ground", unit.name, LOWEST_FLIGHT)
    end
    local fuel = Unit.getDescByName(unit.type).fuelMassMax
    unit.alt_type, unit.speed, unit.callsign = "BARO", speed, { 1, 1, 1, name = "Enfield11" }
    unit.payload = { pylons = {}, fuel = fuel, flare = 0, chaff = 0, gun = 100 }
  end

  local function add_group(country, kind, group, route)
    check_group(group.name)
    local leader = group.units[1]
    local points = routes.points(kind, { x = leader.x, y = leader.alt, z = leader.y }, route)
    for _, unit in ipairs(routes.flies(kind) and group.units or {}) do
      equip_aircraft(unit, points[1].speed)
    end
    group.x, group.y, group.route = leader.x, leader.y, { points = points }
    group.task = kind == "vehicle" and "Ground Nothing" or "Nothing"
    coalition.addGroup(country, assert(CATEGORIES[kind], "there is no such kind"), group)
    return Group.getByName(group.name)
  end

  -- Gives the group's name, unless it is a static.
  return function(data)
    local name, side, kind, late = data.text(), data.number(), data.text(), data.flag()
    local units = {}
    for index = 1, data.number() do
      local unit = { name = data.text(), type = data.text(), heading = math.rad(data.number()), skill = "Average" }
      local place = routes.read_place(data)
      unit.x, unit.y, unit.alt, units[index] = place.x, place.z, place.y, unit
      check_unit(unit, kind == "static" and StaticObject or Unit)
    end
    local added
    if kind == "static" then
      units[1].hidden = false -- or it is left off the F10 map
      coalition.addStaticObject(country_of(side), units[1])
      added = StaticObject.getByName(units[1].name) or try(Airbase.getByName, units[1].name)
    else
      local group = { name = name, units = units, lateActivation = late }
      added = add_group(country_of(side), kind, group, routes.read(data))
    end
    if not added then
      refuse("the game did not add it, and gave no reason")
    end
    return kind ~= "static" and name or nil
  end
end
