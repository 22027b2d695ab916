"""Declared calls, from a mod's line to its callback. With no live game, the simulation answers."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import msgspec

from hardpoint import HardpointError, PluginHandle, convert, suggest
from hardpoint_plugins.bridge.declared.declaration import DeclaredCall, python_type, with_points
from hardpoint_plugins.world import World, WorldAccess, facts, orders

Callback = Callable[[Any, str | None], object]


class CallOrder(orders.Order, frozen=True):
    name: str
    key: str
    """The same in a replay, where the answer comes from the journal."""
    declared: DeclaredCall
    arguments: dict[str, Any]

    @property
    def call(self) -> str:  # type: ignore[override]
        return self.name


class DeclaredCalls:
    def __init__(self, hp: PluginHandle, access: WorldAccess, declared: Mapping[str, DeclaredCall]) -> None:
        self._hp = hp
        self._world: World = hp.use("world")
        self._orders = access.orders
        self._declared = declared
        self._waiting: dict[str, Callback | None] = {}
        self._counts: Counter[tuple[str, str]] = Counter()
        self._made: defaultdict[str, list[list[Any]]] = defaultdict(list)
        self._replies: dict[str, tuple[str, str | None]] = {}

    def function(self, provider: PluginHandle, name: str) -> Callable[..., None]:
        """For the service, which `provider` offers."""

        def call(*given: Any) -> None:
            *values, f = given if given and callable(given[-1]) else (*given, None)
            self.make(provider.calling_mod() or "host", name, values, f)

        return call

    def make(self, mod: str, name: str, values: list[Any], f: Callback | None = None) -> None:
        self._hp.defer(partial(self._send, mod, name, self.checked(name, values), f))

    def hear(self, answer: facts.Answered) -> None:
        if f := self._waiting.pop(answer.key, None):
            f(msgspec.json.decode(answer.result), answer.error)

    def made(self, name: str) -> list[list[Any]]:
        """For a test: the arguments of each such call so far."""
        self.declaration(name)
        return self._made[name]

    def reply(self, name: str, result: Any, error: str | None) -> None:
        """For a test: how such calls end from now on."""
        call = self.declaration(name)
        if call.gives is None and result is not None:
            raise HardpointError(f"{name} gives nothing, so its reply can have no result.")
        result = None if error else convert(result, python_type(call.gives or "any"), f"the reply to {name}")
        self._replies[name] = msgspec.json.encode(result).decode(), error

    def declaration(self, name: str) -> DeclaredCall:
        if name not in self._declared:
            raise HardpointError(f"no call '{name}' is declared. {suggest(name, self._declared)}")
        return self._declared[name]

    def checked(self, name: str, values: list[Any]) -> dict[str, Any]:
        takes, arguments = self.declaration(name).takes, {}
        while values and values[-1] is None:
            values.pop()
        if len(values) > len(takes):
            names = ", ".join([*(each.name + "?" * each.type.endswith("?") for each in takes), "f?"])
            raise HardpointError(
                f"{name} takes ({names}), but was given {len(values)} value(s). The last, f, is a function."
            )
        for each, value in zip(takes, values + [None] * len(takes), strict=False):
            value = convert(value, python_type(each.type, from_mod=True), f"{name}: {each.name}")
            arguments[each.name] = with_points(value, each.type, self._world.locate)
        return arguments

    def _send(self, mod: str, name: str, arguments: dict[str, Any], f: Callback | None) -> None:
        self._counts[mod, name] += 1
        call, key = self._declared[name], f"{mod} {name} {self._counts[mod, name]}"
        self._waiting[key] = f
        self._orders.note_use(name, mod)
        if not self._orders.is_live:
            self._hp.after(0, partial(self._simulate, mod, name, key))
            if self._hp.dry:
                values = msgspec.json.decode(msgspec.json.encode(list(arguments.values())))
                self._made[name].append(
                    values[: max((n for n, each in enumerate(values, 1) if each is not None), default=0)]
                )
        elif problem := self._orders.call(CallOrder(name, key, call, arguments), mod):
            self._hp.after(0, partial(self.hear, facts.Answered(key, error=problem)))

    def _simulate(self, mod: str, name: str, key: str) -> None:
        gives = self._declared[name].gives
        error = f'no game is linked. In a test, give its result with game.reply("{name}", ...)'
        usual = "null", error if gives and not gives.endswith("?") else None
        if not self._hp.dry and key.endswith(" 1"):
            self._hp.warn(f"{mod}'s {name} did nothing, since no live game is linked.")
        answer = facts.Answered(key, *self._replies.get(name, usual))
        if answer.error:
            self._orders.tell(facts.Refused(mod, name, None, answer.error))
        self.hear(answer)
