"""`wattloom savings` and `wattloom compare`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.errors import InputError
from dashboard.cli.shared import (
    AsJson,
    DatasetName,
    Fuel,
    Group,
    app,
    emit,
    open_dataset,
    progress_bar,
    write_csv,
)

if TYPE_CHECKING:
    import pandas as pd

    from core.buildings.history import Span
    from core.buildings.ranking import Ranking

SHOWN = 10


@app.command()
def savings(
    name: DatasetName,
    fuel: Fuel = None,
    group: Group = None,
    use: Annotated[str | None, typer.Option(help="Rank only the buildings of this use.")] = None,
    until: Annotated[
        str | None, typer.Option(metavar="DATE", help="Rank on the year to this day, not on the latest.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Write the whole ranking as CSV.")] = None,
    as_json: AsJson = False,
) -> None:
    """Rank buildings by the yearly saving that their own records show."""
    from dataclasses import asdict

    from core import typed
    from core.buildings.ranking import ranking

    last = typed.day(until) if until else None
    dataset = open_dataset(name, "meters", fuel=fuel, group=group)
    with progress_bar():
        everything = ranking(dataset, last)
    ranked = everything.of_use(use)
    if ranked.table.empty:
        uses = ", ".join(sorted(set(everything.table["use"])))
        raise InputError(f"No building has the use “{use}”", f"Choose from: {uses}")
    if out:
        write_csv(out, ranked.for_export())
    result = {
        "fuel": ranked.fuel,
        "period": _ends(ranked.period),
        "total": ranked.totals(),
        "prices": asdict(ranked.prices),
        "buildings": ranked.table.to_dict("records"),
    }
    emit(as_json, result, _ranking_text(ranked))


@app.command()
def compare(
    name: DatasetName,
    before: Annotated[str, typer.Option(metavar="FROM:TO", help="The baseline; a whole year is best.")],
    after: Annotated[str, typer.Option(metavar="FROM:TO", help="The days to hold against it.")],
    building: Annotated[str | None, typer.Option(metavar="ID", help="Only this building.")] = None,
    fuel: Fuel = None,
    group: Group = None,
    not_routine: Annotated[
        list[str] | None, typer.Option(metavar="FROM:TO", help="Days to leave out of both; may be repeated.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Write every building's result as CSV.")] = None,
    as_json: AsJson = False,
) -> None:
    """Measure the change between two periods, after weather, and judge it against ordinary drift."""
    from core import meters
    from core.buildings.comparisons import as_table, before_and_after, comparisons

    first = _span(before)
    second = _span(after)
    left_out = tuple(map(_span, not_routine or ()))
    dataset = open_dataset(name, "meters", fuel=fuel, group=group)
    with progress_bar():
        if building is None:
            outcomes = comparisons(dataset, first, second, left_out)
        else:
            outcomes = [before_and_after(dataset, building, first, second, left_out)]
    if not outcomes:
        raise InputError("The dataset has no meter readings", "Import some first")
    table = as_table(outcomes)
    if out:
        write_csv(out, table)
    result = {"fuel": meters.fuel_of(dataset), "before": _ends(first), "after": _ends(second)}
    heading = (
        f"{meters.fuel_of(dataset).capitalize()}, {second[0]} to {second[1]} against {first[0]} to {first[1]}"
    )
    emit(as_json, result | {"buildings": table.to_dict("records")}, _comparison_text(heading, table))


def _span(text: str) -> Span:
    from core import typed

    if text.count(":") != 1:
        raise InputError(f"“{text}” is not a span of days", "Write it as 2024-01-01:2024-12-31")
    first, last = map(typed.day, text.split(":"))
    if first > last:
        raise InputError(f"“{text}” ends before it starts", "Swap the two dates")
    return first, last


def _ends(span: Span) -> dict[str, str]:
    return {"from": str(span[0]), "to": str(span[1])}


def _ranking_text(ranked: Ranking) -> str:
    table = ranked.table
    total = ranked.totals()
    examples = " at example prices" * bool(table["example_prices"].any())
    worth = f"{total['shown_money']:,.0f} {ranked.currency}{examples}"
    lines = [
        f"{ranked.fuel.capitalize()}, {ranked.period[0]} to {ranked.period[1]}.",
        f"The buildings' own records show {total['shown_kwh']:,.0f} kWh a year to save, or {worth}.",
        f"Not counted: {total['left_out_buildings']} of {len(table)} buildings, which used "
        f"{total['left_out_kwh']:,.0f} of the {total['metered_kwh']:,.0f} kWh metered in that year.",
    ]
    if total["alike_suggested_kwh"] >= 1:
        lines.insert(2, f"Peers of the same use suggest {total['alike_suggested_kwh']:,.0f} kWh more.")
    for row in table.head(SHOWN).itertuples():
        left_out = f"  [not counted: {row.left_out_for}]" * (not row.counted)
        lines += [f"{row.rank:>3}  {row.name}  {row.shown_kwh:,.0f} kWh{left_out}", f"     {row.evidence}"]
    return "\n".join(lines)


def _comparison_text(heading: str, table: pd.DataFrame) -> str:
    counts = ", ".join(f"{count} {verdict}" for verdict, count in table["verdict"].value_counts().items())
    lines = [f"{heading}: {counts}."]
    for row in table.itertuples():
        kwh = row.avoided_kwh
        amount = (
            ""
            if kwh is None
            else f"  {abs(kwh):,.0f} kWh {'less' if kwh > 0 else 'more'} in {row.days_after} days"
        )
        lines += [f"{row.name}{amount}", f"  {row.finding}"]
    return "\n".join(lines)
