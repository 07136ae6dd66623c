from datetime import date

import numpy as np
import pytest

from core import changes, meters, store, tariffs
from core.errors import InputError
from core.tariffs.examples import day_and_night
from tests.core.changes.estates import CELSIUS, day, office, plus, stored


def records(week):
    return [changes.as_record(change, week) for change in (*week.changes, *week.closed)]


def test_a_change_is_raised_once_and_closes_when_the_load_returns():
    dataset = stored({"a": plus(office(), 10, 56, 112)})
    weeks = [changes.week(dataset, day(number)) for number in range(62, 140, 7)]
    assert [len(week.changes) for week in weeks] == [1] * 8 + [0] * 4
    assert len({change.id for week in weeks for change in week.changes + week.closed}) == 1
    assert [week.is_fresh(week.changes[0]) for week in weeks[:3]] == [True, False, False]
    assert day(112) < weeks[-1].closed[0].ended <= day(116)


def test_the_return_from_a_dip_is_no_rise():
    week = changes.week(stored({"a": plus(office(), -12, 70, 105)}))
    assert [change.kind for change in week.changes + week.closed] == ["fall"]


def test_a_further_step_is_sized_from_the_first():
    week = changes.week(stored({"a": plus(plus(office(), 10, 105), 20, 119)}))
    assert [change.since for change in week.changes] == [day(119), day(105)]
    assert [change.per_week / 168 for change in week.changes] == pytest.approx([20, 10], rel=0.05)


@pytest.mark.parametrize("as_of", [76, 101, 118])
def test_a_replay_is_what_the_files_of_that_day_gave(as_of):
    loads = {"a": plus(office(), 10, 70), "b": office(1), "late": office(2), "c": plus(office(3), 30, 119)}
    loads["late"][99:104] = np.nan
    loads["b"][as_of + 1 :] *= 50
    stated = {"late": {"building": "b"}, "c": {"capacity_kw": 112}}
    whole = stored(loads, stated=stated, celsius=plus(CELSIUS, 20, as_of + 1))
    cut = {id: kwh[: as_of + 1] for id, kwh in loads.items()}
    then = changes.week(stored(cut, "then", stated, CELSIUS[: as_of + 1]))
    assert then.changes and records(changes.week(whole, day(as_of))) == records(then)


def test_money_is_at_the_prices_of_the_week():
    stored({"a": plus(office(), 10, 70)})
    for name, price, first in (("Then", 0.2, day(0)), ("Later", 0.5, day(100))):
        tariffs.add("site", day_and_night(name, price, price, 0, 7))
        tariffs.assign("site", name, first=first)
    for number, price in ((90, 0.2), (120, 0.5)):
        [change] = changes.week(store.dataset("site"), day(number)).changes
        assert change.money_per_week == pytest.approx(price * change.per_week)


def test_what_befalls_the_whole_estate_is_one_item_and_a_straggler_then_its_own():
    dataset = stored({str(n): plus(office(n), -15, 84, 105 if n else None) for n in range(8)})
    [first], [later] = (changes.week(dataset, day(number)).changes for number in (91, 100))
    assert (first.id, first.building, len(first.members)) == (later.id, "", 8)
    assert first.per_week == pytest.approx(-8 * 15 * 168, rel=0.05)
    changes.mark("site", later, day(100), "expected", "Closed for works")
    assert not changes.week(store.dataset("site"), day(101)).attention
    assert [change.building for change in changes.week(dataset).changes] == ["0"]


def test_a_history_lasts_and_a_fix_that_does_not_show_comes_back():
    [change] = changes.week(stored({"a": plus(office(), 10, 70)}), day(80)).changes

    def on(number):
        return changes.week(store.dataset("site"), day(number))

    changes.mark("site", change, day(80), "acknowledged", " Asked the porter ")
    changes.mark("site", on(90).changes[0], day(90), "fixed")
    assert [on(number).changes[0].state for number in (79, 85, 95)] == ["new", "acknowledged", "fixed"]
    assert [len(on(number).attention) for number in (85, 95, 104)] == [1, 0, 1]
    assert [mark.note for mark in on(95).changes[0].history] == ["Asked the porter", ""]
    with pytest.raises(InputError, match="not a state"):
        changes.mark("site", change, day(80), "done")


def test_a_group_sees_its_own_changes_under_the_same_ids():
    buildings = {"a": {"site": "North"}, "b": {"site": "South"}}
    dataset = stored({"a": plus(office(), 10, 126), "b": plus(office(1), 20, 126)}, buildings=buildings)
    assert [change.building for change in changes.week(dataset).changes] == ["b", "a"]
    assert records(changes.week(meters.within(dataset, group="North"))) == records(changes.week(dataset))[1:]


def test_the_lockdown_is_one_fall(estate):
    week = changes.week(estate, date(2020, 4, 5), fuel="electricity")
    assert (week.changes[0].kind, week.changes[0].building) == ("fall", "")
    assert len(week.changes[0].members) > 30
