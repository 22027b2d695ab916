import pytest

from dcs_missions import play, said, write_miz
from support import hardpoint

SCHEDULER = """
    local function job() return Unit.getByName("Nobody"):getName() end
    timer.scheduleFunction(function(_, now)
      xpcall(job, function() env.info("a job failed") end)
      return now + 1
    end, nil, 1)
"""


def run(tmp_path, script, triggers=(), settings=""):
    write_miz(tmp_path / "a.miz", script, triggers)
    (tmp_path / "mission.toml").write_text(f'[world]\nsource = "a.miz"\n[dcs]\n{settings}')
    return hardpoint("run", str(tmp_path), "--fast", "--no-console", "--for", "3.5")


@pytest.mark.parametrize("strict", [False, True])
def test_a_caught_error_is_shown_once_and_counted_and_fails_the_run_by_default(tmp_path, strict):
    done = run(tmp_path, SCHEDULER, settings="" if strict else "strict = false")
    output = done.stdout + done.stderr
    assert output.count("caught and logged an error") == 1
    assert "3 time(s): script.lua:1:" in output
    assert bool(done.returncode) == strict


def test_a_pcall_counts_only_if_its_error_is_logged(rig):
    script = """
        pcall(error, "a probe"); env.info("all is well")
        xpcall(function() error("quiet") end, function(problem) return problem end)
        local _, problem = pcall(function() error("loud") end); env.info("failed: " .. problem)
    """
    play(rig, script).advance(1)
    [failure] = rig.failures()
    assert "script.lua:3: loud" in failure.message


def test_what_is_not_simulated_is_counted_with_its_first_place(tmp_path):
    script = "local n = 3\nfor _ = 1, n do env.setErrorMessageBoxEnabled(false) end"
    output = run(tmp_path, script, [("continuous", "c_time_before(2.5)", "a_set_command(1)")]).stdout
    assert "env.setErrorMessageBoxEnabled: 3 time(s), first at script.lua:2" in output
    assert "the trigger rule a_set_command: 2 time(s), first at trigger 3" in output


def test_bad_triggers_are_reported_once_and_stop_no_other(rig):
    triggers = [
        ("once", "c_time_after(", "a_set_flag('never')"),
        ("continuous", "c_time_after(nil)", "a_set_flag('never')"),
        ("once", "true", "a_inc_flag('n', 1); a_explosion(99, 0, 1); a_inc_flag('n', 1)"),
    ]
    host = play(rig, "env.info('loaded')", triggers)
    host.advance(5)
    assert rig.logs("dcs_mission") == ["loaded"]
    assert (host.use("dcs").flag("n"), host.use("dcs").flag("never")) == (2, 0)
    assert len(rig.failures()) == 3


def test_a_task_that_is_not_simulated_is_counted_at_the_line_that_gave_it(tmp_path):
    output = run(
        tmp_path, "\nlocal column = Group.getByName('Column')\ncolumn:getController():setTask({ id = 'Dance' })"
    )
    assert "the task Dance: 1 time(s), first at script.lua:2" in output.stdout


@pytest.mark.parametrize(
    ("call", "name"),
    [
        ("Unit.getByName('Tank'):getSeats()", "Unit.getSeats"),
        ("trigger.misc.addZone({})", "trigger.misc.addZone"),
        ("net.get_stat(1, 2)", "net.get_stat"),
        ("VoiceChat.createRoom('a')", "VoiceChat"),
    ],
)
def test_a_function_that_only_the_game_has_is_named_and_counted(tmp_path, call, name):
    done = run(tmp_path, f"local function use() {call} end\npcall(use) pcall(use) use()")
    assert f"script.lua:1: the game has {name}, but Hardpoint lacks it" in done.stdout + done.stderr
    assert f"{name}: 3 time(s), first at script.lua:1" in done.stdout + done.stderr


def test_a_script_may_test_for_such_a_function_and_its_own_slips_are_not_blamed_on_us(rig):
    play(rig, "assert(not Unit.getSeats) Unit.getSeat()")
    assert "attempt to call field 'getSeat' (a nil value)" in rig.failures()[0].message


def test_a_trigger_on_the_missions_start_runs_and_runs_again_after_a_reload(rig):
    host = play(rig, "", [("mission start", "true", "a_do_script('env.info(1)')")])
    host.advance(1)
    host.reload("dcs_mission")
    host.advance(1)
    assert said(rig) == ["1", "1"]


@pytest.mark.parametrize("event", ["refuel", "refuel stop", "failure", "base captured", "unheard of"])
def test_a_trigger_on_an_event_that_never_comes_is_named(tmp_path, event):
    assert (
        f"the trigger event '{event}': 1 time(s), first at trigger 3" in run(tmp_path, "", [(event, "true", "")]).stdout
    )
