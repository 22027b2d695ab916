"""The real Luanti client, on a screen of its own, with a keyboard and a mouse."""

import contextlib
import os
import subprocess
import time

from luanti_server import program
from support import wait_for

WIDTH, HEIGHT = 960, 540
CONFIG = {
    "screen_w": WIDTH,
    "screen_h": HEIGHT,
    "screen_dpi": 96,
    "fps_max": 10,
    "fps_max_unfocused": 10,
    "viewing_range": 200,
    "enable_shaders": "false",
    "enable_sound": "false",
    "enable_remote_media_server": "false",
    "update_last_checked": "disabled",
}


@contextlib.contextmanager
def running(command, **options):
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(5)
            process.kill()


class LuantiClient:
    def __init__(self, environment):
        self._environment = environment

    def _run(self, name, *args):
        subprocess.run([program(name), *map(str, args)], env=self._environment, check=True, timeout=30)

    def focus(self):
        """With no window manager, nothing else gives the game the keyboard."""
        self._run("xdotool", "search", "--sync", "--name", "Minetest|Luanti", "windowfocus", "--sync", "sleep", 0.3)

    def press(self, key):
        """Holds it for some frames, since the game looks at the keys once in each."""
        self._run("xdotool", "keydown", key, "sleep", 0.2, "keyup", key, "sleep", 0.4)

    def say(self, words):
        self.press("t")
        self._run("xdotool", "type", words)
        self.press("Return")

    def click(self, *place):
        move = ("mousemove", *place, "sleep", 0.5) if place else ()
        self._run("xdotool", *move, "mousedown", 1, "sleep", 0.2, "mouseup", 1, "sleep", 0.3)

    def hold_mouse(self, button, seconds, poke):
        self._run("xdotool", "mousedown", button)
        end = time.monotonic() + seconds
        wait_for(lambda: time.monotonic() > end, poke)
        self._run("xdotool", "mouseup", button)
        wait_for(lambda: time.monotonic() > end + 1, poke)

    def screenshot(self, path):
        self._run("import", "-window", "root", path)


@contextlib.contextmanager
def joined(server, name, config=(), folder_name=None):
    (folder := server.folder / (folder_name or name)).mkdir()
    config = {**CONFIG, **dict(config)}
    (file := folder / "client.conf").write_text("".join(f"{key} = {config[key]}\n" for key in config))
    screen = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    game = [program("luanti", "minetest"), "--go", "--address", "127.0.0.1", "--port", str(server.game_port)]
    game += ["--name", name, "--password", "x", "--config", file, "--logfile", ""]
    with (folder / "client.log").open("wb") as log, running(screen, stdout=subprocess.PIPE, stderr=log) as xvfb:
        environment = {**os.environ, "HOME": str(folder), "DISPLAY": f":{int(xvfb.stdout.readline())}"}
        with running(game, env=environment, stdout=log, stderr=log):
            yield LuantiClient(environment)
