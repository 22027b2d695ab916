"""Tells plugins when a file that they asked about has been saved."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from hardpoint.core.kernel import Kernel
from hardpoint.core.ownership import Handle, Owner
from hardpoint.core.runner import Task
from hardpoint.watch.watcher import FileWatcher

Saved = Callable[[list[Path]], object]


class PluginFiles:
    def __init__(self, kernel: Kernel, watcher: FileWatcher) -> None:
        self._kernel = kernel
        self._watcher = watcher
        self._watches: dict[Path, list[tuple[Owner, Saved]]] = {}
        self._inlet = kernel.door.add(kernel.host, "plugin_files", list[str], self._tell)

    def watch(self, owner: Owner, path: Path, saved: Saved) -> Handle:
        claim = owner.claim("watched files", partial(self._forget, path, (owner, saved)))
        if path not in self._watches and not self._kernel.door.playback:  # whose saves come from its journal
            self._watcher.watch_plugin_file(path)
        self._watches.setdefault(path, []).append((owner, saved))
        return Handle(claim.cancel)

    def send_saved(self) -> bool:
        paths = self._watcher.saved_plugin_files
        if not paths:
            return False
        self._kernel.door.send(self._inlet, list(map(str, paths)))
        paths.clear()
        return True

    def _forget(self, path: Path, watch: tuple[Owner, Saved]) -> None:
        self._watches[path].remove(watch)
        if not self._watches[path]:
            del self._watches[path]
            self._watcher.forget_plugin_file(path)

    def _tell(self, saved_paths: list[str]) -> None:
        by_watch: dict[tuple[Owner, Saved], list[Path]] = {}
        for path in map(Path, saved_paths):
            for watch in dict.fromkeys(self._watches.get(path, ())):
                by_watch.setdefault(watch, []).append(path)
        self._kernel.runner.run_each([Task(owner, partial(f, paths)) for (owner, f), paths in by_watch.items()])
