-- Calls from the hook's Lua state to a part that runs in another, such as the one that has the game's units.
-- Only these fixed texts are ever compiled there, with plain data as their arguments.

-- An error comes back as ordinary text, so a result begins with "+". The 0 is for a_do_script, which drops
-- its last result and puts a nil in front.
local ATTACH = [[
local round = %q
if not (HardpointLink and HardpointLink.round == round) then HardpointLink = (function(...) %s end)(round) end
return "+" .. HardpointLink.introduce(), 0]]
local ASK = [[return "+" .. HardpointLink.%s(%s), 0]]
local BY_TRIGGER = [[local a, b = a_do_script(%q) return type(a) == "string" and a or type(b) == "string" and b or ""]]

local GATE = 'In Config/autoexec.cfg, add "userhooks" to net.allow_unsafe_api and "server" to net.allow_dostring_in. '
  .. "Keep their other entries, and restart the game"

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
    return nil, "the game's script gate is shut. " .. GATE
  elseif answer:sub(1, 1) == "+" then
    return answer:sub(2)
  elseif answer:find("Invalid state name", 1, true) then
    return nil, "the game says 'Invalid state name', so its script gate is shut, or it has no 'server' state. " .. GATE
  end
  return nil, "the hook cannot work in this game: " .. (answer == "" and "it gives no results" or answer:sub(1, 300))
end

return function(source)
  local crossing, route = {}, nil

  function crossing.attach(round)
    local code, first_problem = ATTACH:format(round, source), nil
    for _, each in ipairs({ "server", "mission" }) do
      local answer, problem = cross(each, code)
      route, first_problem = each, first_problem or problem
      if answer then return answer end
    end
    return nil, first_problem
  end

  function crossing.ask(verb, argument)
    return cross(route, ASK:format(verb, literal(argument)))
  end

  return crossing
end
