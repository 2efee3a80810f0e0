"""A detail page's own product, from its markup, its embedded state and what it shows, weighed against each other."""

from __future__ import annotations

from dataclasses import dataclass

from extractor.dom.document import Document
from extractor.extractors.product.price import asks_for_quote
from extractor.extractors.product.record import build_record
from extractor.extractors.product.sources import Sources, gather
from extractor.extractors.product.verdict import CERTAIN, ENOUGH, signals
from extractor.extractors.result import Reading

__all__ = ["Detail", "examine"]


@dataclass(frozen=True, slots=True)
class Detail:
    """A page seen as a detail page. `strength` sums the signs for and against."""

    sources: Sources
    strength: float

    @property
    def is_product(self) -> bool:
        """Whether the signs are enough."""
        return self.strength >= ENOUGH

    @property
    def is_certain(self) -> bool:
        """Whether they are well beyond enough."""
        return self.strength >= CERTAIN

    def read(self) -> Reading:
        """The product, whatever the signs."""
        record = build_record(self.sources)
        if "name" not in record.values:
            return Reading("other", sure=False, note="the page's product has no name")
        main = record.evidence.get("price") or record.evidence["name"]
        reader = "builtin" if main.source == "page" else "structured"
        return Reading("detail", [record], reader, sure=self.is_certain and self._is_price_settled(record.values))

    def _is_price_settled(self, values: dict[str, object]) -> bool:
        """A missing price may be one that a script fills in, unless the page says why there is none."""
        sources = self.sources
        if "price" in values:
            return (
                sources.shown is None or sources.shown.is_clear or sources.offer.values.get("price") == values["price"]
            )
        return values.get("availability") == "OutOfStock" or bool(sources.scope and asks_for_quote(sources.scope))


def examine(document: Document) -> Detail:
    """Gather what the page says about a product of its own."""
    sources = document.memo(gather)
    return Detail(sources, sum(signals(sources).values()))
