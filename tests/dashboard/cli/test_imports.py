"""`import`, `export`, `rename`, `delete` and `undo`."""

import io
import zipfile

import pandas as pd
import pytest

from core import store
from core.runtime import workspace

ROWS = "time,value\n2024-01-15 00:00,2\n2024-01-15 01:00,err0r\n2024-01-15 02:00,1\n2024-01-15 03:00,4\n"
OPTIONS = ("--unit", "kwh", "--timezone", "Europe/Paris")


@pytest.fixture
def file(tmp_path):
    (tmp_path / "shop.csv").write_text(ROWS)
    return tmp_path / "shop.csv"


def test_json_holds_the_figures_and_the_report_goes_to_a_file(wattloom, file, tmp_path):
    got = wattloom(
        "import", "meters", file, "--name", "n", *OPTIONS, "--report", tmp_path / "r.csv", "--json"
    ).json
    figures = {"meters": 1, "readings": 3, "total_kwh": 7, "set_aside": 1}
    assert got | figures | {"first_start": "2024-01-15T00:00:00+01:00"} == got
    assert pd.read_csv(tmp_path / "r.csv").query("entry == 'Set aside'")["line"].tolist() == [3]


def test_a_question_exits_2_and_a_dry_run_stores_nothing(wattloom, file):
    asked = wattloom("import", "meters", file, "--name", "n")
    assert (asked.code, asked.out, asked.err.count("(likely)")) == (2, "", 1)
    assert asked.err.startswith("shop.csv: ") and "--unit" in asked.err
    assert "7.00 kWh" in wattloom("import", "meters", file, "--name", "n", *OPTIONS, "--dry-run").out
    assert not store.datasets()


def test_corrections_are_remembered_only_on_request(wattloom, file):
    wattloom("import", "meters", file, "--name", "n", *OPTIONS, "--remembered")
    assert wattloom("import", "meters", file, "--name", "m").code == 2
    assert wattloom("import", "meters", file, "--name", "m", "--remembered", "--json").json["total_kwh"] == 7


@pytest.mark.parametrize("kind", store.KINDS)
def test_each_example_imports_cleanly_and_exports(wattloom, tmp_path, kind):
    example = workspace.SHIPPED / "examples" / kind
    assert wattloom("import", kind, example, "--name", "n", "--json").json["set_aside"] == 0
    assert wattloom("export", "n", "--out", tmp_path / "n.zip").code == 0
    with zipfile.ZipFile(tmp_path / "n.zip") as archive:
        tables = [pd.read_csv(archive.open(name)) for name in archive.namelist() if name.endswith(".csv")]
    assert sum(map(len, tables)) > 1000


def test_rename_delete_and_undo(wattloom, file, monkeypatch):
    wattloom("import", "meters", file, "--name", "n", *OPTIONS)
    wattloom("rename", "n", "shop")
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))
    assert wattloom("delete", "shop").code == 1
    assert wattloom("delete", "shop", "--yes").code == 0
    assert not store.datasets()
    assert wattloom("undo", "--json").json["undone"] == "Deleted “shop”"
    assert [dataset.name for dataset in store.datasets()] == ["shop"]
