"""A milestone as somewhere to play up to, for `hardpoint run --from` and for tests."""

from collections.abc import Callable

from hardpoint import HardpointError, Host, suggest

PATIENCE_SECONDS = 3600.0
"""How long a condition is waited for, after the last timed milestone."""
_FROM_A_TERMINAL = 'run the mission without --from, and then: hardpoint ctl milestone "{}"'


def milestone(host: Host, name: str, how_to_force: str = _FROM_A_TERMINAL) -> Callable[[], bool]:
    """A function that says whether it has been reached, and raises once it is overdue."""
    milestones = host.use("milestones")
    timeline = {each.name: each for each in milestones.all()}
    if name not in timeline:
        advice = suggest(name, timeline) if timeline else "This mission has none."
        raise HardpointError(f"there is no milestone '{name}'. {advice}")
    times = [each.at for each in timeline.values() if each.at is not None]
    give_up_at = host.now() + max(0.0, max(times, default=0.0) - milestones.time()) + PATIENCE_SECONDS
    reached = {name} if timeline[name].reached else set()
    hearing = host.on("milestone_reached", lambda event: reached.add(event.name))

    def arrived() -> bool:
        if name not in reached and host.now() <= give_up_at:
            return False
        hearing.cancel()
        if name in reached:
            return True
        waits_for = next((each.waits_for for each in milestones.all() if each.name == name), None)
        why = f" It waits for: {waits_for}." if waits_for else ""
        raise HardpointError(
            f"'{name}' did not come by itself in {milestones.time():,.0f} s of mission time.{why} "
            f"To force it, {how_to_force.format(name)}"
        )

    return arrived
