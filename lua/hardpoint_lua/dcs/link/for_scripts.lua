-- Runs among the mission's own scripts, and gives them `hardpoint`. The hook collects what they send.
local MOST_NEWS = 2000
local part, news = { round = ... }, {}

local function add_news(line)
  if #news < MOST_NEWS then news[#news + 1] = line end
end

local offers = include("offers.lua")(add_news, function(text) add_news("!" .. text:gsub("%c", " ")) end, timer.getTime)
hardpoint = offers.api -- luacheck: ignore 111

local function reply(word)
  local text = word .. "\n" .. table.concat(news, "\n")
  news = {}
  return text
end

function part.introduce()
  return ""
end

function part.collect()
  return reply(table.concat(offers.with_names({}), " "))
end

function part.listen(command)
  offers.clear()
  offers.listen(command)
  return ""
end

function part.carry_out(order)
  local worked, result = pcall(offers.carry_out, order)
  return reply(worked and (result or "") or "!" .. tostring(result):gsub("%c", " "))
end

return part
