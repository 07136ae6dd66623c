"""The answers that hold for a feed's files. Each belongs to a layout: one file's unit is not another's."""

from collections.abc import Mapping, Sequence
from typing import Any

from core.feeds.feed import Feed
from core.ingest import remembered
from core.ingest.importer import importer
from core.ingest.options import merged
from core.ingest.vocabulary import plain
from core.runtime import workspace


def options_for(feed: Feed, headings: Sequence[str]) -> dict[str, Any]:
    """What was said when this layout was imported by hand, then for the feed, then in its inbox.

    A layout with columns more or fewer is the same one, since meters come and go.
    """
    options: dict[str, Any] = {}
    if headings and (dataset := feed.dataset) and (by_hand := remembered.recall_own(headings, dataset)):
        _keep(feed, "by_hand", headings, by_hand)
    for said in (
        *_for_layout(feed, "by_hand", headings),
        feed.options,
        *_for_layout(feed, "answers", headings),
    ):
        options = merged(options, said)
    return options


def remember(feed: Feed, headings: Sequence[str], options: Mapping[str, Any]) -> None:
    earlier = feed.recall("answers", {}).get(_layout(headings), {})
    _keep(feed, "answers", headings, merged(earlier, remembered.lasting(options)))


def given(feed: Feed) -> list[str]:
    """The inbox's lasting answers in words, such as "Unit: kWh"."""
    declared = importer(feed.kind).options.declared()
    words = []
    for name, value in (said for options in feed.recall("answers", {}).values() for said in options.items()):
        if isinstance(value, list):
            words += [pair.replace("=", ": ") for pair in value]
        else:
            words.append(declared[name].label + ("" if value is True else f": {value}"))
    return list(dict.fromkeys(words))


def forget(feed: Feed) -> None:
    workspace.check_writable()
    with feed.lock("answers"):
        feed.keep("answers", {})


def _for_layout(feed: Feed, book: str, headings: Sequence[str]) -> list[dict[str, Any]]:
    """The nearest layout comes last."""
    own = set(_layout(headings).split("|"))
    known = [(set(layout.split("|")), options) for layout, options in feed.recall(book, {}).items()]
    alike = [(len(own ^ other), options) for other, options in known if own <= other or other <= own]
    return [options for _, options in sorted(alike, key=lambda found: -found[0])]


def _keep(feed: Feed, book: str, headings: Sequence[str], options: Mapping[str, Any]) -> None:
    with feed.lock("answers"):
        feed.keep(book, feed.recall(book, {}) | {_layout(headings): options})


def _layout(headings: Sequence[str]) -> str:
    return "|".join(sorted(map(plain, headings)))
