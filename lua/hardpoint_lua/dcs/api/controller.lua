-- Controller: route orders are obeyed, other orders are recorded, and detection goes by range and sight.
local api = import("api")
local entities = import("api_entities")
local routes = import("api_routes")
local G, dcs, of = api.globals, api.hp.use("dcs"), entities.of
local Controller = entities.class(G.Controller, "Controller")

local EYESIGHT_METRES = 5000
local ALARM_STATE, GREEN = 9, 1

local function get(object)
  local record = of(object)
  local group = record.units and record or record.group
  record.controller = record.controller or entities.register({ group = group, members = record.units or { record } })
  return entities.handle(record.controller, Controller)
end
G.Unit.getController, G.Group.getController = get, get

local function order(name)
  return function(controller, task)
    local group = of(controller).group
    group.has_task = group.has_task or name ~= "setCommand"
    if not routes.perform(group, task) then
      dcs.note_recorded("Controller." .. name .. " (" .. tostring(task.id) .. ")")
    end
  end
end

Controller.setTask, Controller.pushTask, Controller.setCommand = order("setTask"), order("pushTask"), order("setCommand")

function Controller.resetTask(controller)
  local group = of(controller).group
  group.has_task = false
  routes.send(group)
end

function Controller.popTask(controller)
  routes.resume(of(controller).group)
end

function Controller.hasTask(controller)
  return of(controller).group.has_task == true
end

function Controller.setOnOff(controller, on)
  local group = of(controller).group
  if (group.off or false) == (on and true or false) then
    group.off = not on
    if on then
      routes.resume(group)
    else
      routes.send(group)
    end
  end
end

function Controller.setOption(controller, id, value)
  if id == ALARM_STATE and of(controller).group.kind == "vehicle" then
    of(controller).group.stowed = value == GREEN
  else
    dcs.note_recorded("Controller.setOption (other than the alarm state)")
  end
end

for name, key in pairs({ setSpeed = "speed", setAltitude = "altitude" }) do
  Controller[name] = function(controller, value)
    local group = of(controller).group
    group[key] = math.max(0, value)
    routes.resume(group)
  end
end

--- By name: true if seen, false if only on radar.
local function detected(controller, ...)
  local record, by_radar, by_sight = of(controller), (...) == nil, (...) == nil
  for _, method in ipairs({ ... }) do
    by_radar = by_radar or method == Controller.Detection.RADAR
    by_sight = by_sight or method == Controller.Detection.VISUAL or method == Controller.Detection.OPTIC
  end
  local names, visible = {}, {}
  local function look(unit, range, aircraft_only)
    for _, name in ipairs(range > 0 and dcs.detect(unit.name, range, aircraft_only) or {}) do
      names[#names + 1] = visible[name] == nil and name or nil
      visible[name] = visible[name] or not aircraft_only
    end
  end
  for _, unit in ipairs(record.group.off and {} or record.members) do
    if unit.live then
      look(unit, by_sight and EYESIGHT_METRES or 0, false)
      local radiates = by_radar and not unit.silent and not record.group.stowed
      look(unit, radiates and entities.type_of(unit).radar_range or 0, true)
    end
  end
  return names, visible
end

function Controller.getDetectedTargets(controller, ...)
  local names, visible = detected(controller, ...)
  local targets = {}
  for index, name in ipairs(names) do
    local object = entities.unit_handle(entities.adopt(name))
    targets[index] = { object = object, visible = true, type = visible[name], distance = true }
  end
  return targets
end

function Controller.isTargetDetected(controller, target, ...)
  local _, visible = detected(controller, ...)
  local seen = visible[of(target).name]
  if seen == nil then
    return false, false
  end
  return true, true, seen, true, api.hp.now(), G.Object.getPoint(target), G.Object.getVelocity(target)
end

return {}
