"""What the page says of mods: their source and permissions, their problems, and a crash."""

import json
import re

import pytest
from playwright.sync_api import expect

from browser import served
from dcs_server import DcsServer
from hands import EVERY_HAND, Hand
from support import Rig, hardpoint, on_start, wait_for

LONG_NAME = "zz_" + "a_very_long_name_" * 2 + "of_a_mod_x"
MANIFEST = """
version = "1.4.0"
description = "Keeps <b>order</b>."
[permissions]
world = ["kick"]
http = ["127.0.0.1:9"]
"""
CRASHER = on_start("import os, pathlib\nhp.every(0.1, lambda: pathlib.Path({flag!r}).exists() and os._exit(3))")
CUT_OR_COVERED = """() => [...document.querySelectorAll("header > :not(.spacer), #sections button, #mods :is(strong, button, .status, summary)")]
  .filter((each) => each.textContent && each.checkVisibility({ visibilityProperty: true }))
  .filter((each) => {
    each.scrollIntoView({ block: "nearest" });
    const { left, right, top, height } = each.getBoundingClientRect();
    const isCovered = [left + 4, right - 4].some((x) => !each.contains(document.elementFromPoint(x, top + height / 2)));
    return isCovered || each.scrollWidth > each.clientWidth + 1;
  })
  .map((each) => each.textContent)"""


@pytest.fixture(scope="module")
def shared_console(browser, tmp_path_factory):
    rig, package = Rig(tmp_path_factory.mktemp("mission")), tmp_path_factory.mktemp("shelf") / "guard"
    package.mkdir()
    (package / "mod.toml").write_text(MANIFEST)
    (package / "main.lua").write_text("fine = true")
    rig.write("mission.toml", '[mission]\nname = "Operation Northern Watch"\n[world.allow]\nguard = ["heal"]')
    hardpoint("mods", "add", package, "--yes", cwd=rig.folder, check=True)
    rig.write("mods/guard/mod.toml", MANIFEST.replace('["kick"]', '["kick", "spawn"]'))
    for name in ("a", "b", "c", LONG_NAME):
        rig.mod(f"{name}.lua", "hp.every(0.1, function() if fail then error('worn out') end end)")
    rig.mod("crasher.py", CRASHER.format(flag=str(rig.folder / "crash")))
    server = DcsServer(tmp_path_factory.mktemp("game"))  # only a live game's host is started again
    settings = [f"--set={key}={json.dumps(value)}" for key, value in server.settings.items()]
    server.start()
    try:
        server.call("finish_loading")
        with served(browser, rig, tmp_path_factory.mktemp("runs"), *settings) as console:
            yield console
    finally:
        server.stop()


@EVERY_HAND
def test_the_header_leads_to_a_problem_and_a_card_tells_source_and_permissions(console, way):
    console.api(f"mods/{LONG_NAME}/reload", {})
    hand = Hand(console, way)
    page, card = hand.page, hand.page.locator(f"[data-mod={LONG_NAME}]")
    expect(page.locator("#mod-count")).to_have_text("6 of 6 running")
    expect(page.locator("#alert")).to_be_hidden()
    console.lua(LONG_NAME, "fail = true")
    hand.press("1 mod has a problem")
    expect(card.get_by_text("worn out").first).to_be_in_viewport(ratio=1)
    expect(card).to_be_focused()
    expect(card.locator(".status")).to_have_attribute("data-state", "troubled")

    guard = page.locator("[data-mod=guard]")
    expect(guard).to_contain_text("lua · 1.4.0")
    hand.press(guard.get_by_text("Details"))
    expect(guard.locator(".about p")).to_have_text(
        [
            "Its author says: “Keeps <b>order</b>.”",
            re.compile("^Installed from .*shelf.*guard$"),
            re.compile("^Files: .*guard · version 1.4.0$"),
            "Asks, and is allowed, to throw players off the server (kick).",
            "Asks, but is not allowed, to add units to the game (spawn).",
            "Allowed, without asking, to heal units and players (heal).",
            "Asks, and is allowed, to send requests to 127.0.0.1:9.",
        ]
    )
    for width in (320, 390) if hand.is_phone else (1280, 800):
        page.set_viewport_size({"width": width, "height": 720})
        assert page.evaluate(CUT_OR_COVERED) == []
    hand.press(f"Reload {LONG_NAME}")
    expect(page.locator("#alert")).to_be_hidden()


@pytest.mark.parametrize("way", ["mouse desk", "touch phone", "keyboard desk"])
def test_a_crashed_mod_shows_its_line_and_is_tried_again_after_a_question(console, way):
    flag = console.rig.write("crash", "")
    wait_for(lambda: '"crash"' in json.dumps(console.api("status")), seconds=60)
    flag.unlink()
    hand = Hand(console, way)
    card = hand.page.locator("[data-mod=crasher]")
    hand.press("1 mod has a problem")
    expect(card.locator(".status")).to_have_text("crashed")
    expect(card).to_contain_text(re.compile(r"crasher\.py:\d+ · crash"))
    hand.press("Try crasher again")
    hand.answer("Start it")
    expect(card.locator(".status")).to_have_text("running")
    expect(hand.page.locator("#alert")).to_be_hidden()
