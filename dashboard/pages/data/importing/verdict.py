"""The top of a preview: the total and the Import button, a question, a refusal, or the receipt."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from core import store
from core.ingest.importer import importer
from core.ingest.options import Choice
from core.ingest.previews import Outcome, Settings
from core.ingest.uploads import Upload
from dashboard.components import states
from dashboard.components.elements import action, attributes, badge
from dashboard.components.form import edit_button
from dashboard.components.view import address
from dashboard.pages.data.importing import forms
from dashboard.pages.data.view import PAGES


def verdict(upload: Upload, settings: Settings, outcome: Outcome) -> list[Any]:
    if outcome.stored is not None:
        return _receipt(settings, outcome)
    if outcome.asks:
        said: Any = _question(upload, settings, outcome)
    elif outcome.problem:
        said = states.notice(outcome.problem)
    else:
        said = html.P(f"{_capitalised(outcome.headline)}.", className="data-total")
    destination = forms.destination(settings, is_ready=not outcome.problem)
    return [said, html.Div([destination, discard()], className="data-actions data-destination")]


def discard(label: str = "Discard") -> Component | None:
    return edit_button(label, "discard")


def _question(upload: Upload, settings: Settings, outcome: Outcome) -> Component:
    if outcome.choices:
        answers = html.Div([_choice(choice) for choice in outcome.choices], className="data-choices")
    else:
        answers = html.Div(_open_answer(upload, settings, outcome.asks), className="data-actions")
    return states.notice([html.B("One question. "), outcome.problem, answers], "warning")


def _choice(choice: Choice) -> Component:
    return choice_button(choice, data_action="correct", data_name="choice", data_value=choice.arguments)


def choice_button(choice: Choice, **data: str) -> Component:
    label = html.B([choice.label, badge("Likely", "good") if choice.likely else None])
    total = html.Span(_capitalised(choice.total), className="weak") if choice.total else None
    return html.Button(
        [label, total], className="data-choice" + " likely" * choice.likely, **attributes(**data)
    )


def _open_answer(upload: Upload, settings: Settings, name: str) -> list[Any]:
    option = importer(settings.kind).options.declared()[name]
    if option.control == "roles":
        return ["Choose its role under “The first rows”, below."]
    own_zone = action("Use this computer’s zone", "answerOwnZone", name=name)
    return [
        forms.control(upload, settings, name, option, "answer"),
        own_zone if option.control == "zone" else None,
    ]


def _receipt(settings: Settings, outcome: Outcome) -> list[Component]:
    """It follows the history, since the import may be undone, renamed or deleted from elsewhere."""
    records = (record for dataset in store.datasets() for record in store.changes(dataset))
    record = next((record for record in records if record.id == outcome.stored), None)
    if record is None or record.undone_by is not None:
        undone = states.notice(
            f"This import was taken back: “{settings.name}” no longer holds it.", "neutral"
        )
        return [undone, html.Div(discard("Import other files"), className="data-actions")]
    done = states.notice([html.B(f"Imported into “{record.dataset}”: "), f"{outcome.headline}."], "good")
    links = [
        states.link_button(label, link, primary=not number)
        for number, (label, link) in enumerate(_next_steps(record.dataset, settings, outcome).items())
    ]
    buttons = [*links, discard("Import more"), edit_button("Undo", "undo-import")]
    return [done, html.Div(buttons, className="data-actions")]


def _next_steps(name: str, settings: Settings, outcome: Outcome) -> dict[str, str]:
    if settings.kind != "meters":
        links = {"Open it": address(PAGES[settings.kind], dataset=name)}
    elif outcome.opens_at:
        links = {
            "See the building": address("building", dataset=name, **outcome.opens_at),
            "See the meters": address(tab="meters", metered=name),
        }
    else:
        links = {"See the buildings": address(tab="buildings", portfolio=name)}
    return links | {"Check the coverage": address(tab="coverage", checked=name)}


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
