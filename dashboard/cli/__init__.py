"""The `wattloom` command. Each module here adds its commands to the groups in `shared`.

They import `core` inside the command, so that `--help` answers at once.
"""

import io
import pkgutil
import sys
from importlib import import_module

from core.errors import InputError
from dashboard.cli.shared import app


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # redirected on Windows, it has a code page without “₂”
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    try:
        app(arguments, prog_name="wattloom")
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
