-- Jobs in order of time, behind one timer of the host's. Scripts schedule something on nearly every tick, and a host's
-- timer for each would cost more than the scripts do. Times are whole microseconds, as in hardpoint/core/timers.py.
local api = import("api")
local floor = math.floor

local LONGEST_SECONDS = 1e9

local agenda = {}
--- A binary heap, in which each job knows its `place`.
local heap, last_order = {}, 0
--- The time while jobs run, and when the alarm will ring.
local instant, alarm_due

local function microseconds(seconds)
  return floor(seconds * 1e6 + 0.5)
end

local function is_before(a, b)
  return a.due < b.due or a.due == b.due and a.order < b.order
end

--- Put a job in the heap's gap at `place`, or as far above or below it as it belongs.
local function settle(job, place)
  while place > 1 and is_before(job, heap[floor(place / 2)]) do
    local parent = heap[floor(place / 2)]
    heap[place], parent.place, place = parent, place, parent.place
  end
  while true do
    local left, right = heap[2 * place], heap[2 * place + 1]
    local child = right and is_before(right, left) and right or left
    if not (child and is_before(child, job)) then
      break
    end
    heap[place], child.place, place = child, place, child.place
  end
  heap[place], job.place = job, place
end

--- Scripts ask for it constantly, and it cannot change while jobs run.
function agenda.now()
  return instant or api.hp.now()
end

function agenda.remove(job)
  local place, last = job.place, heap[#heap]
  if place then
    heap[#heap], job.place = nil, nil
    if last ~= job then
      settle(last, place)
    end
  end
end

local set_alarm

local function wake_for_first(now)
  local first = heap[1]
  if first and not (alarm_due and alarm_due <= first.due) then
    set_alarm(math.max(0, first.due / 1e6 - now))
    alarm_due = first.due
  end
end

set_alarm = api.alarm(function(now)
  local horizon = microseconds(now) + 1
  instant, alarm_due = now, nil
  while heap[1] and heap[1].due <= horizon do
    local job = heap[1]
    agenda.remove(job)
    job.run(job, now)
  end
  instant = nil
  wake_for_first(now)
end)

--- Call `job.run(job, now)` at `time`, in place of any earlier time. It must not raise.
--- A time that is not in the future waits for the next tick, as hp.after does.
function agenda.put(job, time)
  local now = agenda.now()
  local wanted = time > now and math.min(time, now + LONGEST_SECONDS) or now
  agenda.remove(job)
  last_order = last_order + 1
  job.due, job.order = math.max(microseconds(wanted), microseconds(now) + 2), last_order
  settle(job, #heap + 1)
  if not instant then
    wake_for_first(now)
  end
end

return agenda
