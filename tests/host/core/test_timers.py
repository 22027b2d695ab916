from support import on_start


def test_every_does_not_drift(rig):
    rig.mod("a.py", on_start("hp.every(0.13, lambda: hp.log(hp.now()))"))
    rig.open().advance(130)
    assert len(rig.logs()) == 1000
    assert rig.logs()[-1] == "130.0"


def test_timers_due_together_run_in_the_order_they_were_made(rig):
    rig.mod(
        "a.lua",
        """
        hp.every(0.1, function() if hp.now() == 0.3 then hp.log("first") end end)
        hp.after(0.3, function() hp.log("second") end)
        hp.after(0.1, function() hp.after(0.2, function() hp.log("third") end) end)
    """,
    )
    rig.open().advance(0.3)
    assert rig.logs() == ["first", "second", "third"]


def test_a_timer_with_no_delay_waits_for_the_next_tick(rig):
    rig.mod("a.lua", "local function again() hp.log(hp.now()); hp.after(0, again) end again()")
    rig.open().advance(0.1)
    assert rig.logs() == ["0", "0.05", "0.1"]


def test_cancelling_twice_or_from_inside_is_harmless(rig):
    rig.mod("a.lua", "local t; t = hp.every(1, function() hp.log('x'); t.cancel(); t:cancel() end)")
    rig.open().advance(5)
    assert (rig.logs(), rig.failures()) == (["x"], [])


def test_sixty_small_steps_make_one_second(rig):
    host = rig.open()
    for _ in range(60):
        host.step(1 / 60)
    assert host.now() == 1


def test_a_bad_period_is_an_error_at_the_line(rig):
    rig.mod("a.lua", "hp.every(0, print)")
    rig.open()
    assert "a.lua:1: every: seconds must be more than 0" in rig.failure().message


def test_a_callback_that_would_never_run_is_refused(rig):
    rig.mod("a.py", "async def tick(): pass\n" + on_start("hp.every(1, tick)"))
    rig.open()
    assert "without async or yield" in rig.failure().message
