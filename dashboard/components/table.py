"""A sortable, searchable table. The browser's side is assets/tables.js."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd


@dataclass(frozen=True)
class Part:
    """A share of a row's whole."""

    field: str
    title: str
    colour: str


@dataclass(frozen=True)
class Column:
    field: str
    title: str
    format: str | None = None  # a number's, such as ",.0f", "+.1f" or ".0%"
    link: str | None = None  # the field that holds each row's address
    swatch: str | None = None  # the field that holds a colour to show before the text
    width: int = 110  # the least, in pixels; spare room is shared in proportion
    wrap: bool = False
    editable: bool = False  # an edit goes to the page's `Edits`, under the table's slot
    choices: Sequence[str] = ()  # all that an editable cell may hold
    minor: bool = False  # left out where the table would otherwise scroll sideways
    parts: Sequence[Part] = ()  # shown as one bar instead of the value, and downloaded as columns


@dataclass(frozen=True)
class Table:
    rows: pd.DataFrame
    columns: Sequence[Column]
    key: str = ""  # the field that names a row when one of its cells is edited

    def content(self) -> dict[str, Any]:
        used = {name for column in self.columns for name in (column.field, column.link, column.swatch)}
        used |= {part.field for column in self.columns for part in column.parts} | {self.key}
        return {
            "key": self.key,
            "columns": [vars(column) | {"number": _intl_options(column.format)} for column in self.columns],
            "cells": {name: self.rows[name] for name in self.rows if name in used},
        }

    def table(self) -> pd.DataFrame:
        listed: list[Column | Part] = []
        for column in self.columns:
            listed.extend(column.parts if column.parts else (column,))
        return pd.DataFrame({each.title: self.rows[each.field] for each in listed})


def _intl_options(format: str | None) -> dict[str, Any] | None:
    """A Python format in the terms of JavaScript's `Intl.NumberFormat`."""
    if not format:
        return None
    digits = int(re.sub(r"\D", "", format) or 0)
    return {
        "style": "percent" if "%" in format else "decimal",
        "useGrouping": "," in format,
        "signDisplay": "exceptZero" if "+" in format else "negative",
        "minimumFractionDigits": digits,
        "maximumFractionDigits": digits,
    }
