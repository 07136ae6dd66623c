"""The wheel works away from the checkout. Its dependencies are those of the present environment."""

import os
import re
import subprocess
import sys
import time

import pytest
import requests

from core import demo, store
from core.runtime import jobs
from tests.browser.driver import ROOT


def pip(*arguments):
    subprocess.run(
        [sys.executable, "-m", "pip", "--quiet", *arguments, "--no-deps", "--no-index"], check=True
    )


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder) for path in found}


@pytest.mark.slow
def test_the_wheel_serves_its_assets_and_its_demos(tmp_path):
    site = tmp_path / "site"
    pip("wheel", "--no-build-isolation", "--wheel-dir", tmp_path, ROOT)
    pip("install", "--no-compile", "--target", site, *tmp_path.glob("*.whl"))
    places = {"core": "core", "dashboard": "dashboard", "assets": "dashboard/assets", "data": "core/data"}
    for source, installed in places.items():
        assert files_in(ROOT / source) <= files_in(site / installed)
    (site / "dashboard/assets/only-here.css").touch()

    away = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}, "stdout": subprocess.PIPE}
    with subprocess.Popen([site / "bin/wattloom", "serve", "--port", "0"], text=True, **away) as server:
        try:
            origin = server.stdout.readline().split()[-1].removesuffix("/")
            linked = re.findall(r'(?:src|href)="(/.*?)"', requests.get(origin).text)
            assert any("only-here.css" in path for path in linked)
            assert {requests.get(origin + path).status_code for path in linked} == {200}
            while (job := jobs.status("demos")).state == "running":
                time.sleep(0.1)
            assert job.state == "done", job.step
        finally:
            server.terminate()
    assert {dataset.name for dataset in store.datasets()} == set(demo.NAMES.values())
