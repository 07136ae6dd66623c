"""Fixtures for every test: a private workspace, the public data, and the command line."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

from dashboard.cli import main

ROOT = Path(__file__).parents[1]

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("quick")


SLOW_FIXTURES = {"browser", "public_home", "estate_home"}


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="Run the slow tests too.")


def pytest_collection_modifyitems(config, items):
    """Without `--full`, leave out what is marked slow or needs a browser or a large public dataset."""
    if not config.getoption("--full"):
        slow = {
            item for item in items if item.get_closest_marker("slow") or SLOW_FIXTURES & {*item.fixturenames}
        }
        config.hook.pytest_deselected(items=list(slow))
        items[:] = [item for item in items if item not in slow]


@pytest.fixture(scope="session")
def unavailable():
    """Skip for want of something that CI always has; in CI, fail."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has an empty workspace of its own."""
    monkeypatch.setenv("WATTLOOM_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def fresh_pictures(monkeypatch):
    """Each repaint draws again, or a test that repaints would only find the picture kept from before."""
    monkeypatch.setattr("dashboard.server.painted.RECENT_BYTES", 0)


@pytest.fixture(scope="session")
def shared_data(unavailable):
    folder = Path(os.environ.get("WATTLOOM_SHARED", ROOT.parent / "shared")) / "data"
    if not folder.is_dir():
        unavailable("The public data is missing: set WATTLOOM_SHARED")
    return folder


@pytest.fixture(scope="session")
def built_once(tmp_path_factory):
    """`built_once(name, build)` gives a workspace that `build()` fills once per run. Do not edit its data."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def workspace(name, build):
        with FileLock(base / f"{name}.lock"), pytest.MonkeyPatch.context() as patch:
            if not (base / f"{name}.built").exists():
                patch.setenv("WATTLOOM_HOME", str(base / name))
                build()
                (base / f"{name}.built").touch()
        return base / name

    return workspace


@pytest.fixture(scope="session")
def demo_home(built_once):
    """A workspace that holds the four demos."""
    from core import demo

    return built_once("demos", demo.install_missing_kinds)


@pytest.fixture(scope="session")
def public_home(built_once, shared_data):
    """A workspace that holds the 707 public buildings, as the dataset "public"."""
    folder = shared_data / "buildings"

    def build():
        genome = ["--buildings", folder / "bdg1_buildings.csv", "--weather", folder / "bdg1_weather.zip"]
        london = ["--buildings", folder / "lcl_buildings.csv", "--clock", "UTC"]
        for files in (
            [folder / "bdg1_hourly_507.zip", *genome, "--unit", "kWh"],
            [folder / "lcl_halfhourly_200.zip", *london],
        ):
            assert exit_code(["import", "meters", *files, "--name", "public"]) == 0

    return built_once("public", build)


@pytest.fixture
def public(public_home, monkeypatch):
    from core import store

    monkeypatch.setenv("WATTLOOM_HOME", str(public_home))
    return store.dataset("public")


@pytest.fixture(scope="session")
def estate_home(built_once, shared_data):
    """A workspace that holds five years of Cambridge's electricity and gas, as the dataset "estate"."""
    folder = shared_data / "estate"

    def build():
        files = [folder / "cambridge_2018_2022.zip", "--weather", folder / "weather.zip"]
        table = ["--buildings", folder / "building_floor_roof_areas.csv"]
        clock = ["--timezone", "Europe/London", "--clock", "UTC"]
        assert exit_code(["import", "meters", *files, *table, *clock, "--name", "estate"]) == 0

    return built_once("estate", build)


@pytest.fixture
def estate(estate_home, monkeypatch):
    from core import store

    monkeypatch.setenv("WATTLOOM_HOME", str(estate_home))
    return store.dataset("estate")


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def wattloom(capsys):
    """Run the command line in this process: `wattloom("shapes", "demo", "--json").json`."""

    def run(*arguments):
        capsys.readouterr()
        return Outcome(exit_code(arguments), *capsys.readouterr())

    return run


def exit_code(arguments):
    with pytest.raises(SystemExit) as stop:
        main([str(argument) for argument in arguments])
    return stop.value.code
