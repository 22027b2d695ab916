-- What a table cannot say for itself: that it came as a list, and which of its values were null.
-- With these notes, JSON that passes through Lua keeps its shape.
local next, rawget, type = next, rawget, type

local shapes = {
  --- The tables that came as lists.
  lists = setmetatable({}, { __mode = "k" }),
  --- For a table that came with nulls, the set of their keys.
  nulls = setmetatable({}, { __mode = "k" }),
}
local lists, all_nulls = shapes.lists, shapes.nulls

--- Nil if the mod has made a map of it.
local function length_with_nulls(value, nulls)
  local size, last, holes = 0, 0, 0
  for key in next, value do
    if type(key) ~= "number" or key < 1 or key % 1 ~= 0 then
      return nil
    end
    size, last = size + 1, key > last and key or last
  end
  for _ in next, nulls do
    holes = holes + 1
  end
  if last > 2 * (size + holes) then -- table.remove may have shifted it, but not this far
    return nil
  end
  while nulls[last + 1] do
    last = last + 1
  end
  return last
end

--- The contents of a table that came with nulls: a list's items, or a map's keys and values in turn.
---@param value table
---@return table parts with nil for each null
---@return integer count
---@return boolean is_list
function shapes.with_nulls(value)
  local nulls, parts, count = all_nulls[value], {}, 0
  local length = lists[value] and length_with_nulls(value, nulls)
  if length then
    for index = 1, length do
      parts[index] = rawget(value, index)
    end
    return parts, length, true
  end
  for key, item in next, value do
    parts[count + 1], parts[count + 2], count = key, item, count + 2
  end
  for key in next, nulls do
    if rawget(value, key) == nil and not lists[value] then
      parts[count + 1], count = key, count + 2
    end
  end
  return parts, count, false
end

return shapes
