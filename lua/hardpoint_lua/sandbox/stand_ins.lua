-- What common libraries take from `package`, `io` and `debug` as they load. None is real, or tells of the machine.
-- A file gets one only if its text asks for it, since mods test `if io then` to learn that there are no files.
local env = import("environment")
local tables = import("tables")
local wire = import("wire")
local find, gsub = string.find, string.gsub

---@alias WantedStandIns { package: boolean, io: boolean, debug: boolean }

local stand_ins = { modules = {} }

local function traceback(message)
  return message or ""
end

local function stream(level)
  local function write(self, ...)
    local text = gsub(tables.concat({ ... }), "\n$", "")
    if text ~= "" then
      wire.call(level, text)
    end
    return self
  end
  return setmetatable({}, { __index = { write = write, flush = function() end } })
end

local function open()
  return nil, "a mod cannot open files"
end

--- Which stand-ins a file's text asks for.
---@param source string
---@return WantedStandIns
function stand_ins.wanted_by(source)
  return {
    package = find(source, "package.config", 1, true) ~= nil,
    debug = find(source, "require ?%(?[\"']debug[\"']") ~= nil,
    io = (find(source, "io.stdout", 1, true) or find(source, "io.stderr", 1, true)) ~= nil,
  }
end

--- Run a module's body. `package` stays afterwards, and `io` does not.
---@param wanted WantedStandIns
---@param chunk function
---@param name string
---@return any
function stand_ins.run(wanted, chunk, name)
  if wanted.package and rawget(env, "package") == nil then
    rawset(env, "package", { config = "/\n;\n?\n!\n-\n", path = "", cpath = "", loaded = {} })
  end
  if wanted.debug then
    stand_ins.modules.debug = stand_ins.modules.debug or { traceback = traceback }
  end
  local lent
  if wanted.io and rawget(env, "io") == nil then
    lent = { stdout = stream("log"), stderr = stream("warn"), open = open }
    rawset(env, "io", lent)
  end
  local result = chunk(name)
  if lent and rawget(env, "io") == lent then
    rawset(env, "io", nil)
  end
  return result
end

return stand_ins
