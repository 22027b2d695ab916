"""The story's graph and flags, in a real browser."""

import json
import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from browser import DESK, PHONE, overlap, served
from hands import EVERY_HAND, Hand

MARKUP = "<img src=x onerror=alert(1)>"
MISSION = f"""
[console]
passwords = {{ blue = "sky" }}

[world]
units = [
  {{ name = "Truck 1", group = "Convoy", side = "red", kind = "vehicle", position = {{ x = 0, z = 0 }} }},
  {{ name = "Truck 2", group = "Convoy", side = "red", kind = "vehicle", position = {{ x = 50, z = 0 }} }},
]

[milestones]
entries = [
  {{ name = "Start", at = 0 }},
  {{ name = "Dusk", at = 300 }},
  {{ name = "Night", at = 600 }},
  {{ name = "Dawn", at = 36000 }},
  {{ name = "Relief", when = {{ after = "Start", seconds = 7200 }} }},
  {{ name = "Raid", when = {{ event = "m.raid" }}, again = true, remove = "Truck 1", add_flag = "raids" }},
  {{ name = "Victory", when = {{ all = [{{ flag = "kills", at_least = 10 }}, {{ group_dead = "Convoy" }}, {{ after = "Start" }}] }}, outcome = "won" }},
  {{ name = "{MARKUP}", when = {{ flag = "raids", at_least = 1000 }} }},
]
"""
MOD = 'function raid() hp.emit("m.raid", {}) end'
FILES = {"mission.toml": MISSION, "mods/m.lua": MOD}
BOXES = "(all) => all.map((each) => each.getBoundingClientRect().toJSON())"


def box(page, name):
    return page.locator("#story-graph").get_by_title(name, exact=True)


def choose(hand, name):
    if hand.tool == "keyboard":
        hand.type("Find a milestone", name)
        hand.page.keyboard.press("Enter")
    else:
        hand.press(box(hand.page, name))
    expect(hand.page.locator("#story-name")).to_have_text(name)


def flags(console):
    return console.api("status")[1]["flags"]


@EVERY_HAND
def test_the_admin_reads_the_story_sets_a_flag_and_is_asked_before_reaching(console, way):
    hand = Hand(console, way)
    page = hand.page
    console.api("flag", {"name": "kills", "value": 0})
    hand.go("Story")
    expect(box(page, "Start")).to_contain_text("Happened at 00:00")
    expect(box(page, "Relief")).to_contain_text(re.compile(r"due in 01:[45]\d:\d\d"))
    expect(page.locator("#story-arrows path")).to_have_count(3)

    hand.press(hand.button(re.compile("^kills"), page.locator("#flags")))
    expect(page.get_by_label("Flag's value")).to_be_focused()
    page.keyboard.type("4")
    hand.press("Set the flag")
    expect(page.locator("#flags li", has_text="kills")).to_have_text("kills4")
    choose(hand, "Victory")
    expect(page.get_by_role("progressbar", name="the flag kills is 4, and needs 10")).to_have_js_property("value", 0.4)
    expect(page.locator("#story-parts [data-holds=true]")).to_have_text("Start happened at 0 s")

    raids = flags(console).get("raids", 0)
    choose(hand, "Raid")
    hand.press("Reach now")
    expect(page.get_by_role("dialog")).to_contain_text("It removes Truck 1; adds 1 to raids.")
    hand.answer("Cancel")
    assert flags(console).get("raids", 0) == raids
    hand.press("Reach now")
    hand.answer("Reach")
    expect(page.locator("#toasts")).to_have_text("Reached Raid.")
    expect(box(page, "Raid")).to_contain_text(f"{raids + 1:g} times, last at" if raids else "Happened at")
    expect(page.locator("#flags li", has_text="raids")).to_have_text(f"raids{raids + 1:g}")


def test_one_event_has_one_time_and_the_question_names_what_is_passed(console):
    hand = Hand(console, "mouse desk")
    page = hand.page
    expect(page.locator("#story-line")).to_contain_text(re.compile("Dusk in 0[0-5]:"))
    page.locator("#story-line").click()
    choose(hand, "Night")
    hand.press("Reach now")
    expect(page.get_by_role("dialog")).to_contain_text("Mission time moves on to 10:00, past Dusk.")
    hand.answer("Reach")
    for name, time in (("Dusk", "05:00"), ("Night", "10:00")):
        expect(box(page, name)).to_contain_text(f"Happened at {time}")
        expect(page.locator("#log li", has_text=name)).to_have_text(re.compile(f"^{time}"))
    expect(hand.button("Reach now")).to_be_hidden()


def test_names_stay_text_and_a_wrong_flag_says_why(console):
    hand = Hand(console, "mouse desk")
    page = hand.page
    hand.go("Story")
    choose(hand, MARKUP)
    hand.press("Reach now")
    expect(page.locator("#question-title")).to_have_text(f"Reach {MARKUP} now?")
    page.keyboard.press("Escape")
    for name, value, told in (
        ("kills", "1,5", "A flag holds a number"),
        (" ", "1", "Give the flag's name"),
        ("kils", "1", "It is a new flag, which no milestone names. Did you mean 'kills'?"),
        (MARKUP, "2.5", f"Set {MARKUP} to 2.5."),
    ):
        hand.type("Flag's name", name)
        hand.type("Flag's value", value)
        hand.press("Set the flag")
        expect(page.locator("#flag-result")).to_contain_text(told)
    expect(page.locator("#flags")).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)


@pytest.mark.parametrize("screen", [DESK, PHONE], ids=["desk", "phone"])
def test_a_hundred_milestones_can_be_read_found_and_walked(console, screen):
    entries = [{"name": f"Étape {n}", "when": {"after": f"Étape {n // 3}" if n > 2 else "Dawn"}} for n in range(1, 73)]
    entries += [{"name": f"Gain {n}", "when": {"event": "m.never"}, "add_flag": "score"} for n in range(10)]
    entries += [{"name": f"Rank {n}", "when": {"flag": "score", "at_least": n + 1}} for n in range(10)]
    page = console.admin(**screen)
    page.get_by_role("navigation").get_by_role("button", name="Story").click()
    expect(page.locator(".milestone")).to_have_count(8)
    console.rig.mod(
        "long.py",
        f"from hardpoint import hookimpl\n@hookimpl\ndef on_start(hp): hp.use('milestones').define({json.dumps(entries)})",
    )
    try:
        expect(page.locator(".milestone")).to_have_count(100)
        expect(page.locator(".shared")).to_have_text(["score"])
        expect(page.locator("#story-arrows path")).to_have_count(3 + 72 + 20)
        boxes = page.locator(".milestone, .shared").evaluate_all(BOXES)
        assert [pair for pair in combinations(boxes, 2) if overlap(*pair)] == []
        assert (
            page.locator(".milestone").evaluate_all(
                "(all) => all.filter((each) => each.scrollHeight > each.clientHeight).length"
            )
            == 0
        )

        page.get_by_label("Find a milestone").fill("etape 71")
        page.keyboard.press("Enter")
        expect(page.locator("#story-count")).to_have_text("1 of 100")
        expect(box(page, "Étape 71")).to_be_in_viewport(ratio=1)
        box(page, "Étape 71").press("ArrowLeft")
        expect(page.locator("#story-name")).not_to_have_text("Étape 71")
        expect(page.locator(".milestone[aria-pressed=true]")).to_be_focused()
        expect(page.locator(".milestone:focus")).to_be_in_viewport(ratio=1)

        page.get_by_label("Find a milestone").fill("rank 9")
        page.keyboard.press("Enter")
        page.locator("#story-causes").get_by_role("button", name="Gain 3").click()
        expect(box(page, "Gain 3")).to_be_in_viewport(ratio=1)
        expect(page.locator("#story-effects button")).to_have_count(10)
        assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")

        page.get_by_label("Show the whole story").click()
        assert page.locator("#story-graph").evaluate(
            "(view) => view.scrollHeight <= view.clientHeight && view.scrollWidth <= view.clientWidth"
        )
        box(page, "Étape 5").click()
        assert box(page, "Étape 5").bounding_box()["width"] == 184
    finally:
        (console.rig.folder / "mods/long.py").unlink()
    expect(page.locator(".milestone")).to_have_count(8)


def test_a_jump_that_ends_the_story_is_warned_of_and_the_end_looks_like_no_crash(browser, rig):
    entries = """
      { name = "Start", at = 0 }, { name = "Dusk", when = { after = "Start", seconds = 600 } },
      { name = "Time up", when = { after = "Dusk", seconds = 600 }, outcome = "lost" }, { name = "Night raid", at = 3600 },
    """
    rig.write("mission.toml", f'[console]\npasswords = {{ blue = "sky" }}\n[milestones]\nentries = [{entries}]')
    with served(browser, rig, rig.folder) as console:
        controller, hand = console.controller(), Hand(console, "mouse desk")
        page = hand.page
        expect(controller.locator("#connection")).to_have_text("Live")
        hand.go("Story")
        choose(hand, "Night raid")
        hand.press("Reach now")
        expect(page.get_by_role("dialog")).to_contain_text(re.compile("past Dusk.*may end the story, by Time up"))
        hand.answer("Reach")
        expect(page.locator("#question-problem")).to_contain_text("'Time up' ended the story before 'Night raid'")
        expect(page.locator("#connection")).to_have_text("Ended: lost")
        expect(controller.locator("#connection")).to_have_text("The run has ended")
        expect(box(page, "Time up")).to_contain_text("Happened at 20:00")
        expect(box(page, "Night raid")).to_contain_text("Did not happen")
        assert console.process.popen.wait(30) == 0
        page.close(), controller.close()
