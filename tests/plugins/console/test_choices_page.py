"""A box whose choice has gone never slides to another entry."""

from playwright.sync_api import expect

from browser import say

DOOR = """
local world = hp.use("world")
hp.use("ui").menu("Wave", function(player) hp.log(player .. " waves") end)
function leave(player) world.leave(player) end
"""
MISSION = """
[world]
units = [
  { name = "A", player = "Ann", side = "blue", kind = "vehicle", position = { x = 0, z = 0 } },
  { name = "B", player = "Bob", side = "blue", kind = "vehicle", position = { x = 0, z = 9 } },
]
"""
FILES = {"mission.toml": MISSION, "mods/door.lua": DOOR, "mods/old.lua": "name = hp.id"}


def enter(page, code):
    page.get_by_label("Lua code").fill(code)
    page.get_by_label("Lua code").press("Enter")


def test_code_for_a_renamed_mod_is_refused_and_kept(console):
    page = console.admin()
    page.get_by_role("tab", name="Lua").click()
    page.locator("#lua-mod").select_option("old")
    (console.rig.mods / "old.lua").rename(console.rig.mods / "new.lua")
    expect(page.locator("#lua-mod option:checked")).to_have_text("old (gone)")
    enter(page, "name")
    expect(page.locator("#toasts")).to_contain_text("Nothing was run: there is no Lua mod old")
    expect(page.locator("#lua-output")).to_be_empty()

    page.locator("#lua-mod").select_option("new")
    page.get_by_label("Lua code").press("Enter")
    expect(page.locator("#lua-output pre")).to_have_text(["new> name", "new"])
    expect(page.locator("#lua-mod")).not_to_contain_text("old")


def test_nothing_is_said_or_pressed_for_a_player_who_has_left(console):
    page = console.admin()
    page.locator("#chat-voice").select_option(label="as Bob")
    page.get_by_role("tab", name="Player menus").click()
    page.locator("#menu-player").select_option("Bob")
    expect(page.locator("#menu")).to_contain_text("Wave")
    page.get_by_role("tab", name="Lua").click()
    page.locator("#lua-mod").select_option("door")
    enter(page, "leave('Bob')")
    expect(page.locator("#menu-player option:checked")).to_have_text("Bob (left)")
    expect(page.locator("#menu")).to_be_empty()
    page.locator("#menu-player").select_option("Ann")
    expect(page.locator("#menu")).to_contain_text("Wave")

    page.get_by_role("tab", name="Chat").click()
    say(page, "hello")
    expect(page.locator("#toasts")).to_contain_text("Nothing was sent: Bob has left")
    page.locator("#chat-voice").select_option(label="as Ann")
    page.get_by_role("button", name="Send", exact=True).click()
    expect(page.locator("#chat p strong")).to_have_text(["Ann (blue)"])
