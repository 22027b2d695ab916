"""The page and `hardpoint ctl` report what is so: refused saves, waiting mods, and a host that does not answer."""

import json
import os
import re
import signal
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browser import say, served
from dcs_server import DcsServer
from support import Rig

SILENT = "The host does not answer"
CARRIER_GROUP = Path(__file__).parents[3] / "examples/carrier_group"
MISSION = (CARRIER_GROUP / "mission.toml").read_text() + '[console]\npasswords = { blue = "sky" }\n'
MISSION += (
    '[[world.units]]\nname = "Hawk"\nside = "blue"\nkind = "plane"\nposition = { x = 0, z = 0 }\nplayer = "Ann"\n'
)
USER = 'hp.every(0.1, function() if raise then raise = false; error("old and tired") end end)'
LIGHTS = """
presses = 0
local function offer(label, next)
  local entry
  entry = hp.use("ui").menu(label, function() presses = presses + 1; entry:cancel(); offer(next, label) end)
end
offer("Lights on", "Lights off")
"""
FILES = {
    "mission.toml": MISSION,
    "mods/base.lua": "fine = true",
    "mods/lights.lua": LIGHTS,
    "mods/user/mod.toml": 'requires = { base = "*" }',
    "mods/user/main.lua": USER,
    "mods/sailing_plan.lua": (CARRIER_GROUP / "mods/sailing_plan.lua").read_text(),
}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def expect_status(page, mod, status):
    expect(page.locator(f"[data-mod={mod}] .status")).to_have_text(status)


def expect_refusal(console, page, button, text):
    page.evaluate("document.getElementById('toasts').replaceChildren()")
    with page.expect_console_message():  # the browser logs every refused request
        press(page, button)
    expect(page.locator("#toasts .problem")).to_contain_text(text)
    assert "409" in console.problems.pop()


def test_reload_and_enable_tell_of_a_broken_mod(console):
    page = console.admin()
    console.rig.mod("base.lua", "broken = = 1")
    expect_refusal(console, page, "Reload changes", "base.lua:1")
    expect_refusal(console, page, "Reload base", "base.lua:1")
    press(page, "Disable base")
    expect_status(page, "base", "disabled")
    expect_refusal(console, page, "Enable base", "base is not running")
    for command in (["reload"], ["enable", "base"]):
        done = console.ctl(*command)
        assert (done.returncode, "base.lua:1" in done.stderr) == (1, True)
    console.rig.mod("base.lua", "fine = true")
    press(page, "Reload changes")
    expect(page.locator("#toasts p").last).to_contain_text("up to date")


@pytest.mark.parametrize("fault", ["[broken", "[picture]\nupdate_time = 'soon'"])
def test_refused_settings_are_told_until_they_are_mended(console, fault):
    page = console.admin()
    console.rig.write("mission.toml", MISSION + fault)
    for button in ("Reload changes", "Reload base"):
        expect_refusal(console, page, button, "settings stay in force")
    expect(page.locator("#refused-settings")).to_contain_text("mission.toml:")
    assert "settings stay in force" in console.ctl("status").stdout
    console.rig.write("mission.toml", MISSION)
    expect(page.locator("#refused-settings")).to_be_hidden()


@pytest.mark.parametrize("save", ["broken = = 1", "error('at the start')", " "])
def test_a_refused_save_is_shown_until_a_good_one_and_a_waiting_mod_says_why(console, save):
    page = console.admin()
    card = page.locator("[data-mod=user]")
    console.rig.write("mods/user/main.lua", save)
    expect(card).to_contain_text("The last save was refused, so the old version runs.")
    press(page, "Disable base")
    expect(card).to_contain_text("Waiting: it needs base, which is not running.")
    expect(card).not_to_contain_text(re.compile("old version"))
    told = console.ctl("status").stdout
    assert "user is waiting: it needs base" in told
    assert "user: its last save was refused" in told
    press(page, "Enable base")
    expect_status(page, "user", "running")
    console.ctl("eval", "user", "raise = true")
    expect(card).to_contain_text(re.compile("The last save was refused.*main.lua.*old and tired", re.DOTALL))
    console.rig.mod("user/main.lua", USER)
    expect(card.locator(".mod-error")).to_be_hidden()


def test_mods_can_be_enabled_in_any_order(console):
    for command in ("disable user", "disable base"):
        assert console.ctl(*command.split()).returncode == 0
    done = console.ctl("enable", "user")
    assert (done.returncode, "user is waiting: it needs base" in done.stdout) == (0, True)
    assert console.ctl("enable", "base").returncode == 0
    expect_status(console.admin(), "user", "running")


def test_a_double_click_is_one_action(console):
    page = console.admin()
    page.get_by_label("Disable user").click()
    expect_status(page, "user", "disabled")
    page.get_by_label("Enable user").hover()
    page.mouse.down(click_count=2)  # the second click, after the button has changed under the pointer
    page.mouse.up(click_count=2)
    page.get_by_role("tab", name="Player menus").click()
    page.get_by_role("button", name="Lights on").dblclick()
    expect(page.get_by_role("button", name="Lights off")).to_be_visible()
    assert console.ctl("eval", "lights", "presses").stdout == "1\n"
    expect(page.locator("#toasts .problem")).to_have_count(0)
    expect_status(page, "user", "disabled")
    press(page, "Enable user")
    press(page, "Lights off")
    expect(page.get_by_role("button", name="Lights on")).to_be_visible()


def test_the_focus_stays_on_a_button_that_is_redrawn(console):
    page = console.admin()
    page.get_by_role("tab", name="Player menus").click()
    for first, second in (("Disable user", "Enable user"), ("Lights on", "Lights off")):
        page.get_by_role("button", name=first).press("Enter")
        expect(page.get_by_role("button", name=second)).to_be_focused()
        page.keyboard.press("Enter")
        expect(page.get_by_role("button", name=first)).to_be_focused()
    page.evaluate("() => { const row = document.activeElement.parentElement; row.parentElement.append(row); }")
    expect(page.get_by_role("button", name="Lights on")).to_be_focused()
    page.locator("#mission").click()
    expect(page.locator("#clock")).not_to_have_text(page.locator("#clock").inner_text())
    expect(page.locator(":focus")).to_have_count(0)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot suspend a process by a signal")
def test_a_frozen_suspended_or_stopped_host_does_not_look_live(browser, tmp_path):
    rig = Rig(tmp_path)
    rig.write("mission.toml", MISSION)
    rig.mod("base.lua", "fine = true")
    with served(browser, rig, tmp_path) as console:
        admin, controller = console.admin(), console.controller()

        def expect_state(text, status):
            for page in (admin, controller):
                expect(page.locator("#connection")).to_have_text(text)
                stale = expect(page.locator("#contacts-panel"))
                (stale.to_have_css if text != "Live" else stale.not_to_have_css)("filter", re.compile("grayscale"))
            expect_status(admin, "base", status)

        expect_state("Live", "running")
        worker = admin.evaluate("import('./page/api.js').then((api) => api.call('stats'))")["worker_pid"]
        for suspended in ([host := console.process.host().pid], [host, worker]):
            try:
                for pid in suspended:
                    os.kill(pid, signal.SIGSTOP)
                expect_state(SILENT, "unknown")
                press(admin, "Disable base")
                say(controller, "Anyone?")
                for page in (admin, controller):
                    expect(page.locator("#toasts p").last).to_contain_text(SILENT)
            finally:
                for pid in suspended:
                    os.kill(pid, signal.SIGCONT)
            expect_state("Live", "running")
        console.process.popen.terminate()
        expect_state("The run has ended", "unknown")


def test_the_live_games_state_shows(browser, tmp_path_factory):
    rig, server = Rig(tmp_path_factory.mktemp("live")), DcsServer(tmp_path_factory.mktemp("game"))
    rig.write("mission.toml", '[console]\npasswords = { blue = "sky" }')
    settings = [f"--set={key}={json.dumps(value)}" for key, value in server.settings.items()]
    server.start()
    try:
        with served(browser, rig, tmp_path_factory.mktemp("runs"), *settings) as console:
            game = console.controller().locator("#game")
            expect(game).to_have_text("Game loading")
            server.call("finish_loading")
            server.run("paused = true")
            expect(game).to_have_text("Game paused")
            server.stop()
            expect(game).to_have_text(re.compile("Game (does not answer|silent for)"))
    finally:
        server.stop()
