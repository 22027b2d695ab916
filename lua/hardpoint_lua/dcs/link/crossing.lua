-- Calls from the hook's Lua state to the agent, in the state that has the game's units.
-- Only these fixed texts are ever compiled there, with their data quoted by %q.

-- An error comes back as ordinary text, so a result begins with "+". The 0 is for a_do_script, which drops
-- its last result and puts a nil in front.
local ATTACH = [[
local round = %q
if not (HardpointLink and HardpointLink.round == round) then HardpointLink = (function(...) %s end)(round) end
return "+" .. HardpointLink.theatre, 0]]
local ASK = [[return "+" .. HardpointLink.%s(%d, %q), 0]]
local BY_TRIGGER = [[local a, b = a_do_script(%q) return type(a) == "string" and a or type(b) == "string" and b or ""]]

local ROUTES = {
  server = function(code)
    return net.dostring_in("server", code)
  end,
  mission = function(code)
    return net.dostring_in("mission", BY_TRIGGER:format(code))
  end,
}

-- The result; or nil, the link's state and the reason.
local function cross(route, code)
  local allowed, answer = pcall(ROUTES[route], code)
  if not allowed or type(answer) ~= "string" then
    return nil, "gated"
  elseif answer:sub(1, 1) ~= "+" then
    return nil, "broken", answer == "" and "the game gives no results back" or answer:sub(1, 500)
  end
  return answer:sub(2)
end

return function(agent_source)
  local crossing = {}

  function crossing.attach(round)
    local code, problem, why = ATTACH:format(round, agent_source), "gated", nil
    for _, route in ipairs({ "server", "mission" }) do
      local theatre, failure, reason = cross(route, code)
      if theatre then
        crossing.route = route
        return theatre
      elseif route == "server" then -- if that is gated, opening it is the remedy
        problem, why = failure, reason
      end
    end
    return nil, problem, why
  end

  function crossing.ask(verb, owner, line)
    return cross(crossing.route, ASK:format(verb, owner or 0, line or ""))
  end

  return crossing
end
