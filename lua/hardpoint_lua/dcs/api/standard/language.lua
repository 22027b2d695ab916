-- The parts of Lua 5.1 that mission scripts have and ordinary mods do not, each kept inside the sandbox.
local api = import("api")
local game_files = import("api_standard/game_files")
local stricter = import("api_gaps/stricter")
local G, support = api.globals, api.hp.use("_dcs_scripts")
local trusted = _G

function G.loadstring(source, name)
  if type(source) ~= "string" then
    api.raise("bad argument #1 to 'loadstring' (string expected, got " .. type(source) .. ")")
  end
  source = string.sub(source, 1, 3) == "\239\187\191" and string.sub(source, 4) or source
  return api.compile(type(name) == "string" and string.gsub(name, "^[@=]", "") or "string", source)
end

function G.loadfile(path)
  local file = support.find_file(tostring(path))
  local shipped = not file and game_files.find(tostring(path))
  if shipped then
    return shipped
  elseif not file then
    return nil, "cannot open " .. tostring(path) .. "; map its folder with the setting dcs.paths"
  end
  return api.compile(file, support.read_file(tostring(path)))
end

function G.dofile(path)
  local chunk, problem = G.loadfile(path)
  return (chunk or api.raise(problem))()
end

--- A stack level is counted from the script's call, two frames out from here.
local function function_at(where)
  if type(where) == "function" then
    return where
  end
  local frame = debug.getinfo((tonumber(where) or 1) + 2, "f")
  return frame and frame.func
end

function G.getfenv(where)
  local f = where ~= 0 and function_at(where)
  local environment = f and getfenv(f)
  return environment ~= trusted and environment or G
end

function G.setfenv(where, environment)
  local f = function_at(where)
  if not f or getfenv(f) == trusted then
    api.raise("'setfenv' cannot change environment of given object")
  end
  return (setfenv(f, environment))
end

function G.collectgarbage(option)
  return option == "count" and collectgarbage("count") or 0
end

G.debug = {}

function G.debug.traceback(message)
  if message ~= nil and type(message) ~= "string" and type(message) ~= "number" then
    return message
  end
  return (string.gsub(debug.traceback(message or "", 2), "\n\tsandbox/[^\n]*", ""))
end

function G.debug.getinfo(where)
  return (debug.getinfo(type(where) == "function" and where or (tonumber(where) or 1) + 1, "nSlu"))
end

local random = G.math.random

-- Scripts that run in the game pass the bounds in either order.
function G.math.random(low, high)
  if type(low) == "number" and type(high) == "number" and low > high then
    return random(high, low)
  end
  return random(low, high)
end

local randomseed = G.math.randomseed

function G.math.randomseed(seed)
  stricter.warn("randomseed", "math.randomseed does not exist there. Leave the call out, or test for it first.")
  randomseed(seed)
end

G.math.mod, G.string.gfind = G.math.fmod, G.string.gmatch

for name, each in pairs({ foreach = pairs, foreachi = ipairs }) do
  G.table[name] = function(items, f)
    for key, item in each(items) do
      local result = f(key, item)
      if result ~= nil then
        return result
      end
    end
  end
end

return {}
