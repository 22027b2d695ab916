-- Sets up one mod's Lua state, and returns the functions through which Python enters it.
-- The files in this folder are trusted and use the real globals. Mod code never sees those.
local read_module, call_host, send_more, must_stop = ...
local compile = loadstring or load

python, package.loaded.python = nil, nil

local modules = { host = { call = call_host, send_more = send_more, must_stop = must_stop } }

--- Load one of this folder's files, once.
---@param name string
---@return table
function import(name)
  modules[name] = modules[name] or assert(compile(read_module(name), "=sandbox/" .. name))()
  return modules[name]
end

return import("entries")
