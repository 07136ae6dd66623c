"""`wattloom datasets`."""

from dashboard.cli.shared import AsJson, app, emit


@app.command()
def datasets(as_json: AsJson = False) -> None:
    """List the workspace's datasets, and those in the bin."""
    from core import store
    from core.errors import InputError

    listed = []
    lines = []
    for dataset in store.datasets():
        try:
            size = dataset.size_bytes
        except InputError:
            size = None
        listed.append(
            {
                "id": dataset.id,
                "name": dataset.name,
                "kind": dataset.kind,
                "size": size,
                "simulated": dataset.simulated,
            }
        )
        shown = "damaged" if size is None else f"{size / 1e6:,.1f} MB"
        lines.append(f"{dataset.name:<24} {dataset.kind:<10} {shown:>12}  {'simulated' * dataset.simulated}")
    lines = lines or ["No datasets yet. See `wattloom import --help`."]
    if binned := [dataset.name for dataset in store.binned()]:
        lines.append(f"In the bin: {', '.join(binned)}")
    emit(as_json, {"datasets": listed, "bin": binned}, "\n".join(lines))
