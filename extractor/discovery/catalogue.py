"""Reading a platform's catalogue, and believing it only as far as the shop's own pages bear it out.

A small first page of it names a product. That product's page and a few categories are read for their prices. Only
then is the catalogue read, and each of its pages is compared with those prices before any of it is emitted.
"""

from __future__ import annotations

from dataclasses import asdict, dataclass, field, replace
from decimal import Decimal

from extractor.discovery.findings import CATALOGUE, FEATURED, Findings, slug_of
from extractor.discovery.steps import Link, Step
from extractor.dom.document import Document
from extractor.errors import PageRefused
from extractor.extractors.result import Reading
from extractor.navigation.catalogues import Catalogue, Entry, category_paths, find_catalogue, read_catalogue

SAMPLED_CATEGORIES = 3
TRIAL_SIZE = 5
_THOUSANDTHS = 1000


@dataclass(slots=True)
class Batch:
    links: list[Link] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    note: str = ""


def start(findings: Findings, step: Step, document: Document, categories: list[str]) -> list[Link]:
    """The first request for the catalogue of the page's platform, if it has one."""
    if (catalogue := find_catalogue(document)) is None:
        return []
    findings.count(("catalogue started",))
    samples = categories[:: max(len(categories) // SAMPLED_CATEGORIES, 1)][:SAMPLED_CATEGORIES]
    data = {"catalogue": asdict(catalogue), "samples": samples}
    return [step.to(catalogue.page_url(1, TRIAL_SIZE), "catalogue", source="catalogue", data=data)]


def read(findings: Findings, step: Step, text: str) -> Batch:
    """Raises PageRefused where the catalogue is of no further use."""
    data = step.data
    catalogue = Catalogue(**data["catalogue"])
    if "samples" in data:
        return _after_trial(findings, step, catalogue, read_catalogue(catalogue, text))
    if "page" not in data:
        return Batch([_page(step, catalogue, 1, category_paths(text))], note="it is the catalogue's tree of categories")
    entries = read_catalogue(catalogue, text, data.get("paths"))
    if not entries:
        findings.count(("catalogue ended",))
        return Batch(note="the catalogue has ended")
    _set_currency(findings, entries)
    disputed = _disputed(findings, entries)
    believed = [entry for entry in entries if entry.record.values["url"] not in disputed]
    is_new = findings.claim([entry.record.values for entry in believed], step.owner, step.source)
    if believed and not any(is_new):
        raise PageRefused("it repeats an earlier page")
    links = [step.to(url, "probe", source="pages") for url in disputed]
    links.append(_page(step, catalogue, data["page"] + 1, data.get("paths", {})))
    return Batch(links, [entry for entry, new in zip(believed, is_new, strict=True) if new])


def give_up(findings: Findings, step: Step, reason: str) -> None:
    """The categories will be read instead; or, if only its tree of categories failed, the catalogue without that."""
    if step.data.keys() == {"catalogue"}:
        findings.hold(CATALOGUE, [_page(step, Catalogue(**step.data["catalogue"]), 1, {})])
    else:
        findings.note(f"the catalogue was not used{' to its end' * (step.data.get('page', 1) > 1)}: {reason}")


def note_sample(findings: Findings, step: Step, document: Document, reading: Reading) -> None:
    """The catalogue must have these items, at these prices."""
    note_prices(findings, reading)
    if reading.kind == "listing":
        again = step.to(document.url, "featured", source="categories")
        urls = (record.values["url"] for record in reading.records if "url" in record.values)
        findings.hold((FEATURED, document.url), (replace(again, url=url) for url in urls))


def note_prices(findings: Findings, reading: Reading) -> None:
    for values in (record.values for record in reading.records):
        if "url" in values and "price" in values:
            findings.remember("price", slug_of(values["url"]), min(int(values["price"] * _THOUSANDTHS), 2**62))
        if "currency" in values:
            findings.count(("currency", values["currency"]))


def _after_trial(findings: Findings, step: Step, catalogue: Catalogue, entries: list[Entry]) -> Batch:
    if not entries:
        raise PageRefused("it is empty")
    tree = catalogue.categories_url()
    first = step.to(tree, "catalogue", data={"catalogue": asdict(catalogue)}) if tree else _page(step, catalogue, 1, {})
    findings.hold(CATALOGUE, [first])
    product = max(
        entries, key=lambda entry: ("price" in entry.record.values, "variant_count" not in entry.record.values)
    )
    samples = [product.record.values["url"], *step.data["samples"]]
    return Batch([step.to(url, "sample") for url in samples], note="the shop has a catalogue")


def _page(step: Step, catalogue: Catalogue, number: int, paths: dict[str, str]) -> Link:
    data = {"catalogue": asdict(catalogue), "page": number, "paths": paths}
    return step.to(catalogue.page_url(number), "catalogue", data=data)


def _set_currency(findings: Findings, entries: list[Entry]) -> None:
    shown = [name for (name,) in findings.counts().under("currency")]
    for values in (entry.record.values for entry in entries):
        if len(shown) == 1:
            values.setdefault("currency", shown[0])
        if shown and values.get("currency", shown[0]) not in shown:
            raise PageRefused(f"its prices are in {values['currency']}, and the pages' in {shown[0]}")


def _disputed(findings: Findings, entries: list[Entry]) -> list[str]:
    """The products whose price a page contradicts. Others that no page has shown may be as wrong.

    So it raises PageRefused, unless the catalogue has given items already and those in dispute are few.
    """
    urls = [entry.record.values["url"] for entry in entries]
    shown = zip(entries, findings.recall("price", [*map(slug_of, urls)]), strict=True)
    compared = [(entry, Decimal(price) / _THOUSANDTHS) for entry, price in shown if price is not None]
    wrong = [(entry.record.values, price) for entry, price in compared if not entry.may_cost(price)]
    findings.count(("prices compared",), (entry.record.values["url"] for entry, _ in compared))
    findings.count(("prices disputed",), (values["url"] for values, _ in wrong))
    counts = findings.counts()
    if wrong and (not counts["source", "catalogue"] or 4 * counts["prices disputed",] > counts["prices compared",]):
        values, price = wrong[0]
        reason = f"it has {values.get('price')} for {values['url']}, and its page shows {price}"
        if counts["source", "catalogue"]:
            findings.doubt(f"the catalogue gave {counts['source', 'catalogue']} items, and then disagreed: {reason}")
        raise PageRefused(reason)
    return [values["url"] for values, _ in wrong]
