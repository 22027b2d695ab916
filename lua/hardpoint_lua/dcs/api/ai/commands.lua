-- The tasks and commands that take no time.
local api = import("api")
local handles = import("api_objects/handles")
local gaps = import("api_gaps/notes")
local mission = import("api_mission/tables")
local routes = import("api_ai/routes")
local G = api.globals

local ROE, ALARM_STATE = 0, 9
local RETURN_FIRE, GREEN = 3, 1
local commands = {}

function commands.Option(group, params)
  local id, value = tonumber(params.name), tonumber(params.value)
  if id == ALARM_STATE and group.kind == "vehicle" then
    routes.order(group, "switch", "alarm", value ~= GREEN)
  elseif id == ROE and value then
    routes.order(group, "switch", "fire", value < RETURN_FIRE)
  else
    gaps.note("Controller.setOption (other than the alarm state and ROE)", "the group " .. group.name)
  end
end

function commands.Script(group, params)
  api.attempt(function()
    local chunk, problem = api.compile("a waypoint of " .. group.name, tostring(mission.text(params.command)))
    return (chunk or error(problem, 0))(handles.new(group, G.Group))
  end)
end

function commands.ScriptFile(group, params)
  api.attempt(function()
    return import("api_triggers/runner").embedded(params.file)(handles.new(group, G.Group))
  end)
end

function commands.TransmitMessage(group, params)
  import("api_players/messages").transmit(group, params)
end

function commands.SetInvisible(group, params)
  routes.order(group, "switch", "visible", not params.value)
end

function commands.SetImmortal(group, params)
  routes.order(group, "switch", "mortal", not params.value)
end

function commands.StopRoute(group, params)
  routes.order(group, params.value and "halt" or "resume")
end

function commands.Start(group)
  routes.order(group, "resume")
end

function commands.SwitchWaypoint(group, params)
  local index = math.floor(math.max(1, tonumber(params.goToWaypointIndex or params.nWaypointIndx) or 1))
  import("api_ai/waypoints").watch(group, index - 1)
  routes.order(group, "go_to", index)
end
commands.GoToWaypoint = commands.SwitchWaypoint

return commands
