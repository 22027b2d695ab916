"""The earth under the map, in headless Chromium."""

import json
import re
import zipfile
from itertools import combinations

import numpy as np
import pytest
from playwright.sync_api import expect

from browser import contact, overlap, served
from hardpoint_plugins.console.worker import chart
from hardpoint_plugins.dcs.catalogue.theatres import projection_of
from hardpoint_plugins.world import outlines, projector
from support import Rig, corpus, wait_for

FILES = {
    "mission.toml": '[world]\nunits = [{ name = "Post", side = "blue", kind = "static", position = { x = 5, z = -7 } }]'
}
FORCES = """mission = { theatre = "Caucasus", coalition = {
  red = { bullseye = { x = -277777, y = 611111 } },
  blue = { bullseye = { x = -318520, y = 600000 }, country = { { id = 2, vehicle = { group = {
    { name = "A", units = { { name = "Alpha", type = "Hummer", x = -300000, y = 600000 } } },
    { name = "B", units = { { name = "Bravo", type = "Hummer", x = -300000, y = 637040 } } } } } } } } } }"""
MOVER = """
hp.on("chat", function() hp.use("world").move("Bravo", { x = -337040, z = 600000 }) end)
"""
SEA, LAND = [11, 25, 39], [25, 37, 42]
MIDDLE = (
    """map => [...map.getContext("2d").getImageData(map.width / 2 + 60, map.height / 2 + 60, 1, 1).data].slice(0, 3)"""
)
CHARTED_METRES = """async () => (await import("./page/geography.js")).geography.chart?.reach ?? 0"""
NAMES_DRAWN = """async (map) => {
  const [pen, corner] = [map.getContext("2d"), map.getBoundingClientRect()];
  const boxes = {};
  pen.fillText = (text, x, y) => {
    const box = { x: corner.x + x, y: corner.y + y - 5, width: pen.measureText(text).width, height: 10 };
    if (/^[A-Z]/.test(text)) boxes[text] = box;
  };
  map.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }));
  await new Promise(requestAnimationFrame);
  delete pen.fillText;
  return boxes;
}"""


@pytest.fixture(scope="module")
def shared_caucasus(browser, tmp_path_factory):
    rig = Rig(tmp_path_factory.mktemp("caucasus"))
    rig.write("mission.toml", '[world]\nsource = "a.miz"\n[console]\npasswords = { blue = "sky", red = "sun" }')
    rig.mod("mover.lua", MOVER)
    with zipfile.ZipFile(rig.folder / "a.miz", "w") as miz:
        miz.writestr("mission", FORCES)
    with served(browser, rig, tmp_path_factory.mktemp("runs"), "--set", "picture.update_time=0.3") as console:
        yield console


@pytest.fixture
def caucasus(shared_caucasus, browser):
    yield shared_caucasus
    for context in browser.contexts:
        context.close()
    assert shared_caucasus.problems == []


def fact(page, name):
    return page.locator("#details-facts div").filter(has=page.locator("dt", has_text=name)).locator("dd")


def overhear(page):
    heard = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda text: heard.append(text)))
    expect(page.locator("#app")).to_be_visible()
    page.reload()
    return heard


def first(page, heard, type):
    found = wait_for(
        lambda: [text for text in heard if f'"type":"{type}"' in text[:30]], lambda: page.wait_for_timeout(20)
    )
    return json.loads(found[0])


def is_land(drawn, x, z):
    """By the last outline that is painted over the point."""
    land = False
    for outline in drawn["outlines"]:
        ring = np.reshape(outline["points"], (-1, 2))
        (x0, z0), (x1, z1) = ring.T, np.roll(ring, -1, axis=0).T
        at = (x0 <= x) != (x1 <= x)
        crossed = (z < z0[at] + (z1 - z0)[at] * (x - x0[at]) / (x1 - x0)[at]).sum()
        if crossed % 2 and outline["kind"] != "border":
            land = outline["kind"] != "lake"
    return land


def test_a_world_with_no_projection_keeps_plain_metres(console):
    page = console.admin()
    contact(page, "Post").click()
    expect(fact(page, "Position")).to_have_text("5 N 7 W")
    expect(fact(page, "Heading")).to_have_text("000° grid")
    expect(page.locator("#details")).not_to_contain_text("MGRS")


def test_positions_are_read_as_pilots_do_in_units_that_are_remembered(caucasus):
    page = caucasus.controller()
    contact(page, "Alpha").click()
    expect(fact(page, "Position")).to_have_text(re.compile(r"42°\d\d\.\d\d\u2032N 41°\d\d\.\d\d\u2032E"))
    expect(fact(page, "MGRS")).to_have_text(re.compile(r"37T [FG]G \d{5} \d{5}"))
    expect(fact(page, "Heading")).to_have_text("000° grid · 006° true")
    expect(fact(page, "Bullseye, blue")).to_have_text("000° grid · 18.5 km")
    page.get_by_label("Units").select_option("aviation")
    expect(fact(page, "Bullseye, blue")).to_have_text("000° grid · 10 nm")
    page.reload()
    contact(page, "Alpha").click()
    expect(fact(page, "Speed")).to_have_text("0 kt")
    expect(page.locator("#scale")).to_have_text(re.compile(r"^[125]0* nm$"))
    page.locator("#map").hover()
    expect(page.locator("#cursor")).to_have_text(re.compile(r"Bullseye, blue .* nm\s37T .*\s42°.*\u2032E"))


def test_the_sea_is_drawn_and_panning_brings_the_land(caucasus):
    page = caucasus.admin()
    contact(page, "Alpha").click()
    wait_for(lambda: page.locator("#map").evaluate(MIDDLE) == SEA)
    wait_for(lambda: page.locator("#map").evaluate(MIDDLE) == LAND, lambda: page.locator("#map").press("ArrowRight"))
    expect(page.locator("#no-coasts")).to_be_hidden()


def test_names_keep_off_each_other_and_the_panels(caucasus):
    page = caucasus.admin()
    contact(page, "Alpha").click()
    for _ in range(7):
        page.get_by_label("Zoom out").click()
    map, seen = page.locator("#map"), set()
    wait_for(lambda: page.evaluate(CHARTED_METRES) > 1_000_000)  # The charts of the zooms on the way reach less far.
    wait_for(lambda: "Batumi" in map.evaluate(NAMES_DRAWN), lambda: map.press("ArrowRight"))
    panels = [page.locator(each).bounding_box() for each in ("#view-tools", "#zoom-tools", "#details")]
    for _ in range(5):  # Each look pans, which takes airfields under the details.
        names = map.evaluate(NAMES_DRAWN)
        names.pop("Alpha", None)  # The selected contact's name may lie on others.
        seen |= set(names)
        assert [pair for pair in combinations([*panels, *names.values()], 2) if overlap(*pair)] == []
    assert len(seen) > 3


def test_a_controller_is_sent_only_their_own_bullseye(caucasus):
    page = caucasus.controller(side="red", password="sun")
    heard = overhear(page)
    assert first(page, heard, "geography")["bullseyes"] == [{"side": "red", "x": -277777, "z": 611111}]
    first(page, heard, "chart")
    assert [text for text in heard if "318520" in text and '"chart"' not in text[:30]] == []


def test_the_ruler_is_placed_by_touch_and_follows_a_contact(caucasus):
    page = caucasus.controller(has_touch=True)
    page.get_by_role("button", name="Ruler").tap()
    for name in ("Alpha", "Bravo"):
        contact(page, name).tap()  # This centres the map on it.
        page.locator("#map").tap()
    reading = page.locator("#ruler-reading")
    expect(reading).to_have_text("Alpha to Bravo: 090° grid · 096° true · 37 km")
    page.get_by_label("Message").fill("move")
    page.get_by_label("Message").press("Enter")
    expect(reading).to_have_text("Alpha to Bravo: 180° grid · 186° true · 37 km")
    page.keyboard.press("Escape")
    expect(reading).to_be_hidden()


def test_without_the_coastlines_the_map_says_how_to_get_them(caucasus, monkeypatch):
    monkeypatch.setattr(outlines, "read_sheet", lambda name: None)
    bare = chart.chart_message.__wrapped__(projection_of("Caucasus"), 0, 0, 1000).decode()
    page = caucasus.admin()
    expect(page.locator("#app")).to_be_visible()

    def without_coasts(socket):
        socket.connect_to_server().on_message(lambda text: socket.send(bare if '"chart"' in text[:30] else text))

    page.route_web_socket("**/ws", without_coasts)
    page.reload()
    expect(page.get_by_text('pip install ".[dcs]"')).to_be_visible()


def test_a_recording_brings_its_projection_and_bullseye_later(browser, rig, tmp_path):
    rig.write("mission.toml", '[world]\nsource = "a.acmi"')
    rig.write(
        "a.acmi",
        "FileType=text/acmi/tacview\nFileVersion=2.2\n#0\n0,Title=x\n#1\n"
        "1,T=-70.5|-33.25|900,Type=Air+FixedWing,Color=Blue,Pilot=Condor\n"
        "#2\n2,T=-70.5|-33|0,Type=Navaid+Static+Bullseye,Color=Blue\n#600\n1,T=||901\n",
    )
    with served(browser, rig, tmp_path) as console:
        page = console.admin()
        contact(page, "Condor").click()
        expect(fact(page, "Position")).to_have_text("33°15.00\u2032S 70°30.00\u2032W")
        expect(fact(page, "Bullseye, blue")).to_have_text("180° grid · 27.7 km")
        page.close()


@pytest.mark.parametrize("centre", [(179.9, -17), (0, 89), (40, 0)])
def test_the_graticule_lies_where_its_labels_say(centre):
    projection = f"+proj=tmerc +lon_0={centre[0]} +lat_0={centre[1]} +ellps=WGS84"
    lines = json.loads(chart.chart_message(projection, 0, 0, 2**18))["graticule"]
    assert {line["axis"] for line in lines} == {"latitude", "longitude"}
    for line in lines:
        found = chart.where(projection, *line["points"][64:66])[line["axis"]]
        assert (found - line["degrees"] + 180) % 360 == pytest.approx(180, abs=0.01)


def test_kola_is_where_it_should_be(browser, rig, tmp_path):
    rig.write("mission.toml", f"[world]\nsource = {json.dumps(str(corpus('miz/kola.miz')))}")
    with served(browser, rig, tmp_path) as console:
        page = console.admin()
        contact(page, re.compile(r"Aerial-1-1\b")).click()
        expect(fact(page, "Position")).to_have_text(re.compile(r"67°0[45]\.\d\d\u2032N 26°3[45]\.\d\d\u2032E"))
        page.close()
    drawn = json.loads(chart.chart_message(projection_of("Kola"), 0, 0, 2**20))
    fields = {field["name"]: (field["x"], field["z"]) for field in drawn["airfields"]}

    def ashore(x, z, metres):
        return [is_land(drawn, x + north, z + east) for north in (-metres, 0, metres) for east in (-metres, 0, metres)]

    assert len(fields) > 25
    assert [name for name, at in fields.items() if not any(ashore(*at, 1500))] == []
    assert [all(ashore(*fields[name], 5000)) for name in ("Bodo", "Andoya", "Kiruna")] == [False, False, True]
    assert not is_land(drawn, *projector(projection_of("Kola"))(35, 71)[::-1])  # the Barents Sea
