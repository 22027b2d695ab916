import re

from squadron import fly
from support import hardpoint


def test_the_ready_made_mods_run_on_the_stand_in_and_score_by_lasting_id(rig, server):
    server.call("connect", "Ann", 2, "ann-ucid")
    server.spawn("Viper", y=900, side=2, category=0, player="Ann")
    server.spawn("Truck", x=300, type="Truck")
    server.spawn("Sam", z=2000, type="Sam", attributes={"Air Defence": True})
    grid = fly(rig, server.settings, lambda: server.call("slay", "Sam", "Viper", "GBU-12"))
    assert re.fullmatch(r"\d\d[A-Z] [A-Z]{2} \d{5} \d{5}", grid)
    assert [(spot["source"], spot["code"]) for spot in rig.until(server.spots)] == [("Hawk", 1686)]
    rig.host.close()
    assert "ann-ucid" in hardpoint("state", "show", "scoreboard", cwd=rig.folder).stdout
