-- The fixed set of orders. Each reads its data field by field, and raises the reason if it cannot be done.
local try = include("try.lua")
local routes = include("routes.lua")

local KINDS = { [0] = "plane", "helicopter", "vehicle", "ship", "vehicle" } -- by Group.Category
local CONTROLLER_SECONDS, DYING_SECONDS = 2, 2

local leaving = {} -- by id_: what has been told to go, which takes the game about half a second
local ready_at = {} -- by a fresh group's name: when its controller can be trusted
local chores = {} -- what must wait, by a key under which a later chore replaces an earlier one

local function refuse(text, ...)
  error(text:format(...), 0)
end

local function reader(parts)
  local data, index = {}, 0
  function data.text()
    index = index + 1
    return parts[index] or refuse("the order is cut short")
  end
  function data.optional_number()
    local text = data.text()
    local number = tonumber(text)
    return number and math.abs(number) < math.huge and number or text ~= "" and refuse("'%s' is no number", text) or nil
  end
  function data.number()
    return data.optional_number() or refuse("a number is missing")
  end
  function data.flag()
    return data.text() == "1"
  end
  return data
end

local function player_in(object)
  return try(object.getPlayerName, object)
end

-- Some statics have no life to begin with, so theirs tells nothing.
local function is_wreck(object)
  if (try(object.getLife, object) or 1) >= 1 or player_in(object) then
    return false
  end
  return object.getGroup and object:isActive() or not object.getGroup and (object:getDesc().life or 0) >= 1
end

local function is_there(object)
  return object and not leaving[object.id_] and object:isExist() and not is_wreck(object)
end

local function find(name)
  local unit, static = Unit.getByName(name), StaticObject.getByName(name)
  return is_there(unit) and unit or is_there(static) and static or refuse("the game has no unit '%s'", name)
end

local function find_unit(name)
  local object = find(name)
  return object.getGroup and object or refuse("'%s' is a static", name)
end

local function put_off(key, seconds, run)
  chores[key] = { at = timer.getTime() + seconds, run = run }
end

local function take_away(object)
  local id = object.id_
  object:destroy()
  leaving[id] = true
  put_off("leaving " .. id, DYING_SECONDS, function()
    leaving[id] = nil -- an id_ can come back
  end)
end

local function mark_fresh(name)
  ready_at[name], chores["route " .. name] = timer.getTime() + CONTROLLER_SECONDS, nil
  put_off("fresh " .. name, CONTROLLER_SECONDS, function()
    ready_at[name] = nil
  end)
end

local spawn = include("spawning.lua")(routes, is_there)
local commands = {}
local late_routes = {} -- by group: a route that waits for its activation

local function send_on(group, route)
  local name = group:getName()
  local function set_task()
    local task = routes.task(KINDS[group:getCategory()], group:getUnits()[1]:getPoint(), route)
    group:getController():setTask(task)
  end
  chores["route " .. name] = nil
  if (ready_at[name] or 0) > timer.getTime() then
    put_off("route " .. name, ready_at[name] - timer.getTime(), function()
      local worked, problem = pcall(set_task)
      local reason = "the game did not take the route: " .. tostring(problem):sub(1, 500)
      return not worked and { "unrouted", route.unit, reason }
    end)
  else
    set_task()
  end
end

function commands.spawn(data)
  local name = spawn(data)
  if name then
    late_routes[name] = nil
    mark_fresh(name)
  end
end

function commands.activate(data)
  local name = data.text()
  local group = Group.getByName(name) or refuse("the game has no group '%s'", name)
  local leader = group:getUnits()[1] or refuse("the group '%s' has no units left", name)
  if not leader:isActive() then
    group:activate()
    mark_fresh(name)
    if late_routes[name] then
      send_on(group, late_routes[name])
      late_routes[name] = nil
    end
  end
end

function commands.route(data)
  local name = data.text()
  local unit, route = find_unit(name), routes.read(data)
  route.unit = name
  if player_in(unit) then
    refuse("'%s' is a player's unit, which takes no route", name)
  elseif unit:isActive() then
    send_on(unit:getGroup(), route)
  else
    late_routes[unit:getGroup():getName()] = route
  end
end

function commands.remove(data)
  local name = data.text()
  local object = find(name)
  if player_in(object) then
    refuse("'%s' is a player's unit, which is never removed", name)
  end
  take_away(object)
end

-- The game kills only by harm. The charge is small, to spare the neighbours, and what outlives it is taken away.
function commands.destroy(data)
  local object = find(data.text())
  trigger.action.explosion(object:getPoint(), math.max(1, try(object.getLife, object) or 1))
  put_off("destroy " .. object.id_, DYING_SECONDS, function()
    if is_there(object) and not player_in(object) then
      take_away(object)
    end
  end)
end

function commands.explode(data)
  trigger.action.explosion({ x = data.number(), y = data.number(), z = data.number() }, data.number())
end

function commands.set_emission(data)
  find_unit(data.text()):enableEmission(data.flag())
end

function commands.set_flag(data)
  trigger.action.setUserFlag(data.text(), data.number())
end

local orders = {}

-- "." for done, or "!" and the reason.
function orders.carry_out(parts)
  local data = reader(parts)
  local worked, problem = pcall(function()
    local command = commands[data.text()] or refuse("there is no such order")
    command(data)
  end)
  return worked and "." or "!" .. tostring(problem):sub(1, 500)
end

-- Does one chore that is due, and gives ">"; or gives "." if some are still to come.
-- A chore that fails after its order was answered gives the fields of a line, which go to `report`.
function orders.finish(report)
  local now = timer.getTime()
  for key, chore in pairs(chores) do
    if chore.at <= now then
      chores[key] = nil
      local ran, failure = pcall(chore.run) -- it raises if its unit has gone since
      if ran and failure then
        report(unpack(failure))
      end
      return ">"
    end
  end
  return next(chores) and "." or ""
end

return orders
