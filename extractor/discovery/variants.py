"""Under `variants=true`: a product's page gives one record for each variant, and leads to its siblings' pages."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from extractor.dom.urls import same_site
from extractor.extraction.result import PageResult
from extractor.extractors.variants.model import variant_records
from extractor.extractors.variants.page import find_variants, lacks_variants
from extractor.schemas import Product
from extractor.state.request_state import RequestState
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
    found = await off_the_loop(len(document.html), partial(find_variants, document, product, **task.variant or {}))
    linked = {url: options for url, options in found.linked.items() if same_site(url, document.url)}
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
