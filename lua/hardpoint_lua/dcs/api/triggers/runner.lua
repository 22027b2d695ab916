-- Runs the mission's triggers, which are what load its scripts.
local api = import("api")
local events = import("api_mission/events")
local gaps = import("api_gaps/notes")
local mission = import("api_mission/tables")
local rules = import("api_triggers/rules")
local waypoints = import("api_ai/waypoints")
local G, hp, support = api.globals, api.hp, api.hp.use("_dcs_scripts")

local POLL_SECONDS = 1
local EVENTS = {
  dead = "DEAD", shot = "SHOT", crash = "CRASH", eject = "EJECTION", refuel = "REFUELING",
  ["pilot dead"] = "PILOT_DEAD", ["base captured"] = "BASE_CAPTURED", ["took control"] = "PLAYER_ENTER_UNIT",
  ["refuel stop"] = "REFUELING_STOP", failure = "HUMAN_FAILURE",
  ["mission start"] = "MISSION_START", ["mission end"] = "MISSION_END",
}
--- The simulation never raises these, though a script may.
local NEVER_RAISED = { refuel = true, ["refuel stop"] = true, failure = true, ["base captured"] = true }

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

local complained = {}

--- A rule that fails is reported once, and as a condition is false. The trigger's other rules still run.
local function guarded(name, rule)
  return function(...)
    local ok, answer = gaps.protected(rule, ...)
    if not (ok or complained[running .. name]) then
      complained[running .. name] = true
      api.attempt(error, string.format("%s (in the rule %s)", tostring(answer), name), 0)
    end
    return ok and answer
  end
end

-- Triggers have globals of their own. A rule that is not known is recorded, and as a condition is false.
setmetatable(own, {
  __index = function(_, name)
    return rules[name] and guarded(name, rules[name]) or string.find(tostring(name), "^[ac]_") and function()
      gaps.note("the trigger rule " .. name)
      return false
    end or nil
  end,
})

--- A trigger that does not compile is reported and left out. A reload fails on it only if it is newly broken.
local function left_out(problem)
  local known = hp.state.broken_triggers or {}
  if hp.state.started and not known[problem] then
    api.raise(problem)
  end
  known[problem], hp.state.broken_triggers = true, known
  api.attempt(error, problem, 0)
  return function() end
end

local function compiled(sources)
  local functions = {}
  for key, source in pairs(sources) do
    if type(source) == "string" then
      local chunk, problem = api.compile("trigger " .. key, source)
      functions[key] = chunk and setfenv(chunk, own) or left_out(problem)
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
    run_all((trig.events or {})["mission start"])
    run_all(trig.func)
  end
  attempt = api.attempt

  for _, group in ipairs(import("api_objects/entities").group_list) do
    if group.route_id == 0 and not group.route then
      waypoints.watch_placed(group, reloading)
    end
  end
  for name, numbered in pairs(trig.events or {}) do
    local first = select(2, mission.items(numbered))[1]
    if first and (NEVER_RAISED[name] or not EVENTS[name]) then
      gaps.note("the trigger event '" .. tostring(name) .. "'", "trigger " .. first)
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
    api.attempt(run_all, trig.func)
  end)
  if not reloading then
    hp.after(0, function()
      events.fire(G.world.event.S_EVENT_MISSION_START, {})
    end)
  end
end

return triggers
