"""Finding the element that names the page's subject. Pages have no h1, or several, or give it to the logo."""

from __future__ import annotations

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from extractor.dom.document import Document, Node
from extractor.dom.text import Outline, has_mark, mark_pattern, names_of, outline_of, text_of
from extractor.dom.tree import lineage
from extractor.dom.urls import site_of
from extractor.extractors.product.names import MAX_NAME_LENGTH, likeness, link_away, same_thing, share_in
from extractor.locales import products as words
from extractor.locales.matching import says
from extractor.structured import meta_tags
from extractor.structured.typed import bare

MIN_SCORE = 1.5
MAX_CANDIDATES = 200
PRICE_REACH = 25
AGREED, PRICED = 2.5, 0.7
"""What a candidate gains from agreeing fully with the head or the markup, and from a price soon after it."""

_HEADINGS = {"h1": 2.0, "h2": 0.8, "h3": 0.4, "h4": 0.2}
_TITLE_MARK = re.compile(r" (?:product|prod|prd|item|goods|pdp|article|deal) ?(?:\w+ )?(?:title|name|heading) ")
_FRAME_MARK = mark_pattern("breadcrumbs?", "crumbs?", "logo", "site title", "menu", "footer", "minicart", "modal")
_SEGMENTS = re.compile(r" [|–—·»:-]+ |[|｜]")


@dataclass(frozen=True, slots=True)
class Title:
    """`agreement`, from 0 to 1, is how well the page's own title and markup bear it out."""

    node: Node
    text: str
    agreement: float

    def names_page(self, document: Document) -> bool:
        """Whether the page's head calls the whole page by this name."""
        return any(share_in(self.text, name) > 0.7 or same_thing(self.text, name) for name in page_names(document))


def page_names(document: Document) -> list[str]:
    """What the page calls itself in its head: each title, whole and without the shop's name at its end."""
    return document.memo(_page_names)


def _page_names(document: Document) -> list[str]:
    tags = meta_tags(document)
    titles = [tags.get("og:title"), tags.get("twitter:title"), document.root.findtext(".//title")]
    whole = [" ".join(title.split())[:MAX_NAME_LENGTH] for title in titles if title]
    return list(dict.fromkeys([*whole, *(_SEGMENTS.split(title)[0] for title in whole)]))


def find_title(document: Document, marked_names: list[str], price_positions: list[int]) -> Title | None:
    """The best of the headings, and of the other elements that repeat the page's title or a marked-up name."""
    outline = outline_of(document)
    claims = [*page_names(document), *marked_names]
    best, best_score = None, MIN_SCORE
    for node in _candidates(document.root, outline, claims):
        span = outline.spans[node]
        text = " ".join(piece.text for piece in outline.pieces[span.start : span.stop] if not piece.hidden)
        if len(text) > MAX_NAME_LENGTH or len(bare(text)) < 2 or _standing(node) + AGREED + PRICED <= best_score:
            continue
        agreement = max((likeness(text, claim) * share_in(text, claim) for claim in claims), default=0.0)
        after = bisect_left(price_positions, span.start - 3)
        is_priced = after < len(price_positions) and price_positions[after] < span.stop + PRICE_REACH
        score = AGREED * agreement + PRICED * is_priced + _standing(node)
        if score > best_score and (score := score - _doubt(node, text, agreement, document)) > best_score:
            best, best_score = Title(node, text, agreement), score
    return best and Title(best.node, text_of(best.node) or best.text, best.agreement)


def _candidates(root: Node, outline: Outline, claims: list[str]) -> list[Node]:
    """In the page's order, so that of two equals the first wins."""
    lowered = "\n".join(claims).lower()
    repeats = (
        piece.node
        for piece in outline.pieces
        if not piece.hidden and (_is_repeat(piece.text, lowered) or _is_named_title(piece.node))
    )
    others = (node for node in repeats if not any(one.tag in _HEADINGS for one in lineage(node, 3)))
    found = {
        node: None
        for nodes in (root.iter("h1"), root.iter("h2", "h3", "h4"), others)
        for node in islice(nodes, MAX_CANDIDATES)
        if 0 < len(outline.spans.get(node, ())) <= 12
    }
    return sorted(found, key=lambda node: outline.spans[node].start)


def _is_repeat(text: str, claims: str) -> bool:
    """Two Chinese characters make a name; two letters do not."""
    return len(text) > (3 if text < "\u3040" else 1) and text.lower() in claims


def _is_named_title(node: Node) -> bool:
    return node.get("itemprop") == "name" or _is_title_mark(names_of(node))


@lru_cache(maxsize=4096)
def _is_title_mark(names: str) -> bool:
    return bool(_TITLE_MARK.search(names))


def _standing(node: Node) -> float:
    return _HEADINGS.get(str(node.tag), 0.0) + 0.8 * any(map(_is_named_title, [node, *node[:1]]))


def _shop_names(document: Document) -> set[str]:
    """The shop's name, as its host, its meta tags and its links to the front page give it."""
    host = site_of(document.url)
    names = [meta_tags(document).get("og:site_name", ""), host, host.partition(".")[0]]
    for link in islice(document.root.iter("a"), MAX_CANDIDATES):
        href = link.get("href", "")
        if href == "/" or (href.count("/") <= 3 and href.rstrip("/").endswith(host)):
            names += [text_of(link), *(image.get("alt", "") for image in link.iter("img"))]
    return set(map(bare, names))


def _is_small(node: Node, document: Document) -> bool:
    """A wrapper of the whole page may well be called "has-menu" or "modal-open"."""
    return len(outline_of(document).span(node)) < 25 or node.tag in ("nav", "footer")


def _doubt(node: Node, text: str, agreement: float, document: Document) -> float:
    """Against a title: it leads elsewhere, is part of the page's frame, a promise on delivery, or the shop's name."""
    above = lineage(node, 5)
    links = [link for link in (*above, *node.iter("a")) if link.tag == "a" and link_away(link, document)]
    leads_away = any(link in above or 2 * len(text_of(link)) > len(text) for link in links)
    in_frame = any(
        one.tag in ("nav", "footer") or has_mark(one, _FRAME_MARK) for one in above[:4] if _is_small(one, document)
    )
    is_shop = bare(text) in document.memo(_shop_names)
    in_list = node.tag not in _HEADINGS and any(one.tag in ("li", "button") for one in above[:2])
    in_banner = agreement < 0.6 and any(one.tag == "header" and one.find(".//nav") is not None for one in above[:3])
    is_promise = agreement < 0.3 and says(text, words.DELIVERY)
    return 2.5 * (leads_away or is_promise) + 1.5 * in_frame + 4 * is_shop + 0.7 * in_list + 1.5 * in_banner
