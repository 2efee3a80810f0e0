"""Reading a page with the model: a few records of it to learn rules from, or all of it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from extractor.dom.document import Document, Node
from extractor.dom.lines import value_lines
from extractor.dom.text import HEADING_TAGS, text_of, words_of
from extractor.dom.tree import lineage
from extractor.dom.urls import site_of
from extractor.extractors.result import Reading, Record
from extractor.llm.asking import INVENTED, Interview
from extractor.llm.client import ModelClient
from extractor.llm.consensus import reconcile
from extractor.llm.errors import BadReply, ModelError
from extractor.llm.layout import Group, layout_of
from extractor.llm.locating import Found
from extractor.llm.sampling import samples_of
from extractor.llm.tracing import Traced, to_record
from extractor.llm.view import View
from extractor.schemas import FieldSpec
from extractor.schemas.fields import key_field
from extractor.slots.links import is_asked

NO_ITEM = "the model found no item on the page"
SAMPLE_RETRIES = 2
MAX_PARTS = 3
"""Questions about the main block of one detail page."""

_MAX_LISTS = 2
_MIN_ITEMS = 2
_LONG_TEXTS = frozenset({"body", "description", "content", "text"})


@dataclass(frozen=True)
class ModelReader:
    """Every method raises ModelError rather than return less than it says."""

    client: ModelClient
    fields: Sequence[FieldSpec]

    async def read(self, document: Document, *, samples: int = 0, show: Sequence[Node] = ()) -> Reading:
        """The page's list, else its own item. With `samples`, about that many records, `show` among them."""
        thin = None
        for group in layout_of(document).lists[:_MAX_LISTS]:
            listing = await self.read_list(document, group, samples=samples, show=show)
            # The blocks of a detail page can look like a list, but only one of them holds the item.
            items = sum(self._is_item(record, 2) or self._is_titled(record) for record in listing.records)
            if items >= min(len(group), _MIN_ITEMS):
                return listing
            # Bare names may be the ingredients or the features of the page's one item.
            thin = thin or (listing if listing.records else None)
            if listing.shortfall and not samples:
                raise BadReply(listing.shortfall)
        detail = await self.read_detail(document, samples=samples)
        return thin if thin and not detail.records and self._needs_only_a_name() else detail

    async def read_list(
        self, document: Document, group: Group, *, samples: int = 0, show: Sequence[Node] = ()
    ) -> Reading:
        """The records of one group."""
        keys = [spec.key for spec in self.fields]
        views = [View(document, nodes, lines) for nodes in group if (lines := value_lines(nodes, document, keys))]
        interview = self._interview(document, samples)
        outcomes = await (self._sample(interview, views, samples, show) if samples else interview.each(views))
        answers = [outcome for outcome in outcomes if isinstance(outcome, Traced)]
        failures = [outcome for outcome in outcomes if isinstance(outcome, ModelError)]
        reconcile(answers, views, self.fields)
        records = [to_record(traced, self.fields, is_detail=False) for traced in answers]
        items = [record for record in records if self._is_item(record, 1)]
        if not items:
            if failures:
                raise failures[0]
            return _no_item(answers)
        # A record that lacks only a required field goes on, to be rejected where the user can see it.
        kept = [record for record in records if self._is_item(record, 1) or self._size(record) > 1]
        reading = Reading("listing", kept, "model")
        if unread := len(failures) + sum(traced.dropped > 0 and not traced.size for traced in answers):
            reason = failures[0] if failures else INVENTED
            reading.shortfall = f"{unread} of {len(views)} records were not read: {reason}"
        elif len(kept) < len(records):
            reading.note = f"the model found no item in {len(records) - len(kept)} of {len(views)} blocks"
            # A block of another shape may be an advertisement. One shaped like an item is an item that was missed.
            shapes = {(traced.view.places, record in kept) for traced, record in zip(answers, records, strict=True)}
            if any((places, False) in shapes for places, is_kept in shapes if is_kept):
                reading.shortfall = reading.note
        return reading

    async def read_detail(self, document: Document, *, samples: int = 0) -> Reading:
        """The page's own item."""
        traced = await self._main_block(document, self._interview(document, samples), MAX_PARTS)
        record = to_record(traced, self.fields, is_detail=True)
        # Any page has a title, so one value alone does not make an item.
        if not self._is_item(record, 2):
            return _no_item([traced])
        note = f"the model was not shown the last {traced.unread} parts of the page" if traced.unread else ""
        return Reading("detail", [record], "model", note=note)

    async def look_for(self, document: Document) -> Record:
        """Whatever one question finds of the fields on a detail page."""
        interview = Interview(self.client, site_of(document.url), self.fields, retries=0)
        return to_record(await self._main_block(document, interview, 1), self.fields, is_detail=True)

    async def _main_block(self, document: Document, interview: Interview, max_parts: int) -> Traced:
        layout = layout_of(document)
        view = layout.main_view(self.fields)
        if not view.lines:
            return Traced(view)
        if view.tokens > interview.part_tokens:
            view = layout.most_promising_first(view, self.fields)
        traced = await interview.one(view, max_parts)
        reconcile([traced], [view], self.fields)
        self._complete_long_texts(traced)
        return traced

    def _interview(self, document: Document, samples: int) -> Interview:
        return Interview(self.client, site_of(document.url), self.fields, SAMPLE_RETRIES if samples else math.inf)

    async def _sample(self, interview: Interview, views: list[View], count: int, show: Sequence[Node]) -> list[Traced]:
        """One record a call, which is what a small model can do. A group that holds no items is given up early."""
        answers: list[Traced] = []
        interview.minds_inventions = False
        least = 1 if self._needs_only_a_name() else 2
        for view in samples_of(views, count, show):
            answers.append(await interview.one(view, MAX_PARTS))
            if len(answers) == 2 and all(one.size + bool(one.size and one.dropped) < least for one in answers):
                break
        order = [view.nodes[0] for view in views]
        return sorted(answers, key=lambda traced: order.index(traced.view.nodes[0]))

    def _is_item(self, record: Record, least: int) -> bool:
        asked = [spec for spec in self.fields if is_asked(spec)]
        required = all(spec.name in record.values for spec in asked if spec.required)
        return required and self._size(record) >= min(least, len(asked))

    def _is_titled(self, record: Record) -> bool:
        """Whether a record is named by a heading or a link, and shows more than that name, unlike a bare list row."""
        key = key_field(self.fields)
        title = record.evidence[key.name].node if key and key.name in record.values else None
        if title is None or not self._is_item(record, 1):
            return False
        is_marked = any(node.tag == "a" or node.tag in HEADING_TAGS for node in lineage(title, 3))
        return is_marked and sum(len(text_of(node)) for node in record.nodes) > len(text_of(title))

    def _size(self, record: Record) -> int:
        return sum(spec.name in record.values for spec in self.fields if is_asked(spec))

    def _needs_only_a_name(self) -> bool:
        """Whether the schema asks for so little that a name alone is a likely item."""
        return sum(map(is_asked, self.fields)) <= 2

    def _complete_long_texts(self, traced: Traced) -> None:
        """A text of several paragraphs is the block that holds them, also where the model saw only a part."""
        for spec in self.fields:
            found = traced.found.get(spec.name)
            if found and spec.kind == "text" and _LONG_TEXTS & set(words_of(spec.name)) and len(found.node):
                others = (other.node for other in traced.found.values() if other is not found)
                if not any(found.node in lineage(node) for node in others):
                    text = text_of(found.node, traced.view.document)
                    traced.found[spec.name] = Found(text, text, found.span, found.node)


def _no_item(answers: Sequence[Traced]) -> Reading:
    """A model that names values, none of which is on the page, has failed: that is not an empty page."""
    if any(traced.dropped for traced in answers) and not any(traced.size for traced in answers):
        raise BadReply(INVENTED)
    return Reading("other", reader="model", note=NO_ITEM)
