import pandas as pd
import pytest

from benchmarks import retrofits
from core import store
from core.demo import meters
from core.demo.portfolio import faults, simulate_portfolio

PERIODS = "--before", "2024-07-01:2025-06-30", "--after", "2025-07-01:2025-12-31"


@pytest.fixture
def offices(home):
    """One was fixed, one grew, one did not change, and one has no readings afterwards."""
    portfolio = simulate_portfolio(4, seed=11, uses=["Office"])
    faults.retrofit(portfolio, 0, first_day=365, cut=0.25)
    faults.retrofit(portfolio, 1, first_day=365, cut=-0.3)
    faults.lose_readings(portfolio, 3, first_hour=24 * 365, hours=24 * 365)
    with store.edit("campus", "meters", "Simulated") as draft:
        meters.write(draft, portfolio)
    return list(portfolio.buildings["id"])


def test_each_building_gets_a_verdict_in_json_csv_and_words(wattloom, offices, tmp_path):
    rows = wattloom("compare", "campus", *PERIODS, "--json", "--out", tmp_path / "out.csv").json["buildings"]
    found = pd.DataFrame(rows).set_index("id").loc[offices]
    assert list(found["verdict"]) == ["avoided", "increased", "unclear", "refused"]
    assert list(found["avoided_share"][:3]) == pytest.approx([0.25, -0.3, 0], abs=0.02)
    assert rows[-1]["avoided_kwh"] is None
    assert list(pd.read_csv(tmp_path / "out.csv")["verdict"]) == [row["verdict"] for row in rows]
    assert "A real fall: 25% less" in wattloom("compare", "campus", *PERIODS, "--building", offices[0]).out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--before", "2024-07-01", "--after", "2025-07-01:2025-12-31"), "not a span"),
        (("--before", "2024-07-01:2025-08-01", "--after", "2025-07-01:2025-12-31"), "overlap"),
        (("--before", "2024-07-01:2025-02-30", "--after", "2025-07-01:2025-12-31"), "not a date"),
        ((*PERIODS, "--building", "Nowhere"), "Nowhere"),
        ((*PERIODS, "--fuel", "gas"), "gas"),
    ],
)
def test_bad_options_are_refused(wattloom, offices, options, message):
    refused = wattloom("compare", "campus", *options)
    assert (refused.code, message in refused.err) == (2, True)


def test_the_lockdown_is_not_erased(wattloom, estate):
    periods = "--before", "2019-03-01:2020-02-29", "--after", "2020-04-01:2020-06-30"
    for building, fell in (("b5", 0.28), ("b4", 0.47)):
        [row] = wattloom("compare", "estate", *periods, "--building", building, "--json").json["buildings"]
        assert (row["verdict"], row["avoided_share"]) == ("avoided", pytest.approx(fell, abs=0.03))


def test_published_and_planted_retrofits(home, shared_data):
    assert retrofits.nmecr(shared_data).avoided_kwh == pytest.approx(408_142, rel=0.15)
    shares = retrofits.opendsm(shared_data)
    assert list(shares.loc["electricity-cdd-hdd"]) == pytest.approx([0.1] * 4, abs=0.02)
    assert shares.sub(shares["least squares"], axis=0).abs().max(axis=None) < 0.025
