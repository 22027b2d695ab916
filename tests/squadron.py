"""One sortie with the ready-made `afac` and `scoreboard`, which each source's tests play."""

from support import ROOT

MODS = [ROOT / "mods/afac", ROOT / "mods/scoreboard"]


def fly(rig, settings, kill, units=(), controller="Hawk"):
    """The world has Pilot in Hawk, a Truck, a Sam that is further off, and Ann, for whom `kill` destroys the Sam.

    Gives the nine-line's grid.
    """
    host = rig.open(units, {"afac.designators": [controller], **settings}, mods=MODS)

    def lased():
        spot = host.use("designations").get(controller)
        target = spot and host.use("world").unit(spot.target)
        return target and target.type

    rig.until(lambda: lased() == "Sam" and len(host.use("world").players()) == 2)
    for entry in ("Code/1686", "Smoke", "Nine-line"):
        host.use("ui").click("Pilot", f"AFAC/{entry}")
    lines = rig.events("message")[-1].text.splitlines()
    assert (lines[2], lines[7], len(host.use("ui").smokes())) == ("2. Bearing: 090", "7. Mark: laser 1686", 1)
    kill()
    rig.until(lambda: lased() == "Truck")
    host.use("picture").say("Pilot", "-score")
    board = rig.events("message")[-1].text
    assert board == "1. Ann: 0.5 (kills 1, assists 0)\n2. Pilot: 0.5 (kills 0, assists 1)", board
    assert (rig.failures(), rig.warnings()) == ([], [])
    return lines[6].removeprefix("6. Grid: ")
