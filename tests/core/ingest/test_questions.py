"""A question shows what each answer gives, and an answer about the layout is remembered."""

import json
import shlex

import pytest

from core.ingest.air import AirOptions
from core.ingest.remembered import recall, remember

MONTHS = "Date,kWh\n01/02/2024,5\n01/03/2024,6\n01/04/2024,4\n"


def test_each_choice_can_be_typed_and_gives_what_it_showed(wattloom, tmp_path):
    (tmp_path / "use.csv").write_text(MONTHS)
    command = [
        "import",
        "meters",
        str(tmp_path / "use.csv"),
        "--name",
        "site",
        "--timezone",
        "UTC",
        "--dry-run",
    ]
    asked = wattloom(*command)
    _, *lines = asked.err.splitlines()
    assert (asked.code, len(lines), "(likely)" in lines[1]) == (2, 4, True)
    for arguments, shown, first in zip(lines[::2], lines[1::2], ["2024-02-01", "2024-01-02"], strict=True):
        assert first in shown
        assert shown.partition(": ")[2] in wattloom(*command, *shlex.split(arguments)).out


def test_a_dataset_never_takes_another_s_remembered_zone(wattloom, tmp_path):
    def load(name, day, *options):
        (tmp_path / "room.csv").write_text(f"time,co2\n2024-01-{day} 12:00,500\n")
        found = wattloom("import", "air", str(tmp_path / "room.csv"), "--name", name, "--json", *options)
        return json.loads(found.out)["understood"]["Time zone"]

    load("west", 15, "--timezone", "America/Los_Angeles")
    load("east", 15, "--timezone", "America/New_York", "--remembered")
    assert load("west", 16, "--remembered") == "America/Los_Angeles"
    assert load("east", 16, "--remembered") == "America/New_York"


def test_only_answers_about_the_layout_are_remembered():
    remember(["time", "co2"], "", "air", {"answer": ("Klasse=rooms",), "this_time": ("faulty rows=skip",)})
    assert recall(["Time", "CO2"]) == ("air", {"answer": ["Klasse=rooms"]})


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("Name it with --column HEADING=co2.", "Name it with “Column roles”."),
        ("Give UTC as --clock. Or --other", "Give UTC as “Clock of the stamps”. Or --other"),
    ],
)
def test_a_page_names_controls_in_place_of_options(message, shown):
    assert AirOptions.for_page(message) == shown
