-- The harmless part of `os`, which comes with a granted folder. Its time zone is UTC, so that runs repeat anywhere.
local api = import("api")
local G, hp, support = api.globals, api.hp, api.hp.use("_dcs_scripts")

if not support.has_folder() then
  return {}
end

local started = hp.wall_time()
local system = {}
G.os = system

local function field(date, name, default)
  return math.floor(tonumber(date[name]) or default or api.raise("field '" .. name .. "' missing in date table"))
end

function system.time(date)
  if date == nil then
    return math.floor(hp.wall_time())
  elseif type(date) ~= "table" then
    api.raise("bad argument #1 to 'time' (table expected, got " .. type(date) .. ")")
  end
  local months = field(date, "year") * 12 + field(date, "month") - 1
  local days = support.month_start(math.floor(months / 12), months % 12 + 1) + field(date, "day") - 1
  return ((days * 24 + field(date, "hour", 12)) * 60 + field(date, "min", 0)) * 60 + field(date, "sec", 0)
end

function system.date(format, time)
  format, time = string.gsub(tostring(format or "%c"), "^!", ""), tonumber(time) or hp.wall_time()
  if string.sub(format, 1, 2) ~= "*t" then
    return support.format_time(format, time)
  end
  local date, numbers = { isdst = false }, string.gmatch(support.format_time("%Y %m %d %H %M %S %j %w", time), "%d+")
  for name in string.gmatch("year month day hour min sec yday wday", "%S+") do
    date[name] = tonumber(numbers())
  end
  date.wday = date.wday + 1
  return date
end

function system.clock()
  return hp.wall_time() - started
end

function system.difftime(later, earlier)
  return later - (earlier or 0)
end

function system.getenv()
  return nil
end

local function outcome(path, problem)
  if problem then
    return nil, path .. ": " .. problem
  end
  return true
end

function system.remove(path)
  return outcome(path, support.folder_remove(path))
end

function system.rename(path, new_path)
  return outcome(path, support.folder_rename(path, new_path))
end

return {}
