"""The route that every form posts to. Like any route that is not named as reading, it needs an editor."""

from dataclasses import asdict
from typing import Any

import flask
from pydantic import BaseModel, ValidationError

from core.errors import InputError
from dashboard.components.edits import FieldError, Saved, Typed
from dashboard.pages import all_pages
from dashboard.server.routing import units_named

routes = flask.Blueprint("editing", __name__)


class Request(BaseModel):
    page: str
    edit: str
    view: dict[str, Any]
    fields: dict[str, str]
    units: str = "metric"


@routes.post("/edit")
def edit() -> dict[str, Any]:
    try:
        asked = Request.model_validate_json(flask.request.get_data())
    except ValidationError:
        flask.abort(400)
    page = all_pages().get(asked.page) or flask.abort(404)
    save = page.edits.get(asked.edit) or flask.abort(404)
    try:
        dataset = next((each for each in page.datasets() if each.name == asked.view.get("dataset")), None)
        if page.kinds and not dataset:
            raise InputError("This dataset has been renamed or deleted", "Reload the page")
        view = page.view_of(asked.view, dataset, units_named(asked.units))
        return asdict(save(view, Typed(asked.fields)) or Saved())
    except InputError as error:
        return {"error": str(error), "field": error.field if isinstance(error, FieldError) else ""}
