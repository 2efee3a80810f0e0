"""How a link's URL relates to the page's own: one page on, back, another view, or somewhere else."""

from __future__ import annotations

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from extractor.dom.urls import bare_name, is_route, split, without_tracking
from extractor.locales import urls as names

_PAGE_WORDS = "|".join(sorted(names.PAGE, key=len, reverse=True))
_PAGE_IN_PATH = re.compile(rf"[/_,.;~-]({_PAGE_WORDS})[/_,.:=-]?(\d{{1,5}})(?=[/_,.;-]|$)")
_OFFSET_IN_PATH = re.compile(r"[/_,.;-](?:offset|start|skip|from)[/_,:=-]?(\d{1,7})(?=[/_,.;-]|$)")
_CURSOR_IN_PATH = re.compile(r"/(?:after|before|cursor|next|page)[/=-][^/]+$")
_DEFAULT_FILE = re.compile(r"(?:/(?:index|default))?(?:\.(?:s?html?|php|aspx?|jsp))?/?$")
_PAGE_NAME = re.compile(r"(?:page|seite|pagina)(?:n|no|nr|num|number|index)?\d{0,3}$|^pagen\d+$")
_OTHER_PAGE_NAME = re.compile(r"(?:per|pro|par|por|on)(?:page|seite|pagina)$|^(?:review|comment)")
_TOKEN = re.compile(r"\d+|[^\W\d_]+")
_DATE = re.compile(r"(?:19|20)\d\d[/-]\d\d?(?:[/-]\d\d?)?$")


class Step(Enum):
    SAME = auto()
    NEXT = auto()  # a page number, one higher
    LATER = auto()  # a higher offset, or a cursor
    COUNTED = auto()  # an unnamed number, one higher: a page or an id
    SKIP = auto()  # a page number, higher by more than one
    BACK = auto()
    VIEW = auto()  # sorted, filtered or shown another way
    VARIED = auto()  # the same path with another query, or another unnamed number
    UNRELATED = auto()


class Place(NamedTuple):
    """A URL taken apart: which list it is, and where in the list."""

    path: str
    query: dict[str, str]
    page: int | None
    offset: int | None
    cursor: str | None

    @property
    def is_inside(self) -> bool:
        """Whether the URL names a later part of its list."""
        return (self.page or 0) > 1 or (self.offset or 0) > 1 or bool(self.cursor)


@lru_cache(maxsize=256)
def place_of(url: str) -> Place:
    """Take a URL apart. A route after "#" counts as more path and more query."""
    _, _, path, query, fragment = split(without_tracking(url[:4000]))
    if is_route(fragment):
        route, _, route_query = fragment.lstrip("!").partition("?")
        if "=" in route and "/" not in route:
            route, route_query = "", route
        path, query = f"{path.rstrip('/')}/{route.lstrip('/')}", f"{query}&{route_query}"
    path, page, offset, cursor = _path_position(unquote(path).lower())
    others = {}
    # "p" is also the id of a post, so a better name for the page comes last and wins.
    for pair in sorted(filter(None, query.split("&")), key=lambda pair: not pair.startswith("p=")):
        name, _, value = map(unquote, pair.replace("+", " ").partition("="))
        bare, number = bare_name(name), int(value) if value.isdecimal() and len(value) < 8 else None
        if number is not None and _is_page_name(bare) and (bare != "p" or number < 1000):
            page = number
        elif number is not None and (bare in names.OFFSET or bare.endswith("offset") or name == "No"):
            offset = number
        elif value and (bare in names.CURSOR or bare.endswith("cursor") or bare in ("page", "offset", "start")):
            cursor = value
        elif value:
            others[bare] = value
    return Place(_DEFAULT_FILE.sub("", path, count=1), others, page, offset, cursor)


def without_anchor(url: str) -> str:
    """A route after "#" is kept."""
    start, _, fragment = url.partition("#")
    return url if is_route(fragment) else start


def _is_page_name(name: str) -> bool:
    return name in names.PAGE or (bool(_PAGE_NAME.search(name)) and not _OTHER_PAGE_NAME.search(name))


def _path_position(path: str) -> tuple[str, int | None, int | None, str | None]:
    for found in reversed(list(_PAGE_IN_PATH.finditer(path))):
        if found[1] != "p" or int(found[2]) < 1000:  # /p/1234 is a product
            return path[: found.start()] + path[found.end() :], int(found[2]), None, None
    if offset := _OFFSET_IN_PATH.search(path):
        return path[: offset.start()] + path[offset.end() :], None, int(offset[1]), None
    if cursor := _CURSOR_IN_PATH.search(path):
        return path[: cursor.start()], None, None, cursor[0]
    return path, None, None, None


def step_between(here: Place, there: Place, number: int | None = None) -> Step:
    """`number` is the page that the pager says we are on, for URLs that do not."""
    if here == there:
        return Step.SAME
    if there.page is not None and there.page != here.page:
        return _page_step(here, there.page, number)
    if there.offset is not None and there.offset != (here.offset or 0):
        return Step.LATER if there.offset > (here.offset or 0) else Step.BACK
    if there.cursor and there.cursor != here.cursor:
        return Step.LATER
    if here.path != there.path:
        return _path_step(here.path, there.path)
    changed = {name for name in here.query.keys() | there.query.keys() if here.query.get(name) != there.query.get(name)}
    if not changed:
        return Step.BACK if here.is_inside and not there.is_inside else Step.SAME
    if changed <= names.VIEW or all(name.startswith(("review", "comment")) for name in changed):
        return Step.VIEW
    counted = any(_is_one_more(here.query.get(name), there.query.get(name)) for name in changed - names.VIEW)
    return Step.COUNTED if counted else Step.VARIED


def changes_view(here: Place, there: Place) -> bool:
    """Whether the link also sets another order or filter."""
    return any(name in names.VIEW and here.query.get(name) != value for name, value in there.query.items())


def _page_step(here: Place, page: int, number: int | None) -> Step:
    if here.page is None:  # the first page, whether the site counts from 0 or from 1
        return Step.NEXT if page in (1, 2, (number or 1) + 1) else Step.SKIP if page else Step.BACK
    return Step.NEXT if page == here.page + 1 else Step.SKIP if page > here.page else Step.BACK


def _is_one_more(old: str | None, new: str | None) -> bool:
    if new is None or not new.isdecimal() or len(new) > 3:
        return False
    return new == "2" if old is None else old.isdecimal() and len(old) < 4 and int(new) == int(old) + 1


def _path_step(here: str, there: str) -> Step:
    """Paths that differ in one number alone, such as /tea, /tea/2 and /tea_3."""
    old, new = _TOKEN.findall(here), _TOKEN.findall(there)
    while old and new and old[0] == new[0]:
        del old[0], new[0]
    while old and new and old[-1] == new[-1]:
        del old[-1], new[-1]
    if not old and len(new) == 2 and new[0] in ("index", "list", "default"):
        del new[0]
    if len(new) != 1 or len(old) > 1 or not all(token.isdecimal() for token in old + new) or _DATE.search(there):
        return Step.UNRELATED
    if _is_one_more(old[0] if old else None, new[0]):
        return Step.COUNTED
    return Step.BACK if old and int(new[0]) < int(old[0]) else Step.VARIED
