-- Triggers name units and groups by the ids that the mission editor gave them.
local entities = import("api_objects/entities")

local editor_ids = {}

--- The newest, since a script may have respawned it.
function editor_ids.find(list, id)
  for index = #list, 1, -1 do
    if list[index].editor_id == tonumber(id) then
      return list[index]
    end
  end
end

function editor_ids.live_unit(id)
  local unit = editor_ids.find(entities.unit_list, id)
  return unit and entities.live(unit) and unit or nil
end

return editor_ids
