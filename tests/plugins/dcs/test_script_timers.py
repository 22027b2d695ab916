from dcs_missions import play, said


def test_scheduled_functions_run_by_time_then_in_order_however_they_were_moved(rig):
    script = """
        local ids = {}
        for index, time in ipairs({ 9, 3, 7, 3, 5, 8, 2, 6 }) do
          ids[index] = timer.scheduleFunction(function(_, now) env.info(index .. " at " .. now) end, nil, time)
        end
        timer.removeFunction(ids[7])
        timer.setFunctionTime(ids[1], 1)
        timer.setFunctionTime(ids[5], 10)
        timer.scheduleFunction(timer.removeFunction, ids[3], 4)
    """
    play(rig, script).advance(11)
    assert said(rig) == ["1 at 1", "2 at 3", "4 at 3", "8 at 6", "6 at 8", "5 at 10"]


def test_functions_that_add_move_and_remove_each_other_each_run_at_their_last_time(rig):
    script = """
        local times, ids, runs = {}, {}, 0
        local function run(index, now)
          assert(times[index] == math.floor(now + 0.5))
          times[index], runs = nil, runs + 1
          for _ = 1, now < 50 and math.random(0, 3) or 0 do
            local other, time = math.random(40), math.floor(now + 0.5) + math.random(9)
            if not times[other] then
              times[other], ids[other] = time, timer.scheduleFunction(run, other, time)
            elseif math.random(4) == 1 then
              times[other] = timer.removeFunction(ids[other])
            else
              times[other] = time
              timer.setFunctionTime(ids[other], time)
            end
          end
        end
        for index = 1, 40 do
          times[index], ids[index] = index, timer.scheduleFunction(run, index, index)
        end
        timer.scheduleFunction(function() env.info(tostring(runs > 40) .. " " .. tostring(next(times))) end, nil, 60)
    """
    play(rig, script).advance(61)
    assert said(rig) == ["true nil"]


def test_a_function_that_asks_for_the_past_runs_once_a_tick(rig):
    script = """
        local runs = 0
        timer.scheduleFunction(function() runs = runs + 1; return 0 end, nil, 1)
        timer.scheduleFunction(function() env.info(runs) end, nil, 2)
    """
    play(rig, script).advance(3)
    assert said(rig) == ["21"]


def test_a_zone_is_read_afresh_once_a_mod_has_changed_it(rig):
    script = """
        timer.scheduleFunction(function(_, now)
          env.info(tostring((trigger.misc.getZone("Camp") or {}).radius))
          return now + 1
        end, nil, 0.5)
    """
    host = play(rig, script)
    host.advance(1)
    zone = host.use("world").add_zone({"name": "Camp", "x": 0, "z": 0, "radius": 50})
    host.advance(1)
    zone.cancel()
    host.advance(1)
    assert said(rig) == ["nil", "50", "nil"]
