"""What the present user may do. The server enforces it; pages ask only to hide what would be refused."""

import flask


def can_edit() -> bool:
    return flask.has_request_context() and flask.g.get("role", "editor") == "editor"
