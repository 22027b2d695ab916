"""DCS scripts' smoke, flares and sounds are `ui`'s."""

from dcs_missions import play, said


def test_smoke_burns_for_five_minutes_or_until_it_is_stopped(rig):
    host = play(rig, """
        trigger.action.smoke({ x = 1, y = 0, z = 2 }, trigger.smokeColor.Orange)
        trigger.action.smoke({ x = 3, y = 0, z = 4 }, trigger.smokeColor.Green, "pad")
        trigger.action.effectSmokeStop("unknown")
        timer.scheduleFunction(trigger.action.effectSmokeStop, "pad", 10)""")  # fmt: skip
    burning = []
    for seconds in (5, 290, 10):
        host.advance(seconds)
        burning.append([smoke.color for smoke in host.use("ui").smokes()])
    assert (burning, rig.failures()) == ([["orange", "green"], ["orange"], []], [])


def test_flares_and_sounds_are_effects(rig):
    play(rig, """
        trigger.action.signalFlare({ x = 1, y = 0, z = 2 }, trigger.flareColor.Yellow, 0)
        trigger.action.outSound("all.ogg")
        trigger.action.outSoundForCoalition(2, "blue.ogg")
        trigger.action.outSoundForGroup(6, "nobody.ogg")""").advance(1)  # fmt: skip
    assert [(each.kind, each.color or each.file, each.side) for each in rig.events("effect")] == [
        ("flare", "yellow", None),
        ("sound", "all.ogg", None),
        ("sound", "blue.ogg", "blue"),
    ]


def test_a_script_runs_on_past_an_effect_that_cannot_be_shown(rig):
    play(rig, "for _ = 1, 2 do trigger.action.smoke({ x = 0, z = 0 }, 9) end env.info('on')").advance(1)
    assert "on" in said(rig)
    assert sum("smoke showed nothing: the colour is a number from 0 to 4" in each for each in rig.warnings()) == 1
