"""A view: the settings of a page's controls, as the address holds them."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property, lru_cache
from typing import Any, Self, get_origin
from urllib.parse import parse_qs, quote_plus, urlencode

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator
from pydantic_core import PydanticUseDefault

from core.store import Dataset
from dashboard.theme import METRIC, Units

quoted = lru_cache(maxsize=2**15)(quote_plus)  # a table has thousands of links, the same at each repaint


class View(BaseModel):
    """Subclass it with a typed field per control; the control `<page>-<field>` then sets that field.

    A value that does not fit its field falls back to the default. A field needs no control: links such as
    `?room=r5`, and `wattloom.set({room: "r5"})` in JavaScript, set it too.
    """

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True)

    dataset: str = ""
    tab: str = ""

    _data: Dataset | None = None
    _units: Units = METRIC

    @field_validator("*", mode="wrap")
    @classmethod
    def _default_if_bad(cls, value: Any, validate: Any) -> Any:
        try:
            return validate(value)
        except ValidationError:
            raise PydanticUseDefault from None

    @classmethod
    def of(cls, values: Mapping[str, Any], data: Dataset | None = None, units: Units = METRIC) -> Self:
        view = cls.model_validate({**values, "dataset": data.name} if data else values)
        view._data = data
        view._units = units
        return view

    @classmethod
    def values_in(cls, query: str) -> dict[str, Any]:
        lists = {name for name, field in cls.model_fields.items() if get_origin(field.annotation) is tuple}
        return {name: found if name in lists else found[-1] for name, found in parse_qs(query).items()}

    def unmet(self, values: Mapping[str, Any]) -> list[str]:
        """A sentence for each thing that an address asked for, and that this view cannot show."""
        return []

    @property
    def data(self) -> Dataset:
        """The dataset's snapshot. One repaint reads one snapshot, so it never mixes old and new."""
        assert self._data, "This page has no dataset"
        return self._data

    @cached_property
    def key(self) -> Hashable:
        """Equal for views that show the same."""
        return self.model_dump_json(), self.data.id, self.data.fingerprint, self.units

    @property
    def subject(self) -> str:
        """What the page is about. A chart's zoom lasts until it changes."""
        return self.dataset

    @property
    def units(self) -> Units:
        return self._units


def address(page: str = "", **values: Any) -> str:
    """A link to a view of a page or, without one, a link that changes these settings on the open page.

    It is relative, so it holds under any prefix.
    """
    query = urlencode(values, doseq=True)
    return ("./" if page == "overview" else page) + (f"?{query}" if query else "")


def addresses(page: str, field: str, keys: Iterable[str], **values: Any) -> list[str]:
    """A link for each key, such as each building of a table."""
    start = address(page, **values, **{field: ""})
    return [start + quoted(key) for key in keys]
