import json
import shutil
import subprocess

import pytest

from support import ROOT, hardpoint, skip_without

pytestmark = pytest.mark.slow

SAMPLE = """\
local hp = require("hardpoint")
local world = hp.use("world")
hp.on("unit_destroyed", function(event) hp.log(event.unit .. event.position.x) end)
hp.on("unit_destroyed", function(event) hp.log(event.unti) end) -- undefined-field
hp.on("unit_destroyed", function(event) hp.log(event.code) end) -- undefined-field
hp.on("jtac.on_station", function(event) hp.log(event.anything) end)
hp.on("stop", function() end)
hp.use("another_mods").anything(1)
world.unti("Hawk") -- undefined-field
world.marks() -- undefined-field
world.unit(1) -- param-type-mismatch
world.spawn({ name = "Hawk" }) -- missing-fields
world.move("Hawk", world.units()[1].position)
local recon = hp.use("recon", { optional = true })
recon.start("Hawk 1-1") -- need-check-nil
hp.lgo("text") -- undefined-field
hp.system("flight", function(items, dt) hp.log(#items * dt) end, { after = "guidance" }).add({})
hp.use("ui").menu("Say/Hello", function(player) hp.log(player) end, { side = "blue" }).cancel()
hp.use("luanti").give("Ann", "default:apple", 2, function(count) hp.log(count + 1) end)
hp.use("luanti").give("Ann", 2) -- param-type-mismatch
hp.on("luanti.node_dug", function(event) hp.log(event.nod) end) -- undefined-field
hp.use("economy").shops({ x = 0, z = 0 }, function(shops) hp.log(shops[1].y) end)
hp.use("economy").pay("Ann", "five") -- param-type-mismatch
hp.on("economy.bought", function(event) hp.log(event.player .. event.itme) end) -- undefined-field
"""


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    """Each as (file, line, code), from one run over a copy of the mods and the sample."""
    server = skip_without(shutil.which("lua-language-server"), "install lua-language-server")
    workspace, scratch = tmp_path_factory.mktemp("workspace"), tmp_path_factory.mktemp("server")
    for folder in ("mods", "examples"):
        shutil.copytree(ROOT / folder, workspace / folder, ignore=shutil.ignore_patterns("game"))  # Luanti's own Lua
    shutil.copy(ROOT / "tests/economy.api.toml", workspace)
    hardpoint("new", "types", workspace, check=True)
    (workspace / "sample.lua").write_text(SAMPLE)
    report = scratch / "report.json"
    paths = [f"--check_out_path={report}", f"--logpath={scratch / 'log'}", f"--metapath={scratch / 'meta'}"]
    command = [server, f"--check={workspace}", "--checklevel=Warning", "--check_format=json", *paths]
    subprocess.run(command, capture_output=True, timeout=300, check=False)
    return {
        (uri.partition(f"/{workspace.name}/")[2], each["range"]["start"]["line"] + 1, each["code"])
        for uri, problems in dict(json.loads(report.read_text())).items()
        for each in problems
    }


def test_nothing_is_wrong_in_the_mods_and_examples(findings):
    assert {each for each in findings if each[0] != "sample.lua"} == set()


def test_mistakes_are_flagged_and_nothing_else(findings):
    lines = enumerate(SAMPLE.splitlines(), 1)
    marked = {("sample.lua", number, line.partition(" -- ")[2]) for number, line in lines if " -- " in line}
    assert {each for each in findings if each[0] == "sample.lua"} == marked
