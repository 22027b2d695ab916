-- `timer`. Each scheduled function is one of the host's own timers, so a reload retires it.
local api = import("api")
local G, hp = api.globals, api.hp

local scheduled, last_id = {}, 0
--- The time, while a scheduled function runs. Scripts ask for it constantly, and it cannot change meanwhile.
local instant

local function now()
  return instant or hp.now()
end

G.timer = { getTime = now }

function G.timer.getTime0()
  return import("api_mission").data.start_time or 0
end

function G.timer.getAbsTime()
  return now() + (import("api_mission").data.start_time or 0)
end

-- A time that is not in the future waits for the next tick, as hp.after does.
local function arm(id, job, time)
  job.handle = hp.after(math.min(math.max(0, time - now()), 1e9), function()
    local handle = job.handle
    instant = hp.now()
    local ok, again = import("api_entities").attempt_at_one_instant(job.f, job.argument, instant)
    if scheduled[id] and job.handle == handle then
      if ok and type(again) == "number" and again == again then
        arm(id, job, again)
      else
        scheduled[id] = nil
      end
    end
    instant = nil
  end)
end

function G.timer.scheduleFunction(f, argument, time)
  if type(f) ~= "function" or not tonumber(time) then
    api.raise("timer.scheduleFunction takes a function, its argument, and a time")
  end
  last_id = last_id + 1
  scheduled[last_id] = { f = f, argument = argument }
  arm(last_id, scheduled[last_id], tonumber(time))
  return last_id
end

function G.timer.setFunctionTime(id, time)
  if scheduled[id] then
    scheduled[id].handle.cancel()
    arm(id, scheduled[id], time)
  end
end

function G.timer.removeFunction(id)
  if scheduled[id] then
    scheduled[id].handle.cancel()
    scheduled[id] = nil
  end
end

return {}
