-- Controller: route orders are obeyed, other orders are recorded, and detection is the world's.
local api = import("api")
local attacks = import("api_attacks")
local entities = import("api_entities")
local routes = import("api_routes")
local G, view, of = api.globals, api.hp.use("_dcs_world"), entities.of
local Controller = entities.class(G.Controller, "Controller")

local EYESIGHT_METRES = 5000

local function get(object)
  local record = of(object)
  local group = record.units and record or record.group
  record.controller = record.controller or entities.register({ group = group, unit = not record.units and record })
  return entities.handle(record.controller, Controller)
end
G.Unit.getController, G.Group.getController = get, get

function Controller.setCommand(controller, command)
  routes.perform(of(controller).group, command)
end

local function give(controller, task, change)
  attacks.change(of(controller).group, change)
  of(controller).group.has_task = true
  routes.perform(of(controller).group, task)
end

function Controller.setTask(controller, task)
  give(controller, task, "clear")
end

function Controller.pushTask(controller, task)
  give(controller, task, "push")
end

function Controller.resetTask(controller)
  local group = of(controller).group
  group.has_task = false
  attacks.change(group, "clear")
  routes.order(group, "halt")
end

function Controller.popTask(controller)
  attacks.change(of(controller).group, "pop")
  routes.order(of(controller).group, "resume")
end

function Controller.hasTask(controller)
  return of(controller).group.has_task == true and not attacks.is_over(of(controller).group)
end

function Controller.setOnOff(controller, on)
  routes.order(of(controller).group, "switch", "ai", not not on)
end

function Controller.setOption(controller, id, value)
  routes.set_option(of(controller).group, id, value)
end

for name, order in pairs({ setSpeed = "set_speed", setAltitude = "set_altitude" }) do
  Controller[name] = function(controller, value)
    routes.order(of(controller).group, order, math.max(0, value))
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
  local function look(unit, range, is_radar)
    for _, name in ipairs(range > 0 and view.detect(unit.name, range, is_radar) or {}) do
      names[#names + 1] = visible[name] == nil and name or nil
      visible[name] = visible[name] or not is_radar
    end
  end
  for _, unit in ipairs(record.unit and { record.unit } or record.group.units) do
    if not unit.ended then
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
