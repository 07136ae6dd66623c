"""Utilities' own files against answers that were worked out independently."""

import json

import numpy as np
import pandas as pd
import pytest

from core import meters, store

FILES = [
    *("greenbutton_espi_hourly.xml", "pge_greenbutton_hourly.csv", "sce_greenbutton_blocks.csv"),
    *("smart_meter_texas.csv", "nem12_solar_5min.csv", "uk_halfhourly_day_per_row.csv"),
    *("enedis_courbe_de_charge.csv", "spain_distributor_hourly.csv", "fluvius_quarter_hours.csv"),
    *("home_assistant_history.csv", "metasys_trend_register.csv"),
]
UNSAID = {"home_assistant_history.csv": {"unit": "kWh"}}


@pytest.fixture
def export(shared_data):
    folder = shared_data / "exports" / "meters"
    answers = {entry["file"]: entry for entry in json.loads((folder / "answers.json").read_bytes())["files"]}
    return lambda file: (folder / file, answers[file]["time_zone"], answers[file]["right_answer"])


@pytest.mark.parametrize("file", FILES)
def test_an_export_gives_its_answer(export, load, file):
    path, zone, right = export(file)
    got = load(path, timezone=zone, **UNSAID.get(file, {}))
    assert got.summary["meters"] == right["meters"]
    assert got.summary["first_start"] == right["first_interval_start_local"]
    assert got.summary["readings"] == right["readings"] or right["readings"] is None
    assert got.total == right["total_kwh_imported"]
    for meter in right.get("per_meter", []):
        series = got.series(next((id for id in got.meters if id.endswith(meter["meter"])), None))
        starts = pd.to_datetime(series.start, unit="s", utc=True).tz_convert(zone)
        assert set(series.seconds) == {right["interval_minutes"] * 60}
        assert starts[-1].isoformat() == meter["last_interval_start_local"]
        assert starts[series.value.argmax()].isoformat() == meter["peak_interval_start_local"]
        assert series.value[0] == pytest.approx(meter["first_interval_kwh"])
        assert series.value.sum() == pytest.approx(meter["kwh_imported"])
        assert (
            np.ptp(series.start) // series.seconds[0] + 1 - len(series) == meter["missing_intervals_in_span"]
        )
        for date, day in meter.get("check_days", {}).items():
            values = series.value[starts.strftime("%Y-%m-%d") == date]
            assert (len(values), values.sum()) == (day["readings"], pytest.approx(day["kwh"]))


@pytest.mark.parametrize(
    "file", ["sce_greenbutton_blocks.csv", "nem12_solar_5min.csv", "fluvius_quarter_hours.csv"]
)
def test_the_feed_in_is_read_on_request(export, load, file):
    path, zone, right = export(file)
    assert load(path, timezone=zone, channel="export").total == right["total_kwh_exported"]


def test_portfolio_manager_is_a_list_of_buildings(export, load):
    path, _, right = export("portfolio_manager_properties.csv")
    assert load(path, timezone=None).summary["meters"] == right["meters"]
    table = store.dataset("site").frame("buildings")
    assert (len(table), table["area_m2"].count()) == (right["rows"], right["rows_with_floor_area"])
    assert table["area_m2"].sum() / 0.3048**2 == pytest.approx(right["sum_floor_area_ft2"])


def test_the_public_buildings_have_the_reference_days(public, shared_data):
    counts = json.loads((shared_data / "buildings" / "reference.json").read_bytes())["counts"]
    days = [int(found.complete.sum()) for found in meters.iter_days(public)]
    assert (len(days), sum(days)) == (counts["buildings"], counts["profiles"])
    assert set(meters.buildings(public)["weather"]) - {""} <= set(public.series_names("weather/temperature"))
