from functools import partial

import pytest
from werkzeug.security import generate_password_hash

from dashboard.accounts import users
from dashboard.server.factory import create_app
from tests.dashboard.visitor import Visitor

PASSWORD = "correct horse"


@pytest.fixture
def visit(monkeypatch):
    """`visit(PREFIX="/x/")` builds the application with these settings, and gives a visitor to it."""

    def build(*, owner=False, **settings):
        for name, value in settings.items():
            monkeypatch.setenv(f"WATTLOOM_{name}", value)
        app = create_app()
        visitor = Visitor(app.server.test_client(), app.config.url_base_pathname, owner=owner)
        visitor.app = app
        return visitor

    return build


@pytest.fixture
def accounts(monkeypatch):
    """The editor "eda" and the viewer "vic", whose hashes are cheap to check. Gives their password."""
    monkeypatch.setattr(
        users, "generate_password_hash", partial(generate_password_hash, method="pbkdf2:sha256:1")
    )
    users.add("eda", "editor", PASSWORD)
    users.add("vic", "viewer", PASSWORD)
    return PASSWORD
