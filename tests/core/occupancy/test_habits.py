"""What is learned of a floor's days and sensors beyond their averages."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import lfilter

from core.demo.occupancy import Office
from core.floor import Floor
from core.floor.storage import silent_day
from core.occupancy import bill, levels, train
from core.occupancy.pattern import learn_pattern
from core.occupancy.presence import presence
from core.occupancy.use import rooms, use
from tests.core.occupancy import sites


def one_room(kind, lag=0):
    cost = {"light_cents_per_step": 1, "dark_cents_per_person_step": 4, "action_lag_steps": lag}
    sensors = [{"id": "s", "type": kind, "area": "a"}]
    return Floor(step_seconds=60, cost=cost, areas=[{"id": "a", "light": True}], sensors=sensors)


def cost(floor, model, day):
    return bill(floor, day, model.replay(day).lights(floor, day.price)).total


def test_a_weekend_is_not_lit_as_a_weekday(suite):
    office = Office(suite, people=8, seed=1)
    days = [office.day(f"2025-03-0{number}") for number in (1, 3, 4, 8)]
    for saturday in days[::3]:
        saturday.counts[:, :5] = saturday.readings[:] = 0
    model = train("filter", suite, days[:3])
    unheard = days[3].silenced(np.ones_like(days[3].readings, bool))
    lit = [
        model.replay(replace(unheard, name=name)).lights(suite, unheard.price)
        for name in ("2025-03-08", "2025-03-10")
    ]
    assert lit[0].mean() < 0.02
    assert lit[1].mean() > 0.5


def test_a_crowd_that_stays_on_some_evenings_raises_the_chance_with_the_count(suite):
    office = Office(suite, people=20, seed=1)
    week = [office.day(f"day{number}") for number in range(5)]
    days = [replace(day, counts=day.counts.copy()) for day in week[:4]]
    for day in days[:2]:
        day.counts[-15:, 3] = 6
    estimate = train("filter", suite, days).replay(week[4].silenced(np.ones_like(week[4].readings, bool)))
    assert estimate.people[-5, 3] > 1
    assert 3 < estimate.people[-5, 3] / estimate.occupied[-5, 3] <= 6


def test_the_way_out_stays_lit_as_the_floor_empties(suite):
    floor = suite.changed(areas=[*suite.areas[:4], {"id": "hall", "light": True}, suite.areas[5]])
    day = Office(floor, people=8, seed=1).day("d")
    emptied = np.flatnonzero(day.counts[:, :5].sum(axis=1) > 2)[-1]
    lights = train("filter", floor, [day]).replay(day).lights(floor, day.price * 0 + 1)
    assert lights[emptied : emptied + 15, 4].all()
    assert not lights[:10, 4].any()


@pytest.mark.parametrize("days", [1, 4])
def test_hours_of_a_room_s_own_are_learned_only_if_they_are_real(days):
    floor = Floor(step_seconds=60, areas=[{"id": f"r{n}", "light": True} for n in range(20)])
    rng, morning = np.random.default_rng(0), np.arange(60)[:, None] < 30
    found = {}
    for real in (False, True):
        appeal = np.where(morning == (np.arange(20) < 10), 4.0, 1.0) if real else np.ones((60, 20))
        made = [silent_day(floor, "d", np.arange(600) * 60) for _ in range(days)]
        for day in made:
            day.counts[:] = rng.multinomial(15, appeal / appeal.sum(axis=1, keepdims=True)).repeat(10, axis=0)
        found[real] = learn_pattern(floor, made, np.zeros(1440, bool))[:600]
    assert np.abs(found[False] - 1).mean() < 0.05
    assert 1.2 < found[True][100, :10].mean() < 1.7  # truly 1.6


def test_co2_gives_an_arrival_away_by_its_rise_and_step_by_step_too(monkeypatch):
    floor, rng = one_room("co2"), np.random.default_rng(0)
    first, second = days = [silent_day(floor, name, np.arange(900) * 60) for name in "ab"]
    for day in days:
        day.counts[:, 0] = (rng.random(30) < 0.4).repeat(30) * 2
        day.readings[:, 0] = 420 + lfilter([6], [1, -0.98], day.counts[:, 0]) + rng.normal(0, 3, 900)
    model = train("filter", floor, [first])
    monkeypatch.setattr(levels, "FEWEST_STEPS", 10**6)  # the level alone
    assert cost(floor, model, second) < 0.8 * cost(floor, train("filter", floor, [first]), second)
    track = model.start()
    pieces = [track(second.without_counts()[t : t + 7]).people for t in range(0, 70, 7)]
    np.testing.assert_allclose(np.vstack(pieces), model.replay(second).people[:70], atol=1e-9)


def test_only_a_sensor_that_holds_its_signal_is_taken_to():
    floor, rng = one_room("motion"), np.random.default_rng(0)
    day = silent_day(floor, "d", np.arange(1200) * 60)
    day.counts[:, 0] = (rng.random(40) < 0.5).repeat(30)
    fired = rng.random(1200) < np.where(day.counts[:, 0], 0.4, 0.05)
    for hold in (1, 3):
        day.readings[:, 0] = lfilter(np.ones(hold), 1, fired) > 0
        assert (train("filter", floor, [day]).responses[0].holds is not None) == (hold > 1)


def test_a_short_pause_is_presence_unless_the_sensor_raises_false_alarms():
    floor = one_room("motion")
    day = silent_day(floor, "d", np.arange(1440) * 60)
    day.readings[:] = 0
    day.readings[[600, 605, 640], 0] = 1
    assert np.flatnonzero(presence(floor, day)).tolist() == [*range(600, 606), 640]
    day.readings[::30] = 1
    assert np.isnan(presence(floor, day)).all()


def test_from_motion_alone_people_who_sit_still_keep_their_light():
    counts = sites.head_counts(days=4)
    floor = Floor(
        step_seconds=60,
        areas=[{"id": room, "light": True} for room in sites.ROOMS],
        sensors=[{"id": f"pir {room}", "type": "motion", "area": room} for room in sites.ROOMS],
    )
    days = [silent_day(floor, f"2025-03-0{number}", np.arange(1440) * 60) for number in (3, 4, 5, 6)]
    for day in days:
        day.readings[:] = sites.motion(counts).loc[day.name]
    true = replace(days[3], counts=counts.loc[days[3].name].to_numpy(np.float32))
    learned, timeout = (cost(floor, train(name, floor, days[:3]), true) for name in ("filter", "timeout"))
    assert learned < timeout


def test_hardly_used_rooms_and_idle_hours_and_rooms_of_which_nothing_is_known():
    floor = Floor(
        step_seconds=900, areas=[{"id": room, "light": True} for room in ("busy", "am", "rare", "blind")]
    )
    day = silent_day(floor, "2025-03-03", np.arange(96) * 900)
    day.counts[:, :3] = 0
    day.counts[32:72, 0] = day.counts[32:48, 1] = day.counts[40:42, 2] = 1
    found = use(sites.stored(floor, [day]))[False]
    table = rooms(floor, found).set_index("id")
    assert found.working_hours == (8 * 3600, 18 * 3600)
    np.testing.assert_allclose(table["share"], [0.05, 0.4, 1, np.nan])
    assert table.index[table["hardly_used"]].tolist() == ["rare"]
    assert (table.loc["am", ["idle_from", "idle_to"]] / 3600).tolist() == [12, 18]
