"""`link` under a game unlike DCS: it polls, hangs menus on players, and gives heights by the metre."""

import pytest

from hardpoint import hookimpl
from hardpoint_plugins import link
from hardpoint_plugins.world import Point, UnitSpec, facts


class Forms(link.Menus):
    def _draw(self, holder, trees, afresh):
        yield "form", holder, [item.label for item in trees.get(holder, ())]


class Ground(link.Surveyor):
    players_only, rows_at_once = True, 65

    def _ask(self, tag, x, z, step, count):
        return "heights", tag, x, z, step, count


class Polled(link.Session):
    def __init__(self, hp):
        super().__init__(hp, "Ask the game.")
        self.polling, self.forms, self.heights, self.asked = True, [], {}, set()

    def start(self):
        self.ground = Ground(self._hp, lambda: 1)
        self._senders = [Forms(self._hp), self.ground]
        self._hp.own(self.ground.close)

    def _on_begin(self, round, follows_another):
        self.ground.survey(link.Tiles(1), self._tell)
        for name, x in (("Ann", 10), ("Bob", 20), ("Cow", 5000)):
            self._tell(facts.Appeared(UnitSpec(name=name, side="blue", kind="vehicle", position=Point(x=x, z=10))))
            self._tell(facts.Seated(name, None if name == "Cow" else name))

    def _exchange(self):
        self.ground.tend(self._tell)
        if not self.polling:
            self._drop("it has stopped polling")
            return
        self._play("first", running=True)
        for verb, *fields in self._batch():
            if verb == "form":
                self.forms.append(tuple(fields))
            else:
                tag, x, z, step, count = fields
                self.asked.add(x)
                self.ground.take_row(tag, [self.heights.get((x, z + n * step), 7) for n in range(count)])


@pytest.fixture
def game(rig):
    class Plugin:
        requires = ("world", "ui")

        def __init__(self, hp):
            Plugin.game = Polled(hp)

        @hookimpl
        def open_world_source(self, source):
            return self.game

        @hookimpl
        def on_start(self):
            self.game.start()

    rig.open(settings={"world.source": "test://"}, plugins={"game": Plugin})
    rig.until(lambda: len(Plugin.game.forms) >= 2)
    return Plugin.game


def test_only_the_player_whose_menu_changed_gets_a_new_form(rig, game):
    rig.host.advance(1)
    game.forms.clear()
    rig.save("m.lua", 'hp.use("ui").menu("Mine", function() end, { player = "Bob" })')
    rig.host.advance(1)
    assert [(player, "Mine" in labels) for player, labels in game.forms] == [("Bob", True)]


def test_a_lost_link_is_one_warning_and_all_is_drawn_again_after_it(rig, game):
    game.polling, game.forms = False, []
    rig.host.advance(1)
    assert (game.state, len(rig.warnings())) == ("down", 1)
    game.polling = True
    rig.host.advance(1)
    assert {player for player, _ in game.forms} == {"Ann", "Bob"}


def test_the_ground_is_sampled_round_players_and_again_where_it_changes(rig, game):
    world = rig.host.use("world")
    rig.until(lambda: world.height(12, 13) == 7)
    game.heights[12, 13] = 30
    game.ground.resample(12, 13)
    rig.until(lambda: world.height(12, 13) == 30)
    assert world.height(13, 13) == 7
    assert max(game.asked) < 200
