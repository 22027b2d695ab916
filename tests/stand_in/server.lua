-- A stand-in for a DCS server: its Lua states, the crossings between them, and its frames.
-- Usage: lua5.1 server.lua SAVED_GAMES_DIR. It prints a port, on which each line is Lua to run among its controls.
local socket = require("socket")
local here, saved_games = arg[0]:match("^(.*)[/\\]"), arg[1]
local FRAME_SECONDS = 1 / 110
local IN_EVERY_STATE = "assert error ipairs next pairs pcall select setmetatable tonumber tostring type unpack coroutine math string table "

local function new_state(names)
  local state = {}
  for name in (IN_EVERY_STATE .. names):gmatch("%S+") do
    state[name] = _G[name]
  end
  return state
end

local function run_in(state, code, name)
  local chunk, problem = loadstring(code, name)
  if not chunk then
    return false, problem
  end
  return pcall(setfenv(chunk, state))
end

local game = dofile(here .. "/mission.lua")
dofile(here .. "/combat.lua")(game)
game.paused, game.loading, game.log, game.frame_seconds, game.open_states = false, true, {}, {}, { server = true, mission = true }

local function scripting_state(names)
  local state = new_state(names)
  for name, value in pairs(game.api) do
    state[name] = value
  end
  return state
end

-- `server` is not sandboxed, and outlives a mission. The sandbox does not.
local states, sandbox = { server = scripting_state("os io"), mission = new_state("") }, nil
game.server_state = states.server

function states.mission.a_do_script(code)
  local results = { run_in(sandbox, code, "a_do_script") }
  assert(results[1], results[2])
  return nil, unpack(results, 2, #results - 1)
end

local hooks, callbacks = new_state("require package"), {}
hooks.os, hooks.io = { time = os.time }, io
hooks.log = { INFO = 1, ERROR = 8, write = function(_, level, text) game.log[#game.log + 1] = level == 8 and text or nil end }
hooks[arg[2] or "DCS"] = {
  getRealTime = socket.gettime,
  getModelTime = game.api.timer.getTime,
  getMissionFilename = function() return rawget(game, "mission_file") end,
  getPause = function()
    game.spend("status")
    return game.paused
  end,
  setPause = function(paused) game.paused = paused end,
  setUserCallbacks = function(given) callbacks = given end,
}
hooks.db = {
  Units = {
    Cars = { Car = { { type = "Ural-375" } } },
    Cargos = { Cargo = { { type = "Crate", ShapeName = "crate_box", mass = 900 } } },
    Fortifications = { Fortification = { { type = "Tent", ShapeName = "tent_b" } }, Tasks = {}, DefaultTask = 1 },
    Heliports = { Heliport = { { type = "FARP", ShapeName = "pads" }, { type = "FARP_SINGLE_01", ShapeName = "pad" } } },
  },
}
hooks.net = {
  missionlist_get = function() return { missionList = { [[C:\Missions\Dawn raid.miz]], [[C:\Missions\Night.MIZ]] } } end,
  load_mission = function(path)
    game.mission_file = path
    game.begin_loading()
  end,
  json2lua = require("cjson").decode,
  dostring_in = function(state, code)
    game.spend("crossing")
    if game.open_states[state] then -- a refusal gives no value, and an error is ordinary text
      return tostring((select(2, run_in(states[state], code, state))) or "")
    elseif game.refusal then
      return game.refusal
    end
  end,
}

local function call(name, ...)
  if callbacks[name] then
    assert(select("#", callbacks[name](...)) == 0, "a result would silence other hooks")
  end
end

function game.begin_loading()
  game.loading = true
  call("onSimulationStop")
  call("onNetMissionChanged")
  call("onMissionLoadBegin")
end

function game.finish_loading(theatre)
  game.clear(theatre or "Caucasus")
  sandbox, game.loading = scripting_state(""), false
  call("onMissionLoadEnd")
  call("onSimulationStart")
end

function game.mission_script(code)
  return select(2, assert(run_in(sandbox, code, "mission script")))
end

dofile(here .. "/people.lua")(game, hooks.net, hooks[arg[2] or "DCS"], function() return callbacks end)

local function json(value)
  if type(value) == "table" then
    local parts, is_list = {}, value[1] ~= nil or next(value) == nil
    for key, each in (is_list and ipairs or pairs)(value) do
      parts[#parts + 1] = (is_list and "" or json(tostring(key)) .. ":") .. json(each)
    end
    return (is_list and "[%s]" or "{%s}"):format(table.concat(parts, ","))
  elseif type(value) == "string" then
    return '"' .. value:gsub('[%c"\\]', function(each) return ("\\u%04x"):format(each:byte()) end) .. '"'
  end
  return (type(value) == "number" or type(value) == "boolean") and tostring(value) or "null"
end

local file = io.open(saved_games .. "/Scripts/Hooks/hardpoint.lua", "rb")
assert(run_in(hooks, file:read("*a"), "hardpoint.lua"))
file:close()

local listener = assert(socket.bind("127.0.0.1", 0))
print((select(2, listener:getsockname())))
io.stdout:flush()
local control, unread, last = listener:accept(), "", socket.gettime()
control:settimeout(0)
setmetatable(game, { __index = _G })

while true do
  socket.select({ control }, nil, math.max(0, last + FRAME_SECONDS - socket.gettime()))
  local line, problem, partial = control:receive("*l", unread)
  unread = partial or ""
  if problem == "closed" then
    return
  elseif line then
    local worked, result = run_in(game, line, "test")
    control:settimeout(nil)
    control:send(json({ worked = worked, result = result }) .. "\n")
    control:settimeout(0)
  end
  local now = socket.gettime()
  if now >= last + FRAME_SECONDS then
    if game.loading then -- frames go on in a pause, but not in a load
      call("onMissionLoadProgress", 0.5, "Loading")
    else
      game.advance(game.paused and 0 or now - last)
      local began = socket.gettime()
      game.fight() -- the hook's event handlers count as part of its frame
      call("onSimulationFrame")
      table.insert(game.frame_seconds, socket.gettime() - began)
    end
    last = now
  end
end
