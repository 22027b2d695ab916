"""The `game` that a test plays: a mission on the virtual clock, on one host or several."""

import contextlib
import math
import tempfile
import textwrap
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from hardpoint import Emitted, Event, HardpointError, Host, ModFailed, libraries_beside, parse_time
from hardpoint_plugins.kit import moments
from hardpoint_plugins.kit.testing.peer import ModError, Peer, Where, matches
from hardpoint_plugins.kit.testing.subject import declarations_around, mission_of, mod_of
from hardpoint_plugins.milestones import still_waiting
from hardpoint_plugins.net import InProcessNetwork
from hardpoint_plugins.simulate import PeerPlan, Simulation

LAST_EVENTS = 15
Inline = Mapping[str, str]
"""Mods' sources, by file name."""


class Game(Peer):
    """Its own members speak of the first peer. It opens by itself on first use, if `open` was not called."""

    def __init__(self, test_file: Path) -> None:
        self._test_file = test_file
        self._open = contextlib.ExitStack()
        self._lone: Host | None = None
        self._simulation: Simulation | None = None
        self._scratch: Path | None = None
        self._seen: list[Emitted] = []
        self._unreported: list[str] = []
        self._allow_failures = False
        self._awaited_up_to = 0

    def open(
        self,
        mission: str | Path | None = None,
        *,
        units: Sequence[Mapping[str, Any]] = (),
        mods: Sequence[str | Path | Inline] | Inline = (),
        settings: Mapping[str, Any] | None = None,
        seed: int = 0,
        peers: Sequence[int] = (),
        loss: float = 0,
        delay: float = 0,
        allow_failures: bool = False,
        live: bool = False,
        trust: bool = False,
    ) -> Self:
        """Paths start from the test's folder. The mod that the test lies in is always loaded.

        With no `mission`, a test outside any mod that gives no `units` or `mods` gets the mission it lies in.
        Only with `live` does it use the game, servers, ports and recording that the settings name.
        A journal is replayed, with these mods in place of the recorded ones. If it holds Python mods and comes from
        another machine, it needs `trust`.
        """
        __tracebackhide__ = True
        if live and peers:
            raise HardpointError("`peers` are always simulated; give `live` or `peers`, not both.")
        self.close()
        self._seen, self._awaited_up_to, self._allow_failures = [], 0, allow_failures
        self._scratch = Path(
            self._open.enter_context(tempfile.TemporaryDirectory(prefix="hardpoint-test-", ignore_cleanup_errors=True))
        )
        here, own = self._test_file.parent, mod_of(self._test_file)
        path = here / mission if mission else None if own or units or mods else mission_of(self._test_file)
        overrides = dict(settings or {})
        as_asked = path is None
        if path is None:
            (path := self._scratch / "mission.toml").touch()
            if declarations := declarations_around(self._test_file):
                overrides.setdefault("bridge.apis", declarations)
        if path.suffix == ".journal" and (units or settings or seed or peers or live):
            raise HardpointError("a journal brings its own world; leave out units, settings, seed, peers and live.")
        mod_paths = [*([own] if own else []), *self._mod_paths([mods] if isinstance(mods, Mapping) else mods)]
        mod_paths += libraries_beside(mod_paths, [(path if path.is_dir() else path.parent) / "mods"])
        if units and not mission:
            overrides["world.units"] = units
        if peers:
            plans, network = [PeerPlan(id) for id in peers], InProcessNetwork(seed, loss, delay)
            simulation = Simulation(
                path,
                plans,
                network,
                seed=seed,
                mods=mod_paths,
                settings=overrides,
                listeners=[self._hear],
                as_asked=as_asked,
                explain=self._explain,
            )
            self._simulation = self._open.enter_context(simulation)
        else:
            host = Host.open(
                path,
                mods=mod_paths,
                settings=overrides,
                seed=seed,
                watch=False,
                persist=False,
                listeners=[self._hear],
                dry=not live,
                trust=trust,
                as_asked=as_asked,
                explain=self._explain,
            )
            self._lone = self._open.enter_context(host)
        for peer in self._hosts().values() if mission else ():
            for unit in units:
                peer.use("world").spawn(dict(unit))
        self._checked(None)
        return self

    @property
    def host(self) -> Host:
        return next(iter(self._hosts().values()))

    def peer(self, id: int) -> Peer:
        return _OtherPeer(self, id)

    def add_peer(self, id: int) -> None:
        """A late joiner."""
        self._several().join(id)
        self._checked(None)

    def drop_peer(self, id: int) -> None:
        """It crashes, with no goodbye."""
        self._host_of(id)
        self._several().crash(id)

    def advance(self, seconds: float | str) -> None:
        __tracebackhide__ = True
        host, seconds = self.host, parse_time(seconds) if isinstance(seconds, str) else seconds
        if self._simulation:
            self._simulation.run_until(self._simulation.network.now + seconds)
        else:
            host.advance(seconds)
        self._checked(None)

    def run_until(self, event: str, where: Where = None, timeout: float | str = 600) -> Any:
        """Run until such an event, on any peer, and give its data. One that has come already counts, once."""
        __tracebackhide__ = True
        self._check_name(event)
        timeout = parse_time(timeout) if isinstance(timeout, str) else timeout
        index, tick = self._awaited_up_to, 1 / self.host.tick_rate
        for _ in range(round(timeout / tick) + 1):
            for index in range(index, len(self._seen)):  # noqa: B020
                if self._seen[index].event == event and matches(self._seen[index].data, where):
                    self._awaited_up_to = index + 1
                    return self._seen[index].data
            index = len(self._seen)
            if self._journal_ended():
                break
            self._step()
        wanted = f" with {dict(where)}" if isinstance(where, Mapping) else " that matched" if where else ""
        within = "before the journal ended" if self._journal_ended() else f"in {timeout:g} s"
        name = where.get("name") if isinstance(where, Mapping) else None
        waiting = still_waiting(self.use("milestones"), first=name)
        raise ModError("\n".join([f"no '{event}' event{wanted} came {within}.", *waiting, self._last_events()]))

    def play_to(self, moment: str | float) -> None:
        """Run up to a milestone, or a time from the start, as `hardpoint run --from` does."""
        __tracebackhide__ = True
        if isinstance(moment, str) and all(each.name != moment for each in self.use("milestones").all()):
            with contextlib.suppress(HardpointError):
                moment = parse_time(moment)
        if isinstance(moment, str):
            arrived = moments.milestone(self.host, moment, 'call game.reach("{}").')
            while not arrived():
                if self._journal_ended():
                    raise ModError(f"the journal ended before '{moment}'.\n{self._last_events()}")
                self._step()
        elif self.now() - 1e-9 <= moment < math.inf:
            self.advance(max(0.0, moment - self.now()))
        else:
            raise HardpointError(f"play_to needs a milestone's name, or seconds from {self.now():g} up, not {moment}.")

    def reload(self, mod: str, source: str | None = None) -> None:
        """Reload a mod on every peer, as a save would. A new `source` is for inline mods only."""
        __tracebackhide__ = True
        hosts = self._hosts()
        if source is not None:
            file = next(self._inline_folder().glob(f"{mod}.*"), None)
            if file is None:
                raise HardpointError(f"'{mod}' is not an inline mod, and a test never writes to your files.")
            file.write_text(textwrap.dedent(source), encoding="utf-8")
        for host in hosts.values():
            host.reload(mod)
        self._checked(None)

    def close(self) -> None:
        """Stop the mods. A failure while they stop fails the test too."""
        __tracebackhide__ = True
        hosts = list(self._hosts().values()) if self._lone or self._simulation else []
        self._open.close()
        self._lone = self._simulation = None
        for each in [each for host in hosts for each in host.unasked()]:
            if each.asks and each.is_sure and not self._allow_failures:
                self._unreported.append(f"{each.place}: {each.problem}")
            elif Path(each.path) == mod_of(self._test_file):
                warnings.warn_explicit(each.problem, UserWarning, each.place.file, each.place.line or 1)
        self._checked(None)

    def _journal_ended(self) -> bool:
        return bool(self._lone and self._lone.replay and self._lone.replay.ended)

    def _step(self) -> None:
        __tracebackhide__ = True
        if self._simulation:
            self._simulation.step()
        else:
            self.host.step(1 / self.host.tick_rate)
        self._checked(None)

    def _hosts(self) -> dict[int, Host]:
        if self._lone is None and self._simulation is None:
            self.open()
        return {self._lone.use("commander").me(): self._lone} if self._lone else self._several().hosts

    def _host_of(self, id: int) -> Host:
        if id not in (hosts := self._hosts()):
            raise HardpointError(f"there is no peer {id}. Choose from: {', '.join(map(str, hosts))}.")
        return hosts[id]

    def _several(self) -> Simulation:
        if self._simulation is None:
            raise HardpointError("this game has one host. Open it with `peers` to have several.")
        return self._simulation

    def _inline_folder(self) -> Path:
        assert self._scratch
        return self._scratch / "inline"

    def _mod_paths(self, mods: Sequence[str | Path | Inline]) -> list[Path]:
        paths = []
        for each in mods:
            if not isinstance(each, Mapping):
                paths.append(self._test_file.parent / each)
                continue
            for name, source in each.items():
                (file := self._inline_folder() / name).parent.mkdir(parents=True, exist_ok=True)
                file.write_text(textwrap.dedent(source), encoding="utf-8")
                paths.append(self._inline_folder() / Path(name).parts[0])
        return paths

    def _hear(self, emitted: Emitted) -> None:
        self._seen.append(emitted)
        if isinstance(failed := emitted.data, ModFailed) and not self._allow_failures:
            self._unreported.append(f"{failed.mod} failed: {failed.describe()}\n{failed.traceback}".rstrip())

    def _explain(self, values: str) -> None:
        if not self._allow_failures:
            self._unreported[-1] += f"\n{values}"

    def _heard(self) -> Sequence[Emitted]:
        first = next(iter(self._hosts()))
        return [each for each in self._seen if each.peer == first]

    def _checked(self, result: Any) -> Any:
        __tracebackhide__ = True
        if self._unreported:
            reports, self._unreported = dict.fromkeys(self._unreported), []
            raise ModError("\n".join([*reports, self._last_events()]))
        return result

    def _last_events(self) -> str:
        """Up to the first failure, and without the routine ones unless there are no others."""
        end = next((i for i, each in enumerate(self._seen) if isinstance(each.data, ModFailed)), None)
        seen = self._seen[: None if self._allow_failures else end]
        notable = [each for each in seen if not isinstance(each.data, Event) or each.data.describe()]
        return "\n".join(["Last events:", *map(self._line, (notable or seen)[-LAST_EVENTS:])])

    def _line(self, each: Emitted) -> str:
        text = (isinstance(each.data, Event) and each.data.describe()) or str(each.data)
        return f"  {each.t:8.2f}  {f'peer {each.peer}  ' if self._simulation else ''}{each.event}  {text[:160]}"


class _OtherPeer(Peer):
    def __init__(self, game: Game, id: int) -> None:
        self._game = game
        self._id = id

    @property
    def host(self) -> Host:
        return self._game._host_of(self._id)

    def _heard(self) -> Sequence[Emitted]:
        return [each for each in self._game._seen if each.peer == self._id]

    def _checked(self, result: Any) -> Any:
        return self._game._checked(result)
