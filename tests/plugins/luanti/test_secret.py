import subprocess
import sys

import pytest

from ports import free_port


@pytest.mark.parametrize(
    ("words", "secret", "works"),
    [(["check"], "", True), (["run", "--for=0"], "", False), (["run", "--for=0", "--no-console"], "hidden", True)],
)
def test_only_a_live_run_needs_the_secret_which_the_environment_can_give(tmp_path, monkeypatch, words, secret, works):
    monkeypatch.setenv("HARDPOINT_LUANTI_SECRET", secret)
    (tmp_path / "mission.toml").write_text(f'[world]\nsource = "luanti://127.0.0.1:{free_port()}"\n', encoding="utf-8")
    command = [sys.executable, "-m", "hardpoint", *words, tmp_path]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60)
    output = result.stdout + result.stderr
    assert (result.returncode == 0) == works, output
    assert ("is needed for a live game" in output) != works
