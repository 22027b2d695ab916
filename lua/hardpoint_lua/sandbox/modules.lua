-- `require`, for the mod's own files and its libraries'. They come from snapshots, so no name can reach the disk.
local env = import("environment")
local guard = import("guard")
local stand_ins = import("stand_ins")
local gsub, lower, match = string.gsub, string.lower, string.match

local STANDARD = { _G = true, coroutine = true, math = true, string = true, table = true, utf8 = true }

local modules = {}
local chunks, wanted, loaded, loading = {}, {}, { hardpoint = import("hp") }, {}

--- Compile text to run among the mod's globals.
---@param chunk_name string
---@param source string
---@param globals? table in their place
---@return function? chunk
---@return string? problem
function modules.compile(chunk_name, source, globals)
  if not setfenv then
    return load(source, chunk_name, "t", globals or env)
  end
  local chunk, problem = loadstring(source, chunk_name)
  return chunk and setfenv(chunk, globals or env), problem
end

--- Compile one of the mod's files. If that fails, so does requiring it.
---@param name string its path within the mod
---@param source string
---@return string? problem
function modules.add(name, source)
  local chunk, problem = modules.compile("@" .. name, source)
  chunks[lower(name)] = chunk or function()
    error(problem, 0)
  end
  wanted[lower(name)] = stand_ins.wanted_by(source)
  return problem
end

local function run(file, name, is_main)
  if loading[file] then
    guard.raise("'" .. name .. "' is required while it is still loading, or failed to load before")
  elseif loaded[file] == nil then
    loading[file] = true
    wanted[file].io = wanted[file].io and not is_main
    local result = stand_ins.run(wanted[file], chunks[file], name)
    loading[file], loaded[file] = nil, result == nil or result
  end
  return loaded[file]
end

---@param file string
function modules.run_main(file)
  run(lower(file), file, true)
end

--- A `require` that looks in each of these folders in turn.
local function require_from(folders)
  return function(name)
    if type(name) ~= "string" then
      guard.raise("require takes a module's name as text")
    elseif name == "hardpoint" then
      return loaded.hardpoint
    end
    local path = gsub(lower(name), "[.\\]", "/")
    for _, folder in ipairs(folders) do
      for _, file in ipairs({ path .. ".lua", path .. "/init.lua", lower(name) }) do
        if chunks[folder .. file] then
          return run(folder .. file, name)
        end
      end
    end
    local built_in = STANDARD[name] and rawget(env, name) or stand_ins.modules[name]
    return built_in or import("wire").call("no_such_module", name)
  end
end

env.require = require_from({ "" })

--- Add a library's file, to compile when it is first required. Its `require` tries the library's files first.
---@param name string its path within the library, after the library's id and a slash
---@param source string
function modules.add_from_library(name, source)
  chunks[lower(name)] = function(...)
    local wrapped = "local require = ... return function(...) " .. source .. "\nend"
    local outer, problem = modules.compile("@" .. name, wrapped)
    if not outer then
      error(problem, 0)
    end
    return outer(require_from({ match(name, "^[^/]*/"), "" }))(...)
  end
  wanted[lower(name)] = stand_ins.wanted_by(source)
end

return modules
