"""Players and rules, in a real browser."""

import re

import psutil
import urllib3
from playwright.sync_api import expect

from browser import NOTE_DRAWN_TEXT, PHONE
from hands import EVERY_HAND, Hand
from support import wait_for

MARKUP = "<img src=x onerror=alert(1)>"
MISSION = """
[console]
passwords = { blue = "sky" }
zones = { blue = ["*"] }

[world]
roles = { veteran = ["Ann"] }
zones = [{ name = "Red base", x = 0, z = 0, radius = 600 }]
units = [
  { name = "Hawk", side = "blue", kind = "helicopter", position = { x = 0, y = 300, z = 900 } },
  { name = "Hind", side = "red", kind = "helicopter", position = { x = 0, y = 300, z = -900 } },
]
"""
MOD = """
world = hp.use("world")
world.forbid("dig", { zone = "Red base", unless = { side = "red" }, message = "This is <b>red's</b> base." })
world.forbid("seat", { units = { "Hind" }, unless = { role = "veteran" } })
hp.on("message", function(message) heard = message.player .. ": " .. message.text end)
"""
FILES = {"mission.toml": MISSION, "mods/guard.lua": MOD}
NEW_ROUTES = ("story", "story/graph", "replay/marks", "replay/failures", "mods/guard/about", "flag", "message", "kick")


@EVERY_HAND
def test_the_admin_sees_players_and_rules_writes_to_one_and_kicks_after_a_question(console, way):
    hand = Hand(console, way)
    page = hand.page
    console.lua("guard", f'world.join("Ann", "Hawk") world.join("Bob, {way}", "Hind")')
    hand.go("Host", "Players")
    expect(page.locator("#players li")).to_have_text([re.compile("Ann.*blue · in Hawk · veteran")])
    dig, seat = page.locator("#rules > li").all()
    expect(dig).to_have_text("No diggingguardAnyone, in Red base, except the red side: “This is <b>red's</b> base.”")
    expect(seat).to_contain_text(re.compile(f"Hind, except the role veteranRefused Bob, {way} at 0"))

    hand.press("Write to Ann")
    page.keyboard.insert_text(f"Land, {way}")
    hand.answer("Send")
    expect(page.locator("#toasts")).to_have_text("Sent to Ann.")
    assert f"Ann: Land, {way}" in console.lua("guard", "heard")

    hand.press("Kick Ann")
    expect(hand.button("Cancel")).to_be_focused()
    hand.answer("Cancel")
    assert console.lua("guard", "#world.connected()") == "1"
    hand.press("Kick Ann")
    hand.type("Reason, which they see", "Team killing")
    hand.answer("Kick")
    expect(page.locator("#toasts")).to_contain_text("Kicked Ann.")
    expect(page.locator("#players li")).to_have_count(0)
    assert console.lua("guard", "#world.connected()") == "0"


def test_a_message_that_fails_says_why_and_keeps_its_text(console):
    hand = Hand(console, "mouse desk")
    page = hand.page
    console.lua("guard", f'world.join("{MARKUP}", "Hawk")')
    hand.go("Host", "Players")
    hand.press(f"Write to {MARKUP}")
    hand.type("Text", "Are you there?")
    console.lua("guard", f'world.kick("{MARKUP}")')
    with page.expect_console_message():  # the browser logs every refused request
        hand.answer("Send")
    expect(page.locator("#question-problem")).to_have_text(f"{MARKUP} is not connected.")
    expect(page.get_by_label("Text", exact=True)).to_have_value("Are you there?")
    expect(page.locator("img, #toasts p")).to_have_count(0)
    assert "404" in console.problems.pop()


def test_a_rules_zone_is_on_the_admins_map_and_a_controller_learns_nothing(console):
    admin, controller, heard = console.admin(), console.controller(), []
    expect(controller.locator("#connection")).to_have_text("Live")
    controller.on("websocket", lambda socket: socket.on("framereceived", lambda text: heard.append(text)))
    for page in (admin, controller):
        page.add_init_script(NOTE_DRAWN_TEXT)
        page.reload()
    console.lua("guard", 'world.join("Eve", "Hind")')
    wait_for(lambda: admin.evaluate("drawn.has('No digging')") and controller.evaluate("drawn.has('Red base')"))
    assert not controller.evaluate("drawn.has('No digging')")
    assert "Red base" in "".join(heard)
    assert re.findall("Eve|guard|veteran|dig", "".join(heard)) == []
    expect(controller.get_by_role("tab")).to_have_text(["Chat"])
    expect(controller.get_by_role("button", name="Story")).to_have_count(0)


def test_each_new_route_is_the_admins_alone(console):
    for number, route in enumerate(NEW_ROUTES):
        method = "POST" if number >= NEW_ROUTES.index("flag") else "GET"
        reply = urllib3.request(method, f"{console.address}api/{route}", headers={"Authorization": "Bearer sky"})
        assert reply.status in (401, 429), route
        assert console.api(route, {} if method == "POST" else None)[0] in (200, 400, 409), route


def test_a_phone_counts_unread_chat_and_keeps_it_when_the_worker_restarts(console):
    console.lua("guard", 'world.join("Ann", "Hawk")')
    page = console.controller(**PHONE)
    expect(page.locator("#connection")).to_have_text("Live")
    console.lua("guard", 'hp.use("picture").say("Ann", "Bingo fuel")')
    expect(page.locator("#unread")).to_have_text("1")
    page.get_by_role("button", name="Chat").tap()
    expect(page.locator("#unread")).to_be_hidden()
    page.get_by_role("button", name="Map").tap()

    psutil.Process(console.api("stats")[1]["worker_pid"]).kill()
    expect(page.locator("#connection")).not_to_have_text("Live")
    expect(page.locator("#connection")).to_have_text("Live", timeout=60_000)
    console.lua("guard", 'hp.use("picture").say("Ann", "Landing") world.kick("Ann")')
    expect(page.locator("#chat p")).to_have_text([re.compile("Bingo fuel"), re.compile("Landing")])
    expect(page.locator("#unread")).to_have_text("1")
    console.forget_breaks()
