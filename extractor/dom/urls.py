"""URLs: when two are the same page, the same site, or the same kind of page."""

from __future__ import annotations

import re
from functools import lru_cache
from urllib.parse import quote

from extractor.locales import urls as names

_PARTS = re.compile(r"(?:([^:/?#]+)://([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?", re.DOTALL)
_PLAIN = re.compile(r"https?://[a-z0-9.-]+(?::(?!80/|443/)[0-9]+)?/[A-Za-z0-9/._~-]*")
_PATH_SESSION = re.compile(r";(?:jsessionid|phpsessid|sid)=[^/;]*", re.IGNORECASE)
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_TOKEN = re.compile(r"(?=.*[a-zA-Z])(?=.*[0-9])[\w-]{8,128}")
_PLACE_NAME = re.compile(r"[a-z]{2,}(?:[_.-][a-z0-9]+)*")
_PAGE_SEGMENT = re.compile(rf"/(?:{'|'.join(sorted(names.PAGE - {'p'}))})[/_-]?[0-9]{{1,5}}(?:\.html?)?(?=/|$)")
_SCRIPT = re.compile(r"\.(?:php|aspx?|jsp|cfm|cgi|do|pl)$")
_SEPARATORS = re.compile(r"[\W_]+")


def split(url: str) -> tuple[str, str, str, str, str]:
    """Scheme, authority, path, query and fragment. Unlike `urlsplit`, it takes any text."""
    found = _PARTS.fullmatch(url)
    assert found is not None  # every group is optional
    scheme, authority, path, query, fragment = found.groups("")
    return scheme, authority, path, query, fragment


def is_route(fragment: str) -> bool:
    """Whether a script would show another page for this fragment, as for `#/page/2`, `#!tea` or `#page=2`."""
    return fragment.startswith(("/", "!")) or ("=" in fragment and not fragment.startswith(":~:"))


def without_tracking(url: str) -> str:
    """The URL without tracking and session parameters, and otherwise as it was."""
    if "?" not in url and ";" not in url and "#" not in url:
        return url
    rest, _, fragment = url.partition("#")
    start, _, query = rest.partition("?")
    start = _PATH_SESSION.sub("", start)
    query = "&".join(_meaningful(query, start))
    route, mark, route_query = fragment.partition("?")
    if mark:
        fragment = "?".join(filter(None, [route, "&".join(_meaningful(route_query, route))]))
    elif "=" in fragment and fragment[0] not in "/!":
        fragment = "&".join(_meaningful(fragment, start))
    return start + (f"?{query}" if query else "") + (f"#{fragment}" if fragment else "")


def canonical(url: str) -> str:
    """One spelling for all URLs of a page. For identity, not for fetching. Routes and variants are kept."""
    if _PLAIN.fullmatch(url):
        return url
    scheme, authority, path, query, fragment = split(without_tracking(url.strip()))
    scheme = scheme.lower()
    origin = f"{scheme}://{_host(scheme, authority)}" if scheme else ""
    # By name alone, because the order of a repeated parameter's values can matter.
    pairs = sorted(_escaped(query).replace("%20", "+").split("&"), key=lambda pair: pair.partition("=")[0])
    route = f"#{_escaped(fragment)}" if is_route(fragment) and fragment.strip("/!") else ""
    return origin + (_escaped(path) or "/") + (f"?{'&'.join(pairs)}" if query else "") + route


def site_of(url: str) -> str:
    """The host without "www.", with the port if it is not the default."""
    return _site(*url.split("/", 3)[:3:2]) if url.startswith(("http://", "https://")) else _site(*split(url)[:2])


def same_site(first: str, second: str) -> bool:
    """Whether both URLs are on one site."""
    return site_of(first) == site_of(second)


def template_of(url: str) -> str:
    """The shape of a URL, shared by pages that probably have one template, and by all pages of one list."""
    _, _, path, query, fragment = split(without_tracking(url))
    shape = _path_shape(path)
    if query:
        shape += _query_shape(query, by_names=shape == "/" or bool(_SCRIPT.search(shape)))
    if fragment.startswith(("/", "!")) and (route := _path_shape(fragment.lstrip("!").partition("?")[0])) != "/":
        shape += f"#{route}"
    return site_of(url) + shape


@lru_cache(maxsize=4096)
def bare_name(parameter: str) -> str:
    """A parameter's name without case and punctuation: `Page_No` and `page-no` are both `pageno`."""
    return _SEPARATORS.sub("", parameter.lower())


@lru_cache(maxsize=1024)
def _site(scheme: str, authority: str) -> str:
    authority = authority.partition("?")[0].partition("#")[0]
    return _host(scheme.rstrip(":").lower(), authority).removeprefix("www.")


def _host(scheme: str, authority: str) -> str:
    host = authority.rpartition("@")[2].lower().removesuffix(":443" if scheme == "https" else ":80").rstrip(".:")
    if host.isascii():
        return host
    name, colon, port = host.partition(":")
    try:
        return name.encode("idna").decode() + colon + port
    except UnicodeError:
        return host


def _meaningful(query: str, start: str) -> list[str]:
    pairs = [pair for pair in query.split("&") if pair]
    *_, section, last = ["", "", *split(start)[2].strip("/").split("/")]
    is_named = section in names.SECTIONS or any(character in "-0123456789" for character in last)
    path_names_page = is_named and not _SCRIPT.search(last)
    return [pair for pair in pairs if not _is_noise(pair, path_names_page, alone=len(pairs) == 1)]


def _is_noise(pair: str, path_names_page: bool, *, alone: bool) -> bool:
    """In doubt a parameter stays: dropping an item's own number would merge different items."""
    name, _, value = pair.partition("=")
    name = name.lower()
    if name in names.TRACKING or name in names.SESSION or name.startswith(names.TRACKING_PREFIXES):
        return True
    if name in names.MAYBE_SESSION:
        return bool(_TOKEN.fullmatch(value)) and (path_names_page or not alone or len(value) in (26, 32))
    if name in names.MAYBE_TRACKING:
        return len(value) < 100 and bool(_PLACE_NAME.fullmatch(value)) and path_names_page
    return False


def _escaped(text: str) -> str:
    """Percent escapes in one spelling."""
    if "%" in text:
        text = _ESCAPE.sub(_plain_escape, text)
    return text if text.isascii() and " " not in text else quote(text, "!#$%&'()*+,/:;=?@[]|", errors="replace")


def _plain_escape(found: re.Match[str]) -> str:
    character = chr(int(found[0][1:], 16))
    return character if character.isascii() and (character.isalnum() or character in "-._~") else found[0].upper()


def _path_shape(path: str) -> str:
    segments = [segment for segment in _PAGE_SEGMENT.sub("", path.lower()).split("/") if segment]
    shape: list[str] = []
    for place, segment in enumerate(segments, 1):
        if place < len(segments):
            is_section = segment in names.SECTIONS or (place == 1 and segment.isalpha())
            shape.append(segment if is_section else "*")
        elif _SCRIPT.search(segment):
            shape.append(segment)
        elif shape and shape[-1] in names.SECTIONS:
            shape.append("*")
        else:
            shape.append(_name_shape(segment, alone=place == 1))
    return "/" + "/".join(shape)


def _name_shape(segment: str, *, alone: bool) -> str:
    """Items tend to have a number in their last segment, and lists a plain word."""
    stem, dot, extension = segment.rpartition(".")
    if not (dot and extension in ("html", "htm")):
        stem, dot, extension = segment, "", ""
    if stem.isdigit() or sum(map(str.isdigit, _ESCAPE.sub("", stem))) >= 3:
        return "{id}" + dot + extension
    return ("{word}" if alone and stem.isalpha() else "*") + dot + extension


def _query_shape(query: str, *, by_names: bool) -> str:
    """Where one script serves the whole site, the parameters say what kind of page it is."""
    kept = set()
    for pair in query.lower().split("&") if by_names else ():
        name, _, value = pair.partition("=")
        if name in names.ROUTING:
            kept.add(f"{name}={value[:40]}")
        elif not any(bare_name(name) in group for group in (names.PAGE, names.OFFSET, names.CURSOR, names.VIEW)):
            kept.add(name)
    return "?" + "&".join(sorted(kept)) if kept else ""
