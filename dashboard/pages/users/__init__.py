"""/users: who may log in or call, and what they see. For administrators."""

from dashboard.components.page import Page
from dashboard.pages.users.edits import edits
from dashboard.pages.users.layout import layout
from dashboard.pages.users.slots import slots
from dashboard.pages.users.view import UsersView

PAGE = Page("users", "Users", "people", 110, (), UsersView, layout, slots, edits=edits, for_admins=True)
