"""Keys that people guess, and what to write in their place."""

from collections.abc import Sequence


def _advice(by_guesses: dict[str, str]) -> dict[str, str]:
    return {guess: advice for guesses, advice in by_guesses.items() for guess in guesses.split()}


_ACTIONS = _advice({
    "end end_mission mission_end ending finish result win won lose lost victory defeat game_over": (
        'To end the story, write outcome = "won".'
    ),
    "add count counter increment inc_flag increment_flag increase add_to_flag": (
        "To count, write add_flag = { kills = 1 }."
    ),
    "subtract decrement decrease subtract_flag sub_flag dec_flag decrement_flag decrease_flag": (
        "To count down, write add_flag = { lives = -1 }."
    ),
    "flag flags set set_flags": 'To set a flag, write set_flag = "alarm".',
    "clear_flag unset_flag reset_flag": "To clear a flag, write set_flag = { alarm = 0 }.",
    "text say print": 'To tell the players, write message = "...".',
    "hud display show score": 'For text that stays on screen, write panel = "...".',
    "destroy kill despawn delete": 'To take units away, write remove = ["Guard"].',
})  # fmt: skip
IN_A_CHOICE = _ACTIONS | _advice({
    "weight chance probability": "Each choice is as likely as the next. To make one likelier, list it twice.",
})  # fmt: skip
IN_AN_ENTRY = _ACTIONS | _advice({
    "repeat repeats repeating repeatable loop recurring once interval period repeat_every": (
        "Write again = true to repeat on each event, or every = 60 to repeat by the clock. times = 5 sets a limit."
    ),
    "count": "To limit its repeats, write times = 5. To count, write add_flag = { kills = 1 }.",
    "max limit max_times repeat_count max_repeats": "To limit its repeats, write times = 5.",
    "probability odds percent": "For one time in four, write chance = 0.25.",
    "random choose choice choices pick either": (
        'To draw one set of actions, write one_of = [{ message = "A" }, { message = "B" }]. '
        "For one time in four, write chance = 0.25."
    ),
    "if condition conditions trigger on while event": 'Write its condition as when = { flag = "alarm" }.',
    "not unless until": 'To wait for something not to hold, write when = { none = [{ flag = "truce" }] }.',
    "time": "Write its time as at = 600.",
    "after delay wait": 'To follow another milestone, write when = { after = "Contact", seconds = 30 }.',
    "for_seconds": 'It goes inside the condition: when = { flag = "alarm", for_seconds = 30 }.',
    "where": 'It goes inside the condition: when = { event = "unit_destroyed", where = { side = "red" } }.',
})  # fmt: skip
IN_A_CONDITION = _advice({
    "not unless no not_flag neither": 'For what must not hold, write none = [{ flag = "truce" }].',
    "and all_of both": "To need several conditions, write all = [{ ... }, { ... }].",
    "or any_of one_of either": "To need one of several conditions, write any = [{ ... }, { ... }].",
    "for duration hold held held_for": "For a condition that must last, add for_seconds = 30.",
    "is value eq equal ==": 'To compare a flag, write { flag = "phase", equals = 2 }.',
    "count counter min above over more_than greater_than gt gte > >=": (
        'To compare a flag, write { flag = "kills", at_least = 10 }.'
    ),
    "max at_most under less_than lt lte < <=": 'To compare a flag, write { flag = "lives", below = 1 }.',
    "filter match fields": 'To choose among events, add where = { side = "red" }.',
    "zone": 'Write { side = "blue", in_zone = "Bridge" }.',
    "group": 'Write { group_dead = "Guards" }. For a group in a zone, give each of its units a condition, inside any.',
    "dead destroyed killed": 'Write { unit_dead = "Hind" } or { group_dead = "Guards" }.',
    "milestone reached": 'To follow another milestone, write { after = "Contact" }.',
    "delay wait": 'To wait after another milestone, write { after = "Contact", seconds = 30 }.',
    "at time again every times chance repeat": (
        "`at`, `again`, `every`, `times` and `chance` go on lines of their own, outside `when`."
    ),
})  # fmt: skip


def form_meant(given: Sequence[str], forms: Sequence[str]) -> str:
    """For a condition whose keys are known, but do not go together."""
    if "seconds" in given and "after" not in given:
        return "`seconds` goes only with `after`. For a condition that must last, write for_seconds"
    if "event" in given and {"side", "unit"} & {*given}:
        return 'an event\'s fields go in `where`, as in { event = "unit_destroyed", where = { side = "red" } }'
    near = [form for form in forms if {*form.split(", ")} & {*given}] or forms
    return f"must be one of {', '.join(f'{{ {form} }}' for form in near)}. Join several with all or any"
