"""One table, saved as people save it, always reads the same."""

import gzip
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from core.errors import InputError
from core.ingest import delimited, limits
from core.ingest.files import gather
from core.ingest.numbers import read_numbers
from core.ingest.options import Options, Question
from core.ingest.reading import read_tables
from core.ingest.report import Report
from core.ingest.stamps import read_stamps

TIMES = pd.date_range("2024-03-12 10:00", periods=6, freq="7h")
VALUES = [0.35, 1234.5, -2.25, 17.0, 0.125, 3.5]
FRAME = pd.DataFrame({"Zeit": TIMES, "Zähler": "007", "Wert": VALUES})


def read(path, report=None, **options):
    def contents(table):
        stamps = read_stamps(table)
        values = read_numbers(table, table.column("wert"))
        ids = table.column("zahler").text()
        return pd.DataFrame({"Zeit": stamps.wall, "Zähler": ids, "Wert": values})[table.usable]

    found = pd.concat(read_tables(gather([path]), Options(**options), report or Report(), contents))
    return found.assign(Zeit=pd.to_datetime(found["Zeit"], unit="s")).to_dict("list")


def saved(tmp_path, text, encoding="utf-8"):
    (tmp_path / "table.csv").write_bytes(text.encode(encoding))
    return tmp_path / "table.csv"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("sep", "decimal"), [(",", "."), (",", ","), (";", ","), (";", "."), ("\t", ","), ("|", ".")]
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_dialects_and_encodings(tmp_path, encoding, sep, decimal, ending):
    text = FRAME.to_csv(index=False, sep=sep, decimal=decimal, lineterminator=ending)
    assert read(saved(tmp_path, text, encoding)) == FRAME.to_dict("list")


@pytest.mark.parametrize(
    "form",
    [
        *("%d/%m/%Y %H:%M", "%m/%d/%y %I:%M:%S %p", "%d.%m.%Y %H.%M", "%d-%b-%Y %Hh%M", "%Y/%m/%d %H:%M"),
        *("%B %d, %Y %I %p", "%a, %d %b %Y %H:%M:%S", "%Y-%m-%dT%H:%M:%S.000", "%Y%m%d%H%M", "%Y%m%d %H:%M"),
        "%d März %Y %H:%M Uhr",
    ],
)
def test_date_spellings(tmp_path, form):
    assert read(saved(tmp_path, FRAME.to_csv(index=False, date_format=form))) == FRAME.to_dict("list")


@pytest.mark.parametrize(
    "change",
    [
        lambda lines: ["Verbrauch 2024", "Kunde,4711", "Erstellt,2024-04-01", "", *lines],
        lambda lines: ["sep=,", *lines, "", "Alle Angaben ohne Gewähr"],
        lambda lines: [lines[0], ",,kWh", *lines[1:]],
        lambda lines: [part for line in lines for part in (line, ",,", "")],
        lambda lines: [*lines[:3], "# restarted", *lines[3:5], lines[0], *lines[5:]],
        lambda lines: [lines[0], *(f"{line}," for line in lines[1:])],
        lambda lines: [f"{lines[0]},Note", f'{lines[1]},"two\nlines"', *lines[2:]],
        lambda lines: [", ".join(f'"{cell}"' for cell in line.split(",")) for line in lines],
    ],
    ids=[
        "titles",
        "remarks",
        "units",
        "empty rows",
        "header again",
        "trailing comma",
        "line break",
        "padded",
    ],
)
def test_clutter_is_passed_over_without_a_complaint(tmp_path, change):
    text = "\n".join(change(FRAME.to_csv(index=False).splitlines()))
    path, report = saved(tmp_path, text), Report()
    assert read(path, report) == FRAME.to_dict("list")
    assert not report.rows


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.234,5", "12"], [1234.5, 12]),
        (["1 234,5", "−0,5"], [1234.5, -0.5]),
        (["1,234.5", "(2.5)"], [1234.5, -2.5]),
        (["1'234.5", "2.5-"], [1234.5, -2.5]),
        (["1.234.567", "1.234"], [1234567, 1234]),
        (["1,5E+03", "n/a"], [1500, np.nan]),
        ([".5 kWh", "2kWh"], [0.5, 2]),
        (["１２．５", "－３"], [12.5, -3]),
        (["１，２３４．５", "7"], [1234.5, 7]),
        (["１，２５０", "２，０００"], [1.25, 2]),
        (["１２，５\u3000ｋＷｈ", "４ m²"], [12.5, 4]),
    ],
)
def test_number_spellings(tmp_path, cells, values):
    text = FRAME[:2].assign(Wert=cells).to_csv(index=False, sep=";")
    assert read(saved(tmp_path, text))["Wert"] == pytest.approx(values, nan_ok=True)


@pytest.mark.parametrize("cell", ["10²", "１０²", "½", "１½", "①", "m²"])
def test_powers_and_fractions_are_set_aside_beside_full_width_digits(tmp_path, cell):
    text, report = FRAME[:3].assign(Wert=["１．５", "２", cell]).to_csv(index=False), Report()
    assert read(saved(tmp_path, text), report)["Wert"] == pytest.approx([1.5, 2, np.nan], nan_ok=True)
    assert [row.line for row in report.rows] == [4]


@pytest.mark.parametrize("last", ["3.5", '"3.5 kWh"'])
def test_a_long_file_is_converted_as_it_is_parsed_or_else_read_as_text(tmp_path, monkeypatch, last):
    monkeypatch.setattr(delimited, "TYPED_BYTES", 0)
    monkeypatch.setattr(delimited, "HEAD_ROWS", 4)
    text = FRAME.to_csv(index=False).replace("3.5\n", f"{last}\n,,\n")
    assert read(saved(tmp_path, text)) == FRAME.to_dict("list")


def test_ambiguous_dates_and_numbers_follow_the_answer(tmp_path):
    path = saved(tmp_path, "Zeit;Zähler;Wert\n01/02/2024 10:00;1;1,234\n01/02/2024 11:00;1;987")
    with pytest.raises(Question, match="01/02/2024"):
        read(path)
    with pytest.raises(Question, match="1,234"):
        read(path, dates="day-first")
    found = read(path, dates="month-first", decimal="point")
    assert (found["Zeit"][0].month, found["Wert"]) == (1, [1234, 987])


def test_workbooks_parquet_and_archives(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.DataFrame({"About": ["Exported for you", "by us"]}).to_excel(book, sheet_name="Notes", index=False)
        FRAME.to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
    FRAME.set_index("Zeit").to_parquet(tmp_path / "a.parquet")
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(FRAME.to_csv(index=False).encode()))
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("../../outside.csv", FRAME[:3].to_csv(index=False))
        archive.writestr("b/second.csv", FRAME[3:].to_csv(index=False))
        archive.writestr("__MACOSX/._second.csv", b"\0")
    before = set(tmp_path.parent.parent.glob("*.csv"))
    for name in ("a.xlsx", "a.parquet", "a.csv.gz", "a.zip"):
        assert read(tmp_path / name) == FRAME.to_dict("list"), name
    assert set(tmp_path.parent.parent.glob("*.csv")) == before


def test_files_parsed_together_keep_their_own_names_and_lines(tmp_path):
    lines = FRAME.to_csv(index=False).splitlines()
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.csv").write_text("\n".join(lines), encoding="utf-8")
    (tmp_path / "in" / "b.csv").write_text(
        "\n".join([*lines[:2], "", "soon,007,1", *lines[2:]]), encoding="utf-8"
    )
    (tmp_path / "in" / "c.csv").write_text("This folder holds readings.\nAsk us.", encoding="utf-8")
    assert len(read(tmp_path / "in", report := Report())["Wert"]) == 12
    assert sorted(row.place for row in report.rows) == ["b.csv, line 4", "c.csv"]


@pytest.mark.parametrize(
    ("limit", "value", "name"),
    [
        ("FILES", 1, "a.zip"),
        ("UNPACKED_BYTES", 300, "a.zip"),
        ("FILE_BYTES", 150, "a.csv.gz"),
        ("COLUMNS", 2, "a.zip"),
        ("CELLS", 10, "a.parquet"),
    ],
)
def test_past_a_limit_is_refused(tmp_path, monkeypatch, limit, value, name):
    text = FRAME.to_csv(index=False)
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.csv", text)
        archive.writestr("b.csv", text)
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(text.encode()))
    FRAME.to_parquet(tmp_path / "a.parquet")
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match="the limit of"):
        read(tmp_path / name)


def test_a_stray_cell_at_the_far_corner_of_a_sheet_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "Zeit", "x"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="stray cell"):
        read(tmp_path / "a.xlsx")


@pytest.mark.parametrize("name", ["a.zip", "a.csv.gz", "a.xlsx", "a.parquet"])
def test_a_damaged_file_says_so(tmp_path, name):
    starts = {"a.csv.gz": b"\x1f\x8b\x08", "a.parquet": b"PAR1"}
    (tmp_path / name).write_bytes(starts.get(name, b"PK\x03\x04") + bytes(range(200)))
    with pytest.raises(InputError, match=f"{name}: It cannot be opened"):
        read(tmp_path / name)
