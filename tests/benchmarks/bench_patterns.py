import statistics

from lupa import lua51, lua54
from measure import quiet_host, side_by_side, spread

JOBS = """
local line, page = "  callsign=Hawk code=1688  ", ("alpha=one beta=two, gamma=3\\n"):rep(37500)
local jobs = {}
function jobs.short() for _ = 1, 10000 do line:match("(%w+)=(%w+)") end end
function jobs.words() for _ in page:gmatch("%S+") do end end
function jobs.pairs() page:gsub("(%w+)=(%w+)", "%2=%1") end
"""
WORK = {
    "short": "10,000 calls of `match` on a short line",
    "words": "`gmatch` of `%S+` over 1 MB",
    "pairs": "`gsub` of `(%w+)=(%w+)` over 1 MB",
}


def bench_ordinary_patterns(rig):
    versions = {"5.1": lua51, "5.4": lua54}
    for version in versions:
        rig.write(f"mods/m{version[-1]}/mod.toml", f'lua = "{version}"')
        rig.mod(f"m{version[-1]}/main.lua", JOBS + "hp.provide(hp.id, jobs)")
    host = quiet_host(rig, {"host.limits.frame_ms": 60_000})
    for version, lupa in versions.items():
        guarded, bare = host.use(f"m{version[-1]}"), lupa.LuaRuntime().execute(JOBS + "return jobs")
        for job, work in WORK.items():
            ours, plain = side_by_side(getattr(guarded, job), bare[job], repeats=1, rounds=7)
            ratio = statistics.median(ours) / statistics.median(plain)
            yield (
                f"{work}, guarded, in Lua {version}",
                spread(ours),
                f"bare lupa: {spread(plain)}",
                f"{ratio:.2f} times",
                "",
                "",
            )
