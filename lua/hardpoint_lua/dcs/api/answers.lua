-- What the world has answered, kept until it changes. Scripts ask the same few things thousands of times a second.
-- The world can change only while Python runs, and `wire.turn` goes up whenever it has. So no order need say that it
-- changed anything.
local wire = import("wire")

local MOST_ANSWERS = 50000

local answers = {}
--- By question, then by name.
local kept, count = {}, 0
--- The poses of the units that move, which hold only until the next check.
local moving = {}
local checked_in_turn, revision, fine_revision

--- A service's function that changes no unit, zone or flag. What Lua has kept needs no check after it.
function answers.harmless(service, name)
  return function(...)
    return (wire.read("service", service, name, ...))
  end
end

local function drop_outdated()
  local fine = wire.read("service", "_dcs_world", "fine_revision")
  if fine ~= fine_revision or count > MOST_ANSWERS then
    local latest = wire.read("service", "_dcs_world", "revision")
    if latest ~= revision or count > MOST_ANSWERS then
      kept, count = { life = {}, in_air = {}, player_in = {}, live_members = {}, zone = {} }, 0
    end
    kept.pose, kept.flag, revision, fine_revision = {}, {}, latest, fine
  end
  moving, checked_in_turn = next(moving) and {} or moving, wire.turn
end

--- The answer if it is at hand, or else nil.
function answers.known(question, name)
  if checked_in_turn ~= wire.turn then
    drop_outdated()
  end
  return kept[question][name]
end

function answers.is_moving(pose)
  return pose[4] ~= 0 or pose[5] ~= 0 or pose[6] ~= 0
end

local function fetch(question, name)
  local answer = wire.read("service", question == "flag" and "dcs" or "_dcs_world", question, name) or false
  if question == "pose" and answer and answers.is_moving(answer) then
    moving[name] = answer
  else
    kept[question][name], count = answer, count + 1
  end
  return answer
end

--- What the Python function of that name gives, with false for nothing.
---@param question "life"|"in_air"|"player_in"|"live_members"|"zone"|"pose"|"flag"
---@param name string
function answers.ask(question, name)
  if checked_in_turn ~= wire.turn then
    drop_outdated()
  end
  local answer = kept[question][name]
  if answer == nil then
    return question == "pose" and moving[name] or fetch(question, name)
  end
  return answer
end

return answers
