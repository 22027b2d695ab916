-- `assert`, which still works as Lua's own, with members named as busted names them.
local assertions = {}

local function spell(value, depth)
  if type(value) ~= "table" then
    return type(value) == "string" and string.format("%q", value) or tostring(value)
  elseif (depth or 0) > 4 then
    return "{...}"
  end
  local listed, named = {}, {}
  for key, item in pairs(value) do
    if key == #listed + 1 then
      listed[key] = spell(item, (depth or 0) + 1)
    else
      named[#named + 1] = tostring(key) .. " = " .. spell(item, (depth or 0) + 1)
    end
  end
  table.sort(named)
  listed[#listed + 1] = named[1] and table.concat(named, ", ")
  return "{" .. table.concat(listed, ", ") .. "}"
end

local function same(a, b)
  if a == b or type(a) ~= "table" or type(b) ~= "table" then
    return a == b
  end
  for key, item in pairs(a) do
    if not same(item, b[key]) then
      return false
    end
  end
  for key in pairs(b) do
    if a[key] == nil then
      return false
    end
  end
  return true
end

local function check(holds, expected, actual)
  if not holds then
    error("expected " .. expected .. ", but got " .. spell(actual), 3)
  end
end

function assertions.equal(expected, actual)
  check(expected == actual, spell(expected) .. (type(expected) == "table" and " itself (try same)" or ""), actual)
end

function assertions.same(expected, actual)
  check(same(expected, actual), spell(expected), actual)
end

function assertions.near(expected, actual, tolerance)
  tolerance = tolerance or 1e-6
  check(type(actual) == "number" and math.abs(expected - actual) <= tolerance, expected .. " +/- " .. tolerance, actual)
end

function assertions.matches(pattern, actual)
  check(type(actual) == "string" and string.find(actual, pattern), "text that matches " .. spell(pattern), actual)
end

function assertions.truthy(actual)
  check(actual, "neither nil nor false", actual)
end

function assertions.falsy(actual)
  check(not actual, "nil or false", actual)
end

function assertions.is_true(actual)
  check(actual == true, "true", actual)
end

function assertions.is_false(actual)
  check(actual == false, "false", actual)
end

function assertions.is_nil(actual)
  check(actual == nil, "nil", actual)
end

function assertions.has_error(f, text)
  local ok, problem = pcall(f)
  local holds = not ok and string.find(tostring(problem), text or "", 1, true)
  check(holds, "an error" .. (text and " with " .. spell(text) or ""), not ok and problem or nil)
end

assertions.are, assertions.is, assertions.equals = assertions, assertions, assertions.equal

return setmetatable(assertions, {
  __call = function(_, value, ...)
    if not value then
      error((...) or "assertion failed!", 2)
    end
    return value, ...
  end,
})
