"""`wattloom feed`: where new readings come from."""

from __future__ import annotations

import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from core.errors import InputError
from dashboard.cli.imports import declared_parameters, given_options, with_parameters
from dashboard.cli.shared import AsJson, DatasetName, app, emit, progress_bar

if TYPE_CHECKING:
    from core.feeds import Feed, Source

feed_app = typer.Typer(help="Import new readings as they come.", no_args_is_help=True, rich_markup_mode=None)
app.add_typer(feed_app, name="feed")

PASSWORD = "WATTLOOM_FEED_PASSWORD"
ADDING = "Feed a dataset from one source. It also takes the options of `wattloom import`."
FeedId = Annotated[str, typer.Argument(metavar="ID", help="As `feed list` shows it.")]
Which = Annotated[
    str | None, typer.Argument(metavar="[NAME|ID]", help="A dataset or a feed; by default all.")
]
_HANDED_OVER = {"allow_extra_args": True, "ignore_unknown_options": True}


@feed_app.command("add", help=ADDING, add_help_option=False, context_settings=_HANDED_OVER)
def add(context: typer.Context) -> None:
    _hand_over(context, _add, ADDING)


@feed_app.command("answer", add_help_option=False, context_settings=_HANDED_OVER)
def answer(context: typer.Context) -> None:
    """Answer the first question in a feed's inbox with options of `wattloom import`, and import."""
    _hand_over(context, _answer, str(answer.__doc__))


@feed_app.command("list")
def list_feeds(which: Which = None, as_json: AsJson = False) -> None:
    """The feeds, how each is doing, and what waits in their inboxes."""
    chosen = _chosen(which)
    text = "\n".join(map(_in_words, chosen)) or "There is no feed."
    emit(as_json, {"feeds": [_described(feed) for feed in chosen]}, text)


@feed_app.command()
def run(which: Which = None, as_json: AsJson = False) -> None:
    """Fetch once, import what is new, and exit: with 1 if a source failed."""
    _run(_chosen(which), as_json)


@feed_app.command()
def remove(which: Annotated[str, typer.Argument(metavar="ID")], as_json: AsJson = False) -> None:
    """Remove a feed and its inbox. What it has imported stays."""
    from core import feeds

    found = _chosen(which)
    if len(found) > 1:
        raise InputError(
            f"“{which}” has several feeds", "Give the id of one, as `wattloom feed list` shows it"
        )
    feeds.remove(found[0])
    emit(as_json, {"removed": found[0].id}, f"Removed {found[0].label}.")


@feed_app.command()
def discard(id: FeedId, as_json: AsJson = False) -> None:
    """Discard the files that wait for an answer in a feed's inbox. They are not taken again."""
    from core import feeds

    held = feeds.held(feeds.feed(id))
    for delivery in held:
        delivery.finish()
    names = [delivery.name for delivery in held]
    emit(as_json, {"discarded": names}, "\n".join(f"Discarded {name}." for name in names) or "No file waits.")


def _add(
    name: DatasetName,
    folder: Annotated[Path | None, typer.Option(metavar="DIR", help="A folder to watch.")] = None,
    pattern: Annotated[str, typer.Option(help="Only the folder's files with such names.")] = "*",
    settle: Annotated[float, typer.Option(min=0, max=600, help="Seconds that a file must be unchanged.")] = 5,
    imap: Annotated[str | None, typer.Option(metavar="URL", help="imaps://USER@HOST/INBOX")] = None,
    sender: Annotated[str, typer.Option(help="Only mail from this address or domain.")] = "",
    sql: Annotated[str | None, typer.Option(metavar="URL", help="postgresql://USER@HOST/DATABASE")] = None,
    query: Annotated[str, typer.Option(help="The SELECT; it may use :since.")] = "",
    mqtt: Annotated[str | None, typer.Option(metavar="URL", help="mqtts://USER@HOST:8883")] = None,
    topic: Annotated[list[str] | None, typer.Option(help="Such as school/+. May be repeated.")] = None,
    post: Annotated[bool, typer.Option("--post", help="Take what is sent to /api/feeds/ID.")] = False,
    kind: Annotated[
        str | None, typer.Option(help="meters, weather, air, occupancy or regions; by default the dataset's.")
    ] = None,
    every: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="How often a server fetches.")
    ] = None,
    ask_password: Annotated[bool, typer.Option("--ask-password", help=f"Or set {PASSWORD}.")] = False,
    as_json: AsJson = False,
    **given: Any,
) -> None:
    from core import feeds

    password = typer.prompt("Password", hide_input=True) if ask_password else os.environ.get(PASSWORD, "")
    sources: list[Source | None] = [
        feeds.Folder(str(folder), pattern, settle) if folder else None,
        feeds.Mailbox(address=imap, password=password, sender=sender) if imap else None,
        feeds.Query(address=sql, password=password, query=query) if sql else None,
        feeds.Mqtt(address=mqtt, password=password, topics=topic or []) if mqtt else None,
        feeds.Post() if post else None,
    ]
    named = [source for source in sources if source]
    if len(named) != 1:
        raise InputError("A feed has one source", "Give one of --folder, --imap, --sql, --mqtt and --post")
    feed = feeds.add(name, named[0], holds=kind, options=given_options(given), seconds=every)
    if isinstance(source := named[0], feeds.Mqtt):
        try:
            source.subscribe(feed)
        except InputError as error:
            typer.echo(error, err=True)
    when = (
        f"Send files to /api/feeds/{feed.id}." if post else "`wattloom serve` or `wattloom feed run` runs it."
    )
    emit(as_json, _described(feed), f"Added {feed.label}, which brings {feed.holds} to “{name}”. {when}")


def _answer(id: FeedId, as_json: AsJson = False, **given: Any) -> None:
    from core import feeds

    feed = feeds.feed(id)
    if not (held := feeds.held(feed)):
        raise InputError(f"No file of {feed.label} waits for an answer")
    feeds.answer(held[0], given_options(given))
    _run([feed], as_json)


def _hand_over(context: typer.Context, function: Any, help: str) -> None:
    """Load the importers only now, so that every other command starts without them."""
    from core.ingest.importer import importer
    from core.store import KINDS

    options = {name: each for kind in KINDS for name, each in importer(kind).options.declared().items()}
    command = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    command.command(help=help)(with_parameters(function, declared_parameters(options)))
    command(context.args, prog_name=context.command_path)


def _run(chosen: list[Feed], as_json: bool) -> None:
    from core import feeds

    with progress_bar():
        rounds = [feeds.run(feed) for feed in chosen]
    after = [(feeds.feed(feed.id), done) for feed, done in zip(chosen, rounds, strict=True)]
    text = "\n".join(f"{_in_words(feed)}\n  Files imported now: {len(done.imported)}" for feed, done in after)
    described = [_described(feed) | {"imported": done.imported} for feed, done in after]
    emit(as_json, {"feeds": described}, text or "There is no feed.")
    if any(done.error for done in rounds):
        raise typer.Exit(1)


def _chosen(which: str | None) -> list[Feed]:
    from core import feeds

    every = feeds.feeds()
    found = [feed for feed in every if which in (None, str(feed.id))]
    found = found or [feed for feed in every if feed.dataset_name == which]
    if which and not found:
        raise InputError(
            f"“{which}” is no feed, and no dataset that has one", "`wattloom feed list` shows them"
        )
    return found


def _described(feed: Feed) -> dict[str, Any]:
    from core import feeds

    status = feeds.status_of(feed)
    return {
        "id": feed.id,
        "dataset": feed.dataset_name,
        "kind": feed.holds,
        "source": feed.source,
        "from": feeds.source_of(feed).shown,
        "state": feeds.state_of(feed),
        "error": status.error or None,
        "imports": [vars(each) for each in status.imports],
        "left_out": status.left_out,
        "inbox": [
            {"file": each.name, "received": each.received, "problem": each.problem}
            for each in feeds.deliveries(feed)
        ],
    }


def _in_words(feed: Feed) -> str:
    from core import feeds

    status = feeds.status_of(feed)
    lines = [f"{feed.label} → “{feed.dataset_name}”: {feeds.state_of(feed)}", feeds.source_of(feed).shown]
    lines += [status.error] if status.error else []
    for last in status.imports[:1]:
        lines += [f"Last import, {last.time}: {last.file}: {last.headline}.", *last.notes]
    lines += [f"Messages left out ({count:,}): {why}." for why, count in status.left_out.items()]
    held = [each.problem for each in feeds.held(feed) if each.problem]
    for problem in held[:1]:
        lines.append(f"In the inbox ({len(held):,}): {problem.wording}")
        command = shlex.join(["wattloom", "feed", "answer", str(feed.id)])
        lines += [f"  {command} {each.arguments}   # {each.label} {each.total}" for each in problem.choices]
        if problem.asks and not problem.choices:
            lines.append(f"  {command} --{problem.asks.replace('_', '-')} …")
    return "\n  ".join(lines)
