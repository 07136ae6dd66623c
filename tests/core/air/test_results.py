from dataclasses import replace
from datetime import date, datetime

import numpy as np
import pandas as pd
import pytest

from core import air, demo, store
from core.air import alarms, keeping, results
from core.air.features.clock import WallClock
from core.air.grid import STEPS_PER_DAY
from core.air.labels import points_between
from core.air.source import grid_of
from core.air.track import follow
from core.errors import InputError
from core.ingest.air import IMPORTER, AirOptions
from core.pollutants import POLLUTANTS
from tests.core.air import school

SETUP = air.Setup(air.Question())
BASELINE = air.Setup(air.Question(), "hour-of-week")


def story(dataset, setup, location, now):
    replay = air.replay(dataset, setup)
    levels = air.levels_of(dataset, "co2", location, replay.start, replay.latest + 1)
    return air.timeline(replay, location, levels, now, air.DEFAULT_BUDGET)


def test_removing_later_readings_changes_no_earlier_forecast(tmp_path, monkeypatch):
    table, setup, now = (
        school.levels(),
        air.Setup(air.Question(), split_at=date(2024, 11, 1)),
        29 * STEPS_PER_DAY + 37,
    )
    table.iloc[: now + 20, 3] = np.nan
    seen = []
    for name, readings in (("short", table[: now + 1]), ("long", table)):
        monkeypatch.setenv("WATTLOOM_HOME", str(tmp_path / name))  # so that each trains for itself
        dataset = school.imported(readings, tmp_path)
        replay = air.replay(dataset, setup)
        seen.append((replay.table(), air.watch_list(replay, now), story(dataset, setup, "A", now)))
    (short, short_watch, short_story), (long, long_watch, long_story) = seen
    assert replay.tracks[0].forecaster.model == "blend"
    assert len(short) > 1000
    pd.testing.assert_frame_equal(short, short[["location", "time"]].merge(long), check_exact=True)
    assert short_watch == long_watch
    assert (len(short_story.after), len(long_story.after)) == (0, 32)
    np.testing.assert_equal(vars(short_story), vars(replace(long_story, after=short_story.after)))


def test_the_model_is_kept_for_a_week_of_data_or_until_asked(tmp_path, monkeypatch):
    table, trained = school.levels(), []
    train = results.train
    for module in (results, keeping):
        monkeypatch.setattr(
            module, "train", lambda grid, *rest: trained.append(grid.steps) or train(grid, *rest)
        )

    def after(dataset):
        trained.clear()
        air.evaluation(dataset, BASELINE)
        return air.replay(dataset, BASELINE).latest + 1, max(trained, default=None)

    assert after(school.imported(table[: 20 * STEPS_PER_DAY], tmp_path)) == (
        20 * STEPS_PER_DAY,
        20 * STEPS_PER_DAY - 1,
    )
    assert after(school.imported(table[20 * STEPS_PER_DAY : 27 * STEPS_PER_DAY - 1], tmp_path)) == (
        27 * STEPS_PER_DAY - 1,
        None,
    )
    assert after(school.imported(table[27 * STEPS_PER_DAY - 1 : 28 * STEPS_PER_DAY], tmp_path)) == (
        28 * STEPS_PER_DAY,
        27 * STEPS_PER_DAY - 1,
    )
    assert after(air.retrain("school")) == (28 * STEPS_PER_DAY, 28 * STEPS_PER_DAY - 1)


@pytest.mark.parametrize("model", ["blend", "level", pytest.param("vote", marks=pytest.mark.slow)])
def test_the_model_in_use_comes_back_from_the_store_unchanged(tmp_path, monkeypatch, model):
    dataset = school.imported(school.levels(), tmp_path)
    grid = grid_of(dataset, "co2")
    asked = dataset, grid.before(30 * STEPS_PER_DAY), air.Question(), model, 0
    trained = keeping.kept_forecaster(*asked)
    monkeypatch.setattr(keeping, "train", None)
    first, again = (
        follow(one, grid, 30 * STEPS_PER_DAY, grid.steps)
        for one in (trained, keeping.kept_forecaster(*asked))
    )
    assert again.forecaster.model == model
    for track in (first, again):
        assert track.path(1, grid.steps - 60).shape == (3, 32)
    np.testing.assert_equal(
        *([one.probability, one.cutoffs, one.path(1, grid.steps - 60)] for one in (first, again))
    )


def test_an_upgrade_empties_the_cache_but_does_not_retrain_the_model_in_use(tmp_path, monkeypatch):
    dataset = school.imported(school.levels(12), tmp_path)
    before = air.replay(dataset, BASELINE)
    monkeypatch.setattr("core.runtime.results.code_version", lambda: "the next")
    monkeypatch.setattr(keeping, "train", None)
    after = air.replay(dataset, BASELINE)
    assert after is not before
    assert air.watch_list(after) == air.watch_list(before)


def test_any_moment_is_replayed_by_a_model_trained_before_it(tmp_path):
    dataset = school.imported(school.levels(60), tmp_path)
    for moment in (datetime(2024, 10, 9, 6), datetime(2024, 11, 1, 0, 15), datetime(2024, 12, 3, 9, 45)):
        replay, step = air.replay_at(dataset, BASELINE, moment)
        assert replay.time_of(step).tz_localize(None) == moment
        assert replay.track_at(step).forecaster.trained_until < replay.end_of(step)
        assert all(watch.probability is not None for watch in air.watch_list(replay, step))
    for outside, end in ((datetime(1, 1, 1), "2024-10-07 00:30"), (datetime(9999, 1, 1), "2024-12-05 23:00")):
        replay, step = air.replay_at(dataset, BASELINE, outside)
        assert f"{replay.time_of(step):%Y-%m-%d %H:%M}" == end


def test_each_rooms_outcome_is_read_from_the_hours_that_followed(tmp_path):
    table = school.levels(21) * 0 + 450
    table.iloc[table.index.hour == 12, :2] = 1500
    table.loc["2024-10-25 12:00":"2024-10-25 13:00"] = [1400, 450, 1100, np.nan]
    table.loc["2024-10-25 09:00":"2024-10-25 11:45", "E"] = np.nan
    setup = air.Setup(air.Question(), "yesterday", date(2024, 10, 22))
    replay, step = air.replay_at(school.imported(table, tmp_path), setup, datetime(2024, 10, 25, 8))
    sequels = {watch.location: air.sequel(replay, watch) for watch in air.watch_list(replay, step)}
    crossing = pd.Timestamp("2024-10-25 12:15", tz=school.ZONE)
    assert sequels == {
        "A": air.Sequel("came true", 1400, crossing),
        "B": air.Sequel("false alarm", 450),
        "<b>C&D</b>": air.Sequel("missed", 1100, crossing),
        "E": air.Sequel("unknown"),
    }


def test_a_time_past_midnight_has_its_day():
    heard = pd.Timestamp("2024-10-16 22:00", tz=school.ZONE)
    for hours, said in ((1, "from about 23:00;"), (4, "from about Thu 02:00;")):
        watch = air.Watch("A", "warning", 0, heard, 900, 0.6, heard + pd.Timedelta(hours=hours))
        assert said in watch.sentence(air.Question())


@pytest.mark.parametrize(
    ("key", "typed", "limit"),
    [
        *(("temperature", typed, 25) for typed in ("77 °F", "77f", "77", "25", "25,0 °C")),
        ("temperature", "41 °F", 5),
        *(("co2", typed, 1200) for typed in ("1,200", "1 200", "1200 ppm", "1200.0")),
        ("pm25", "12,5 µg/m³", 12.5),
    ],
)
def test_a_limit_is_read_as_typed(key, typed, limit):
    assert POLLUTANTS[key].read_limit(typed) == limit


@pytest.mark.parametrize("typed", ["1200 °F", "1200 ppb", "high", "12", "1.200", "1e3", "-"])
def test_a_limit_that_cannot_be_meant_is_refused(typed):
    with pytest.raises(InputError):
        POLLUTANTS["co2"].read_limit(typed)


def test_a_site_keeps_its_regions_holidays(tmp_path):
    def all_saints_is_off(dataset):
        grid = grid_of(dataset, "co2")
        clock = WallClock(grid, 32)
        return clock.day_off[clock.slot[grid.step_at(grid.second_of(datetime(2024, 11, 1, 8)))]]

    assert not all_saints_is_off(school.imported(school.levels(28), tmp_path))
    air.keep_holidays("school", "DE-BW")
    assert all_saints_is_off(store.dataset("school"))
    with pytest.raises(InputError, match="unknown"):
        air.keep_holidays("school", "DE-XX")


def test_a_silent_sensor_is_stale_and_never_safe(tmp_path):
    table = school.levels(14)
    table.iloc[-5:, 0], table.iloc[-4:, 1], table.iloc[-1, 2], table.iloc[STEPS_PER_DAY:, 3] = (
        np.nan,
        np.nan,
        1200,
        np.nan,
    )
    replay = air.replay(school.imported(table, tmp_path), BASELINE)
    watches = air.watch_list(replay)
    assert [(w.location, w.state) for w in watches] == [
        ("<b>C&D</b>", "above"),
        ("A", "stale"),
        ("B", "clear"),
        ("E", "stale"),  # for 13 days, which is no longer news
    ]
    assert (watches[1].level, watches[1].probability) == (None, None)
    assert watches[3].sentence(replay.question) == "Silent since 8 Oct 2024, 00:00; check the sensor"
    assert air.is_out_of_date(replay)


def test_a_warning_has_a_time_a_band_and_reasons(tmp_path):
    dataset = school.imported(school.levels()[: 30 * STEPS_PER_DAY + 28], tmp_path)  # a Wednesday, at 06:00
    replay = air.replay(dataset, SETUP)
    watch = next(watch for watch in air.watch_list(replay) if watch.location == "B")
    assert watch.sentence(SETUP.question).startswith("Likely above 1,000 ppm from about 10:")
    assert watch.peak[0] < watch.peak[1] < watch.peak[2]
    assert 1000 < watch.peak[1] < 1530
    ahead = story(dataset, SETUP, "B", replay.latest).ahead
    assert (np.diff(ahead) >= 0).all()
    assert ahead[:, -1] == pytest.approx(watch.peak)
    assert air.reasons(dataset, SETUP, "B", watch.step)[["usual", "weekly"]].sum() > 1


def test_the_kept_features_give_the_same_reasons_as_those_worked_out_later(tmp_path):
    table = school.levels()
    now, later = (school.imported(table[: 30 * STEPS_PER_DAY + steps], tmp_path) for steps in (28, 32))
    step = air.replay(now, SETUP).latest
    kept, worked_out = (air.reasons(dataset, SETUP, "B", step).to_dict() for dataset in (now, later))
    assert kept == pytest.approx(worked_out, abs=1e-4)


def test_a_rule_of_thumb_counts_a_high_level_as_raising_the_chance(tmp_path):
    dataset, setup = school.imported(school.levels(), tmp_path), replace(SETUP, model="level")
    replay = air.replay(dataset, setup)
    level = replay.level[replay.locations.index("B")]
    nearly_above = replay.first + int(np.nanargmax(np.where(level < 1000, level, 0)))
    assert air.reasons(dataset, setup, "B", nearly_above)["level"] > 0


def test_alarms_are_caught_false_or_open_and_events_missed(tmp_path):
    table = school.levels(21)[["A"]] * 0 + 450
    table[(table.index.hour == 12) & (table.index.day % 7 != 2)] = 1500  # but for Wednesdays
    table.loc["2024-10-25 23:00"] = 1500
    setup = air.Setup(air.Question(hours=1), "yesterday", date(2024, 10, 22))
    dataset = school.imported(table, tmp_path)
    marks = story(dataset, setup, "A", 19 * STEPS_PER_DAY + 45).marks
    days = {kind: sorted(set(table.index[steps].strftime("%a %H"))) for kind, steps in marks.items()}
    assert days == {
        "caught": ["Fri 11", "Tue 11"],
        "false": ["Wed 11", "Wed 12"],
        "missed": ["Fri 23", "Thu 12"],
        "open": ["Sat 11"],
    }


def test_hours_above_match_pandas(tmp_path):
    table = school.levels(28)
    found = air.exposure(school.imported(table, tmp_path), "co2", 900)
    expected = (table["B"] > 900).groupby([table.index.day_of_week, table.index.hour]).sum() / 4
    assert found.above[found.locations.index("B")].ravel().tolist() == expected.tolist()


def test_the_demo_has_events_to_learn_from_and_one_silent_sensor():
    dataset = demo.install("air")
    replay = air.replay(dataset, air.Setup(air.Question(), "level"))
    assert air.pollutants_of(dataset) == ["co2", "pm25", "pm10", "voc", "temperature", "humidity"]
    assert len(replay.locations) == 24
    assert replay.tracks[0].forecaster.events > 10 * air.FEWEST_EVENTS
    assert [watch.state for watch in air.watch_list(replay)].count("stale") == 1


@pytest.mark.slow
def test_the_classrooms(shared_data):
    IMPORTER.run([shared_data / "air/hka_classrooms.zip"], "rooms", AirOptions(timezone="UTC"))
    dataset, setup = store.dataset("rooms"), air.Setup(air.Question(), split_at=date(2023, 5, 1))
    found, track = air.evaluation(dataset, setup), air.replay(dataset, setup).tracks[0]
    assert found.positive_share == pytest.approx(0.028, abs=0.001)
    assert found.average_precision >= 0.37
    assert found.band_coverage == pytest.approx(0.8, abs=0.02)
    for allowed in (1, 3, 8):
        assert found.outcomes[allowed].false_per_week == pytest.approx(allowed, rel=0.15)
    assert (found.calibration["forecast"] - found.calibration["observed"]).abs().max() < 0.1
    points = points_between(grid_of(dataset, "co2"), setup.question, track.first, track.last)
    points = points[points.scored]
    probability = track.at(points.row, points.step)[1]
    as_the_paper = alarms.outcome(
        points, probability, alarms.cutoffs(points, probability, 32, (5.2,))[5.2], 32
    )
    assert as_the_paper.warned_by(8) >= 0.70
    assert as_the_paper.warned_by(4) >= 0.85
