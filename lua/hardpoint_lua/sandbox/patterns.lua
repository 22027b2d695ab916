-- The mod's find, match, gmatch and gsub. No hook fires inside C, so C gets only work that is sure to be short.
local cost = import("pattern_cost")
local guard = import("guard")
local pattern_items = import("pattern_items")
local to_integer = import("arguments").to_integer
local find, match, gmatch, gsub, sub = string.find, string.match, string.gmatch, string.gsub, string.sub
local type, tick, min = type, guard.tick, math.min

local MAX_PATTERN_BYTES, MAX_CACHED_BYTES = 2000, 4000
local UNWATCHED_STEPS = 2e4 -- so few that the hook comes round soon enough
local C_STEPS = 4e6
-- Work in proportion to the subject may take longer: Lua would be slower still at the same honest job.
local LINEAR_BYTES, LINEAR_STEPS_PER_BYTE, LINEAR_STEPS = 2 * 2 ^ 20, 50, 5e7
local SHORT_TEXT = 64
local SPECIAL = _VERSION == "Lua 5.1" and "^%Z-[%^$*+?.([%%-]" or "[%^$*+?.([%%-]"

local patterns = {}

-- By pattern: its items, and the longest subject that needs no thought. gmatch reads ^ in its own way.
local known, unwatched, known_to_gmatch, unwatched_in_gmatch, cached_bytes = {}, {}, {}, {}, 0

local function items_of(pattern, for_gmatch)
  local items = (for_gmatch and known_to_gmatch or known)[pattern]
  if items then
    return items
  elseif #pattern > MAX_PATTERN_BYTES then
    guard.raise("the pattern is longer than " .. MAX_PATTERN_BYTES .. " bytes; shorten it, or use a plain find")
  elseif cached_bytes > MAX_CACHED_BYTES then
    known, unwatched, known_to_gmatch, unwatched_in_gmatch, cached_bytes = {}, {}, {}, {}, 0
  end
  items = pattern_items.read(pattern, not for_gmatch)
  cost.prepare(items)
  local length = 4096
  while length >= 1 and cost.steps(items, length) > UNWATCHED_STEPS do
    length = length / 2
  end
  local cache, lengths = for_gmatch and known_to_gmatch or known, for_gmatch and unwatched_in_gmatch or unwatched
  cache[pattern], lengths[pattern], cached_bytes = items, length >= 1 and length or nil, cached_bytes + #pattern
  return items
end

local function suits_c(items, subject, from, other_steps)
  local length = #subject - from + 1
  local steps = cost.steps(items, length) + other_steps
  if steps <= UNWATCHED_STEPS then
    return true
  end
  tick()
  local linear = length > LINEAR_BYTES and 0 or min(LINEAR_STEPS_PER_BYTE * length, LINEAR_STEPS)
  local allowed = math.max(linear, C_STEPS)
  return steps <= allowed or cost.steps(items, length, subject) + other_steps <= allowed
end

local function as_text(value)
  return type(value) == "string" and value or type(value) == "number" and value .. "" or nil
end

--- A plain search can compare the whole needle at every position, so a large one goes window by window.
local function find_plain(subject, needle, from)
  local widest = math.ceil(C_STEPS / 2 / (1 + #needle / 64))
  if #subject - from < widest then
    guard.spend(#subject - from)
    return find(subject, needle, from, true)
  end
  local width = min(256, widest)
  while from + #needle - 1 <= #subject do
    tick()
    local first, last = find(sub(subject, from, from + width + #needle - 2), needle, 1, true)
    if first then
      return from + first - 1, from + last - 1
    end
    from, width = from + width, min(2 * width, widest)
  end
  return nil
end

-- Below, C raises the error for any bad argument, and works out where a search starts.

function patterns.find(...)
  local subject, pattern, init, plain = ...
  if type(subject) == "string" then
    if plain and #subject <= 2000 or #subject <= (unwatched[pattern] or -1) then
      return find(...)
    end
  end
  subject, pattern = as_text(subject), as_text(pattern)
  local from = subject and pattern and find(subject, "", init, true)
  if not from then
    return find(...)
  end
  guard.spend(#pattern)
  if plain or not find(pattern, SPECIAL) then
    return find_plain(subject, pattern, from)
  elseif suits_c(items_of(pattern), subject, from, 0) then
    return find(...)
  end
  return import("pattern_matcher").find(subject, items_of(pattern), from)
end

function patterns.match(...)
  local subject, pattern, init = ...
  if type(subject) == "string" and #subject <= (unwatched[pattern] or -1) then
    return match(...)
  end
  subject, pattern = as_text(subject), as_text(pattern)
  local from = subject and pattern and match(subject, "()", init)
  if not from or suits_c(items_of(pattern), subject, from, 0) then
    return match(...)
  end
  return import("pattern_matcher").match(subject, items_of(pattern), from)
end

local function unless_finished(...)
  if ... then
    return ...
  end
  tick() -- each call after the last match repeats the search that failed
end

function patterns.gmatch(...)
  local subject, pattern, init = ...
  if type(subject) == "string" and #subject <= (unwatched_in_gmatch[pattern] or -1) then
    return gmatch(...)
  end
  subject, pattern = as_text(subject), as_text(pattern)
  local from = subject and pattern and gmatch(subject, "()", init)()
  if not from then
    return gmatch(...)
  end
  local items = items_of(pattern, true)
  if not suits_c(items, subject, from, 0) then
    return import("pattern_matcher").gmatch(subject, items, from)
  end
  local next_match = gmatch(...)
  if items.captures <= 1 then
    return function()
      local found = next_match()
      if found then
        return found
      end
      tick()
    end
  end
  return function()
    return unless_finished(next_match())
  end
end

function patterns.gsub(...)
  local subject, pattern, replacement, most = ...
  if type(subject) == "string" and #subject <= (unwatched[pattern] or -1) then
    if type(replacement) ~= "string" or #replacement <= SHORT_TEXT then
      return gsub(...)
    end
  end
  subject, pattern = as_text(subject), as_text(pattern)
  if not subject or not pattern then
    return gsub(...)
  end
  local items, template = items_of(pattern), as_text(replacement)
  if suits_c(items, subject, 1, template and #template / 8 * (items.anchored and 1 or #subject + 1) or 0) then
    return gsub(...)
  end
  gsub("", "x", select(3, ...))
  return import("pattern_matcher").gsub(subject, items, template or replacement, to_integer(most) or #subject + 1)
end

return patterns
