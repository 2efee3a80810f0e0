"""What a URL says of its page: that it acts, is in another language, narrows a list, or names a category."""

from __future__ import annotations

import re
from functools import lru_cache
from urllib.parse import parse_qsl, unquote

from extractor.dom.urls import bare_name, canonical, is_route, site_of, split
from extractor.locales import currencies
from extractor.locales import site_links as words
from extractor.locales import urls as url_words
from extractor.values.phrases import Phrases

ACTIONS = Phrases({"action": words.ACTIONS})
PAGES = Phrases(words.PAGES)

_EXTENSION = re.compile(r"\.(?:s?html?|php|aspx?|jsp|cfm|cgi|do)$")
_FILE = re.compile(
    r"\.(?:jpe?g|png|gif|webp|avif|svg|ico|pdf|zip|gz|docx?|xlsx?|csv|mp[34]|css|js|json|xml|rss|atom|ics|txt)$"
)
_REGIONAL = re.compile(r"(?!hi-fi)([a-z]{2})[-_]([a-z]{2})")
_DATE = re.compile(r"(?:^|/)(?:19|20)\d\d(?:[/-](?:0?[1-9]|1[0-2])(?:[/-][0-3]?\d)?)$")
_TRAILING_ID = re.compile(r"[_-]c?\d+$")
_OWN_NUMBER = re.compile(r"\d{3}")
_ID_IN_SLUG = re.compile(r"\d{5}|-[a-z]?(?!(?:19|20)\d\d)\d{3,}$")
_ID_FOLDER = re.compile(r"[a-z]*\d[a-z\d]*")
_PRODUCT_FOLDERS = url_words.PRODUCT_FOLDERS | {"products"}
_FILTER_SEGMENT = re.compile(r"^(?:f|filters?|sort|sort-?by|order-?by)$|^(?:filter|sort)[-_:]|[=]")
_FILTER_PREFIXES = ("filter", "sort", "order", "facet", "selectedfacet", "pref", "minprice", "maxprice", "price")
_ACTING_PARAMETER = re.compile(r"addto|add2|removeitem|removefrom|wishlist|compare|log(?:out|off)|wpnonce|^add$|^buy$")
_ROUTING = frozenset(map(bare_name, url_words.ROUTING - {"view"}))
_SECTIONS = url_words.SECTIONS | words.CATEGORY_FOLDERS
_CONTEXT = words.CATEGORY_PARAMETERS - {"c", "cid"}


@lru_cache(maxsize=4096)
def folders_of(url: str) -> tuple[str, ...]:
    """The segments of the path and of a script's route, in lower case, without an extension or "index"."""
    _, _, path, _, fragment = split(url[:2000])
    if is_route(fragment) and "=" not in (route := fragment.lstrip("!").partition("?")[0]):
        path += f"/{route}"
    folders = [_EXTENSION.sub("", folder) for folder in unquote(path).lower().split("/") if folder]
    return tuple(folders[:-1] if folders[-1:] in (["index"], ["default"]) else folders)


@lru_cache(maxsize=1024)
def parameters_of(url: str) -> dict[str, str]:
    """The query's values by bare name, without tracking. The result is shared: do not change it."""
    if "?" not in url:
        return {}
    return {bare_name(name): value for name, value in parse_qsl(split(canonical(url))[3], keep_blank_values=True)}


def locale_of(url: str) -> str:
    """The first folder, if it may name a language or a region: "fr", "en-gb"."""
    first = next(iter(folders_of(url)), "")
    regional = _REGIONAL.fullmatch(first)
    return first if not words.LANGUAGE_CODES.isdisjoint(regional.groups() if regional else [first]) else ""


def language_asked(url: str) -> str:
    """The language that a parameter names by its code, as "?lang=fr" does; else ""."""
    values = (value.lower() for name, value in parameters_of(url).items() if name in words.LANGUAGE_PARAMETERS)
    return next((value[:2] for value in values if _REGIONAL.fullmatch(value) or value in words.LANGUAGE_CODES), "")


def without_locale(url: str) -> tuple[str, ...]:
    return folders_of(url)[bool(locale_of(url)) :]


def is_home(url: str) -> bool:
    """Whether a URL is a site's root, or that of one of its languages."""
    folders = without_locale(url)
    is_root = folders in ((), ("home",)) or (len(folders) == 1 and folders[0] in words.LANGUAGE_CODES)
    parameters = parameters_of(url)
    is_plain = all(name in words.LANGUAGE_PARAMETERS or value == "common/home" for name, value in parameters.items())
    return is_root and is_plain and not is_route(split(canonical(url))[4])


def acts(url: str) -> bool:
    """Whether requesting a URL may change something, such as a cart or a login, or shows one visitor's own page."""
    parameters = parameters_of(url)
    if any(map(_ACTING_PARAMETER.search, parameters)):
        return True
    routes = [value for name, value in parameters.items() if name in _ROUTING or name in words.VERB_PARAMETERS]
    parts = [part for route in routes for part in route.lower().split("/")]
    return any(bare_name(part) in words.VERBS or ACTIONS.whole(part) for part in (*parts, *_own_folders(url)))


def names_category(url: str) -> bool:
    """Whether a URL has a folder or a parameter in which sites keep their categories."""
    folders = folders_of(url)
    if not _PRODUCT_FOLDERS.isdisjoint(folders[1:-1]) and words.CATEGORY_FOLDERS.isdisjoint(folders[-2:-1]):
        return False  # "/collections/tea/products/sencha"
    parameters = parameters_of(url)
    names_item = any("product" in name for name in parameters.keys() - words.CATEGORY_PARAMETERS)
    by_query = not (names_item or words.CATEGORY_PARAMETERS.isdisjoint(parameters))
    return by_query or not words.CATEGORY_FOLDERS.isdisjoint(folders[:-1])


def kind_of_page(url: str) -> str:
    """What the URL says that the page is instead of a list, such as "blog", "search" or "file"; else ""."""
    folders, parameters = folders_of(url), parameters_of(url)
    if folders and _FILE.search(folders[-1]):
        return "file"
    if _DATE.search("/".join(folders)):
        return "calendar"
    if any(parameters.get(name) for name in words.SEARCH_PARAMETERS):
        return "search"
    return next(filter(None, map(PAGES.whole, _own_folders(url)[:2])), "")


def is_section_or_notice(url: str) -> bool:
    """Whether a URL ends in a word, such as "legal", that names a paper's section as well as a page about the site."""
    return not words.NEWS_SECTIONS.isdisjoint(folders_of(url)[-1:])


def switch_of(url: str, here: str) -> str:
    """ "language" or "currency" if the link sets one that the page at `here` does not have; else ""."""
    folders = folders_of(url)
    for name, value in [*_changed(url, here).items(), *zip(map(bare_name, folders[-2:-1]), folders[-1:], strict=False)]:
        is_code = value.upper() in currencies.CODES
        if (name in words.CURRENCY_PARAMETERS and (is_code or "?" in url)) or (is_code and value.isupper()):
            return "currency"
        if name in words.LANGUAGE_PARAMETERS and (name != "store" or "___store" in url):
            return "language"
    return ""


def is_view(url: str, here: str) -> bool:
    """Whether a link orders or narrows a list by a parameter or a folder that is known to do so."""
    changed = _changed(url, here).keys() - _ROUTING
    if changed and all(name in url_words.VIEW or name.startswith(_FILTER_PREFIXES) for name in changed):
        return folders_of(url) == folders_of(here)
    return is_below(url, here) and any(map(_FILTER_SEGMENT.search, folders_of(url)[len(folders_of(here)) :]))


def is_narrowed(url: str) -> bool:
    """Whether a URL has a parameter that is called a filter."""
    return any(name.startswith(("filter", "facet", "selectedfacet")) for name in parameters_of(url))


def without_order(url: str) -> str:
    """A URL without the parameters that sort its list, which some sites hand on to every link of the menu."""
    start, _, query = url.partition("?")
    if not query or "#" in url:
        return url
    kept = [pair for pair in query.split("&") if not bare_name(pair.partition("=")[0]).startswith(("sort", "order"))]
    return f"{start}?{'&'.join(kept)}" if kept else start


def is_below(url: str, parent: str) -> bool:
    """Whether a URL extends another's path, as "/camping/tents_5" does "/camping_4", or its category parameter."""
    own, above = folders_of(url), folders_of(parent)
    if own == above:
        old = parameters_of(parent)
        changed = ((name, value) for name, value in _changed(url, parent).items() if name in words.CATEGORY_PARAMETERS)
        is_top = words.CATEGORY_PARAMETERS.isdisjoint(old)
        return any(is_top or value.startswith(f"{old.get(name)}_") for name, value in changed)
    if len(own) <= len(above) or own[: len(above)][:-1] != above[:-1]:
        return False
    return not above or own[len(above) - 1] in (above[-1], _TRAILING_ID.sub("", above[-1]))


def parents_among(found: list[str]) -> set[str]:
    """Those URLs that have another of them below, by their folders."""
    above = {folders[:end] for folders in map(folders_of, found) for end in range(1, len(folders))}
    own = ((url, folders) for url in found if (folders := folders_of(url)))
    return {url for url, one in own if one in above or (*one[:-1], _TRAILING_ID.sub("", one[-1])) in above}


def pattern_of(url: str, here: str = "") -> str:
    """The shape of a URL, which links that lead to the same kind of page share: "/blog/*", "./*", ".?brand".

    A link that extends the page at `here` is described from there, so that a filter has one pattern on every list.
    """
    folders, above = folders_of(url), folders_of(here)
    if above and (folders == above or is_below(url, here)):
        path, names = "." + "/*" * (len(folders) - len(above)), _changed(url, here)
    else:
        fixed = 1 + bool(locale_of(url))
        shape = [
            folder
            if place < len(folders) and (folder in _SECTIONS or (place <= fixed and not _has_digit(folder)))
            else "*"
            for place, folder in enumerate(folders, 1)
        ]
        path, names = "/" + "/".join(shape), parameters_of(url)
    query = sorted(f"{name}={value[:40]}" if name in _ROUTING else name for name, value in names.items())
    return path + (f"?{'&'.join(query)}" if query else "")


def item_name(url: str) -> tuple[str, bool]:
    """What stays of an item's URL in whichever category it is shown, and whether that looks like an item's own."""
    folders, query = folders_of(url), split(canonical(url))[3]
    kept = [pair for pair in query.split("&") if pair and bare_name(pair.partition("=")[0]) not in _CONTEXT]
    last = folders[-1] if folders else ""
    is_unique = is_in_product_folder(url) or bool(_OWN_NUMBER.search(last) and "-" in last)
    return f"{site_of(url)}/{'/'.join([*_id_folders(folders), last])}?{'&'.join(kept)}", is_unique


def is_in_product_folder(url: str) -> bool:
    return not _PRODUCT_FOLDERS.isdisjoint(folders_of(url)[-2:-1])


def _id_folders(folders: tuple[str, ...]) -> tuple[str, ...]:
    """The id or the date before a slug, as in "/jobs/4711/cook". Others may then have the same slug."""
    start = len(folders) - 1
    while start > 0 and _ID_FOLDER.fullmatch(folders[start - 1]):
        start -= 1
    ids, before = folders[start:-1], "".join(folders[:start][-1:])
    if before in words.CATEGORY_FOLDERS or _ID_IN_SLUG.search("".join(folders[-1:])):
        return ()
    return ids if before in _SECTIONS or _OWN_NUMBER.search("".join(ids)) else ()


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _own_folders(url: str) -> list[str]:
    """The folders that the site's software names. What follows "/category/" or "/product/" is the owner's choice."""
    own: list[str] = []
    for folder in without_locale(url):
        if folder in words.CATEGORY_FOLDERS or folder in _PRODUCT_FOLDERS:
            last = folders_of(url)[-1]
            return [*own, last] if bare_name(last) in words.VERBS else own
        own.append("" if _has_digit(folder) else folder)
    return own


def _changed(url: str, here: str) -> dict[str, str]:
    old = parameters_of(here)
    return {name: value for name, value in parameters_of(url).items() if old.get(name) != value}
