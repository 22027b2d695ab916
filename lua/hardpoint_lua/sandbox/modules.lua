-- `require`, for the mod's own files. They come from its snapshot, so no name can reach the disk.
local env = import("environment")
local guard = import("guard")
local gsub, lower = string.gsub, string.lower

local modules = {}
local chunks, loaded, loading = {}, { hardpoint = import("hp") }, {}

--- Compile text to run among the mod's globals.
---@param chunk_name string
---@param source string
---@return function? chunk
---@return string? problem
function modules.compile(chunk_name, source)
  if not setfenv then
    return load(source, chunk_name, "t", env)
  end
  local chunk, problem = loadstring(source, chunk_name)
  return chunk and setfenv(chunk, env), problem
end

--- Compile one of the mod's files.
---@param name string its path within the mod
---@param source string
---@return string? problem
function modules.add(name, source)
  local chunk, problem = modules.compile("@" .. name, source)
  chunks[lower(name)] = chunk
  return problem
end

local function run(file, name)
  if loading[file] then
    guard.raise("'" .. name .. "' is required while it is still loading, or failed to load before")
  elseif loaded[file] == nil then
    loading[file] = true
    local result = chunks[file](name)
    loading[file], loaded[file] = nil, result == nil or result
  end
  return loaded[file]
end

---@param file string
function modules.run_main(file)
  run(lower(file), file)
end

function env.require(name)
  if type(name) ~= "string" then
    guard.raise("require takes a module's name as text")
  elseif name == "hardpoint" then
    return loaded.hardpoint
  end
  local path = gsub(lower(name), "[.\\]", "/")
  for _, file in ipairs({ path .. ".lua", path .. "/init.lua", lower(name) }) do
    if chunks[file] then
      return run(file, name)
    end
  end
  import("wire").call("no_such_module", name)
end

return modules
