"""What a game spends on deciding one action, when it must go through every rule to allow it."""

from measure import duration, met, percentile, spread, times

from dcs_server import DcsServer
from luanti_server import LuantiServer
from rule_examples import settler

RULES, ROUNDS, TRIES, TARGET_SECONDS = 200, 15, 2000, 20e-6
TIMING = f"""
    local began = %s
    for _ = 1, {TRIES} do %s end
    return (%s - began) / {TRIES}"""
ALLOW = {"world.allow": {"*": "all"}}


def timing(clock, code):
    return TIMING % (clock, code, clock)


def row(work, world, settle, measure, action, rule):
    ours, bare = [], []
    for _ in range(ROUNDS):
        bare.append(measure())
        handles = [world.forbid(action, rule(number)) for number in range(RULES)]
        settle()
        ours.append(measure())
        for handle in handles:
            handle.cancel()
        settle()
    return (
        work,
        spread(ours),
        f"no rules: {spread(bare)}",
        f"{times(ours, bare):.1f} times",
        f"the median under {duration(TARGET_SECONDS)}",
        met(percentile(ours, 0.5) < TARGET_SECONDS),
    )


def bench_dcs(rig):
    server = DcsServer(rig.folder)
    server.start()
    try:
        server.run('finish_loading() add_slot(12, "Viper 1", "Viper", "blue") arrive("Ann", "id-ann")')
        host = rig.open(settings=server.settings | ALLOW | {"world.roles": {"veteran": ["id-ann"]}})
        world, settle = host.use("world"), settler(rig, host.use("dcs").missions)
        cases = {
            "a slot": ("seat", 'ask("onPlayerTryChangeSlot", 2, 2, "12")', lambda n: {"groups": [f"G{n}"], "unless": {"role": "veteran"}}),
            "a slot that every rule spares": ("seat", 'ask("onPlayerTryChangeSlot", 2, 2, "12")', lambda n: {"side": "blue", "unless": {"role": "veteran"}}),
            "a connection": ("connect", 'ask("onPlayerTryConnect", "", "Bob", "id-bob", 3)', lambda n: {"players": [f"id-{n}"]}),
        }  # fmt: skip
        for name, (action, code, rule) in cases.items():
            source = timing('require("socket").gettime()', f"assert({code} == nil)")
            work = f"the DCS hook allows {name}, past {RULES} rules"
            yield row(work, world, settle, lambda source=source: server.run(source), action, rule)
    finally:
        server.stop()


def bench_luanti(rig):
    server = LuantiServer(rig.folder / "luanti")
    try:
        host = rig.open(settings=server.start().settings | ALLOW)
        world, settle = host.use("world"), settler(rig, lambda f: host.use("luanti").node({"x": 0, "z": 0}, f))
        for number in range(RULES):
            world.add_zone({"name": f"Plot {number}", "x": 20 * number, "z": 20, "radius": 8})
        source = timing("core.get_us_time() / 1e6", 'assert(not core.is_protected(vector.new(0, 9, 2000), "Ann"))')
        yield row(
            f"Luanti allows a dig, past {RULES} rules with zones",
            world,
            settle,
            lambda: server.lua(source, lambda: host.step(0.05)),
            "dig",
            lambda number: {"zone": f"Plot {number}", "unless": {"players": [f"Owner {number}"]}},
        )
    finally:
        server.stop()
