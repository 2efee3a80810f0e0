"""The rest of a list that no link to a next page and no button leads to."""

from __future__ import annotations

import re

from extractor.dom.document import Document, Node
from extractor.dom.text import text_of
from extractor.dom.tree import common_ancestor
from extractor.dom.urls import bare_name, same_site, split
from extractor.pagination import marks
from extractor.pagination.labels import Label, label_of, short_text, usable_href
from extractor.pagination.steps import Step, place_of, step_between

_ONWARD = (Step.NEXT, Step.LATER)
_MIN_LETTERS = 4
_LETTERS = re.compile(r"[^\W\d_](?: ?[-–] ?[^\W\d_])?")
_ALL = re.compile(r"(?:view|show|see)?all\d?|\w*(?:view|show|display|limit|page|pagesize)=all")
_OF_PAGES = re.compile(r"\s*(?:/|[^\W\d_]{1,4})\s*(\d{1,5})\b")
_NAMES_NEXT = re.compile(r"""\sdata-[\w-]*next[\w-]*=["']([^"'<>]*[/?][^"'<>]*)""")
_IN_HEADER = re.compile(r"""<([^<>]+)>[^<>]*\brel=["']?next\b""")


def whole_list_url(document: Document) -> str | None:
    """Of a link such as "View all": the list's own URL with a parameter or a last folder that says so."""
    here = place_of(document.url)
    links = (link for link in document.root.iter("a") if "all" in link.get("href", "").lower())
    for url in _own_urls(document, list(links)):
        there, query = place_of(url), set(split(url)[3].split("&")) - set(split(document.url)[3].split("&"))
        if there.path.startswith(here.path + "/") and there.query == here.query:
            said = [bare_name(there.path.removeprefix(here.path))]
        else:
            pairs = [pair.partition("=") for pair in query if there.path == here.path]
            said = [bare_name(name) + "=all" * (value.lower() == "all") for name, _, value in pairs]
        if len(said) == 1 and _ALL.fullmatch(said[0]) and here.query.items() <= there.query.items():
            return url
    return None


def other_letters(document: Document) -> list[str]:
    """For a list that is split by the alphabet, and opens at its first letter although its URL names none."""
    links = [link for link in document.root.iter("a") if _LETTERS.fullmatch(short_text(link))]
    if len(links) < _MIN_LETTERS:
        return []
    row = common_ancestor(links[0], links[_MIN_LETTERS - 1])
    links = [link for link in links if row in link.iterancestors()]
    first = next(node for node in row.iter("*") if (node.text or "").strip())
    letters = [short_text(node).upper() for node in (first, *links)]
    is_open = first.tag in ("b", "strong") or marks.close_marks(first) & marks.CURRENT
    if not (is_open and _LETTERS.fullmatch(letters[0]) and letters == sorted(letters)):
        return []
    is_asked_for = re.search(rf"[/=_-]{letters[0][0]}(?![^\W_])", "?".join(split(document.url)[2:4]), re.IGNORECASE)
    return [] if is_asked_for else _own_urls(document, [link for link in links if link is not first])


def _own_urls(document: Document, links: list[Node]) -> list[str]:
    urls = (document.resolve(usable_href(link)) for link in links)
    return [url for url in urls if url and same_site(url, document.url)]


def attribute_names_next(document: Document) -> bool:
    """As `data-next-url` does, for a script to ask for."""
    here, urls = place_of(document.url), filter(None, map(document.resolve, _NAMES_NEXT.findall(document.html)))
    return any(step_between(here, place_of(url.replace("&amp;", "&"))) in _ONWARD for url in urls)


def next_in_header(document: Document, header: str) -> str | None:
    """That of a Link header, if it goes on with this list."""
    url = document.resolve(found[1]) if (found := _IN_HEADER.search(header)) else None
    is_onward = url and same_site(url, document.url) and step_between(place_of(document.url), place_of(url)) in _ONWARD
    return url if is_onward else None


def unreached_pages(document: Document, *, has_pager: bool) -> str:
    """For a page that nothing leads on from: what shows that its list has further pages all the same."""
    here = place_of(document.url)
    for link in document.root.iter("a", "link"):
        names_page = not has_pager and label_of(short_text(link)) in (Label.NUMBER, Label.ELSEWHERE)
        url = document.resolve(link.get("href")) if names_page or "//" in link.get("href", "") else None
        if url and (names_page or not same_site(url, document.url)) and (there := place_of(url)).path == here.path:
            step = step_between(here, there)
            if step in _ONWARD and not same_site(url, document.url):
                return f"the list goes on at another site, {url}"
            if step is Step.SKIP and names_page and there.query == here.query:
                return f"the page links to another of its list, {url}, but not as to a next one"
    for box in document.root.iter("input"):
        number, after = box.get("value", ""), (box.tail or "") + "".join(map(text_of, box.itersiblings("span")))
        is_page = number.isdecimal() and place_of(f"/?{box.get('name')}=2").page and box.get("type") != "hidden"
        if is_page and (last := _OF_PAGES.match(after)) and int(number) < int(last[1]):
            return f"the pager names {last[1]} pages, but nothing leads on from page {number}"
    return ""
