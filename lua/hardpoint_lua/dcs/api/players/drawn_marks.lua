-- The marks that players draw, as scripts see them: events, `world.getMarkPanels` and `removeMark`.
local api = import("api")
local entities = import("api_objects/entities")
local handles = import("api_objects/handles")
local events = import("api_mission/events")
local mission = import("api_mission/tables")
local recorded = import("api_gaps/recorded")
local G, hp, ui, world = api.globals, api.hp, api.hp.use("ui"), api.hp.use("world")
local E = G.world.event

--- The game numbers players' marks from here, far above those of scripts.
local FIRST_INDEX = 251658240
local by_key, by_index = {}, {}

local function key_of(mark)
  return mark.owner .. "/" .. mark.key
end

local function remember(mark)
  local known = by_key[key_of(mark)] or { index = FIRST_INDEX + mark.id, time = G.timer.getAbsTime() }
  known.mark, known.is_erased = mark, false
  by_key[key_of(mark)], by_index[known.index] = known, known
  return known
end

local function panel_of(known, text)
  local mark, at = known.mark, known.mark.position
  local seat = world.player(mark.author)
  return {
    idx = known.index,
    time = known.time,
    text = text or mark.text,
    author = mark.author,
    pos = { x = at.x, y = at.y, z = at.z },
    coalition = entities.SIDES[mark.side] or -1,
    groupID = -1,
    initiator = seat and handles.for_unit(entities.adopt(seat.name)),
  }
end

for _, mark in ipairs(ui.marks()) do
  if mark.author then
    remember(mark)
  end
end

-- In the game a mark is put down empty, and its text is typed afterwards.
hp.on("mark_added", function(mark)
  if not mark.author then
    return
  end
  local is_new = not by_key[key_of(mark)]
  local known = remember(mark)
  if is_new then
    events.fire(E.S_EVENT_MARK_ADDED, panel_of(known, ""))
  end
  if not is_new or mark.text ~= "" then
    events.fire(E.S_EVENT_MARK_CHANGE, panel_of(known))
  end
end)

-- `ui` tells of an edit as a removal and an addition, so wait to see which this is.
hp.on("mark_removed", function(mark)
  local known = by_key[key_of(mark)]
  if known then
    known.is_erased = true
    hp.after(0, function()
      if known.is_erased and by_index[known.index] then
        by_key[key_of(mark)], by_index[known.index] = nil, nil
        events.fire(E.S_EVENT_MARK_REMOVED, panel_of(known))
      end
    end)
  end
end)

local scripts_panels, remove_scripts_mark = G.world.getMarkPanels, G.trigger.action.removeMark

function G.world.getMarkPanels()
  local panels = scripts_panels()
  for _, known in ipairs((mission.items(by_index))) do
    panels[#panels + 1] = not known.is_erased and panel_of(known) or nil
  end
  return panels
end

function G.trigger.action.removeMark(index)
  local known = by_index[index]
  if not known then
    remove_scripts_mark(index)
  elseif known.is_erased or ui.remove_placed_mark(known.mark.id) then
    known.is_erased = true
  else
    recorded.note("trigger.action.removeMark (of a mark drawn in a live game)")
  end
end

return {}
