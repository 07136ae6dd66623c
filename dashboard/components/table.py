"""A sortable, searchable table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from dash_ag_grid import AgGrid

from dashboard.theme import NO_VALUE


@dataclass(frozen=True)
class Column:
    field: str
    title: str
    format: str | None = None  # a number's d3 format, such as ",.0f" or ".0%"
    link: str | None = None  # the field that holds each row's address
    swatch: str | None = None  # the field that holds a colour to show before the text
    width: int = 110  # the least, in pixels; spare room is shared in proportion
    wrap: bool = False

    def definition(self) -> dict[str, Any]:
        definition: dict[str, Any] = {
            "field": self.field,
            "headerName": self.title,
            "minWidth": self.width,
            "flex": self.width,
        }
        if self.format:
            shown = f"params.value == null ? '{NO_VALUE}' : d3.format('{self.format}')(params.value)"
            return definition | {"type": "rightAligned", "valueFormatter": {"function": shown}}
        definition |= {"autoHeight": self.wrap, "wrapText": self.wrap, "tooltipField": self.field}
        if not (self.link or self.swatch):  # a renderer costs a React component per cell
            return definition | {
                "valueFormatter": {"function": f"params.value == null ? '{NO_VALUE}' : params.value"}
            }
        extras = {"link": self.link, "swatch": self.swatch, "missing": NO_VALUE}
        return definition | {"cellRenderer": "Text", "cellRendererParams": extras}


@dataclass(frozen=True)
class Table:
    rows: pd.DataFrame
    columns: Sequence[Column]

    def properties(self) -> dict[str, Any]:
        used = {name for column in self.columns for name in (column.field, column.link, column.swatch)}
        fields = [name for name in self.rows if name in used]
        cells = zip(*(self.rows[name].to_numpy(object, na_value=None) for name in fields), strict=True)
        return {
            "rowData": [dict(zip(fields, row, strict=True), _row=str(n)) for n, row in enumerate(cells)],
            "columnDefs": [column.definition() for column in self.columns],
        }

    def table(self) -> pd.DataFrame:
        return pd.DataFrame({column.title: self.rows[column.field] for column in self.columns})


def grid(id: str, height: int = 440, options: dict[str, Any] | None = None, **properties: Any) -> AgGrid:
    """An AG Grid in the product's look. Most pages want `cards.table_card`."""
    defaults = {"rowHeight": 36, "animateRows": False, "enableCellTextSelection": True}
    defaults |= {"rowBuffer": 2, "enableBrowserTooltips": True}
    return AgGrid(
        id=id,
        style={"height": f"{height}px"},
        defaultColDef={"wrapHeaderText": True, "autoHeaderHeight": True, "cellDataType": False},
        dashGridOptions=defaults | (options or {}),
        **properties,
    )
