"""Things on the map move by the host's clock. A replay's can be slowed, hurried and stopped."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from browser import DESK, Console, contact
from ports import free_port
from support import Process, Rig, wait_for

MISSION = """
[picture]
max_loop_unit = 1

[world]
zones = [{ name = "Screen", follows = "Jet", radius = 400 }]
units = [
  { name = "Jet", side = "blue", kind = "plane", position = { x = 0, y = 900, z = 0 }, route = [{ x = 0, z = 1e6, speed = 300 }] },
  { name = "Post", side = "blue", kind = "static", position = { x = 500, z = 0 } },
]
"""
MOD = """
hp.every(0.5, function()
  local at = hp.use("world").unit("Jet").position
  hp.use("weapons").show("wingman", { position = at, velocity = { x = 0, y = 0, z = 300 } })
end)
"""
NOTE_PLACES = """async () => {
  const { Camera } = await import("./page/camera.js");
  const pen = document.getElementById("map").getContext("2d");
  const [{ prepare }, { arc, translate }] = [Camera.prototype, pen];
  let camera;
  const note = (thing, left) => (drawn.at(-1)[thing] = camera.toGround(left, 0).z);
  window.drawn = [];
  Camera.prototype.prepare = function (each) {
    if (each === pen) drawn.push({ centre: (camera = this).z });
    prepare.call(this, each);
  };
  pen.arc = (left, top, radius, ...rest) => {
    note(radius === 16 ? "jet" : "zone", left);
    arc.call(pen, left, top, radius, ...rest);
  };
  pen.translate = (left, top) => {
    note("weapon", left);
    translate.call(pen, left, top);
  };
}"""


@pytest.fixture(scope="module")
def shared_console(browser, tmp_path_factory):
    rig = Rig(tmp_path_factory.mktemp("flight"))
    rig.write("mission.toml", MISSION)
    rig.mod("m.lua", MOD)
    with rig.open(settings={"journal.file": "flight.journal"}) as host:
        host.advance(600)
    with Process(
        rig.folder, rig.folder / "flight.journal", "--paused", "--set", f"console.port={free_port()}", verb="replay"
    ) as run:
        yield Console(browser, rig, run)


def test_a_jet_its_zone_and_a_weapon_keep_to_the_hosts_clock(console):
    page = console.admin(**DESK)
    page.evaluate(NOTE_PLACES)

    def stand_where_the_host_is():
        true = 300 * console.api("replay")[1]["replay"]["t"]
        last = page.evaluate("drawn.at(-1)") or {}
        return [last.get(thing) for thing in ("jet", "zone", "weapon")] == pytest.approx([true] * 3, abs=2)

    console.api("replay", {"action": "goto", "to": 11.7})  # long after the jet was last read
    expect(page.locator("#replay-reading")).to_contain_text("00:11.70")
    wait_for(lambda: contact(page, "Jet").click() or stand_where_the_host_is())
    contact(page, "Jet").click()
    wait_for(lambda: page.evaluate("drawn.at(-1).centre") == pytest.approx(300 * 11.7, abs=2))

    page.get_by_role("button", name="Follow").click()
    for speed, until in [(0.25, 12.5), (10, 30)]:
        page.evaluate("drawn.length = 0")
        console.api("replay", {"action": "resume", "speed": speed})
        page.wait_for_function("(metres) => drawn.at(-1)?.jet > metres", arg=300 * until)
        drawn = page.evaluate("drawn")
        for thing in ("jet", "zone", "weapon"):
            places = [frame[thing] for frame in drawn if thing in frame]
            assert min(later - earlier for earlier, later in pairwise(places)) > -0.01, (speed, thing)
    console.api("replay", {"action": "pause"})
    wait_for(stand_where_the_host_is)
