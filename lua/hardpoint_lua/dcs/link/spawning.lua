-- Adds a group or a static. The game would silently remove whatever has a name that is taken, so names are checked.
local try = include("try.lua")

local CATEGORIES = { plane = 0, helicopter = 1, vehicle = 2, ship = 3 }
local JOINT_FORCES, LAST_COUNTRY = { [0] = 82, 81, 80 }, 100 -- the United Nations, red and blue
local LOWEST_FLIGHT = 10
local SIDES = { neutral = 0, red = 1, blue = 2 }
-- For a spawn that names none. They are unarmed, and every copy of the game has them.
local USUAL_TYPES = {
  vehicle = "Ural-375", static = "Ural-375", ship = "Dry-cargo ship-1", plane = "Yak-40", helicopter = "Mi-8MT",
}

local function refuse(text, ...)
  error(text:format(...), 0)
end

-- For a type that it lacks, the game gives a description with nothing in it, and would add a Leopard 2.
local function check_type(name, kind)
  local desc = try((kind == "static" and StaticObject or Unit).getDescByName, name) or {}
  if (desc.displayName or "") == "" and not next(desc.attributes or {}) then
    refuse("the game has no type '%s'. Check its spelling and its capitals", name)
  end
  for other, category in pairs(kind == "static" and {} or CATEGORIES) do
    if category == desc.category and other ~= kind then
      refuse("the type '%s' is a %s. Give that as its `kind`, and not %s", name, other, kind)
    end
  end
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
  local function check_name(unit)
    local name = unit.name
    if is_there(Unit.getByName(name)) or is_there(StaticObject.getByName(name)) or try(Airbase.getByName, name) then
      refuse("the name '%s' is in use in the game", name)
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
      refuse("aircraft are spawned in the air; give '%s' a `y` over %d m above the ground", unit.name, LOWEST_FLIGHT)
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

  -- Gives what it added. As in the simulation, a second spawn of a name changes nothing.
  return function(order)
    local kind, units, named, leader = order.kind, {}, {}, order
    for _, each in ipairs({ order, unpack(order.others or {}) }) do
      local place = routes.place(each)
      local unit = { name = each.name, type = USUAL_TYPES[each.type] or each.type, heading = math.rad(each.heading) }
      unit.x, unit.y, unit.alt, unit.skill = place.x, place.z, place.y, "Average"
      check_name(unit)
      if not order.model then check_type(unit.type, kind) end
      units[#units + 1], named[unit.name] = not named[unit.name] and unit or nil, true
      leader = leader.route[1] and leader or each
    end
    local country = country_of(SIDES[order.side])
    local added
    if kind == "static" then
      if order.late or order.route[1] then refuse("a static cannot be late or have a route") end
      units[1].hidden = false -- or it is left off the F10 map
      for key, value in pairs(order.model or {}) do units[1][key] = value end
      coalition.addStaticObject(country, units[1])
      added = StaticObject.getByName(order.name) or try(Airbase.getByName, order.name)
    else
      local group = { name = order.group, units = units, lateActivation = order.late }
      added = add_group(country, kind, group, routes.read(leader))
    end
    return added or refuse("the game did not add it, and gave no reason")
  end
end
