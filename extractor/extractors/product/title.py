"""Finding the element that names the page's subject. Pages have no h1, or several, or give it to the logo."""

from __future__ import annotations

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from extractor.dom.document import Document, Node, per_page
from extractor.dom.text import Outline, has_mark, mark_pattern, names_of, outline_of, text_of
from extractor.dom.tree import holds, lineage
from extractor.dom.urls import site_of
from extractor.locales import products as words
from extractor.locales.matching import says
from extractor.records.labels import maker_in
from extractor.records.links import link_away
from extractor.scoring import Features, Scorer
from extractor.structured import meta_tags
from extractor.structured.typed import bare

MAX_CANDIDATES = 200
SHORTLIST = 8
PRICE_REACH = 25
MAX_NAME_LENGTH = 300

TITLE = Scorer("title")
_HEADINGS = ("h1", "h2", "h3", "h4")
_TITLE_MARK = re.compile(r" (?:product|prod|prd|item|goods|pdp|article|deal) ?(?:\w+ )?(?:title|name|heading) ")
_BOILERPLATE_MARK = mark_pattern("breadcrumbs?", "crumbs?", "logo", "site title", "menu", "footer", "minicart", "modal")
_SEGMENTS = re.compile(r" [|–—·»:-]+ |[|｜]")
_NUMBERS = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class Title:
    """`agreement`, from 0 to 1, is how well the page's own title and markup bear it out."""

    node: Node
    text: str
    agreement: float
    names_page: bool = False
    """The page's head calls the whole page by this name."""


@per_page
def page_names(document: Document) -> list[str]:
    """What the page calls itself in its head: each title, whole and without the shop's name at its end."""
    tags = meta_tags(document)
    titles = [tags.get("og:title"), tags.get("twitter:title"), document.root.findtext(".//title")]
    whole = [" ".join(title.split())[:MAX_NAME_LENGTH] for title in titles if title]
    return list(dict.fromkeys([*whole, *(_SEGMENTS.split(title)[0] for title in whole)]))


def find_title(
    document: Document, marked_names: list[str], price_positions: list[int], among: list[Node] | None = None
) -> Title | None:
    """The best of the headings, and of the other elements that repeat the page's title or a marked-up name."""
    outline, claims = outline_of(document), [*page_names(document), *marked_names]
    candidates, claimed = [], frozenset[str]().union(*map(_pairs, claims))
    for node in _candidates(document.root, outline, claims) if among is None else among:
        text, span = " ".join(piece.text for piece in outline.within(node) if not piece.hidden), outline.spans[node]
        if len(text) <= MAX_NAME_LENGTH and len(bare(text)) > 1 and not _is_byline(node, text):
            may_agree = 3 * len(_pairs(text) & claimed) > len(_pairs(text))
            agreement = max(likeness(text, claim) * share_in(text, claim) for claim in claims) if may_agree else 0.0
            after = bisect_left(price_positions, span.start - 3)
            features = {
                **{f"<{tag}>": node.tag == tag for tag in _HEADINGS},
                "named as a product's title": any(map(_is_named_title, [node, *node[:1]])),
                "agrees with the head or the markup": agreement,
                "a price follows": after < len(price_positions) and price_positions[after] < span.stop + PRICE_REACH,
            }
            candidates.append((Title(node, text, agreement), features))
    # What speaks against a title costs more to find out.
    shortlist = sorted(candidates, key=lambda one: -TITLE.score(one[1]))[:SHORTLIST]
    shortlist.sort(key=lambda one: outline.spans[one[0].node].start)
    ranked = TITLE.rank((title, {**features, **_doubts(title, document)}) for title, features in shortlist)
    if not ranked:
        return None
    best = ranked[0].candidate
    text = text_of(best.node) or best.text
    names_page = any(share_in(text, name) > 0.7 or same_thing(text, name) for name in page_names(document))
    return Title(best.node, text, best.agreement, names_page)


def _is_byline(node: Node, text: str) -> bool:
    """A book's head names its authors too, so "by A and B" may agree with it better than a long title does."""
    return node.tag != "h1" and text[0].islower() and maker_in(text) != text


def _doubts(title: Title, document: Document) -> Features:
    node, text, above = title.node, title.text, lineage(title.node, 5)
    links = [link for link in (*above, *node.iter("a")) if link.tag == "a" and link_away(link, document)]
    # A wrapper of the whole page may well be called "has-menu" or "modal-open".
    small = (one for one in above[:4] if len(outline_of(document).span(one)) < 25)
    in_banner = any(one.tag == "header" and holds(one, "nav") for one in above[:3])
    return {
        "leads to another page": any(link in above or 2 * len(text_of(link)) > len(text) for link in links),
        "a promise about delivery": title.agreement < 0.3 and says(text, words.DELIVERY),
        "in the site's boilerplate": any(one.tag in ("nav", "footer") for one in above[:4])
        or any(has_mark(one, _BOILERPLATE_MARK) for one in small),
        "the shop's name": bare(text) in document.memo(_shop_names),
        "an entry of a list, or a button": node.tag not in _HEADINGS
        and any(n.tag in ("li", "button") for n in above[:2]),
        "beside the site's menu": title.agreement < 0.6 and in_banner,
    }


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


def _shop_names(document: Document) -> set[str]:
    """The shop's name, as its host, its meta tags and its links to the front page give it."""
    host = site_of(document.url)
    names = [meta_tags(document).get("og:site_name", ""), host, host.partition(".")[0]]
    for link in islice(document.root.iter("a"), MAX_CANDIDATES):
        href = link.get("href", "")
        if href == "/" or (href.count("/") <= 3 and href.rstrip("/").endswith(host)):
            names += [text_of(link), *(image.get("alt", "") for image in link.iter("img"))]
    return set(map(bare, names))


def likeness(first: str, second: str) -> float:
    """From 0 to 1, by shared letter pairs, which works with or without spaces between words."""
    one, other = _pairs(first), _pairs(second)
    return 2 * len(one & other) / (len(one) + len(other)) if one and other else 0.0


def share_in(part: str, whole: str) -> float:
    """How much of `part` is found in `whole`, from 0 to 1."""
    pairs = _pairs(part)
    return len(pairs & _pairs(whole)) / len(pairs) if pairs else 0.0


def same_thing(first: str, second: str) -> bool:
    """Whether two names can mean one product. One may add a brand or a size, but "A100" is not "A101"."""
    one, other = set(_NUMBERS.findall(first)), set(_NUMBERS.findall(second))
    if one - other and other - one:
        return False
    return max(share_in(first, second), share_in(second, first)) >= 0.75 and likeness(first, second) >= 0.25


@lru_cache(maxsize=2048)
def _pairs(text: str) -> frozenset[str]:
    letters = bare(text[:MAX_NAME_LENGTH])
    return frozenset(letters[i : i + 2] for i in range(max(len(letters) - 1, bool(letters))))
