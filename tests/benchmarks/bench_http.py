from bench_frames import moving_units
from measure import at_most, percentile, quiet_host, timed

from support import wait_for
from web_server import WebServer

MOD = """
local world, http = hp.use("world"), hp.use("http")
hp.state.answers = 0
hp.every(0.05, function() for _, unit in ipairs(world.units()) do local _ = unit.position.x end end)
hp.on("t.ask", function(url)
  for _ = 1, 50 do
    http.request({ url = url, timeout = 60 }, function() hp.state.answers = hp.state.answers + 1 end)
  end
end)
"""


def bench_requests_waiting(rig):
    def slow_frame():
        return percentile([timed(host.step, 0.05) for _ in range(500)], 0.99)

    rig.mod("m.lua", MOD)
    waiting, idle = [], []
    with WebServer() as server:
        host = quiet_host(rig, {"world.units": moving_units(200), "http.allow": {"m": [server.name]}})
        for sent in range(50, 500, 50):
            idle.append(slow_frame())
            server.release.clear()
            host.emit("t.ask", f"{server.url}/slow")
            wait_for(lambda sent=sent: len(server.seen) == sent)
            waiting.append(slow_frame())
            server.release.set()
            wait_for(lambda sent=sent: host.state("m")["answers"] == sent, lambda: host.step(0.05))
    work = "the 99th-percentile frame of a Lua mod that reads 200 units, with 50 HTTP requests waiting"
    yield at_most(work, waiting, "with none", idle, 1.5)
