"""From the inbox through the importer into the dataset. What raises a question stays where it is."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from contextvars import copy_context
from dataclasses import replace
from pathlib import Path
from typing import Any

from core import store
from core.errors import InputError, log_unexpected
from core.feeds import answers, catalogue, doubts, inbox, messages, status
from core.feeds.feed import Feed
from core.feeds.inbox import Delivery, Problem
from core.feeds.sources import Query
from core.ingest import remembered
from core.ingest.files import gather
from core.ingest.importer import Parsed, importer
from core.ingest.options import Question, merged
from core.ingest.report import Report
from core.runtime import author, workspace
from core.runtime.locks import locked
from core.runtime.progress import progress

AUTHOR = "Feeds"


def take_waiting(feed: Feed) -> list[dict[str, Any]]:
    """Import each file that waits for no person, by itself, and give each import's figures."""
    imported = []
    with feed.lock("import"):
        feed = catalogue.feed(feed.id)
        waiting = [delivery for delivery in inbox.deliveries(feed) if not delivery.problem]
        for _ in range(2):  # a later file, such as the buildings table, may settle an earlier one's question
            held = []
            for number, delivery in enumerate(waiting):
                progress(f"Importing {delivery.name}", number / len(waiting))
                if (figures := copy_context().run(_take, delivery)) is None:
                    held.append(delivery)
                else:
                    imported.append({"file": delivery.name, **figures})
            waiting = held if imported else []
    return imported


def answer(delivery: Delivery, options: Mapping[str, Any]) -> None:
    """Answer a waiting file's question. What holds for its layout holds for all the feed's files."""
    workspace.check_writable()
    feed = delivery.feed
    catalogue.check_options(feed.kind, merged(delivery.said, options))
    options = inbox.without_side_files(feed, options)
    said = merged(delivery.said, options)
    delivery.say(said)
    answers.remember(feed, delivery.problem.headings if delivery.problem else [], options)
    for waiting in inbox.deliveries(feed) if options.keys() != {"this_time"} else [delivery]:
        waiting.release()


def _take(delivery: Delivery) -> Mapping[str, Any] | None:
    """The import's figures, or None if the file is held. A refusal of the store's is raised: it may pass."""
    author.logged_in.set(AUTHOR)
    feed = catalogue.feed(delivery.feed.id)
    if feed.kind == "occupancy" and delivery.name.endswith(".json"):
        inbox.keep_side_file(feed, "floor", Path("floor.json"), (delivery.files / delivery.name).read_bytes())
        delivery.finish()
        return {}
    name = feed.dataset_name
    with locked(f"feeding-{hashlib.sha256(name.encode()).hexdigest()[:16]}"):
        before = importer(feed.kind).destination(name)
        if before and not feed.dataset_id:
            feed = catalogue.bind(feed, before)
        if not (found := _read(feed, delivery, name)):
            return None
        parsed, report = found
        with store.edit(name, feed.kind, f"Imported by feeds into “{name}”", joins=AUTHOR) as draft:
            if feed.dataset_id not in ("", draft.dataset.id):
                raise InputError("The dataset was renamed or deleted during the import")
            parsed.save(draft)
    if not feed.dataset_id:
        catalogue.bind(feed, draft.dataset)
    inbox.drop_side_files(feed)
    status.note_import(feed, delivery.name, parsed.headline, report)
    delivery.finish()
    return {**parsed.summary, "set_aside": report.set_aside, "notes": report.sentences}


def _read(feed: Feed, delivery: Delivery, name: str) -> tuple[Parsed, Report] | None:
    headings: list[str] = []
    try:
        with suppress(InputError):  # the importer says it better
            headings = remembered.first_layout(gather([delivery.files])).headings
        said = merged(answers.options_for(feed, headings), delivery.said) | inbox.side_files(feed)
        return _parse(feed, delivery, name, said)
    except Question as question:
        delivery.hold(Problem(question.wording, headings, question.option, question.choices))
    except InputError as error:
        delivery.hold(Problem(importer(feed.kind).options.for_page(str(error)), headings))
    except Exception as error:  # one file must not stop those behind it
        delivery.hold(Problem(log_unexpected(error), headings))
    return None


def _parse(feed: Feed, delivery: Delivery, name: str, said: dict[str, Any]) -> tuple[Parsed, Report]:
    reader = importer(feed.kind)
    report = Report()
    is_messages = delivery.name == messages.TABLE
    options = reader.options(**said)
    if is_messages or feed.source == Query.key:
        options = replace(options, decimal="point")
    if feed.holds == "weather":
        return reader.parse([], name, replace(options, weather=delivery.files), report), report
    parsed = reader.parse([delivery.files], name, options, report)
    if feed.kind != "meters":
        return parsed, report
    if is_messages:
        doubts.check_form(options, report)
    dataset = reader.destination(name)
    if dataset and (meter := doubts.continued_meter(delivery.name, parsed, report, options, dataset)):
        report = Report()
        parsed = reader.parse([delivery.files], name, replace(options, meter=meter), report)
    return parsed, report
