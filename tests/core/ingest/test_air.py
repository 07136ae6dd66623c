import pandas as pd
import pytest

from core import store
from core.errors import InputError
from core.ingest.air import IMPORTER, AirOptions
from core.pollutants import LOCATIONS, READINGS, SITE

NOON, LATER = "2024-01-31 12:00", "2024-01-31 12:05"


@pytest.fixture
def read(tmp_path):
    """Import text, and give {(pollutant, location): values} of the whole dataset."""

    def run(text, file="Kitchen.csv", **options):
        (tmp_path / file).write_text(text, encoding="utf-8")
        _, run.report = IMPORTER.run(
            [tmp_path / file], "air", AirOptions(**{"timezone": "Europe/Paris"} | options)
        )
        dataset = store.dataset("air")
        return {
            (table.removeprefix(READINGS), name): series.value.round(2).tolist()
            for table in dataset.tables(READINGS)
            for name, series in dataset.iter_series(table)
        }

    return run


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (f"time,room,CO2 (ppm)\n{NOON},Room 1.01,500\n{NOON},Hall,600", {}),
        (f"time,Room 1.01 CO2 [ppm],CO2 (Hall)\n{NOON},500,600", {}),
        (f"time,Room 1.01,Hall (ppm)\n{NOON},500,600", {"pollutant": "co2"}),
        (f"time,Room 1.01,Hall\n{NOON},500,600", {"file": "co2.csv"}),
        (f"time,room,value\n{NOON},Room 1.01,500\n{NOON},Hall,600", {"pollutant": "co2"}),
        (f"time,location,parameter,value,unit\n{NOON},Room 1.01,co2,500,ppm\n{NOON},Hall,CO2,0.06,%", {}),
        (
            f"time,where,gas\n{NOON},Room 1.01,500 ppm\n{NOON},Hall,600 ppm",
            {"column": ("where=location", "gas=co2")},
        ),
    ],
)
def test_every_layout_gives_the_same(read, text, options):
    assert read(text, **options) == {("co2", "Room 1.01"): [500], ("co2", "Hall"): [600]}
    assert (
        store.dataset("air").series("air/co2", "Hall").start == pd.Timestamp("2024-01-31 11:00Z").timestamp()
    )


@pytest.mark.parametrize(
    ("heading", "cell", "key", "stored"),
    [
        ("Temperature_F", 68, "temperature", 20),
        ("temp", 68, "temperature", 20),
        ("Temp (K)", 293.15, "temperature", 20),
        ("rel_humidity__0", 0.45, "humidity", 45),
        ("PM2.5 (mg/m³)", 0.012, "pm25", 12),
        ("TVOC [µg/m3]", 450, "voc", 99.99),
        ("VOC ppm", 0.3, "voc", 300),
    ],
)
def test_units_are_converted(read, heading, cell, key, stored):
    assert read(f"time,{heading}\n{NOON},{cell}") == {(key, "Kitchen"): [stored]}


def test_daily_files_extend_one_room_and_impossible_values_are_counted(read):
    read(f"time,co2\n{NOON},500", "Kitchen_2024-01-31.csv")
    found = read(
        f"time,co2,rh\n{LATER},65535,40\n2024-02-01 00:00,700,140\n2071-01-01 00:00,700,40",
        "Kitchen_2024-02-01.csv",
    )
    assert found == {("co2", "Kitchen"): [500, 700], ("humidity", "Kitchen"): [40]}
    assert read.report.set_aside == 3
    site = store.dataset("air").document(SITE)
    assert site["latest"] - site["trained"] == 12 * 3600


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (f"time,CO2 (furlongs)\n{NOON},500", {}, "“furlongs”.*ppm or ppb"),
        (f"time,CO2 mmol/m3\n{NOON},500", {}, "“mmol/m3”"),
        (f"time,PM10 (ppm)\n{NOON},5", {}, "“ppm”.*µg/m³"),
        (f"time,metric,value,unit\n{NOON},co2,500,lumen", {}, "“lumen”"),
        (f"time,radon,noise\n{NOON},5,6", {}, "It has “radon”, “noise”"),
        (f"time,metric,value\n{NOON},ozone,5", {}, "It has “ozone”"),
        (f"time,co2\n{NOON},0.04", {}, "no usable reading. CO₂ outside"),
        (f"time,co2\n{NOON},500", {"timezone": None}, "--timezone"),
    ],
)
def test_bad_input_is_named_and_stores_nothing(read, text, options, message):
    with pytest.raises(InputError, match=message):
        read(text, **options)
    assert not store.datasets()


def test_a_snapshot_of_many_rooms_keeps_them_apart_but_a_row_number_is_no_room(read):
    assert len(read("time,id,co2\n" + "".join(f"{NOON},{n},500\n" for n in range(30)))) == 30
    assert len(read("time,id,co2\n" + "".join(f"{NOON}:{n:02},{100 + n},500\n" for n in range(30)))) == 31


def test_case_makes_no_new_room(read):
    read(f"time,room,co2\n{NOON},Hall,500")
    assert read(f"time,room,co2\n{LATER},HALL,600") == {("co2", "Hall"): [500, 600]}


def test_a_dataset_keeps_its_zone(read):
    read(f"time,co2\n{NOON},500")
    assert read(f"time,co2\n{LATER},600", timezone=None) == {("co2", "Kitchen"): [500, 600]}
    with pytest.raises(InputError, match="is in Europe/Paris"):
        read(f"time,co2\n{LATER},600", timezone="Asia/Tokyo")


def test_weather_and_coordinates(read, tmp_path):
    weather, places = tmp_path / "weather.csv", tmp_path / "places.csv"
    weather.write_text(
        "date,tavg,prcp,Dew point (°F),rhum\n2024-01-30,4,1.5,32,80\n2024-01-31,5,0,41,70", encoding="utf-8"
    )
    places.write_text("label,id,lng,lat\nThe kitchen,KITCHEN,2.3,48.8\nElsewhere,x,1,1")
    read(f"time,co2\n{NOON},500", weather=weather, locations=places)
    dataset = store.dataset("air")
    found = {t: next(dataset.iter_series(t))[1].value.round(6).tolist() for t in dataset.tables("weather/")}
    assert found == {
        "weather/dew_point": [0, 5],
        "weather/humidity": [80, 70],
        "weather/precipitation": [1.5, 0],
        "weather/temperature": [4, 5],
    }
    assert dataset.frame(LOCATIONS).to_numpy().tolist() == [["Kitchen", 48.8, 2.3]]


@pytest.mark.parametrize(
    ("file", "location", "first"),
    [
        (
            "exports/air/airgradient_api.csv",
            "Université de Thiès",
            {"co2": 405.8, "pm25": 0.5, "temperature": 31.1},
        ),
        ("exports/air/airthings.csv", "airthings", {"co2": 547, "voc": 46, "humidity": 47.5}),
        ("exports/air/aranet4.csv", "aranet4", {"co2": 533, "temperature": 12.4}),
        (
            "exports/air/awair_local_api.csv",
            "awair_local_api",
            {"co2": 477, "voc": 146, "pm10": 1, "humidity": 21.8},
        ),
        ("exports/air/awair_style_1.csv", "awair_style_1", {"co2": 688.6, "pm25": 5.3}),
        ("exports/air/awair_style_2.csv", "awair_style_2", {"co2": 2924, "pm10": 45}),
        (
            "exports/air/purpleair_legacy.csv",
            "purpleair_legacy",
            {"pm25": 12.51, "pm10": 12.87, "temperature": 28.33},
        ),
        ("air/airthings_room.csv.gz", "airthings_room", {"co2": 547}),
        ("air/b4b_offices.parquet", "999169", {"co2": None, "humidity": None}),
        ("air/qech_hospital.xlsx", "guardian", {"pm25": None, "pm10": None}),
    ],
)
def test_real_exports(shared_data, file, location, first):
    IMPORTER.run([shared_data / file], "air", AirOptions(timezone="UTC"))
    for key, value in first.items():
        values = store.dataset("air").series(READINGS + key, location).value
        assert len(values) > 100
        assert values[0] == pytest.approx(value, abs=0.01) if value else values.mean() > 10


def test_a_room_number_that_two_buildings_share_is_two_rooms(read):
    text = f"time,building,room,co2\n{NOON},North,101,500\n{NOON},South,101,900\n{NOON},South,Hall,600"
    assert read(text) == {("co2", "North 101"): [500], ("co2", "South 101"): [900], ("co2", "Hall"): [600]}


@pytest.mark.parametrize("heading", ["Temperatura (ºF)", '"Temp, °F (LGR S/N: 2011)"'])
def test_a_unit_is_found_before_brackets_and_with_an_ordinal_sign(read, heading):
    assert read(f"time,{heading}\n{NOON},41\n{LATER},41") == {("temperature", "Kitchen"): [5, 5]}


@pytest.mark.parametrize(
    "heading", ["eCO2 (ppm)", "eCO₂", "e CO2", "Hall_eco2", "CO2eq", "CO2 equivalent (ppm)"]
)
def test_estimated_co2_is_left_out_with_the_reason(read, heading):
    long = f"time,metric,value\n{NOON},{heading},900\n{NOON},TVOC,50"
    for text in (f"time,{heading},TVOC\n{NOON},900,50", long):
        assert read(text) == {("voc", "Kitchen"): [50]}
        [left_out] = [column for column in read.report.columns if column.role == "Not imported"]
        assert (left_out.heading, left_out.cells) == (heading, 1)
        assert "estimated from other gases" in left_out.evidence


def test_estimated_co2_alone_is_refused_with_the_reason_and_read_on_request(read):
    text = f"time,eCO2\n{NOON},900"
    with pytest.raises(InputError, match="estimated from other gases"):
        read(text, "co2.csv")
    assert read(text, column=("eCO2=co2",)) == {("co2", "Kitchen"): [900]}


def test_a_room_called_e_is_read_and_the_doubt_is_named(read):
    assert read(f"time,D CO2,E CO2\n{NOON},500,600") == {("co2", "D"): [500], ("co2", "E"): [600]}
    assert "“E CO2” was read as measured" in read.report.notes[0]


@pytest.mark.parametrize(("given", "code"), [("DE-BW", "DE-BW"), ("Scotland", "GB-SCT"), ("Bayern", "DE-BY")])
def test_a_site_keeps_the_holiday_region_that_it_was_given(read, given, code):
    read(f"time,co2\n{NOON},500", timezone="Europe/Berlin", country=given)
    read(f"time,co2\n{LATER},500", timezone="Europe/Berlin")
    assert store.dataset("air").document(SITE)["country"] == code


@pytest.mark.parametrize("given", ["Narnia", "DE-XX"])
def test_an_unknown_holiday_region_is_refused(read, given):
    with pytest.raises(InputError, match=f"holidays of “{given}” are unknown"):
        read(f"time,co2\n{NOON},500", timezone="Europe/Berlin", country=given)


def test_every_number_in_the_file_is_accounted_for(read):
    read(f"n,time,co2,co2 raw,noise\n1,{NOON},500,510,31\n2,{LATER},0,520,\n3,2024-01-31 12:10,600,,33")
    cells = {column.heading: (column.role, column.cells) for column in read.report.columns}
    unread = {heading: ("Not imported", count) for heading, count in [("n", 3), ("co2 raw", 2), ("noise", 2)]}
    assert (cells, read.report.set_aside) == ({"co2": ("CO₂", 2), **unread}, 1)


def test_rooms_under_an_unknown_heading_are_not_averaged_without_a_question(read):
    text = f"time,Klasse,co2\n{NOON},1a,500\n{NOON},1b,900\n{LATER},1a,600\n{LATER},1b,800"
    with pytest.raises(InputError, match="differ by “Klasse”"):
        read(text)
    assert read(text, answer=("Klasse=rooms",)) == {("co2", "1a"): [500, 600], ("co2", "1b"): [900, 800]}
