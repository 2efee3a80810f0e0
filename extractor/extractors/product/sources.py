"""Everything that a page says about its own product, gathered source by source."""

from __future__ import annotations

from dataclasses import dataclass

from extractor.dom.document import Document, Node
from extractor.extractors.product.claims import Claim, likeliest, selected_by_url, url_parameters
from extractor.extractors.product.embedded import Embedded, embedded_product
from extractor.extractors.product.markup import loose_offers, open_graph_claim, product_claim, variant_claims
from extractor.extractors.product.ownership import marked_products, own_products
from extractor.extractors.product.price import Shown, shown_price
from extractor.extractors.product.scope import KnownLayout, Scope, find_scope
from extractor.extractors.product.stock import Statement, shown_stock
from extractor.extractors.product.title import page_names
from extractor.records.labels import labelled_value, page_field
from extractor.structured import Entity


@dataclass(slots=True)
class Sources:
    """`offer` is the variant in question; `is_selected` when the URL chose it from among several."""

    document: Document
    scope: Scope | None
    entities: list[Entity]
    markup: Claim
    meta: Claim
    embedded: Embedded
    labelled: Claim
    buttons: list[Node]
    variants: list[Claim]
    offer: Claim
    is_selected: bool
    shown: Shown | None
    statements: list[Statement]


def gather(document: Document, known: KnownLayout | None = None) -> Sources:
    """Read each source, and choose the variant."""
    products = marked_products(document)
    scope = find_scope(document, products, known)
    own = own_products(products, document, scope)
    markup, meta = product_claim(own, document), open_graph_claim(document)
    variants = variant_claims(own, document) or loose_offers(document)
    if scope:
        variants = [claim for claim in variants if not _is_borrowed(claim, "price", scope)]
        for name in [name for name in ("sku", "gtin", "name") if _is_borrowed(markup, name, scope)]:
            del markup.values[name]
    selected = selected_by_url(variants, document.url)

    labelled = _labelled(scope)
    embedded = Embedded()
    is_priced = any("price" in variant.values for variant in variants)
    is_numbered = any("sku" in claim.values for claim in (markup, labelled, *variants))
    if not (is_priced and is_numbered) or (selected is None and url_parameters(document.url)):
        names = [scope.title.text] if scope else page_names(document)
        seen = {price.amount for price in scope.prices} if scope else set()
        embedded = embedded_product(document, [*names, markup.values.get("name", "")], seen)
        selected = selected or selected_by_url(embedded.variants, document.url)
        variants += embedded.variants

    statements = shown_stock(scope) if scope else []
    notice = next((one.evidence.node for one in statements[:1] if one.is_plain and one.state == "OutOfStock"), None)
    sold_out_at = scope.distance(notice) if scope and notice is not None else None
    claimed = {claim.values["price"] for claim in (*variants, meta) if "price" in claim.values} | embedded.amounts
    shown = shown_price(scope, claimed, sold_out_at) if scope else None
    if selected and "price" in selected.values and scope and shown and shown.price.amount != selected.values["price"]:
        shown = shown_price(scope, {selected.values["price"]})
    chosen = selected or likeliest(
        variants, labelled.values.get("sku"), shown.price.amount if shown else meta.values.get("price")
    )
    if chosen and len(own) > 1:
        markup = _without_siblings(own, chosen, document) or markup
    offer = _completed(chosen or Claim(markup.source), variants, [embedded.product, meta])
    return Sources(
        document=document,
        scope=scope,
        entities=own,
        markup=markup,
        meta=meta,
        embedded=embedded,
        labelled=labelled,
        buttons=scope.buttons if scope else [],
        variants=variants,
        offer=offer,
        is_selected=selected is not None,
        shown=shown,
        statements=statements,
    )


def _labelled(scope: Scope | None) -> Claim:
    """The first labelled value of each kind."""
    claim = Claim("page")
    for pair in scope.pairs if scope else ():
        if (field := page_field(pair.label)) and field not in ("price", "availability"):
            claim.add(field, labelled_value(field, pair), pair.value, pair.node)
    return claim


def _without_siblings(own: list[Entity], chosen: Claim, document: Document) -> Claim | None:
    """Where each variant is a Product that names its group, the others say nothing of the one in question."""
    others = [one for one in own if "isVariantOf" in one and not _is_offered_by(one, chosen, document)]
    return product_claim([one for one in own if one not in others], document) if others else None


def _is_offered_by(entity: Entity, chosen: Claim, document: Document) -> bool:
    return any(offer.values == chosen.values for offer in variant_claims([entity], document))


def _is_borrowed(claim: Claim, name: str, scope: Scope) -> bool:
    """Cards with properties but no scope of their own pour them into the product around them."""
    node = claim.evidence[name].node if name in claim.values else None
    return node is not None and scope.is_other_product(node)


def _completed(chosen: Claim, variants: list[Claim], general: list[Claim]) -> Claim:
    """The chosen offer, with what other sources add to it where they plainly speak of the same one."""
    offer = Claim(chosen.source, url=chosen.url)
    offer.fill_from(chosen)
    sku = offer.values.get("sku")
    twins = [one for one in variants if one.source != chosen.source and one.values.get("sku", sku) == sku]
    for other in (*twins, *reversed(general)):
        if "price" not in offer.values or other.values.get("price") == offer.values["price"]:
            offer.fill_from(other, "price", "regular_price", "currency", "availability")
        elif "price" not in other.values and len(variants) <= 1:
            offer.fill_from(other, "availability")
    for other in (*variants[:1], *general):
        offer.fill_from(other, "currency")
    return offer
