"""Layouts in the style of other utilities and loggers, each filled with the same two days of our own."""

import numpy as np
import pandas as pd
import pytest

from core import store
from core.errors import InputError

STARTS = pd.date_range("2024-01-15", periods=96, freq="30min")
KWH = np.random.default_rng(1).integers(1, 900, len(STARTS)) / 1000

# A header, and the rows of each interval: s and e are its start and end, k its kWh, w its watts, kw its
# kilowatts, r a register at its end, and x a number that is no consumption.
LAYOUTS = {
    "Octopus": (
        "Consumption (kwh), Estimated Cost Inc. Tax (p), Standing Charge Inc. Tax (p), Start, End",
        "{k}, {x}, 1.1, {s:%Y-%m-%dT%H:%M:%S}+00:00, {e:%Y-%m-%dT%H:%M:%S}+00:00",
    ),
    "ESB": (
        "MPRN,Meter Serial Number,Read Value,Read Type,Read Date and End Time",
        "10001,0002,{kw},Active Import Interval (kW),{e:%d-%m-%Y %H:%M}\n"
        "10001,0002,{x},Active Export Interval (kW),{e:%d-%m-%Y %H:%M}",
    ),
    "Opower": (
        "TYPE,DATE,START TIME,END TIME,USAGE,UNITS,COST,NOTES",
        "Electric usage,{s:%Y-%m-%d},{s:%H:%M},{e:%H:%M},{k},kWh,${x},",
    ),
    "SDG&E": (
        "Name,A\nMeter Number,05\nReading Start,1/15/2024 00:00\nTotal Usage,40\nUOM,kWh\n"
        "Meter Number,Date,Start Time,Duration,Consumption,Generation,Net",
        '"05","{s:%m/%d/%Y}","{s:%I:%M %p}","30","{k}","{x}","-{x}"',
    ),
    "BC Hydro": (
        "Account Holder,Account Number,Interval Start Date/Time,Net Consumption (kWh),Demand (kW)",
        "A B,'0001,{s:%Y-%m-%d %H:%M},{k},N/A",
    ),
    "AGL": (
        "AccountNumber,NMI,DeviceNumber,RegisterCode,RateTypeDescription,StartDate,EndDate,"
        "ProfileReadValue (kWh),RegisterReadValue,QualityFlag",
        "7,41,9,9#E1,Generalusage,{s:%d/%m/%Y %I:%M:%S %p},{e:%d/%m/%Y %I:%M:%S %p},{k},0,A\n"
        "7,41,9,9#B1,Solar,{s:%d/%m/%Y %I:%M:%S %p},{e:%d/%m/%Y %I:%M:%S %p},{x},0,A",
    ),
    "Enedis, by row": (
        "Identifiant PRM;Date de début;Date de fin;Grandeur physique;Unité;Horodate;Valeur;Pas",
        "0123;2024-01-15 00:00:00;2024-01-17 00:00:00;PA;W;{e};{w};PT30M",
    ),
    "Fluvius, French": (
        "Du (date);De (heure);Au (date);À (heure);Code EAN;Compteur;Registre;Volume;Unité",
        "{s:%d-%m-%Y;%H:%M:%S};{e:%d-%m-%Y;%H:%M:%S};541;1SAG;Prélèvement jour;{k};kWh\n"
        "{s:%d-%m-%Y;%H:%M:%S};{e:%d-%m-%Y;%H:%M:%S};541;1SAG;Injection jour;{x};kWh",
    ),
    "Netz NÖ": ("Messzeitpunkt;Gemessener Verbrauch (kWh);Ersatzwert;", "{e:%d.%m.%Y %H:%M};{k};;"),
    "Wiener Netze": (
        "Datum;Zeit von;Zeit bis;AT0010000 - Verbrauch [kWh];;",
        "{s:%d.%m.%Y;%H:%M:%S};{e:%H:%M:%S};{k};;",
    ),
    "Lastgang": (
        "Datum;Uhrzeit;Wirkleistung;Status;Blindleistung\n;;kW;;kvar",
        "{e:%d.%m.%Y;%H:%M};{kw};W;{x}",
    ),
    "OBIS": ("Zeitstempel;OBIS;Wert;Einheit", "{s};1-1:1.29.0;{k};kWh\n{s};1-1:2.29.0;{x};kWh"),
    "Datadis": (
        "cups;fecha;hora;consumo_kWh;metodoObtencion;energiaVertida_kWh;energiaGenerada_kWh",
        "ES01;{e:%Y/%m/%d;%H:%M};{k};Real;{x};{x}",
    ),
    "i-DE": ("CUPS;FECHA-HORA;INV / VER;CONSUMO Wh;GENERACION Wh;", "ES01;{e:%Y/%m/%d %H:%M};0;{wh};{x};"),
    "Eloverblik": ("Målepunkt id;Fra dato;Til dato;Mængde;Måleenhed", "5713;{s};{e};{k};KWH"),
    "Glow": ("epochTimestamp,kWh,dateTime", "{epoch},{k},{s:%Y-%m-%dT%H:%M}"),
    "Elexon": (
        "MPAN,Date,Settlement Period,Active Import (kWh),Active Export (kWh),RI (kVArh)",
        "19,{s:%d/%m/%Y},{n},{k},{x},{x}",
    ),
    "Shelly": (
        "Date/time UTC,Active energy Wh,Returned energy Wh,Min V,Max V",
        "{s:%Y-%m-%d %H:%M},{wh},{x},228.1,{x}",
    ),
    "Phases": ("time,Power L1 (W),Power L2 (W),Power L3 (W),Total power (W)", "{s},{w},0,0,{w}"),
    "Calendar": ("Year,Month,Day,Hour,Minute,kWh", "{s.year},{s.month},{s.day},{s.hour},{s.minute},{k}"),
    "Range": ("Periode;Verbruik (kWh);Teruglevering (kWh)", "{s:%d-%m-%Y %H:%M} - {e:%H:%M};{k};{x}"),
    "Indexed": (",timestamp,building_id,meter_reading_kwh,air_temperature", "{i},{s},12,{k},{x}"),
    "Times without a colon": ("Date,Time,kWh", "{s:%Y%m%d},{s:%H%M},{k}"),
    "Numbered times": ("Date,Time,kWh", "{s:%Y-%m-%d},{n},{k}"),
    "Italian": (
        "POD;Data;Ora;Energia prelevata (kWh);Energia immessa (kWh)",
        "I1;{s:%d/%m/%Y};{s:%H.%M};{k};{x}",
    ),
    "Swedish": ("Tidpunkt;Förbrukning (kWh);Produktion (kWh)", "{s};{k};{x}"),
    "Finnish": ("Tunnus;Tuote;Yksikkötyyppi;Alkuaika;Määrä", "643007;8716867000030;kWh;{s};{k}"),
    "Solar": ("Date/Time,Energy Produced (Wh),Energy Consumed (Wh)", "{s},{x},{wh}"),
    "JavaScript": ("time,kWh", "{s:%a %b %d %Y %H:%M:%S} GMT+0000 (Greenwich Mean Time),{k}"),
    "R": ('"date","kWh"', '"{line}","{s}",{k}'),
    "HomeWizard": (
        "time,Import T1 kWh,Import T2 kWh,Export T1 kWh,Export T2 kWh,L1 max W\n"
        "2024-01-15 00:00,9000,700,50,60,1",
        "{e:%Y-%m-%d %H:%M},{r},700,50,60,{w}",
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_gives_the_consumption_and_nothing_else(load, layout):
    header, row = LAYOUTS[layout]
    lines = [header]
    for i, (start, kwh, total) in enumerate(zip(STARTS, KWH, KWH.cumsum(), strict=True)):
        times = {
            "s": start,
            "e": start + STARTS.freq,
            "epoch": int(start.timestamp()),
            "i": i,
            "line": i + 1,
            "n": i % 48 + 1,
        }
        values = {"k": kwh, "wh": round(kwh * 1000), "kw": kwh * 2, "w": round(kwh * 2000), "x": i % 7 + 0.5}
        lines.append(row.format(**times, **values, r=round(9000 + total, 3)))
    got = load(lines)
    assert got.kwh() == KWH.tolist()
    assert got.series().start.tolist() == STARTS.as_unit("s").asi8.tolist()
    assert got.report.set_aside == 0


def rows(values):
    return [f"{start},{value}" for start, value in zip(STARTS, values, strict=False)]


@pytest.mark.parametrize(("factor", "meters"), [(1, ["usage"]), (2, ["north/usage", "south/usage"])])
def test_files_of_one_name_are_one_meter_unless_they_disagree(wattloom, write, factor, meters):
    north = write(["time,kWh", *rows(KWH)], "north/usage.csv")
    south = write(["time,kWh", *rows(KWH * factor)], "south/usage.csv")
    found = wattloom("import", "meters", north, south, north, "--name", "m", "--timezone", "UTC", "--json")
    assert store.dataset("m").series_names("readings") == meters
    assert found.json["total_kwh"] == pytest.approx(KWH.sum() * (1 if factor == 1 else 3))


def test_a_series_may_share_its_name_with_a_time_column(wattloom, write, load):
    values = [f"{kwh},{50_000 + round(kwh * 9000)},{round(kwh * 900)}" for kwh in KWH]
    assert load(["time,HR,TO,AB", *rows(values)], unit="kWh").meters == ["AB", "HR", "TO"]
    countries = write(["time,HR,DE,AU", *rows(values)])
    assert wattloom("import", "regions", countries, "--name", "r", "--json").json["regions"] == 3


def test_values_that_swing_are_refused_as_a_register(load):
    with pytest.raises(InputError, match="no running total"):
        load(["time,kWh", *rows(KWH)], register=True)


def test_a_meter_with_one_reading_is_set_aside_and_the_rest_are_kept(load):
    got = load(["time,kWh,meter", *rows(f"{kwh},Hall" for kwh in KWH), *rows(["5,Shed"])])
    assert (got.meters, got.lines) == (["Hall"], [len(KWH) + 2])


def test_an_accent_names_the_same_building_however_it_is_encoded(load, write):
    buildings = write(["id,timezone", "E\u0301cole,Asia/Tokyo"], "buildings.csv")
    for readings in (
        write(["time,kWh", *rows(KWH)], "E\u0301cole.csv"),
        write(["time,E\u0301cole (kWh)", *rows(KWH)], "wide.csv"),
    ):
        got = load(readings, buildings=buildings)
        assert (got.meters, got.summary["first_start"][-6:]) == (["École"], "+09:00")
