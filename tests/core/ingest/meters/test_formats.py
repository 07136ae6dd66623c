"""NEM12, Green Button and the paper's HDF5, on small files written after their specifications."""

import h5py
import numpy as np
import pytest

from core import meters, store
from core.errors import InputError


def stream(suffix, unit="kWh", minutes=30):
    return f"200,NMI0000001,E1E2B1Q1,1,{suffix},N1,SERIAL,{unit},{minutes},"


def day(value, count=48, quality="A", date="20240115"):
    return f"300,{date},{','.join([str(value)] * count)},{quality},,,20240116010000,"


HEAD = "100,NEM12,202401160100,FROM,TO"


def test_nem12_adds_the_import_streams_in_market_time(load):
    streams = [
        stream("B1"),
        day(9),
        stream("E1"),
        day(1),
        stream("E2", "WH"),
        day(500),
        stream("Q1", "kVArh"),
        day(7),
    ]
    got = load([HEAD, *streams, "900"], timezone="Australia/Sydney")
    assert (got.meters, got.kwh()) == (["NMI0000001"], [1.5] * 48)
    assert got.summary["first_start"] == "2024-01-15T01:00:00+11:00"


def test_nem12_without_its_100_record(load):
    assert load([stream("E1"), day(1)]).total == 48


def test_nem12_is_read_by_what_its_rows_hold(load):
    got = load([HEAD, stream("E1", minutes=30), day(1, 96), day(1, 47, date="20240116"), "900"])
    assert (got.minutes(), got.lines) == ([15] * 96, [4])


def test_nem12_null_intervals_are_no_readings_and_a_day_sent_again_wins(load):
    rows = [day(1), day(2, quality="V"), "400,1,8,N,,", "400,9,48,A,,", day(0, quality="N", date="20240116")]
    assert load([HEAD, stream("E1"), *rows[1:], "900"]).kwh() == [2] * 40
    assert load([HEAD, stream("E1"), day(1), day(3), "900"], name="again").kwh() == [3] * 48


@pytest.mark.parametrize(("letters", "channel"), [("DEF", "import"), ("ABC", "export")])
def test_nem12_averages_stand_in_for_a_missing_master_and_are_never_added_to_it(load, letters, channel):
    average, master, check = (stream(f"{letter}1") for letter in letters)
    rows = [HEAD, average, day(2), day(2, date="20240116"), master, day(1), check, day(3), "900"]
    assert load(rows, channel=channel).kwh() == [1] * 48 + [2] * 48


def test_nem12_suffixes_in_a_table_keep_reactive_energy_out(load):
    rows = [f"2024-01-15 0{hour}:00,{suffix},1" for suffix in ("E1", "E2", "Q2", "K2") for hour in (0, 1)]
    assert load(["time,suffix,value", *rows], unit="kWh").kwh() == [2, 2]


def test_nem13_is_refused(load):
    with pytest.raises(InputError, match="NEM13"):
        load(["100,NEM13,202401160100,FROM,TO", "250,NMI0000001,11,1,11,11,SERIAL,E,000021.2", "900"])


def reading_type(number, values, flow=1, uom=72, power=0, seconds=3600):
    own = f"/UsagePoint/7/MeterReading/{number}"
    readings = "".join(
        f"<IntervalReading><timePeriod><duration>{seconds}</duration>"
        f"<start>{1705276800 + n * seconds}</start></timePeriod><value>{value}</value></IntervalReading>"
        for n, value in enumerate(values)
    )
    espi = 'xmlns="http://naesb.org/espi"'
    return f"""
    <entry><link rel="self" href="{own}/IntervalBlock/1"/><link rel="up" href="{own}/IntervalBlock"/>
      <content><IntervalBlock {espi}>{readings}</IntervalBlock></content></entry>
    <entry><link rel="self" href="{own}"/><link rel="related" href="{own}/IntervalBlock"/>
      <link rel="related" href="/ReadingType/{number}"/><content><MeterReading {espi}/></content></entry>
    <entry><link rel="self" href="/ReadingType/{number}"/><content><ReadingType {espi}>
      <accumulationBehaviour>4</accumulationBehaviour><flowDirection>{flow}</flowDirection>
      <powerOfTenMultiplier>{power}</powerOfTenMultiplier><uom>{uom}</uom></ReadingType></content></entry>"""


def feed(*entries):
    return f'<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom">{"".join(entries)}</feed>'


def test_green_button_applies_each_type_s_multiplier_and_keeps_delivered_energy(load):
    text = feed(
        reading_type(1, [7, 8], flow=19, power=3),
        reading_type(10, [2_000_000, 1_000_000], power=-3),
        reading_type(2, [-5000, -7000], flow=4),
        reading_type(3, [4000, 3000], uom=38),
        reading_type(4, [3000], seconds=86400),
    )
    assert load(text).kwh() == [2, 1]
    assert load(text, name="feed-in", channel="export").kwh() == [7, 8]


@pytest.mark.parametrize(("quadrants", "stated", "channel"), [(8, 1, "import"), (10, 19, "export")])
def test_green_button_quadrants_give_a_direction_and_count_once(load, quadrants, stated, channel):
    by_quadrant = reading_type(1, [2000, 1000], flow=quadrants)
    assert load(feed(by_quadrant), channel=channel).kwh() == [2, 1]
    both = feed(by_quadrant, reading_type(2, [2000, 1000], flow=stated))
    assert load(both, name="both", channel=channel).kwh() == [2, 1]


def test_green_button_s_sum_of_both_directions_is_refused_by_its_code(load):
    with pytest.raises(InputError, match="Flow direction 20 in Wh"):
        load(feed(reading_type(1, [2000, 1000], flow=20)))


def test_xml_entities_are_not_expanded(load):
    text = feed(reading_type(1, ["&one;"])).replace("<feed", '<!DOCTYPE feed [<!ENTITY one "1">]><feed')
    with pytest.raises(InputError, match="entities"):
        load(text)


@pytest.fixture
def paper(tmp_path):
    with h5py.File(tmp_path / "meta.hdf5", "w") as file:
        for source in ("genome", "utexas"):
            building = file.create_group(f"{source}/{source}_1")
            building.attrs.update(
                Industry="Education",
                PSU=np.bytes_("Office"),
                Sqft=10_000,
                Timezone="America/Chicago",
                Climatezone="2A",
            )
            building["2015"] = np.array([[b"2015-01-15 06:00:00", b"2.5"], [b"2015-01-15 07:00:00", b"1.5"]])
    return tmp_path / "meta.hdf5"


def test_the_paper_s_file_has_genome_in_utc_and_the_rest_on_local_clocks(load, paper):
    got = load(paper, timezone=None)
    assert (got.starts("genome_1"), got.starts("utexas_1")) == (["06:00", "07:00"], ["12:00", "13:00"])
    row = meters.buildings(store.dataset("site")).loc["utexas_1"]
    assert (row["use"], row["climate"], row["area_m2"]) == ("Office", "2A", pytest.approx(929.0304))


@pytest.mark.parametrize("way", ["link", "storage"])
def test_hdf5_data_elsewhere_is_not_followed(load, paper, write, way):
    other = str(write(b"2016-01-15 06:00:00" * 2, "other"))
    with h5py.File(paper, "a") as file:
        if way == "link":
            file["genome/genome_1/2016"] = h5py.ExternalLink(other, "/")
        else:
            file.create_dataset("genome/genome_1/2016", (1, 2), "S19", external=[(other, 0, 38)])
    with pytest.raises(InputError, match="not followed"):
        load(paper)
