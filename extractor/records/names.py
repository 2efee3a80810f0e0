"""A card's name: every text that could be it, scored alone and then by how the same place reads in the other cards."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from extractor.dom.document import Node
from extractor.dom.text import BLOCK_TAGS, HEADING_TAGS, Piece, fold, has_more_children, join, marks_of
from extractor.locales.lists import word_set
from extractor.records.labels import FIELD_WORDS, card_word
from extractor.records.links import agreement, is_page_link, is_product_link, main_link, slug_of
from extractor.records.shapes import Run, kind_of
from extractor.scoring import Scorer
from extractor.values.amounts import is_sign, normal
from extractor.values.money import Price
from extractor.values.rating_text import rating_of, review_count_of

MAX_NAME = 300
OWNER_LEVELS = 8
CARD_NAME = Scorer("card name")

_SIGNALS = tuple(
    (role, f"called {name}", re.compile(pattern))
    for role, name, pattern in (
        (
            "brand",
            "a brand",
            r" (?:brand|vendor|manufacturer|marke|hersteller|marque|marca|designer|maker) (?!product )",
        ),
        ("sku", "a number", r" (?:sku|mpn|artnr|(?:product|item|article|part) (?:code|number|no)|reference) "),
        (
            "extra",
            "a badge",
            r" (?:badges?|ribbon|sticker|flag|swatch\w*|rating|reviews?|tooltip|onsale|availability) ",
        ),
        (
            "extra",
            "a detail",
            r" (?:category|categories|cat|sub ?title(?! \d)|tagline|variant|option|colou?rs?|author|seller) ",
        ),
        ("name", "a name", r"name |title | heading | headline | titel | nom | nombre | titre | bezeichnung "),
        ("description", "a description", r" (?:desc|description|summary|excerpt|teaser|blurb) "),
    )
)
_UNDER_TERMS = {"name": ("name", "labelled as the name"), "brand": ("brand", "called a brand")}
# Utility classes borrow these words: "text-brand", "font-color-primary".
_STYLE_MARK = re.compile(r" (?:text|font|bg|border) (?:brand|colou?r)(?= )")
_FORMATTING = word_set("b strong i em mark u sup sub small font wbr abbr bdi")
_LETTER = re.compile(r"[^\W\d_]")
# A summary of the whole card, written for screen readers, has the price in it.
_PRICE_INSIDE = re.compile(r"[$€£] ?\d+[.,]\d\d|\d[.,]\d\d ?€")
_GENERATED = re.compile(r"[a-z]{1,3}\d{1,2}|(?:css|sc|jsx)-\w{4,10}")
_CUT = re.compile(r" ?(?:\.{2,}|…)$")
_FULL_NAME_ATTRIBUTES = ("title", "aria-label", "alt", "data-name", "data-title", "data-product-name", "content")


@dataclass(slots=True)
class Text:
    """A text in a card. Texts with one `slot` stand in the same place in their cards."""

    text: str
    node: Node
    slot: tuple[str, ...]
    score: float
    role: str = ""
    link: Node | None = None


def texts_of(run: Run, pieces: Sequence[Piece], prices: Sequence[Price]) -> list[Text]:
    """The texts of a card that could be its name, brand or description."""
    priced = {price.node: price for price in prices}
    groups: list[tuple[Node, list[Piece]]] = []
    for piece in pieces:
        owner = _owner(piece.node, run)
        if priced and (cut := _without_price(piece, owner, priced)) is not piece:
            if cut is None:
                groups.append((owner, []))
                continue
            piece = cut
        if groups and groups[-1][0] is owner and groups[-1][1] and (not piece.new_line or _is_title(owner)):
            groups[-1][1].append(piece)
        else:
            groups.append((owner, [piece]))
    labels = [(fold(text), node) for node, text in _labels(run)]
    seen: Counter[str] = Counter()
    texts = [found for owner, held in groups if held and (found := _scored(owner, held, run, labels, seen))]
    if len(texts) > 1:
        texts = _joined(texts, [label for label, _ in labels])
        _weigh_by_url(texts, run)
    for text, node in labels:
        if _LETTER.search(text) and len(text) <= MAX_NAME and not _is_boilerplate(text):
            score = CARD_NAME.score(_features_of_length(text) | {"only an attribute": True})
            texts.append(Text(text, node, ("@", str(node.tag)), score, "label", _link_around(node, run)))
    return texts


def _joined(texts: list[Text], labels: list[str]) -> list[Text]:
    """`texts` with two halves of a name as one, where they share a link and the image's label is both."""
    for place, (first, second) in enumerate(pairwise(texts)):
        whole, parent = f"{first.text} {second.text}", first.node.getparent()
        inline = first.node.tag == second.node.tag == "span" and first.role == second.role
        if whole in labels and inline and parent is not None and parent is second.node.getparent():
            one = replace(first, text=whole, node=parent, score=max(first.score, second.score) + 1)
            return [*texts[:place], one, *texts[place + 2 :]]
    return texts


def _weigh_by_url(texts: list[Text], run: Run) -> None:
    """Favour the text that the card's URL spells out, and doubt links elsewhere: to a brand or a category."""
    url, is_repeated = main_link(run)
    slug = slug_of(url)
    for text in texts:
        spelled = agreement(text.text, slug) * (0.5 if text.role == "extra" else 1)
        leads_elsewhere = text.link is not None and slug_of(text.link.get("href", "")) != slug
        text.score += CARD_NAME.score(
            {"the URL spells it": spelled, "leads elsewhere": is_repeated and leads_elsewhere}
        )


def choose_names(cards: Sequence[Sequence[Text]], products: int) -> list[Text | None]:
    """Each card's name. A place whose text is the same for most products holds a brand or a badge, not a name.

    There are fewer `products` than cards where each size or colour has a card.
    """
    slots: dict[tuple[str, ...], list[Text]] = defaultdict(list)
    for texts in cards:
        for text in {text.slot: text for text in reversed(texts)}.values():
            slots[text.slot].append(text)
    bonus = {}
    for slot, found in slots.items():
        distinct, expected = len({text.text for text in found}), min(len(found), products)
        features = {
            "its place has other words in each card": min(distinct / expected, 1),
            "its place is filled in each card": len(found) / len(cards),
            "its place has the same words in all cards": expected > 2 and distinct == 1,
        }
        bonus[slot] = sum(text.score for text in found) / len(found) + CARD_NAME.score(features)
    return [max(texts, key=lambda text: bonus[text.slot] + text.score / 3, default=None) for texts in cards]


def in_full(name: Text, run: Run, pieces: Sequence[Piece]) -> Text:
    """A name that the page cut short, completed from a title, a label or a copy for screen readers."""
    if not (cut := _CUT.search(name.text)):
        return name
    start = name.text[: cut.start()].lower()
    nodes = [name.node, *([] if name.link is None else [name.link]), *(node for root in run for node in root.iter("*"))]
    copies = [(node.get(attribute, ""), node) for node in nodes for attribute in _FULL_NAME_ATTRIBUTES]
    for copy, node in [*copies, *((piece.text, piece.node) for piece in pieces)]:
        copy = fold(copy)
        place = copy.lower().find(start)
        if place >= 0 and len(start) < len(copy) - place <= MAX_NAME and not _CUT.search(copy):
            return Text(copy[place:], node, name.slot, name.score, name.role, name.link)
    return name


def is_cut(name: str) -> bool:
    return bool(_CUT.search(name))


@lru_cache(maxsize=4096)
def _signal(marks: str) -> tuple[str, str]:
    marks = _STYLE_MARK.sub("", marks)
    return next(((role, called) for role, called, pattern in _SIGNALS if pattern.search(marks)), ("", ""))


def _is_heading(node: Node, run: Run) -> bool:
    """Whether an element heads its record. Inside a card, a <dt> is only a field's label."""
    if node.tag == "dt":
        return node in run or not FIELD_WORDS.whole(node.text or "")
    return node.tag in HEADING_TAGS or node.get("role") == "heading" or (node.tag == "summary" and _opens(node, run))


def _opens(node: Node, run: Run) -> bool:
    return node.getparent() is run[0]


def _is_title(node: Node) -> bool:
    return node.tag in HEADING_TAGS or _signal(marks_of(node))[0] == "name"


def _owner(node: Node, run: Run) -> Node:
    """The element whose text `node` is a part of: a heading is one text, and so is a name with a highlighted word."""
    part: Node | None = None
    named = False
    for _ in range(OWNER_LEVELS):
        if node.tag in HEADING_TAGS:
            return node
        if node.tag == "small" and (before := node.getprevious()) is not None and before.tag == "a":
            return node  # a note after the linked name
        parent, role = node.getparent(), _signal(marks_of(node))[0]
        if role == "name" and not named and (node not in run or part is None):
            part, named = node, True
        elif role == "description" and part is None:
            part = node
        if role in ("brand", "sku", "extra") or parent is None or node in run or node.tag in BLOCK_TAGS:
            break
        in_sentence = (parent.text or "").strip() or (node.tail or "").strip()
        if part is None and (
            node.tag == "a" or not (in_sentence or (node.tag in _FORMATTING and not has_more_children(parent, 1)))
        ):
            part = node
        node = parent
    return node if part is None else part


def _without_price(piece: Piece, owner: Node, priced: dict[Node, Price]) -> Piece | None:
    """`piece` itself, or what is left of it before a price, or None if it is part of one."""
    node = piece.node
    for _ in range(3):
        if price := priced.get(node):
            text = normal(piece.text)
            if price.raw in text and text != price.raw:
                if _is_title(owner) or owner.tag == "a" or (price.in_prose and len(text.partition(price.raw)[2]) > 15):
                    head = text.removesuffix(price.raw)
                    if not head.strip(" -:|"):
                        return None
                    return piece._replace(text=head.rstrip(" -:|")) if head.endswith(("- ", ": ", "| ")) else piece
                head = piece.text[: text.index(price.raw)].rstrip(" -–—:|.…,(")
                return piece._replace(text=head) if price.label == "" and _LETTER.search(head) else None
            return None if text in price.raw or not _LETTER.search(text) else piece
        if (parent := node.getparent()) is None:
            break
        node = parent
    return piece


def _labels(run: Run) -> Iterator[tuple[Node, str]]:
    for root in run:
        for node in root.iter("img", "a"):
            text = node.get("alt") or node.get("title") or node.get("aria-label")
            if text and (node.tag == "img" or is_product_link(node.get("href", ""))):
                yield node, text


def _link_around(node: Node, run: Run) -> Node | None:
    link = node if node.tag == "a" else next(node.iterancestors("a"), None)
    if link is None and len(node) and (_is_title(node) or node not in run):
        link = next(node.iter("a"), None)
    return link if link is not None and is_page_link(link.get("href", "")) else None


@lru_cache(maxsize=4096)
def _is_boilerplate(text: str) -> bool:
    if card_word(text) or is_sign(text) or (text[-1] in ":：" and len(text) < 25):
        return True
    return len(text) < 45 and (rating_of(text) is not None or review_count_of(text) is not None)


def _features_of_length(text: str) -> dict[str, float]:
    length = len(text) if text.isascii() else len(text.encode()) * 2 // 3
    return {
        "its length, up to that of a name": min(length, 24) / 24,
        "a paragraph": length > 220,
        "a sentence": length > 40 and text[-1] in ".!。" and not is_cut(text),
    }


def _spaced(piece: Piece, before: Piece | None, owner: Node) -> Piece:
    """`piece` after a space if it and the one `before` are classed spans, which styles set apart."""
    nodes = (piece.node, owner if before is None else before.node)
    apart = nodes[0] is not nodes[1] and all(n is not owner and n.tag == "span" and n.get("class") for n in nodes)
    return piece._replace(new_line=True) if apart else piece


def _scored(
    owner: Node, held: list[Piece], run: Run, labels: list[tuple[str, Node]], seen: Counter[str]
) -> Text | None:
    if len(held) > 1:  # a badge inside the title
        held = [
            p for p in held if p.node is owner or p.node.tag in ("mark", "b", "em") or not card_word(p.text)
        ] or held
    text = join([_spaced(piece, before, owner) for before, piece in zip([None, *held], held, strict=False)])
    if len(held) == 2 and held[0].text == held[1].text:
        text = held[0].text
    title = _is_title(owner)
    if (
        not text
        or (not _LETTER.search(text) and not title)
        or (_is_boilerplate(text) and not (title and card_word(text) == "badge"))
    ):
        return None
    role, called = _signal(marks_of(owner))
    if not role and held[0].node is not owner and _signal(marks_of(held[0].node))[0] == "name":
        role, called = _signal(marks_of(held[0].node))
    parent = owner.getparent()
    if not role and parent is not None and owner not in run and parent not in run:
        role, called = _signal(marks_of(parent))
    if owner.tag == "dd" and (term := owner.getprevious()) is not None and term not in run:
        role, called = _UNDER_TERMS.get(FIELD_WORDS.whole(term.text or "") or "", (role, called))
    link, start = _link_around(owner, run), _CUT.sub("", text).lower()
    in_labels = (len(start) / len(label) for label, _ in labels if start and start in label.lower())
    # Generated names such as "c1" and "c2" are of one kind, but each keeps its place in every card.
    kind = kind_of(owner) + (name if _GENERATED.fullmatch(name := owner.get("class", "")) else "")
    seen[kind] += 1
    slot = (kind, "" if parent is None or owner in run else str(parent.tag), str(seen[kind]))
    features = _features_of_length(text) | {
        called: bool(called),
        "a heading": _is_heading(owner, run) + (parent is not None and owner not in run and _is_heading(parent, run)),
        "holds a price": bool(_PRICE_INSIDE.search(text)),
        "a link": link is not None,
        "marked up as the name": owner.get("itemprop") == "name" and role == "name",
        "bold": owner.tag in ("b", "strong", "th"),
        "a button or a choice": owner.tag in ("button", "label", "option"),
        "for screen readers": held[0].spoken,
        "too long for a name": len(text) > MAX_NAME,
        "its share of an image's or a link's label": max(in_labels, default=0),
        "texts before it": min(sum(seen.values()), 6),
    }
    return Text(text, owner, slot, CARD_NAME.score(features), role, link)
