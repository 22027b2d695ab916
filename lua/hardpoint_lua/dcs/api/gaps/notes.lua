-- What would pass in silence: uses of what is not simulated, and errors that a script catches and only logs.
local api = import("api")
local guard = import("guard")
local G, support = api.globals, api.hp.use("_dcs_scripts")
local protected = G.pcall

local MOST_BYTES = 4000
local gaps, placed = {}, {}
--- The last error that a script caught, until it is logged; and how many of xpcall's handlers are running.
local caught, handling = nil, 0

--- Count a use of something that is not simulated.
---@param name string
---@param otherwise? string where it was used, if no script is running
function gaps.note(name, otherwise)
  local place
  if not placed[name] then
    local file, line = guard.where()
    placed[name], place = true, file and file .. ":" .. line or otherwise
  end
  support.note_recorded(name, place)
end

--- Scripts also probe with pcall, so a caught error counts only once a handler logs, or a line of the log quotes it.
function gaps.logged(text)
  if caught and (handling > 0 or type(text) == "string" and string.find(text, caught, 1, true)) then
    local problem = caught
    caught = nil
    support.caught_error(problem)
  end
end

local function remember(ok, ...)
  if not ok then
    caught = type((...)) == "string" and string.match(string.sub((...), 1, MOST_BYTES), "[^\n]+") or nil
  end
  return ok, ...
end

function G.pcall(...)
  return remember(protected(...))
end

local function handle(handler, ok, ...)
  if ok then
    return true, ...
  end
  caught, handling = caught or "an error with no text", handling + 1
  local _, answer = protected(handler, (...))
  handling = handling - 1
  return false, answer
end

function G.xpcall(f, handler, ...)
  return handle(handler, remember(protected(f, ...)))
end

--- The sandbox's own pcall, which no script can replace.
gaps.protected = protected

return gaps
