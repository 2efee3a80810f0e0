"""Variants that have pages of their own: swatches that are links, and a parent's list of its variants."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from extractor.dom.document import Node
from extractor.dom.text import fold, has_mark, mark_pattern, text_of
from extractor.dom.tree import lineage
from extractor.dom.urls import canonical, same_site, without_tracking
from extractor.extractors.product.scope import REACH, Scope
from extractor.extractors.product.title import likeness
from extractor.extractors.variants.controls import REACH_BEFORE, UNNAMED, Option, is_selected, label_before, option_name
from extractor.navigation import urls

_SWATCH = mark_pattern(r"swatch(?:es)?", "variants?", "variations?", "colou?r (?:options?|picker|selector|links?)")
_JOINERS = " -–—,:|/"


@dataclass(slots=True)
class Siblings:
    """One option whose values are pages."""

    name: str
    links: dict[str, str] = field(default_factory=dict)
    """Each other page's value, by its URL."""
    own_value: str = ""
    own_url: str = ""
    """This page's URL as the swatches write it, where one of them is this page."""
    extend_name: bool = False
    """The links are called by the product's name and more, as the variants of a parent are."""
    shows_another: bool = False
    """The URL asks for one value and the page marks another, which leaves the choice to a script."""


def find_siblings(scope: Scope, name: str, own_url: str, options: list[Option]) -> list[Siblings]:
    """`name` and `own_url` are the product's. Of the page's `options`, those whose choices are URLs count too."""
    document = scope.document
    here = {canonical(document.url), canonical(own_url)}
    groups: dict[Node, list[tuple[Node, str]]] = defaultdict(list)
    for link in scope.elements_near(REACH_BEFORE, REACH, "a"):
        href = link.get("href", "#")
        url = None if href.startswith("#") else document.resolve(href)
        if url and _may_be_sibling(url, document.url):
            groups[_box_of(link)].append((link, without_tracking(url.partition("#")[0])))
    found = [_siblings(box, links, name, here) for box, links in groups.items()]
    for option in options:
        if all(choice.url for choice in option.choices):
            values = [(choice.url or "", choice.text, choice.variant.is_shown) for choice in option.choices]
            found.append(_sorted_out(Siblings(option.name), values, here))
    return [group for group in found if group and group.links]


def _may_be_sibling(url: str, here: str) -> bool:
    own, theirs = urls.folders_of(here), urls.folders_of(url)
    is_beside = own[-2:-1] == theirs[-2:-1]  # One of them may be under a category's folder.
    is_below = own[:-1] == theirs[: len(own) - 1] != ()
    if not (is_beside or is_below or (own and theirs and likeness(own[-1], theirs[-1]) >= 0.5)):
        return False
    if not same_site(url, here) or urls.is_home(url) or urls.kind_of_page(url) or urls.switch_of(url, here):
        return False
    is_category = urls.names_category(url) and not urls.names_category(here)
    return not is_category and not urls.acts(url)


def _box_of(link: Node) -> Node:
    """The element that holds the link and its fellows: the parent, past wrappers of this link alone."""
    return next((node for node in lineage(link, 4)[1:] if len(node) > 1), lineage(link, 2)[-1])


def _siblings(box: Node, links: list[tuple[Node, str]], name: str, here: set[str]) -> Siblings | None:
    first = next(node for node in lineage(links[0][0], 4) if node.getparent() is box)
    members = [node for node in box if node.tag == first.tag or has_mark(node, _SWATCH)]
    current = next((node for node in members if is_selected(node) and next(node.iter("a"), None) is None), None)
    starts_box = current is not None and box.index(current) < box.index(first)
    label = label_before(current if current is not None and starts_box else first)
    texts = [_text_of(link) for link, _ in links]
    extend_name = all(text.startswith(name) and text[len(name) : len(name) + 1] in tuple(_JOINERS) for text in texts)
    is_marked = any(has_mark(node, _SWATCH) for node in lineage(links[0][0], 4))
    if not (option_name(label) or is_marked or (extend_name and len(links) > 1)):
        return None
    group = Siblings(option_name(label) or UNNAMED, extend_name=extend_name)
    values = [
        (url, text.removeprefix(name).strip(_JOINERS) if extend_name else text, _is_marked(link, box))
        for (link, url), text in zip(links, texts, strict=True)
    ]
    stated = label.replace("：", ":").partition(":")[2].strip()
    # "Colour: <a>Red</a>" is a line of the specification, which leads to all that is red.
    if len(links) == 1 and not (is_marked or extend_name or stated or current is not None):
        return None
    _sorted_out(group, values, here)
    group.own_value = group.own_value or stated or ("" if current is None else _text_of(current))
    return group


def _sorted_out(group: Siblings, values: list[tuple[str, str, bool]], here: set[str]) -> Siblings:
    """Tell this page's own value from the others. Each of `values` is a URL, a text, and whether it is marked."""
    own = next((one for one in values if canonical(one[0]) in here), None)
    marked = [one for one in values if one[2]]
    if own and len(marked) == 1 and canonical(marked[0][0]) not in here:
        group.shows_another = "?" in own[0]
    own = own or (marked[0] if len(marked) == 1 else None)
    if own:
        group.own_url, group.own_value = own[:2]
    for url, text, _ in values:
        if url != group.own_url and canonical(url) not in here and not group.links.get(url):
            group.links[url] = text
    return group


def _is_marked(link: Node, box: Node) -> bool:
    inside = (node for node in lineage(link, 3) if node is not box and box in node.iterancestors())
    return any(map(is_selected, inside))


def _text_of(node: Node) -> str:
    image = next(node.iter("img"), None)
    labels = (*map(node.get, ("data-value", "title", "aria-label")), None if image is None else image.get("alt"))
    return text_of(node) or fold(next(filter(None, labels), ""))
