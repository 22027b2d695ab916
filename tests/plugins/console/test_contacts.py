"""Contacts on the map, in the list and in the details, in headless Chromium."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from browser import contact
from support import wait_for

MISSION = """
[console]
passwords = { blue = "sky", red = "sea" }

[picture]
update_time = 0.2
minimum_frame_update = 0.05
max_loop_unit = 500

[world]
units = [
  { name = "Eye", side = "blue", kind = "ship", position = { x = 0, z = 0 }, detection_range = 9000 },
  { name = "Bandit", side = "red", kind = "plane", position = { x = 2000, y = 3000, z = 3000 } },
]
"""
MOD = """
world = hp.use("world")
local added = {}

function add(name, x, z, more)
  local unit = { name = name, side = "blue", kind = "vehicle", position = { x = x, z = z } }
  for key, value in pairs(more or {}) do unit[key] = value end
  world.spawn(unit)
  added[#added + 1] = name
end

function clear()
  for _, name in ipairs(added) do world.remove(name) end
  added = {}
end
"""
FILES = {"mission.toml": MISSION, "mods/stage.lua": MOD}
WATCH_THE_MAP = """() => {
  const pen = document.getElementById("map").getContext("2d");
  const { fillText, setTransform } = pen;
  pen.setTransform = (...args) => { window.texts = {}; setTransform.apply(pen, args); };
  pen.fillText = (text, x, y) => { texts[text] = [x, y]; fillText.call(pen, text, x, y); };
  window.texts = {};
}"""
BLUE_LEFT_OF_CENTRE = """() => {
  const map = document.getElementById("map");
  const { data } = map.getContext("2d").getImageData(map.width / 2 - 60, map.height / 2 - 2, 30, 5);
  return data.filter((value, index) => index % 4 === 2 && value > 60).length;
}"""


@pytest.fixture
def lua(console, browser):
    """Runs Lua in the mod, and afterwards removes the units that it added."""
    request = browser.new_context().request
    headers = {"Authorization": f"Bearer {console.link.partition('#token=')[2]}"}

    def run(code):
        reply = request.post(f"{console.address}api/mods/stage/eval", data={"code": code}, headers=headers)
        assert reply.ok, reply.text()

    yield run
    run("clear()")


@contextmanager
def mono_radar(console):
    console.rig.write("mission.custom.toml", '[picture]\nmode = "mono_radar"\n')
    try:
        yield
    finally:
        console.rig.write("mission.custom.toml", "# no settings")


def showing(page, count):
    """Waits for so many contacts, and fits the map to them."""
    expect(page.locator("#contact-count")).to_have_text(str(count))
    page.evaluate(WATCH_THE_MAP)
    page.locator("#zoom-fit").click()
    return page


def texts(page):
    """What the map wrote in its last frame, and where."""
    return page.evaluate("texts")


def test_a_stack_is_counted_and_clicks_reach_each_member(console, lua):
    lua("for i = 1, 3 do add('Tank ' .. i, -3000, i) end; add('Spy', -3000, 0, { side = 'red' })")
    page = showing(console.admin(), 6)
    wait_for(lambda: "3" in texts(page))
    assert "4" not in texts(page)
    contact(page, "Tank 1").click()
    for name in ("Tank 2", "Tank 3", "Spy"):
        page.locator("#map").click()
        expect(page.locator("#details-name")).to_have_text(name)


def test_the_ruler_takes_the_contact_that_a_stack_shows(console, lua):
    lua("for i = 1, 3 do add('Tank ' .. i, -3000, i) end")
    page = showing(console.controller(), 5)
    contact(page, "Tank 2").click()
    wait_for(lambda: "Tank 2" in texts(page))
    page.get_by_role("button", name="Ruler").click()
    page.locator("#map").click()
    page.locator("#map").click(position={"x": 50, "y": 200})
    expect(page.locator("#ruler-reading")).to_contain_text("Tank 2 to point")


def test_a_crowd_leaves_a_lone_contact_its_label_and_the_list_reaches_all(console, lua):
    for row in range(15):
        lua(f"for i = 1, 20 do add('Tank ' .. {row * 20} + i, {row} * 400, i * 400) end")
    lua("add('Zulu', -3000, -5000)")
    page = showing(console.controller(), 303)
    wait_for(lambda: "Zulu" in texts(page))

    page.locator("#contacts").hover()
    page.mouse.wheel(0, 100_000)
    expect(contact(page, "Zulu")).to_be_in_viewport()
    page.get_by_label("Search contacts").fill("tank")
    expect(page.locator("#contact-count")).to_have_text("300 of 303 match")
    expect(page.locator("#contacts li").first).to_contain_text("Tank 1")


def test_a_followed_contact_stays_centred_and_leaves_a_trail(console, lua):
    lua("add('Runner', -2000, 0, { kind = 'plane' })")
    page = showing(console.controller(), 3)
    page.locator("#show-rings").uncheck()
    contact(page, "Runner").click()
    page.get_by_role("button", name="Follow").click()
    page.get_by_label("Close details").click()
    page.locator("#map").hover(position={"x": 100, "y": 200})
    page.mouse.wheel(0, 100)
    assert page.evaluate(BLUE_LEFT_OF_CENTRE) < 20
    lua("world.move('Runner', { x = -2000, z = 50000 }, 90)")
    wait_for(lambda: "Eye" not in texts(page) and "Runner" in texts(page))
    wait_for(lambda: page.evaluate(BLUE_LEFT_OF_CENTRE) >= 30)
    expect(page.locator("#follow-notice")).to_contain_text("Following Runner")
    page.locator("#map").press("ArrowLeft")
    expect(page.locator("#follow-notice")).to_be_hidden()


def test_an_empty_view_says_so_and_leads_back(console):
    page = showing(console.controller(), 2)
    for _ in range(15):
        page.locator("#map").press("ArrowUp")
    expect(page.locator("#empty-notice")).to_contain_text("No contacts in this part")
    page.get_by_role("button", name="Show all").click()
    expect(page.locator("#empty-notice")).to_be_hidden()


def test_a_lost_contact_leaves_its_last_place_for_a_minute(console, lua):
    lua("add('Ghost', 1000, 1000, { side = 'red' })")
    page = showing(console.controller(), 3)
    page.clock.install()
    contact(page, "Ghost").click()
    lua("world.move('Ghost', { x = 90000, z = 0 })")
    expect(page.locator("#details")).to_contain_text(re.compile(r"Lost \d+ s ago"))
    expect(page.get_by_role("button", name="Set label")).to_be_hidden()
    wait_for(lambda: "Lost: Ghost" in texts(page))
    page.clock.fast_forward(61_000)
    expect(page.locator("#details")).to_be_hidden()
    wait_for(lambda: "Lost: Ghost" not in texts(page))


def test_a_change_of_view_loses_nothing_and_lasts_over_a_reload(console):
    page = showing(console.admin(), 2)
    page.locator("#view-side").select_option("red")
    showing(page, 1)
    wait_for(lambda: "Bandit" in texts(page))
    assert "Lost: Eye" not in texts(page)
    page.reload()
    expect(page.locator("#radar-notice")).to_contain_text("The red side has no radar")
    expect(page.locator("#view-side")).to_have_value("red")


def test_a_double_click_sets_a_label_once_and_the_box_holds_it(console, lua):
    lua("add('Scout', 500, 500)")
    page = console.controller()
    contact(page, "Scout").click()
    box = page.get_by_label("New label")
    box.fill("Lead")
    page.get_by_role("button", name="Set label").dblclick()
    expect(contact(page, "Scout")).to_contain_text("Lead")
    contact(page, "Eye").click()
    expect(box).to_have_value("")
    contact(page, "Scout").click()
    expect(box).to_have_value("Lead")
    page.get_by_role("button", name="suspect").click()
    console.process.wait_for("symbol_changed", symbol="suspect")
    changes = [event["data"] for event in console.process.events("symbol_changed")]
    assert [(change["symbol"], change["label"]) for change in changes] == [("friend", "Lead"), ("suspect", "Lead")]

    lua("hp.use('picture').change_symbol({ side = 'blue', unit = 'Scout', label = 'Two' })")
    expect(box).to_have_value("Two")


def test_the_chosen_radar_is_kept_and_its_loss_is_told(console, lua):
    outpost = "add('Outpost', 0, -4000, { detection_range = 100 })"
    lua(outpost)
    with mono_radar(console):
        page = console.controller()
        box, notice = page.locator("#view-radar"), page.locator("#radar-notice")
        box.select_option("Outpost")
        expect(contact(page, "Bandit")).to_be_hidden()
        page.reload()
        expect(box).to_have_value("Outpost")
        expect(contact(page, "Bandit")).to_be_hidden()

        lua("world.destroy('Outpost')")
        expect(notice).to_contain_text("Radar Outpost is lost")
        expect(box.locator(":checked")).to_have_text("Outpost (lost)")
        page.reload()
        expect(notice).to_contain_text("Radar Outpost is lost. Showing Eye instead.")
        expect(box).to_have_value("Eye")

        lua(outpost)
        expect(box).to_have_value("Outpost")
        expect(notice).to_be_hidden()

        lua("world.destroy('Outpost')")
        expect(notice).to_be_visible()
        page.reload()
        page.get_by_role("button", name="Keep this one").click()
        expect(notice).to_be_hidden()


def test_a_sides_first_radar_is_taken_up(console, lua):
    with mono_radar(console):
        page = console.controller(side="red", password="sea")
        expect(page.locator("#view-radar :checked")).to_have_text("none")
        expect(page.locator("#radar-notice")).to_contain_text("has no radar")
        lua("add('Dish', 500, 0, { side = 'red', detection_range = 9000 })")
        expect(page.locator("#view-radar")).to_have_value("Dish")
        expect(contact(page, "Eye")).to_be_visible()
        expect(page.locator("#radar-notice")).to_be_hidden()
