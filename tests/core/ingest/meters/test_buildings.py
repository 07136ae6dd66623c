"""The table of buildings, their weather, and editing and exporting both."""

import pytest

from core import meters, store
from core.errors import InputError
from core.ingest.meters.editing import describe_building, describe_meters
from core.ingest.options import Question

READINGS = ["time,007 (kWh),B (kWh)", "2024-01-15 00:00,2,5", "2024-01-15 01:00,1,7", "2024-01-15 02:00,3,5"]


def buildings(name="site"):
    return meters.buildings(store.dataset(name))


@pytest.mark.parametrize(
    "lines",
    [
        ["id,Primary use,Floor area (m²),Time zone,Country", "007,Office,1200.5,Asia/Tokyo,Japan"],
        ["Gebäude;Nutzung;Fläche m2;Zeitzone;Land", "007;Office;1.200,5;asia/tokyo;JP"],
        ["Our estate", "", "Building ID,Type,sqft,tz,country", '007,Office,"12,922.07",Asia/Tokyo,JP'],
    ],
)
def test_columns_are_known_by_their_usual_names_and_the_table_s_zone_wins(load, write, lines):
    got = load(READINGS, buildings=write(lines, "table.csv"))
    row = buildings().loc["007"]
    assert (row["use"], row["country"], row["area_m2"]) == ("Office", "JP", pytest.approx(1200.5, abs=0.01))
    assert (got.starts("007")[0], got.starts("B")[0]) == ("15:00", "00:00")
    assert got.report.counts["Meters that the buildings table does not list"] == 1


def test_an_area_without_a_unit_is_asked_about(load, write):
    table = write(["id,area", "007,1000"], "table.csv")
    with pytest.raises(Question, match="--area-unit"):
        load(READINGS, buildings=table)
    load(READINGS, buildings=table, area_unit="ft2")
    assert buildings().at["007", "area_m2"] == pytest.approx(92.90304)


def test_an_unknown_zone_names_its_line(load, write):
    with pytest.raises(InputError, match=r"table\.csv, line 3: The time zone “Mars”"):
        load(READINGS, buildings=write(["id,timezone", "007,UTC", "B,Mars"], "table.csv"))


def test_a_later_table_adds_to_what_is_known_and_joins_meters(load, write):
    load(READINGS, buildings=write(["id,use,meters", "Hall,Office,007; B"], "table.csv"))
    load(write(["id,use,sqm", "Hall,,300"], "areas.csv"))
    assert buildings()[["use", "area_m2"]].to_dict("index") == {"Hall": {"use": "Office", "area_m2": 300}}
    assert meters.building_days(store.dataset("site"), "Hall").hourly[0, :3].tolist() == [7, 8, 8]


def test_weather_is_stored_in_celsius_on_its_building_s_clock(load, write):
    table = write(["id,timezone,weather", "007,Asia/Tokyo,haneda.csv"], "table.csv")
    rows = [
        "time,Dew point (°F),Temperature (°F)",
        "2024-01-15 09:00,10,32",
        "2024-01-15 10:00,10,-9999",
        "2024-01-15 11:00,10,50",
    ]
    load(READINGS, buildings=table, weather=write(rows, "haneda.csv"))
    series = store.dataset("site").series("weather/temperature", buildings().at["007", "weather"])
    assert (series.start % 86400).tolist() == [0, 7200]
    assert series.value == pytest.approx([0, 10])


def test_edits_are_checked_and_meters_can_be_joined(load):
    load(READINGS)
    describe_building("site", "007", {"area_m2": 250})
    for field, value in (("area_m2", -1), ("area_m2", "large"), ("timezone", "Mars")):
        with pytest.raises(InputError):
            describe_building("site", "007", {field: value})
    describe_meters("site", ["007"], {"building": "Hall"})
    describe_meters("site", ["B"], {"building": "Hall"})
    assert buildings()["area_m2"].to_dict() == {"Hall": 250}
