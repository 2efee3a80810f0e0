"""Reading a data source's answers, and learning to from the records that the browser showed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from extractor.api.calls import parse_json
from extractor.api.sources import Fragments, find_fragments, plain, same_values
from extractor.crawl.routes import Route
from extractor.crawl.sheet import Sheet
from extractor.crawl.visit import Visit
from extractor.extractors.result import Reading, Record
from extractor.rules import Drift, RuleSet, apply_json, learn_json

if TYPE_CHECKING:
    from extractor.crawl.session import Crawl

_KEPT_LESSONS = 6


@dataclass(frozen=True, slots=True)
class Decoder:
    """JSON rules, or the frame for HTML fragments. `url` is the page whose links the answers continue."""

    url: str
    rules: RuleSet | None = None
    fragments: Fragments | None = None

    def to_json(self) -> dict[str, Any]:
        fragments = self.fragments and asdict(self.fragments)
        return {"url": self.url, "rules": self.rules and self.rules.to_json(), "fragments": fragments}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Decoder:
        rules = RuleSet.from_json(data["rules"]) if data["rules"] else None
        return cls(data["url"], rules, Fragments(**data["fragments"]) if data["fragments"] else None)

    def read(self, crawl: Crawl, visit: Visit, text: str, data: Any, url: str | None = None) -> Sheet:
        """Raises Drift if the answer is not like those that it was learned from."""
        url = url or self.url
        if self.rules:
            reading = apply_json(self.rules, data, self.url, crawl.schema)
            return Sheet(crawl.parse("", url, visit.task.extra), reading)
        assert self.fragments
        html = self.fragments.html(text)
        document = crawl.parse(html, url, visit.task.extra)
        reading = crawl.chain.peek(document)
        if not reading.records and html.removeprefix(self.fragments.frame).strip():
            raise Drift("the answer holds no record that can be read")
        return Sheet(document, Reading("listing", reading.records, reading.reader))


def explain(
    crawl: Crawl, visit: Visit, route: Route, sheet: Sheet, shown: Sequence[Record], text: str, data: Any = None
) -> tuple[Decoder, list[Record]] | None:
    """A decoder under which this answer gives records that were shown, and all the records that it gives."""
    data = parse_json(text) if data is None else data
    url = sheet.document.url
    if data is not None and (rules := learn_json([(data, list(shown))], sheet.document, crawl.schema)):
        lessons = [*route.lessons[1 - _KEPT_LESSONS :], (data, plain(shown))]
        widened = learn_json(lessons, sheet.document, crawl.schema) if route.lessons else None
        route.lessons = lessons if widened else lessons[-1:]
        decoder = Decoder(url, widened or rules)
    elif fragments := find_fragments(text, sheet.document, sheet.reading.records):
        decoder = Decoder(url, fragments=fragments)
    else:
        return None
    try:
        found = decoder.read(crawl, visit, text, data).reading.records
    except Drift:
        return None
    return (decoder, found) if found and same_values(found[:1], shown) else None
