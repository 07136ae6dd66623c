import json

import openpyxl
import pandas as pd
import pytest

from tests.core.usage.site import hourly, stored

HOSTILE = '=HYPERLINK("x")<b>'


@pytest.fixture
def site():
    return stored(
        {"hall": {"site": "North"}, HOSTILE: {"site": "South"}},
        hall=(hourly("2022-01-01", 730, 2), {}),
        boiler=(hourly("2022-01-01", 730, 5), {"building": "hall", "fuel": "gas"}),
        **{HOSTILE: (hourly("2022-01-01", 730, 1), {})},
    )


def test_usage_and_bill_agree_once_a_tariff_is_assigned(site, wattloom):
    assert (
        wattloom(
            "tariff", "add", "site", "--name", "Flat", "--rate", 0.2, "--standing", 1, "--currency", "GBP"
        ).code
        == 0
    )
    assert wattloom("tariff", "assign", "site", "Flat", "--group", "north", "--json").json["meters"] == [
        "hall"
    ]
    days = "--from", "2023-01-22", "--to", "2023-02-10", "--json"
    found = wattloom("usage", "site", "--group", "North", "--fuel", "electricity", *days).json
    assert [(row["building"], row["period"], row["metered"]) for row in found["rows"]] == [
        ("hall", "2023-01", 480),
        ("hall", "2023-02", 480),
    ]
    months = wattloom("bill", "site", "--building", "hall", "--tariff", "Flat", *days).json["months"]
    assert [month["total"] for month in months] == pytest.approx([106, 106])
    assert [row["cost"] for row in found["rows"]] == pytest.approx([106, 106])
    assert "£0.20 a kWh; £1.00 a day" in wattloom("tariff", "list", "site").out
    assert wattloom("tariff", "remove", "site", "Flat").code == 0
    assert wattloom("tariff", "list", "site", "--json").json["tariffs"] == []


def test_a_listed_tariff_can_be_added_again(site, wattloom, tmp_path):
    stated = {
        "name": "Blocks",
        "energy": [{"rate": 0.1, "tiers": [{"up_to": 9.0, "rate": 0.3}]}],
        "tax": 0.05,
    }
    (tmp_path / "tariff.json").write_text(json.dumps(stated), encoding="utf-8-sig")
    wattloom("tariff", "add", "site", tmp_path / "tariff.json")
    assert wattloom("tariff", "list", "site", "--json").json["tariffs"] == [stated]


@pytest.mark.parametrize(
    "command",
    [
        ["usage"],
        ["usage", "--by", "year"],
        ["forecast"],
        ["peaks"],
        ["bills"],
        ["target list"],
        ["tariff compare"],
        ["tariff settings", "--year-starts", 4],
    ],
)
def test_each_command_answers_in_words_and_in_json(site, wattloom, command):
    wattloom("target", "set", "site", "--year", 2024, "--cut", 5, "--fuel", "gas")
    words = [*command[0].split(), "site", *command[1:]]
    text = wattloom(*words)
    assert (text.code, "nan" in text.out.lower()) == (0, False)
    assert wattloom(*words, "--json").json


def test_the_workbook_holds_the_same_rows_and_keeps_names_as_text(site, wattloom, tmp_path):
    rows = wattloom(
        "usage", "site", "--from", "2023-01-01", "--out", tmp_path / "finance.xlsx", "--json"
    ).json["rows"]
    book = openpyxl.load_workbook(tmp_path / "finance.xlsx")
    assert book.sheetnames == ["About", "Totals", "By month", "Change in cost", "Forecast", "Peaks"]
    assert (book["By month"]["A2"].value, book["By month"]["A2"].data_type) == (HOSTILE, "s")
    sheet = pd.read_excel(tmp_path / "finance.xlsx", "By month", engine="calamine")
    assert sheet["Cost (€)"].tolist() == pytest.approx([row["cost"] for row in rows])
    assert any("example prices" in str(cell.value) for cell in book["About"]["B"])


def test_the_monthly_report_covers_its_group_alone(site, wattloom, tmp_path):
    assert (
        wattloom(
            "report", "site", "--month", "2023-06", "--group", "north", "--out", tmp_path / "june.html"
        ).code
        == 0
    )
    text = (tmp_path / "june.html").read_text(encoding="utf-8")
    assert "Period: June 2023 · " in text or " · Period: June 2023" in text
    assert "In June 2023, 1 building in North used 1,440 kWh of electricity" in text
    assert "HYPERLINK" not in text


@pytest.mark.slow
def test_the_command_gives_all_reference_bills(wattloom, shared_data):
    folder = shared_data / "tariffs"
    assert (
        wattloom(
            "import",
            "meters",
            folder / "loads_2018.csv",
            "--timezone",
            "UTC",
            "--unit",
            "kWh",
            "--name",
            "loads",
        ).code
        == 0
    )
    for (name, building), wanted in pd.read_csv(folder / "pysam_bills.csv").groupby(["tariff", "building"]):
        found = wattloom(
            "bill", "loads", "--building", building, "--tariff", folder / f"urdb/{name}.json", "--json"
        ).json
        assert [month["total"] for month in found["months"]] == pytest.approx(
            wanted["total"].tolist(), abs=0.005
        )


def test_a_year_at_the_estates_hourly_prices_equals_pandas(wattloom, shared_data, tmp_path):
    path = shared_data / "estate/agile_price.csv.gz"
    prices = pd.read_csv(path, index_col=0, parse_dates=True)["gbp_per_kwh"].tz_localize("UTC")["2019":"2019"]
    kwh = 1 + prices.index.hour.to_numpy()
    stored(hall=(hourly("2019-01-01", 365, kwh), {"timezone": "Europe/London"}))
    months = wattloom("bill", "site", "--building", "hall", "--tariff", path, "--json").json["months"]
    wanted = (prices * kwh).groupby(prices.index.tz_convert("Europe/London").month).sum()
    assert [month["energy"] for month in months] == pytest.approx(wanted.tolist())
