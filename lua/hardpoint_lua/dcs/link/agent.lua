-- The hook's agent among the game's units. It is loaded for each mission, and acts only when it is asked.
-- Each part is a function that is given the `link` table, and adds its `commands`, `calls`, `hearers` and `work`.
local json = include("../../bridge/json.lua")

local MOST_NEWS = 60000 -- more than the client will queue, so that a loss always makes the link begin again
local MOST_FAILURES = 10

-- A new mission keeps this state's globals and event handlers.
local earlier = HardpointLink
local agent = { round = ..., marks_drawn = earlier and earlier.marks_drawn or 0 }
local link = { json = json, agent = agent, try = include("try.lua"), commands = {}, calls = {}, hearers = {} }
link.work, link.on_erase, link.on_clear, link.on_frame = {}, {}, {}, {}

local news, moves, failures = nil, {}, {} -- there is no news while no host listens

local function tell_moves()
  if not (news and moves[1]) then return end
  news[#news + 1], moves = '{"is":"moves","rows":[' .. table.concat(moves, ",") .. "]}", {}
end

-- A fact is a table, or JSON. Tables are written later, where the hook counts the time, and not in an event's handler.
function link.tell(fact)
  tell_moves()
  if news and #news < MOST_NEWS then news[#news + 1] = fact end
end

function link.tell_move(row)
  moves[#moves + 1] = row
end

function link.warn(what, problem)
  local text = ("%s failed: %s"):format(what, tostring(problem):sub(1, 500))
  if not failures[text] and #failures < MOST_FAILURES then
    failures[#failures + 1], failures[text] = text, true
    link.tell({ is = "problem", text = text })
  end
end

local namesakes = {} -- for a name that several players have typed, the hook's name for the one in each slot

function agent.namesakes(slots)
  namesakes = slots
  return ""
end

function link.player_in(unit)
  local typed = unit:getPlayerName()
  if namesakes[typed] then return namesakes[typed][tostring(unit:getID())] end
  return typed and json.name(typed)
end

link.census = include("census.lua")(link)
for _, part in ipairs({
  include("combat.lua"), include("flags.lua"), include("player_marks.lua"), include("drawings.lua"),
  include("menus.lua"), include("ground.lua"), include("orders.lua"), include("declared_events.lua"),
}) do
  part(link)
end

local hearers = {}
for name, hearer in pairs(link.hearers) do hearers[world.event["S_EVENT_" .. name] or name] = hearer end
agent.handler = {
  onEvent = function(_, event)
    if news and hearers[event.id] then pcall(hearers[event.id], event) end
  end,
}
if earlier then world.removeEventHandler(earlier.handler) end
world.addEventHandler(agent.handler)

local function reply(word)
  tell_moves()
  if not (news and news[1]) then return word end
  local lines = { word }
  for _, fact in ipairs(news) do lines[#lines + 1] = type(fact) == "string" and fact or link.try(json.encode, fact) end
  news = {}
  return table.concat(lines, "\n")
end

function agent.introduce()
  local accepts = {}
  for call in pairs(link.calls) do accepts[#accepts + 1] = call end
  table.sort(accepts)
  return json.encode({ map = env.mission and env.mission.theatre or "", accepts = accepts })
end

function agent.clear(forget)
  for _, erase in ipairs(link.on_erase) do erase() end
  if not forget then return "" end
  news, moves, failures = nil, {}, {}
  for _, clear in ipairs(link.on_clear) do clear() end
  return ""
end

function agent.obey(command)
  if command["do"] == "begin" and not command.known then news = agent.clear(true) and {} end
  local handler = link.commands[command["do"]]
  if not handler then return "" end
  local worked, result = pcall(handler, command)
  return reply(worked and (result or "") or "!" .. tostring(result):gsub("%c", " "))
end

function agent.refresh()
  link.census.refresh()
  return ""
end

local looked_at
function agent.watch(may_sweep)
  if timer.getTime() ~= looked_at then
    looked_at = timer.getTime()
    for _, look in ipairs(link.on_frame) do look() end
  end
  return reply(may_sweep and link.census.step() and "busy" or "")
end

-- One step of what is too slow to do at once. The parts take turns.
local turn = 0
function agent.work()
  for _ = 1, #link.work do
    turn = turn % #link.work + 1
    local worked, was_busy = pcall(link.work[turn])
    if not worked then link.warn("A drawing", was_busy) end
    if was_busy then return reply("busy") end
  end
  return ""
end

return agent
