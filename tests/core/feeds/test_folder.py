import os
import shutil
import sys
import time
from datetime import UTC, datetime, timedelta

import pytest

from core import feeds, store
from core.errors import InputError
from core.feeds import inbox
from core.floor import storage
from core.runtime import author, workspace
from tests.core.feeds.readings import DAILY, ZONE, air, day, totals

EXAMPLES = workspace.SHIPPED / "examples"


@pytest.fixture
def drop(tmp_path):
    (tmp_path / "drop").mkdir()
    return tmp_path / "drop"


def watching(drop, name="site", **settings):
    return feeds.add(name, feeds.Folder(str(drop), settle_seconds=0), **{"options": ZONE} | settings)


def imported(feed):
    done = feeds.run(feed)
    assert not done.error
    return [each["file"] for each in done.imported]


def test_the_commands_make_a_dataset_and_take_each_file_once(drop, wattloom):
    added = wattloom(
        "feed", "add", "site", "--folder", drop, "--settle", 0, "--timezone", "UTC", "--json"
    ).json
    for number in (1, 2):
        (drop / f"{number}.csv").write_text(day(number))
    [ran] = wattloom("feed", "run", "--json").json["feeds"]
    assert [each["total_kwh"] for each in ran["imported"]] == [DAILY, DAILY]
    (drop / "1.csv").touch()
    assert wattloom("feed", "run", "site", "--json").json["feeds"][0]["imported"] == []
    assert totals() == {"Mill": 2 * DAILY}
    assert [change.user for change in store.changes(store.dataset("site"))] == ["Feeds"]
    assert wattloom("feed", "remove", added["id"]).code == 0
    assert wattloom("feed", "list", "--json").json == {"feeds": []}
    assert totals() == {"Mill": 2 * DAILY}


@pytest.mark.parametrize("name", ["usage_2024-01-0{}.csv", "usage 2024010{}.csv"])
def test_daily_files_that_name_no_meter_continue_one(drop, name):
    feed = watching(drop)
    for number in (1, 2, 3):
        (drop / name.format(number)).write_text(day(number, "kWh"))
        imported(feed)
    assert list(totals().values()) == [3 * DAILY]


def test_numbered_files_are_asked_about_once_unless_they_cover_the_same_time(drop):
    feed = watching(drop)
    for number in (1, 2, 3):
        (drop / f"export {number}7.csv").write_text(day(number, "kWh"))
        (drop / f"school {number}.csv").write_text(day(9, "kWh", scale=number + 1))
        imported(feed)
    first, second = feeds.held(feed)
    assert (first.name, second.name) == ("export 27.csv", "export 37.csv")
    feeds.answer(first, first.problem.choices[0].options)
    imported(feed)
    schools = {f"school {number}": (number + 1) * DAILY for number in (1, 2, 3)}
    assert totals() == {"export 17": 3 * DAILY, **schools}


def test_an_import_that_was_undone_is_not_made_again(drop):
    feed = watching(drop)
    (drop / "1.csv").write_text(day(1))
    imported(feed)
    store.undo(change=store.changes(store.dataset("site"))[0].id)
    assert imported(feed) == []
    assert totals() == {}


def test_a_question_waits_and_its_answer_holds_for_that_layout_alone(drop, wattloom):
    feed = watching(drop)
    for number in (1, 2):
        (drop / f"{number}.csv").write_text(day(number, "Mill"))
    (drop / "3.csv").write_text(day(1, "Barn (kWh)"))
    assert imported(feed) == ["3.csv"]
    assert [each.problem.asks for each in feeds.held(feed)] == ["unit", "unit"]
    assert [trouble.state for trouble in feeds.troubles(store.dataset("site"))] == ["waiting"]
    assert "feed answer 1 --unit" in wattloom("feed", "list").out
    assert wattloom("feed", "answer", feed.id, "--unit", "MWh").code == 0
    (drop / "4.csv").write_text(day(3, "Mill"))
    (drop / "5.csv").write_text(day(2, "Barn (kWh)"))
    imported(feed)
    assert totals() == {"Mill": 3000 * DAILY, "Barn": 2 * DAILY}


def test_the_answers_of_an_import_by_hand_hold_for_the_feed_even_with_a_new_column(drop, tmp_path, wattloom):
    (first := tmp_path / "first.csv").write_text(day(1, "Mill"))
    wattloom("import", "meters", first, "--name", "site", "--unit", "MWh", "--timezone", "UTC")
    feed = watching(drop, options={})
    (drop / "2.csv").write_text(day(2, "Mill"))
    (drop / "3.csv").write_text(day(3, "Mill").replace("\n", ",0.5\n").replace("Mill,0.5", "Mill,Barn"))
    imported(feed)
    assert totals() == {"Mill": 3000 * DAILY, "Barn": 12_000}


def test_unfinished_files_are_left_until_they_are_whole(drop):
    feed = watching(drop)
    (drop / "1.csv.part").write_text(day(1))
    (drop / "2.csv").write_text(day(2)[:-12])
    (drop / "3.csv").touch()
    assert imported(feed) == []
    assert not feeds.deliveries(feed)
    (drop / "2.csv").write_text(day(2).strip())
    assert imported(feed) == ["2.csv"]
    (drop / "2.csv").write_text(f"{day(2)}End of report")
    assert imported(feed) == ["2.csv"]
    assert totals() == {"Mill": DAILY}


def test_a_file_that_grows_while_it_settles_is_left(drop, monkeypatch):
    feed = feeds.add("site", feeds.Folder(str(drop)), options=ZONE)
    (drop / "1.csv").write_text("".join(day(1).splitlines(keepends=True)[:9]))
    monkeypatch.setattr(time, "sleep", lambda _: (drop / "1.csv").write_text(day(1)))
    assert imported(feed) == []
    monkeypatch.setattr(time, "sleep", lambda _: None)
    assert imported(feed) == ["1.csv"]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux tells")
def test_a_file_is_left_while_its_writer_has_it_open(drop):
    feed = watching(drop)
    with (drop / "1.csv").open("w") as file:
        print(day(1), end="", file=file, flush=True)
        assert imported(feed) == []
    assert imported(feed) == ["1.csv"]


def test_a_bad_file_holds_up_no_other_and_gives_way_to_its_correction(drop):
    feed = watching(drop)
    (drop / "1.csv").write_text("Sorry, the export failed\n")
    (drop / "2.csv").write_text(day(2))
    assert imported(feed) == ["2.csv"]
    assert [each.name for each in feeds.held(feed)] == ["1.csv"]
    (drop / "1.csv").write_text(day(1))
    assert imported(feed) == ["1.csv"]
    assert not feeds.deliveries(feed)


def test_a_stop_between_the_import_and_its_record_counts_nothing_twice(drop, monkeypatch):
    feed = watching(drop)
    (drop / "1.csv").write_text(day(1))
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(inbox.Delivery, "finish", sys.exit)
        feeds.run(feed)
    assert imported(feed) == ["1.csv"]
    assert totals() == {"Mill": DAILY}


def test_a_failure_is_shown_and_retried_and_a_silence_is_named(drop, wattloom, monkeypatch):
    feed = watching(drop, seconds=3600)
    (drop / "1.csv").write_text(day(1))
    imported(feed)
    dataset = store.dataset("site")
    assert not feeds.troubles(dataset)
    [silent] = feeds.troubles(dataset, datetime.now(UTC) + timedelta(days=3, hours=1))
    assert silent.sentence == "Folder feed 1 has brought nothing for 3 days."
    shutil.rmtree(drop)
    failed = wattloom("feed", "run")
    assert (failed.code, "The folder is missing" in failed.out) == (1, True)
    [failing] = feeds.troubles(dataset)
    assert (failing.state, str(drop) in failing.sentence) == ("failing", False)
    soon = time.time() + 11
    monkeypatch.setattr(time, "time", lambda: soon)
    assert feeds.is_due(feed)
    drop.mkdir()
    imported(feed)
    assert not feeds.troubles(dataset)
    assert not feeds.is_due(feed)


def test_a_feed_follows_a_rename_rests_in_the_bin_and_goes_with_a_purge(drop, home):
    watching(drop)
    (drop / "1.csv").write_text(day(1))
    imported(feeds.feed(1))
    store.rename("site", "works")
    (drop / "2.csv").write_text(day(2))
    (drop / "bad.csv").write_text("no table")
    imported(feeds.feed(1))
    assert (totals(), totals("works")) == ({}, {"Mill": 2 * DAILY})
    store.delete("works")
    (drop / "3.csv").write_text(day(3))
    assert imported(feeds.feed(1)) == []
    assert feeds.state_of(feeds.feed(1)) == "paused"
    store.purge(store.binned())
    assert feeds.feeds() == []
    assert [path.name for path in home.glob("*/feeds/*")] == ["last-id"]
    assert watching(drop).id == 2


def test_a_backup_brings_back_the_feed_its_inbox_and_what_it_had_taken(drop, tmp_path, monkeypatch):
    feed = watching(drop)
    (drop / "1.csv").write_text(day(1))
    (drop / "10:30.csv").write_text(day(1, "Barn"))
    imported(feed)
    store.back_up(tmp_path / "backup.zip")
    monkeypatch.setenv("WATTLOOM_HOME", str(tmp_path / "other"))
    store.restore(tmp_path / "backup.zip")
    feeds.answer(feeds.held(feeds.feed(1))[0], {"unit": "kWh"})
    assert imported(feeds.feed(1)) == ["10_30.csv"]


def test_a_limited_user_sees_only_the_feeds_of_their_whole_datasets(drop):
    (drop / "1.csv").write_text(day(1))
    for name in ("whole", "part", "hidden"):
        imported(watching(drop, name))
    watching(drop, "unmade")
    token = author.limits.set({store.dataset("whole").id: (), store.dataset("part").id: ("North",)})
    try:
        assert [feed.dataset_name for feed in feeds.feeds()] == ["whole"]
    finally:
        author.limits.reset(token)


def test_the_workspace_is_never_read_as_a_source(drop, home):
    feed = watching(drop)
    for folder in (home, home / "access", home.parent):
        with pytest.raises(InputError, match="own files"):
            watching(folder)
    os.symlink(feed.secrets / "source.json", drop / "link.csv")  # noqa: PTH211
    assert imported(feed) == []
    assert not feeds.deliveries(feed)


def test_weather_air_and_occupancy_are_fed_too(drop):
    for kind in ("air", "occupancy"):
        shutil.copytree(EXAMPLES / kind, drop / kind)
        imported(watching(drop / kind, kind, holds=kind, options={}))
    assert len(air("air")) == 3
    assert storage.day_names(store.dataset("occupancy"))
    (drop / "weather").mkdir()
    shutil.copy(EXAMPLES / "meters/weather.csv", drop / "weather/madrid.csv")
    for name in ("site", "air"):
        imported(
            watching(
                drop / "weather", name, holds="weather", options={"timezone": "UTC"} if name == "site" else {}
            )
        )
        assert store.dataset(name).tables("weather")


def test_a_buildings_table_goes_with_the_first_import(drop, wattloom):
    table = shutil.copy(EXAMPLES / "meters/buildings.csv", drop.parent)
    wattloom("feed", "add", "site", "--folder", drop, "--settle", 0, "--buildings", table)
    (drop.parent / "buildings.csv").unlink()
    (drop / "1.csv").write_text(day(1, "Aravaca Works (kWh)"))
    assert imported(feeds.feed(1)) == ["1.csv"]
    assert not inbox.side_files(feeds.feed(1))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "one source"),
        (["--post", "--pollutant", "co2"], "no option for meters"),
        (["--post", "--timezone", "Mars"], "Mars"),
        (["--post", "--kind", "wine"], "cannot bring"),
        (["--folder", "nowhere"], "no such folder"),
        (["--imap", "https://127.0.0.1"], "no such address"),
        (["--imap", "imap://me:1/hunter2@127.0.0.1"], "no such address"),
        (["--sql", "hunter2", "--query", "select 1"], "no address of a database"),
        (["--mqtt", "mqtt://127.0.0.1", "--topic", "a/#/b"], "no topic"),
    ],
)
def test_a_feed_that_cannot_work_is_refused(wattloom, options, cause):
    refused = wattloom("feed", "add", "site", *options)
    assert (refused.code, feeds.feeds()) == (2, [])
    assert cause in refused.err
    assert "hunter2" not in refused.err


def test_a_file_that_is_put_back_as_it_was_is_taken_again(drop):
    feed = watching(drop)
    for content, kwh in (
        (day(1), DAILY),
        (day(1).replace(",1.5\n", ",2.50\n", 1), DAILY + 1),
        (day(1), DAILY),
    ):
        (drop / "1.csv").write_text(content)
        assert imported(feed) == ["1.csv"]
        assert list(totals().values()) == [kwh]
    assert not imported(feed)
