"""The page's settings."""

from dashboard.components.view import View


class UsersView(View):
    user: str = ""
