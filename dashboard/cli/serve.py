"""`wattloom serve`. Each option stands for a variable, which is all that workers and gunicorn read."""

import errno
import html
import logging
import os
import signal
import socket
import sys
import threading
import webbrowser
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlencode

import typer

from core.errors import InputError
from dashboard.cli.shared import app

THREADS = 8


def _setting(name: str, help: str, **rules: Any) -> Any:
    return typer.Option(envvar=f"WATTLOOM_{name}", help=help, show_envvar=True, **rules)


@app.command()
def serve(
    context: typer.Context,
    host: Annotated[str, _setting("HOST", "The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, _setting("PORT", "0 takes any free port.", min=0, max=65535)] = 8050,
    prefix: Annotated[str | None, _setting("PREFIX", "The path behind a proxy, such as /energy/.")] = None,
    trusted_proxy: Annotated[str | None, _setting("TRUSTED_PROXY", "The proxy's addresses.")] = None,
    user_header: Annotated[str | None, _setting("USER_HEADER", "Where that proxy names the user.")] = None,
    home: Annotated[Path | None, _setting("HOME", "The workspace.")] = None,
    cache_mb: Annotated[int | None, _setting("CACHE_MB", "The cache's size on disk.", min=1)] = None,
    jobs: Annotated[int | None, _setting("JOBS", "How many long jobs run at once.", min=1)] = None,
    log: Annotated[str | None, _setting("LOG", "debug, info, warning or error.")] = None,
) -> None:
    """Serve the dashboard."""
    given = {name: value for name, value in context.params.items() if value is not None}
    os.environ.update({f"WATTLOOM_{name.upper()}": str(value) for name, value in given.items()})
    with _listen(host, port) as listener:
        _run(listener, host)


def _listen(host: str, port: int) -> socket.socket:
    from core import store
    from core.runtime import workspace
    from dashboard.server.settings import Settings

    workspace.start_logging()
    store.datasets()  # refuses a newer format before anything is written
    Settings.from_environment()  # refuses a bad setting before the port is taken
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use", "Choose another with --port") from error
        raise InputError(f"Cannot listen on {host}:{port}: {error.strerror}", "Check --host") from error


def _run(listener: socket.socket, host: str) -> None:
    from core.runtime import workers

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    workers.warm_up()  # it starts on another core while Dash is imported

    import waitress

    from core.ingest.limits import UPLOAD_BYTES
    from dashboard.server import upkeep
    from dashboard.server.factory import create_server

    logging.getLogger("waitress.queue").setLevel("ERROR")  # it warns of every request that has to wait
    application = create_server()
    server = waitress.create_server(
        application,
        sockets=[listener],
        threads=THREADS,
        ident="",
        connection_limit=500,  # a browser keeps six open
        asyncore_use_poll=True,
        clear_untrusted_proxy_headers=False,  # the application refuses or believes them
        max_request_body_size=UPLOAD_BYTES + 2**20,
    )
    upkeep.start()
    place = f"{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    _announce(f"http://{place}{application.config['PREFIX']}")
    server.run()


def _announce(address: str) -> None:
    """Print the address and, at a desktop, open it. Once there are users, the token stays out of logs."""
    from dashboard.accounts import tokens
    from dashboard.server.settings import Settings

    alone = not Settings.from_environment().has_logins()
    if alone or sys.stdout.isatty():
        address += f"?{urlencode({'token': tokens.start_up_token()})}"
    print(f"Wattloom is at {address}", flush=True)
    desktop = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if alone and (os.environ.get("BROWSER") or (desktop and sys.stdout.isatty())):
        threading.Thread(target=_open_browser, args=(address,), daemon=True).start()


def _open_browser(address: str) -> None:
    """Through a private file, since every account on the machine can read a browser's command line."""
    from core.runtime import workspace
    from core.runtime.files import write_atomically

    page = workspace.folder("logins") / "open.html"
    write_atomically(page, f'<meta http-equiv="refresh" content="0; url={html.escape(address)}">'.encode())
    webbrowser.open(page.as_uri())
