"""The trail from the home page to a page, from its markup or as it is shown."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from extractor.dom.document import Document, Node, per_page
from extractor.dom.text import fold, text_of
from extractor.dom.tree import holds
from extractor.locales import site_links as words
from extractor.locales.lists import phrases
from extractor.navigation.urls import is_home, kind_of_page
from extractor.pagination.labels import Label, label_of
from extractor.structured import Entity, of_type
from extractor.structured.typed import bare
from extractor.values.phrases import Phrases

MAX_STEPS = 12

_ROOTS = Phrases({"home": words.HOME, "everything": words.EVERYTHING})
# Without first letters, so that looking for them in the HTML needs no change of case. The commonest comes first.
_MARKS = phrases("rumb|rotkr|ariane|Ariane|migas|riciole|ruimel|kruszk|opicpath|opic-path|ankuzu|パンくず")
_MARK = re.compile("|".join(_MARKS))
_SEPARATORS = " >›»/\\|→·•-–—:"
_ICON_NAME = re.compile(r"\b(?:keyboard_arrow|chevron|arrow|navigate)_[a-z_]+")
_SPLIT = re.compile(r"\s[>›»/|→]\s")


class Crumb(NamedTuple):
    name: str
    url: str | None


@per_page
def breadcrumbs(document: Document) -> list[Crumb]:
    """The steps in order. The first may be the home page, and the last this page."""
    marked = _marked(document) if "readcrumbList" in document.html else []
    node = trail_node(document)
    shown = [] if node is None else _shown(node, document)
    # Plug-ins often mark up a shorter trail than the one that is shown.
    return shown if len(shown) > len(marked) else marked


def category_path(document: Document, *own_names: str) -> str | None:
    """The trail as "Clothing > Shirts", without the home page, and without the item that has one of `own_names`."""
    steps = [step for step in breadcrumbs(document) if any(map(str.isalnum, step.name))]
    if any(label_of(step.name) is not Label.NONE or kind_of_page(step.url or "") == "search" for step in steps):
        return None  # It leads back to where the visitor came from, or on to the next product.
    if own_names and steps and _is_item(steps[-1], own_names, document):
        steps.pop()
    if steps and (is_home(steps[0].url) if steps[0].url else _ROOTS.whole(steps[0].name) == "home"):
        del steps[0]
    elif breadcrumbs(document)[:1] == steps[:1] != [] and _ROOTS.whole(steps[0].name) == "home":
        del steps[0]  # A shop in a folder of its site. After an icon for the home page, "Home" is a department.
    while steps and _ROOTS.whole(steps[0].name) == "everything":
        del steps[0]
    return " > ".join(step.name for step in steps) or None


def _is_item(step: Crumb, names: tuple[str, ...], document: Document) -> bool:
    """A trail may end with the item's category. That one is a link, and leads elsewhere."""
    is_here = step.url in (None, document.url) or (step.url or "").partition("#")[0] == document.url.partition("?")[0]
    return is_here or bare(step.name) in map(bare, names)


def _marked(document: Document) -> list[Crumb]:
    for trail in of_type(document, "BreadcrumbList"):
        elements = trail.children("itemListElement")
        if all((element.text("position") or "").isdecimal() for element in elements):
            elements.sort(key=lambda element: int((element.text("position") or "")[:6]))
        if 0 < len(elements) <= MAX_STEPS:
            return [_marked_step(element, document) for element in elements]
    return []


def _marked_step(element: Entity, document: Document) -> Crumb:
    item = element.find("item")
    name, link = element.text("name"), item if isinstance(item, str) else element.text("url")
    if isinstance(item, Entity):
        name, link = name or item.text("name"), item.text("url", "@id")
    return Crumb(name or "", document.resolve(link))


@per_page
def trail_node(document: Document) -> Node | None:
    """The element that shows the trail."""
    if not any(mark in document.html for mark in _MARKS):
        return None
    outer = next((node for node in _marked_elements(document.root) if not holds(node, "main")), None)
    if outer is None:
        return None
    # A wrapper may hold a heading or other links too, so the innermost element with most of the links is taken.
    least = max(_count_links(outer) // 2, 1)
    return [outer, *(node for node in _marked_elements(outer) if _count_links(node) > least)][-1]


def _marked_elements(root: Node) -> Iterator[Node]:
    for node in root.iter("nav", "ol", "ul", "div", "p", "span", "section"):
        names = f"{node.get('class', '')} {node.get('id', '')} {node.get('aria-label', '')}"
        if _MARK.search(names) and holds(node, "a"):
            yield node


def _count_links(node: Node) -> int:
    return len(list(islice(node.iter("a"), 200)))


def _shown(node: Node, document: Document) -> list[Crumb]:
    holder = next(node.iter("ol", "ul"), None)
    if holder is not None and len(items := holder.findall("li")) > 1:
        steps = [_listed_step(item, document) for item in items]
    else:
        steps = _run_of_steps(node, document)
    steps = [Crumb(_ICON_NAME.sub("", step.name).strip(_SEPARATORS), step.url) for step in steps]
    steps = [step for step in steps if step.name or step.url]
    return steps if len(steps) <= MAX_STEPS and all(len(step.name) < 300 for step in steps) else []


def _listed_step(item: Node, document: Document) -> Crumb:
    """An item may hold a menu of its siblings after its own link."""
    link = next(item.iter("a"), None)
    return Crumb(text_of(item), None) if link is None else Crumb(text_of(link), document.resolve(link.get("href")))


def _run_of_steps(node: Node, document: Document) -> list[Crumb]:
    """Links with separators between them, and perhaps the page's own name after the last."""
    links = list(islice(node.iter("a"), MAX_STEPS + 1))
    steps = [Crumb(text_of(link), document.resolve(link.get("href"))) for link in links]
    rest = fold(" ".join(node.itertext()))
    for step in steps:
        rest = rest.partition(step.name)[2] if step.name else rest
    return [*steps, *(Crumb(name, None) for name in _SPLIT.split(rest.strip(_SEPARATORS), 1)[:1])]
