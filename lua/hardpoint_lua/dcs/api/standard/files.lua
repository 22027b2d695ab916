-- `io` and `lfs`, which are nil unless the admin grants a folder. Everything stays inside that folder.
local api = import("api")
local G, support = api.globals, api.hp.use("_dcs_scripts")

if not support.has_folder() then
  return {}
end

local ROOT = "granted/"

local function read_one(file, format)
  local text, from = file.text, file.position
  if format == "*a" or format == "*all" then
    file.position = #text + 1
    return string.sub(text, from)
  elseif from > #text then
    return nil
  elseif format == "*n" or format == "*number" then
    local digits, after = string.match(text, "^%s*([-+]?[%d.]+[eE]?[-+]?%d*)()", from)
    file.position = after or from
    return tonumber(digits)
  elseif type(format) == "number" then
    file.position = from + format
    return string.sub(text, from, from + format - 1)
  end
  local stop = string.find(text, "\n", from, true) or #text + 1
  local line = string.gsub(string.sub(text, from, stop - 1), "\r$", "")
  file.position = stop + 1
  return line
end

local function open(path, mode)
  mode = string.sub(mode or "r", 1, 1)
  local file = { position = 1, text = mode == "r" and support.folder_read(path) }
  if not file.text and (mode == "r" or not support.folder_write(path, "", mode == "a")) then
    return nil, path .. ": No such file or directory", 2
  end
  local handle = {}

  function handle.read(_, format, ...)
    local value = file.text and read_one(file, format) or nil
    if value and ... then
      return value, handle.read(_, ...)
    end
    return value
  end

  function handle.lines()
    return function()
      return handle.read()
    end
  end

  function handle.write(_, ...)
    return mode ~= "r" and support.folder_write(path, G.table.concat({ ... }), true) and handle or nil
  end

  -- Each write goes straight to the disk, so there is nothing left for these to do.
  function handle.close()
    return true
  end
  handle.flush = handle.close

  return handle
end

G.io = { open = open }

function G.io.lines(path)
  local file, problem = open(path)
  return (file or api.raise(problem)).lines()
end

function G.io.close(file)
  return file.close()
end

G.lfs = { mkdir = support.folder_make }

function G.lfs.writedir()
  return ROOT
end
G.lfs.tempdir, G.lfs.currentdir = G.lfs.writedir, G.lfs.writedir

function G.lfs.attributes(path, name)
  local attributes = support.folder_attributes(path)
  if attributes and name then
    return attributes[name]
  end
  return attributes
end

function G.lfs.dir(path)
  local names, index = support.folder_list(path), 0
  return function()
    index = index + 1
    return names[index]
  end
end

return {}
