"""The console's map in headless Chromium, which draws without a graphics card."""

import random
import statistics
import zipfile

from measure import duration, met

from support import wait_for

FRAMES, ROUNDS = 64, 5
PAN = """async (frames) => {
  const map = document.getElementById("map");
  const began = await new Promise(requestAnimationFrame);
  let now = began;
  for (let frame = 0; frame < frames; frame++) {
    map.dispatchEvent(new KeyboardEvent("keydown", { key: (frame + 4) % 16 < 8 ? "ArrowLeft" : "ArrowRight" }));
    now = await new Promise(requestAnimationFrame);
  }
  return (now - began) / 1000;
}"""

HAS_COASTS = """async () => Boolean((await import("./page/geography.js")).geography.chart?.outlines)"""


def write_mission(rig, count):
    """Blue's moving units cover the Kola map's coast. Red has none, so its map is empty."""
    dice = random.Random(1)

    def unit(number):
        x, z = dice.uniform(-100_000, 300_000), dice.uniform(-300_000, 400_000)
        kind, height = ("plane", "y = 3000, ") if number % 5 == 0 else ("vehicle", "")
        return (
            f'{{ name = "Unit {number}", side = "blue", kind = "{kind}", position = {{ x = {x}, {height}z = {z} }}, '
            f"route = [{{ x = {-x}, {height}z = {-z} }}], detection_range = {40_000 * (number < 40)} }}"
        )

    units = ",\n".join(map(unit, range(count)))
    with zipfile.ZipFile(rig.folder / "kola.miz", "w") as miz:
        miz.writestr("mission", 'mission = { theatre = "Kola", coalition = {} }')
    settings = f"""
[console]
passwords = {{ blue = "p", red = "p" }}
[picture]
max_loop_unit = 500
[world]
source = "kola.miz"
units = [{units}]
"""
    rig.write("mission.toml", settings)


def bench_map_panning(rig):
    from playwright.sync_api import expect

    from browser import chromium, served

    write_mission(rig, 2000)
    (runs := rig.folder / "runs").mkdir()
    with chromium() as browser, served(browser, rig, runs) as console:
        page = console.admin(viewport={"width": 1920, "height": 1080})
        processes = browser.new_browser_cdp_session()

        def processor_seconds():
            return sum(each["cpuTime"] for each in processes.send("SystemInfo.getProcessInfo")["processInfo"])

        def pan(side, contacts):
            page.locator("#view-side").select_option(side)
            expect(page.locator("#contact-count")).to_have_text(contacts, timeout=60_000)
            wait_for(lambda: page.evaluate(HAS_COASTS), seconds=60)
            page.evaluate(PAN, 16)
            began = processor_seconds()
            return FRAMES / page.evaluate(PAN, FRAMES), (processor_seconds() - began) / FRAMES

        rounds = [(*pan("blue", "2,000"), *pan("red", "0")) for _ in range(ROUNDS)]
        assert console.problems == []
    rate, cost, empty_rate, empty_cost = map(statistics.median, zip(*rounds, strict=True))
    yield (
        "panning the console's map over 2,000 moving contacts and coasts, in a 1920 by 1080 window with no graphics card",
        f"{rate:.0f} frames a second, {duration(cost)} of processor time each",
        f"with no contacts: {empty_rate:.0f} frames a second, {duration(empty_cost)} each",
        f"{cost / empty_cost:.2f} times the processor time",
        "at least 60 frames a second",
        met(rate >= 59.5),  # the browser's frames are 16.7 ms apart, and its timer is rounded
    )
