"""The currency of a price, from evidence and never from a default."""

from __future__ import annotations

import re
from urllib.parse import urlsplit

from extractor.dom.document import Document
from extractor.locales.currencies import CODES, COUNTRIES, LANGUAGES, OTHER_CODES, SHARED_SIGNS, SIGNS
from extractor.values.numbers import plain
from extractor.values.price_roles import PRICE_MARK

# Each starts with a literal, which keeps the search through a large page fast. The most binding comes first.
_DECLARATIONS = (
    re.compile(r"""priceCurrency\\?["']?(?:\s{0,9}:\s{0,9}|\s{1,9}content=)\\?["']?([A-Z]{3})\b"""),
    re.compile(r"""price:currency["']?\s{1,9}content=["']?([A-Z]{3})\b"""),
    re.compile(r"""Shopify\.currency\s?=\s?\{"active":"([A-Z]{3})\b"""),
    re.compile(r"""urrency(?:_?[cC]ode)?\\?["']?\s?[:=]\s?\\?["']([A-Z]{3})\\?["']"""),
)
# "All prices are in CAD".
_NOTES = (re.compile(r" in ([A-Z]{3})\b"), re.compile(r" en ([A-Z]{3})\b"))
_LOCALE_PATH = re.compile(r"/[a-z]{2}[-_]([a-z]{2})(?:/|$)")
# Sold the world over, so they say nothing of the country.
_GENERIC_DOMAINS = frozenset({"co"})


def currency_of(symbol: str | None, document: Document) -> str | None:
    """The ISO code for a price's sign. A shared sign such as "$", or none, needs more evidence from the page."""
    sign = plain(symbol or "").strip()
    if sign.upper() in CODES or sign in OTHER_CODES:
        return sign.upper()
    if sign in SIGNS:
        return SIGNS[sign]
    stated = document.currency.upper() if document.currency else None
    if sign not in SHARED_SIGNS:
        return stated or next(iter(document.memo(_declared)), None)
    possible = SHARED_SIGNS[sign]
    if stated in possible:
        return stated
    if len(possible) == 1:
        return possible[0]
    return next((code for code in (*document.memo(_declared), *document.memo(_local)) if code in possible), None)


def _declared(document: Document) -> list[str]:
    """Codes that the markup, scripts or small print name. Several of one kind are a currency switcher."""
    codes: list[str] = []
    if "urrency" in document.html:
        for pattern in _DECLARATIONS:
            if len(found := set(pattern.findall(document.html)) & (CODES | OTHER_CODES)) == 1:
                codes += found
    notes = {
        found[1]
        for pattern in _NOTES
        for found in pattern.finditer(document.html)
        if found[1] in CODES and PRICE_MARK.search(document.html[max(0, found.start() - 30) : found.start()].lower())
    }
    return [*codes, *notes] if len(notes) == 1 else codes


def _local(document: Document) -> list[str]:
    """Codes of the country in the address, then of the page's language. Themes often leave "en-US" in place."""
    try:
        url = urlsplit(document.url.lower())
    except ValueError:
        url = urlsplit("")
    host = url.hostname or ""
    domain = host.rpartition(".")[2]
    in_path = _LOCALE_PATH.match(url.path)
    language, *subtags = document.language.split("-")
    countries = [
        in_path[1] if in_path else "",
        "" if domain in _GENERIC_DOMAINS and not host.endswith(".com." + domain) else domain,
        *reversed(subtags),
    ]
    codes = [*(COUNTRIES.get(country) for country in countries), LANGUAGES.get(language)]
    return [code for code in codes if code]
