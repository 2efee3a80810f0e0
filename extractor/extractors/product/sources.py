"""Everything that a page says about its own product, gathered source by source."""

from __future__ import annotations

from extractor.dom.document import Document
from extractor.extractors.product.claims import Claim, likeliest, selected_by_url, url_parameters
from extractor.extractors.product.embedded import Embedded, embedded_product
from extractor.extractors.product.markup import loose_offers, open_graph_claim, product_claim, variant_claims
from extractor.extractors.product.ownership import marked_products, own_products
from extractor.extractors.product.price import Shown, shown_price
from extractor.extractors.product.scope import KnownLayout, Scope, find_scope
from extractor.extractors.product.stock import shown_stock
from extractor.extractors.product.title import page_names
from extractor.records.labels import labelled_value, page_field
from extractor.structured import Entity


class Sources:
    """Reads each source, and chooses the variant. `document.memo(Sources)` has a page's."""

    def __init__(self, document: Document, known: KnownLayout | None = None) -> None:
        products = marked_products(document)
        self.document = document
        self.scope = scope = find_scope(document, products, known)
        self.entities = own = own_products(products, document, scope)
        self.offers = [offer for entity in own for offer in entity.children("offers")]
        self.markup, self.meta = product_claim(own, document), open_graph_claim(document)
        self.labelled = _labelled(scope)
        self.buttons = scope.buttons if scope else []
        self.statements = shown_stock(scope) if scope else []
        self.amounts = {price.amount for price in scope.prices} if scope else set()
        """All that the product's own part of the page shows."""
        self.variants = variant_claims(own, document) or loose_offers(document)
        if scope:
            self.variants = [claim for claim in self.variants if not _is_borrowed(claim, "price", scope)]
            for name in [name for name in ("sku", "gtin", "name") if _is_borrowed(self.markup, name, scope)]:
                del self.markup.values[name]

        selected = selected_by_url(self.variants, document.url)
        self.embedded = self._embedded(selected)
        self.variants += self.embedded.variants
        selected = selected or selected_by_url(self.embedded.variants, document.url)
        self.is_selected = selected is not None
        """The URL chose the variant from among several."""
        self.shown = self._shown(scope, selected) if scope else None
        price = self.shown.price.amount if self.shown else self.meta.values.get("price")
        chosen = selected or likeliest(self.variants, self.labelled.values.get("sku"), price)
        if chosen and len(own) > 1:
            self.markup = _without_siblings(own, chosen, document) or self.markup
        self.offer = _completed(chosen or Claim(self.markup.source), self.variants, [self.embedded.product, self.meta])
        """The variant in question."""

    def _embedded(self, selected: Claim | None) -> Embedded:
        """The state is dear to read, so it is asked only for a price, a number or a variant that the markup lacks."""
        is_priced = any("price" in variant.values for variant in self.variants)
        is_numbered = any("sku" in claim.values for claim in (self.markup, self.labelled, *self.variants))
        if is_priced and is_numbered and (selected or not url_parameters(self.document.url)):
            return Embedded()
        names = [self.scope.title.text] if self.scope else page_names(self.document)
        return embedded_product(self.document, self.scope, [*names, self.markup.values.get("name", "")], self.amounts)

    def _shown(self, scope: Scope, selected: Claim | None) -> Shown | None:
        notices = (one.evidence.node for one in self.statements[:1] if one.is_plain and one.state == "OutOfStock")
        sold_out_at = next((scope.distance(node) for node in notices if node is not None), None)
        claimed = {claim.values["price"] for claim in (*self.variants, self.meta) if "price" in claim.values}
        shown = shown_price(scope, claimed | self.embedded.amounts, sold_out_at)
        if selected and shown and (price := selected.values.get("price", shown.price.amount)) != shown.price.amount:
            return shown_price(scope, {price})
        return shown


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
