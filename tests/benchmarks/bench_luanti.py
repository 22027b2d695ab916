import contextlib
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

from measure import duration, met, percentile, spread

from luanti_server import LuantiServer
from support import ROOT, wait_for

UNITS, SECONDS, CHATS, CALLS, STEP_SECONDS = 200, 8, 20, 30, 0.05
CALLER = """
import time

@hookimpl
def on_start(hp):
    def call():
        hp.state.clear()
        began = time.perf_counter()
        hp.use("economy").pay("pilot", 1, lambda coins, error: hp.state.update(seconds=time.perf_counter() - began))

    hp.on("bench.call", lambda event: hp.after(0.2, call))
"""
ECHO = """
local ui = hp.use("ui")
ui.command("ping", function() ui.message("pong") end)
"""
PROBE = """
local http, steps, asked = core.request_http_api(), 0
step_seconds, trips = {}, { chat = {}, bare = {} }

for index, theirs in ipairs(core.registered_globalsteps) do
  if core.callback_origins[theirs].mod == "hardpoint" then
    local function timed(dtime)
      steps = steps + 1
      local began = core.get_us_time()
      theirs(dtime)
      step_seconds[#step_seconds + 1] = (core.get_us_time() - began) / 1e6
    end
    core.registered_globalsteps[index], core.callback_origins[timed] = timed, core.callback_origins[theirs]
  end
end

local function answered(kind)
  table.insert(trips[kind], { steps = steps - asked.steps, seconds = (core.get_us_time() - asked.at) / 1e6 })
end
function core.chat_send_all(text)
  if text == "pong" then answered("chat") end
end
hardpoint.offer("economy.pay", function() return 1 end)
local fetch
core.register_globalstep(function()
  if fetch and http.fetch_async_get(fetch).completed then fetch = answered("bare") end
end)

function ask(url)
  asked = { steps = steps, at = core.get_us_time() }
  fetch = http.fetch_async({ url = url, method = "POST", data = "ping" })
  core.set_player_privs("pilot", { shout = true })
  core.run_callbacks(core.registered_on_chat_messages, 5, "pilot", "-ping") -- 5: until one takes it
end
"""


class Bare(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_):
        pass


def bench_bridge(rig):
    server = LuantiServer(rig.folder / "luanti", {"secure.http_mods": "hardpoint,probe"})
    server.add_mod("probe", PROBE, depends="hardpoint")
    rig.mod("echo.lua", ECHO)
    rig.mod("caller.py", CALLER)
    with contextlib.ExitStack() as running:
        bare = running.enter_context(HTTPServer(("127.0.0.1", 0), Bare))
        threading.Thread(target=bare.serve_forever, daemon=True).start()
        running.callback(bare.shutdown)
        running.callback(server.stop)
        server.start().load_area()
        host = rig.open(
            settings=server.settings
            | {"world.allow": {"*": "all"}, "bridge.apis": [str(ROOT / "tests/economy.api.toml")]}
        )
        world = host.use("world")

        def play(seconds=0.05):
            host.run(seconds, speed=1)

        rig.until(host.use("milestones").time)
        for number in range(UNITS):
            spec = {"side": "red", "kind": "vehicle", "type": "T-55", "position": {"x": 1 + number % 13, "z": 7}}
            world.spawn({"name": f"U{number}", **spec})
        rig.until(lambda: len(world.names()) == UNITS)
        for number in range(UNITS):
            # All stay in the active block, so each has a figure and follows the ground.
            ends = [{"x": x, "z": 1 + number % 14, "speed": 2 + number % 5} for x in (14, 1)]
            world.route(f"U{number}", ends, {"loop": True})
        play(2)
        before = int(server.lua("#step_seconds", play))
        play(SECONDS)
        steps = server.lua("step_seconds", play)[before:]
        shown = server.lua("#core.get_objects_inside_radius(vector.new(8, 9, 8), 30)", play)
        yield (
            f"the Luanti bridge in a server step, with {UNITS} moving units, {shown:.0f} of them shown",
            spread(steps),
            "the server's step: 50 ms",
            f"99% within {duration(percentile(steps, 0.99))}",
            "the median under 1 ms",
            met(percentile(steps, 0.5) <= 0.001),
        )
        for count in range(1, CHATS + 1):
            server.lua(f"ask('http://127.0.0.1:{bare.server_port}')", play)
            wait_for(lambda count=count: server.lua(f"#trips.chat + #trips.bare == {2 * count}", play))
        chat, plain = server.lua("{ trips.chat, trips.bare }", play)
        slowest = max(trip["steps"] for trip in chat)
        yield (
            f"Luanti chat answered by a mod, under the same load, {CHATS} times",
            trips(chat),
            f"a bare HTTP round trip from that server: {trips(plain)}",
            f"slowest: {slowest:.0f} steps",
            "within 4 steps",
            met(slowest <= 4),
        )
        calls = [seconds_to_answer(host, number) for number in range(CALLS)]
        yield (
            f"a declared call, from the mod's line to its callback, under the same load, {CALLS} times",
            spread(calls),
            f"the server's step: {duration(STEP_SECONDS)}",
            f"slowest: {duration(max(calls))}",
            "within 3 steps",
            met(round(max(calls) / STEP_SECONDS) <= 3),  # a callback runs on a tick, and the ticks are one step apart
        )


def seconds_to_answer(host, number):
    """The call is made in a frame, as a mod's is. The wait before it moves the host's frames against the server's steps."""
    time.sleep(number % 10 / 10 * STEP_SECONDS)
    host.emit("bench.call")
    host.run(0.5, speed=1)
    return host.state("caller")["seconds"]


def trips(samples):
    steps = percentile([trip["steps"] for trip in samples], 0.5)
    return f"{spread([trip['seconds'] for trip in samples])}, steps: {steps:.0f}"
