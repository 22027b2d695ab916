"""A host that starts its plugins and mods, runs no frame, and leaves no trace."""

from collections.abc import Collection, Mapping

from hardpoint.core.errors import HardpointError, MissionError
from hardpoint.core.events import Emitted
from hardpoint.core.lifeline import Lifeline
from hardpoint.core.ownership import Owner
from hardpoint.core.secrets import Secrets
from hardpoint.core.workers import NoWorkers
from hardpoint.host import Host
from hardpoint.mission.mission import Mission
from hardpoint.mission.secret_settings import SecretSettings
from hardpoint.mods.draft import Draft
from hardpoint.mods.manifest import reserved_ids


class DryHost(Host):
    """What it knows of plugins and events can still be asked once it is closed."""

    def __init__(self, mission: Mission) -> None:
        self.secrets = Secrets()
        secrets = SecretSettings(self.secrets, reserved_ids())
        super().__init__(
            mission,
            secrets,
            seed=0,
            watch=False,
            persist=False,
            real_time=False,
            tell=lambda text: None,
            lifeline=Lifeline(),
        )
        self.heard: list[Emitted] = []
        self._kernel.dry = self._admin.dry = True
        self._admin._permits_what_is_asked = not (mission.files or mission.source)  # mods by themselves have no admin
        self._kernel.background.workers = NoWorkers(self._kernel.lifeline)
        self._kernel.events.listeners = [self.heard.append]

    def rehearse(self, check: object) -> MissionError | None:
        """Start and stop. Returns the mistake that ended the start, if one did."""
        with self:
            try:
                with self._monitor.with_alarm():
                    self._entrance.between_frames(self._start, {})
                    self.systems()  # putting them in order finds the mistakes in `before` and `after`
                    self._entrance.between_frames(self._plugins.check, check)
            except MissionError as error:
                return error
        return None

    @property
    def plugin_versions(self) -> Mapping[str, str]:
        return self._plugins.versions

    @property
    def declared_events(self) -> Collection[str]:
        return self._kernel.events.declared

    def complaint_about_event(self, mod: str, name: str) -> str | None:
        try:
            self._kernel.events.check_name(Owner(mod), name)
        except HardpointError as error:
            return str(error)
        return None

    def compile(self, draft: Draft) -> None:
        self._mods.lifecycle.compile(draft)
