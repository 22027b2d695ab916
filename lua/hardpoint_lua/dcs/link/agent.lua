-- The hook's agent among the game's units. It is loaded for each mission, and acts only when it is asked.
local fields = include("fields.lua")

local MOST_NEWS, NEWS_AT_ONCE, MARKS_AT_ONCE, MOST_SAMPLE_STEPS = 5000, 40, 4, 50

-- A new mission keeps this state's globals and event handlers.
local earlier = HardpointLink
local agent = { round = ..., theatre = env.mission and env.mission.theatre or "" }
agent.marks_drawn = earlier and earlier.marks_drawn or 0

local news, first, last = {}, 1, 0
local untold_marks, looked_at = {}, nil
local function tell(line)
  if last - first <= MOST_NEWS then
    last = last + 1
    news[last] = last - first > MOST_NEWS and "overflow\n" or line
  end
end

local new_census = include("census.lua")
local census = new_census(fields, tell)
local shots = include("shots.lua")(fields, tell)
local flags = include("flags.lua")(fields, tell)
local drawings = include("drawings.lua")(fields, tell, agent)

-- Scripts' lines and shapes are marks too, with no text. A mark for one group may not say whose that is.
-- A mark has no initiator while its author is away.
local function tell_mark(mark)
  local shape = not mark.initiator and (mark.author or "") == "" and (mark.text or "") == ""
  local private = (mark.groupID or -1) > -1 and mark.coalition ~= 1 and mark.coalition ~= 2
  if not (shape or private or drawings.is_ours(mark.idx)) then
    local known, author = pcall(function()
      return mark.initiator:getPlayerName()
    end)
    author = (mark.author or "") ~= "" and mark.author or known and author or ""
    local text = (mark.text or ""):sub(1, 2000)
    tell(fields.join("marked", mark.idx, mark.coalition or -1, author, mark.pos.x, mark.pos.z, text))
  end
end

local function unmarked(mark)
  untold_marks["gone " .. mark.idx] = untold_marks[1] and true
  if not drawings.is_ours(mark.idx) then
    tell(fields.join("unmarked", mark.idx))
  end
end

local function about(field, hearer)
  return function(event)
    hearer(event[field])
  end
end

-- Hits and shots leave the rest of the room to deaths.
local happenings = include("happenings.lua")(census, shots, function()
  return last - first < MOST_NEWS / 5
end)

local hearers, died = {}, about("initiator", census.died)
for name, hearer in pairs({
  BIRTH = about("initiator", census.born), HIT = happenings.HIT, KILL = happenings.KILL,
  SHOT = happenings.SHOT, TAKEOFF = happenings.TAKEOFF, LAND = happenings.LAND,
  DEAD = died, CRASH = died, UNIT_LOST = died,
  MARK_ADDED = tell_mark, MARK_CHANGE = tell_mark, MARK_REMOVED = unmarked,
}) do
  hearers[world.event["S_EVENT_" .. name] or name] = hearer
end

agent.handler = {
  onEvent = function(_, event)
    if hearers[event.id] then
      pcall(hearers[event.id], event)
    end
  end,
}
if earlier then
  world.removeEventHandler(earlier.handler)
end
world.addEventHandler(agent.handler)

-- The first character says whether there is more to do at once.
local function take_news(busy)
  census.tell_deaths()
  if timer.getTime() ~= looked_at then -- once a frame
    looked_at = timer.getTime()
    shots.step()
    flags.step()
  end
  local upto = math.min(last, first + NEWS_AT_ONCE - 1)
  local text = table.concat(news, "", first, upto)
  for index = first, upto do
    news[index] = nil
  end
  first = upto + 1
  if first > last then
    first, last = 1, 0
  end
  return ((busy or last > 0) and ">" or ".") .. text
end

function agent.watch(_, wanted)
  news, first, last = {}, 1, 0
  census.start_over(wanted == "full")
  shots.start_over()
  flags.start_over()
  untold_marks = world.getMarkPanels and world.getMarkPanels() or {}
  return ""
end

function agent.refresh()
  census.refresh()
  return ""
end

function agent.listen()
  return take_news(false)
end

local function tell_untold_marks()
  for _ = 1, MARKS_AT_ONCE do
    local mark = table.remove(untold_marks)
    if mark and not untold_marks["gone " .. mark.idx] then
      pcall(tell_mark, mark)
    end
  end
  return true
end

function agent.sweep()
  return take_news(last > 0 or untold_marks[1] and tell_untold_marks() or census.step())
end

local orders = include("orders.lua")

function agent.finish_orders()
  return orders.finish(function(...)
    tell(fields.join(...))
  end)
end

function agent.order(_, line)
  local parts = fields.split(line)
  if parts[1] == "set_flag" then
    flags.was_ordered(parts[2])
  end
  return orders.carry_out(parts)
end

function agent.forget(owner)
  return drawings.forget(owner) and "done" or ""
end

local commands = drawings.commands

function commands.follow(_, flag, known)
  flags.watch(flag, known)
end

function commands.heights(_, tag, x, z, step, count)
  local heights, point = {}, { x = tonumber(x) }
  z, step = tonumber(z), tonumber(step)
  for index = 1, math.min(tonumber(count), 100) do
    point.y = z + (index - 1) * step
    heights[index] = string.format("%d", land.getHeight(point) * 10 + 0.5) -- decimetres are quickest to write
  end
  return "heights\t" .. fields.escape(tag) .. "\t" .. table.concat(heights, " ") .. "\n"
end

-- The start of a census of its own, for the doctor.
function commands.sample()
  local lines = {}
  local trial = new_census(fields, function(line)
    lines[#lines + 1] = line
  end)
  for _ = 1, MOST_SAMPLE_STEPS do
    if lines[1] or not trial.step() then
      break
    end
  end
  return table.concat(lines)
end

function agent.command(owner, line)
  local parts = fields.split(line)
  local command = commands[parts[1]]
  if not command then
    return fields.join("failed", parts[1]:sub(1, 40), "there is no such command")
  end
  local worked, answer = pcall(command, owner, unpack(parts, 2, math.min(#parts, 32)))
  return not worked and fields.join("failed", parts[1], answer) or answer or ""
end

return agent
