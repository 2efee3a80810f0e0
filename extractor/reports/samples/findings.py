"""An inspection in words and tables."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from extractor.dom.text import text_of
from extractor.extraction.hints import find_hints
from extractor.extraction.result import PageResult
from extractor.extractors.result import Evidence
from extractor.reports.display import counted, one_line
from extractor.reports.samples import estimate, plan
from extractor.reports.samples.inspection import Inspection
from extractor.reports.sections import SLOT_EVENTS
from extractor.reports.terminal import item_table, table
from extractor.state.tallies import OVER_LIMIT

_KINDS = {"listing": "a list", "detail": "one item's page", "index": "links to the items' pages", "other": "no items"}
_READERS = {
    "structured": "from its structured data",
    "builtin": "by the built-in reader",
    "rules": "by the rules learned for this site",
    "slots": "by its slots",
    "model": "by the model",
}
_SHOWN_TROUBLES = 5


def describe_url(found: Inspection, rows: int, width: int) -> Iterator[str]:
    yield from _items_and_fields(found, rows, width)
    yield from _troubles(found)
    if not (found.results or any(page["outcome"] == "extracted" for page in found.sample.pages)):
        return
    site = plan.site_record(found)
    facts = plan.describe(found, site) if site else [("Page", _page(found))]
    yield from (_fact(*fact) for fact in facts)
    yield _fact("Browser", _browser(found))
    if not site:
        yield _fact("Paging", _paging(found))
    if site or found.sample.items:
        size = plan.size_of(found, site) if site else estimate.size_of(found)
        yield from ("", "A full crawl:", _fact("Pages", estimate.pages_text(size)))
        yield _fact("Time", estimate.time_text(found, size))
        yield _fact("Renders", estimate.renders_text(found, size))
        yield _fact("Model", estimate.model_text(found, size))


def describe_file(found: Inspection, rows: int, width: int) -> Iterator[str]:
    result = found.first
    assert result
    yield from _items_and_fields(found, rows, width)
    yield from _troubles(found)
    yield _fact("Page", _page(found))
    hints = find_hints(result, found.schema, {}, first_page=True)
    yield _fact(
        "Browser", f"perhaps: {hints[0].reason}" if hints else "the saved page shows no sign that one is needed"
    )
    yield _fact("Paging", _paging(found))
    if calls := found.sample.stat("llm/calls"):
        yield _fact("Model", counted(calls, "call"))
    yield _fact("Cost", "unknown for a saved page: inspect its address")


def _fact(name: str, text: str) -> str:
    return f"{name:<9}{one_line(text, 400)}"


def _items_and_fields(found: Inspection, rows: int, width: int) -> Iterator[str]:
    items = found.sample.items
    if not items:
        yield from ("No items were found.", "")
        return
    first = f"; the first {rows}" if len(items) > rows else ""
    yield from (f"{counted(len(items), 'item')} in the sample{first}:", "")
    yield from item_table(items[:rows], width)
    yield ""
    yield from table(("field", "filled", "from", "element", "as it stood there"), _fields(found), width)
    yield ""
    if slots := [event["detail"] for event in found.sample.events if event["kind"] in SLOT_EVENTS]:
        yield from (*(_fact("Slot", text) for text in slots), "")


def _fields(found: Inspection) -> Iterator[tuple[str, ...]]:
    items = found.sample.items
    records = [record for _, result in found.results for record in result.reading.records]
    for name, field in found.schema.model_fields.items():
        key = field.serialization_alias or name
        filled = sum(item.get(key) not in (None, []) for item in items)
        proofs = [record.evidence[name] for record in records if name in record.evidence and name in record.values]
        sources = ", ".join(source for source, _ in Counter(proof.source for proof in proofs).most_common())
        example = (_element(proofs[0]), proofs[0].raw or "") if proofs else ("", "")
        yield key, f"{filled}/{len(items)}", sources or ("the page as a whole" if filled else "not found"), *example


def _element(evidence: Evidence) -> str:
    if (node := evidence.node) is None:
        return ""
    return ".".join([str(node.tag), *(node.get("class") or "").split()[:2]])


def _troubles(found: Inspection) -> Iterator[str]:
    sample = found.sample
    # Many pages of a whole site have no items, and some files that it may have are not there.
    usual = ("extracted", "empty", "skipped") if plan.site_record(found) else ("extracted",)
    pages = [page for page in sample.tried if page["outcome"] not in usual]
    for page in pages[:_SHOWN_TROUBLES]:
        yield _fact("Trouble", f"{page['outcome']}: {page['url']}: {page['reason']}")
    for seed in sample.seeds if not pages else ():
        if seed["verdict"] != "complete" and OVER_LIMIT not in seed["reason"]:
            yield _fact("Trouble", f"{seed['verdict']}: {seed['reason']}")
    if sample.rejects:
        error = sample.rejects[0]["errors"][0]
        yield _fact(
            "Rejected", f"{counted(len(sample.rejects), 'item')}, such as for {error['field']}: {error['message']}"
        )
    if conflicts := [text for item in sample.items for text in item.get("_meta", {}).get("conflicts", ())]:
        yield _fact("Conflict", f"{counted(len(conflicts), 'time')}, such as {conflicts[0]}")


def _page(found: Inspection) -> str:
    if (result := found.first) is None:
        return "a sitemap or a feed"
    reading = result.reading
    count = len(reading.records) or len(reading.entries)
    if not count:
        return "no items" + f": {reading.note}" * bool(reading.note)
    size = f" ({count} on the page)" if reading.kind != "detail" else ""
    return f"{_KINDS[reading.kind]}{size}, read {_READERS.get(reading.reader, reading.reader)}"


def _browser(found: Inspection) -> str:
    if failed := next((page for page in found.sample.tried if "could not be rendered" in page["reason"]), None):
        return f"unknown: {failed['reason']}"
    if not (reason := found.rendered_because):
        doubts = [
            hint for _, result in found.results[:1] for hint in find_hints(result, found.schema, {}, first_page=True)
        ]
        return f"not tried, though {doubts[0].reason}" if doubts else "not needed: the plain page is enough"
    if not found.needs_browser:
        return f"not needed: it was tried because {reason}, and showed no more"
    source = next((event["detail"] for event in found.sample.events if event["kind"] == "api"), None)
    return f"needed at the start: {reason}. Then {source}" if source else f"needed: {reason}"


def _paging(found: Inspection) -> str:
    if (result := found.first) is None:
        return f"it names the pages ({len(found.sample.pages) - 1:,} so far)"
    stopped = any(seed["reason"] == OVER_LIMIT for seed in found.sample.seeds)
    if result.next_url:
        return f"by links; the next page is {result.next_url}"
    if result.control is not None:
        return f"by a control with no link: “{_label(result)}”"
    if found.steps or (stopped and result.reading.kind == "listing" and not found.details):
        return "by scrolling"
    return "none: it is one item's page" if result.reading.kind == "detail" else "no way to a next page was found"


def _label(result: PageResult) -> str:
    control = result.control
    assert control is not None
    return one_line(control.get("aria-label") or text_of(control) or control.get("value") or "", 40)
