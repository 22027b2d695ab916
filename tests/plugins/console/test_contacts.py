"""Contacts on the map, in the list and in the details, in headless Chromium."""

import re
import time
from contextlib import contextmanager
from itertools import combinations

import pytest
from playwright.sync_api import expect

from browser import PHONE, contact, overlap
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
  const { arc } = pen;
  pen.arc = (x, y, r, ...rest) => { if (r > 16) texts[`ring ${Math.round(x)}`] = [x, y]; arc.call(pen, x, y, r, ...rest); };
  pen.fillText = (text, x, y) => { texts[text] = [x, y]; fillText.call(pen, text, x, y); };
  window.texts = {};
}"""
BLUE_AT = """([x, y]) => map.getContext("2d").getImageData(x - 3, y - 3, 6, 6).data.some((value, index) => index % 4 === 2 && value > 150)"""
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


def test_a_crowd_that_is_being_panned_keeps_its_symbols_labels_and_clicks_together(console, lua):
    for row in range(20):
        lua(f"for i = 1, 20 do add('Tank ' .. {row * 20} + i, {row} * 800, i * 800) end")
    lua("add('Alpha', -3000, -5000)")
    page = console.controller()
    page.clock.install()
    showing(page, 403)
    contact(page, "Alpha").click()  # This centres the map on it.
    page.get_by_label("Close details").click()
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 2)  # so that the pan does not end
    for key in ["ArrowRight"] * 3 + ["ArrowLeft"] * 3 + ["ArrowRight"]:
        page.locator("#map").press(key)
        page.clock.run_for(20)
    width, height = page.evaluate("[map.clientWidth, map.clientHeight]")
    assert texts(page)["Alpha"] == pytest.approx([width / 2 - 60 + 24, height / 2], abs=2)
    assert page.evaluate(BLUE_AT, [width / 2 - 60, height / 2])
    page.locator("#map").click(position={"x": width / 2 - 60, "y": height / 2})
    expect(page.locator("#details-name")).to_have_text("Alpha")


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


def test_a_radars_view_keeps_its_labels_until_that_radar_is_lost(console, lua):
    lua("add('Outpost', 0, -4000, { detection_range = 9000 }); add('Mole', 0, -2000, { side = 'red' })")
    with mono_radar(console):
        page = console.controller()
        box = page.locator("#view-radar")
        box.select_option("Outpost")
        contact(page, "Mole").click()
        expect(page.locator("#details")).to_contain_text("belong to the view from Outpost")
        page.get_by_label("New label").fill("Spy")
        page.get_by_label("New label").press("Enter")
        expect(contact(page, "Mole")).to_contain_text("Spy")
        box.select_option("Eye")
        expect(page.locator("#labels-notice")).to_contain_text("view from Eye. Symbols and labels set for Outpost stay")
        expect(contact(page, "Mole")).not_to_contain_text("Spy")

        box.select_option("Outpost")
        expect(contact(page, "Mole")).to_contain_text("Spy")
        lua("world.destroy('Outpost')")
        expect(page.locator("#radar-notice")).to_contain_text("is lost")
        box.select_option("Eye")
        expect(contact(page, "Bandit")).to_be_visible()
        expect(contact(page, "Mole")).to_contain_text("Spy")
        expect(page.locator("#labels-notice")).to_be_hidden()


def test_a_radar_that_is_off_is_told_of_and_has_no_ring(console, lua):
    page = showing(console.controller(), 2)
    for _ in range(4):
        page.locator("#map").press("-")

    def rings():
        return sum(text.startswith("ring ") for text in texts(page))

    wait_for(lambda: rings() == 1)
    try:
        lua("world.set_emission('Eye', false)")
        expect(page.locator("#radar-notice")).to_contain_text("The blue side's radars are switched off")
        wait_for(lambda: texts(page) and rings() == 0)
        with mono_radar(console):
            expect(page.locator("#radar-notice")).to_contain_text("Radar Eye is switched off")
            expect(page.locator("#view-radar :checked")).to_have_text("Eye (off)")
    finally:
        lua("world.set_emission('Eye', true)")
    expect(page.locator("#view-radar")).to_be_hidden()
    expect(page.locator("#radar-notice")).to_be_hidden()


def test_a_search_ignores_accents_and_finds_own_groups_and_lost_contacts(console, lua):
    lua(
        "add('Unité Sol-1', 0, 500, { group = 'Großer Bodø Łódź' }); add('Ghost', 0, 900, { side = 'red', group = 'Elite' })"
    )
    page = showing(console.controller(), 4)
    search, rows = page.get_by_label("Search contacts"), page.locator("#contacts li")
    for typed, found in [("unite sol", ["Unité"]), ("elite", []), ("GROSSER bodo lodz", ["Unité"])]:
        search.fill(typed)
        expect(rows).to_have_text([re.compile(name) for name in found])
    lua("world.remove('Ghost')")
    search.fill("ghost")
    expect(rows).to_have_text([re.compile("Ghost.*Lost")])
    contact(page, "Ghost").click()
    expect(page.locator("#details-lost")).to_be_visible()


NOTE_SYMBOLS = """() => {
  const pen = document.getElementById("map").getContext("2d");
  const { drawImage, setTransform } = pen;
  pen.setTransform = (...args) => { window.symbols = []; setTransform.apply(pen, args); };
  pen.drawImage = (image, x, y, ...size) => {
    const map = pen.canvas.getBoundingClientRect();
    if (size.length) symbols.push({ x: map.x + x, y: map.y + y, width: size[0], height: size[1] });
    drawImage.call(pen, image, x, y, ...size);
  };
}"""
SETTLE = "async () => { for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame); }"


def panels(page):
    shown = page.locator("#map-frame .floating, #map-notices p, #scale, #cursor").filter(visible=True)
    return [each.bounding_box() for each in shown.all()]


def symbols_in_the_clear(page):
    page.evaluate(SETTLE)
    covers = panels(page)
    return [each for each in page.evaluate("symbols") if not any(overlap(each, cover) for cover in covers)]


def tap(page, x, y, times):
    """The taps carry their own times, so they make a double tap however slow the machine is."""
    session, began = page.context.new_cdp_session(page), time.time()
    for step, points in enumerate([[{"x": x, "y": y}], []] * times):
        touch = {"type": "touchStart" if points else "touchEnd", "touchPoints": points}
        session.send("Input.dispatchTouchEvent", touch | {"timestamp": began + step * 0.06})


def note_presses(page):
    page.evaluate(NOTE_SYMBOLS)
    page.locator("#details").evaluate("(d) => { window.pressed = []; d.onclick = (e) => pressed.push(e.target.id); }")


@pytest.mark.parametrize("taps", [1, 2])
def test_a_tap_low_on_the_map_only_selects_and_the_unit_stays_in_sight(console, taps):
    page = console.controller(side="red", password="sea", **PHONE)
    expect(page.locator("#contact-count")).to_have_text("1")
    note_presses(page)
    page.locator("#zoom-fit").tap()
    (symbol,) = symbols_in_the_clear(page)
    page.mouse.move(symbol["x"] + 14, symbol["y"] + 14)
    page.mouse.down()
    page.mouse.move(345, 600)
    page.mouse.up()
    page.evaluate(SETTLE)
    tap(page, 345, 600, taps)
    expect(page.locator("#details-name")).to_have_text("Bandit")
    assert len(symbols_in_the_clear(page)) == 1
    assert page.evaluate("pressed") == []
    page.get_by_role("button", name="Follow").tap()
    assert page.evaluate("pressed") == ["details-follow"]


def test_a_double_tap_in_the_list_or_with_the_ruler_counts_once(console, lua):
    lua("for i = 1, 8 do add('Tank ' .. i, -3000, i * 900) end")
    page = console.controller(**PHONE)
    note_presses(page)
    page.get_by_role("navigation").get_by_role("button", name="Contacts").tap()
    expect(page.locator("#contact-count")).to_have_text("10")
    tap(page, 345, contact(page, "Tank 8").bounding_box()["y"] + 20, 2)
    expect(page.locator("#details-name")).to_have_text("Tank 8")
    page.get_by_role("button", name="Ruler").tap()
    tap(page, 60, 300, 2)
    page.evaluate(SETTLE)
    expect(page.locator("#ruler-reading")).to_contain_text("Choose the second point")
    assert page.evaluate("pressed") == []


def test_fit_leaves_no_contact_under_a_panel_and_no_panel_under_another(console, lua):
    lua("for i = 0, 3 do add('A corner with a long name ' .. i, i % 2 * 20000 - 9000, (i < 2 and -9000 or 11000)) end")
    page = console.admin(**PHONE)
    page.locator("#view-side").select_option("blue")
    page.evaluate(NOTE_SYMBOLS)
    page.get_by_role("navigation").get_by_role("button", name="Contacts").tap()
    contact(page, "long name 3").tap()
    page.locator("#ruler").press("Enter")
    for width, height in [(320, 568), (568, 320), (1000, 620), (1280, 720)]:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate(SETTLE)
        page.locator("#map").press("f")
        assert len(symbols_in_the_clear(page)) == 6, width
        assert [pair for pair in combinations(panels(page), 2) if overlap(*pair)] == [], width
        assert page.locator("#details-name").evaluate("(name) => name.scrollWidth <= name.clientWidth")
