"""The host's loop: what one frame does, and when the next is due."""

import copy
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter

from hardpoint.admin import Admin
from hardpoint.checkpoints import Checkpoints
from hardpoint.core.entrance import Entrance
from hardpoint.core.kernel import Kernel
from hardpoint.core.lazy_imports import import_postponed
from hardpoint.core.lifeline import BEAT, PLAYED_MICROSECONDS
from hardpoint.journal.player import Player
from hardpoint.journal.recorder import Recorder
from hardpoint.journal.records import BETWEEN_FRAMES
from hardpoint.live_changes import LiveChanges
from hardpoint.mods.manager import ModManager
from hardpoint.mods.switches import SWITCHES, Switches
from hardpoint.plugins import Plugins
from hardpoint.storage.persistence import Persistence
from hardpoint.watch.edits import SCAN, EditedFiles
from hardpoint.watch.records import Edits

LONGEST_SLEEP = 0.02
"""Saves and stop requests are looked for this often, whatever the tick rate."""
SLEEP_BEFORE_A_SAVE = 0.004
MOST_SECONDS_BEHIND = 1.0


@dataclass
class Frames:
    """Most parts of a frame have nothing to do, and are checked for work first, which is cheaper than a call."""

    kernel: Kernel
    entrance: Entrance
    plugins: Plugins
    mods: ModManager
    edited: EditedFiles
    changes: LiveChanges
    persistence: Persistence
    checkpoints: Checkpoints
    admin: Admin
    player: Player | None = None
    recorder: Recorder | None = None
    is_stopping: bool = False
    """No more frames are to run. Any thread may set it."""

    def step(self, dt: float) -> None:
        import_postponed()
        self.entrance.between_frames(self._frame, dt)

    def run(self, seconds: float | None, speed: float | None) -> None:
        if speed is not None:
            import_postponed()
        clock, page, enter = self.kernel.clock, self.kernel.lifeline.page, self.entrance.between_frames
        left = math.inf if seconds is None else math.ceil(seconds * clock.tick_rate - 1e-6)
        last, tick_microseconds = clock.ticks - clock.skipped_ticks + left, round(clock.tick_seconds * 1e6)
        # Not `monotonic`, which moves in steps of 16 ms on Windows before Python 3.13.
        due, self.admin.speed = perf_counter(), speed
        while clock.ticks - clock.skipped_ticks < last and not self.is_stopping:
            if speed is not None:
                # After a long stall, carry on from now rather than race to catch up.
                due = max(due + clock.tick_seconds / speed, perf_counter() - MOST_SECONDS_BEHIND)
                self._wait_until(due)
            if not self.is_stopping:
                page[PLAYED_MICROSECONDS] += tick_microseconds
                enter(self._frame, clock.tick_seconds)
        self.is_stopping = False

    def run_until(self, arrived: Callable[[], bool]) -> bool:
        """Without waiting. False if it was stopped first."""
        while not (arrived() or self.is_stopping):
            self.entrance.between_frames(self._frame, self.kernel.clock.tick_seconds)
        stopped, self.is_stopping = self.is_stopping, False
        return not stopped

    def _frame(self, dt: float) -> None:
        kernel, began, player, recorder = self.kernel, perf_counter(), self.player, self.recorder
        clock, systems, queue, breached = kernel.clock, kernel.systems, kernel.events.queue, kernel.breached
        if recorder:
            recorder.begin_step(dt)
        elif player:
            dt = player.begin_frame(dt)
        self._prepare()
        ticks = clock.ticks_completed_by(dt)
        if not ticks:
            kernel.door.open(ticked=False)
            kernel.settle()
        while ticks:
            clock.tick()
            kernel.door.open(ticked=True)
            kernel.runner.run_each(self.plugins.tick_tasks, clock.tick_seconds)
            if queue or breached:
                kernel.settle()
            kernel.timers.run_due()
            if queue or breached:
                kernel.settle()
            if due := (systems.by_point or systems.put_in_order())["fixed_frame"]:
                kernel.runner.run_each(due, clock.tick_seconds)
                kernel.settle()
            if ticks := ticks - 1:  # a long step is no reason to stop a mod that keeps within its time on each tick
                kernel.runner.new_frame()
        if due := (systems.by_point or systems.put_in_order())["frame"]:
            kernel.runner.run_each(due, dt)
            kernel.settle()
        if due := (systems.by_point or systems.put_in_order())["post_frame"]:
            kernel.runner.run_each(due, dt)
        if player and player.stops:
            player.stop_as_recorded(at_last=True)
        if self.persistence.active:
            kernel.settle()
            self.checkpoints._take_if_due()
        if recorder and recorder.is_full:
            kernel.settle()
            self._begin_another_journal(recorder)
        self.admin.frame_seconds = perf_counter() - began

    def _prepare(self) -> None:
        kernel = self.kernel
        if kernel.services.grew:
            kernel.services.grew = False
            if self.mods.waits_for_service():
                self.mods.start_what_can()
        if self.persistence.active:
            self.persistence.save_if_due(self.mods.running())
        if kernel.posted:
            kernel.run_posted()
        if kernel.events.queue or kernel.breached:
            kernel.settle()
        if self.admin.watching:
            self.edited.send_saved()
            self.changes.look()

    def _begin_another_journal(self, recorder: Recorder) -> None:
        answers = {SWITCHES: (Switches, copy.deepcopy(self.mods.switches)), SCAN: (Edits, self.edited.as_listed())}
        recorder.begin_another(self.edited.mission, answers, self.checkpoints._for_a_journal())

    def _wait_until(self, due: float) -> None:
        while (left := due - perf_counter()) > 0 and not self.is_stopping:
            time.sleep(min(left, SLEEP_BEFORE_A_SAVE if self.edited.watcher.expects_a_save else LONGEST_SLEEP))
            self.kernel.lifeline.page[BEAT] += 1
            if self.edited.send_saved():
                if self.recorder:
                    self.recorder.begin_step(BETWEEN_FRAMES)
                self.entrance.between_frames(self.kernel.door.open, False)
