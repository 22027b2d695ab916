-- Jobs in order of time, behind one timer of the host's. Scripts schedule something on nearly every tick, and a host's
-- timer for each would cost more than the scripts do. Times are whole microseconds, as in hardpoint/core/timers.py.
local api = import("api")
local floor, max, min = math.floor, math.max, math.min

local LONGEST_SECONDS = 1e9

local agenda = {}
--- A binary heap, in which each job knows its `place`.
local heap, last_order = {}, 0
--- The time while jobs run, and when the alarm will ring.
local instant, alarm_due
--- The running job has left the top of the heap to the first job that is put. That is mostly itself, or its like.
local is_top_free = false

local function microseconds(seconds)
  return floor(seconds * 1e6 + 0.5)
end

--- Put a job in the heap's gap at `place`, or as far above or below it as it belongs. Equal times go by `order`.
local function settle(job, place)
  local due, order = job.due, job.order
  while place > 1 do
    local above = (place - place % 2) / 2
    local parent = heap[above]
    if parent.due < due or parent.due == due and parent.order < order then
      break
    end
    heap[place], parent.place, place = parent, place, above
  end
  local child = heap[2 * place]
  while child do
    local right = heap[2 * place + 1]
    if right and (right.due < child.due or right.due == child.due and right.order < child.order) then
      child = right
    end
    if due < child.due or due == child.due and order < child.order then
      break
    end
    heap[place], child.place, place = child, place, child.place
    child = heap[2 * place]
  end
  heap[place], job.place = job, place
end

--- Scripts ask for it constantly, and it cannot change while jobs run.
function agenda.now()
  return instant or api.hp.now()
end

local function close_gap(place)
  local last = table.remove(heap)
  if heap[place] then
    settle(last, place)
  end
end

function agenda.remove(job)
  if job.place then
    close_gap(job.place)
    job.place = nil
  end
end

--- Nothing if the alarm will ring in time as it is.
local function seconds_to_first(now)
  local first = heap[1]
  if first and not (alarm_due and alarm_due <= first.due) then
    alarm_due = first.due
    return max(0, first.due / 1e6 - now)
  end
end

local set_alarm = api.alarm(function(now)
  local horizon = microseconds(now) + 1
  instant, alarm_due = now, nil
  while heap[1] and heap[1].due <= horizon do
    local job = heap[1]
    job.place, is_top_free = nil, true
    job.run(job, now)
    if is_top_free then
      is_top_free = false
      close_gap(1)
    end
  end
  instant = nil
  return seconds_to_first(now)
end)

--- Call `job.run(job, now)` at `time`, in place of any earlier time. It must not raise.
--- A time that is not in the future waits for the next tick, as hp.after does.
function agenda.put(job, time)
  local now = agenda.now()
  local wanted = time > now and min(time, now + LONGEST_SECONDS) or now
  agenda.remove(job)
  last_order = last_order + 1
  job.due, job.order = max(microseconds(wanted), microseconds(now) + 2), last_order
  settle(job, is_top_free and 1 or #heap + 1)
  is_top_free = false
  local seconds = not instant and seconds_to_first(now)
  if seconds then
    set_alarm(seconds)
  end
end

return agenda
