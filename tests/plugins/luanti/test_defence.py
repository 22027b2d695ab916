"""A player at a real client wins `examples/defence`."""

import shutil

import pytest

from luanti_client import joined
from support import ROOT, Process, wait_for

pytestmark = pytest.mark.slow
HELPERS = """
    function strike()
      local ann = core.get_player_by_name("Ann")
      for _, each in ipairs(core.get_objects_inside_radius(vector.new(0, 9, 0), 90)) do
        if not each:is_player() then each:punch(ann, 10, { full_punch_interval = 1, damage_groups = { fleshy = 1000 } }) end
      end
    end
    function panel()
      for id = 0, 99 do
        local element = core.get_player_by_name("Ann"):hud_get(id)
        if element and element.type == "text" then return element.text end
      end
    end"""


def test_the_waves_are_counted_on_screen_and_won(meadow, tmp_path):
    folder = shutil.copytree(ROOT / "examples/defence", tmp_path / "defence")
    (file := folder / "mission.toml").write_text(file.read_text().replace("every = 45", "every = 4"))
    meadow.lua(HELPERS)
    settings = (part for pair in meadow.settings.items() for part in ("--set", "{}={}".format(*pair)))
    with Process(tmp_path, folder, *settings) as host, joined(meadow, "Ann", {"viewing_range": 80}):
        host.wait_for("milestone_reached", name="Wave", seconds=90)
        wait_for(lambda: host.events("mission_ended"), lambda: meadow.lua("strike()"), seconds=90)
        wait_for(lambda: meadow.lua("panel()") == "Wave 3 of 3. Destroyed: 6 of 6")
        kills = [each["data"]["fields"] for each in host.events("milestone_reached") if each["data"]["name"] == "Kill"]
        assert (host.events("mission_ended")[0]["data"]["outcome"], host.popen.poll()) == ("won", None)
        assert [each["by_player"] for each in kills] == ["Ann"] * 6
