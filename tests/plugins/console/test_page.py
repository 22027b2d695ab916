"""The real page, in headless Chromium, against a real `hardpoint run`."""

import re

from playwright.sync_api import expect

from browser import contact, say
from support import wait_for

MARKUP = "<img src=x onerror=alert(1)>"
MISSION = f"""
[console]
passwords = {{ blue = "sky" }}

[picture]
update_time = 0.3

[world]
terrain = {{ hills = 50, seed = 1, size = 10000 }}
units = [
  {{ name = "Eye", side = "blue", kind = "plane", position = {{ x = 0, y = 3000, z = 0 }}, detection_range = 9000 }},
  {{ name = "Far eye", side = "blue", kind = "ship", position = {{ x = 0, z = -4000 }}, detection_range = 100 }},
  {{ name = "Hawk", side = "blue", kind = "helicopter", position = {{ x = 0, y = 300, z = 900 }}, player = "Ann" }},
  {{ name = "Bandit", side = "red", kind = "plane", position = {{ x = 2000, y = 3000, z = 0 }} }},
  {{ name = "{MARKUP}", side = "blue", kind = "vehicle", position = {{ x = -900, z = 0 }} }},
]
"""
MOD = """
answer = 42
hp.use("ui").menu("Support/Send a truck", function(player)
  hp.use("world").spawn({ name = "Truck", side = "blue", kind = "vehicle", position = { x = 500, z = 500 } })
  hp.log("a truck for " .. player)
end)
"""
FILES = {"mission.toml": MISSION, "mods/support.lua": MOD}


def test_contacts_appear_and_the_token_leaves_the_address(console):
    page = console.admin()
    expect(contact(page, "Bandit")).to_be_visible()
    assert page.url == console.address
    page.reload()
    page.get_by_label("Search contacts").fill("helicopter")
    expect(page.locator("#contacts li")).to_have_text([re.compile("Hawk")])

    contact(page, "Hawk").click()  # This centres the map on it.
    page.get_by_label("Close details").click()
    expect(page.locator("#details")).to_be_hidden()
    page.locator("#map").click()
    expect(page.locator("#details")).to_contain_text("Ann")


def test_a_symbol_change_and_chat_reach_a_second_browser(console):
    controller, admin = console.controller(), console.admin()
    expect(contact(admin, "Bandit")).to_be_visible()
    admin.locator("#view-side").select_option("blue")
    contact(controller, "Bandit").click()
    expect(controller.get_by_role("tab")).to_have_text(["Chat"])
    controller.get_by_role("button", name="suspect", exact=True).click()
    controller.get_by_label("New label").fill("Lead")
    controller.get_by_role("button", name="Set label").click()
    for page in (controller, admin):
        expect(contact(page, "Bandit")).to_contain_text(re.compile("Lead.*suspect"))

    say(controller, "Bandit, north")
    expect(admin.locator("#chat")).to_contain_text("Bandit, north")
    admin.get_by_label("Speak").select_option(label="as Ann")
    say(admin, "Looking")
    expect(controller.locator("#chat p").last).to_contain_text(re.compile("Ann.*Looking"))


def test_a_broken_save_shows_its_error_and_the_mend_clears_it(console):
    page = console.admin()
    error = page.locator("[data-mod=support] .mod-error")
    expect(page.locator("[data-mod=support]")).to_contain_text("running")
    page.get_by_label("Message").fill("half a thought")
    console.rig.mod("support.lua", "local fine = 1\nlocal broken = = 2")
    expect(error).to_contain_text("support.lua:2")
    console.rig.mod("support.lua", MOD)
    expect(error).to_be_hidden()
    expect(page.get_by_label("Message")).to_be_focused()
    expect(page.get_by_label("Message")).to_have_value("half a thought")


def test_markup_stays_text(console):
    page = console.admin()
    contact(page, MARKUP).click()
    expect(page.locator("#details-name")).to_have_text(MARKUP)
    say(page, MARKUP)
    for panel in ("#contacts", "#chat", "#log"):
        expect(page.locator(panel)).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)


def test_a_menu_click_runs_the_mod(console):
    page = console.admin()
    page.get_by_role("tab", name="Player menus").click()
    page.locator("#menu").get_by_text("Support").click()
    page.get_by_role("button", name="Send a truck").click()
    expect(contact(page, "Truck")).to_be_visible()
    page.get_by_label("Filter events").fill("truck for")
    expect(page.locator("#log li")).to_have_text([re.compile("a truck for Ann")])


def test_the_lua_prompt_and_the_mod_buttons(console):
    page = console.admin()
    page.get_by_role("tab", name="Lua").click()
    page.locator("#lua-mod").select_option("support")
    prompt = page.get_by_label("Lua code")
    prompt.fill("answer + 1")
    prompt.press("Enter")
    expect(page.locator("#lua-output pre").last).to_have_text("43")
    prompt.press("ArrowUp")
    expect(prompt).to_have_value("answer + 1")

    for button, status in (("Disable support", "disabled"), ("Enable support", "running")):
        page.get_by_label(button).click()
        expect(page.locator("[data-mod=support] .status")).to_have_text(status)


def test_a_controller_chooses_a_radar(console):
    page = console.controller()
    expect(contact(page, "Bandit")).to_be_visible()
    expect(page.locator("#view-radar")).to_be_hidden()
    console.rig.write("mission.custom.toml", '[picture]\nmode = "mono_radar"\n')
    page.locator("#view-radar").select_option("Far eye")
    expect(contact(page, "Bandit")).to_be_hidden()
    console.rig.write("mission.custom.toml", "")
    expect(page.locator("#view-radar")).to_be_hidden()


def test_a_break_is_mended_but_a_refusal_is_not_retried(console):
    page = console.open(console.address)
    page.clock.install()
    page.evaluate("""() => {
      window.sockets = [];
      window.WebSocket = class extends WebSocket { constructor(url) { super(url); sockets.push(this); } };
    }""")
    page.get_by_label("Password").fill("wrong")
    page.get_by_label("Password").press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Refused")
    page.clock.fast_forward(60_000)
    assert page.evaluate("sockets.length") == 1

    page.get_by_label("Password").fill("sky")
    page.get_by_label("Password").press("Enter")
    expect(page.locator("#connection")).to_have_text("Live")
    page.evaluate("sockets.at(-1).close()")
    wait_for(lambda: page.evaluate("sockets.length") == 3)
    expect(page.locator("#connection")).to_have_text("Live")
    expect(contact(page, "Hawk")).to_be_visible()
