"""A mod's settings, changed in Chromium on a real `hardpoint run`."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from browser import served
from hardpoint.journal.reader import Reader
from support import Rig
from web import Console

MANIFEST = '[settings]\ntop = 10\ntitle = "Best"\nloud = false\nwebhook = ""\nspeed = 1\nsmoke = { color = "red" }\n'
MAIN = """
assert(hp.settings.top ~= 13, "13 is unlucky")
assert(#hp.settings.webhook ~= 13, "no " .. hp.settings.webhook)
hp.log("top is " .. hp.settings.top)
"""
OLD_SECRET, NEW_SECRET = "https://example.invalid/old-hook-path", "https://example.invalid/new-hook-path"
CUSTOM = f'# mine\r\n[score]\r\ntop = 5 # few\r\nwebhook = "{OLD_SECRET}"\r\n'.encode()
FILES = {"mission.toml": "[score]\ntop = 7\n", "mods/score/mod.toml": MANIFEST, "mods/score/main.lua": MAIN}


def opened(console):
    page = console.admin()
    page.get_by_label("Settings of score").click()
    return page


def save(page, name, value):
    page.get_by_label(name, exact=True).fill(value)
    page.get_by_label(f"Save {name}").click()
    return row(page, name)


def row(page, name):
    return page.get_by_role("dialog").get_by_role("listitem").filter(has=page.get_by_label(name, exact=True))


@pytest.fixture
def custom(console):
    file = console.rig.folder / "mission.custom.toml"
    file.unlink(missing_ok=True)
    return file


def test_a_value_is_saved_refused_and_put_back(console, custom):
    page = opened(console)
    expect(page.get_by_label("top", exact=True)).to_have_value("7")
    expect(save(page, "top", "3")).to_contain_text("score runs with it")
    assert custom.read_text() == "[score]\ntop = 3\n"
    expect(page.locator("#log")).to_contain_text("top is 3")

    expect(save(page, "top", "13")).to_contain_text("13 is unlucky")
    expect(row(page, "top")).to_contain_text("the old value is put back")
    expect(page.get_by_label("top", exact=True)).to_have_value("13")
    assert custom.read_text() == "[score]\ntop = 3\n"
    expect(page.locator("#log")).to_contain_text(re.compile("13 is unlucky.*top is 3", re.S))
    expect(page.locator("[data-mod=score]")).not_to_contain_text("unlucky")
    page.get_by_label("Use default for top").click()
    expect(row(page, "top")).to_contain_text("score runs with it")
    expect(page.get_by_label("top", exact=True)).to_have_value("7")
    assert custom.read_text() == "[score]\n"

    expect(save(page, "smoke.color", "<b>1</b>")).to_contain_text("score runs with it")
    page.get_by_label("loud", exact=True).select_option("true")
    page.get_by_label("Save loud").click()
    expect(row(page, "loud")).to_contain_text("score runs with it")
    assert "loud = true" in custom.read_text()


def test_nothing_is_written_for_a_wrong_value_or_over_a_broken_file(console, custom):
    page = opened(console)
    expect(save(page, "top", "many")).to_contain_text("score.top must be a whole number")
    assert not custom.exists()
    custom.write_text("[score\n")
    expect(save(page, "top", "4")).to_contain_text("mission.custom.toml:1")
    assert custom.read_text() == "[score\n"
    assert [problem.partition("status of ")[2][:3] for problem in console.problems] == ["422", "409"]
    console.problems.clear()


def test_a_secret_is_replaced_unseen_and_a_replay_writes_nothing(browser, tmp_path):
    (tmp_path / "mission").mkdir()
    rig, journal = Rig(tmp_path / "mission"), tmp_path / "run.journal"
    for path, text in FILES.items():
        (rig.mod if path.startswith("mods/") else rig.write)(path.removeprefix("mods/"), text)
    (custom := rig.folder / "mission.custom.toml").write_bytes(CUSTOM)
    with served(browser, rig, tmp_path, "--set", "score.speed=2", "--journal", str(journal)) as console:
        page, replies = console.admin(), []
        page.on("response", lambda response: "/api/" in response.url and replies.append(response))
        page.get_by_label("Settings of score").click()
        page.get_by_label("Save webhook").click()
        expect(row(page, "webhook")).to_contain_text("Nothing was saved")
        expect(save(page, "webhook", "bad-hook-path")).to_contain_text("put back")
        expect(page.get_by_label("webhook", exact=True)).to_have_value("bad-hook-path")
        assert custom.read_bytes() == CUSTOM
        expect(save(page, "webhook", NEW_SECRET)).to_contain_text("score runs with it")
        expect(page.get_by_label("webhook", exact=True)).to_have_value("")
        assert custom.read_bytes() == CUSTOM.replace(b"old-", b"new-")
        expect(save(page, "speed", "3")).to_contain_text("a --set on the command line overrides it")
        seen = "".join(each.text() for each in replies) + page.content() + console.process.output()
        assert "webhook" in seen
        assert "hook-path" not in seen
        page.close()
        console.process.popen.terminate()
        console.process.popen.wait(30)
    recorded = repr(list(Reader(journal))).encode()
    assert b"speed = 3" in recorded
    assert b"hook-path" not in recorded

    custom.write_bytes(CUSTOM)
    replay = subprocess.run([sys.executable, "-m", "hardpoint", "replay", journal], capture_output=True, timeout=60, cwd=tmp_path)  # fmt: skip
    assert re.search(rb"with 1 failure.*events are the same", replay.stdout, re.S), replay.stdout + replay.stderr
    assert custom.read_bytes() == CUSTOM


def test_what_is_put_back_and_what_is_not(rig):
    for id in ("a", "b", "failed", "unkeepable"):
        rig.write(f"mods/{id}/mod.toml", f"[settings]\nx = {int(id != 'failed')}\ny = {int(id != 'failed')}")
        rig.mod(f"{id}/main.lua", "assert(hp.settings.x > 0, 'no x') assert(hp.settings.y > 0, 'no y')")
    rig.mod("unkeepable/main.lua", "hp.after(0.01, function() hp.state.f = coroutine.create(function() end) end)")
    console, custom = Console(rig, [], watch=True), rig.folder / "mission.custom.toml"

    def post(mod, key, value):
        reply = console.http(f"/api/mods/{mod}/settings", {"key": [key], "value": value})[1]
        return reply["outcome"], reply["put_back"]

    def trouble(mod):
        return next((each.error, each.refused) for each in rig.host.mods() if each.id == mod)

    assert (post("a", "x", "0"), custom.exists(), trouble("a")) == (("refused", True), False, (None, None))

    custom.write_bytes(mine := b"[b]\nx = 2 # mine\n")
    rig.write("mission.toml", "[b]\nx = 0")
    rig.host.reload()
    assert (post("b", "x", None), custom.read_bytes(), trouble("b")) == (("refused", True), mine, (None, None))

    assert [post("failed", key, "1") for key in "xy"] == [("refused", False), ("taken", False)]
    assert post("unkeepable", "x", "2") == ("refused", False)
