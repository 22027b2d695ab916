-- Runs the mission's triggers, which are what load its scripts.
local api = import("api")
local events = import("api_events")
local mission = import("api_mission")
local recorded = import("api_recorded")
local routes = import("api_routes")
local rules = import("api_trigger_rules")
local G, hp, support = api.globals, api.hp, api.hp.use("_dcs_scripts")

local POLL_SECONDS = 1
local EVENTS = {
  dead = "DEAD", shot = "SHOT", crash = "CRASH", eject = "EJECTION", refuel = "REFUELING",
  ["pilot dead"] = "PILOT_DEAD", ["base captured"] = "BASE_CAPTURED", ["took control"] = "PLAYER_ENTER_UNIT",
  ["mission end"] = "MISSION_END",
}

local triggers = {}
-- The game carries on after a script's error. But in a reload it must fail the start, so the old scripts run on.
local attempt = api.attempt

--- Compile a script in the .miz, or the working copy that replaces it.
function triggers.embedded(name)
  name = tostring(mission.resources[name] or name)
  local chunk, problem = api.compile(support.script_name(name), support.script(name))
  return chunk or error(problem, 0)
end

local own = { mission = { trig = {} } }
local running = "a trigger"

function own.c_predicate(source)
  local chunk, problem = api.compile(running, tostring(mission.text(source)))
  local ok, holds = attempt(chunk or error, problem, problem and 0)
  return ok and holds
end
own.a_do_script = own.c_predicate

function own.a_do_script_file(name)
  attempt(function()
    return triggers.embedded(name)()
  end)
end

-- Triggers have globals of their own. A rule that is not known is recorded, and as a condition is false.
setmetatable(own, {
  __index = function(_, name)
    return rules[name] or string.find(tostring(name), "^[ac]_") and function()
      recorded.note("the trigger rule " .. name)
      return false
    end or nil
  end,
})

local function compiled(sources)
  local functions = {}
  for key, source in pairs(sources) do
    if type(source) == "string" then
      local chunk, problem = api.compile("trigger " .. key, source)
      functions[key] = setfenv(chunk or api.raise(problem), own)
    else
      functions[key] = type(source) == "table" and compiled(source) or source
    end
  end
  return functions
end

local function run_all(numbered)
  for _, number in ipairs(select(2, mission.items(numbered))) do
    running = "trigger " .. number .. "'s script"
    if numbered[number] then
      attempt(numbered[number])
    end
  end
end

function triggers.start()
  local reloading, data = hp.state.started, mission.data
  local trig = compiled(data.trig or {})
  own.mission.trig, hp.state.started = trig, true
  if reloading then
    attempt = function(f, ...)
      return true, f(...)
    end
  end

  running = "the init script"
  if data.initScript then
    own.a_do_script(data.initScript)
  end
  if (data.initScriptFile or "") ~= "" then
    own.a_do_script_file(data.initScriptFile)
  end
  run_all(trig.funcStartup)
  if reloading then
    run_all(trig.func)
  end
  attempt = api.attempt

  for _, group in ipairs(import("api_entities").group_list) do
    if group.from_mission and not group.watched then
      routes.watch(group, reloading and routes.reached(group) or 0)
    end
  end
  G.world.addEventHandler({
    onEvent = function(_, event)
      for name, id in pairs(EVENTS) do
        if event.id == G.world.event["S_EVENT_" .. id] then
          run_all((trig.events or {})[name])
        end
      end
    end,
  })
  hp.every(POLL_SECONDS, function()
    run_all(trig.func)
  end)
  if not reloading then
    hp.after(0, function()
      events.fire(G.world.event.S_EVENT_MISSION_START, {})
    end)
  end
end

return triggers
