"""What the page's forms save."""

import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from core import tariffs
from core.errors import InputError
from core.ingest.files import File, gather
from core.ingest.rates import read_rates, read_tariff_files
from core.runtime import workspace
from core.tariffs.common import TIMED_BANDS, from_figures
from core.usage import targets
from dashboard import theme
from dashboard.components.edits import Edits, Saved, Typed
from dashboard.pages.usage.forms import CHARGES
from dashboard.pages.usage.view import UsageView

HIGHEST_PRICE = 1e9

edits = Edits()


@edits.saves("tariff")
def save_tariff(view: UsageView, typed: Typed) -> Saved:
    name = typed.text("name")
    if name != typed["opened"] and any(each.name == name for each in tariffs.book(view.estate).tariffs):
        with typed.about("name"):
            raise InputError(f"There is a tariff called “{name}” already", "Choose another name")
    figures: dict[str, Any] = {
        "name": name,
        "fuel": typed["fuel"],
        "rate": typed.number("rate", 0, HIGHEST_PRICE),
    }
    figures |= {field: _optional(typed, field, HIGHEST_PRICE) for field in (*CHARGES, *TIMED_BANDS)}
    figures["power_factor"] = typed.number("power_factor", 0.5, 1) if typed["power_factor"] else None
    figures["tax"] = (_optional(typed, "tax", 100) or 0) / 100
    for band in (band for band in TIMED_BANDS if typed[band]):
        figures |= {field: theme.clock(typed.hour(field)) for field in (f"{band}_start", f"{band}_end")}
    tariffs.add(view.dataset, from_figures(figures))
    return _added(name, is_new=name != typed["opened"])


@edits.saves("tariff-file")
def add_tariff_file(view: UsageView, typed: Typed) -> Saved:
    changes = {field: typed[field] for field in ("name", "fuel") if typed[field]}
    with _files(typed) as files:
        tariff, prices = read_tariff_files(files, view.estate, typed["clock"], typed["column"], changes)
    tariffs.add(view.dataset, tariff, prices, accept_left_out=bool(typed["accept"]))
    return _added(tariff.name, is_new=True)


@edits.saves("remove-tariff")
def remove_tariff(view: UsageView, typed: Typed) -> Saved:
    tariffs.remove(view.dataset, typed["tariff"])
    return Saved("Removed.", {"tariff": ""})


@edits.saves("assign")
def assign(view: UsageView, typed: Typed) -> None:
    first, last = (typed.day(field) if typed[field] else None for field in ("first", "last"))
    tariffs.assign(view.dataset, typed["tariff"], **_whom(typed), first=first, last=last)


@edits.saves("unassign")
def unassign(view: UsageView, typed: Typed) -> None:
    tariffs.unassign(view.dataset, typed["tariff"])


@edits.saves("factor")
def set_factor(view: UsageView, typed: Typed) -> Saved | None:
    kg = _optional(typed, "kg", 5)
    year = _whole(typed, "year", 1970, 2200) if typed["year"] else None
    tariffs.set_factor(view.dataset, typed["fuel"], kg, year)
    return Saved("That factor is now unset.") if kg is None else None


@edits.saves("hourly-factors")
def add_hourly_factors(view: UsageView, typed: Typed) -> None:
    with _files(typed) as files:
        rates = read_rates(files, view.estate, typed["clock"], typed["column"])
        tariffs.add_hourly_factors(view.dataset, typed["fuel"], rates.series)


@edits.saves("accounts")
def set_accounts(view: UsageView, typed: Typed) -> None:
    month = _whole(typed, "year_starts", 1, 12)
    with typed.about("currency"):
        tariffs.set_accounts(view.dataset, typed["currency"], month)


@edits.saves("target")
def set_target(view: UsageView, typed: Typed) -> None:
    stated = {"measure": typed["measure"], "fuel": typed["fuel"], "year": typed["year"], **_whom(typed)}
    cut = (
        {"cut": typed.number("cut", -100, 100) / 100, "base_year": typed["base_year"]} if typed["cut"] else {}
    )
    targets.set_target(
        view.dataset, targets.Target.of({**stated, **cut, "limit": _optional(typed, "limit", 1e15)})
    )


@edits.saves("remove-target")
def remove_target(view: UsageView, typed: Typed) -> Saved:
    targets.remove_target(view.dataset, typed["id"])
    return Saved("Removed.")


def _added(name: str, *, is_new: bool) -> Saved:
    return Saved("Added. Now assign it to its meters." if is_new else "Saved.", {"tariff": name})


def _optional(typed: Typed, field: str, highest: float) -> float | None:
    return typed.number(field, 0, highest) if typed[field] else None


def _whole(typed: Typed, field: str, low: int, high: int) -> int:
    with typed.about(field):
        if (value := typed.number(field, low, high)) % 1:
            raise InputError("Give a whole number")
    return int(value)


def _whom(typed: Typed) -> dict[str, Any]:
    kind, _, name = typed["whom"].partition(":")
    return {kind: name} if kind in ("group", "building", "meter") else {}


@contextmanager
def _files(typed: Typed) -> Iterator[list[File]]:
    """The file that came with a form. Any refusal inside is shown beside its button."""
    with typed.about("file"), TemporaryDirectory(dir=workspace.folder("uploads")) as folder:
        if not typed["file"]:
            raise InputError("Choose a file")
        path = Path(folder, re.sub(r"[^\w .-]", "_", typed["file"][-100:]).lstrip(". ") or "tariff")
        try:
            path.write_bytes(b64decode(typed["content"], validate=True))
        except ValueError:
            raise InputError("The file did not arrive whole", "Choose it again") from None
        yield gather([path])
