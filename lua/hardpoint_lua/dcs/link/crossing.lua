-- Calls from the hook's Lua state to a part that runs in another, such as the one that has the game's units.
-- Only these fixed texts are ever compiled there, with plain data as their arguments.

-- An error comes back as ordinary text, so a result begins with "+". The 0 is for a_do_script, which drops
-- its last result and puts a nil in front.
local ATTACH = [[
local round = %q
if not (PART and PART.round == round) then PART = (function(...) %s end)(round) end
return "+" .. PART.introduce(), 0]]
local ASK = [[return "+" .. %s.%s(%s), 0]]
local BY_TRIGGER = [[local a, b = a_do_script(%q) return type(a) == "string" and a or type(b) == "string" and b or ""]]

-- Lists that were not there before would shut other add-ons out.
local GATE = "DCS 2.9.18 shuts it, and later versions only if Config/autoexec.cfg sets net.allow_unsafe_api or "
  .. 'net.allow_dostring_in. In either case, add "userhooks" to the first and "%s" to the second, keep their other '
  .. "entries, and restart the game. Otherwise do not add these lists, which would shut other add-ons out"

local function literal(value)
  if type(value) == "table" then
    local parts = {}
    for key, each in pairs(value) do parts[#parts + 1] = "[" .. literal(key) .. "]=" .. literal(each) end
    return "{" .. table.concat(parts, ",") .. "}"
  end
  return type(value) == "string" and ("%q"):format(value) or type(value) == "number" and ("%.17g"):format(value)
    or type(value) == "boolean" and tostring(value) or "nil"
end

-- The result; or nil and the reason.
local function cross(route, code)
  local allowed, answer = pcall(net.dostring_in, route, route == "mission" and BY_TRIGGER:format(code) or code)
  if not allowed or type(answer) ~= "string" then
    return nil, "the game's script gate is shut. " .. GATE:format(route)
  elseif answer:sub(1, 1) == "+" then
    return answer:sub(2)
  elseif answer:find("Invalid state name", 1, true) then
    local causes = "the game says 'Invalid state name', so its script gate is shut, or it has no '%s' state. "
    return nil, (causes .. GATE):format(route, route)
  end
  return nil, "the hook cannot work in this game: " .. (answer == "" and "it gives no results" or answer:sub(1, 300))
end

-- The part lives in the global `name`. The state "server" has the units, and "mission" leads to the mission's scripts.
return function(name, source, routes)
  local crossing, route = {}, nil

  function crossing.attach(round)
    local code, first_problem = ATTACH:gsub("PART", name):format(round, source), nil
    for _, each in ipairs(routes) do
      local answer, problem = cross(each, code)
      route, first_problem = each, first_problem or problem
      if answer then return answer end
    end
    return nil, first_problem
  end

  function crossing.ask(verb, argument)
    return cross(route, ASK:format(name, verb, literal(argument)))
  end

  return crossing
end
