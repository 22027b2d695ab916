-- Controller's orders.
local api = import("api")
local commands = import("api_ai/commands")
local descriptions = import("api_objects/descriptions")
local entities = import("api_objects/entities")
local handles = import("api_objects/handles")
local routes = import("api_ai/routes")
local tasks = import("api_ai/tasks")
local G, of = api.globals, handles.record_of
local Controller = handles.class(G.Controller, "Controller")
local OPTION, VALUE = G.AI.Option.Ground.id, G.AI.Option.Ground.val

local function get(object)
  local record = of(object)
  local group = record.units and record or record.group
  record.controller = record.controller or handles.register({ group = group, unit = not record.units and record })
  return handles.new(record.controller, Controller)
end
G.Unit.getController, G.Group.getController = get, get

function Controller.setCommand(controller, command)
  tasks.command(of(controller).group, command)
end

function Controller.setTask(controller, task)
  tasks.clear(of(controller).group)
  tasks.push(of(controller).group, task)
end

function Controller.pushTask(controller, task)
  tasks.push(of(controller).group, task)
end

function Controller.resetTask(controller)
  tasks.clear(of(controller).group)
  routes.order(of(controller).group, "halt")
end

function Controller.popTask(controller)
  tasks.pop(of(controller).group)
end

function Controller.hasTask(controller)
  local group = of(controller).group
  return entities.first_unit(group) ~= nil and api.hp.use("_dcs_tasks").has_any(group.name)
end

function Controller.setOnOff(controller, on)
  routes.order(of(controller).group, "switch", "ai", not not on)
end

--- Scripts that run air defences give them no task. They only tell a site that it may fire.
local function stand_guard(group)
  for _, unit in ipairs(group.units) do
    if descriptions.has_attribute(unit, "Armed Air Defence") then
      return routes.order(group, "guard")
    end
  end
end

function Controller.setOption(controller, id, value)
  local group, number = of(controller).group, tonumber(value) or math.huge
  commands.Option(group, { name = id, value = value })
  if id == OPTION.ALARM_STATE and number == VALUE.ALARM_STATE.RED or id == OPTION.ROE and number <= VALUE.ROE.OPEN_FIRE then
    stand_guard(group)
  end
end

for name, order in pairs({ setSpeed = "set_speed", setAltitude = "set_altitude" }) do
  Controller[name] = function(controller, value)
    routes.order(of(controller).group, order, math.max(0, value))
  end
end

return {}
