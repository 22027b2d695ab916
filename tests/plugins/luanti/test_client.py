"""What a player sees and does, with the real client's keyboard and mouse."""

import re
import shutil
from pathlib import Path

import pytest

from luanti_client import HEIGHT, WIDTH, joined
from support import Process, hardpoint, wait_for

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[3]
FORM_UNIT = HEIGHT * 0.9 / 15  # pixels, as the client works it out; the form is 12 by 10

# The server turns the player's head, since a mouse's motion has no exact angle.
TRACK = """
    tracking = false
    minetest.register_globalstep(function()
      local player = minetest.get_player_by_name("Ann")
      for _, entity in pairs(minetest.luaentities) do
        if player and (entity.object:get_properties() or {}).nametag == "Fuel truck" then
          local eye = vector.offset(player:get_pos(), 0, player:get_properties().eye_height, 0)
          local ahead = vector.direction(eye, entity.object:get_pos())
          player:set_look_horizontal(minetest.dir_to_yaw(ahead))
          player:set_look_vertical(-math.asin(ahead.y))
          tracking = true
        end
      end
    end)"""
WATCH_FORMS = """
    form = ""
    local show = minetest.show_formspec
    function minetest.show_formspec(player, name, text)
      form = text
      return show(player, name, text)
    end"""
HUD = """
    local player, names = minetest.get_player_by_name("Ann"), {}
    for id = 0, 50 do
      local element = player:hud_get(id)
      if element and element.type == "waypoint" then names[#names + 1] = element.name end
    end
    return names"""


def form_with(server, text, poke=lambda: None):
    return wait_for(lambda: text in (form := server.lua("form", poke)) and form, poke)


def in_form(x, y):
    return round(WIDTH / 2 + (x - 6) * FORM_UNIT), round(HEIGHT / 2 + (y - 5) * FORM_UNIT)


@pytest.fixture
def server(meadow):
    meadow.lua(WATCH_FORMS)
    return meadow


@pytest.mark.parametrize("is_current", [False, True], ids=["installed", "current"])
def test_a_player_lases_the_convoy_and_the_bomb_hits_through_a_reload(server, tmp_path, is_current):
    if is_current:  # test_doctor.py has the installed one
        doctor = hardpoint("luanti", "doctor", server.world, "--orders")
        assert doctor.returncode == 0, doctor.stdout
    for folder in ("examples/luanti", "mods/glide_bomb"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    link = [part for key, value in server.settings.items() for part in ("--set", f"{key}={value}")]
    with Process(tmp_path, tmp_path / "examples/luanti", *link) as host, joined(server, "Ann", {"fov": 45}) as client:
        host.wait_for("player_joined", player="Ann", seconds=90)
        host.wait_for("milestone_reached", name="Contact", seconds=60)

        client.focus()
        client.say("/hp")
        form_with(server, "Take a designator")
        client.click(*in_form(9, 9.25))
        for first_row in ("RECON >", "Stop", "Start"):  # the mission's scout had started it
            form_with(server, first_row)
            client.click(*in_form(6, 1.45))
        assert len(host.wait_for("recon_scan", count=2, player="Ann")["data"]["targets"]) == 3
        form_with(server, "Stop")
        client.press("Escape")

        server.lua(TRACK)
        wait_for(lambda: server.lua("tracking"))
        client.press("1")
        client.click()
        assert host.wait_for("designation_published", designator="Ann")["data"]["code"] == 1688
        host.wait_for("log", text="Bomb away.")
        mod = tmp_path / "mods/glide_bomb/main.lua"
        mod.write_text(mod.read_text().replace("The bomb hit", "The saved mod saw the bomb hit"))
        client.screenshot(tmp_path / "lasing.png")  # to look at after a failure

        host.wait_for("log", text="The saved mod saw the bomb hit Fuel truck.")
        host.wait_for("milestone_reached", name="Convoy stopped")
        assert [death["data"]["by"] for death in host.events("unit_destroyed")] == ["Viper"] * 3
    assert "went on after an error" not in server.log


def test_a_player_gets_only_their_own_as_plain_text_until_the_host_goes(server, rig):
    def send(**fields):
        table = ", ".join(f'{field} = "{value}"' for field, value in fields.items())
        server.lua(f"""
            for _, receive in ipairs(minetest.registered_on_player_receive_fields) do
              receive(minetest.get_player_by_name("Ann"), "hardpoint:menu", {{ {table} }})
            end""")

    def field_of(label):
        return re.search(rf"(entry_\w+);{label}", form_with(server, label, step))[1]

    def step():
        host.step(0.01)

    rig.mod(
        "show.lua",
        r"""
        local ui, here, odd = hp.use("ui"), { x = 30, z = 0 }, "a];b,\27(c@red)"
        ui.mark("ours", { position = here, text = odd, side = "blue" })
        ui.mark("theirs", { position = here, text = "Theirs", side = "red" })
        ui.smoke(here, "green")
        ui.menu({ "Plain" }, function() hp.log("plain") end)
        ui.menu({ "Odd " .. odd }, function() ui.flare(here, "red") ui.unmark("ours") hp.log("odd") end)
        ui.menu({ "Secret" }, function() hp.log("secret") end, { side = "red" })
        ui.mark("last", { position = here, text = "Last" })
        """,
    )
    host = rig.open(settings=server.settings)
    with joined(server, "Ann"):
        wait_for(lambda: rig.events("player_joined"), step, seconds=90)
        wait_for(lambda: sorted(server.lua(HUD, step) or ()) == ["Last", "a];b, (c@red)"], step)
        open_menu = 'minetest.registered_chatcommands.hp.func("Ann", "")'
        server.lua(open_menu, step)
        plain, odd = field_of("Plain"), field_of("Odd")
        assert r"Odd a\]\;b\, (c@red)]" in server.lua("form")
        assert "Secret" not in server.lua("form")

        secret = server.lua('minetest.sha1(minetest.write_json({ "Secret" }))')
        send(**{f"entry_{secret}": "Secret"})
        send(quit="true")
        send(**{plain: "Plain"})  # of a form that is closed
        server.lua(open_menu, step)
        send(**{odd: "any"})
        wait_for(lambda: server.lua(HUD, step) == ["Last"], step)
        assert (rig.logs("show"), rig.warnings()) == (["odd"], [])

        for code in ("1511", "15", "x];"):
            send(set="Set", code=code)
        assert "Laser code;1511]" in server.lua("form")

        wait_for(lambda: not server.lua(HUD))  # the host is no longer stepped
        assert server.lua("form") == ""  # which closes it
    assert "went on after an error" not in server.log
