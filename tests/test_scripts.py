import shutil
import subprocess
from pathlib import Path

import pytest


@pytest.mark.slow
def test_the_javascript_is_formatted_and_passes_the_linter(unavailable):
    """To format it: `npx @biomejs/biome check --write`."""
    if not (npx := shutil.which("npx")):
        unavailable("Node.js is missing")
    command = [npx, "--yes", "@biomejs/biome@2.6.12", "ci", "--error-on-warnings"]
    checked = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout + checked.stderr
