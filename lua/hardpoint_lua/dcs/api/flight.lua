-- The tasks that take aircraft off their route for a while: Orbit, and a helicopter's Land.
local api = import("api")
local entities = import("api_entities")
local G, hp, view = api.globals, api.hp, api.hp.use("_dcs_world")

local CHECK_SECONDS = 1
local flight = {}

local function place(point)
  local x, y = tonumber((point or {}).x), tonumber((point or {}).z or (point or {}).y)
  return x and y and { x = x, y = y } or nil
end

local function is_over(group, stop, began)
  local flag = stop.userFlag and G.trigger.misc.getUserFlag(stop.userFlag) ~= 0
  local test = type(stop.condition) == "string" and api.compile("a stop condition of " .. group.name, stop.condition)
  return hp.now() - began >= (tonumber(stop.duration) or math.huge)
    or hp.now() >= (tonumber(stop.time) or math.huge)
    or flag == (stop.userFlagValue ~= false)
    or (test and test())
end

--- Sends the group on once `stop` holds, and then does what waited for that.
local function end_when(group, detour, stop, lands)
  local began, timer = hp.now(), nil
  detour.afterwards = {}
  timer = hp.every(CHECK_SECONDS, function()
    local leader = entities.first_unit(group)
    if not leader or view.detour(group.name) ~= detour.id then
      timer:cancel()
    elseif lands and view.in_air(leader.name) then
      began = hp.now()
    else
      api.attempt(function()
        if is_over(group, stop, began) then
          entities.changed()
          view.resume(group.name)
          for _, action in ipairs(detour.afterwards) do
            action()
          end
        end
      end)
    end
  end)
end

function flight.is_task(group, task)
  local id = type(task) == "table" and task.enabled ~= false and task.id
  return (id == "Orbit" and entities.flies(group)) or (id == "Land" and group.kind == "helicopter")
end

--- Gives a list for what is to be done when the task ends, if it will.
function flight.perform(group, task, stop)
  local params = task.params or {}
  if not entities.first_unit(group) then
    return
  end
  entities.changed()
  local id
  if task.id == "Land" then
    id = view.land(group.name, place(params.point) or place(params))
    stop = params.durationFlag and { duration = params.duration } or stop
  else
    local speed, altitude = tonumber(params.speed), tonumber(params.altitude)
    local race_track = params.pattern == "Race-Track"
    id = view.orbit(group.name, race_track, speed, altitude, place(params.point), place(params.point2))
  end
  if not id then
    hp.use("_dcs_scripts").note_recorded("the task " .. task.id)
  elseif next(stop or {}) then
    local detour = { id = id }
    end_when(group, detour, stop, task.id == "Land")
    return detour.afterwards
  end
end

return flight
