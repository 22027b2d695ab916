"""Installs the extension for VS Code. It has no code: it only names this Python's `hardpoint debug`."""

import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from importlib import metadata, resources
from pathlib import Path

from hardpoint.core.errors import MissionError

EDITORS = ("code", "code-insiders", "codium", "code-server")


def install(editor: str) -> str:
    """Gives the editor's command."""
    program = next(filter(None, map(shutil.which, [editor] if editor else EDITORS)), None)
    if program is None:
        raise MissionError(
            f"found no command '{editor or EDITORS[0]}'. Install VS Code with its command on the PATH, "
            "or give the command's path: hardpoint debug --install PATH"
        )
    manifest = json.loads((resources.files("hardpoint.debug") / "vs_code.json").read_bytes())
    manifest["version"] = metadata.version("hardpoint")
    manifest["contributes"]["debuggers"][0]["program"] = sys.executable
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        with zipfile.ZipFile(package := Path(scratch, "hardpoint.vsix"), "w") as archive:
            archive.writestr("extension/package.json", json.dumps(manifest, indent=2))
        done = subprocess.run([program, "--install-extension", package, "--force"], capture_output=True)
    if done.returncode:
        raise MissionError(f"{program} refused the extension: {(done.stdout + done.stderr).decode(errors='replace')}")
    return program
