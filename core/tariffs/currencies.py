"""A currency may be written as a sign or as a code."""

from core.errors import InputError

SIGNS = {"EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"} | dict.fromkeys(("USD", "CAD", "AUD", "NZD"), "$")


def sign_of(currency: str) -> str:
    """What stands before an amount."""
    return SIGNS.get(currency.upper(), currency)


def same_currency(one: str, other: str) -> bool:
    """£ is GBP, and $ is any dollar, but USD is not CAD. One that is not stated matches all."""
    one = one.upper()
    other = other.upper()
    return not (one and other) or one in (other, sign_of(other)) or other == sign_of(one)


def check_currency(what: str, stated: str, held: str) -> None:
    if not same_currency(stated, held):
        raise InputError(
            f"{what} is in {stated}, a second currency: the rest is in {held}",
            f"Give it in {held}; Wattloom converts no currencies",
        )
