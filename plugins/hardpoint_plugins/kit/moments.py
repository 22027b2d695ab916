"""A milestone as somewhere to play up to, for `hardpoint run --from` and for tests."""

from collections.abc import Callable

from hardpoint import HardpointError, Host, suggest
from hardpoint_plugins.milestones import still_waiting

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
    endings = list(filter(None, [milestones.ending()]))
    hearing = (
        host.on("milestone_reached", lambda event: reached.add(event.name)),
        host.on("mission_ended", endings.append),
    )

    def arrived() -> bool:
        if name not in reached and host.now() <= give_up_at and not endings:
            return False
        for each in hearing:
            each.cancel()
        if name in reached:
            return True
        if endings:
            problem = (
                f"'{name}' did not come, since '{endings[0].milestone}' ended the story at {milestones.time():,.0f} s."
            )
        else:
            problem = f"'{name}' did not come by itself in {milestones.time():,.0f} s of mission time. "
            problem += f"To force it, {how_to_force.format(name)}"
        raise HardpointError("\n".join([problem, *still_waiting(milestones, first=name)]))

    return arrived
