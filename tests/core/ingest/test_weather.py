import numpy as np
import pandas as pd
import pytest

from core.errors import InputError
from core.ingest.files import gather
from core.ingest.options import Question, ZonedOptions
from core.ingest.report import Report
from core.ingest.weather import read_outdoors, read_weather


def read(path, zone="Europe/Berlin", **options):
    return read_weather(gather([path]), ZonedOptions(**options), Report(), lambda station: zone)


@pytest.fixture
def write(tmp_path):
    def run(heading, values, start="2024-01-10", name="town.csv"):
        times = pd.date_range(start, periods=len(values), freq="h")
        (tmp_path / name).parent.mkdir(exist_ok=True)
        pd.DataFrame(values, times, heading.split(",")).to_csv(tmp_path / name, index_label="time")
        return tmp_path / name

    return run


@pytest.mark.parametrize(
    ("file", "zone", "first", "celsius", "count"),
    [
        ("open_meteo_gmt.csv", "Europe/Berlin", "2024-06-14 00:00", 15, 6),
        ("noaa_lcd_winter.csv", "America/New_York", "2024-01-15 05:53", 0, 6),
        ("noaa_lcd_summer.csv", "America/New_York", "2024-07-15 05:53", 25, 6),
        ("noaa_isd.csv", "America/New_York", "2024-06-14 00:00", 15, 6),
        ("dwd_hourly.txt", "Europe/Berlin", "2024-06-14 00:00", 15, 6),
        ("site.epw", "America/New_York", "2024-07-15 06:00", 15, 24),
    ],
)
def test_each_service_is_read_on_its_own_clock_and_scale(shared_data, file, zone, first, celsius, count):
    [series] = read(shared_data / "misread" / file, zone).values()
    assert pd.Timestamp(series.start[0], unit="s") == pd.Timestamp(first)
    assert (series.value[0], len(series)) == (pytest.approx(celsius, abs=1e-9), count)


def test_humidity_and_dew_point_share_the_service_s_conventions(shared_data):
    files = gather([shared_data / "misread" / "noaa_lcd_summer.csv"])
    found = read_outdoors(files, ZonedOptions(), Report(), lambda station: "America/New_York")
    firsts = {key: named["70000000001"].value[0] for key, named in found.items()}
    assert firsts == pytest.approx({"temperature": 25, "dew_point": 15.556, "humidity": 60}, abs=1e-3)


def test_gaps_and_suspect_values_are_no_temperatures(tmp_path):
    cells = ["-0011,1", "+9999,9", "+0400,3", "+0020,5"]
    rows = [f'1,2024-01-01T0{hour}:00:00,"0,1","{cell}"' for hour, cell in enumerate(cells)]
    (tmp_path / "isd.csv").write_text("\n".join(["STATION,DATE,WND,TMP", *rows]))
    assert read(tmp_path / "isd.csv")["1"].value.tolist() == [-1.1, 2.0]


def test_a_file_without_temperatures_and_a_typical_year_are_refused(shared_data, tmp_path):
    with pytest.raises(InputError, match="holds no temperatures"):
        read(shared_data / "misread" / "weather_all_blank.csv")
    text = (shared_data / "misread" / "site.epw").read_text()
    (tmp_path / "tmy.epw").write_text(text.replace("\n2024", "\n1988", 8).replace("\n2024", "\n1995", 8))
    with pytest.raises(InputError, match="typical year"):
        read(tmp_path / "tmy.epw")


def test_daily_figures_below_the_hourly_ones_do_not_replace_them(shared_data, tmp_path):
    hourly = (shared_data / "misread" / "open_meteo_gmt.csv").read_text()
    (tmp_path / "both.csv").write_text(hourly + "\ntime,weather_code (wmo code)\n2024-06-14,3\n")
    assert read(tmp_path / "both.csv")["both"].value[0] == 15


def test_a_station_s_years_are_one_station(shared_data, write, tmp_path):
    [(name, series)] = read(shared_data / "estate" / "weather.zip", "Europe/London", clock="UTC").items()
    assert (name, len(series), set(np.diff(series.start))) == ("bedford", 1826 * 24, {3600})
    for name in ("oslo_2023.csv", "oslo-2024.csv", "rome/2023.csv", "2024/rome.csv"):
        write("temp", [5, 6], "2023" if "2023" in name else "2024", name)
    assert {name: len(series) for name, series in read(tmp_path).items()} == {"oslo": 4, "rome": 4}


@pytest.mark.parametrize(
    ("values", "zone", "start", "celsius"),
    [
        ([32, 41], "Europe/Madrid", "2024-07-01", 32),
        ([77.0, 80.6], "Europe/Madrid", "2024-07-01", 25),
        ([77, 80], "America/Chicago", "2024-07-01", 25),
        ([25, 30], "America/Chicago", "2024-07-01", 25),
        ([283.15, 284.15], "Europe/Oslo", "2024-01-01", 10),
    ],
)
def test_a_missing_unit_is_taken_where_only_one_fits(write, values, zone, start, celsius):
    assert read(write("temp", values, start), zone)["town"].value[0] == pytest.approx(celsius)


def test_an_american_winter_without_a_unit_is_asked_about(write):
    path = write("temperature", [32, 41])
    with pytest.raises(Question) as asked:
        read(path, "America/Chicago")
    found = read(path, "America/Chicago", **asked.value.choices[0].options)
    assert found["town"].value == pytest.approx([0, 5])


def test_several_temperatures_are_stations_only_when_that_is_said(write):
    path = write("Oslo temp (°C),Rome temp (°C)", [[1, 11], [2, 12]])
    with pytest.raises(Question) as asked:
        read(path)
    every, _, rome = (read(path, **choice.options) for choice in asked.value.choices)
    assert (len(every), rome["town"].value.tolist()) == (2, [11, 12])


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("# STN,YYYYMMDD,HH,T", "260,20240701,12,155"),
        ("NUM_POSTE;NOM_USUEL;AAAAMMJJHH;T", "75114001;PARIS;2024070112;15.5"),
        ("Date/Time (LST),Temp (°C)", "2024-07-01 07:00,15.5"),
        ("valid_time,t2m", "2024-07-01 12:00,288.65"),
        (
            "Source,Location ID,Time Zone\nNSRDB,1,-7\nYear,Month,Day,Hour,Minute,Temperature",
            "2024,7,1,5,0,15.5",
        ),
    ],
)
def test_other_services_at_noon_utc(tmp_path, header, row):
    (tmp_path / "town.csv").write_text(f"{header}\n{row}\n{row}\n{row}\n{row}", encoding="utf-8")
    [series] = read(tmp_path / "town.csv", "America/Toronto").values()
    assert pd.Timestamp(series.start[0], unit="s") == pd.Timestamp("2024-07-01 12:00")
    assert series.value == pytest.approx([15.5])
