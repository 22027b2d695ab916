"""A replay's controls, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from browser import DESK, Console
from hands import EVERY_HAND, Hand
from hardpoint import outline_of
from ports import free_port
from support import Process, Rig

MISSION = """
[milestones]
entries = [{ name = "Dusk", at = 20 }, { name = "<i>Dark</i>", at = 20.5 }]

[world]
units = [{ name = "Hawk", side = "blue", kind = "helicopter", position = { x = 0, y = 300, z = 900 } }]
"""
MOD = """
hp.every(1, function()
  hp.state.n = (hp.state.n or 0) + 1
  local who, squad = nil, { "<b>Ann</b>", size = 2 }
  if hp.state.n == 60 then hp.log(who.name) end
end)
"""
FAILURE = re.compile(r"^01:00 failure: .*m\.lua:\d+")
# A short way may be over between two looks at the page.
NOTE_THE_WAY = """() => {
  const [reading, bar] = ["replay-reading", "replay-progress"].map((id) => document.getElementById(id));
  window.onTheWay = [];
  new MutationObserver(() => bar.checkVisibility() && onTheWay.push(reading.textContent))
    .observe(reading, { childList: true, characterData: true, subtree: true });
}"""


def replayed(rig, name, *flags):
    return Process(
        rig.folder,
        rig.folder / "night.journal",
        "--set",
        f"console.port={free_port()}",
        *flags,
        name=name,
        verb="replay",
    )


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    rig = Rig(tmp_path_factory.mktemp("night"))
    rig.write("mission.toml", MISSION)
    rig.mod("m.lua", MOD)
    with rig.open(settings={"journal.file": "night.journal"}) as host:
        host.advance(90)
        host.reload("m")
        host.advance(30)
    return rig


@pytest.fixture(scope="module")
def shared_console(browser, night):
    with replayed(night, "paused", "--paused") as process:
        yield Console(browser, night, process)


@EVERY_HAND
def test_the_admin_plays_steps_goes_back_and_visits_a_failure(console, way):
    console.api("replay", {"action": "goto", "to": 100})
    hand = Hand(console, way)
    page, reading = hand.page, hand.page.locator("#replay-reading")
    expect(page.locator("#connection")).to_have_text("Replay")
    expect(reading).to_have_text("01:40.00 of 02:00")
    expect(hand.button("01:30 reload of m")).to_be_visible()
    hand.press("Step")
    expect(reading).to_have_text("01:40.05 of 02:00")
    page.get_by_label("Speed").select_option("0.5")
    hand.press("Play")
    expect(reading).to_have_text(re.compile(r"01:4\d of"))
    assert console.api("replay")[1]["replay"]["speed"] == 0.5
    hand.press("Pause")
    expect(hand.button("Play")).to_be_visible()

    page.evaluate(NOTE_THE_WAY)
    hand.press(hand.button(FAILURE))
    expect(page.get_by_role("dialog")).to_contain_text(re.compile('Values at .*squad = {.*"<b>Ann</b>"', re.DOTALL))
    hand.press("Close the failure")
    expect(reading).to_have_text("01:00.00 of 02:00")
    assert any(text.startswith("Going to 0") for text in page.evaluate("onTheWay"))

    bar = page.get_by_label("Time into the run")
    if hand.tool == "keyboard":
        hand.tab_to(bar)
        for _ in range(2):
            page.keyboard.press("PageUp")
    else:
        place = {"x": bar.bounding_box()["width"] * 0.7, "y": bar.bounding_box()["height"] / 2}
        (bar.tap if hand.tool == "touch" else bar.click)(position=place)
    expect(reading).to_have_text(re.compile(r"01:2\d\.\d\d of"))
    console.forget_breaks()


def test_every_page_is_told_where_another_sends_the_replay_back_to(console):
    console.api("replay", {"action": "goto", "to": 110})
    page = console.admin(**DESK)
    expect(page.locator("#replay-reading")).to_have_text("01:50.00 of 02:00")
    page.evaluate(NOTE_THE_WAY)
    assert console.api("replay", {"action": "goto", "to": 10})[1]["replay"]["going_to"] == 10
    expect(page.locator("#replay-reading")).to_have_text("00:10.00 of 02:00")
    assert {text.partition("…")[0] for text in page.evaluate("onTheWay")} == {"Going to 00:10"}
    console.forget_breaks()


def test_close_moments_share_a_mark_and_nothing_is_offered_that_a_replay_refuses(console):
    hand = Hand(console, "mouse desk")
    page = hand.page
    hand.press("2 milestones near 00:20")
    hand.answer("00:20 milestone: <i>Dark</i>")
    expect(page.locator("#replay-reading")).to_have_text("00:20.50 of 02:00")
    hand.go("Story")
    expect(page.locator(".milestone")).to_have_text([re.compile("Happened at 00:20")] * 2)
    expect(page.get_by_role("button", name=re.compile("Reload|Disable|Reach|Set the flag|Send"))).to_have_count(0)
    console.lua("m", "hp.state.n = 0")
    expect(page.get_by_text("No longer as recorded")).to_be_visible()
    console.forget_breaks()


def test_the_last_press_on_the_time_bar_wins_while_it_goes_back(console):
    console.api("replay", {"action": "goto", "to": 110})
    page = console.admin(**DESK)
    expect(page.locator("#replay-reading")).to_have_text("01:50.00 of 02:00")
    for percent, pause in ((10, 450), (20, 800), (40, 0)):
        page.get_by_label("Time into the run").fill(str(120 * percent // 100))
        page.wait_for_timeout(pause)
    expect(page.locator("#replay-reading")).to_have_text("00:48.00 of 02:00")
    expect(page.locator("#toasts p")).to_have_count(0)
    console.forget_breaks()


def test_a_milestone_that_repeats_leaves_room_for_the_marks_of_the_rest(rig):
    entries = [{"name": "Score", "every": 0.05}, {"name": "Late", "at": 70}]
    with rig.open(settings={"journal.file": "long.journal", "milestones.entries": entries}) as host:
        host.advance(75)
    outline = outline_of(rig.folder / "long.journal")
    assert ([mark.text for mark in outline.marks], outline.seconds) == (["Score"] * 10 + ["Late"], 75)


def test_a_replay_stays_open_at_its_end_for_a_page(browser, night):
    with replayed(night, "playing", "--speed", "0.01", "--from", "110") as process:
        console = Console(browser, night, process)
        page = console.admin()
        page.get_by_label("Speed").select_option("10")
        expect(page.locator("#replay-reading")).to_have_text("Ended at 02:00")
        expect(page.locator("#connection")).to_have_text("Replay")
        page.get_by_role("button", name="To start").click()
        expect(page.locator("#replay-reading")).to_have_text("00:00.00 of 02:00")
        page.close()
