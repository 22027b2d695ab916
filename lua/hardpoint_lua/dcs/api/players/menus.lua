-- `missionCommands`: the F10 menu, as `ui` entries.
local api = import("api")
local audience = import("api_players/audience")
local ui = api.hp.use("ui")

local commands = {}
local entries = {}
api.globals.missionCommands = commands

local function hide(entry)
  for _, handle in ipairs(entry.handles) do
    handle.cancel()
  end
  entry.handles = {}
end

local function show(entry)
  hide(entry)
  local labels = {}
  for index, name in ipairs(entry.path) do
    labels[index] = name == "" and " " or string.sub(name, 1, 200)
  end
  for index, options in ipairs(audience.of(entry.scope, entry.whose)) do
    entry.handles[index] = ui.menu(labels, entry.press, options)
  end
end

local function path_under(parent, name)
  local path = {}
  for index, label in ipairs(parent or {}) do
    path[index] = tostring(label)
  end
  path[#path + 1] = name ~= nil and tostring(name) or nil
  return path
end

local function remove(scope, whose, parent)
  local path, kept = path_under(parent), {}
  for _, entry in ipairs(entries) do
    local under = entry.scope == scope and entry.whose == tonumber(whose)
    for index = 1, under and #path or 0 do
      under = under and entry.path[index] == path[index]
    end
    if under then
      hide(entry)
    else
      kept[#kept + 1] = entry
    end
  end
  entries = kept
end

local function add(scope, whose, name, parent, f, ...)
  local count, arguments = select("#", ...), { ... }
  local entry = { scope = scope, whose = tonumber(whose), path = path_under(parent, name), handles = {} }
  function entry.press()
    api.attempt(f, unpack(arguments, 1, count))
  end
  entries[#entries + 1] = entry
  show(entry)
  return path_under(parent, name)
end

-- A section exists through the entries in it, so adding one only names it.
local function add_section(_, _, name, parent)
  return path_under(parent, name)
end

for name, f in pairs({ addCommand = add, addSubMenu = add_section, removeItem = remove }) do
  commands[name] = function(...)
    return f("", nil, ...)
  end
  for _, scope in ipairs({ "Coalition", "Group" }) do
    commands[name .. "For" .. scope] = function(...)
      return f(scope, ...)
    end
  end
end

local action = api.globals.trigger.action

local function set_flag(flag, value)
  action.setUserFlag(flag, value or 1)
end

function action.addOtherCommand(name, flag, value)
  add("", nil, name, nil, set_flag, flag, value)
end

function action.removeOtherCommand(name)
  remove("", nil, { tostring(name) })
end

for _, scope in ipairs({ "Coalition", "Group" }) do
  action["addOtherCommandFor" .. scope] = function(whose, name, flag, value)
    add(scope, whose, name, nil, set_flag, flag, value)
  end
  action["removeOtherCommandFor" .. scope] = function(whose, name)
    remove(scope, whose, { tostring(name) })
  end
end

audience.on_change(function()
  for _, entry in ipairs(entries) do
    if entry.scope == "Group" then
      show(entry)
    end
  end
end)

return {}
