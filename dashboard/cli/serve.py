"""`wattloom serve`."""

from typing import Annotated

import typer

from dashboard.cli.shared import app


@app.command()
def serve(
    host: Annotated[
        str, typer.Option(envvar="WATTLOOM_HOST", help="The address to listen on.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(envvar="WATTLOOM_PORT", help="0 takes any free port.")] = 8050,
    prefix: Annotated[str, typer.Option(envvar="WATTLOOM_PREFIX", help="The path behind a proxy.")] = "/",
) -> None:
    """Serve the dashboard."""
    import waitress

    from dashboard.server.factory import create_app

    server = waitress.create_server(create_app(prefix).server, host=host, port=port, threads=8)
    print(f"Wattloom is at http://{host}:{server.effective_port}{prefix}", flush=True)
    server.run()
