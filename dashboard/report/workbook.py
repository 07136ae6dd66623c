"""The workbook for finance: a statement's figures as numbers, a sheet to a subject."""

import io
from collections.abc import Callable
from datetime import date, datetime
from typing import Any

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from core.errors import InputError
from core.usage import Statement, peaks
from core.usage.comparison import SHARES, drivers
from core.usage.statements import By
from core.usage.summary import caveats, outlook, summary
from core.usage.targets import progress_table
from dashboard.pages.usage.figures.prices import tariff_list

MOST_ROWS = 1_048_575  # Excel's, less the headings
# Those that their field's name does not say; {} stands for the currency.
HEADINGS = {
    "cost": "Cost ({})",
    "example_cost": "Cost at example prices ({})",
    "feed_in_income": "Feed-in income ({})",
    "by_tariff": "Cost by the tariff ({})",
    "overcharge": "Overcharge ({})",
    "kg_co2": "CO₂ (kg)",
    "example_kg_co2": "CO₂ at example factors (kg)",
    "days": "Days in service",
    "area_m2": "Floor area (m²)",
    "use_per_m2": "Use per m²",
    "before": "A year before",
    "left": "Buildings left",
    "joined": "Buildings joined",
    "rest": "The rest",
    "now": "This period",
    "kw": "Peak (kW)",
    "spike": "Looks like a spike",
    "capacity_kw": "Agreed capacity (kW)",
}


def workbook(statement: Statement, by: By = "month") -> bytes:
    """An .xlsx file. Names are always text, so that none can run as a formula."""
    sheets: dict[str, Callable[[], pd.DataFrame]] = {
        "Totals": lambda: summary(statement),
        f"By {by}": lambda: statement.rows(by),
        "Change in cost": lambda: _change_in_cost(statement),
        "Forecast": lambda: outlook(statement),
        "Targets": lambda: progress_table(statement).drop(columns="id"),
        "Peaks": lambda: peaks.monthly_peaks(peaks.of_power(statement)),
        "Bills": lambda: statement.bills,
        "Tariffs": lambda: tariff_list(statement.dataset).table(),
    }
    tables = {}
    about = _about(statement)
    for name, make in sheets.items():
        try:
            tables[name] = make()
        except InputError as error:
            about.append((f"No sheet “{name}”", error.cause))
    book = Workbook(write_only=True)
    _write(book, "About", pd.DataFrame(about, columns=["About", "This workbook"]), "", widths=(24, 110))
    for name, table in tables.items():
        if len(table) > MOST_ROWS:
            raise InputError(
                f"{len(table):,} rows are too many for a sheet", "Choose a shorter period, or a group"
            )
        if len(table):
            _write(book, name, table, statement.currency)
    book.save(content := io.BytesIO())
    return content.getvalue()


def _about(statement: Statement) -> list[tuple[str, Any]]:
    chosen = [(field.capitalize(), value) for field, value in vars(statement.selection).items() if value]
    return [
        ("Dataset", statement.dataset.name + (" (simulated)" if statement.dataset.simulated else "")),
        *chosen,
        ("From", statement.period.first),
        ("To", statement.period.last),
        ("Buildings", statement.buildings_in_service),
        ("Fuels", ", ".join(statement.fuels)),
        ("Currency", statement.currency),
        *(("Note", caveat) for caveat in caveats(statement)),
    ]


def _change_in_cost(statement: Statement) -> pd.DataFrame:
    if not (compared := statement.compared):
        raise InputError("There is no year before to compare with")
    table = drivers(statement, "cost").drop(columns="change").rename_axis("building").reset_index()
    return table.assign(first=compared.first, last=compared.last)


def _write(
    book: Workbook, name: str, table: pd.DataFrame, currency: str, widths: tuple[int, ...] = ()
) -> None:
    sheet = book.create_sheet(name)
    sheet.freeze_panes = "A2"
    for number, field in enumerate(table):
        longest = max((len(each) for each in table[field].head(200) if isinstance(each, str)), default=0)
        width = widths[number] if widths else min(max(longest + 2, 17), 70)
        sheet.column_dimensions[get_column_letter(number + 1)].width = width
    titles = [HEADINGS.get(field, field.replace("_", " ").capitalize()).format(currency) for field in table]
    headings = [_cell(sheet, title, "") for title in titles]
    for cell in headings:
        cell.font = Font(bold=True)
        cell.alignment = Alignment(wrap_text=True, vertical="top")
    sheet.append(headings)
    formats = [
        "0.0%" if field in (*SHARES, "cut") else "0" if "year" in field else "#,##0.00" for field in table
    ]
    for row in table.itertuples(index=False):
        sheet.append([_cell(sheet, value, form) for value, form in zip(row, formats, strict=True)])


def _cell(sheet: Any, value: Any, number_format: str) -> Any:
    if pd.isna(value):
        return None
    cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", value) if isinstance(value, str) else value)
    if isinstance(value, str):
        cell.data_type = "s"
    elif isinstance(value, float):
        cell.number_format = number_format
    elif isinstance(value, date):
        cell.number_format = "yyyy-mm-dd hh:mm" if isinstance(value, datetime) else "yyyy-mm-dd"
    return cell
