"""An item's URL and images. They come from the page's own elements, never from a slot's text or a model."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from extractor.dom.document import Node
from extractor.dom.locate import Passage
from extractor.dom.text import is_hidden, words_of
from extractor.dom.tree import lineage
from extractor.dom.urls import without_tracking
from extractor.extractors.result import Evidence
from extractor.schemas import FieldSpec
from extractor.values.images import image_of

_OWN_LINK = frozenset({"url", "link", "href", "permalink"})
_OWN_PREFIXES = frozenset({"detail", "details", "page", "item", "product", "listing"})
_PICTURE = frozenset({"image", "images", "img", "photo", "photos", "picture", "pictures", "thumbnail", "thumbnails"})


def is_own_link(spec: FieldSpec) -> bool:
    """Whether the field is the URL of the item's own page."""
    words = words_of(spec.name)
    return spec.kind == "url" and not spec.many and set(words) - _OWN_PREFIXES <= _OWN_LINK


def is_picture(spec: FieldSpec) -> bool:
    return spec.kind == "url" and not _PICTURE.isdisjoint(words_of(spec.name))


def is_asked(spec: FieldSpec) -> bool:
    """Whether the field's value is a text of the page, for a slot or a model to give."""
    return not (is_own_link(spec) or is_picture(spec) or spec.kind == "currency")


def own_urls(spec: FieldSpec, title: Node | None, view: Passage, *, is_detail: bool) -> tuple[Any, Evidence] | None:
    """The value of a field that holds the item's own URL or its images. `title` is the element of its name."""
    if is_own_link(spec):
        return (without_tracking(view.document.url), Evidence("url")) if is_detail else own_link(title, view)
    if is_picture(spec) and (pictures := pictures_in(view, title if is_detail else None)):
        url, evidence = next(iter(pictures.items()))
        return list(pictures) if spec.many else url, evidence
    return None


def links_in(view: Passage) -> dict[str, Evidence]:
    """Each URL that the record links to, with its first link."""
    found: dict[str, Evidence] = {}
    for node in _shown(view, "a"):
        if link := _link(node, view):
            found.setdefault(*link)
    return found


def link_around(node: Node, view: Passage) -> tuple[str, Evidence] | None:
    """The link whose text the element is."""
    anchor = next((above for above in lineage(node, 6) if above.tag == "a"), None)
    return None if anchor is None else _link(anchor, view)


def own_link(title: Node | None, view: Passage) -> tuple[str, Evidence] | None:
    """The link on a record's title, else its only link."""
    if title is not None and (link := link_around(title, view)):
        return link
    links = links_in(view)
    return links.popitem() if len(links) == 1 else None


def pictures_in(view: Passage, after: Node | None = None) -> dict[str, Evidence]:
    """Each picture's URL. With `after`, only those in the nearest block around that element that has any."""
    scopes = [view.nodes] if after is None else [[node] for node in lineage(after, 4) if node.tag != "body"]
    for nodes in scopes:
        found: dict[str, Evidence] = {}
        for node in _shown(Passage(view.document, nodes, []), "img"):
            if url := image_of(node, view.document):
                found.setdefault(url, Evidence("page", url, node))
        if found:
            return found
    return {}


def _link(anchor: Node, view: Passage) -> tuple[str, Evidence] | None:
    href = (anchor.get("href") or "").strip()
    url = None if href in ("", "#") else view.document.resolve(href)
    return (url, Evidence("page", href, anchor)) if url else None


def _shown(view: Passage, tag: str) -> Iterator[Node]:
    return (node for root in view.nodes for node in root.iter(tag) if not is_hidden(node, view.document))
