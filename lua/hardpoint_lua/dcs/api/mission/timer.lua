-- `timer`. A reload retires every scheduled function.
local api = import("api")
local stricter = import("api_gaps/stricter")
local agenda = import("api_mission/agenda")
local G = api.globals

local scheduled, last_id = {}, 0
local now = agenda.now

G.timer = { getTime = now }

-- Scripts do not run during a pause.
function G.timer.getPause()
  return false
end

function G.timer.getTime0()
  return import("api_mission/tables").data.start_time or 0
end

function G.timer.getAbsTime()
  return now() + (import("api_mission/tables").data.start_time or 0)
end

local function run(job, time)
  local ok, again = api.attempt(job.f, job.argument, time)
  if scheduled[job.id] and not job.place then -- unless it removed or moved itself
    if ok and type(again) == "number" and again == again then
      agenda.put(job, again)
    else
      scheduled[job.id] = nil
    end
  end
end

function G.timer.scheduleFunction(f, argument, time)
  if type(f) ~= "function" or not tonumber(time) then
    api.raise("timer.scheduleFunction takes a function, its argument, and a time")
  end
  last_id = last_id + 1
  scheduled[last_id] = { id = last_id, run = run, f = f, argument = argument }
  agenda.put(scheduled[last_id], tonumber(time))
  return last_id
end

function G.timer.setFunctionTime(id, time)
  if scheduled[id] then
    agenda.put(scheduled[id], tonumber(time) or api.raise("timer.setFunctionTime takes a function's id, and a time"))
  end
end

function G.timer.removeFunction(id)
  if scheduled[id] then
    agenda.remove(scheduled[id])
    scheduled[id] = nil
  elseif type(id) == "number" then
    stricter.warn("removeFunction", "timer.removeFunction raises an error for a timer that has finished. Use pcall.")
  end
end

return {}
