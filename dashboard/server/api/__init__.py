"""/api/: what each reading command prints with `--json`, from the command itself. See docs/api.md."""

from dashboard.server.api.routes import routes

__all__ = ["routes"]
