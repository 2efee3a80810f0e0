"""The number in an item's URL, which stays when the item is renamed or moved: 123 in /tea/123-sencha.html."""

from __future__ import annotations

import re
from typing import NamedTuple

from extractor.dom.urls import bare_name, split

# A date, a segment such as "ref=list_3", and a file's ending.
_NOISE = re.compile(
    r"/(?:19|20)\d\d[/-](?:0?[1-9]|1[0-2])(?:[/-](?:0?[1-9]|[12]\d|3[01]))?(?=[/-]|$)"
    r"|/[^/=]*+=[^/]*|\.[a-z]{2,5}$"
)
_ESCAPE = re.compile(r"%[0-9a-f]{2}")
_YEAR = re.compile(r"(?:19|20)\d\d")
_WORD = re.compile(r"[^-_.,~+\s]+")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# "123", "p123" or "b07x4k9"; not an amount such as "100g" or "20x30cm".
_ID = re.compile(r"(?!\d+(?:x\d+)+[a-z]*$|\d+[a-z]+$)[a-z]*+\d[a-z0-9]*+")
_ID_PARAMETER = re.compile(r"(?:products?|prod|item|article|art|job|variant|variation|p)?id|id(?:product|item|article)")
_OTHER_PARAMETERS = frozenset({"product", "item", "article", "sku", "variant", "p"})


class UrlId(NamedTuple):
    value: str
    confident: bool
    """It is too long, or too well labelled, to be a size or a counter."""
    from_title: bool = False
    """The title holds it too, as in /iphone-15, so another item may have it."""


def url_id(url: str, title: str = "") -> UrlId | None:
    """`url` is canonical, and `title` is in lower case."""
    _, _, path, query, route = split(url.lower())
    in_path = _in_path(f"{path.rstrip('/')}/{route.lstrip('!/').partition('?')[0]}" if route else path, title)
    if not query:
        return in_path
    pairs = (pair.partition("=") for pair in query.split("&"))
    in_query = [value for name, _, value in pairs if _names_an_id(bare_name(name)) and _ID.fullmatch(value)]
    if not in_query:
        return in_path
    return UrlId(" ".join([in_path.value, *in_query] if in_path and not in_path.from_title else in_query), True)


def _names_an_id(parameter: str) -> bool:
    return parameter in _OTHER_PARAMETERS or bool(_ID_PARAMETER.fullmatch(parameter))


def _in_path(path: str, title: str) -> UrlId | None:
    """The folder before the last segment, or that segment's first or last word. It is called for every item."""
    if len(path) > 36 and (found := _UUID.search(path)):
        return UrlId(found[0], True)
    path = _ESCAPE.sub("-", path) if "%" in path else path
    folder, _, last = _NOISE.sub("/", path).rstrip("/").rpartition("/")
    words = _WORD.findall(last) or [""]
    first, end, parent = words[0], words[-1], folder.rstrip("/").rpartition("/")[2]
    candidates = []
    if _ID.fullmatch(first):
        candidates.append(_candidate(first, 3, len(words) > 1 and title.startswith(first) and words.count(first) == 1))
    if len(words) > 1 and _ID.fullmatch(end):
        title = title.replace(".", "")
        in_title = end in title and end in (*re.findall(r"\w+", title), *re.findall(r"\d+", title))
        candidates.append(_candidate(end, 4, in_title and words.count(end) == 1))
    if _ID.fullmatch(parent) and not _ID.fullmatch(last):
        candidates.insert(0, _candidate(parent, 3))
    if len(candidates) > 1:
        return max(candidates, key=lambda found: (not found.from_title, found.confident, len(found.value)))
    return candidates[0] if candidates else None


def _candidate(word: str, least_digits: int, from_title: bool = False) -> UrlId:
    digits = len(word) if word.isdigit() else sum(map(str.isdigit, word))
    return UrlId(word, digits >= least_digits and not _YEAR.fullmatch(word), from_title)
