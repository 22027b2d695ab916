-- The Luanti side of docs/bridge-protocol.md. Each other file is a function that is given the `bridge` table.

local folder = core.get_modpath(core.get_current_modname())
-- The engine gives this only to a mod's main scope. It stays out of other mods' reach.
local http = core.request_http_api and core.request_http_api()

local PARTS = {
  "ground", "people", "units", "orders", "rules", "commands", "chat", "drawings", "panels", "menu", "designator",
  "declared",
}
local TRAITS = { "panels", "commands" }

local bridge = {
  commands = {},
  accepts = {},
  folder = folder,
  time = 0, -- seconds for which this round has run
}

function bridge.log(level, text)
  core.log(level, "[hardpoint] " .. text)
end

function bridge.warn(text) bridge.log("error", text) end -- until there is a client

local function survive(ok, ...)
  if ok then return ... end
  bridge.warn("The bridge went on after an error: " .. tostring((...)))
end

---Wraps a callback, since the engine stops the server at any error in one.
---@param callback function
---@return function
function bridge.guarded(callback)
  return function(...) return survive(pcall(callback, ...)) end
end

---Gives a function that adds a listener, and one that calls them all.
local function signal()
  local listeners = {}
  return function(listener) listeners[#listeners + 1] = bridge.guarded(listener) end, function(...)
    for _, listener in ipairs(listeners) do listener(...) end
  end
end

local step, begin, clear
bridge.on_step, step = signal()
bridge.on_begin, begin = signal()
bridge.on_clear, clear = signal()

local function move(list, callback, place)
  if list[place] == callback then return end
  for index, each in ipairs(list) do
    if each == callback then return table.insert(list, place, table.remove(list, index)) end
  end
end

---Keeps two registered callbacks before and after all other mods', even those that are added once all have loaded.
---@param callbacks function[] one of the engine's lists
---@param first function
---@param last function
function bridge.keep_at_ends(callbacks, first, last)
  bridge.on_step(function()
    move(callbacks, first, 1)
    move(callbacks, last, #callbacks)
  end)
end

---@param at number[] north, up and east
function bridge.to_game(at)
  return vector.new(at[3], at[2], at[1])
end

---@return number[] at north, up and east
function bridge.from_game(pos)
  return { pos.z, pos.y, pos.x }
end

local json = dofile(folder .. "/bridge/json.lua")
local function now() return core.get_us_time() / 1e6 end
bridge.now = now

-- Other mods get `hardpoint` even if the bridge is off, so that they need not test for that.
local offers = dofile(folder .. "/bridge/offers.lua")({
  encode = json.encode, now = now, to_game = bridge.to_game,
  from_game = function(pos) return pos.x and pos.y and pos.z and bridge.from_game(pos) or pos end,
  tell_encoded = function(text) bridge.client.tell_encoded(text) end,
  warn = function(text) bridge.warn(text) end,
})
hardpoint, bridge.offers, bridge.commands.listen = offers.api, offers, offers.listen -- luacheck: ignore 111
bridge.on_clear(function(forget)
  if forget then offers.clear() end
end)

function bridge.commands.begin(command)
  begin(command)
  bridge.tell({ is = "swept" })
end

-- With no link, this file is the doctor's only way to learn why.
local note = core.get_worldpath() .. "/hardpoint_problem.txt"
os.remove(note)
core.register_on_shutdown(function() os.remove(note) end)

local function stay_off(why)
  bridge.log("error", "The bridge is off: " .. why)
  core.safe_file_write(note, "The bridge is off: " .. why)
end

local function start()
  if not http then
    return stay_off("quit Luanti, add hardpoint to secure.http_mods in its configuration file, and start it again.")
  end
  local found, settings = pcall(dofile, folder .. "/settings.lua")
  if not (found and type(settings) == "table" and tonumber(settings.port) and type(settings.secret) == "string") then
    return stay_off("settings.lua is missing or damaged. Run `hardpoint luanti install`.")
  end
  local host, suspicion = dofile(folder .. "/way.lua")(settings.host or "127.0.0.1")
  if suspicion then core.safe_file_write(note, suspicion) end
  local address = (host:find(":") and "[" .. host .. "]" or host) .. ":" .. settings.port
  local client = dofile(folder .. "/bridge/client.lua")({
    name = "luanti", address = address, log = bridge.log, clear = clear, suspicion = suspicion,
    batch_bytes = 900 * 1024,
    longest_pause = 10, -- the engine logs each failed fetch
    encode = json.encode,
    decode = function(text) return core.parse_json(text) end,
    send = dofile(folder .. "/post.lua")(http, address, settings.secret, dofile(folder .. "/bridge/proof.lua")),
    now = now,
    status = function() return { time = bridge.time, accepts = offers.with_names(bridge.accepts), traits = TRAITS } end,
    obey = function(command)
      local handler = bridge.commands[command["do"]]
      return handler and handler(command)
    end,
  })
  client.new_round(core.sha1(("%s %s %s"):format(os.time(), core.get_us_time(), math.random())):sub(1, 16))
  bridge.client, bridge.tell, bridge.warn = client, client.tell, client.warn
  for _, part in ipairs(PARTS) do
    bridge.guarded(function() dofile(folder .. "/" .. part .. ".lua")(bridge) end)()
  end
  core.register_globalstep(bridge.guarded(function(dtime)
    bridge.time = bridge.time + dtime
    client.receive()
    repeat until not client.obey_next()
    step(dtime)
    client.send()
  end))
end

bridge.guarded(start)()
