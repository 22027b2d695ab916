"""The page on a touch screen 390 px wide."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from browser import PHONE, contact, overlap

MISSION = """
[mission]
name = "Operation Northern Watch, part two"

[console]
passwords = { blue = "sky" }

[picture]
update_time = 0.3

[milestones]
entries = [{ name = "Start", at = 0 }, { name = "Bandit down", when = { unit_dead = "Bandit" } }, { name = "Dusk", at = 1800 }]

[world]
units = [
  { name = "Eye", side = "blue", kind = "plane", position = { x = 0, y = 3000, z = 0 }, detection_range = 9000 },
  { name = "Hawk", side = "blue", kind = "helicopter", position = { x = 0, y = 300, z = 900 }, player = "Ann" },
  { name = "Bandit", side = "red", kind = "plane", position = { x = 2000, y = 3000, z = 0 } },
]
"""
LINE = "The convoy has reached the bridge at the northern end of the valley, and waits for cover."
FILES = {
    "mission.toml": MISSION,
    "mods/convoy/mod.toml": '[settings]\ntrucks = 4\nwebhook = ""\n',
    "mods/convoy/main.lua": f'hp.log("{LINE}")\nhp.use("ui").menu("Support/Send a truck", function() end)',
    "mods/broken.lua": f'error("{"long" * 40}")',
}
FAULTS = """() => {
  const faults = document.documentElement.scrollWidth > 390 ? ["the page scrolls sideways"] : [];
  const within = document.querySelector("dialog[open]") ?? document.body;
  for (const each of within.querySelectorAll("button, input, select, textarea, summary, .scroll, header > *")) {
    if (!each.checkVisibility({ visibilityProperty: true })) continue;
    const name = each.id || each.ariaLabel || each.textContent;
    const box = (each.type === "checkbox" ? each.closest("label") : each).getBoundingClientRect();
    if ((box.left < 0 || box.right > 390) && !each.closest("#story-graph")) faults.push(`${name} is off the screen`);
    if (each.matches(".scroll")) {
      if (each.scrollWidth > each.clientWidth) faults.push(`${name} scrolls sideways`);
    } else if (!each.matches("header > :not(button)") && Math.min(box.width, box.height) < 44) {
      faults.push(`${name} is too small`);
    }
  }
  return faults;
}"""


def visit(page, section, tab=None):
    page.get_by_role("navigation").get_by_role("button", name=section).tap()
    if tab:
        page.get_by_role("tab", name=tab).tap()
    assert page.evaluate(FAULTS) == []


def touch(page, *steps):
    """Each step is where the fingers are."""
    session = page.context.new_cdp_session(page)
    for index, fingers in enumerate([*steps, []]):
        kind = "touchStart" if index == 0 else "touchMove" if fingers else "touchEnd"
        points = [{"x": x, "y": y, "id": id} for id, (x, y) in enumerate(fingers)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def test_the_admin_reaches_everything(console):
    page = console.admin(**PHONE)
    for each in (page.locator("#connection"), page.locator("#clock"), page.locator("#alert")):
        expect(each).to_be_in_viewport(ratio=1)
    visit(page, "Log")
    line = page.locator("#log").get_by_text(LINE)
    expect(line).to_be_visible()
    assert line.bounding_box()["width"] > 340
    visit(page, "Log", "Lua")
    for tab in ("Systems", "Timings", "Mods"):
        visit(page, "Host", tab)
    page.get_by_label("Settings of convoy").tap()
    page.get_by_label("trucks", exact=True).fill("5")
    page.get_by_label("Save trucks").tap()
    expect(page.get_by_role("dialog")).to_contain_text("convoy runs with it")
    assert page.evaluate(FAULTS) == []
    page.get_by_label("Close settings").tap()
    visit(page, "Chat")
    visit(page, "Chat", "Player menus")
    visit(page, "Map")


def test_a_controller_marks_a_contact_and_chats(console):
    page = console.controller(**PHONE)
    expect(page.get_by_role("navigation").get_by_role("button")).to_have_text(["Map", "Contacts", "Chat"])
    visit(page, "Contacts")
    contact(page, "Bandit").tap()
    expect(page.locator("#details")).to_be_in_viewport(ratio=1)
    assert page.evaluate(FAULTS) == []
    suspect = page.locator("#details").get_by_role("button", name="suspect")
    suspect.tap()
    expect(suspect).to_have_attribute("aria-pressed", "true")
    visit(page, "Chat")
    page.get_by_label("Message").fill("Bandit, north")
    page.get_by_role("button", name="Send", exact=True).tap()
    expect(page.locator("#chat").get_by_text("Bandit, north")).to_be_in_viewport()


@pytest.mark.parametrize("role", ["admin", "controller"])
def test_the_map_is_dragged_tapped_and_pinched(console, role):
    page = getattr(console, role)(**PHONE)
    visit(page, "Contacts")
    contact(page, "Bandit").tap()  # This centres the map on it.
    page.get_by_label("Close details").tap()
    box = page.locator("#map").bounding_box()
    assert box["height"] > 550
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    touch(page, [(x, y)], [(x - 40, y - 30)], [(x - 80, y - 60)])
    expect(page.locator("#details")).to_be_hidden()
    touch(page, [(x - 80, y - 60)], [(x - 75, y - 57)])  # A finger rolls as it taps.
    expect(page.locator("#details-name")).to_contain_text("Bandit")

    scale = page.locator("#scale").inner_text()
    touch(page, *([(x - spread, y - 40), (x + spread, y - 40)] for spread in (20, 60, 160)))
    expect(page.locator("#scale")).not_to_have_text(scale)
    assert page.evaluate("visualViewport.scale") == 1


def test_the_maps_tools_notices_and_details_leave_each_other_in_sight(console):
    page = console.admin(**PHONE)
    page.locator("#view-side").select_option("red")
    visit(page, "Contacts")
    contact(page, "Bandit").tap()
    page.get_by_role("button", name="Follow").tap()
    page.get_by_role("button", name="Ruler").tap()
    for shown in ("#ruler-reading", "#radar-notice", "#follow-notice", "#details"):
        expect(page.locator(shown)).to_be_in_viewport(ratio=1)
    assert page.evaluate(FAULTS) == []
    for width, height in ((390, 740), (740, 390)):
        page.set_viewport_size({"width": width, "height": height})
        boxes = [each.bounding_box() for each in page.locator("#view-tools, #zoom-tools, #map-notices, #details").all()]
        assert [pair for pair in combinations(boxes, 2) if overlap(*pair)] == []
