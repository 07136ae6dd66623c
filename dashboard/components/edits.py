"""What a page's forms, buttons and editable cells do. See form.py, and server/editing.py for the route."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from typing import Any, TypeVar

from core import typed
from core.errors import InputError


class FieldError(InputError):
    """A refusal that belongs beside one field."""

    field = ""


@dataclass(frozen=True)
class Typed:
    """What was typed, by field. Each reader refuses what it cannot read, beside that field."""

    texts: Mapping[str, str]

    def __getitem__(self, name: str) -> str:
        return self.texts.get(name, "").strip()

    def text(self, name: str) -> str:
        """Like `typed[name]`, but it must be filled in."""
        with self.about(name):
            if not self[name]:
                raise InputError("Fill this in")
            return self[name]

    def number(self, name: str, low: float = 0, high: float = 1e12) -> float:
        with self.about(name):
            value = typed.number(self.text(name))
            if not low <= value <= high:
                bounds = typed.number_text(low), typed.number_text(high)
                raise InputError("Give a number from {} to {}".format(*bounds))
            return value

    def day(self, name: str) -> date:
        with self.about(name):
            return typed.day(self.text(name))

    def hour(self, name: str) -> float:
        with self.about(name):
            return typed.hour(self.text(name))

    @contextmanager
    def about(self, name: str) -> Iterator[None]:
        """Inside, any refusal is shown beside this field."""
        try:
            yield
        except InputError as error:
            refusal = FieldError(error.cause, error.remedy)
            refusal.field = name
            raise refusal from error


@dataclass(frozen=True)
class Saved:
    message: str = "Saved."
    view: Mapping[str, Any] = field(default_factory=dict)  # settings to change on the open page
    link: str = ""  # or another view to open
    lasting: bool = False  # the message stays until it is dismissed


Edit = TypeVar("Edit", bound=Callable[[Any, Typed], Saved | None])


class Edits(dict[str, Callable[[Any, Typed], Saved | None]]):
    def saves(self, name: str) -> Callable[[Edit], Edit]:
        """Handle the form or button `name`, or the cells of the table whose slot is `name`.

        The function takes the view and what was typed. A cell sends `field`, `value` and its `row`'s key.
        """

        def register(edit: Edit) -> Edit:
            self[name] = edit
            return edit

        return register
