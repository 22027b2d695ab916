"""Offers the Lua scripting environment, and wires up the private services that it calls."""

from collections.abc import Callable
from pathlib import Path

import hardpoint_lua
from hardpoint import PluginHandle
from hardpoint_plugins.dcs.catalogue.types import Airfields, Catalogue
from hardpoint_plugins.dcs.miz.reader import Miz
from hardpoint_plugins.dcs.scripting.adding import Adding
from hardpoint_plugins.dcs.scripting.ai.controllers import Controllers
from hardpoint_plugins.dcs.scripting.ai.order_book import OrderBook
from hardpoint_plugins.dcs.scripting.ai.router import Router
from hardpoint_plugins.dcs.scripting.ai.tasks import Tasks
from hardpoint_plugins.dcs.scripting.combat.ammunition import Ammunition
from hardpoint_plugins.dcs.scripting.combat.attacks import Attacks
from hardpoint_plugins.dcs.scripting.combat.detection import Detection
from hardpoint_plugins.dcs.scripting.combat.engagements import Engagements
from hardpoint_plugins.dcs.scripting.combat.firing import Firing
from hardpoint_plugins.dcs.scripting.files import ScriptFiles
from hardpoint_plugins.dcs.scripting.gaps import Gaps
from hardpoint_plugins.dcs.scripting.granted_folder import GrantedFolder
from hardpoint_plugins.dcs.scripting.identities import Identities
from hardpoint_plugins.dcs.scripting.kept_answers import KeptAnswers
from hardpoint_plugins.dcs.scripting.questions import Questions
from hardpoint_plugins.dcs.scripting.scenery import Scenery
from hardpoint_plugins.dcs.scripting.spawns import Spawns
from hardpoint_plugins.dcs.scripting.support import ScriptSupport
from hardpoint_plugins.world import Terrain, WorldAccess

LUA_API = Path(hardpoint_lua.__file__).with_name("dcs") / "api"


def provide_services(
    hp: PluginHandle,
    access: WorldAccess,
    files: ScriptFiles,
    miz: Callable[[], Miz],
    catalogue: Callable[[], Catalogue],
    terrain: Callable[[], Terrain],
) -> OrderBook:
    def airfields() -> Airfields:
        return catalogue().airfields(hp.use("dcs").theatre())

    gaps = Gaps(hp, lambda: files.settings.strict)
    hp.provide("_dcs_scripts", _functions_of(ScriptSupport(hp, files), GrantedFolder(hp, files), gaps))

    spawns, ammunition = Spawns(hp, access), Ammunition(hp, catalogue)
    book = OrderBook(hp, access, miz().groups, spawns)
    router = Router(hp, book, spawns)
    controllers = Controllers(hp, access, book, router, spawns, airfields)
    detection, firing = Detection(hp, book, catalogue, terrain), Firing(hp, ammunition)
    engagements = Engagements(access, detection, firing, catalogue)
    attacks = Attacks(hp, book, router, controllers, firing)
    tasks = Tasks(hp, access, book, controllers, attacks, engagements, lambda: files.settings.engage)
    questions = Questions(hp, access, book, miz, detection)
    adding = Adding(hp, book, tasks, spawns, catalogue, airfields)
    hp.provide("_dcs_world", _functions_of(questions, adding, controllers) | {"guard": tasks.guard})
    hp.offer_lua_front("_dcs_world", LUA_API / "answers.lua", KeptAnswers(hp, access, book, spawns))
    hp.provide("_dcs_ammunition", ammunition)
    hp.provide("_dcs_tasks", tasks)
    hp.provide("_dcs_scenery", Scenery(hp, access))
    hp.provide("_dcs_identities", Identities(hp, access))
    hp.offer_lua_api("dcs", LUA_API)
    return book


def _functions_of(*parts: object) -> dict[str, Callable[..., object]]:
    """A service's name is in its errors, and so in journals. So one that has several parts keeps its one name."""
    return {name: getattr(part, name) for part in parts for name in vars(type(part)) if not name.startswith("_")}
