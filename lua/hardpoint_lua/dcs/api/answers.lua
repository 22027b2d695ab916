-- What the world has answered, kept until it changes. Scripts ask the same few things thousands of times a second.
-- The world can change only while Python runs, and `wire.turn` goes up whenever it has. So no order need say that it
-- changed anything. This is the front of `_dcs_world`, and dcs/scripting/kept_answers.py is the other side.
local wire = import("wire")
local read = wire.read

local MOST_ANSWERS, MANY_POSES = 50000, 32

local answers = { functions = {} }
--- By question, then by name.
local kept, count
--- The poses of the units that move, which hold only until the next check.
local moving, poses_fetched = {}, 0
local checked_in_turn, revision, fine_revision

function answers.forget()
  kept = { life = {}, in_air = {}, player_in = {}, live_members = {}, zone = {}, pose = {}, flag = {}, progress = {} }
  count = 0
end

--- A service's function that changes no unit, zone or flag. What Lua has kept needs no check after it.
function answers.harmless(service, name)
  return function(...)
    return (read("service", service, name, ...))
  end
end

local function drop_outdated()
  local fine = read("front", "_dcs_world", "fine_revision")
  if fine ~= fine_revision or count > MOST_ANSWERS then
    local latest = read("front", "_dcs_world", "revision")
    if latest ~= revision or count > MOST_ANSWERS then
      answers.forget()
    end
    kept.pose, kept.flag, kept.progress, revision, fine_revision = {}, {}, {}, latest, fine
  end
  moving, poses_fetched, checked_in_turn = poses_fetched > 0 and {} or moving, 0, wire.turn
end

--- The answer if it is at hand, or else nil.
function answers.known(question, name)
  if checked_in_turn ~= wire.turn then
    drop_outdated()
  end
  return kept[question][name]
end

--- Whether this pose is not at hand, in a turn that has already fetched many. The world's front then reads it faster.
function answers.is_one_of_many_poses(name)
  return answers.known("pose", name) == nil and poses_fetched >= MANY_POSES and not moving[name]
end

local function fetch(question, name)
  local answer = question == "flag" and read("service", "dcs", "flag", name)
    or read("front", "_dcs_world", question, name)
    or false
  local pose = question == "pose" and answer
  poses_fetched = poses_fetched + (pose and 1 or 0)
  if pose and (pose[4] ~= 0 or pose[5] ~= 0 or pose[6] ~= 0) then
    moving[name] = pose
  else
    kept[question][name], count = answer, count + 1
  end
  return answer
end

--- What the Python function of that name gives, with false for nothing.
---@param question "in_air"|"player_in"|"live_members"|"zone"|"pose"|"flag"|"progress"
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

--- Likewise for `life`, with which nearly every function of the API begins.
function answers.life(name)
  if checked_in_turn ~= wire.turn then
    drop_outdated()
  end
  return kept.life[name] or fetch("life", name)
end

answers.forget()

return answers
