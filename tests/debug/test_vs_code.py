"""The real editor, in a real browser. With HARDPOINT_SCREENSHOTS set, it takes the manual's picture."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from browser import chromium
from ports import free_port
from support import _lives, hardpoint, skip_without, unit, wait_for

pytestmark = pytest.mark.slow

BOUNTY = """local hp = require("hardpoint")
local ui = hp.use("ui")

local REWARDS = { ["T-72"] = 300, ["BTR-80"] = 100 }
hp.state.coins = hp.state.coins or 0

local function pay_for(unit, type)
  local reward = REWARDS[type]
  local bonus = hp.now() < 600 and 2 or 1
  hp.state.coins = hp.state.coins + reward * bonus
  ui.message(unit .. " is worth " .. reward)
end

hp.on("unit_destroyed", function(event)
  pay_for(event.unit, event.type)
end)
"""
STORY = [{"name": "Ambush", "at": 95, "remove": "Tank 1"}, {"name": "Night", "at": "40:00", "remove": "Fuel truck"}]
QUIET = {
    "workbench.startupEditor": "none",
    "workbench.colorTheme": "Default Light Modern",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": True,
    "extensions.ignoreRecommendations": True,
    "extensions.autoCheckUpdates": False,
    "remote.autoForwardPorts": False,
    "editor.minimap.enabled": False,
    "telemetry.telemetryLevel": "off",
}


@contextmanager
def vs_code(home):
    """With the extension installed as a user would install it. It keeps all its files under `home`."""
    program = skip_without(shutil.which("code-server"), "install conda-forge's code-server to test the editor")
    (home / "data/User").mkdir(parents=True)
    (home / "data/User/settings.json").write_text(json.dumps(QUIET))
    command = home / "code"
    command.write_text(
        f'#!/bin/sh\nexec {program} --user-data-dir {home}/data --extensions-dir {home}/extensions "$@"\n'
    )
    command.chmod(0o755)
    environment = os.environ | {
        "PATH": f"{Path(program).parent}:{os.environ['PATH']}",  # for its own Node
        "XDG_CONFIG_HOME": str(home),
        "XDG_DATA_HOME": str(home),
        "EXTENSIONS_GALLERY": "{}",
    }
    assert "press F5" in hardpoint("debug", "--install", command, env=environment, check=True).stdout
    flags = (
        "--auth none --disable-telemetry --disable-update-check --disable-workspace-trust --disable-proxy --bind-addr"
    )
    address, log = f"127.0.0.1:{free_port()}", home / "log.txt"
    with log.open("w") as file:
        server = subprocess.Popen(
            [command, *flags.split(), address], stdout=file, env=environment, start_new_session=True
        )
    try:
        wait_for(lambda: "HTTP server listening" in log.read_text(), seconds=90)
        yield f"http://{address}", psutil.Process(server.pid)
    finally:
        family = psutil.Process(server.pid).children(recursive=True)
        server.kill()
        server.wait()
        for each in family:
            with suppress(psutil.Error):
                each.kill()


def debuggers_under(server):
    found = []
    for each in server.children(recursive=True):
        with suppress(psutil.Error):
            found += [each] * ("hardpoint" in each.cmdline() or "hardpoint.cli.debuggee" in each.cmdline())
    return found


def has_started(home):
    """Until then, the editor drops F5."""
    return any("onStartupFinished" in log.read_text() for log in home.glob("data/logs/*/exthost*/remoteexthost.log"))


def test_one_key_opens_a_journal_at_its_failure(rig, tmp_path_factory):
    hardpoint("new", "mission", mission := rig.folder / "ridge", check=True)
    shutil.rmtree(mission / "mods/greeter")
    (mission / "mods/bounty.lua").write_text(BOUNTY)
    rig.folder = mission
    units = [unit("Tank 1", type="T-72"), unit("Fuel truck", type="Ural-375", x=40), unit("Eyes", "blue", x=900)]
    rig.write_settings({"world.units": units, "milestones.entries": STORY})
    hardpoint("run", ".", "--fast", "--for", "41:00", "--journal", "night.journal", cwd=mission)

    with vs_code(home := tmp_path_factory.mktemp("editor")) as (address, server), chromium() as browser:
        page = browser.new_page(viewport={"width": 1200, "height": 760})
        page.set_default_timeout(120_000)
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        page.goto(f"{address}/?folder={mission}")
        page.get_by_role("treeitem", name="night.journal").click()
        expect(page.get_by_role("tab", name="night.journal")).to_be_visible(timeout=120_000)
        wait_for(lambda: has_started(home), lambda: page.wait_for_timeout(200), seconds=120)
        page.keyboard.press("F5")
        variables = page.locator(".debug-variables")
        expect(page.locator(".debug-call-stack")).to_contain_text("pay_for", timeout=120_000)
        expect(page.get_by_role("tab", name="bounty.lua")).to_be_visible()
        expect(variables).to_contain_text('"Fuel truck"')
        expect(variables.get_by_role("treeitem").filter(has_text="reward").first).to_contain_text("nil")
        if folder := os.environ.get("HARDPOINT_SCREENSHOTS"):
            variables.get_by_text("hp.state").click()
            page.wait_for_timeout(1000)
            page.screenshot(path=Path(folder, "debugging.png"))
        page.get_by_role("button", name="Step Back").click()
        expect(variables.get_by_role("treeitem").filter(has_text="event =")).to_be_visible(timeout=120_000)
        expect(page.locator(".debug-call-stack")).not_to_contain_text("pay_for")
        debuggers = debuggers_under(server)
        assert len(debuggers) == 2
        page.keyboard.press("Shift+F5")
        wait_for(lambda: not any(map(_lives, debuggers)))
