from dataclasses import replace

import numpy as np
import pytest

from core.errors import InputError
from core.floor import Floor
from core.floor.storage import silent_day
from core.occupancy import MODELS, Estimate, bill, train, with_outages


def cost(floor, model, days):
    return np.mean([bill(floor, d, model.replay(d).lights(floor, d.price)).total for d in days])


def one_room(lag=0, **settings):
    rule = {"light_cents_per_step": 1, "dark_cents_per_person_step": 4, "action_lag_steps": lag}
    sensors = [{"id": "m", "type": "motion", "area": "a"}]
    return Floor(
        **{"step_seconds": 60, "cost": rule, "areas": [{"id": "a", "light": True}], "sensors": sensors}
        | settings
    )


@pytest.mark.parametrize(("lag", "electricity", "discomfort"), [(0, 2, 4 * (1 + 3)), (1, 2, 4 * (1 + 2 + 5))])
def test_a_bill_worked_by_hand(lag, electricity, discomfort):
    floor = one_room(lag)
    day = silent_day(floor, "d", np.arange(4) * 60)
    day.counts[:, 0], day.price[:] = [1, 2, 3, 5], [1, 2, 7, 9]
    charged = bill(floor, day, np.array([[False], [True], [False], [True]]))
    assert (charged.electricity.sum(), charged.discomfort.sum()) == (electricity, discomfort)


def test_a_light_goes_on_when_darkness_costs_more_than_it():
    estimate, price = Estimate(np.ones((3, 1)), np.full((3, 1), 0.3)), np.array([1.0, 1.3, 2.5])
    assert estimate.lights(one_room(), price).ravel().tolist() == [True, False, False]
    assert estimate.lights(one_room(), price, comfort=2).ravel().tolist() == [True, True, False]


def test_the_timeout_waits_five_minutes_and_leaves_rooms_without_a_sensor_on():
    floor = one_room(areas=[{"id": "a", "light": True}, {"id": "b", "light": True}])
    day = silent_day(floor, "d", np.arange(9) * 60)
    day.readings[:3, 0] = [0, 1, 0]
    lights = train("timeout", floor, [day]).replay(day).lights(floor, day.price)
    assert lights.T.astype(int).tolist() == [[0, 1, 1, 1, 1, 1, 0, 0, 0], [1] * 9]


def test_outages_silence_one_sensor_a_step_and_add_none_to_a_step_that_has_one(suite, week):
    floor = suite.model_copy(update={"cost": suite.cost.model_copy(update={"sensors_blanked_per_step": 1})})
    once = with_outages(floor, week[0])
    assert (np.isnan(once.readings).sum(axis=1) == 1).all()
    assert np.isnan(once.readings).mean(axis=0) == pytest.approx(0.25, abs=0.06)
    np.testing.assert_array_equal(with_outages(floor, once, seed=5).readings, once.readings)


@pytest.mark.parametrize("name", MODELS)
def test_step_by_step_equals_the_whole_day_so_nothing_looks_ahead(name, suite, week, fitted):
    day = week[4][60:160]
    day = day.silenced(np.random.default_rng(0).random(day.readings.shape) < 0.2)
    model = train(name, suite, [day] if name == "oracle" else week[:3], counter=lambda: fitted)
    whole, track = model.replay(day), model.start()
    steps = [track(day.without_counts()[t : t + 1]) for t in range(len(day))]
    np.testing.assert_allclose(np.vstack([step.occupied for step in steps]), whole.occupied, atol=1e-9)
    lights = [step.lights(suite, day.price[t : t + 1]) for t, step in enumerate(steps)]
    np.testing.assert_array_equal(np.vstack(lights), whole.lights(suite, day.price))


def test_a_sensor_wired_backwards_is_learned(suite, week, fitted):
    flipped = [replace(day, readings=np.abs(day.readings - np.float32([1, 1, 0, 0]))) for day in week]
    learned = cost(suite, train("filter", suite, flipped[:3]), flipped[3:])
    assert learned == pytest.approx(cost(suite, fitted, week[3:]), rel=0.03)
    assert learned < 0.7 * cost(suite, fitted, flipped[3:])


def test_without_true_counts_it_still_beats_the_timeout_and_foresees_its_bill(suite, week):
    model, day = train("boosted", suite, [day.without_counts() for day in week[:3]]), week[4]
    assert cost(suite, model, week[3:]) < 0.85 * cost(suite, train("timeout", suite, week), week[3:])
    estimate = model.replay(day)
    expected = bill(suite, day.without_counts(), estimate.lights(suite, day.price), estimate.people)
    assert expected.total == pytest.approx(cost(suite, model, [day]), rel=0.2)


def test_someone_who_stays_after_closing_time_keeps_the_light(suite, week, fitted):
    day = week[4].silenced(np.ones_like(week[4].readings, bool))
    day.readings[-60:, 0] = 1
    assert fitted.replay(day).lights(suite, day.price)[-50:, 0].all()


@pytest.mark.parametrize("seed", range(8))
def test_any_small_floor_with_any_gaps_gives_finite_estimates(seed):
    rng = np.random.default_rng(seed)
    ids, kinds = list("abcde")[: 1 + seed % 5], ["motion", "camera", "co2", "wifi", "numeric"][: seed % 6]
    floor = one_room(
        lag=seed % 3,
        step_seconds=[15, 300, 3600][seed % 3],
        areas=[{"id": area, "light": True} for area in ids],
        doors=[{"between": [a, b]} for a in ids for b in ids if a < b and rng.random() < 0.6],
        sensors=[{"id": kind, "type": kind, "area": rng.choice(ids)} for kind in kinds],
    )
    day = silent_day(floor, "d", np.arange([1, 2, 24][seed // 3]) * floor.step_seconds)
    for values in (day.readings, day.counts):
        values[:] = np.where(
            rng.random(values.shape) < seed % 4 / 3, np.nan, rng.choice([0, 0, 1, 500], values.shape)
        )
    for name in ("hmm", "boosted"):
        estimate = train(name, floor, [day]).replay(day)
        assert ((estimate.occupied >= 0) & (estimate.occupied <= 1)).all()
        assert estimate.people is None or (np.isfinite(estimate.people) & (estimate.people >= 0)).all()


def test_an_unknown_model_is_refused(suite, week):
    with pytest.raises(InputError, match="boosted, filter"):
        train("magic", suite, week)


@pytest.mark.slow
def test_office41_reproduces_the_published_bounds_and_meets_its_targets(public_floor):
    floor, (training, *days) = public_floor("office41", "train.csv", "days")
    days = [with_outages(floor, day) for day in days]
    found = {name: cost(floor, train(name, floor, [training]), days) for name in MODELS if name != "filter"}
    assert (round(found["always-on"]), round(found["oracle"])) == (89_567, 24_406)
    assert round(np.mean([bill(floor, day, np.zeros((len(day), 35), bool)).total for day in days])) == 134_928
    assert found["timeout"] == pytest.approx(87_375, rel=0.002)
    assert found["hmm"] <= 74_736
    assert found["boosted"] <= 55_700


def test_office14_reproduces_the_published_bounds_and_meets_its_target(public_floor):
    floor, (first, second) = public_floor("office14", "data1.csv", "data2.csv")
    found = {
        name: cost(floor, train(name, floor, [first]), [second])
        for name in ("always-on", "oracle", "boosted")
    }
    assert (found["always-on"], found["oracle"]) == (24_000, 15_602)
    assert found["boosted"] <= 17_900
