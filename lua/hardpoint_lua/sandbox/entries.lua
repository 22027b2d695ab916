-- Every way into the state from Python. Mod code runs only under these protected calls.
local body = import("body")
local guard = import("guard")
local hp = import("hp")
local layouts = import("layouts")
local modules = import("modules")
local services = import("services")
local wire = import("wire")
local functions, received = wire.functions, wire.received
local xpcall, describe, failure = xpcall, guard.describe, guard.failure

import("heap_watch")

local entries = { receive = wire.receive, dropped = wire.dropped, add_file = modules.add }
entries.add_library_file = modules.add_from_library
entries.stop_place, entries.import = guard.take_stop_place, import

-- Lua 5.1's xpcall passes no arguments, and a closure for each call would cost more than these do.
local callee, argument

local function call_with_argument()
  local f, value = callee, argument
  callee, argument = nil, nil
  if value == nil then
    f()
  else
    f(value)
  end
end

local function call_with_received()
  callee(received())
end

local function ask_with_received()
  return wire.pack(wire.MAX_ITEMS, (callee(received())))
end

local function answer(ok, ...)
  if ok then
    return true, ...
  end
  return failure((...))
end

--- Call a function with one scalar or ready-made table. Returns nothing unless it fails.
function entries.deliver(id, value)
  callee, argument, wire.turn = functions[id], value, wire.turn + 1
  local ok, problem = xpcall(call_with_argument, describe)
  if not ok then
    return failure(problem)
  end
end

--- Call a function with the values last sent. Returns nothing unless it fails.
function entries.notify(id)
  callee = functions[id]
  local ok, problem = xpcall(call_with_received, describe)
  if not ok then
    return failure(problem)
  end
end

--- Call a function with the values last sent, and give its result.
function entries.ask(id)
  callee = functions[id]
  return answer(xpcall(ask_with_received, describe))
end

local function ask_with_argument()
  return callee(argument) or true
end

--- Call a function with a number, and give the number that it gives, bare; or else true.
function entries.ask_with(id, value)
  callee, argument, wire.turn = functions[id], value, wire.turn + 1
  local ok, result = xpcall(ask_with_argument, describe)
  if not ok then
    return failure(result)
  end
  return result
end

local function read_only(values)
  local view = setmetatable({}, {
    __metatable = false,
    __index = values,
    __newindex = function()
      guard.raise("settings are read-only; keep what changes in hp.state")
    end,
  })
  wire.views[view] = values
  return view
end

function entries.start()
  return answer(body.run(function()
    local has_api, replaying, scripts, id, dry, settings, state = received()
    hp.id, hp.dry, hp.settings, hp.state = id, dry, read_only(settings), state
    if replaying then
      import("order").watch(import("environment"))
    end
    if has_api then
      import("api_main")
    end
    for _, script in ipairs(scripts) do
      modules.run_main(script)
    end
  end))
end

--- `begin` or `measure`, of saving.lua. Nothing if the mod has put something else in place of its state.
function entries.read_state(how)
  local state = rawget(hp, "state")
  if type(state) == "table" then
    return import("saving")[how](state)
  end
end

function entries.lacks_metatables()
  return next(wire.bare) ~= nil and import("saving").lacks_metatables()
end

function entries.forget_metatables()
  import("saving").forget_metatables()
end

function entries.evaluate()
  return answer(xpcall(function()
    return wire.pack(1, import("prompt").run(received()))
  end, describe))
end

for _, name in ipairs({ "remember", "restore", "forget" }) do
  entries[name .. "_variables"] = function()
    import("variables")[name]()
  end
end

function entries.layout()
  return layouts.compile(received(), entries.deliver)
end

function entries.defined_at(id)
  local info = debug.getinfo(functions[id], "S")
  return info.source, info.linedefined, guard.is_prompt(info.source)
end

function entries.release(...)
  for _, id in ipairs({ ... }) do
    functions[id] = nil
  end
end

function entries.collect()
  services.forget()
  collectgarbage()
end

--- Let go of Python's functions, so that the state is freed without waiting for Python's collector.
function entries.close()
  debug.sethook()
  local host = import("host")
  host.call, host.send_more, host.must_stop = nil, nil, nil
end

return entries
