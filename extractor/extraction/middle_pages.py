"""The pages in the middle of a list, which another process can read whole: known rules, and a plain link onward."""

from __future__ import annotations

from dataclasses import dataclass, replace

from extractor.chain.rules_extractor import read_familiar_list
from extractor.chain.templates import ListRules
from extractor.dom.document import Document
from extractor.dom.regions import heading_of
from extractor.errors import PageRefused
from extractor.extraction.hints import is_gate
from extractor.extraction.result import PageResult, make_result
from extractor.extractors.blocks import block_reason, gone_reason, is_login_page
from extractor.extractors.result import Evidence, Reading, Record
from extractor.pagination import Paging, find_paging
from extractor.rules import Drift


@dataclass(frozen=True, slots=True)
class MiddlePage:
    """It refers to no element."""

    reading: Reading
    paging: Paging
    heading: str

    def result(self, document: Document) -> PageResult:
        """`document` is the same page, which need not be parsed."""
        document.remember(heading_of, self.heading)
        return make_result(document, self.reading, self.paging, self.paging.next_url, first_page=False)


def read_middle_page(rules: ListRules, document: Document) -> MiddlePage:
    """Raises Drift for a page that is in any way remarkable."""
    try:
        if is_gate(document, 200) or block_reason(document) or gone_reason(document) or is_login_page(document):
            raise Drift("it stands in for the page")
        reading = read_familiar_list(rules, document)
    except PageRefused as error:
        raise Drift(str(error)) from error
    paging = find_paging(document, reading)
    if not (paging.next_url and paging.confident) or paging.control:
        raise Drift("no link plainly leads on")
    records = [
        Record(one.values, {name: Evidence(e.source, e.raw) for name, e in one.evidence.items()})
        for one in reading.records
    ]
    return MiddlePage(replace(reading, records=records), paging, heading_of(document))
