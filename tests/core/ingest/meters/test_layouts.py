"""Which columns and rows are a meter's consumption, in the layouts that utilities use."""

from itertools import pairwise

import numpy as np
import pytest

from core import meters, store
from core.errors import InputError
from core.ingest.options import Question

TIMES = ["2024-01-15 00:00", "2024-01-15 01:00", "2024-01-15 02:00"]


def table(header, *rows):
    return [header, *(f"{time}{header[4]}{row}" for time, row in zip(TIMES, rows, strict=True))]


def long(header, **groups):
    rows = (
        f"{time},{label},{kwh}" for label, own in groups.items() for time, kwh in zip(TIMES, own, strict=True)
    )
    return [header, *rows]


@pytest.mark.parametrize(
    "header",
    [
        "time,Import (kWh),Export (kWh),Reactive (kvarh),Cost",
        "time,Consumption kWh,Solar generation kWh,Max demand kW,Temperature",
        "time;Bezug [kWh];Einspeisung [kWh];Blindarbeit;Kosten (€)",
        "time;Afname (kWh);Injectie (kWh);Spanning (V);Prijs",
        "time;Consommation (kWh);Production (kWh);Puissance apparente (kVA);Coût",
        "time;AE_kWh;AS_kWh;Energía reactiva;Importe",
        "time,Delivered kWh,Received kWh,Net kWh,Meter reading (kWh)",
    ],
)
def test_feed_in_reactive_energy_and_cost_are_never_added(load, header):
    rows = table(header, *(header[4].join(row) for row in ("2579", "1789", "3579")))
    assert load(rows).kwh() == [2, 1, 3]
    assert load(rows, name="feed-in", channel="export").kwh() == [5, 7, 5]


def test_a_channel_column_separates_them_too(load):
    rows = long("time,Type,kWh", Import=(2, 1, 3), Export=(5, 7, 5), Reactive=(9, 8, 9))
    assert load(rows).kwh() == [2, 1, 3]


def test_energy_is_preferred_to_demand_and_gas_is_kept_apart(load):
    assert load(long("time,UOM,value", kWh=(2, 1, 3), kW=(8, 4, 9))).kwh() == [2, 1, 3]
    dual = load(long("time,Fuel,kWh", Electricity=(2, 1, 3), Gas=(8, 4, 9)), name="dual")
    assert (dual.total, dual.totals) == (6, {"electricity": 6, "gas": 21})


def test_negative_net_readings_are_feed_in(load):
    rows = table("time,Net (kWh)", 2, -3, 1)
    assert load(rows).kwh() == [2, 0, 1]
    assert load(rows, name="feed-in", channel="export").kwh() == [0, 3, 0]


@pytest.mark.parametrize(
    "rows",
    [
        table("time,Peak (kWh),Off-peak (kWh)", "2,1", "0,1", "3,1"),
        table("time,Tariff 1 (kWh),Tariff 2 (kWh),Total (kWh)", "2,1,3", "0,1,1", "3,1,4"),
        long("time,Register,kWh", HT=(2, 0, 3), NT=(1, 1, 1)),
        long("time,entity_id,kWh", energy_tariff_1=(2, 0, 3), energy_tariff_2=(1, 1, 1)),
    ],
)
def test_tariff_registers_are_summed(load, rows):
    assert load(rows).kwh() == [3, 1, 4]


def test_running_tariff_registers_are_summed_after_their_differences(load):
    assert load(table("time;Index HP (Wh);Index HC (Wh)", "9000;500", "9800;500", "9900;900")).kwh() == [
        0.8,
        0.5,
    ]


def test_a_unit_in_full_width_brackets_is_no_part_of_the_name(load):
    assert load(table("time,Gym （kWh）,Library［kWh］", "2,5", "1,7", "3,5")).meters == ["Gym", "Library"]


def test_a_wide_table_keeps_every_building_and_drops_their_total(load):
    header = "time,Library,Price Hall,Solar House,Block W,Energy Centre,0042,Total"
    got = load(table(header, "1,2,3,4,5,6,21", "2,1,1,1,1,1,7", "1,2,3,4,5,6,21"), unit="kWh")
    assert got.meters == ["0042", "Block W", "Energy Centre", "Library", "Price Hall", "Solar House"]
    assert got.total == 49


@pytest.mark.parametrize(
    ("header", "kept"),
    [
        ("Library,Export Hall", ["Export Hall", "Library"]),
        ("Library (kWh),Export Hall (kWh)", ["Export Hall", "Library"]),
        ("Library,Export (kWh)", ["Library"]),
        ("Library,Einspeisung", ["Library"]),
        ("Hall A import,Hall A export", ["Hall A import"]),
        ("Hall A (kWh),Hall A export (kWh)", ["Hall A"]),
        ("Consumption (kWh),Roof solar (kWh)", ["meter"]),
    ],
)
def test_a_feed_in_word_in_a_heading_is_judged_by_the_other_headings(load, header, kept):
    got = load(table(f"time,{header}", "2,5", "1,7", "3,5"), unit="kWh")
    assert got.meters == kept
    assert sorted(set(got.table["building"])) == kept


@pytest.mark.parametrize("name", ["Hall A export", "Export Services", "Production line"])
def test_a_name_that_may_be_a_building_or_feed_in_is_asked_about(load, name):
    for rows in (
        table(f"time,Library (kWh),{name} (kWh)", "2,5", "1,7", "3,5"),
        long("time,meter,kWh", **{"Library": (2, 1, 3), name: (5, 7, 5)}),
    ):
        with pytest.raises(Question, match=name):
            load(rows)
        assert load(rows, name=rows[0], answer=(f"direction of {name}=drawn",)).total == 23


@pytest.mark.parametrize(("role", "total"), [("value", 23), ("export", 6)])
def test_a_given_role_settles_a_doubtful_heading(load, role, total):
    rows = table("time,Import Hall,Export Hall", "2,5", "1,7", "3,5")
    got = load(rows, unit="kWh", column=(f"Export Hall={role}",))
    assert (got.total, got.report.notes) == (total, [])


def test_a_long_table_keeps_a_building_named_like_feed_in(load):
    got = load(
        long("time,meter,kWh", **dict.fromkeys(["Library", "Library export", "Export Hall"], (2, 1, 3)))
    )
    assert got.meters == ["Export Hall", "Library"]
    assert got.table.loc["Library export", ["building", "direction"]].tolist() == ["Library", "fed_in"]


@pytest.mark.parametrize("heading", ["meter_id", "Site", "Anlage"])
def test_a_long_table_is_split_by_meter_whatever_the_heading(load, heading):
    got = load(long(f"time,{heading},kWh", **{"007": (2, 1, 3), "008": (5, 7, 5)}))
    assert (got.kwh("007"), got.kwh("008")) == ([2, 1, 3], [5, 7, 5])


@pytest.mark.parametrize("names", [("B1", "B2", "B3"), ("Gas Works", "Library", "Main")])
def test_names_that_resemble_channels_are_still_meters(load, names):
    assert load(long("time,Objekt,kWh", **{name: (2, n, 3) for n, name in enumerate(names)})).meters == list(
        names
    )
    assert load(
        table(f"time,{','.join(names)}", "1,2,3", "2,1,1", "1,2,3"), name="wide", unit="kWh"
    ).meters == list(names)


def test_meters_add_up_to_the_building_that_their_rows_name(load):
    got = load(
        long("time,building,meter,kWh", **{"A,Main": (2, 1, 3), "A,Annex": (1, 1, 1), "B,Main": (5, 7, 5)})
    )
    assert got.meters == ["A Main", "Annex", "B Main"]
    assert meters.building_days(store.dataset("site"), "A").hourly[0, :3].tolist() == [3, 2, 4]


def test_an_unknown_column_within_a_meter_is_asked_about(load):
    rows = long("time,meter,Zweig,kWh", **{"M,x": (2, 1, 3), "M,z": (5, 7, 5)})
    with pytest.raises(Question, match="Zweig"):
        load(rows)
    assert load(rows, column=("Zweig=channel",), answer=("use of z, kWh=added",)).kwh() == [7, 8, 8]


def test_several_unknown_energies_of_one_meter_are_asked_about(load):
    rows = table("time,MPAN,AI (kWh),AE (kWh)", "19,2,5", "19,1,7", "19,3,5")
    with pytest.raises(Question, match="AI"):
        load(rows)
    assert load(rows, column=("AI (kWh)=value",)).kwh() == [2, 1, 3]


def test_a_role_can_be_corrected(load):
    rows = table("time,kWh,Estimate", "2,5", "1,7", "3,5")
    assert load(rows).kwh() == [2, 1, 3]
    assert load(rows, name="other", column=("Estimate=value", "kWh=ignore"), unit="kWh").kwh() == [5, 7, 5]
    with pytest.raises(InputError, match="no column “Estimat”"):
        load(rows, column=("Estimat=value",))


@pytest.mark.parametrize("heading", ["kWh", "Hauptzähler (kWh)"])
def test_a_file_for_each_meter_is_named_after_its_file(load, write, heading):
    write(table(f"time,{heading}", 2, 1, 3), "North.csv")
    folder = write(table(f"time,{heading}", 5, 7, 5), "South.csv").parent
    assert load(folder).meters == ["North", "South"]


def test_files_of_one_meter_are_joined_on_request(load, write):
    write(table("time,kWh", 2, 1, 3), "january.csv")
    folder = write(["time,kWh", "2024-02-15 00:00,5", "2024-02-15 01:00,4"], "february.csv").parent
    got = load(folder, meter="Shop")
    assert (got.meters, got.kwh()) == (["Shop"], [2, 1, 3, 5, 4])


def test_title_rows_give_the_meter_and_the_unit(load):
    got = load(["Zählpunkt;DE0001", "Einheit;kW", "", *table("time;Wert", "2,5", "1,5", "3")])
    assert (got.meters, got.kwh()) == (["DE0001"], [2.5, 1.5, 3])


@pytest.mark.parametrize(
    "stamps", [("1705276800", "1705280400"), ("1705276800000", "1705280400000"), TIMES[:2]]
)
def test_a_table_without_a_header(load, stamps):
    got = load([f"{stamps[0]},2.5", f"{stamps[1]},1.5"], unit="kWh")
    assert (got.starts(), got.kwh()) == (["00:00", "01:00"], [2.5, 1.5])


HALF_HOURS = [f"{slot // 2:02}:{slot % 2 * 30:02}" for slot in range(49)]


@pytest.mark.parametrize(
    "labels",
    [
        HALF_HOURS[:-1],
        HALF_HOURS[1:],
        [*HALF_HOURS[1:-1], "00:00"],
        [f"{start}-{end}" for start, end in pairwise(HALF_HOURS)],
        [f"HH{slot:02}" for slot in range(1, 49)],
        [str(slot) for slot in range(1, 49)],
    ],
)
def test_a_row_for_each_day(load, labels):
    values = [slot % 7 for slot in range(48)]
    cells = ",".join(map(str, values))
    rows = [f"1900001,{day}/01/2024,{cells},{sum(values)}" for day in (15, 16)]
    got = load([f"MPAN,Date,{','.join(labels)},Total kWh", *rows], unit="kWh")
    assert (got.meters, got.kwh()) == (["1900001"], values * 2)
    assert got.starts() == HALF_HOURS[:-1] * 2


@pytest.mark.parametrize("count", [24, 96])
def test_rows_that_disagree_with_their_header_are_refused(load, count):
    rows = [f"2024-01-{day}," + ",".join(["1.5"] * count) for day in (15, 16)]
    with pytest.raises(InputError, match=f"names 48 intervals a day, but its rows hold {count}"):
        load([f"Date,{','.join(HALF_HOURS[:-1])}", *rows], unit="kWh")


def test_a_net_meter_that_is_named_like_a_generator_keeps_its_feed_in(load):
    hours = [(f"2024-06-0{1 + hour // 24} {hour % 24:02}:00", hour % 24) for hour in range(72)]
    rows = [f"{time},Solar,{-3 if 10 <= hour < 16 else 4}" for time, hour in hours]
    rows += [f"{time},Hall,{5 + hour % 2}" for time, hour in hours]
    found = load(["time,meter,kWh", *rows], answer=("direction of Solar=drawn",))
    assert found.totals == {"electricity": 54 * 4 + 72 * 5.5, "fed_in": 18 * 3}


@pytest.mark.parametrize("others", [0, 1])
def test_a_meter_of_another_name_and_interval_is_never_dropped_unasked(load, others):
    loads = np.random.default_rng(0).normal(10, 0.1, 24 * 14).round(2)
    hours = np.datetime64("2024-06-01T00:00") + np.arange(len(loads)) * np.timedelta64(1, "h")
    daily = (loads.reshape(14, 24).sum(axis=1) * 1.02).round(2)
    rows = [f"Town Hall,{time},{kwh}" for time, kwh in zip(hours, loads, strict=True)]
    rows += [f"Library,{time},{kwh}" for time, kwh in zip(hours[::24], daily, strict=True)]
    rows += [f"Pool,{time},{3 + number % 5}" for number, time in enumerate(hours)] * others
    found = load(["meter,start,kWh", *rows], answer=("role of Library=meter",) * (not others))
    assert found.kwh("Library") == daily.tolist()
