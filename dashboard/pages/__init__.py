"""Each package here is a page, and exports `PAGE`."""

import pkgutil
from functools import cache
from importlib import import_module

from dashboard.components.page import Page


@cache
def all_pages() -> dict[str, Page]:
    pages = [import_module(f"{__name__}.{found.name}").PAGE for found in pkgutil.iter_modules(__path__)]
    return {page.name: page for page in sorted(pages, key=lambda page: page.order)}
