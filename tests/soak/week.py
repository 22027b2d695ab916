"""A simulated week in which everything comes and goes. Day 7 must cost what day 1 did."""

import statistics
import sys
import time
from collections import Counter
from pathlib import Path

from endurance import megabytes

from dcs_missions import write_miz
from hardpoint import Host
from support import Rig

TICK = 10
ROUND = 120
"""Seconds from one turnover of units, players and marks to the next."""
ROUNDS_A_DAY = 86_400 // ROUND
MOST_GROWTH = 1.1
# One group comes back under its old names, and one under new names, as MIST and MOOSE each do.
DCS_SCRIPT = """
    local n = 0
    local function add(name)
      local units = { { name = name .. "-1", type = "T-90", x = 0, y = 0 }, { name = name .. "-2", type = "T-90", x = 900, y = 0 } }
      local points = { { x = 0, y = 0, speed = 5 }, { x = 0, y = 5000, speed = 5 } }
      coalition.addGroup(0, Group.Category.GROUND, { name = name, units = units, route = { points = points } })
    end
    world.addEventHandler({ onEvent = function() end })
    timer.scheduleFunction(function(_, now)
      n = n + 1
      add("Respawned")
      add("Clone " .. n)
      trigger.action.markToAll(n, "Clone", { x = n, y = 0, z = 0 })
      missionCommands.addCommand("Clone " .. n, nil, env.info, "pressed")
      if n > 5 then
        Group.getByName("Clone " .. n - 5):destroy()
        trigger.action.removeMark(n - 5)
        missionCommands.removeItem({ "Clone " .. n - 5 })
      end
      return now + %d
    end, nil, 1)
"""
MOD = """
    local world, ui, n = hp.use("world"), hp.use("ui"), 0
    hp.every(%d, function()
      n = n + 1
      for i = 1, 2 do
        local name = ("Truck %%d-%%d"):format(n, i)
        world.spawn({ name = name, group = "Convoy " .. n, side = "red", kind = "vehicle", position = { x = i, z = 0 } })
        world.route(name, { { x = 9000, z = 0, speed = 5 } })
      end
      ui.mark("mark " .. n, { position = { x = n, z = 0 }, text = "Convoy " .. n })
      if n > 5 then
        world.remove(("Truck %%d-1"):format(n - 5))
        world.destroy(("Truck %%d-2"):format(n - 5))
        ui.unmark("mark " .. n - 5)
      end
      world.leave("Pilot " .. n - 1)
      world.join("Pilot " .. n, "Huey")
      ui.message("Welcome", { player = "Pilot " .. n })
    end)
    hp.every(10, function() world.units({ side = "red" }) end)
"""


def yardstick():
    """The time of some fixed work, since a machine's speed drifts over minutes."""
    began = time.thread_time()
    sorted({str(number): number for number in range(2000)})
    return time.thread_time() - began


def day(host):
    """A frame's mean cost in seconds, the same in yardsticks, and the memory at midnight."""
    seconds, yardsticks = [], []
    for _ in range(ROUNDS_A_DAY):
        began = time.thread_time()
        host.advance(ROUND)
        seconds.append((time.thread_time() - began) * TICK / ROUND)
        yardsticks.append(yardstick())
    return statistics.mean(seconds), sum(seconds) / sum(yardsticks), megabytes()


def churn(rig):
    write_miz(rig.folder / "week.miz", DCS_SCRIPT % ROUND)
    rig.mod("churn.lua", MOD % ROUND)
    counts = Counter()

    def count(entry):
        counts[entry.event] += 1
        if entry.event == "mod_failed":
            rig.seen.append(entry)

    settings = {"world.source": "week.miz", "host.tick_rate": 1 / TICK}
    with Host.open(rig.folder, settings=settings, watch=False, listeners=[count]) as host:
        days = []
        for number in range(1, 8):
            days.append(day(host))
            assert not rig.failures(), rig.failures()[0]
            print("day {}: {:.6f} s a frame, {:.3f} yardsticks, {:.1f} MB".format(number, *days[-1]), flush=True)
    for event in ("unit_spawned", "unit_destroyed", "group_destroyed", "player_left", "mark_removed"):
        assert counts[event] >= 7 * ROUNDS_A_DAY - 10, counts
    (_, first_cost, first_memory), (_, cost, memory) = days[0], days[-1]
    print(
        f"{counts['unit_spawned']:,} units and {counts['player_joined']:,} players; from day 1 to day 7, memory went from "
        f"{first_memory:.0f} to {memory:.0f} MB and a frame's cost changed by {cost / first_cost - 1:+.0%}"
    )
    assert memory <= first_memory * MOST_GROWTH
    assert cost <= first_cost * MOST_GROWTH


if __name__ == "__main__":
    globals()[sys.argv[1]](Rig(Path(sys.argv[2])))
