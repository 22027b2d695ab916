-- The stand-in's mission: as much of the scripting API as the hook may use, with the game's reported quirks.
local now = require("socket").gettime
local game = { costs = {}, handlers = {}, sweeps = 0 }
local EVENTS = {
  S_EVENT_SHOT = 1, S_EVENT_TAKEOFF = 3, S_EVENT_LAND = 4, S_EVENT_HIT = 2, S_EVENT_KILL = 28,
  S_EVENT_EJECTION = 6, S_EVENT_BASE_CAPTURED = 10, S_EVENT_LANDING_QUALITY_MARK = 36,
  S_EVENT_CRASH = 5, S_EVENT_DEAD = 8, S_EVENT_BIRTH = 15, S_EVENT_MARK_ADDED = 25, S_EVENT_MARK_REMOVED = 27, S_EVENT_UNIT_LOST = 30,
}
local FULL_LIFE = 100
local time, ids = 0, 16777216
local things, by_name, groups, listed, used_marks, removals, corpses

-- So that a benchmark can give each call the cost that it has in the game.
function game.spend(call, times)
  if game.costs[call] then
    local ends = now() + game.costs[call] * (times or 1)
    repeat until now() >= ends
  end
end

function game.clear(theatre)
  game.flags = {}
  time, things, by_name, groups, listed, used_marks, removals, corpses = 0, {}, {}, {}, {}, {}, {}, {}
  game.marks, game.menus, game.spots, game.messages, game.api.env.mission = {}, {}, {}, {}, { theatre = theatre }
end

local function fire(name, event)
  event.id = EVENTS["S_EVENT_" .. name]
  for handler in pairs(game.handlers) do
    handler:onEvent(event)
  end
end

local function getter(cost, read)
  return function(handle)
    game.spend(cost)
    return read(assert(things[handle.id_], "the object does not exist"))
  end
end

local function place(unit)
  return { x = unit.x + (unit.speed or 0) * (time - unit.born), y = unit.y or 0, z = unit.z }
end

local function position(unit)
  local heading, p = math.rad(unit.heading or 0), place(unit)
  return { p = p, x = { x = math.cos(heading), y = 0, z = math.sin(heading) }, y = { x = 0, y = 1, z = 0 }, z = { x = 0, y = 0, z = 1 } }
end

local Group = {
  getName = getter("getter", function(group) return group.name end),
  getID = getter("getter", function(group) return group.id_ - 16777000 end),
}
Group.__index = Group

local Static = {
  isExist = function(handle) return things[handle.id_] ~= nil end,
  getName = getter("getter", function(unit) return unit.name end),
  getCoalition = getter("getter", function(unit) return unit.side end),
  getTypeName = getter("getter", function(unit) return unit.type or "Ural-375" end),
  getLife = getter("getter", function(unit) return unit.dead and 0 or FULL_LIFE * (unit.life or 1) end),
  getPoint = getter("getter", place),
  getPosition = getter("position", position),
  getDesc = getter("position", function(unit)
    return { category = unit.airbase, typeName = unit.type, attributes = unit.attributes or {} }
  end),
}
Static.__index = Static

local Unit = setmetatable({
  SensorType = { RADAR = 1 },
  getLife0 = getter("getter", function() return FULL_LIFE end),
  inAir = getter("getter", function(unit) return not unit.landed and (unit.y or 0) > 0 end),
  isDead = function(handle) return assert(corpses[handle.id_]) end,
  isActive = getter("getter", function(unit) return not unit.late end),
  getID = getter("getter", function(unit) return tostring(unit.id_ - 16777000) end),
  getVelocity = getter("getter", function(unit) return unit.velocity or { x = unit.speed or 0, y = 0, z = 0 } end),
  getPlayerName = getter("getter", function(unit) return unit.player end),
  getGroup = getter("getter", function(unit) return setmetatable({ id_ = groups[unit.group].id_ }, Group) end),
  getSensors = getter("position", function(unit)
    return unit.radar and { { { detectionDistanceAir = { upperHemisphere = { headOn = unit.radar * 0.66874 } } } } }
  end),
}, Static)
Unit.__index = Unit

local function handles(list, class)
  local found = {}
  for _, thing in ipairs(list or {}) do
    found[#found + 1] = things[thing.id_] and setmetatable({ id_ = thing.id_ }, class)
  end
  game.spend("listing", #found)
  return found
end

Group.getUnits = getter("getter", function(group) return handles(group, Unit) end)

function Unit.getByName(name)
  return by_name[name] and by_name[name].group and handles({ by_name[name] }, Unit)[1]
end

local function enter(thing, list)
  ids, listed[list] = ids + 1, listed[list] or {}
  thing.id_ = thing.id_ or ids
  things[thing.id_] = thing
  table.insert(listed[list], thing)
  return thing
end

function game.spawn(unit)
  unit.born, unit.side, by_name[unit.name] = time, unit.side or 1, unit
  if unit.static or unit.airbase then
    enter(unit, unit.side .. (unit.airbase and "airbases" or "statics"))
  else
    unit.group = unit.group or unit.name
    groups[unit.group] = groups[unit.group] or enter({ name = unit.group }, unit.side .. ":" .. (unit.category or 2))
    table.insert(groups[unit.group], enter(unit, "units"))
    fire("BIRTH", { initiator = Unit.getByName(unit.name) })
  end
end

function game.unit(name)
  return by_name[name]
end

function game.units()
  return by_name
end

function game.group(name)
  return groups[name]
end

function game.thing(id)
  return things[id]
end

function game.erase(thing)
  things[thing.id_] = nil
end

function game.erase_group(name)
  for _, unit in ipairs(groups[name] or {}) do
    game.erase(unit)
  end
  things[groups[name] and groups[name].id_ or 0], groups[name] = nil, nil
end

function game.place(name)
  return place(by_name[name])
end

-- The wreck stays listed.
function game.kill(name)
  by_name[name].dead = true
  fire("UNIT_LOST", { initiator = Unit.getByName(name) })
  fire("DEAD", { initiator = Unit.getByName(name) })
end

-- A ground unit is gone at once, and its death is an event only much later.
function game.burn(name)
  things[by_name[name].id_], corpses[by_name[name].id_] = nil, true
end

function game.shoot_down(name)
  fire("HIT", { target = Unit.getByName(name) })
  things[by_name[name].id_] = nil
end

-- A script's removal is no event, and waits for the game to run.
function game.remove(name)
  table.insert(removals, by_name[name].id_)
end

function game.advance(seconds)
  time = time + seconds
  while seconds > 0 and removals[1] do
    things[table.remove(removals)] = nil
  end
end

local function draw(id, mark)
  assert(type(id) == "number" and not used_marks[id], "the mark's id is used")
  used_marks[id], game.marks[tostring(id)] = true, mark
  mark.idx, mark.pos = id, mark.pos or mark.circle or mark.line[1]
  fire("MARK_ADDED", setmetatable({}, { __index = mark }))
end

function game.place_mark(id, unit, text, x, z)
  draw(id, { text = text, pos = { x = x, y = 0, z = z }, coalition = by_name[unit].side, initiator = Unit.getByName(unit) })
end

local function say(to, text, seconds)
  table.insert(game.messages, { to = to, text = text, seconds = seconds + 0 })
end

local function add_menu(group, label, parent, press, argument)
  local path = { unpack(parent or {}) }
  local parent_key = group .. "/" .. table.concat(path, "/")
  local siblings, found = 0, not parent
  for _, item in ipairs(game.menus) do
    siblings, found = siblings + (item.parent == parent_key and 1 or 0), found or item.key == parent_key
  end
  assert(type(group) == "number" and found and siblings < 10, "there is no room at " .. parent_key)
  table.insert(path, label)
  local item = { path = table.concat(path, "/"), parent = parent_key, press = press, argument = argument }
  item.key = group .. "/" .. item.path
  table.insert(game.menus, item)
  return path
end

function game.click(unit, path)
  for _, item in ipairs(game.menus) do
    if item.key == Unit.getByName(unit):getGroup():getID() .. "/" .. path then
      item.press(item.argument)
      return true
    end
  end
end

local Spot = {
  setPoint = function(spot, point) game.spots[spot.key].point = point end,
  destroy = function(spot) game.spots[spot.key] = nil end,
}
Spot.__index = Spot

-- Spots cannot be listed, so a lost handle lases for ever.
function Spot.createLaser(source, _, point, code)
  assert(code >= 1111 and code <= 1788, "the laser code is out of range")
  ids = ids + 1
  game.spots[tostring(ids)] = { source = source:getName(), point = point, code = code }
  return setmetatable({ key = tostring(ids) }, Spot)
end

game.api = {
  env = {},
  Unit = Unit,
  Spot = Spot,
  Airbase = { Category = { AIRDROME = 0, HELIPAD = 1, SHIP = 2 } },
  StaticObject = { getByName = function(name) return by_name[name] and by_name[name].static and handles({ by_name[name] }, Static)[1] end },
  timer = { getTime = function() return time end },
  land = {
    getHeight = function(point)
      game.spend("getter")
      return 300 + point.x / 100 + point.y / 50
    end,
  },
  coalition = {
    getGroups = function(side, category) return handles(listed[side .. ":" .. category], Group) end,
    getStaticObjects = function(side) return handles(listed[side .. "statics"], Static) end,
    getAirbases = function(side)
      game.sweeps = game.sweeps + (side == 0 and 1 or 0)
      return handles(listed[side .. "airbases"], Static)
    end,
  },
  world = {
    event = EVENTS,
    addEventHandler = function(handler) game.handlers[handler] = true end,
    removeEventHandler = function(handler) game.handlers[handler] = nil end,
    getMarkPanels = function()
      local panels = {}
      for _, mark in pairs(game.marks) do
        panels[#panels + 1] = mark
      end
      return panels
    end,
  },
  missionCommands = {
    addSubMenuForGroup = add_menu,
    addCommandForGroup = add_menu,
    removeItemForGroup = function(group, path)
      local key = group .. "/" .. table.concat(path, "/") .. "/"
      for index = #game.menus, 1, -1 do
        if (game.menus[index].key .. "/"):sub(1, #key) == key then
          table.remove(game.menus, index)
        end
      end
    end,
  },
  trigger = {
    misc = { getUserFlag = function(flag) return game.flags[flag] or 0 end },
    action = {
      outText = function(...) say("all", ...) end,
      outTextForCoalition = function(side, ...) say("side " .. side, ...) end,
      outTextForUnit = function(id, ...) say(things[assert(type(id) == "number" and id) + 16777000].name, ...) end,
      markToAll = function(id, text, pos) draw(id, { text = text, pos = pos, coalition = -1 }) end,
      markToCoalition = function(id, text, pos, side) draw(id, { text = text, pos = pos, coalition = side }) end,
      markToGroup = function(id, text, pos, group) draw(id, { text = text, pos = pos, coalition = -1, groupID = group }) end,
      lineToAll = function(side, id, from, to, colour) draw(id, { line = { from, to }, coalition = side, colour = assert(colour) }) end,
      circleToAll = function(side, id, centre, radius) draw(id, { circle = centre, radius = radius, coalition = side }) end,
      removeMark = function(id)
        game.marks[tostring(id)] = nil
        fire("MARK_REMOVED", { idx = id })
      end,
    },
  },
}

game.fire = fire
dofile(arg[0]:match("^(.*)[/\\]") .. "/effects.lua")(game, function(id) return things[id + 16777000].name end)
game.fire = fire
dofile(arg[0]:match("^(.*)[/\\]") .. "/orders.lua")(game, Group, Unit, Static)

return game
