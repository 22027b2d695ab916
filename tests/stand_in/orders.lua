-- The calls that change the stand-in's world, with the game's measured quirks. `game.deeds` lists each that was made.
local REMOVAL_SECONDS, CONTROLLER_SECONDS = 0.5, 1
local SIDES = { [0] = 1, [2] = 2, [82] = 0 } -- of Russia, the USA and the United Nations
local CATEGORIES = { ["Yak-40"] = 0, ["Mi-8MT"] = 1, ["Ural-375"] = 2, ["Dry-cargo ship-1"] = 3 }
local AIRBASES = { FARP = 1, FARP_SINGLE_01 = 2 } -- the second is filed as a ship

return function(game, Group, Unit, Static)
  local api, now = game.api, game.api.timer.getTime
  local leaving, moving
  game.unknown_types = { ["No such type"] = true }
  game.costs.vehicle, game.costs.aircraft = 0.0005, 0.012 -- as measured, in seconds for each unit that is added

  local function did(call, name)
    table.insert(game.deeds, { call = call, name = name, frame = #game.frame_seconds })
  end

  local function thing_of(handle)
    return assert(game.thing(handle.id_), "the object does not exist")
  end

  local function follow(group, points)
    for _, unit in ipairs(group) do
      local at = game.place(unit.name)
      unit.x, unit.speed, unit.velocity = at.x, nil, nil
      moving[unit] = points and points[2] and { points = points, next = 2, dx = at.x - points[1].x, dz = at.z - points[1].y }
    end
  end

  local function next_point(way)
    local task = way.points[way.next].task
    local action = task and task.params.tasks[1].params.action
    return action and action.params.goToWaypointIndex or way.next + 1
  end

  -- In straight lines, and in the formation that it set out in.
  local function move(unit, way, seconds)
    local goal = way.points[way.next]
    local dx, dy, dz = goal.x + way.dx - unit.x, unit.category < 2 and goal.alt - unit.y or 0, goal.y + way.dz - unit.z
    local distance = math.sqrt(dx * dx + dy * dy + dz * dz)
    local share = distance > 0 and math.min(1, goal.speed * seconds / distance) or 1
    unit.x, unit.y, unit.z = unit.x + dx * share, (unit.y or 0) + dy * share, unit.z + dz * share
    if share < 1 then
      local rate = goal.speed / distance
      unit.velocity, unit.heading = { x = dx * rate, y = dy * rate, z = dz * rate }, math.deg(math.atan2(dz, dx))
    else
      way.next, unit.velocity = next_point(way), nil
      moving[unit] = way.points[way.next] and way
    end
  end

  local clear, advance = game.clear, game.advance

  function game.clear(...)
    leaving, moving, game.deeds = {}, {}, {}
    clear(...)
  end

  function game.advance(seconds)
    advance(seconds)
    for thing, at in pairs(leaving) do
      if now() >= at then
        leaving[thing] = game.erase(thing)
      end
    end
    for unit, way in pairs(moving) do
      if unit.dead or not game.thing(unit.id_) then
        moving[unit], unit.velocity = nil, nil
      elseif not unit.late then
        move(unit, way, seconds)
      end
    end
  end

  -- Whatever had the name goes, without a word.
  local function add(country, unit, more)
    if game.unit(unit.name) then
      game.erase(game.unit(unit.name))
    end
    did("spawn", unit.name)
    more.name, more.side, more.x, more.z = unit.name, assert(SIDES[country]), unit.x, unit.y
    more.type, more.heading = game.unknown_types[unit.type] and "Leopard-2" or unit.type, math.deg(unit.heading)
    more.y = more.y or api.land.getHeight(unit)
    game.spawn(more)
  end

  function api.coalition.addGroup(country, category, group)
    game.spend(category < 2 and "aircraft" or "vehicle", #group.units)
    game.erase_group(group.name)
    for _, unit in ipairs(group.units) do
      local y = category < 2 and assert(unit.payload and unit.alt) or nil
      add(country, unit, { group = group.name, category = category, late = group.lateActivation, y = y })
    end
    game.group(group.name).ready_at = now() + CONTROLLER_SECONDS
    follow(game.group(group.name), group.route.points)
  end

  function api.coalition.addStaticObject(country, static)
    game.spend("vehicle")
    local airbase = static.category == "Heliports" and AIRBASES[static.type] or nil
    add(country, static, { static = true, airbase = airbase, shape_name = static.shape_name, mass = static.mass })
  end

  function api.coalition.getCountryCoalition(country)
    return SIDES[country] or 0
  end

  -- An unknown type has a stub.
  function Static.getDescByName(type)
    if game.unknown_types[type] then return { typeName = type, displayName = "", life = 0, category = 0 } end
    return { typeName = type, displayName = type, category = CATEGORIES[type], fuelMassMax = 3000 }
  end
  api.StaticObject.getDescByName, api.Group = Static.getDescByName, Group

  function api.Airbase.getByName(name)
    return game.unit(name) and game.unit(name).airbase and setmetatable({ id_ = game.unit(name).id_ }, Static)
  end

  function Static.destroy(handle)
    local thing = thing_of(handle)
    did("remove", thing.name)
    leaving[thing] = not thing.player and now() + REMOVAL_SECONDS or nil
  end

  function Unit.enableEmission(handle, on)
    did("set_emission", thing_of(handle).name)
    thing_of(handle).silent = not on
  end

  function Group.getByName(name)
    return game.group(name) and setmetatable({ id_ = game.group(name).id_ }, Group)
  end

  function Group.getCategory(handle)
    return thing_of(handle)[1].category or 2
  end

  function Group.activate(handle)
    local group = thing_of(handle)
    did("activate", group.name)
    group.ready_at = now() + CONTROLLER_SECONDS
    for _, unit in ipairs(group) do
      unit.late = false
    end
  end

  -- A fresh group's controller drops a task without a word.
  function Group.getController(handle)
    local group = thing_of(handle)
    local function set_task(_, task)
      if now() >= (group.ready_at or 0) then
        did("route", group.name)
        for _, unit in ipairs(group) do
          unit.category = unit.category or 2
        end
        follow(group, task.id == "Mission" and task.params.route.points or nil)
      end
    end
    return { setTask = set_task }
  end

  -- It gives no HIT or KILL.
  function api.trigger.action.explosion(at, power)
    did("explode")
    local caught = {}
    for name, unit in pairs(game.units()) do
      local p = game.place(name)
      local distance = math.sqrt((p.x - at.x) ^ 2 + (p.y - at.y) ^ 2 + (p.z - at.z) ^ 2)
      if distance <= 3 * power ^ (1 / 3) and game.thing(unit.id_) and not (unit.dead or unit.late or unit.immortal) then
        caught[#caught + 1] = { name = name, distance = distance }
      end
    end
    table.sort(caught, function(a, b) return a.distance < b.distance end)
    for _, each in ipairs(caught) do
      if game.unit(each.name).static then
        game.unit(each.name).dead = true
        game.fire("DEAD", { initiator = api.StaticObject.getByName(each.name) })
      else
        game.kill(each.name)
      end
    end
  end

  function api.trigger.action.setUserFlag(flag, value)
    did("set_flag", flag)
    game.flags[flag] = value
  end
end
