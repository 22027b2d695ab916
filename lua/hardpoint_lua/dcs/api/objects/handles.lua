-- The handles by which scripts hold units, groups and the rest, and the record that each stands for.
local api = import("api")
local Unit, StaticObject, SceneryObject = api.globals.Unit, api.globals.StaticObject, api.globals.SceneryObject
local rawget, setmetatable, type = rawget, setmetatable, type

local FIRST_UNIT_ID, LEAST_SCENERY_ID = 16777216, 65536
--- What a handle stands for once its record has been freed.
local FORGOTTEN = { name = "", type = "", kind = "vehicle", side = 0, data = {}, units = {}, ended = true }
FORGOTTEN.group = FORGOTTEN

local by_id, last_id = {}, FIRST_UNIT_ID
local handles = { by_id = by_id }

function handles.register(record, editor_id)
  last_id = last_id + 1
  record.id, record.editor_id, by_id[last_id] = last_id, tonumber(editor_id) or last_id, record
  return record
end

-- Shared by every class, since Lua 5.1 compares only tables that have the same function.
local function equal(a, b)
  return a.id_ == b.id_
end

local function less(a, b)
  return a.id_ < b.id_
end

local function refuse()
  api.raise("an object's handle cannot be written to")
end

--- Make `class` a class of handles: read-only tables that hold only `id_`.
function handles.class(class, name, parent)
  class.className_, class.parentClass_, class.__index = name, parent, class
  class.__eq, class.__lt, class.__newindex = equal, less, refuse
  function class.tonumber(handle)
    return handle.id_
  end
  return setmetatable(class, parent and { __index = parent })
end

function handles.new(record, class)
  return record and setmetatable({ id_ = record.id }, class) or nil
end

function handles.for_unit(unit)
  if not unit then
    return nil
  end
  local class = unit.kind ~= "static" and Unit or unit.is_scenery and SceneryObject or StaticObject
  return setmetatable({ id_ = unit.id }, class)
end

--- By id, never by the table's identity, so that a copied handle works.
function handles.record_of(handle)
  local id = type(handle) == "table" and rawget(handle, "id_")
  return by_id[id]
    or type(id) == "number" and id > FIRST_UNIT_ID and id <= last_id and FORGOTTEN
    or type(id) == "number" and id >= LEAST_SCENERY_ID and id < 2 ^ 32 and id % 1 == 0 and handles.unknown(id)
    or api.raise("this needs an object, as in unit:getName(); it was given a " .. type(handle))
end

return handles
