-- The mission's persistence calls. The game keeps their data in a saved mission; here it is in the granted folder.
local api = import("api")
local json = import("api_standard/json")
local recorded = import("api_gaps/recorded")
local G, hp, support = api.globals, api.hp, api.hp.use("_dcs_scripts")

local FILE = hp.id .. ".persistence.json"
local names, handlers = {}, {}

local function check(name)
  if type(name) ~= "string" or not string.find(name, "^[%w_ -]+$") then
    api.raise("a name for persistent data has only letters, digits, spaces, _ and -")
  end
end

local function stored()
  local worked, data = G.pcall(json.decode, support.folder_read(FILE) or "{}")
  if not worked or type(data) ~= "table" then
    api.raise(FILE .. " in dcs.folder is damaged (" .. tostring(data) .. "). Mend it, or delete it to start afresh.")
  end
  return data
end

--- A handler that fails keeps its old data, and a write that fails keeps the old file.
local function save()
  if not names[1] or not support.has_folder() or hp.dry then
    return
  end
  local data = stored()
  for _, name in ipairs(names) do
    api.attempt(function()
      data[name] = json.decode(json.encode(handlers[name]()))
    end)
  end
  local draft = FILE .. ".new"
  if not support.folder_write(draft, json.encode(data), false) or support.folder_rename(draft, FILE) then
    hp.warn(FILE .. " was not saved. dcs.folder must be writable, and the data under 16 MiB.")
  end
end

function G.world.getPersistenceData(name)
  check(name)
  return stored()[name]
end

function G.world.setPersistenceHandler(name, handler)
  check(name)
  if type(handler) ~= "function" then
    api.raise("setPersistenceHandler needs a function, not " .. type(handler))
  elseif not support.has_folder() then
    recorded.note("world.setPersistenceHandler (without dcs.folder)")
  end
  names[#names + 1] = not handlers[name] and name or nil
  handlers[name] = handler
end

function G.world.runPersistenceHandlers(store)
  if store == nil then
    return save()
  end
  for _, name in ipairs(names) do
    store(name, handlers[name]())
  end
end

-- Data with no handler is always kept, so there is nothing to ask for.
function G.world.setPersistencePassthrough() end

hp.on("stop", save)

return {}
