"""A third-party plugin: the `weather` service and the `wind_changed` event, for Lua and Python mods alike."""

from hardpoint import Event, HardpointError, PluginHandle, Record, hookimpl


class WeatherSettings(Record, frozen=True):
    """The table `[weather]`."""

    speed: float = 5
    shift_every: float = 60


class Wind(Record, frozen=True):
    speed: float
    """Metres a second."""
    direction: float
    """Where it blows from, in degrees."""


class WindChanged(Event, frozen=True):
    """`wind_changed` in Lua, `on_wind_changed` in Python."""

    wind: Wind


class Weather:
    """The service. Its public methods are its functions, and their annotations check what mods pass."""

    def __init__(self, hp: PluginHandle, wind: Wind) -> None:
        self._hp = hp
        self._wind = wind

    def wind(self) -> Wind:
        return self._wind

    def set_wind(self, wind: Wind) -> None:
        if wind.speed < 0:
            raise HardpointError("weather.set_wind: the speed cannot be negative; turn the direction instead.")
        # A mod whose start goes on to fail must leave the weather as it was.
        self._hp.defer(lambda: self._change(wind))

    def _change(self, wind: Wind) -> None:
        self._wind = Wind(wind.speed, wind.direction % 360)
        self._hp.emit(WindChanged(self._wind))


class WeatherPlugin:
    events = (WindChanged,)

    @hookimpl
    def on_start(self, hp: PluginHandle) -> None:
        settings = hp.settings_as(WeatherSettings)
        if settings.shift_every <= 0:
            raise hp.setting_error("must be more than 0.", "shift_every")
        weather = Weather(hp, Wind(settings.speed, 270))

        def shift() -> None:
            wind = weather.wind()
            weather.set_wind(Wind(wind.speed, wind.direction + 60 * hp.random() - 30))

        hp.provide("weather", weather)
        hp.every(settings.shift_every, shift)
