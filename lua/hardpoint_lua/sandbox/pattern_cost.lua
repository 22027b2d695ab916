-- An upper bound on the steps that C's matcher takes, from the pattern's shape and, if need be, the subject.
local guard = import("guard")
local outside = import("pattern_items").outside
local byte, char, find, max = string.byte, string.char, string.find, math.max

local STRIDE, MAX_TAIL, MAX_SCAN_STEPS = 16, 2000, 4e6
local IS_CAPTURE = { open = true, close = true, position = true }

local cost = {}

local function weight(item)
  return 1 + #(item.class or "") / 16
end

--- Decide how often a repeat can make the matcher try what follows it.
---@param follower? hardpoint.PatternItem the next item other than a capture
local function classify(item, follower)
  if not follower or follower.rest_matches then
    return "never"
  elseif follower.kind == "end" then
    return "briefly"
  elseif follower.kind ~= "class" or (follower.repeats and follower.repeats ~= "+") then
    return "always"
  end
  local others = outside(item.class)
  local neither = outside(follower.class, others)
  if neither == "" and follower.retries == "never" then
    return "in the tail" -- as in "(.-),", which fails only after the last comma
  end
  -- In "%w+=", no byte that the repeat gives back can get past the "=".
  return #others - #neither == 256 - #outside(follower.class) and "briefly" or "always"
end

--- Note on each item what the estimate needs to know of the items after it.
---@param items hardpoint.Pattern
function cost.prepare(items)
  local follower, matches, matches_at_end = nil, true, true
  for index = #items, 1, -1 do
    local item = items[index]
    if not IS_CAPTURE[item.kind] then
      local optional = item.repeats and item.repeats ~= "+"
      item.follower, item.gap = follower, follower and follower.index - index
      item.retries = item.repeats and classify(item, follower) or matches and "never" or nil
      matches_at_end = matches_at_end and (optional or item.kind == "end")
      matches = optional and (matches or matches_at_end and item.class == "." and item.repeats ~= "?")
      item.index, item.rest_matches, follower = index, matches, item
    end
  end
  items.leader = not items.anchored and follower
end

--- From evenly spaced samples: a bound on the longest run of a class, the sum of the runs ahead of all
--- positions, and what the samples may have missed for each position. Nothing, if measuring would not help.
local function measure_runs(subject, item)
  local pattern, longest, total, run_end = "^" .. item.class .. "*", 0, 0, 0
  if item.class == "." or #subject * weight(item) > MAX_SCAN_STEPS then
    return nil
  end
  guard.tick()
  for at = STRIDE, #subject, STRIDE do
    if at > run_end then
      local _
      _, run_end = find(subject, pattern, at)
      longest = run_end - at >= longest and run_end - at + 1 or longest
    end
    total = total + run_end - at + 1
  end
  return { longest + STRIDE, total * STRIDE, STRIDE / 2 }
end

local function measure_tail(subject, item)
  local others, length = outside(item.follower.class), 0
  while length < #subject and find(others, char(byte(subject, #subject - length)), 1, true) do
    length = length + 1
    if length > MAX_TAIL then
      return nil
    end
  end
  return { length + 1, length * length, 1 }
end

-- A loop over one subject must not measure it at each call. Weak, so that the subject is not kept alive.
local recent = setmetatable({}, { __mode = "v" })

local function run_length(subject, length, item, leads)
  local measured = recent[subject] or {}
  recent[subject] = measured
  if measured[item] == nil then
    measured[item] = (item.retries == "in the tail" and measure_tail or measure_runs)(subject, item) or false
  end
  local runs = measured[item]
  -- The leading item is tried once at every position, so its mean counts and one long word does not.
  return runs and math.min(length, leads and runs[2] / (length + 1) + runs[3] or runs[1])
end

--- The most steps that all the matches in `length` bytes can take.
---@param items hardpoint.Pattern
---@param length integer
---@param subject? string for a closer bound, at the price of a look at it
---@return number
function cost.steps(items, length, subject)
  -- Bytes that end up in a match are passed only once, so they are counted apart from the attempts.
  local attempt, per_matched_byte = 1.0, 0
  for index = #items, 1, -1 do
    local item = items[index]
    local step, retries = weight(item), item.retries
    if item.kind == "balance" or item.kind == "reference" then
      attempt = attempt + length
    elseif item.repeats == "?" then
      attempt = retries == "never" and attempt or 2 * attempt
    elseif item.repeats and retries == "never" then
      per_matched_byte = max(per_matched_byte, step)
    elseif item.repeats then
      local run = subject and run_length(subject, length, item, item == items.leader) or length
      local retry = step + (retries == "always" and attempt or item.gap - 1 + weight(item.follower))
      attempt = attempt + run * retry
      per_matched_byte = max(per_matched_byte, retries == "in the tail" and retry or 0)
    end
    attempt = attempt + step
  end
  return attempt * (items.anchored and 1 or length + 1) + per_matched_byte * length
end

return cost
