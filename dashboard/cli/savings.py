"""`wattloom savings`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.errors import InputError
from dashboard.cli.shared import AsJson, DatasetName, app, emit, open_dataset, progress_bar, write_csv

if TYPE_CHECKING:
    from core.buildings.ranking import Ranking

SHOWN = 10


@app.command()
def savings(
    name: DatasetName,
    use: Annotated[str | None, typer.Option(help="Rank only the buildings of this use.")] = None,
    out: Annotated[Path | None, typer.Option(help="Write the whole ranking as CSV.")] = None,
    as_json: AsJson = False,
) -> None:
    """Rank buildings by indicative yearly saving."""
    from dataclasses import asdict

    from core.buildings.ranking import ranking

    dataset = open_dataset(name, "meters")
    with progress_bar():
        everything = ranking(dataset)
    ranked = everything.of_use(use)
    if ranked.table.empty:
        uses = ", ".join(sorted(set(everything.table["use"])))
        raise InputError(f"No building has the use “{use}”", f"Choose from: {uses}")
    if out:
        write_csv(out, ranked.for_export())
    result = {
        "total": ranked.totals(),
        "prices": asdict(ranked.prices),
        "buildings": ranked.table.to_dict("records"),
    }
    emit(as_json, result, _summary(ranked))


def _summary(ranked: Ranking) -> str:
    table, total = ranked.table, ranked.totals()
    lines = [
        f"Indicative saving: {total['saving_kwh']:,.0f} kWh a year, or {total['saving_money']:,.0f} "
        f"{ranked.prices.currency}.",
        f"Not counted, for doubtful data: {table['doubtful'].sum()} of {len(table)} buildings.",
    ]
    for row in table.head(SHOWN).itertuples():
        doubt = f"  [{row.doubts}]" if row.doubts else ""
        lines += [f"{row.rank:>3}  {row.name}  {row.saving_kwh:,.0f} kWh{doubt}", f"     {row.evidence}"]
    return "\n".join(lines)
