"""What energy costs and emits: tariffs, the charges that they make, and a dataset's price book."""

from core.tariffs.editing import add, add_hourly_factors, assign, remove, set_accounts, set_factor, unassign
from core.tariffs.files import read_tariff
from core.tariffs.load import Load, timeline
from core.tariffs.marginal import MarginalRates, marginal_rates
from core.tariffs.price_book import READS, Book, book, currency
from core.tariffs.pricing import Charges, charges
from core.tariffs.tariff import Tariff

__all__ = [
    "READS",
    "Book",
    "Charges",
    "Load",
    "MarginalRates",
    "Tariff",
    "add",
    "add_hourly_factors",
    "assign",
    "book",
    "charges",
    "currency",
    "marginal_rates",
    "read_tariff",
    "remove",
    "set_accounts",
    "set_factor",
    "timeline",
    "unassign",
]
