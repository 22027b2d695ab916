-- Map marks and drawings, as `ui` marks. A colour becomes the nearest of `ui`'s.
local api = import("api")
local audience = import("api_players/audience")
local events = import("api_mission/events")
local stricter = import("api_gaps/stricter")
local G, ui = api.globals, api.hp.use("ui")
local action, E = G.trigger.action, G.world.event

local COLOURS = {
  { "red", 1, 0, 0 }, { "blue", 0, 0, 1 }, { "green", 0, 1, 0 }, { "yellow", 1, 1, 0 },
  { "orange", 1, 0.5, 0 }, { "white", 1, 1, 1 }, { "grey", 0.5, 0.5, 0.5 }, { "black", 0, 0, 0 },
}
local marks = {}
local MOST_USED_IDS = 20000
local used_ids, used_count = {}, 0

local function nearest_colour(rgb)
  local best, least = "yellow", math.huge
  for _, each in ipairs(type(rgb) == "table" and rgb[3] and COLOURS or {}) do
    local distance = (each[2] - rgb[1]) ^ 2 + (each[3] - rgb[2]) ^ 2 + (each[4] - rgb[3]) ^ 2
    if distance < least then
      best, least = each[1], distance
    end
  end
  return best
end

local function erase(id)
  for index = 1, marks[id] and marks[id].copies or 0 do
    ui.unmark(id .. "/" .. index)
  end
end

local function shapes_of(mark)
  local offsets, origin = {}, mark.points[1]
  for index = 1, math.min(#mark.points, 100) do
    offsets[index] = { x = mark.points[index].x - origin.x, z = mark.points[index].z - origin.z }
  end
  if mark.radius then
    return { { shape = "circle", radius = math.max(mark.radius, 0.1) } }
  end
  return offsets[2] and { { shape = offsets[3] and "polygon" or "line", points = offsets } } or {}
end

local function draw(id, mark)
  local audiences, origin = audience.of(mark.scope, mark.whose), mark.points[1]
  if id == nil or type(origin) ~= "table" or not origin.z then
    api.raise("a mark needs an id, and a point with x, y and z")
  end
  erase(id)
  marks[id], mark.copies = mark, #audiences
  for index, options in ipairs(audiences) do
    options.position, options.text = { x = origin.x, z = origin.z }, string.sub(tostring(mark.text or ""), 1, 2500)
    options.color, options.shapes = nearest_colour(mark.colour), shapes_of(mark)
    ui.mark(id .. "/" .. index, options)
  end
end

local function create(id, mark)
  draw(id, mark)
  if used_ids[id] then
    stricter.warn("mark id", "a mark with an id that was used before is ignored, even after removeMark. Use a new id.")
  elseif used_count < MOST_USED_IDS then
    used_ids[id], used_count = true, used_count + 1
  end
end

local function panel_of(id, mark)
  local side, group = mark.scope == "Coalition" and mark.whose or -1, mark.scope == "Group" and mark.whose or -1
  return { idx = id, text = mark.text, pos = mark.points[1], coalition = side, groupID = group, time = mark.time }
end

local function announce(event, id, mark)
  api.hp.after(0, function()
    events.fire(event, panel_of(id, mark))
  end)
end

for name, scope in pairs({ All = "", Coalition = "Coalition", Group = "Group" }) do
  action["markTo" .. name] = function(id, text, point, whose)
    local time = G.timer.getAbsTime()
    create(id, { scope = scope, whose = whose, text = text, points = { point }, panel = true, time = time })
    announce(E.S_EVENT_MARK_ADDED, id, marks[id])
  end
end

function action.removeMark(id)
  erase(id)
  if marks[id] and marks[id].panel then
    announce(E.S_EVENT_MARK_REMOVED, id, marks[id])
  end
  marks[id or ""] = nil
end

function G.world.getMarkPanels()
  local panels = {}
  for _, id in ipairs(select(2, import("api_mission/tables").items(marks))) do
    panels[#panels + 1] = marks[id].panel and panel_of(id, marks[id]) or nil
  end
  return panels
end

audience.on_change(function()
  for _, id in ipairs(select(2, import("api_mission/tables").items(marks))) do
    if marks[id].scope == "Group" then
      draw(id, marks[id])
    end
  end
end)

local LINE, CIRCLE, RECTANGLE, ARROW, TEXT, QUAD, CRASHING = 1, 2, 3, 4, 5, 6, 8

local function markup(shape, side, id, ...)
  local given, points = { ... }, {}
  while type(given[#points + 1]) == "table" and given[#points + 1].x do
    points[#points + 1] = given[#points + 1]
  end
  local mark = { scope = "Coalition", whose = side, points = points, colour = given[#points + 1] }
  if shape == CIRCLE then
    mark.radius, mark.colour = given[2], given[3]
  elseif shape == RECTANGLE and not points[3] then
    local a, b = points[1], points[2]
    mark.points = { a, { x = a.x, z = b.z }, b, { x = b.x, z = a.z } }
  elseif shape == TEXT then
    mark.text = given[6]
  end
  create(id, mark)
end

function action.markupToAll(shape, side, id, ...)
  local _, second, third = ...
  if shape == CIRCLE and type(second) == "number" then
    stricter.warn("shape 2", "markupToAll raises an error for shape 2 with a radius. Use circleToAll.")
  elseif shape == RECTANGLE and not (type(third) == "table" and third.x) then
    stricter.warn("shape 3", "markupToAll's shape 3 goes through its points, and makes no rectangle. Use rectToAll.")
  elseif shape == CRASHING then
    stricter.warn("shape 8", "markupToAll with shape 8 crashes the server. Use shape 7.")
  end
  markup(shape, side, id, ...)
end

for name, shape in pairs({ line = LINE, circle = CIRCLE, rect = RECTANGLE, arrow = ARROW, text = TEXT, quad = QUAD }) do
  action[name .. "ToAll"] = function(...)
    markup(shape, ...)
  end
end

for name, key in pairs({ Text = "text", Color = "colour", Radius = "radius", PositionStart = 1, PositionEnd = 2 }) do
  action["setMarkup" .. name] = function(id, value)
    if marks[id] then
      (type(key) == "number" and marks[id].points or marks[id])[key] = value
      draw(id, marks[id])
    end
  end
end

return {}
