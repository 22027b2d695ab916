-- A pattern matcher in Lua, with the results and errors of C's. It is slower, but the hook can stop it.
local guard = import("guard")
local pattern_items = import("pattern_items")
local byte, find, sub, concat = string.byte, string.find, string.sub, table.concat
local raise, unpack = guard.raise, table.unpack or unpack

local OLD = _VERSION == "Lua 5.1"
local MAX_DEPTH = OLD and math.huge or 200
local POSITION = -1

local matcher = {}

local members_of = setmetatable({}, {
  __mode = "v",
  __index = function(known, class)
    local members, others = {}, pattern_items.outside(class)
    for code = 0, 255 do
      members[code] = true
    end
    for index = 1, #others do
      members[byte(others, index)] = false
    end
    known[class] = members
    return members
  end,
})

local function after_balanced(subject, at, item)
  if byte(subject, at) ~= item.opener then
    return nil
  end
  local open = 1
  for index = at + 1, #subject do
    local code = byte(subject, index)
    open = code == item.closer and open - 1 or code == item.opener and open + 1 or open
    if open == 0 then
      return index + 1
    end
  end
end

local function after_copy(subject, at, start, length)
  if length == POSITION or at + length - 1 > #subject then
    return nil
  end
  guard.spend(length)
  return sub(subject, at, at + length - 1) == sub(subject, start, start + length - 1) and at + length or nil
end

--- Where the match ends (one past its last byte), if the items from `index` on match at `at`.
--- `depth` grows wherever C would recurse, because Lua 5.4 limits that.
local function advance(search, index, at, depth)
  if depth > MAX_DEPTH then
    raise("pattern too complex")
  end
  local subject, items = search.subject, search.items
  while at and items[index] do
    local item = items[index]
    local kind = item.kind
    index = index + 1
    if kind == "class" then
      local members, repeats = members_of[item.class], item.repeats
      if not members[byte(subject, at) or -1] then
        at = repeats and repeats ~= "+" and at
      elseif not repeats then
        at = at + 1
      elseif repeats == "?" then
        local finish = advance(search, index, at + 1, depth + 1)
        if finish then
          return finish
        end
      elseif repeats == "-" then
        local finish = advance(search, index, at, depth + 1)
        while not finish and members[byte(subject, at) or -1] do
          at = at + 1
          finish = advance(search, index, at, depth + 1)
        end
        return finish
      else
        local furthest = at + 1
        while members[byte(subject, furthest) or -1] do
          furthest = furthest + 1
        end
        for rest = furthest, repeats == "+" and at + 1 or at, -1 do
          local finish = advance(search, index, rest, depth + 1)
          if finish then
            return finish
          end
        end
        return nil
      end
    elseif kind == "open" or kind == "position" or kind == "close" then
      -- A pattern has no alternatives, so every match writes every capture and none needs undoing.
      if kind == "close" then
        search.lengths[item.capture] = at - search.starts[item.capture]
      else
        search.starts[item.capture], search.lengths[item.capture] = at, POSITION
      end
      depth = depth + 1
      if depth > MAX_DEPTH then
        raise("pattern too complex")
      end
    elseif kind == "end" then
      at = at > #subject and at
    elseif kind == "frontier" then
      local members = members_of[item.class]
      at = not members[at > 1 and byte(subject, at - 1) or 0] and members[byte(subject, at) or 0] and at
    elseif kind == "balance" then
      at = after_balanced(subject, at, item)
    elseif kind == "reference" then
      at = after_copy(subject, at, search.starts[item.capture], search.lengths[item.capture])
    else
      raise(item.message)
    end
  end
  return at
end

local function new_search(subject, items)
  return { subject = subject, items = items, starts = {}, lengths = {} }
end

--- The first match from `from` on. Lua 5.4 passes over one that ends where the one before did.
local function next_match(search, from, last_finish)
  for start = from, search.items.anchored and from or #search.subject + 1 do
    local finish = advance(search, 1, start, 1)
    if finish and (OLD or finish ~= last_finish) then
      return start, finish
    end
  end
end

local function resume_at(start, finish)
  return OLD and start == finish and finish + 1 or finish
end

local function capture(search, number, start, finish)
  if search.items.captures == 0 then
    return sub(search.subject, start, finish - 1)
  elseif search.items.unfinished[number] then
    raise("unfinished capture")
  end
  local first, length = search.starts[number], search.lengths[number]
  return length == POSITION and first or sub(search.subject, first, first + length - 1)
end

local function captures(search, start, finish)
  local values = {}
  for number = 1, math.max(1, search.items.captures) do
    values[number] = capture(search, number, start, finish)
  end
  return unpack(values)
end

---@param subject string
---@param items hardpoint.Pattern
---@param from integer from 1 to one past the subject's end
function matcher.find(subject, items, from)
  local search = new_search(subject, items)
  local start, finish = next_match(search, from)
  if not start then
    return nil
  elseif items.captures == 0 then
    return start, finish - 1
  end
  return start, finish - 1, captures(search, start, finish)
end

---@param subject string
---@param items hardpoint.Pattern
---@param from integer from 1 to one past the subject's end
function matcher.match(subject, items, from)
  local search = new_search(subject, items)
  local start, finish = next_match(search, from)
  if not start then
    return nil
  end
  return captures(search, start, finish)
end

---@param subject string
---@param items hardpoint.Pattern
---@param from integer
---@return function
function matcher.gmatch(subject, items, from)
  local search, last_finish = new_search(subject, items), nil
  return function()
    local start, finish = next_match(search, from, last_finish)
    if start then
      from, last_finish = resume_at(start, finish), finish
      return captures(search, start, finish)
    end
  end
end

local function expand_escape(search, escaped, start, finish)
  local number = find(escaped, "%d") and tonumber(escaped)
  if number == 0 then
    return sub(search.subject, start, finish - 1)
  elseif number and number > math.max(1, search.items.captures) then
    raise(OLD and "invalid capture index" or "invalid capture index %" .. number)
  elseif number then
    return capture(search, number, start, finish)
  elseif escaped ~= "%" and not OLD then
    raise("invalid use of '%' in replacement string")
  end
  return escaped == "" and "\0" or escaped
end

local function expand(search, template, start, finish, put)
  local from, escape = 1, find(template, "%", 1, true)
  while escape do
    put(sub(template, from, escape - 1))
    put(expand_escape(search, sub(template, escape + 1, escape + 1), start, finish))
    from, escape = escape + 2, find(template, "%", escape + 2, true)
  end
  put(sub(template, from))
end

local function look_up(search, replacement, start, finish)
  local value
  if type(replacement) == "table" then
    value = replacement[capture(search, 1, start, finish)]
  else
    value = replacement(captures(search, start, finish))
  end
  if value and type(value) ~= "string" and type(value) ~= "number" then
    raise("invalid replacement value (a " .. type(value) .. ")")
  end
  return value or sub(search.subject, start, finish - 1)
end

--- Joins its pieces as it goes, since a list of small ones takes many times the memory of their text.
local function new_buffer()
  local blocks, pieces, count, size = {}, {}, 0, 0
  local function put(piece)
    piece = piece .. ""
    count, size = count + 1, size + #piece
    pieces[count] = piece
    guard.spend(#piece)
    if count == 1000 then
      guard.reserve(size)
      blocks[#blocks + 1], count = concat(pieces), 0
    end
  end
  return put, function()
    guard.reserve(size)
    blocks[#blocks + 1] = concat(pieces, "", 1, count)
    return concat(blocks)
  end
end

---@param subject string
---@param items hardpoint.Pattern
---@param replacement string|table|function
---@param most integer
---@return string, integer
function matcher.gsub(subject, items, replacement, most)
  local search, put, joined = new_search(subject, items), new_buffer()
  local from, count, last_finish = 1, 0, nil
  while count < (items.anchored and math.min(most, 1) or most) do
    local start, finish = next_match(search, from, last_finish)
    if not start then
      break
    end
    put(sub(subject, last_finish or 1, start - 1))
    if type(replacement) == "string" then
      expand(search, replacement, start, finish, put)
    else
      put(look_up(search, replacement, start, finish))
    end
    from, count, last_finish = resume_at(start, finish), count + 1, finish
  end
  put(sub(subject, last_finish or 1))
  return joined(), count
end

return matcher
