"""What the Import tab's controls and buttons do."""

from contextlib import suppress

from core import store
from core.errors import InputError
from core.ingest import public
from core.ingest.importer import importer
from core.ingest.previews import Settings
from core.ingest.uploads import Upload
from core.runtime import jobs
from dashboard.components.edits import Edits, Saved, Typed
from dashboard.pages.data.importing import forms
from dashboard.pages.data.importing.public_sets import fetch_job
from dashboard.pages.data.view import DataView

edits = Edits()
_UNSAID = Saved("")  # The repainted preview shows what came of it.


@edits.saves("correct")
def correct(view: DataView, typed: Typed) -> Saved:
    """Takes the dataset's name, and the one control that changed or the `choice` that was clicked."""
    upload = Upload(view.upload)
    settings = _named(upload.settings(), typed)
    said = forms.options_from(typed, importer(settings.kind).options.declared())
    for choice in upload.outcome().choices if typed["choice"] else ():
        if choice.arguments == typed["choice"]:
            said = dict(choice.options)
    upload.change(settings.saying(said))
    return _UNSAID


@edits.saves("import")
def store_upload(view: DataView, typed: Typed) -> Saved:
    upload = Upload(view.upload)
    before = upload.settings()
    with typed.about("name"):
        importer(before.kind).destination(typed.text("name"))
    with suppress(jobs.Pending):
        if not before.confirmed or upload.outcome().stored is None:
            upload.confirm(_named(before, typed))
            upload.outcome()
    return _UNSAID


def _named(settings: Settings, typed: Typed) -> Settings:
    kind = next((kind for kind in store.KINDS if kind == typed["kind"]), settings.kind)
    return settings.into(typed["name"] if "name" in typed.texts else settings.name, kind)


@edits.saves("remove-file")
def remove_file(view: DataView, typed: Typed) -> Saved:
    if typed["use"].isidentifier():
        Upload(view.upload).discard(typed["use"])
    return _UNSAID


@edits.saves("discard")
def discard(view: DataView, typed: Typed) -> Saved:
    with suppress(InputError):
        Upload(view.upload).discard()
    return Saved("", {"upload": ""})


@edits.saves("undo-import")
def undo_import(view: DataView, typed: Typed) -> Saved:
    change = Upload(view.upload).outcome().stored
    if change is None:
        raise InputError("These files have not been imported")
    return Saved(f"Undone: {store.undo(change=change).action}.")


@edits.saves("fetch")
def fetch(view: DataView, typed: Typed) -> Saved:
    job = fetch_job(typed["set"])
    jobs.reset(job)
    jobs.request(job, "", _fetched, typed["set"])
    return _UNSAID


def _fetched(key: str) -> None:
    """A job's result is kept in a file, and the readings need not be."""
    public.fetch(key)
