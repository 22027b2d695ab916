-- Hardpoint's link to DCS World. `hardpoint dcs install` writes this file, and keeps its port and secret.
local PORT = 10380
local SECRET = ""

-- The installer puts each included file in its place, so that the game needs only this one.
local fields = include("fields.lua")
local connections = include("connections.lua")
local players = include("players.lua")
local crossing = include("crossing.lua")(source_of("agent.lua"))

local PROTOCOL = "1"
local BUDGET = 0.00035 -- seconds of a frame; the rest of 0.5 ms is for hearing the events of a battle
local SWEEP_EVERY, ATTACH_EVERY, TIME_EVERY = 0.1, 2, 1
local MOST_UNSENT_TO_SWEEP = 65536

local game = Sim or DCS
local clock = game.getRealTime -- os.clock moves in whole milliseconds

local outside = include("outside.lua")(fields, game)

local state, round, theatre, trouble = "loading", "", "", ""
local rounds, owners = 0, 0
local attached, attach_at, sweep_at, time_at = false, 0, 0, 0
local host -- the one client that follows the world
local forgotten = {} -- the owners whose drawings are yet to be erased
local cost = { frames = 0, total = 0, worst = 0 }
local book -- of orders

local function tell_state(client)
  client:send(fields.join("state", state, round, theatre, trouble))
end

local function tell_time()
  if attached and host and host.owner and host.in_full and game.getModelTime then
    time_at = clock() + TIME_EVERY
    host:send(fields.join("clock", ("%.3f"):format(game.getModelTime())))
  end
end

local function forget(client)
  forgotten[#forgotten + 1], client.owner = client.owner, nil
end

local function set_state(new, why)
  if new == state and (why or "") == trouble then
    return
  end
  state, trouble = new, why or ""
  tell_time() -- first, so that the host knows where a pause began
  for _, client in ipairs(connections.clients) do
    if not attached then
      forget(client)
      book.drop(client)
    end
    if client.role then
      tell_state(client)
    end
  end
end

-- A failure here is the crossing's own: the agent answers for its commands' errors.
local function ask(verb, owner, line)
  local answer, problem, why = crossing.ask(verb, owner, line)
  if not answer then
    attached, attach_at = false, clock() + ATTACH_EVERY
    set_state(problem, why)
  end
  return answer or ""
end

book = include("order_book.lua")(fields, ask, clock)

local function attach()
  local name, problem, why = crossing.attach(round)
  attached, attach_at, theatre = name ~= nil, clock() + ATTACH_EVERY, name or theatre
  if not attached then
    set_state(problem, why)
  end
end

local function greet(client, verb, protocol, secret, role)
  local refusal = (verb ~= "hello" or secret ~= SECRET or SECRET == "") and "secret"
    or protocol ~= PROTOCOL and "protocol"
    or role == "host" and host and "busy"
  if refusal then
    client:send(fields.join("refused", refusal))
    client.leaving = true
  else
    client.role = role or "guest"
    host = role == "host" and client or host
    tell_state(client)
  end
end

local function obey(client, line)
  local verb = line:match("^[a-z]*")
  if not client.role then
    greet(client, unpack(fields.split(line), 1, 4))
  elseif verb == "ping" then
    client:send("pong\n")
  elseif verb == "cost" then
    client:send(fields.join("cost", cost.frames, cost.total, cost.worst, crossing.route or ""))
  elseif verb == "begin" then
    -- Commands that were meant for the last mission must not be drawn in this one.
    local parts = fields.split(line)
    if attached and parts[2] == round then
      forget(client)
      owners = owners + 1
      client.owner = owners
      if client == host then
        client.in_full = parts[3] == "full" -- an older host does not ask, and warns of a line that it does not know
        client:send(client.in_full and "full\n" or "")
        tell_time()
        ask("watch", 0, client.in_full and "full")
        client:send(client.in_full and players.identities() or "")
      end
    end
  elseif client.owner and verb == "whisper" then
    outside.whisper(line)
  elseif client.owner and verb == "sound" then
    client:send(outside.check_sound(line, round) .. ask("command", client.owner, line))
  elseif client.owner and verb == "order" then
    book.add(client, line)
  elseif client.owner then
    client:send(ask("command", client.owner, line))
  end
end

-- Each job does one short step, and says whether it found anything to do.

local function serve_clients()
  if attached and forgotten[1] then -- first, or erasing a menu could take its successor
    if ask("forget", forgotten[1]) == "done" then
      table.remove(forgotten, 1)
    end
    return true
  end
  if attached and book.step(round) then
    return true
  end
  local client, line = connections.next_line()
  if client then
    obey(client, line)
  end
  return client ~= nil
end

local function watch_world()
  if not (host and host.owner) or host.unsent_bytes > MOST_UNSENT_TO_SWEEP then
    return false
  end
  local due = clock() >= sweep_at
  local answer = ask(due and "sweep" or "listen")
  host:send(answer:sub(2))
  if due and answer:sub(1, 1) == "." then
    sweep_at = clock() + SWEEP_EVERY
  end
  return answer:sub(1, 1) == ">"
end

local jobs = { { run = serve_clients, takes = 0 }, { run = watch_world, takes = 0 } }

-- The jobs take turns, for as long as another step is likely to fit. One step runs even if none does.
local function work_until(deadline)
  jobs[1], jobs[2] = jobs[2], jobs[1]
  jobs[1].busy, jobs[2].busy = true, true
  local now, worked = clock(), false
  while jobs[1].busy or jobs[2].busy do
    for _, job in ipairs(jobs) do
      job.busy = job.busy and not (worked and now + job.takes > deadline) and job.run()
      if job.busy then
        local began = now
        now, worked = clock(), true
        job.takes = 0.75 * job.takes + 0.25 * math.min(now - began, BUDGET)
      end
    end
  end
end

local function dropped(client)
  book.drop(client)
  forget(client)
  if client == host then
    host = nil
  end
end

local callbacks = {}

function callbacks.onSimulationFrame()
  local began = clock()
  connections.exchange(began, dropped)
  if not attached and round ~= "" and began >= attach_at then
    attach()
  end
  if attached then
    local before = state
    set_state(game.getPause() and "paused" or "running")
    if state ~= before then
      ask("refresh")
    elseif began >= time_at then
      tell_time()
    end
  end
  book.new_frame()
  work_until(began + BUDGET)
  local taken = clock() - began
  cost.frames, cost.total, cost.worst = cost.frames + 1, cost.total + taken, math.max(cost.worst, taken)
end

function callbacks.onSimulationStart()
  rounds = rounds + 1
  round, forgotten = string.format("%d-%.6f-%d", os.time(), clock(), rounds), {}
  attach()
end

-- No frames come during a load, so the clients are told now.
function callbacks.onSimulationStop()
  attached, round = false, ""
  set_state("loading")
  connections.exchange(clock(), dropped)
end
callbacks.onMissionLoadBegin = callbacks.onSimulationStop

function callbacks.onPlayerTrySendChat(id, text, to)
  if host and host.owner then
    host:send(players.chat(id, text, to))
  end
end

function callbacks.onPlayerConnect(id)
  if host and host.in_full then
    host:send(players.identity(id))
  end
end

local last_logged
local function log_once(text)
  if text ~= last_logged then
    last_logged = text
    log.write("Hardpoint", log.ERROR, text)
  end
end

-- A callback gives no result, since that would keep other hooks from hearing the same event.
for name, callback in pairs(callbacks) do
  callbacks[name] = function(...)
    local worked, problem = pcall(callback, ...)
    if not worked then
      log_once(name .. " failed: " .. tostring(problem))
    end
  end
end

connections.listen(PORT, log_once)
game.setUserCallbacks(callbacks)
