"""The administrator's form for a new feed."""

from dash import html
from dash.development.base_component import Component

from core import feeds, store
from core.errors import InputError
from core.feeds import Source
from core.feeds.catalogue import LONGEST_SECONDS, kind_for
from core.feeds.feed import SOURCE_LABELS
from core.feeds.sources.mqtt import check_topics
from core.ingest.importer import importer
from core.store.editing import check_name
from dashboard.components import controls, form
from dashboard.components.access import check_admin, is_admin
from dashboard.components.cards import card
from dashboard.components.edits import Edits, Saved, Typed
from dashboard.components.page import Slots
from dashboard.pages.data.feeds import fields, rounds
from dashboard.pages.data.view import DataView

EXPLANATIONS = {
    "folder": "Each file in a folder of the server, once it is complete. Nothing in the folder is changed.",
    "imap": "The attachments in a mailbox. No mail is changed or marked as read.",
    "sql": "The rows of a query. With “WHERE time >= :since”, only the last week is read again each time.",
    "mqtt": "Messages that hold a number or a JSON object. What + or # stands for names the meter or room.",
    "post": "Files or JSON readings that a script sends to the API, with an editor's token.",
}

slots = Slots()
edits = Edits()


def adding_card(view: DataView) -> Component:
    choices = [
        controls.segmented("data-source", "Source", view.source, SOURCE_LABELS),
        controls.select("data-brings", "It brings", view.brings, feeds.HOLDS),
    ]
    body = [html.Div(choices, className="feed-choices"), html.Div(id="data-adding")]
    return card("Add a feed", "", body, slot="data-adding")


@slots.fills("adding", tab="feeds")
def adding_form(view: DataView) -> list[Component] | None:
    if not is_admin():
        return None
    kind = kind_for("", view.brings)
    kinds = ("meters", "air") if view.brings == "weather" else (kind,)
    fitting = [each.name for each in store.datasets() if each.kind in kinds and not each.simulated]
    declared = importer(kind).options.declared()
    minutes = feeds.SOURCES[view.source].usual_seconds / 60
    asked = [
        form.text("into", "Dataset, new or existing", width=190, list="data-fed", maxLength=80),
        html.Datalist([html.Option(value=name) for name in fitting], id="data-fed"),
        *_source_fields(view.source),
        *([fields.option_field("timezone", declared["timezone"])] if "timezone" in declared else []),
        *([form.number("minutes", "Every (minutes)", minutes)] if view.source in ("imap", "sql") else []),
    ]
    if view.brings != "weather":
        asked.append(fields.folded("How its files are read", fields.option_fields(kind, ["timezone"])))
    # The newest feed's id is sent along so that the form is new, and empty, once one has been added.
    about = {"after": str(max((feed.id for feed in feeds.feeds()), default=0))}
    return [
        html.P(EXPLANATIONS[view.source], className="weak"),
        form.form("feed-add", asked, "Add", about=about),
    ]


def _source_fields(source: str) -> list[Component]:
    if source == "post":
        return []
    if source == "folder":
        return [
            form.text("address", "Folder", width=300, placeholder="/srv/exports"),
            form.text("pattern", "Only files like", placeholder="*.csv"),
        ]
    own = {
        "imap": form.text("sender", "Only mail from", width=190, placeholder="supplier.example"),
        "sql": form.text("query", "Query", width=620, placeholder="SELECT meter, time, kwh FROM readings"),
        "mqtt": form.text("topics", "Topics, between commas", width=220, placeholder="school/+"),
    }
    example = getattr(feeds.SOURCES[source], "example", "")
    return [
        form.text("address", "Address", width=300, placeholder=example),
        form.text("password", "Password", type="password", autoComplete="new-password"),
        own[source],
    ]


@edits.saves("feed-add")
def add(view: DataView, typed: Typed) -> Saved:
    check_admin()
    with typed.about("into"):
        check_name(name := typed.text("into"))
        importer(kind := kind_for(name, view.brings)).destination(name)
    source = _source(view.source, typed)
    seconds = 60 * typed.number("minutes", 1, LONGEST_SECONDS / 60) if "minutes" in typed.texts else None
    options = fields.options_in(typed, kind)
    try:
        feed = feeds.add(name, source, holds=view.brings, options=options, seconds=seconds)
    except InputError as error:
        raise InputError(importer(kind).options.for_page(str(error))) from error
    rounds.start(feed)
    return Saved(f"Added {feed.label}.")


def _source(key: str, typed: Typed) -> Source:
    if key == "post":
        return feeds.Post()
    address = typed.text("address")
    password = typed.texts.get("password", "")
    source: Source
    if key == "folder":
        source = feeds.Folder(address, typed["pattern"])
    elif key == "imap":
        source = feeds.Mailbox(address=address, password=password, sender=typed["sender"])
    elif key == "sql":
        source = feeds.Query(address=address, password=password, query=typed.text("query"))
    else:
        topics = [topic.strip() for topic in typed.text("topics").split(",")]
        with typed.about("topics"):
            check_topics(topics)
        source = feeds.Mqtt(address=address, password=password, topics=topics)
    with typed.about("address"):
        return source.checked()
