import asyncio

from hardpoint_plugins.console.protocol import CycleEnded
from hardpoint_plugins.console.worker.client import PageClient
from hardpoint_plugins.console.worker.views import Views
from hardpoint_plugins.world import Terrain


def test_updates_that_find_a_view_busy_are_skipped_and_counted():
    async def run():
        views = Views(Terrain())
        views.join(PageClient(None, "a", "red"), ("red", None))
        for t in range(5):
            views.end_cycle(CycleEnded(t, ()))
        await views.by_key["red", None].work
        return views.stats()["views"][0]

    assert {"computed": 1, "skipped": 5}.items() <= asyncio.run(run()).items()
