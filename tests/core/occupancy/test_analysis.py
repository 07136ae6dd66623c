from dataclasses import replace

import numpy as np
import pytest
import shapely

from core import occupancy
from core.floor import Floor, joined
from core.occupancy import adviser, analysis
from core.occupancy.checks import check_sensors
from core.occupancy.plan import draw_plan
from core.occupancy.use import use
from tests.core.occupancy.sites import stored


def test_the_papers_two_motion_sensor_tables(public_floor):
    floor, (day,) = public_floor("office41", "train.csv")
    tables = {c.sensor: (c.hits, c.false_alarms, c.quiet, c.misses) for c in check_sensors(floor, day)}
    assert tables["unreliable_sensor3"] == (1295, 146, 894, 66)
    assert tables["reliable_sensor2"] == (317, 76, 1994, 14)
    assert not any(check.faulty for check in check_sensors(floor, day))


def test_office14s_seven_inverted_sensors_and_its_cameras_are_pointed_out(public_floor):
    floor, (day,) = public_floor("office14", "data1.csv")
    faults = {check.sensor: check.verdict for check in check_sensors(floor, day) if check.faulty}
    inverted = {f"Motion_Sensor{n}": "inverted" for n in (1, 2, 3, 6, 7, 9, 10)}
    assert faults == inverted | {f"Camera{n}": "miscounts" for n in (1, 2, 3, 4)}


def test_without_true_counts_the_robot_shows_up_stuck_and_inverted_sensors(suite, week):
    steps = joined(week).without_counts()
    steps.readings[:, 0], steps.readings[:, 2] = 1 - steps.readings[:, 0], 0
    faults = {check.sensor: check.verdict for check in check_sensors(suite, steps) if check.faulty}
    assert faults == {"motion_a": "inverted", "door_c": "broken"}


def test_the_adviser_prefers_a_room_that_nothing_watches(suite, fitted, week, monkeypatch):
    savings, with_neighbours = adviser.sensor_savings(fitted, suite, week[3:])
    assert savings[3] > 3 * max(savings[0], savings[1], 0)
    assert with_neighbours[:5].all()

    monkeypatch.setattr(adviser, "MOST_ALONE", 2)  # as on a large floor, with a short list of one
    monkeypatch.setattr(adviser, "AREAS_PER_TRIED", 5)
    monkeypatch.setattr(adviser, "SHORT_LIST_AREAS", 5)
    screened, with_neighbours = adviser.sensor_savings(fitted, suite, week[3:])
    assert np.flatnonzero(with_neighbours).tolist() == [3]
    assert screened[3] == savings[3]
    assert np.isfinite(screened[:4]).all()


def test_the_held_out_day_does_not_reach_the_models(suite, week):
    spoiled = replace(week[4], counts=week[4].counts[:, ::-1])
    one, other = stored(suite, week), stored(suite, [*week[:4], spoiled], "spoiled")
    assert analysis.survey(one).held_out == ("day4",)
    lights = [occupancy.outcome(dataset, "day4", "filter").lights for dataset in (one, other)]
    np.testing.assert_array_equal(*lights)


def test_more_weight_on_comfort_buys_less_darkness_with_more_light(suite, week):
    dataset = stored(suite, week)
    bills = [occupancy.outcome(dataset, "day4", "filter", comfort).bill for comfort in (0.5, 1, 4)]
    assert (np.diff([bill.electricity.sum() for bill in bills]) > 0).all()
    assert (np.diff([bill.discomfort.sum() for bill in bills]) < 0).all()


@pytest.mark.parametrize(("model", "comfort"), [("filter", 2), ("filter", 1.3), ("timeout", 4)])
def test_a_kept_outcome_is_what_pricing_the_lights_gives(suite, week, model, comfort):
    dataset = stored(suite, week)
    day = analysis.replayed_day(dataset, "day4")
    lights = occupancy.belief(dataset, "day4", model).lights(suite, day.price, comfort)
    kept = occupancy.outcome(dataset, "day4", model, comfort)
    np.testing.assert_array_equal(kept.lights, lights)
    np.testing.assert_allclose(kept.bill.running(), occupancy.bill(suite, day, lights).running())


def test_without_true_counts_every_result_is_marked_as_estimated(suite, week):
    dataset = stored(suite, [day.without_counts() for day in week[:2]])
    assert occupancy.outcome(dataset, "day1", "hmm").expected
    assert "oracle" not in occupancy.policies(suite, analysis.stored_day(dataset, "day1"))
    assert not use(dataset)[False].counted.any()
    assert analysis.advice(dataset).imagined


def test_use_is_the_share_of_each_quarter_hour(suite, week):
    found = use(stored(suite, week))[False]
    ten = (week[0].clock >= 36_000) & (week[0].clock < 36_900)
    expected = np.mean([day.counts[ten, :4] > 0 for day in week], axis=(0, 1))
    np.testing.assert_allclose(found.share[:4, found.starts.searchsorted(36_000)], expected)


def test_a_schematic_keeps_areas_apart_and_neighbours_near(public_floor):
    floor, _ = public_floor("office41", "train.csv")
    drawn = draw_plan(floor)
    assert all(
        shapely.Polygon(o).contains(shapely.Point(c))
        for o, c in zip(drawn.outlines[:40], drawn.centres, strict=False)
    )
    plan = draw_plan(
        floor.model_copy(update={"areas": [a.model_copy(update={"polygon": None}) for a in floor.areas]})
    )
    boxes = [shapely.Polygon(outline) for outline in plan.outlines[:40]]
    assert not any(a.intersects(b) for i, a in enumerate(boxes) for b in boxes[:i])
    linked = np.nanmean(np.linalg.norm(plan.links[:, 0] - plan.links[:, 1], axis=1))
    assert linked < 0.45 * np.nanmean(np.linalg.norm(plan.centres[:, None] - plan.centres, axis=2))


def test_the_nearest_probe_names_the_room_that_a_point_is_in():
    outlines = {"hall": [[0, 0], [9, 0], [9, 9], [0, 9]], "closet": [[9, 0], [10, 0], [10, 1], [9, 1]]}
    floor = Floor.model_validate(
        {
            "step_seconds": 15,
            "cost": {"light_cents_per_step": 1, "dark_cents_per_person_step": 4},
            "areas": [{"id": name, "light": True, "polygon": corners} for name, corners in outlines.items()],
            "doors": [{"between": list(outlines)}],
            "sensors": [],
        }
    )
    probes = draw_plan(floor).probes
    for point, area in (((8.7, 0.5), "hall"), ((9.3, 0.5), "closet")):
        assert probes[np.linalg.norm(probes[:, :2] - point, axis=1).argmin(), 2] == floor.index[area]
