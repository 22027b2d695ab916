"""The host's own hooks, and the pluggy manager that validates everyone's."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import partial, update_wrapper
from types import MethodType, ModuleType, SimpleNamespace
from typing import Any

import pluggy

from hardpoint.core.errors import ScriptError, suggest
from hardpoint.core.event_annotations import annotation_problem
from hardpoint.core.faults import place_of
from hardpoint.core.records import Event
from hardpoint.handle import Mod

# Annotated because the typed services put this module in an import cycle, for type checkers only.
hookspec: pluggy.HookspecMarker = pluggy.HookspecMarker("hardpoint")
hookimpl: pluggy.HookimplMarker = pluggy.HookimplMarker("hardpoint")
_MARK = f"{hookimpl.project_name}_impl"


class CommonHooks:
    @hookspec
    def on_start(self, hp: Mod) -> None:
        """The mod or plugin starts, or a mod's new version does."""

    @hookspec
    def on_stop(self, hp: Mod) -> None:
        """The mod or plugin stops. A reload does not call this."""


class PluginHooks:
    @hookspec
    def on_tick(self, hp: Mod, dt: float) -> None:
        """The clock has moved on by one tick, and timers and systems are about to run."""

    @hookspec
    def on_settings(self, hp: Mod) -> None:
        """The plugin's settings were changed and saved. Without this hook they wait for a restart."""

    @hookspec
    def on_check(self, hp: Mod, check: Any) -> None:
        """In `hardpoint check`, the mods have started. `check` is a `Check`, which takes what the plugin finds."""


class _Manager(pluggy.PluginManager):
    """pluggy is slow over each member, and half of them are Python's own."""

    def parse_hookspec_opts(self, module_or_class: Any, name: str) -> pluggy.HookspecOpts | None:
        return None if name.startswith("__") else super().parse_hookspec_opts(module_or_class, name)

    def parse_hookimpl_opts(self, plugin: object, name: str) -> pluggy.HookimplOpts | None:
        return None if name.startswith("__") else super().parse_hookimpl_opts(plugin, name)


class Hooks:
    def __init__(self) -> None:
        self.manager = _Manager("hardpoint")
        self.manager.add_hookspecs(CommonHooks)
        self.manager.add_hookspecs(PluginHooks)
        self._open_to_mods = {"on_start", "on_stop"}

    def declare_events(self, names: Iterable[str]) -> None:
        """Give each declared event `x` its hook, `on_x(hp, event)`."""

        @hookspec
        def on_event(hp: Mod, event: Event) -> None: ...

        specs = {f"on_{name}": on_event for name in names}
        if specs:
            self.manager.add_hookspecs(SimpleNamespace(**specs))  # type: ignore[arg-type]
            self._open_to_mods.update(specs)

    def register_plugin(self, plugin: object, hp: Mod) -> dict[str, list[Callable[..., object]]]:
        """Register a plugin for good. Returns the hooks that the host calls itself, bound to `hp`."""
        return self._register(plugin, hp, [name for name in vars(self.manager.hook) if not name.startswith("_")])

    def read_mod(self, module: ModuleType, hp: Mod) -> dict[str, list[Callable[..., object]]]:
        """Validate a mod's hooks and return them, bound to `hp`. pluggy keeps no hold on the module."""
        hooks = ModuleType(module.__name__)  # pluggy is slow over each member, so it is shown only the likely ones
        for name, member in vars(module).items():
            if inspect.isroutine(member) and (name in self._open_to_mods or hasattr(member, _MARK)):
                setattr(hooks, name, member)
        try:
            return self._register(hooks, hp, self._open_to_mods)
        finally:
            if self.manager.is_registered(hooks):
                self.manager.unregister(hooks)

    def _register(self, plugin: object, hp: Mod, valid: Iterable[str]) -> dict[str, list[Callable[..., object]]]:
        self._check_names(plugin, hp, set(valid))
        try:
            self.manager.register(plugin, f"{hp.id}@{id(plugin)}")
        except pluggy.PluginValidationError as error:
            raise ScriptError(str(error)) from None
        bound: dict[str, list[Callable[..., object]]] = {}
        for caller in self.manager.get_hookcallers(plugin) or ():
            if caller.name in self._open_to_mods or hasattr(PluginHooks, caller.name):
                mine = [impl for impl in caller.get_hookimpls() if impl.plugin is plugin]
                bound[caller.name] = [_bind(impl, hp) for impl in mine]
        return bound

    def _check_names(self, plugin: object, hp: Mod, valid: set[str]) -> None:
        """pluggy is silent about a misspelt hook, and its other complaints give no line."""
        for name in dir(plugin):
            if name.startswith("__") or not inspect.isfunction(function := inspect.getattr_static(plugin, name, None)):
                continue
            options = self.manager.parse_hookimpl_opts(plugin, name)
            if options is None:
                if name in valid and isinstance(plugin, ModuleType):
                    hp.warn(f"{place_of(function)}: {name} lacks @hookimpl, so it is not called as a hook.")
                continue
            hook = options.get("specname") or name
            if hook not in valid:
                if options.get("optionalhook"):
                    continue
                problem = f"there is no hook '{hook}'. {suggest(hook, valid)}"
            else:
                problem = self._problem(hook, function, options)
                event, events = hook.removeprefix("on_"), hp._kernel.events
                problem = problem or annotation_problem(hook, event, function, events.declared)
            if problem:
                raise ScriptError(problem, place_of(function))

    def _problem(self, hook: str, function: Callable[..., object], options: Any) -> str:
        if hook not in self._open_to_mods:
            return ""
        for option in ("wrapper", "hookwrapper", "tryfirst", "trylast"):
            if options.get(option):
                return f"{hook} cannot use {option}: handlers run one by one, in load order. Remove it."
        if inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function):
            return f"{hook} must be a plain function, without async or yield. Use hp.after to wait."
        allowed = getattr(self.manager.hook, hook).spec.argnames
        for name, parameter in inspect.signature(function).parameters.items():
            if name not in (*allowed, "self") and parameter.default is parameter.empty:
                return f"{hook} has no argument '{name}'; write {hook}({', '.join(allowed)})."
        return ""


def marked_hooks(module: ModuleType) -> dict[str, Callable[..., object]]:
    return {name: each for name, each in vars(module).items() if inspect.isfunction(each) and hasattr(each, _MARK)}


def _bind(impl: pluggy.HookImpl, hp: Mod) -> Callable[..., object]:
    """A function of the hook's second argument, whichever arguments the implementation asked for."""
    function, names = impl.function, impl.argnames
    if len(names) == 2 and names[0] == "hp":
        return MethodType(function, hp)  # twice as quick to call as a partial
    if len(names) == 1 and names[0] != "hp":
        return function
    bound = partial(_call_by_name, function, names, hp) if names else _without_argument(function)
    return update_wrapper(bound, function)


def _without_argument(function: Callable[..., object]) -> Callable[..., None]:
    def call(value: object = None) -> None:  # twice as quick to call as a partial
        function()

    return call


def _call_by_name(function: Callable[..., object], names: tuple[str, ...], hp: Mod, value: object = None) -> None:
    function(*[hp if name == "hp" else value for name in names])


def subscribe(hp: Mod, hooks: Mapping[str, list[Callable[..., object]]]) -> None:
    """Make handlers of a mod's or a plugin's event hooks, then call its `on_start`."""
    for name, functions in hooks.items():
        if name not in ("on_start", "on_tick", "on_settings", "on_check"):
            for function in functions:
                hp.on(name.removeprefix("on_"), function)
    for start in hooks.get("on_start", ()):
        start()
