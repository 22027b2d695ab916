"""What a controller's page shows besides contacts, and keeps through a reload."""

import re

from playwright.sync_api import expect

from browser import NOTE_DRAWN_TEXT, contact, say
from support import wait_for

MISSION = """
[console]
passwords = { blue = "sky", red = "rose", neutral = "grey" }
zones = { blue = ["Bridge"] }

[picture]
update_time = 0.3

[world]
units = [
  { name = "Eye", side = "blue", kind = "plane", position = { x = 0, y = 3000, z = 0 }, detection_range = 12000 },
  { name = "Boat", side = "blue", kind = "ship", position = { x = -6000, z = -9000 } },
  { name = "Bandit", side = "red", kind = "plane", position = { x = 6000, y = 3000, z = 9000 } },
]
"""
MOD = """
local world, ui, weapons = hp.use("world"), hp.use("ui"), hp.use("weapons")
world.add_zone({ name = "Bridge", corners = { { x = 2000, z = -8000 }, { x = 5000, z = -7000 }, { x = 3000, z = -3000 } } })
world.add_zone({ name = "Ambush", x = -4000, z = 6000, radius = 1500 })
world.add_zone({ name = "Screen", follows = "Boat", radius = 2000 })
weapons.fire({ x = 4000, z = 3000 }, { position = { x = 0, z = 90000 }, weapon = "Shell", speed = 1 })
weapons.fire("Boat", { target = "Bandit", weapon = "Sparrow", speed = 30 })
world.spawn({ name = "Far", side = "red", kind = "ship", position = { x = -9000, z = 9000 } })
weapons.fire("Eye", { target = "Far", weapon = "Harpoon", speed = 30 })
ui.smoke({ x = -3000, z = 1000 }, "orange")
hp.every(1, function() ui.flare({ x = 0, z = 5000 }, "green") end)
"""
FILES = {"mission.toml": MISSION, "mods/m.lua": MOD}


def run(console, page, code):
    headers = {"Authorization": f"Bearer {console.link.partition('#token=')[2]}"}
    reply = page.request.post(f"{console.address}api/mods/m/eval", data={"code": code}, headers=headers)
    assert reply.ok, reply.text()


def drawn_once(page, *texts):
    """All the text on the map, once those are among it."""
    page.add_init_script(NOTE_DRAWN_TEXT)
    page.reload()
    wait_for(lambda: set(texts) <= set(page.evaluate("[...drawn]")))
    return set(page.evaluate("[...drawn]"))


def test_zones_weapons_and_effects_are_drawn_for_those_who_may_see_them(console):
    blues = ("Bridge", "Screen", "Sparrow", "orange smoke", "green flare")
    assert not drawn_once(console.controller(), *blues, "Harpoon: target unseen") & {"Ambush", "Shell"}
    assert drawn_once(console.admin(), *blues) >= {"Ambush", "Shell"}


def test_a_controller_has_a_running_clock_and_their_sides_messages(console):
    page = console.controller()
    expect(page.locator("#clock")).to_be_visible()
    expect(page.locator("#clock")).to_have_text(re.compile(r"T\+\d\d:\d\d"))
    expect(page.locator("#clock")).not_to_have_text(page.locator("#clock").inner_text())

    say(page, "Said once")
    expect(page.locator("#chat")).to_contain_text("Said once")
    run(
        console,
        page,
        'local say = hp.use("ui").message; say("Hush", {side = "red"}); say("<b>Go", {side = "blue"}); say("Dawn")',
    )
    lines = [re.compile(each) for each in ("Magic.*Said once", "To blue.*<b>Go", "To all.*Dawn")]
    expect(page.locator("#chat p")).to_have_text(lines)
    page.reload()
    expect(page.locator("#chat p")).to_have_text(lines)


def test_blue_keeps_its_chat_however_much_red_or_a_mod_says(console):
    page = console.controller()
    expect(contact(page, "Eye")).to_be_visible()
    say(page, "Hold the bridge")
    expect(page.locator("#chat")).to_contain_text("Hold the bridge")
    run(console, page, 'for n = 1, 52 do hp.use("picture").chat("red", "Olga", "line " .. n) end')
    for _ in range(3):
        run(console, page, 'for n = 1, 20 do hp.use("ui").message("noise") end')
    page.reload()
    expect(page.locator("#chat .message")).to_have_count(50)
    expect(page.locator("#chat")).to_contain_text("Hold the bridge")
    expect(page.locator("#chat")).not_to_contain_text("Olga")
    expect(console.controller(side="red", password="rose").locator("#chat p", has_text="Olga")).to_have_count(50)


def test_a_controller_stays_in_while_someone_at_their_address_mistypes(console):
    page = console.controller(side="neutral", password="grey")
    expect(page.locator("#role")).to_have_text("neutral controller")
    other, answers = console.controller(side="neutral", password="typo"), []
    problem = other.locator("#sign-in-problem")

    def try_password(password):
        expect(problem).to_contain_text("Refused")
        other.get_by_label("Password").fill(password)
        other.get_by_role("button", name="Sign in").click()
        expect(problem).to_contain_text("Refused")
        answers.append(problem.inner_text())
        return answers[-1]

    wait_for(lambda: re.search(r"wait ([7-9]|\d\d) s", try_password("typo")) and len(answers) >= 9, seconds=60)
    page.reload()
    expect(page.locator("#role")).to_have_text("neutral controller")
    assert "too many failures" in try_password("grey")
