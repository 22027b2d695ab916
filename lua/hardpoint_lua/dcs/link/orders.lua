-- The fixed set of orders. Each raises the reason if it cannot be done.
local try, routes, walk = include("try.lua"), include("routes.lua"), include("walk.lua")

local CONTROLLER_SECONDS, DYING_SECONDS, CHORES_EVERY = 2, 2, 0.25

local leaving = {} -- by id_: what has been told to go, which takes the game about half a second
local ready_at = {} -- by a fresh group's name: when its controller can be trusted
local late_routes = {} -- by group: an order whose route waits for the group's activation
local chores, chores_at = {}, 0 -- what must wait, by a key under which a later chore replaces an earlier one

local function refuse(text, ...)
  error(text:format(...), 0)
end

local function player_in(object)
  return try(object.getPlayerName, object)
end

-- Some statics have no life to begin with, so theirs tells nothing.
local function is_wreck(object)
  if (try(object.getLife, object) or 1) >= 1 or player_in(object) then return false end
  return object.getGroup and object:isActive() or not object.getGroup and (object:getDesc().life or 0) >= 1
end

local function is_there(object)
  return object and not leaving[object.id_] and object:isExist() and not is_wreck(object)
end

local function put_off(key, seconds, run)
  chores[key] = { at = timer.getTime() + seconds, run = run }
end

local function take_away(object)
  local id = object.id_
  object:destroy()
  leaving[id] = true
  put_off("leaving " .. id, DYING_SECONDS, function() leaving[id] = nil end) -- an id_ can come back
end

local function do_a_chore()
  local now = timer.getTime()
  if now < chores_at then return false end
  for key, chore in pairs(chores) do
    if chore.at <= now then
      chores[key] = nil
      pcall(chore.run) -- it raises if its unit has gone since
      return true
    end
  end
  chores_at = now + CHORES_EVERY
end

return function(link)
  local calls, census, original = link.calls, link.census, link.json.original
  local spawn = include("spawning.lua")(routes, is_there)
  table.insert(link.work, do_a_chore)

  local function find(order, must_be_unit)
    local name = original(order.unit)
    local unit, static = Unit.getByName(name), StaticObject.getByName(name)
    local object = is_there(unit) and unit or is_there(static) and static or refuse("the game has no unit '%s'", name)
    return (object.getGroup or not must_be_unit) and object or refuse("'%s' is a static", name)
  end

  local function bring_in(group)
    local name = group:getName()
    ready_at[name], chores["route " .. name] = timer.getTime() + CONTROLLER_SECONDS, nil
    put_off("fresh " .. name, CONTROLLER_SECONDS, function() ready_at[name] = nil end)
    for _, unit in ipairs(try(group.getUnits, group) or {}) do try(census.look_now, unit) end
  end

  local function send_on(group, order)
    local name, route = group:getName(), routes.read(order)
    local function set_task()
      group:getController():setTask(routes.task(walk.KINDS[group:getCategory()], group:getUnits()[1]:getPoint(), route))
    end
    chores["route " .. name] = nil
    if (ready_at[name] or 0) <= timer.getTime() then return set_task() end
    put_off("route " .. name, ready_at[name] - timer.getTime(), function()
      local worked, problem = pcall(set_task)
      problem = "the game did not take the route: " .. tostring(problem):sub(1, 500)
      if not worked then link.tell({ is = "done", id = order.id, problem = problem }) end
    end)
  end

  function calls.spawn(order)
    local added = spawn(order)
    late_routes[order.group] = nil
    if order.kind ~= "static" then
      bring_in(added)
    elseif not try(Airbase.getByName, order.name) then -- a FARP is an airbase, which the sweep finds
      try(census.look_now, added)
    end
  end

  function calls.activate(order)
    local name = original(order.group)
    local group = Group.getByName(name) or refuse("the game has no group '%s'", name)
    local leader = group:getUnits()[1] or refuse("the group '%s' has no units left", name)
    if leader:isActive() then return end
    group:activate()
    bring_in(group)
    if late_routes[name] then send_on(group, late_routes[name]) end
    late_routes[name] = nil
  end

  function calls.route(order)
    local unit = find(order, true)
    if player_in(unit) then refuse("'%s' is a player's unit, which takes no route", order.unit) end
    if unit:isActive() then return send_on(unit:getGroup(), order) end
    late_routes[unit:getGroup():getName()] = routes.read(order) and order
  end

  function calls.remove(order)
    local object = find(order)
    if player_in(object) then refuse("'%s' is a player's unit, which is never removed", order.unit) end
    local told = census.look_now(object)
    told.order = told.order or order
    take_away(object)
    census.tell_removal(told)
  end

  -- The game kills only by harm. The charge is small, to spare the neighbours, and what outlives it is taken away.
  function calls.destroy(order)
    local object = find(order)
    local told = census.look_now(object)
    told.order = told.order or order
    trigger.action.explosion(object:getPoint(), math.max(1, try(object.getLife, object) or 1))
    put_off("destroy " .. object.id_, DYING_SECONDS, function()
      if is_there(object) and player_in(object) then told.order = nil elseif is_there(object) then take_away(object) end
    end)
  end

  function calls.explode(order)
    census.note_blast(order)
    trigger.action.explosion({ x = order.at[1], y = order.at[2], z = order.at[3] }, order.power)
  end

  function calls.set_emission(order)
    local unit = find(order, true)
    unit:enableEmission(order.on)
    census.look_now(unit)
  end

  function calls.set_flag(order)
    link.flag_was_ordered(order.flag)
    trigger.action.setUserFlag(order.flag, order.value)
  end

  function link.commands.order(order)
    (calls[order.call] or refuse("there is no such order"))(order)
  end
end
