"""To judge a mod's memory the host collects its garbage, which takes long in a large heap."""

import time

import pytest

from hardpoint import HardpointError
from hardpoint.core import runner
from hardpoint.runtimes.lua.state import LuaState

LIMITS = {"host.limits.memory_mib": 8, "host.limits.frame_ms": 60_000, "host.limits.start_seconds": 1e6}
LITTERER = """
kept = {}
for n = 1, 70 do kept[n] = ("x"):rep(1e5) .. n end
local made = 0
local function litter(megabytes)
  for _ = 1, megabytes * 100 do
    made = made + 1
    local _ = ("x"):rep(1e4) .. made
    hp.now()
  end
end
hp.on("m.litter", function(event) litter(event.megabytes) end)
hp.provide("m", { litter = litter, later = function(megabytes) hp.emit("m.litter", { megabytes = megabytes }) end })
"""


@pytest.fixture
def collections(monkeypatch):
    """Each takes two minutes, by the clocks that time a mod."""
    seen, trusted = [], LuaState.trusted

    def slowly(state, entry):
        if entry == b"collect":
            seen.append(entry)
        return trusted(state, entry)

    monkeypatch.setattr(LuaState, "trusted", slowly)
    monkeypatch.setattr(runner, "perf_counter", lambda: time.perf_counter() + 120 * len(seen))
    monkeypatch.setattr(runner, "thread_time", lambda: time.thread_time() + 120 * len(seen))
    return seen


@pytest.mark.parametrize("call", ["litter", "later"])
def test_a_mod_within_its_memory_limit_is_not_stopped_for_that_time(rig, lua, collections, call):
    lua(LITTERER)
    litter = getattr(rig.open(settings=LIMITS).use("m"), call)
    for _ in range(40):
        litter(0.5)
    assert (rig.failures(), rig.status()) == ([], {"m": "running"})
    assert len(collections) > 1


def test_a_mod_that_causes_many_in_one_frame_pays_for_them_and_the_caller_is_told_the_limit(rig, lua, collections):
    lua(LITTERER)
    with pytest.raises(HardpointError, match=r"m passed its limit of 60000 ms .* host\.mod_limits\.m\.frame_ms"):
        rig.open(settings=LIMITS).use("m").litter(100)
