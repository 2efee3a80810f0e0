"""Where a page lets a visitor go: by its links, and by what stands in for links in menus."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

from extractor.dom.document import Document, Node
from extractor.dom.text import fold, text_of
from extractor.dom.tree import is_inside
from extractor.dom.urls import bare_name, same_site, without_tracking
from extractor.locales.site_links import CATEGORY_PARAMETERS
from extractor.navigation import urls
from extractor.records.links import scripted_link
from extractor.structured import embedded_state

MAX_STATE_VALUES = 50_000

_TAGS = ("a", "area", "option", "frame", "iframe")
_MENU_KEY = re.compile(r"menu|nav|categor|departments", re.IGNORECASE)
_GOES_TO = re.compile(r"""location(?:\.href\s*=|\.assign\(|\s*=)\s*(['"])([^'"]+)\1\s*(?:[;)]|$)""")
_BLANK = re.compile(r"[{<]")
_PATH = re.compile(r"/|http|\?|[^?\s]+\.(?:s?html?|php|aspx?|jsp)(?:\?|$)")


def targets(document: Document) -> Iterator[tuple[str, Node]]:
    """Each address as it is written, and its element. Hidden ones too: a menu is hidden until it is opened."""
    is_home = urls.is_home(document.url)
    for node in document.root.iter(*_TAGS):
        href = node.get("href", "")
        if node.tag == "option":
            href = _choice(node, is_home=is_home)
        elif node.tag in ("frame", "iframe"):
            href = node.get("src", "") if is_home else ""
        elif href in ("", "#") or href.startswith("javascript:"):
            href = _scripted(node, href) or href
        if href:
            yield href, node
    for node in document.root.xpath("//@onclick/.. | //nav//*[@data-href or @data-url]"):
        if node.tag not in _TAGS and (href := _scripted(node, "")):
            yield href, node


def _choice(option: Node, *, is_home: bool) -> str:
    """An option may hold a URL; or, on a home page, the category that its form asks for."""
    value = option.get("value", "")
    if _PATH.match(value):
        return value
    select, form = (next(option.iterancestors(tag), None) for tag in ("select", "form"))
    if not (is_home and value) or select is None or form is None or form.get("method", "get").lower() != "get":
        return ""
    name, fields = select.get("name", ""), list(form.iter("input"))
    is_search = any(field.get("type", "text") in ("text", "search") for field in fields)
    if is_search or bare_name(name) not in CATEGORY_PARAMETERS:
        return ""
    hidden = {
        one.get("name", ""): one.get("value", "") for one in fields if one.get("type") == "hidden" and one.get("name")
    }
    return f"{form.get('action', '').partition('?')[0]}?{urlencode(hidden | {name: value})}"


def _scripted(node: Node, href: str) -> str:
    """Where a handler or an attribute sends the browser. Outside a menu, a button or a bare attribute may act."""
    goes_to = _GOES_TO.search(node.get("onclick") or href) if href or "onclick" in node.attrib else None
    url = goes_to[2] if goes_to else scripted_link(node)
    if not url or node.tag in ("input", "form", "img", "script"):
        return ""
    return url if is_inside(node, "nav") or (goes_to and node.tag != "button") else ""


def menu_in_templates(document: Document) -> Iterator[tuple[str, str]]:
    """The entries of a menu whose HTML waits in a script's template, but for those with a blank to fill."""
    for script in document.root.xpath("//script[contains(@type, 'template') or @type='text/html']"):
        if not (is_inside(script, "nav") or _MENU_KEY.search(script.get("id", ""))):
            continue
        for link in Document(script.text or "", document.url).root.iter("a"):
            href, name = link.get("href", ""), text_of(link)
            url = document.resolve(href) if name and _PATH.match(href) and not _BLANK.search(href + name) else None
            is_plain = {"data-method", "data-turbo-method", "data-post"}.isdisjoint(link.attrib)
            if url and is_plain and same_site(url, document.url) and not urls.is_home(url):
                yield without_tracking(url), name


def menu_in_state(document: Document) -> Iterator[tuple[str, str]]:
    """The entries of a menu that a script will draw from data in the page: objects with a name and a path."""
    queue = [(value, bool(_MENU_KEY.search(name))) for name, value in embedded_state(document).items()]
    for value, in_menu in queue:
        members = value.items() if isinstance(value, dict) else (("", member) for member in value)
        if len(queue) < MAX_STATE_VALUES:
            queue += [
                (one, in_menu or bool(_MENU_KEY.search(str(key)))) for key, one in members if type(one) in (dict, list)
            ]
        if in_menu and isinstance(value, dict) and "price" not in value:
            name, href = _text(value, "name", "title", "label", "text"), _text(value, "url", "href", "path", "link")
            url = document.resolve(href) if name and href.startswith(("/", "http")) else None
            if url and same_site(url, document.url) and not urls.is_home(url):
                yield without_tracking(url), fold(name)


def _text(entry: dict[str, Any], *keys: str) -> str:
    return next((value for value in map(entry.get, keys) if isinstance(value, str)), "")
