"""Files imported one after another: which continue a meter, which are another, and what is never replaced."""

import numpy as np
import pandas as pd
import pytest

from core import meters, store
from core.errors import InputError
from core.ingest.meters.editing import describe_meters
from core.ingest.options import Question

USE = np.random.default_rng(3).integers(100, 900, 24 * 60) / 100


def hourly(values, heading="kWh", start="2024-01-01", title=(), step="h"):
    times = pd.date_range(start, periods=len(values), freq=step)
    return [
        *title,
        f"time,{heading}",
        *(f"{time},{value}" for time, value in zip(times, values, strict=True)),
    ]


def stored_totals():
    dataset = store.dataset("site")
    records = meters.iter_records(dataset, meters.all_meters(dataset).index)
    return pytest.approx({record.meter: record.filled.series.value.sum() for record in records})


@pytest.mark.parametrize("together", [False, True])
def test_an_export_split_into_overlapping_files_is_one_meter(load, write, shared_data, together):
    lines = (shared_data / "exports/meters/sce_greenbutton_blocks.csv").read_text().splitlines()
    days = [at for at, line in enumerate(lines) if line.startswith("Data for period starting")]
    first = write(lines[: days[len(days) * 2 // 3]], "first.csv")
    second = write(lines[: days[0]] + lines[days[len(days) // 2] :], "second.csv")
    for path in [first.parent] if together else [first, second]:
        load(path, timezone="America/Los_Angeles")
    assert stored_totals() == {"first": 438.66, "first feed-in": 36.46}


def test_two_schools_files_of_one_name_do_not_overwrite_each_other(load, write):
    load(write(hourly(USE[:48]), "north/room1.csv"))
    south = write(hourly(USE[48:96]), "south/room1.csv")
    with pytest.raises(Question, match="differs from 48 of the 48") as asked:
        load(south)
    assert asked.value.choices[0].options == {"this_time": ("overlap=separate",)}
    got = load(south, this_time=("overlap=separate",))
    assert got.table["building"].to_dict() == {"room1": "room1", "south/room1": "south/room1"}
    load(write(hourly(USE[:24], start="2024-01-03"), "south/room1.csv"))
    assert stored_totals() == {"room1": USE[:48].sum(), "south/room1": USE[48:96].sum() + USE[:24].sum()}


@pytest.mark.parametrize(("answer", "first_day"), [("replace", USE[24:48]), ("keep", USE[:24])])
def test_many_changed_readings_are_replaced_or_kept_as_answered(load, answer, first_day):
    load(hourly(USE[:24]))
    assert load(hourly(USE[24:72]), this_time=(f"overlap={answer}",)).kwh() == [*first_day, *USE[48:72]]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("says", [{"heading": "therms"}, {"heading": "Gas (kWh)"}, {"fuel": "gas"}])
def test_an_account_s_gas_never_overwrites_its_electricity(load, order, says):
    title, heading = ["Account Number,77", ""], says.get("heading", "kWh")
    imports = [
        (hourly(USE[:48], title=title), None),
        (hourly(USE[48:96], heading, title=title), says.get("fuel")),
    ]
    for rows, fuel in imports[::order]:
        got = load(rows, fuel=fuel)
    assert sorted(got.table["fuel"]) == ["electricity", "gas"]
    assert set(got.table["building"]) == {"77"}
    assert got.kwh(got.table["fuel"].eq("electricity").idxmax()) == USE[:48].tolist()


def test_a_second_service_of_an_account_is_a_second_meter(load):
    for service, start in (
        ("Service 1", "2024-01-01"),
        ("Service 2", "2024-02-01"),
        ("Service 1", "2024-03-01"),
    ):
        got = load(hourly(USE[:24], start=start, title=["Account Number,77", f"Service,{service}", ""]))
    assert stored_totals() == {"77": 2 * USE[:24].sum(), "77 Service 2": USE[:24].sum()}
    assert set(got.table["building"]) == {"77"}


def test_a_meter_that_was_corrected_by_hand_stays_so(load):
    load(hourly(USE[:24]))
    describe_meters("site", ["meter"], {"fuel": "gas", "unit": "m3", "building": "Mill"})
    got = load(hourly(USE[:48]))
    assert got.table[["fuel", "building"]].to_dict("index") == {"meter": {"fuel": "gas", "building": "Mill"}}
    assert got.totals == {"gas": USE[:48].sum() * 10.6}


def test_bills_under_an_hourly_meter_s_name_stand_beside_its_readings(load):
    load(hourly(USE))
    bills = [
        "2024-01-01,2024-01-31,3000,450.5,12",
        "2024-02-01,2024-02-29,2900,430,11",
        "2024-03-01,2024-03-31,10,2,1",
    ]
    record = load(["start date,end date,kWh,Cost (£),Demand (kW)", *bills]).stored()
    assert record.readings.value.tolist() == USE.tolist()
    assert (record.bills.cost.tolist(), record.bills.demand_kw.tolist()) == ([450.5, 430, 2], [12, 11, 1])
    assert stored_totals() == {"meter": USE.sum() + 10}


@pytest.mark.parametrize("order", [1, -1])
def test_daily_sums_never_replace_hourly_readings(load, order):
    daily = USE[:240].reshape(10, 24).sum(axis=1).round(2)
    for rows in [hourly(USE[:60]), hourly(daily, step="D")][::order]:
        got = load(rows)
    assert got.kwh() == [*USE[:60], USE[60:72].sum(), *daily[3:]]


def test_a_stored_meter_keeps_its_zone(load):
    load(hourly(USE[:24]), timezone="America/Los_Angeles")
    assert load(hourly(USE[:48]), timezone=None).summary["first_start"].endswith("-08:00")


def test_a_sub_meter_is_counted_once(load, write):
    load(write(hourly(USE[:24] + 9), "Mill.csv"))
    oven = write(hourly(USE[24:48]), "Oven.csv")
    with pytest.raises(InputError, match="no meter “Mil”"):
        load(oven, parent="Mil")
    got = load(oven, parent="Mill")
    assert got.table.loc["Oven", ["building", "parent", "counts"]].tolist() == ["Mill", "Mill", False]


def test_a_table_that_comes_later_finds_its_buildings(load, write):
    write(hourly(USE[:24], "heating load [kWh]"), "Campus_Building_b7/gas/2024.csv")
    load(write(hourly(USE[24:48], "load [kWh]"), "Campus_Building_b7/electricity/2024.csv").parents[2])
    got = load(write(["id,sqm,site,lat,lon", "B7,100,North,52.2,0.12"], "table.csv"))
    assert got.table[["building", "fuel"]].to_numpy().tolist() == [["B7", "electricity"], ["B7", "gas"]]
    row = meters.all_buildings(store.dataset("site")).loc["B7"]
    assert (row["groups"], row["latitude"], row["longitude"]) == (("North",), 52.2, 0.12)


def test_a_table_of_meters_gives_fuels_and_parents_and_a_comma_is_part_of_a_name(load, write):
    table = [
        "meter,building,fuel,parent",
        '"Hall, east",Hall,,',
        'Oven,Hall,,"Hall, east"',
        "east,Barn,Natural gas,",
    ]
    rows = hourly([f"{a + 9},{b},{a}" for a, b in USE[:48].reshape(24, 2)], '"Hall, east",Oven,east')
    got = load(rows, unit="kWh", buildings=write(table, "table.csv"), answer=("unit of east=kWh",))
    assert got.table["building"].to_dict() == {"Hall, east": "Hall", "Oven": "Hall", "east": "Barn"}
    assert got.totals == {"electricity": USE[:48:2].sum() + 9 * 24, "gas": USE[:48:2].sum()}


def test_weather_is_imported_alone_under_its_folder_s_name(load, write):
    load(hourly(USE[:24]))
    for year in (2023, 2024):
        path = write(hourly(USE[:24], "Temperature (°C)", f"{year}-01-01"), f"bedford/{year}.csv")
    assert load(path.parent, timezone=None).summary["stations"] == 1
    assert len(store.dataset("site").series("weather/temperature", "bedford")) == 48


def test_a_list_of_staff_is_no_list_of_buildings(load):
    with pytest.raises(InputError, match="No column holds dates"):
        load(
            [
                "Name,Department,Type,Email",
                "Ann,Finance,Staff,ann@example.org",
                "Bo,Estates,Staff,bo@example.org",
            ]
        )
