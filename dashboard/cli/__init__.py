"""The `wattloom` command. Each module here adds its commands to the groups in `shared`.

They import `core` inside the command, so that `--help` answers at once.
"""

import io
import sys

from core.errors import InputError
from dashboard.cli.shared import all_commands


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # redirected on Windows, it has a code page without “₂”
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        all_commands()(arguments, prog_name="wattloom")
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
