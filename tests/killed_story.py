"""A story with waves, repeats, draws, rewards and an ending, played on a game while its host is ended at seeded instants."""

import contextlib
import itertools
import random
import time

from dcs_server import DcsServer
from luanti_server import LuantiServer
from support import Process, hardpoint, on_start, unit, wait_for

WAVES = [[f"W{wave}-{n}" for n in range(3)] for wave in (1, 2, 3)]
BANK = """
service = "bank"
calls.pay.takes = [{ name = "reason", type = "string" }]
events.tipped.fields = { coins = "integer" }
"""
IN_THE_GAME = 'paid = {} hardpoint.offer("bank.pay", function(reason) paid[#paid + 1] = reason end)'
TREASURER = """
local bank, ui = hp.use("bank"), hp.use("ui")
local function earn(coins, reason)
  hp.state.gold = (hp.state.gold or 0) + coins
  bank.pay(reason)
end
hp.on("unit_destroyed", function(event) earn(1, event.unit .. " " .. event.reason) end)
hp.on("milestone_reached", function(event) earn(10, event.name) end)
hp.on("mission_ended", function(event) earn(1000, "ended " .. event.outcome) end)
hp.use("milestones").define({ { name = "Payday", when = { flag = "cleared" }, run = function()
  earn(100, "bonus")
  ui.message("Bonus paid")
end } })
"""
TALLY = """
state, world = hp.state, hp.use("world")
def count(key, by=1):
    state[key] = state.get(key, 0) + by
    if (state.get("tips"), state.get("deaths")) == (21, 9) and not world.flag("counted"):
        world.set_flag("counted", 1)
        hp.use("ui").message(f"Counted {state['spawns']} spawns")
hp.on("unit_spawned", lambda event: count("spawns"))
hp.on("unit_destroyed", lambda event: count("deaths"))
hp.on("bank.tipped", lambda event: count("tips", event.coins))
"""
CRASHES = ["ctypes.string_at(0)", "os._exit(0)", "os.abort()"]


def _entries():
    def spawn(wave):
        return [
            unit(name, type="T-55", x=3 * n + 2, y=9, z=4 * wave, group=f"Wave {wave}")
            for n, name in enumerate(WAVES[wave - 1])
        ]

    earlier = [{"group_dead": "Wave 3"}, {"unit_dead": "W1-0"}, {"flag": "begun"}, {"flag": "counted"}]
    return [
        {"name": "First", "at": 0.5, "spawn": spawn(1), "message": "Wave 1", "set_flag": "begun"},
        {"name": "Second", "when": {"group_dead": "Wave 1"}, "spawn": spawn(2), "message": "Wave 2"},
        {"name": "Lull", "when": {"group_dead": "Wave 2"}, "set_flag": "cleared"},
        {"name": "Third", "when": {"after": "Lull", "seconds": 0.5}, "spawn": spawn(3), "message": "Wave 3"},
        {
            "name": "Kill",
            "when": {"event": "unit_destroyed", "where": {"reason": "destroyed"}},
            "again": True,
            "add_flag": "kills",
            "message": "Kill {n} makes {flag.kills}",
        },
        {
            "name": "Toss",
            "when": {"flag": "begun"},
            "every": 0.8,
            "times": 6,
            "one_of": [{"add_flag": "tosses", "call": {"bank.pay": [face + " {n}"]}} for face in ("heads", "tails")],
        },
        {"name": "Too late", "when": {"after": "Won"}, "message": "Too late"},
        {
            "name": "Won",
            "when": {
                "all": [*earlier, {"flag": "kills", "equals": 9}, {"flag": "tosses", "equals": 6, "for_seconds": 0.5}]
            },
            "outcome": "won",
            "spawn": [unit("Monument", type="T-55", x=8, y=9, z=1)],
            "message": "Won",
        },
    ]


class Dcs:
    def __init__(self, folder):
        self.server = server = DcsServer(folder)
        server.start()
        server.call("finish_loading")
        server.call("mission_script", IN_THE_GAME)

    def units(self):
        return self.server.run(
            "local live = {} for name, each in pairs(units()) do live[#live + 1] = not each.dead and name or nil end return live"
        )

    def kill(self, name):
        self.server.call("kill", name)

    def tip(self, coins):
        return self.server.call("mission_script", f'return hardpoint.emit("bank.tipped", {{ coins = {coins} }})')

    def messages(self):
        return [each["text"] for each in self.server.run("return messages")]

    def payments(self):
        return self.server.call("mission_script", "return paid")


class Luanti:
    _FIGURES = "core.get_objects_inside_radius(vector.new(5, 9, 5), 30)"

    def __init__(self, folder):
        self.server = server = LuantiServer(folder / "luanti")
        told = "told = {} function core.chat_send_all(text) told[#told + 1] = text end "
        server.add_mod("bank", told + IN_THE_GAME, depends="hardpoint")
        server.start().load_area()
        self._names = {(each["position"]["z"], each["position"]["x"]): each["name"] for entry in _entries() for each in entry.get("spawn", ())}  # fmt: skip

    def units(self):
        places = self.server.lua(f"local at = {{}} for n, each in ipairs({self._FIGURES}) do at[n] = each:get_pos() end return at")  # fmt: skip
        return [self._names[round(at["x"]), round(at["z"])] for at in places or ()]

    def kill(self, name):
        x, z = next(place for place, each in self._names.items() if each == name)
        self.server.lua(f"""
            for _, each in ipairs(core.get_objects_inside_radius(vector.new({x}, 9, {z}), 1.5)) do
              each:punch(each, 10, {{ full_punch_interval = 1, damage_groups = {{ fleshy = 1000 }} }})
            end""")

    def tip(self, coins):
        return self.server.lua(f'hardpoint.emit("bank.tipped", {{ coins = {coins} }})')

    def messages(self):
        return self.server.lua("told") or []

    def payments(self):
        return self.server.lua("paid") or []


def play(rig, kind, seed, kills):
    """Gives how the game ended, and the ways in which the host was ended."""
    dice, game, ways = random.Random(seed), kind(rig.folder), []
    rig.write("bank.api.toml", BANK)
    rig.write("mods/treasurer/mod.toml", "persist = true")
    rig.mod("treasurer/main.lua", TREASURER)
    rig.mod("tally.py", on_start(TALLY))
    rig.write_settings({"bridge.apis": ["bank.api.toml"], "world.allow": {"*": "all"}, "milestones.entries": _entries()} | game.server.settings)  # fmt: skip
    with contextlib.ExitStack() as running:
        running.callback(game.server.stop)
        names = (f"run {number}" for number in itertools.count())

        def start():
            return running.enter_context(Process(rig.folder, rig.folder, "--seed", 7, name=next(names)))

        def end_the_host():
            nonlocal process
            ways.append(way := dice.choice(["SIGKILL to the host", "SIGKILL to both", "SIGTERM", "a crashing mod"]))
            if way == "a crashing mod":
                crash = f"hp.after({dice.uniform(0, 0.2)}, lambda: {dice.choice(CRASHES)})"
                rig.mod(f"crash{len(ways)}.py", "import ctypes, os\n" + on_start(crash))
            elif way == "SIGKILL to the host":
                process.kill_host()
            else:
                process.popen.kill() if way == "SIGKILL to both" else process.popen.terminate()
                process.wait_until_gone()
                process = start()

        process = start()
        wait_for(game.units, seconds=60)
        tips, due = [1, 2, 3, 4, 5, 6], time.monotonic()

        def play_a_moment():
            nonlocal due
            assert process.popen.poll() is None, process.output()
            if tips and dice.random() < 0.3 and game.tip(tips[-1]):
                tips.pop()
            if (enemies := sorted(set(game.units()) - {"Monument"})) and dice.random() < 0.5:
                game.kill(dice.choice(enemies))
            time.sleep(dice.uniform(0, 0.2))  # so that the end comes at any point of the host's answer to that
            if len(ways) < kills and time.monotonic() > due and dice.random() < 0.3:
                end_the_host()
                due = time.monotonic() + dice.uniform(0.3, 2.5)

        wait_for(lambda: "Won" in game.payments() and len(ways) == kills, play_a_moment, seconds=180)
        time.sleep(4 * bool(kills))  # for what a last restart might repeat
        process.popen.terminate()
        process.wait_until_gone()
        gold = hardpoint("state", "show", "treasurer", rig.folder).stdout
        return (game.units(), sorted(game.messages()), sorted(game.payments()), '"gold": 1319' in gold), ways
