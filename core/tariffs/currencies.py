"""A currency may be written as a sign or as a code."""

import re
from dataclasses import dataclass

from core.errors import InputError

SIGNS = {"EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"} | dict.fromkeys(("USD", "CAD", "AUD", "NZD"), "$")

_ISO_4217 = """
AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN BWP BYN BZD CAD
CDF CHF CLP CNY COP CRC CUC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD GNF
GTQ GYD HKD HNL HRK HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS KHR KMF KPW KRW KWD KYD KZT LAK
LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR
PAB PEN PGK PHP PKR PLN PYG QAR RON RSD RUB RWF SAR SBD SCR SDG SEK SGD SHP SLE SLL SOS SRD SSP STN SVC
SYP SZL THB TJS TMT TND TOP TRY TTD TWD TZS UAH UGX USD UYU UZS VED VES VND VUV WST XAF XCD XCG XOF XPF
YER ZAR ZMW ZWG ZWL
"""
CODES = frozenset(_ISO_4217.split())
_ALSO_WORDS = {"ALL", "BAM", "BOB", "COP", "CUP", "GEL", "MAD", "MOP", "PEN", "SOS", "TOP", "TRY"}
_NO_DOLLARS = {
    "AED",
    "AMD",
    "BHD",
    "DZD",
    "GMD",
    "IQD",
    "JOD",
    "KWD",
    "LYD",
    "MAD",
    "MKD",
    "RSD",
    "TND",
    "VND",
}
_SHARED = {
    "$": {code for code in CODES - _NO_DOLLARS if code.endswith("D")} | {"MXN", "ARS", "CLP", "COP", "UYU"},
    "¥": {"JPY", "CNY"},
    "KR": {"SEK", "NOK", "DKK", "ISK"},
    "RS": {"INR", "PKR", "LKR", "NPR"},
}
"""Signs that several currencies use, and which are therefore kept as signs."""
_SPELLINGS = {
    "EUR": "€ euro euros",
    "GBP": "£ sterling",
    "USD": "us$",
    "CAD": "c$ ca$",
    "AUD": "a$ au$",
    "NZD": "nz$",
    "HKD": "hk$",
    "SGD": "s$",
    "TWD": "nt$",
    "MXN": "mx$",
    "BRL": "r$",
    "JPY": "円 yen",
    "CNY": "元 rmb yuan",
    "CHF": "fr sfr franken",
    "INR": "₹",
    "KRW": "₩",
    "PLN": "zł",
    "CZK": "kč",
    "RUB": "₽",
    "TRY": "₺",
    "ILS": "₪",
    "UAH": "₴",
    "NGN": "₦",
    "PHP": "₱",
    "THB": "฿",
    "VND": "₫",
    "$": "$ dollar dollars",
    "¥": "¥ ￥",
    "kr": "kr kroner kronor",
}
_ONLY_ALONE = {"r": "ZAR", "rm": "MYR", "ft": "HUF", "lei": "RON", "rs": "Rs", "rp": "Rp", "pounds": "GBP"}
_NAMED = {word: currency for currency, words in _SPELLINGS.items() for word in words.split()}
_HUNDREDTHS = (
    dict.fromkeys(("p", "pence", "gbx"), "GBP")
    | dict.fromkeys(("c", "¢", "ct", "cts", "cent", "cents", "centimes", "céntimos", "centavos"), "")
    | dict.fromkeys(("øre", "öre"), "kr")
    | {"eurocent": "EUR", "eurocents": "EUR", "rappen": "CHF", "groszy": "PLN", "paise": "INR"}
)
_WORD = re.compile(r"\b[A-Za-z]{1,2}\$|[^\W\d_]+|[^\w\s]")
_THOUSANDS = re.compile(
    rf"(?<![\d,.])000s?\b|\bthousands?\b|\bk ?(?=[€£$])|(?<=[€£$])k\b|\b[kT](?=(?:{'|'.join(CODES)})\b)"
)


@dataclass(frozen=True)
class Money:
    """What amounts are written in. It is false where nothing is said."""

    currency: str = ""
    factor: float = 1.0
    """To whole units of the currency."""

    def __bool__(self) -> bool:
        return bool(self.currency) or self.factor != 1

    def __or__(self, other: "Money") -> "Money":
        """With what the other adds: `$` and `CAD` are CAD, and `cents` and `EUR` are cents of a euro."""
        is_vague = not self.currency or other.currency in _SHARED.get(self.currency.upper(), ())
        return Money(
            other.currency if is_vague else self.currency, other.factor if self.factor == 1 else self.factor
        )


def money_in(text: str) -> Money:
    """The money that a heading or a cell names. What may be another word counts alone or in brackets."""
    rest, thousands = _THOUSANDS.subn(" ", text.replace("GBp", "pence"))
    apart = {part.strip(" .") for part in re.split(r"[()\[\]]", rest)}
    words = _WORD.findall(rest)
    found = Money()
    for word in words:
        lower = word.lower()
        if word.upper() in CODES and (word.upper() not in _ALSO_WORDS or (word in apart and word.isupper())):
            found |= Money(word.upper())
        elif lower in _HUNDREDTHS and (
            len(word) > 1 or word in apart or word == "¢" or word == words[-1] == "p"
        ):
            found |= Money(_HUNDREDTHS[lower], 0.01)
        elif lower in _NAMED or (lower in _ONLY_ALONE and word in apart):
            found |= Money(_NAMED.get(lower) or _ONLY_ALONE[lower])
    return found | Money(factor=1000) if found and thousands else found


def sign_of(currency: str) -> str:
    """What stands before an amount."""
    return SIGNS.get(currency.upper(), currency)


def same_currency(one: str, other: str) -> bool:
    """£ is GBP, and $ is any dollar, but USD is not CAD. One that is not stated matches all."""
    one, other = (_NAMED.get(text.lower(), text).upper() for text in (one, other))
    return not (one and other) or one in (other, *_SHARED.get(other, ())) or other in _SHARED.get(one, ())


def check_currency(what: str, stated: str, held: str) -> None:
    if not same_currency(stated, held):
        raise InputError(
            f"{what} is in {stated}, a second currency: the rest is in {held}",
            f"Give it in {held}; Wattloom converts no currencies",
        )
