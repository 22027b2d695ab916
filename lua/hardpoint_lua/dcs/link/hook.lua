-- Hardpoint's link to DCS World. `hardpoint dcs install` writes this file, and keeps these settings.
local PORT = 10380
local SECRET = ""
local HOST = "127.0.0.1"

-- The installer puts each included file in its place, so that the game needs only this one.
local json, try = include("../../bridge/json.lua"), include("try.lua")
local agent = include("crossing.lua")("HardpointLink", source_of("agent.lua"), { "server", "mission" })
local list_mission, model_of = include("mission_file.lua"), include("static_models.lua")

local BUDGET = 0.0003 -- seconds of a frame; the rest of 0.5 ms is for hearing the events of a battle
local SWEEP_EVERY, ATTACH_EVERY, LONGEST_BACKLOG_TO_SWEEP = 0.1, 2, 200
local STEP_EVERY_SLOW_FRAMES = 3 -- odd, so that it falls to each job in turn
local CHEAP_ORDERS = { set_flag = true, set_emission = true }

local game = Sim or DCS
local clock = game.getRealTime -- os.clock moves in whole milliseconds

local status = { state = "loading", traits = { "sides", "groups", "commands" }, cost = 0 }
local round, rounds, attached, attach_at, sweep_at, work_at = nil, 0, false, 0, 0, 0
local client, people, declared, agents_calls, mission_listing, gave_costly_order

local function write_log(level, text)
  log.write("Hardpoint", level == "action" and log.INFO or log.ERROR, text)
end

local function detach(state, problem)
  attached, attach_at, status.state, status.problem = false, clock() + ATTACH_EVERY, state, problem
  client.unlink()
end

-- The agent's reply is a line of its own, and then a line for each fact.
local function ask(verb, argument)
  local reply, problem = agent.ask(verb, argument)
  if not reply then
    detach("down", problem)
    return "!the hook lost its hold on the game"
  end
  for fact in reply:gmatch("\n([^\n]+)") do client.tell_encoded(fact) end
  return reply:match("^[^\n]*")
end

local function attach()
  local reply, problem = agent.attach(round)
  if not reply then return detach("down", problem) end
  local introduction = net.json2lua(reply)
  attached, status.problem, status.map = true, nil, introduction.map
  agents_calls = people.add_accepts(introduction.accepts)
end

local function obey(command)
  if command.takes then return declared.carry_out(command) end
  local verb = command["do"]
  local for_people = people.commands[verb] or people.calls[command.call]
  if for_people then return for_people(command) end
  if command.call == "spawn" and command.kind == "static" then command.model = try(model_of, command.type) end
  local reply = ask("obey", command)
  if reply:sub(1, 1) == "!" then
    error(reply:sub(2), 0)
  elseif verb == "begin" then
    people.introduce_all()
  elseif verb == "listen" then
    declared.listen(command)
  elseif verb == "message" and reply == "absent" then -- a spectator has no unit to show text to
    people.whisper(command.to[1], command.text)
  elseif verb == "sound" then
    if mission_listing == nil then mission_listing = try(list_mission, game) or false end
    if mission_listing and not mission_listing:find((command.file:lower():gsub("\\", "/")), 1, true) then
      error(("the mission has no '%s'. Pack it into the .miz."):format(command.file), 0)
    end
  end
end

client = include("../../bridge/client.lua")({
  name = "dcs", address = HOST .. ":" .. PORT, batch_bytes = 65536, longest_pause = 1,
  now = clock, log = write_log, encode = json.encode, decode = net.json2lua, obey = obey,
  send = include("lines.lua")(HOST, PORT, SECRET, clock),
  can_skip_sweep = true,
  clear = function(forget)
    if forget then declared.listen({}) end
    if attached then ask("clear", forget) end
  end,
  status = function()
    status.time = attached and (round and game.getModelTime() or status.time) or 0
    status.accepts = attached and declared.accepts(agents_calls) or nil
    return status
  end,
})
people = include("people.lua")(game, json, client, function(...) return attached and ask(...) end)
declared = include("declared.lua")(game, client, clock)

-- Each job does one short step, and says whether it has more to do.

local function serve_host()
  if gave_costly_order then return false end
  local command = client.obey_next()
  gave_costly_order = command and command.call and not CHEAP_ORDERS[command.call]
  if command and command["do"] ~= "heights" then work_at = 0 end
  if command or clock() < work_at then return command end
  work_at = ask("work") == "busy" and 0 or clock() + SWEEP_EVERY
  return work_at == 0
end

local function watch_world()
  local is_due = client.linked and clock() >= sweep_at and client.backlog() < LONGEST_BACKLOG_TO_SWEEP
  local is_busy = client.keeping and ask("watch", is_due) == "busy"
  if is_due and not is_busy then sweep_at = clock() + SWEEP_EVERY end
  return is_busy
end

local jobs = { { run = serve_host, takes = 0 }, { run = watch_world, takes = 0 } }
local slow_frames = 0

-- The jobs take turns, for as long as another step is likely to fit. One step runs in any frame that has been quiet.
-- A slow server may have none, so a step also runs after a few slow frames in a row.
local function work_until(deadline)
  jobs[1], jobs[2] = jobs[2], jobs[1]
  jobs[1].busy, jobs[2].busy = true, true
  local now = clock()
  slow_frames = now > deadline - BUDGET / 2 and (slow_frames + 1) % STEP_EVERY_SLOW_FRAMES or 0
  local worked = slow_frames > 0
  while jobs[1].busy or jobs[2].busy do
    for _, job in ipairs(jobs) do
      job.busy = job.busy and attached and not (worked and now + job.takes > deadline) and job.run()
      if job.busy then
        local began = now
        now, worked = clock(), true
        job.takes = 0.75 * job.takes + 0.25 * math.min(now - began, BUDGET)
      end
    end
  end
end

local callbacks = people.callbacks
callbacks.onMissionLoadEnd = declared.attach

function callbacks.onSimulationFrame()
  local began = clock()
  if not round then return end
  if not attached and began >= attach_at then attach() end
  local state = game.getPause() and "paused" or "running"
  if attached and state ~= status.state then
    status.state = state
    ask("refresh")
  end
  client.send()
  client.receive()
  gave_costly_order = false
  declared.step()
  if not round then return end -- a mod has had another mission loaded
  work_until(began + BUDGET)
  status.cost = status.cost + (clock() - began - status.cost) / 100
end

local function new_round()
  rounds = rounds + 1
  local id = ("%d-%.6f-%d"):format(os.time(), clock(), rounds)
  client.new_round(id)
  return id
end
new_round() -- for the first load

function callbacks.onSimulationStart()
  round, mission_listing = new_round(), nil
  attach()
  declared.attach()
end

-- No frames come during a load, so the host is told now.
function callbacks.onSimulationStop()
  if not round then return end
  round = nil
  client.send_all() -- first, since the agent may have gone with the mission
  if client.linked then ask("watch", false) end
  client.send_all()
  detach("loading")
  client.send()
end
callbacks.onMissionLoadBegin = callbacks.onSimulationStop

-- For a host that starts during the load.
function callbacks.onMissionLoadProgress()
  if round then return end
  client.receive()
  client.send()
end

-- A result keeps other hooks from hearing the same event, so only a refusal is passed on.
for name, callback in pairs(callbacks) do
  local may_refuse = name:find("^onPlayerTry")
  callbacks[name] = function(...)
    local worked, result, reason = pcall(callback, ...)
    if not worked then
      pcall(client.warn, name .. " failed: " .. tostring(result))
    elseif may_refuse and result ~= nil then
      return result, reason
    end
  end
end

game.setUserCallbacks(callbacks)
