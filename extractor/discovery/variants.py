"""Under `variants=true`: a product's page gives one record for each variant, and leads to its siblings' pages."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any

from extractor.dom.urls import same_site
from extractor.extraction.result import PageResult
from extractor.extractors.result import Record
from extractor.extractors.variants.model import Variants, variant_records
from extractor.extractors.variants.page import find_variants, lacks_variants
from extractor.navigation.urls import folders_of
from extractor.schemas import Product
from extractor.state.request_state import PageOver, RequestState
from extractor.state.tasks import Task
from extractor.threads import off_the_loop


async def split_into_variants(state: RequestState, result: PageResult) -> list[Task]:
    """Put the page's variants in the place of its product. Gives the tasks for those that have pages of their own."""
    task, document, reading = state.task, result.document, result.reading
    if reading.kind != "detail" or len(reading.records) != 1 or not issubclass(state.schema or object, Product):
        return []
    if not task.variant and document.memo(lacks_variants):
        return []
    product = reading.records[0]
    given = {name: value for name, value in (task.variant or {}).items() if name != "cards"}
    found = await off_the_loop(len(document.html), partial(find_variants, document, product, **given))
    linked = {url: options for url, options in found.linked.items() if same_site(url, document.url)}
    asked, landed = folders_of(task.url), folders_of(document.url)
    if given and task.url in linked and asked != landed and asked[:-1] == landed[:-1]:
        raise PageOver("failed", f"gone: it redirects to another variant, {document.url}", "gone")
    if len(task.cards) > 1 and not _describes(found, task.cards):
        shortfall = reading.shortfall or found.shortfall
        if (count := len(found.own) + len(linked)) > len(task.cards):
            shortfall = f"the list shows {len(task.cards)} of its {count} variants, and the page lacks their prices"
        result.reading = replace(reading, records=[Record(dict(card)) for card in task.cards], shortfall=shortfall)
        return []
    found.is_parent &= bool(linked)
    shortfall = reading.shortfall or found.shortfall
    result.reading = replace(reading, records=variant_records(product, found), shortfall=shortfall)
    if linked:
        state.notes.append(f"it leads to the pages of {len(linked)} variants")
    if found.is_parent:
        state.found += len(linked)
    return [
        task.child(url, "detail", variant={"group_id": found.group_id, "options": options})
        for url, options in linked.items()
    ]


def _describes(found: Variants, cards: list[dict[str, Any]]) -> bool:
    """Whether a page's variants can take the place of the cards that lead to it."""
    prices = {variant.values.get("price") for variant in found.own}
    is_priced = all(card.get("price") is None or Decimal(str(card["price"])) in prices for card in cards)
    return len(found.own) + len(found.linked) >= len(cards) and (is_priced or bool(found.linked))
