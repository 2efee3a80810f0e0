"""One record from all the sources, field by field."""

from __future__ import annotations

import re
from decimal import Decimal
from functools import reduce

from extractor.dom.document import Document, Node
from extractor.dom.prose import text_of_title
from extractor.dom.text import Piece, has_mark, is_enabled, mark_pattern, outline_of, text_of
from extractor.dom.tree import common_ancestor, lineage
from extractor.dom.urls import same_site, without_tracking
from extractor.extractors.product.claims import Claim, note_conflict, take_first, url_parameters
from extractor.extractors.product.price import Shown, asks_for_quote
from extractor.extractors.product.scope import Scope
from extractor.extractors.product.shown import add_shown
from extractor.extractors.product.sku import settle_sku
from extractor.extractors.product.sources import Sources
from extractor.extractors.product.stock import settle_stock
from extractor.extractors.product.title import Title, same_thing, share_in
from extractor.extractors.result import Evidence, Record
from extractor.locales import products as words
from extractor.locales.currencies import NO_DECIMALS, SHARED_SIGNS
from extractor.locales.matching import says
from extractor.records.labels import card_word, page_field
from extractor.records.links import canonical_link, page_key
from extractor.structured.typed import bare
from extractor.values.currency import currency_of
from extractor.values.money import Price, parse_amount
from extractor.values.numbers import plain
from extractor.values.rating_text import review_count_of
from extractor.values.stock import is_promised

BUTTON_REACH = 60

_BADGE = mark_pattern("badge", "sku", "price")
_THOUSANDS = re.compile(r"\d{1,3}\.\d{3}")
_REDUCTION = re.compile(r"[-−–] ?\d\d? ?%")


def build_record(sources: Sources) -> Record:
    """The page's own product."""
    record = Record({}, entities=sources.entities)
    _name(record, sources)
    _offer(record, sources)
    settle_sku(record, sources)
    take_first(record, "gtin", sources.offer, sources.markup, sources.labelled, sources.meta, sources.embedded.product)
    _presentation(record, sources)
    _url(record, sources)
    if sources.scope:
        record.nodes = _own_part(record, sources.scope)
    return record


def _name(record: Record, sources: Sources) -> None:
    """The markup's name where the title says the same, since a heading often holds badges and codes as well."""
    scope = sources.scope
    title = scope.title if scope else None
    marked = sources.markup.values.get("name")
    if scope and title and not (marked and _is_better_name(marked, title, sources.document)):
        record.values["name"] = _bare_title(scope)
        record.evidence["name"] = Evidence("page", title.text, title.node)
        if marked and not same_thing(marked, title.text):
            record.conflicts.append(f"name: {sources.markup.source} says {marked!r}, the page shows {title.text!r}")
    take_first(record, "name", sources.markup, sources.offer, sources.embedded.product, sources.meta)
    if title and record.evidence["name"].node is None and record.values["name"] == title.text:
        record.evidence["name"] = Evidence(record.evidence["name"].source, title.text, title.node)


def _bare_title(scope: Scope) -> str:
    """The title without the code, price, badge or button that a heading may hold in an element of its own."""
    title, span = scope.title, scope.outline.span(scope.title.node)
    priced = {price.raw for price in scope.prices if scope.distance(price.node) == 0}
    codes = {pair.position for pair in scope.pairs if page_field(pair.label) != "brand" and pair.form != "bare"}
    text = title.text
    for position, piece in zip(span, scope.outline.within(title.node), strict=True):
        is_badge = _is_badge(piece) and piece.text.casefold() not in text_of_title(scope.document).casefold()
        is_extra = position in codes or piece.text in priced or is_badge
        if is_extra and piece.node is not title.node:
            text = text.removesuffix(piece.text).removeprefix(piece.text).strip(" -–·|")
    return text or title.text


def _is_badge(piece: Piece) -> bool:
    text = piece.text
    if has_mark(piece.node, _BADGE) or piece.node.tag == "button" or _REDUCTION.fullmatch(text):
        return True
    is_counted = text[:1] in "(0123456789" and not text.strip("()").isdecimal() and review_count_of(text) is not None
    return is_counted or card_word(text) in ("badge", "InStock", "OutOfStock", "PreOrder")


def _is_better_name(marked: str, title: Title, document: Document) -> bool:
    if not same_thing(marked, title.text):
        return title.agreement < 0.3
    # Search-engine plug-ins put the page's whole title into the markup: "Kettle | Shop".
    rest = marked[len(title.text) :].lstrip() if marked.casefold().startswith(title.text.casefold()) else ""
    is_slogan = marked == text_of_title(document) and len(marked) > 2 * len(title.text) and re.search("[:|]", marked)
    return not (rest.startswith(("|", "- ", "– ", "— ")) or is_slogan)


def _offer(record: Record, sources: Sources) -> None:
    offer, visible, statements = sources.offer, sources.shown, sources.statements
    if _shows_other_variant(sources):
        visible, statements = None, statements if "availability" not in offer.values else []
    if visible is None and sources.scope and asks_for_quote(sources.scope):
        note_conflict(record, offer, "price", "gives it on request only")
    else:
        _settle_price(record, offer, visible, sources.document)
    settle_stock(record, offer, statements)
    if "availability" not in record.values and (button := _working_button(sources, visible)) is not None:
        record.values["availability"] = "InStock"
        record.evidence["availability"] = Evidence("page", text_of(button) or button.get("value"), button)


def _working_button(sources: Sources, price: Shown | None) -> Node | None:
    """Where nothing speaks of stock, a price with a buy button that can be pressed is an offer to sell."""
    if sources.scope is None or price is None or not sources.buttons or not all(map(is_enabled, sources.buttons)):
        return None
    button = sources.buttons[0]
    is_near = abs(sources.scope.distance(button) - price.distance) <= BUTTON_REACH
    is_said = any(one.values.get("availability") for one in sources.variants)
    is_said = is_said or any(_is_not_yet(piece.text) for _, piece in sources.scope.around(5, BUTTON_REACH))
    return button if is_near and not is_said else None


def _is_not_yet(text: str) -> bool:
    return is_promised(text) or (len(text) < 60 and says(text, words.NOT_YET))


def _shows_other_variant(sources: Sources) -> bool:
    """Servers often send the first variant, or a range, and leave it to a script to show the one in the URL."""
    if not sources.is_selected:
        return False
    seen = {"price": sources.shown.price.amount if sources.shown else None, "sku": sources.labelled.values.get("sku")}
    return any(
        value is not None
        and sources.offer.values.get(name, value) != value
        and any(variant.values.get(name) == value for variant in sources.variants)
        for name, value in seen.items()
    )


def _presentation(record: Record, sources: Sources) -> None:
    scope, markup, state = sources.scope, sources.markup, sources.embedded.product
    if sources.is_selected:
        take_first(record, "image", sources.offer)
    for name in ("brand", "image", "description", "rating", "review_count"):
        take_first(record, name, markup)
    take_first(record, "brand", sources.labelled, sources.meta, state)
    if "logo" not in sources.meta.values.get("image", "").lower():
        take_first(record, "image", sources.offer, sources.meta)
    if scope:
        add_shown(record, scope)
    take_first(record, "image", state)
    take_first(record, "description", state)
    # A shop's slogan is the same on every page; a description of this product names it.
    if share_in(record.values.get("name", ""), sources.meta.values.get("description", "")) > 0.7:
        take_first(record, "description", sources.meta)


def _url(record: Record, sources: Sources) -> None:
    own, declared = without_tracking(sources.document.url), canonical_link(sources.document)
    if declared and _is_own_url(declared, own, record.values.get("name", ""), sources):
        record.values["url"], record.evidence["url"] = declared, Evidence("canonical", declared)
    else:
        record.values["url"], record.evidence["url"] = own, Evidence("address", sources.document.url)


def _is_own_url(declared: str, own: str, name: str, sources: Sources) -> bool:
    """Canonical links also point at the home page, a category, a staging host, or the product without its variant."""
    if not same_site(declared, own) or (own.startswith("https:") and declared.startswith("http:")):
        return False
    lost = url_parameters(own) - url_parameters(declared)
    if any(not bare(key).startswith(words.ROUTE_PARAMETERS) for key, _ in lost):
        return False
    there, here = page_key(declared), page_key(own)
    if there == here:
        return True
    last = there.rpartition("/")[2]
    if not last or here.startswith(there + "/") or sources.is_selected:
        return False
    numbers = [set(re.findall(r"\d{4,}", key.rpartition("/")[2])) for key in (there, here)]
    if all(numbers):
        return numbers[0] >= numbers[1]
    return last == here.rpartition("/")[2] or share_in(name, last) > 0.8


def _own_part(record: Record, scope: Scope) -> list[Node]:
    """The smallest element that holds the title and every value that the page shows."""
    shown = (evidence.node for evidence in record.evidence.values() if evidence.node is not None)
    return [reduce(common_ancestor, shown, lineage(scope.title.node, 2)[-1])]


def _settle_price(record: Record, claim: Claim, shown: Shown | None, document: Document) -> None:
    """Set the price, the regular price and the currency. A clear price on the page beats the markup's."""
    claimed = claim.values.get("price")
    if shown and claimed is not None and shown.price.amount != claimed:
        # Cents that only a style sheet sets apart are read as part of the number, or not at all.
        page_wins = shown.is_clear and not _lost_cents(shown.price, claimed)
        page_wins = page_wins or (shown.regular is not None and shown.regular.amount == claimed)
        note_conflict(record, claim, "price", f"shows {shown.price.amount}")
        shown = shown if page_wins else None
    if shown is None or shown.price.amount == claimed:
        take_first(record, "price", claim)
    if "price" not in record.values and shown is None:
        return
    if shown:
        _take_shown(record, shown)
    if shown is None or (shown.price.amount == claimed and _may_be_former(claim, document)):
        take_first(record, "regular_price", claim)
    if record.values.get("regular_price", Decimal("inf")) <= record.values["price"]:
        del record.values["regular_price"], record.evidence["regular_price"]
    _settle_currency(record, claim, shown.price if shown else None, document)
    if shown is None and record.values.get("currency") in NO_DECIMALS:
        for name in record.values.keys() & {"price", "regular_price"}:
            # There is no such sum as 12.990 Chilean pesos, so the markup's point groups thousands.
            if (amount := record.values[name]) % 1 and _THOUSANDS.fullmatch(record.evidence[name].raw or ""):
                record.values[name] = Decimal(int(amount * 1000))


def _may_be_former(claim: Claim, document: Document) -> bool:
    """A shop's own data keeps old prices that it does not offer a reduction from, so the page must show such a one."""
    if "regular_price" not in claim.values or claim.evidence["regular_price"].source != "state":
        return True
    texts = (piece.text for piece in outline_of(document).pieces if len(piece.text) < 40 and not piece.hidden)
    return any(parse_amount(text, document) == claim.values["regular_price"] for text in texts)


def _lost_cents(price: Price, claimed: Decimal) -> bool:
    return str(price.amount) in (str(int(claimed)), str(int(claimed * 100)))


def _take_shown(record: Record, shown: Shown) -> None:
    if "price" in record.values:
        record.evidence["price"] = Evidence(record.evidence["price"].source, shown.price.raw, shown.price.node)
    for name, price in (("price", shown.price), ("regular_price", shown.regular)):
        if price and name not in record.values:
            record.values[name], record.evidence[name] = price.amount, Evidence("page", price.raw, price.node)


def _settle_currency(record: Record, claim: Claim, price: Price | None, document: Document) -> None:
    """The markup settles what "$" or "kr" means, but cannot make "€" mean dollars."""
    claimed, symbol = claim.values.get("currency"), price.symbol if price else None
    seen = currency_of(symbol, document)
    if claimed and (not symbol or not seen or seen == claimed or _can_mean(symbol, claimed)):
        take_first(record, "currency", claim)
    elif seen:
        record.values["currency"] = seen
        record.evidence["currency"] = Evidence("page", symbol, price.node if price else None)
        note_conflict(record, claim, "currency", seen)


def _can_mean(symbol: str, code: str) -> bool:
    return code in SHARED_SIGNS.get(plain(symbol).strip(), ())
