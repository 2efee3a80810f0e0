"""The currency of a price, from evidence and never from a default."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from urllib.parse import urlsplit

from extractor.dom.document import Document
from extractor.locales.currencies import CODES, GENERIC_DOMAINS, LOCAL_SIGNS, OTHER_CODES, SHARED_SIGNS, SIGNS
from extractor.locales.values import PRICE_WORDS
from extractor.values.numbers import plain

# Each follows "urrency", so that one search of a large page finds the places for all. The most binding comes first.
_DECLARATIONS = (
    re.compile(r"""(?<=priceCurrency)\\?["']?(?:\s{0,9}:\s{0,9}|\s{1,9}content=)\\?["']?([A-Z]{3})\b"""),
    re.compile(r"""(?<=price:currency)["']?\s{1,9}content=["']?([A-Z]{3})\b"""),
    re.compile(r"""(?<=Shopify\.currency)\s?=\s?\{"active":"([A-Z]{3})\b"""),
    re.compile(r"""(?:_?[cC]ode)?\\?["']?\s?[:=]\s?\\?["']([A-Z]{3})\\?["']"""),
)
# "All prices are in CAD". It starts with a literal, which keeps the search fast.
_NOTE = re.compile(r"n (?<= [ie]n )([A-Z]{3})\b")
_DOLLARS = {"Canadian": "CAD", "Australian": "AUD", "New Zealand": "NZD", "Singapore": "SGD", "US": "USD"}
_DOLLAR_NOTE = re.compile(rf"rices (?:\w+ ){{0,3}}in ({'|'.join(_DOLLARS)}) [dD]ollars")
_CHOSEN_DOLLAR = re.compile(r"selected(?<= selected)(?:=[^<>]{0,60}| [^<>]{0,60})?>\s{0,40}([A-Z]{2}D)\s{0,40}</option")
_LOCALE_PATH = re.compile(r"/[a-z]{2}[-_]([a-z]{2})(?:/|$)")
# Languages of many countries, which say nothing of the currency.
_WORLD_LANGUAGES = ("en", "es", "fr", "pt", "ar")


def currency_of(symbol: str | None, document: Document) -> str | None:
    """The ISO code for a price's sign. A shared sign such as "$", or none, needs more evidence from the page."""
    sign = plain(symbol or "").strip()
    if sign.upper() in CODES or sign in OTHER_CODES:
        return sign.upper()
    if sign in LOCAL_SIGNS and (code := page_currency(document, LOCAL_SIGNS[sign])):
        return code
    if sign in SIGNS:
        return SIGNS[sign]
    possible = SHARED_SIGNS.get(sign, LOCAL_SIGNS.get(sign))
    if possible is None:
        return (document.currency or "").upper() or next(iter(document.memo(_declared) or document.memo(_noted)), None)
    is_telling = len(possible) == 1 and (sign in SHARED_SIGNS or len(sign) > 1)
    return possible[0] if is_telling else page_currency(document, possible)


def page_currency(document: Document, among: tuple[str, ...] | None = None) -> str | None:
    """The currency that the user, the page's code, its URL or its language points to, in that order."""
    return next((code for code in _evidence(document) if among is None or code in among), None)


def _evidence(document: Document) -> Iterator[str]:
    if document.currency:
        yield document.currency.upper()
    yield from document.memo(_declared)
    yield from document.memo(_noted)
    yield from document.memo(_local)


def _declared(document: Document) -> list[str]:
    """Codes that the markup or scripts name. Several of one kind are a currency switcher."""
    html, codes = document.html, list[str]()
    places = [found.end() for found in re.finditer("urrency", html)]
    for pattern in _DECLARATIONS:
        named = {found[1] for place in places if (found := pattern.match(html, place))} & (CODES | OTHER_CODES)
        codes += named if len(named) == 1 else ()
    return codes


def _noted(document: Document) -> list[str]:
    """The one code that the small print names, or else that a switcher has selected."""
    html = document.html
    leads = ((found[1], html[max(0, found.start() - 32) : found.start() - 2]) for found in _NOTE.finditer(html))
    notes = {code for code, lead in leads if code in CODES and any(word in lead.lower() for word in PRICE_WORDS)}
    notes |= {_DOLLARS[found[1]] for found in _DOLLAR_NOTE.finditer(html)}
    notes = notes or {found[1] for found in _CHOSEN_DOLLAR.finditer(html)} & CODES
    return [*notes] if len(notes) == 1 else []


def _local(document: Document) -> list[str]:
    """Codes of the country in the URL, then of the page's language. Themes often leave "en-US" in place."""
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
        "" if domain in GENERIC_DOMAINS and not host.endswith(".com." + domain) else domain,
        *reversed(subtags),
    ]
    if language and language not in _WORLD_LANGUAGES:
        countries.append(_home_country(language, subtags[0] if subtags else ""))
    return [code for country in countries if len(country) == 2 and (code := _currency_in(country.upper()))]


@cache
def _currency_in(country: str) -> str | None:
    from babel.numbers import get_territory_currencies  # slow to import

    codes = get_territory_currencies("GB" if country == "UK" else country)
    return str(codes[0]) if codes else None


def _home_country(language: str, script: str) -> str:
    from babel.core import get_global

    likely = get_global("likely_subtags")
    return str(likely.get(f"{language}_{script.title()}") or likely.get(language, "")).rpartition("_")[2]
