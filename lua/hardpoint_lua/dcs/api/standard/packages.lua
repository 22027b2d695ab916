-- `require` and `package`, which come with a granted folder. They reach only what `loadfile` does.
local api = import("api")
local game_files = import("api_standard/game_files")
local G, support = api.globals, api.hp.use("_dcs_scripts")

local is_mission = api.hp.id == "dcs_mission"
local require_own = not is_mission and G.require or nil
G.require = require_own

if not support.has_folder() then
  return {}
end

local loadfile, loaded, loading = G.loadfile, {}, {}
-- A mod's path starts empty, so that nothing hides its own files.
local path = is_mission and "./?.lua;./?/init.lua;./Scripts/?.lua" or ""
local package = { loaded = loaded, preload = {}, path = path, cpath = "", config = "/\n;\n?\n!\n-" }
G.package = package

for name in string.gmatch("_G coroutine debug io lfs math os package string table", "%S+") do
  loaded[name] = G[name]
end

function package.loadlib()
  return nil, "native libraries cannot be loaded", "absent"
end

local function from_preload(name)
  return package.preload[name] or "\n\tno field package.preload['" .. name .. "']"
end

local function from_path(name)
  local stem, tried = string.gsub(name, "%.", "/"), ""
  for template in string.gmatch(package.path, "[^;]+") do
    local file = G.string.gsub(template, "%?", { ["?"] = stem })
    for _, place in ipairs({ file, "granted/" .. file }) do
      if support.find_file(place) or game_files.find(place) then
        local chunk, problem = loadfile(place)
        return chunk or api.raise("error loading module '" .. name .. "': " .. problem)
      end
    end
    tried = tried .. "\n\tno file '" .. file .. "'"
  end
  return tried
end

package.loaders = { from_preload, from_path }

local function run(name, chunk)
  if loading[name] then
    api.raise("loop or previous error loading module '" .. name .. "'")
  end
  loading[name] = true
  local result = chunk(name)
  loading[name] = nil
  if result ~= nil or loaded[name] == nil then
    loaded[name] = result == nil or result
  end
  return loaded[name]
end

function G.require(name)
  if type(name) ~= "string" then
    api.raise("bad argument #1 to 'require' (string expected, got " .. type(name) .. ")")
  elseif loaded[name] then
    return loaded[name]
  end
  local tried = ""
  for _, search in ipairs(package.loaders) do
    local found = search(name)
    if type(found) == "function" then
      return run(name, found)
    end
    tried = tried .. (type(found) == "string" and found or "")
  end
  if require_own then
    return require_own(name)
  end
  api.raise("module '" .. name .. "' not found; put it in dcs.folder, or map its folder with dcs.paths:" .. tried)
end

return {}
