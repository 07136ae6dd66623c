from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from core import meters, store, tariffs
from core.buildings import own_records, settings
from core.buildings.comparisons import before_and_after
from core.buildings.detail import detail, weather_fit
from core.buildings.ranking import PART_COLUMNS, ranking
from core.buildings.schedule import Schedule
from core.buildings.settings import Correction, Status
from core.demo.portfolio import faults, simulate_portfolio
from core.errors import InputError
from core.tariffs.examples import day_and_night


def offices(size):
    portfolio = simulate_portfolio(size, seed=11, uses=["Office"])
    return portfolio, portfolio.buildings["id"]


def table(name="test"):
    return ranking(store.dataset(name)).table.set_index("id")


def test_planted_faults_are_found_within_a_fifth_and_clean_buildings_show_next_to_none(stored):
    portfolio, ids = offices(40)
    base = faults.raise_base_load(portfolio, 0, 0.3)
    running = [
        faults.run_at_weekends(portfolio, 1),
        faults.run_at_weekends(portfolio, 2, every=8),
        faults.leave_on_overnight(portfolio, 3, every=5),
    ]
    retrofit = faults.retrofit(portfolio, 4, first_day=365)
    dataset = stored(portfolio)
    found = table().loc[ids]
    assert found["base_load_excess_kwh"].iloc[0] == pytest.approx(base[-365:].sum(), rel=0.2)
    when_shut = found["out_of_hours_kwh"] + found["unusual_days_kwh"]
    assert list(when_shut[1:4]) == pytest.approx([added[-365:].sum() for added in running], rel=0.2)
    assert "Saturdays and Sundays" in found["evidence"].iloc[1]
    periods = (date(2024, 7, 1), date(2025, 6, 30)), (date(2025, 7, 1), date(2025, 12, 31))
    fixed, untouched = (before_and_after(dataset, ids[row], *periods).comparison for row in (4, 5))
    assert fixed.avoided_kwh == pytest.approx(-retrofit.sum(), rel=0.2)
    assert abs(untouched.avoided_share) < 0.02
    assert list(found["shown_kwh"][:4] > found["suggested_kwh"][:4]) == [False, False, True, True]
    assert list(found["shown_kwh"] + found["suggested_kwh"]) == pytest.approx(list(found["saving_kwh"]))
    assert table().index[0] == ids[3]
    assert found["saving_share"][5:].quantile(0.9) < 0.01
    assert (when_shut / found["annual_kwh"])[5:].max() < 0.005
    assert list(found[list(PART_COLUMNS)].sum(axis=1)) == pytest.approx(list(found["saving_kwh"]))


def test_one_building_is_compared_with_the_reference_figures(stored):
    portfolio, ids = offices(1)
    added = faults.run_at_weekends(portfolio, 0)
    dataset = stored(portfolio)
    [row] = table().itertuples()
    assert "“Office” in Building Data Genome 1" in row.peers
    assert row.saving_kwh == pytest.approx(added[-365:].sum(), rel=0.2)
    assert 0 < row.eui_percentile < 100
    assert weather_fit(dataset, ids[0]).signature_accuracy.cv_rmse < 0.5


def test_money_follows_the_hours_of_the_waste(stored):
    portfolio, _ = offices(1)
    faults.raise_base_load(portfolio, 0, 3)
    dataset = stored(portfolio)
    base_kw = detail(dataset, portfolio.buildings["id"][0]).building.year.base_kw
    tariffs.add("test", day_and_night("Two rates", 0.4, 0.1, 22, 6))
    tariffs.assign("test", "Two rates")
    tariffs.set_factor("test", "electricity", 0.5)
    settings.set_base_load_cut("test", 0.2)
    [row] = table().itertuples()
    assert row.saving_kwh == pytest.approx(0.2 * base_kw * 8760, rel=0.01)
    assert row.saving_money == pytest.approx(row.saving_kwh * (16 * 0.4 + 8 * 0.1) / 24, rel=0.01)
    assert row.saving_kg_co2 == pytest.approx(row.saving_kwh / 2)


def test_doubtful_data_does_not_lead_until_it_is_corrected_and_the_readings_stay(stored):
    portfolio, ids = offices(3)
    faults.raise_base_load(portfolio, 0, 0.8)
    faults.shift_clock(portfolio, 0, 8)
    faults.stick_meter(portfolio, 0, 300, 5)
    original = stored(portfolio)
    clock, stuck = sorted(detail(original, ids[0]).building.flags, key=lambda flag: flag.name)
    totals = ranking(original).totals()
    assert (table().index[-1], table()["counted"].tolist()) == (ids[0], [True, True, False])
    assert totals["saving_kwh"] < table()["saving_kwh"].iloc[-1]
    assert (totals["left_out_buildings"], totals["left_out_kwh"]) == (
        1,
        pytest.approx(table()["annual_kwh"].iloc[-1]),
    )

    settings.set_dismissed("test", ids[0], "clock_shifted", True)
    assert table().loc[ids[0], ["counted", "flags"]].tolist() == [True, ["stuck_meter"]]
    settings.set_dismissed("test", ids[0], "clock_shifted", False)

    settings.correct("test", ids[0], lambda now: replace(now, excluded=stuck.spans))
    settings.correct("test", ids[0], lambda now: replace(now, shift_hours=clock.shift_hours))
    assert table().loc[ids[0], ["counted", "flags"]].tolist() == [True, []]

    settings.correct("test", ids[0], lambda _: Correction())
    assert store.dataset("test") == original


def test_statuses_and_opening_hours_are_kept(stored):
    portfolio, ids = offices(3)
    faults.run_at_weekends(portfolio, 0)
    stored(portfolio)
    assert ranking(store.dataset("test")).by("saving_kwh").table["id"][0] == ids[0]
    settings.set_status("test", ids[0], Status("done", date(2025, 7, 1)))
    assert list(table().iloc[-1][["name", "status", "done_on"]]) == [ids[0], "done", "2025-07-01"]
    settings.set_status("test", ids[0], Status("done", date(2020, 1, 1)))
    assert table().loc[ids[0], "counted"]
    settings.set_status("test", ids[0], Status())
    settings.set_schedule("test", ids[0], Schedule(((6, 21),) * 7))
    assert table().loc[ids[0], "out_of_hours_kwh"] == 0
    closed = date(2025, 8, 4), date(2025, 8, 5)
    settings.set_closure("test", ids[0], closed, True)
    settings.set_schedule("test", ids[0], None)
    assert settings.closures(store.dataset("test")) == {ids[0]: (closed,)}
    assert table().loc[ids[0], "out_of_hours_kwh"] > 0


@pytest.mark.parametrize(
    "change",
    [
        lambda _: settings.set_base_load_cut("test", 1.5),
        lambda _: settings.set_base_load_cut("test", float("nan")),
        lambda _: settings.set_base_load_cut("absent", 0.2),
        lambda building: settings.set_status("test", building, Status("done", date(2151, 1, 1))),
        lambda building: settings.set_dismissed("test", building, "no such flag", True),
        lambda building: settings.set_not_routine("test", [building], (date.max, date.min), True),
        lambda _: settings.set_status("test", "absent", Status("planned")),
        lambda building: settings.set_status("test", building, Status("done")),
        lambda building: settings.set_schedule("test", building, Schedule(((8, 25),) * 7)),
        lambda building: settings.correct("test", building, lambda _: Correction(99)),
        lambda building: settings.correct("test", building, lambda _: Correction(0, ((date.max, date.min),))),
    ],
)
def test_bad_settings_are_refused_and_store_nothing(stored, change):
    portfolio = simulate_portfolio(1, days=3)
    before = stored(portfolio)
    with pytest.raises(InputError):
        change(portfolio.buildings["id"][0])
    assert store.datasets() == [before]


def test_daily_readings_and_a_few_days_are_ranked_without_inventing_a_base_load():
    days = 86400 * (19723 + np.arange(200))
    daily = store.Series(days, np.full(200, 86400), np.random.default_rng(0).normal(500, 9, 200))
    brief = store.Series(days[0] + 3600 * np.arange(72), np.full(72, 3600), np.arange(72.0))
    with store.edit("test", "meters", "Made by hand") as draft:
        draft.add_series("readings", {"daily": daily, "brief": brief})
    assert table()["base_load_kwh"].to_dict() == {"daily": 0, "brief": 0}
    assert table()["flags"].to_dict() == {"daily": [], "brief": ["short_history", "stopped"]}
    with pytest.raises(InputError, match="no outdoor temperature"):
        weather_fit(store.dataset("test"), "daily")


def test_buildings_are_ranked_on_one_year_and_one_that_stopped_is_not_counted(stored):
    portfolio, ids = offices(4)
    faults.leave_on_overnight(portfolio, 0, every=3)
    faults.lose_readings(portfolio, 0, first_hour=24 * 365, hours=24 * 365)
    faults.lose_readings(portfolio, 1, first_hour=24 * 540, hours=24 * 365)
    dataset = stored(portfolio)
    assert ranking(dataset).period == (date(2025, 1, 1), date(2025, 12, 31))
    assert table().iloc[-1][["name", "flags", "counted"]].tolist() == [ids[0], ["stopped"], False]
    assert detail(dataset, ids[1]).building.year.first_day == date(2025, 1, 1)
    earlier = ranking(dataset, date(2025, 6, 30))
    assert (earlier.period[0], earlier.actionable().table["id"][0]) == (date(2024, 7, 1), ids[0])


def test_peers_never_suggest_less_than_a_long_record_has_ever_drawn(stored):
    portfolio = simulate_portfolio(1, seed=11, days=3 * 365, uses=["Office"])
    faults.raise_base_load(portfolio, 0, 3)
    stored(portfolio)
    [row] = table().itertuples()
    assert row.base_load_excess_kwh > 0.5 * row.annual_kwh
    assert row.saving_kwh < 0.02 * row.annual_kwh


def test_only_the_building_that_changed_is_assessed_again(stored, monkeypatch):
    portfolio, ids = offices(3)
    ranking(stored(portfolio))
    appraise, assessed = own_records.appraise, []
    monkeypatch.setattr(own_records, "appraise", lambda *given: assessed.append(given) or appraise(*given))
    with store.edit("test", "meters", "Renamed") as draft:
        draft.put_frame("buildings", draft.dataset.frame("buildings").assign(name=["A", "B", "C"]))
    assert (sorted(table()["name"]), len(assessed)) == (["A", "B", "C"], 0)
    with store.edit("test", "meters", "Imported") as draft:
        hour = draft.dataset.series("readings", ids[1])[-100:-99]
        draft.add_series("readings", {ids[1]: replace(hour, value=1000 * hour.value)})
    assert (table().loc[ids[1], "flags"], len(assessed)) == (["spikes"], 1)


@pytest.mark.parametrize("fuel", ["electricity", "gas"])
def test_the_estate_is_judged_on_2022_and_little_of_it_is_left_out(estate, fuel):
    ranked = ranking(meters.within(estate, fuel))
    totals = ranked.totals()
    assert ranked.period == (date(2022, 1, 1), date(2022, 12, 31))
    assert totals["unjudged_kwh"] < 0.1 * totals["metered_kwh"]
    assert totals["alike_suggested_kwh"] == 0
    if fuel == "electricity":
        assert not ranked.row("b19")["counted"]
        assert "spikes" in ranked.row("b59")["flags"] and ranked.row("b59")["counted"]


def test_shifted_clocks_of_the_public_buildings(public):
    stations = meters.buildings(public)["weather"]
    shifted = set(stations.index[stations.str.fullmatch(r"weather(7|13)(\.csv)?")])
    flagged = {row.id for row in ranking(public).table.itertuples() if "clock_shifted" in row.flags}
    assert len(shifted) == 18
    assert len(flagged & shifted) >= 15
    assert len(flagged - shifted) <= 20


def test_the_shipped_reference_figures_are_what_the_script_computes(public):
    import json

    from core.buildings.peers import REFERENCE_FILE
    from scripts.reference_figures import reference_figures

    shipped = json.loads(REFERENCE_FILE.read_text(encoding="utf-8"))["uses"]
    for use, figures in reference_figures(public).items():
        for name, values in figures.items():
            np.testing.assert_allclose(shipped[use][name], values, rtol=0.02, atol=0.02)
