-- Controller: route orders are obeyed, other orders are recorded, and detection goes by range and sight.
local api = import("api")
local entities = import("api_entities")
local routes = import("api_routes")
local G, support, of = api.globals, api.hp.use("_dcs_scripts"), entities.of
local Controller = entities.class(G.Controller, "Controller")

local EYESIGHT_METRES = 5000

local function get(object)
  local record = of(object)
  local group = record.units and record or record.group
  record.controller = record.controller or entities.register({ group = group, members = record.units or { record } })
  return entities.handle(record.controller, Controller)
end
G.Unit.getController, G.Group.getController = get, get

function Controller.setCommand(controller, command)
  routes.perform(of(controller).group, command)
end

function Controller.setTask(controller, task)
  of(controller).group.has_task = true
  routes.perform(of(controller).group, task)
end
Controller.pushTask = Controller.setTask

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
  group.off = not on
  routes.refresh(group)
end

function Controller.setOption(controller, id, value)
  routes.set_option(of(controller).group, id, value)
end

for name, key in pairs({ setSpeed = "speed", setAltitude = "altitude" }) do
  Controller[name] = function(controller, value)
    local group = of(controller).group
    group[key] = math.max(0, value)
    routes.refresh(group)
  end
end

--- By name: true if seen, false if only on radar.
local function detected(controller, ...)
  local record, methods = of(controller), { ... }
  local by_radar, by_sight = not next(methods), not next(methods)
  for _, method in pairs(methods) do -- scripts pass nil for each method that they leave out
    by_radar = by_radar or method == Controller.Detection.RADAR
    by_sight = by_sight or method == Controller.Detection.VISUAL or method == Controller.Detection.OPTIC
  end
  local names, visible = {}, {}
  local function look(unit, range, aircraft_only)
    for _, name in ipairs(range > 0 and support.detect(unit.name, range, aircraft_only) or {}) do
      names[#names + 1] = visible[name] == nil and name or nil
      visible[name] = visible[name] or not aircraft_only
    end
  end
  for _, unit in ipairs(record.group.off and {} or record.members) do
    if unit.live then
      look(unit, by_sight and EYESIGHT_METRES or 0, false)
      look(unit, by_radar and entities.radar_range(unit) or 0, true)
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
