"""Real prices, kWh, the yearly figure, and editing the floor."""

import json
from base64 import b64encode
from datetime import time

import numpy as np
import pytest

from core import occupancy, store
from core.errors import InputError
from core.floor import Floor, Hours, Prices, editing, storage
from core.floor.storage import silent_day
from core.occupancy import Estimate, analysis
from tests.core.occupancy.sites import plan_picture, stored

FLOOR = Floor(
    step_seconds=3600,
    areas=[{"id": "a", "light": True}, {"id": "b", "light": True}],
    sensors=[{"id": "m", "type": "motion", "area": "a"}],
    prices=Prices(kwh=0.3, dark_hour=0.6, watts=100, room_watts={"b": 400}),
    hours=Hours(start=time(7), end=time(19)),
)


def day(name, people=1):
    """Someone is in room a from 9:00 to 17:00."""
    found = silent_day(FLOOR, name, np.arange(24) * 3600)
    found.counts[:] = 0
    found.counts[9:17, 0] = people
    found.readings[:, 0] = found.counts[:, 0]
    return found


@pytest.fixture
def office():
    return stored(FLOOR, [day("2025-03-06"), day("2025-03-07"), day("2025-03-08", people=0)])


def source(content):
    return f"data:image/png;base64,{b64encode(content).decode()}"


def test_a_bill_at_real_prices_worked_by_hand():
    lights = np.zeros((24, 2), bool)
    lights[9:15] = True
    bill = occupancy.bill(FLOOR, day("d"), lights)
    assert bill.kwh.sum(axis=0) == pytest.approx([0.6, 2.4])
    assert (bill.electricity.sum(), bill.discomfort.sum()) == pytest.approx((90, 120))


def test_a_room_with_more_watts_needs_more_people_to_be_lit():
    estimate = Estimate(np.ones((1, 2)), np.full((1, 2), 0.1))  # 6 cents of darkness, against 3 and 12
    assert estimate.lights(FLOOR, np.ones(1)).tolist() == [[True, False]]


def test_the_year_weighs_weekdays_and_weekends_and_keeps_to_the_lighting_hours(office):
    year = occupancy.year(office, "oracle")
    assert (year.days, year.days_a_year, year.unseen) == (("2025-03-07", "2025-03-08"), 365, False)
    assert (year.kwh, year.always_on_kwh) == pytest.approx((261 * 0.8, 261 * 12 * 0.5))
    assert year.saved_money == pytest.approx(0.3 * 261 * 5.2)


def test_days_cut_short_are_neither_held_out_nor_scaled_to_a_year():
    dataset = stored(FLOOR, [day("2025-03-04"), day("2025-03-05"), day("2025-03-06")[:10]])
    assert (analysis.survey(dataset).held_out, analysis.survey(dataset).default_day) == (
        ("2025-03-05",),
        "2025-03-05",
    )
    assert occupancy.year(stored(FLOOR, [day("2025-03-04")[:3]], "brief"), "timeout") is None


def test_new_prices_change_the_bill_and_retrain_nothing(office, monkeypatch):
    before = occupancy.outcome(office, "2025-03-07", "timeout").bill
    editing.set_prices("office", kwh=0.6)
    editing.set_watts("office", "b", None)
    monkeypatch.setattr(analysis, "train", None)
    after = occupancy.outcome(store.dataset("office"), "2025-03-07", "timeout").bill
    assert (before.kwh.sum(), after.kwh.sum()) == pytest.approx((0.8 + 23 * 0.4, 0.8 + 23 * 0.1))
    assert after.electricity.sum() == pytest.approx(60 * after.kwh.sum())


def test_a_timeout_is_compared_only_where_a_working_sensor_lets_it_switch(suite, week):
    days = [each.silenced(np.zeros_like(each.readings, bool)) for each in week[:2]]
    for each in days:
        each.readings[:, 1] = 1 - each.readings[:, 1]
    assert analysis.timed_rooms(stored(suite, days)).tolist() == [True, False, False, False]


def test_a_room_of_which_nothing_is_known_is_lit_as_it_is_today():
    days = [day(name).without_counts() for name in ("2025-03-06", "2025-03-07", "2025-03-08")]
    dataset = stored(FLOOR, days)
    lit = [occupancy.outcome(dataset, each.name, "filter").lights[:, 1] for each in days[1:]]
    assert [np.flatnonzero(hours).tolist() for hours in lit] == [list(range(7, 19)), []]


def test_a_picture_is_stored_from_its_pixels_alone(office):
    editing.set_picture("office", source(plan_picture() + b"<script>"))
    picture = storage.load_floor(store.dataset("office")).picture
    assert picture.source.startswith("data:image/webp;base64,")
    assert picture.height / picture.width == 500 / 800


@pytest.mark.parametrize(
    "content", [b"<svg xmlns='http://www.w3.org/2000/svg'/>", b"%PDF-1.4", plan_picture()[:300]]
)
def test_what_is_no_picture_is_refused(office, content):
    with pytest.raises(InputError, match="It is not a picture"):
        editing.set_picture("office", source(content), "plan.png")
    assert store.dataset("office") == office


def drawing(**changes):
    return json.dumps(FLOOR.model_dump(mode="json") | changes)


def test_a_renamed_room_keeps_its_counts_and_a_removed_one_takes_its_watts_along(office):
    editing.set_drawing("office", drawing(areas=[{"id": "a", "name": "Library", "light": True}]))
    dataset = store.dataset("office")
    floor = analysis.survey(dataset).floor
    assert (floor.labels, floor.prices.room_watts) == (["Library"], {})
    assert analysis.stored_day(dataset, "2025-03-07").counts.sum() == 8


@pytest.mark.parametrize(
    ("changes", "refusal"),
    [
        ({"areas": [{"id": "a"}]}, "No area has a light"),
        ({"areas": [{"id": "a", "light": True}, {"id": "b", "name": "A"}]}, "Two rooms are called"),
        ({"areas": [{"id": "b", "light": True}]}, "“m” stands at “a”"),
        ({"sensors": []}, "An import has changed"),
    ],
)
def test_a_drawing_that_does_not_fit_is_refused(office, changes, refusal):
    with pytest.raises(InputError, match=refusal):
        editing.set_drawing("office", drawing(**changes))
    assert store.dataset("office") == office
