"""From a save to its new code running, beside AppDaemon. That has no Home Assistant here, and opens no port."""

import os
import random
import subprocess
import time

import pytest
from measure import faster

from support import Process, on_start, wait_for

SAVES = 30
APPDAEMON_LOOKS_EVERY = 1.0
# Each version notes the time for itself, so that noticing it adds nothing.
REPORT = "pathlib.Path({file!r}).write_text(str(time.time()))"
APP = """
import pathlib, time
import appdaemon.adbase

class Probe(appdaemon.adbase.ADBase):
    def initialize(self):
        {report}
"""
LEAST_SETTINGS = "appdaemon: {latitude: 0, longitude: 0, elevation: 0, time_zone: UTC}"


def bench_beside_appdaemon(rig):
    program = os.environ.get("HARDPOINT_APPDAEMON")
    if not program:
        pytest.skip("set HARDPOINT_APPDAEMON to the appdaemon program")
    dice, reports = random.Random(1), iter(range(1000, 10_000))

    def save_ours(report):
        rig.mod("probe.py", "import pathlib, time\n" + on_start(report))

    def save_theirs(report):
        rig.write("appdaemon/apps/probe.py", APP.format(report=report))

    def save_to_live(save, after=0.0):
        file = rig.folder / f"ran{next(reports)}"
        time.sleep(after)
        began = time.time()
        save(REPORT.format(file=str(file)))
        return float(wait_for(lambda: file.exists() and file.read_text(), seconds=60)) - began

    rig.write("appdaemon/appdaemon.yaml", LEAST_SETTINGS)
    rig.write("appdaemon/apps/apps.yaml", "probe: {module: probe, class: Probe}")
    save_ours("pass")
    save_theirs("pass")
    # A random wait in each equal part of its cycle, so that a few saves sample the whole of it fairly.
    waits = [(part + dice.random()) / SAVES * APPDAEMON_LOOKS_EVERY for part in range(SAVES)]
    dice.shuffle(waits)
    appdaemon = subprocess.Popen([program, "-c", rig.folder / "appdaemon"], stdout=subprocess.DEVNULL)
    try:
        with Process(rig.folder, rig.folder) as hardpoint:
            hardpoint.wait_for("mod_started")
            for save in (save_ours, save_theirs) * 2:  # until both have started and reloaded
                save_to_live(save, after=1)
            ours, theirs = [], []
            for wait in waits:
                theirs.append(save_to_live(save_theirs, wait))
                ours.append(save_to_live(save_ours, dice.uniform(0, 0.05)))
    finally:
        appdaemon.kill()
        appdaemon.wait()
    yield faster("from saving a Python mod to its new code running", ours, "AppDaemon", theirs, 5)
