import json

import numpy as np
import pytest

from core import store
from core.errors import InputError
from core.gcc.levels import read_levels
from core.ingest.regions import IMPORTER, RegionsOptions
from core.regions import region_map

LONG = "time,region,load\n2024-01-01 00:00,North,1\n2024-01-01 00:00,South,3\n2024-01-01 12:00,North,2\n"
LONG += "2024-01-01 12:00,South,4\n"
EXPECTED = {"North 00:00": 1, "North 12:00": 2, "South 00:00": 3, "South 12:00": 4}


@pytest.fixture
def load(tmp_path):
    def run(files, encoding="utf-8", **options):
        for name, text in files.items():
            (tmp_path / name).write_text(text, encoding)
        return IMPORTER.run([tmp_path / name for name in files], "test", RegionsOptions(**options))

    return run


def first_day():
    levels = read_levels(store.dataset("test"), ())
    found = zip(levels.members.names, levels.values[0], levels.measured[0], strict=True)
    return {name: value for name, value, measured in found if measured}


def rte(region, nature, *values):
    header = "Périmètre\tNature\tDate\tHeures\tConsommation\tThermique\n"
    rows = (f"{region}\t{nature}\t2016-02-29\t00:{15 * i:02}\t{v}\t7\t\n" for i, v in enumerate(values))
    return header + "".join(rows) + "RTE ne pourra être tenu responsable de l'usage des données.\n"


@pytest.mark.parametrize(
    "files",
    [
        {"long.csv": LONG},
        {"unknown_headings.csv": LONG.replace("region,load", "feeder,amps")},
        {"spellings.csv": LONG.replace("12:00,North", "12:00,NORTH ")},
        {"wide.csv": "Date;Time;North;South\n2024-01-01;00:00;1,0;3\n2024-01-01;12:00;2,0;4\n"},
        {"indexed.csv": ",time,year,North,South\n0,2024-01-01 00:00,2024,1,3\n1,2024-01-01 12:00,2024,2,4\n"},
        {"ends.csv": "period end,North,South\n2024-01-01 12:00,1,3\n2024-01-02 00:00,2,4\n"},
        {
            "North.csv": "time,Load (MW)\n2024-01-01 00:00,1\n2024-01-01 12:00,2\n",
            "South.csv": "time,Load (MW)\n2024-01-01 12:00,4\n2024-01-01 00:00,3\n",
        },
    ],
    ids=lambda files: next(iter(files)),
)
def test_every_layout_gives_the_same_series(load, files):
    parsed, _ = load(files)
    assert (parsed.summary["regions"], parsed.summary["days"]) == (2, 1)
    assert first_day() == EXPECTED


def test_names_that_differ_in_more_than_spelling_stay_apart(load):
    parsed, _ = load({"a.csv": "date,Zone 1.1,Zone 11,A+,A-\n2024-01-01,5,6,7,8\n2024-01-02,6,7,8,9\n"})
    assert parsed.summary["regions"] == 4


def test_rte_files_are_ranked_across_imports_and_old_names_are_mapped(load):
    old_name = "Languedoc-Roussillon et Midi-Pyrénées"
    load({"a.xls": rte(old_name, "Données consolidées", "ND", "", 20, "")}, "cp1252")
    load({"b.xls": rte("Occitanie", "Données temps réel", 1, 2, 3, 4)}, "cp1252")
    assert first_day() == {"Occitanie 00:00": 1, "Occitanie 00:30": 20}


def test_stamps_in_utc_move_to_the_given_zone(load):
    load({"a.csv": "time,A\n2024-07-01T06:00Z,1\n2024-07-01T07:00Z,2\n"}, timezone="Europe/Paris")
    assert first_day() == {"A 08:00": 1, "A 09:00": 2}


def test_the_repeated_autumn_hour_is_averaged_and_reported(load):
    stamps = ("01:00+02:00", "02:00+02:00", "02:00+01:00", "03:00+01:00")
    _, report = load({"a.csv": "time,A\n" + "".join(f"2024-10-27T{s},{v}\n" for v, s in enumerate(stamps))})
    assert first_day() == {"A 01:00": 0, "A 02:00": 1.5, "A 03:00": 3}
    assert report.counts["Readings at a repeated time, averaged"] == 1


def geojson(name):
    triangle = {"type": "Polygon", "coordinates": [[[0, 0], [1, 0], [1, 1], [0, 0]]]}
    return json.dumps({"type": "Feature", "properties": {"label": name}, "geometry": triangle})


def test_a_map_can_be_attached_later(load):
    load({"a.csv": LONG})
    _, report = load({"map.geojson": geojson("NÖRTH")})
    (outline,) = region_map(store.dataset("test")).outlines
    assert outline.region == "North"
    assert np.nanmax(outline.points[:, 1]) == 1
    assert report.understood["Not on the map"] == "South"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.csv": "time,region,a,b\n2024-01-01 00:00,N,5,2\n"}, "--column b=value"),
        ({"a.csv": "time,code,x\n2024-01-01,7,5\n2024-01-01,8,6\n"}, "--column HEADING=region"),
        ({"a.csv": "date,A\n2024-01-01,5\n2024-01-08,6\n"}, "7 days apart"),
        ({"a.csv": "date,note\n2024-01-01,x\n2024-01-02,y\n"}, "No column holds numbers"),
        ({"a.csv": LONG, "map.geojson": geojson("East")}, "None of its features"),
        ({"map.geojson": geojson("East")}, "no readings"),
        ({"a.csv": "date,Zürich,ZURICH\n2024-01-01,5,7\n2024-01-02,6,8\n"}, "name the same region"),
    ],
)
def test_bad_input_is_explained_and_stores_nothing(load, files, message):
    with pytest.raises(InputError, match=message):
        load(files)
    assert not store.datasets()
