"""Choosing the few records of a list that the model is asked about."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from extractor.dom.document import Document, Node
from extractor.dom.lines import value_lines
from extractor.extractors.result import Reading, Record
from extractor.llm.view import View

SAMPLES = 3


def samples_of(views: Sequence[View], count: int, show: Sequence[Node] = ()) -> list[View]:
    """Records that between them have every place that several records have; one more than `count` if that takes it.

    They share as few words as can be, because what all samples share looks like a label to the rules. The last lacks
    something, if any record does: it tells a rule by position from a rule that lasts.
    """
    places = [frozenset(view.places) for view in views]
    words = [set(view.text.split()) for view in views]
    common = {place for place, times in Counter(chain.from_iterable(places)).items() if times > 1}
    chosen = [index for index, view in enumerate(views) if not set(show).isdisjoint(view.nodes)][:1]

    def merit(index: int, unseen: set[str]) -> tuple[int, ...]:
        own = places[index]
        is_another_shape = len(chosen) == count - 1 > 0 and all(own != places[other] for other in chosen)
        shared = sum(len(words[index] & words[other]) for other in chosen)
        return len(own & unseen), is_another_shape, len(own & common), -shared

    while len(chosen) < min(len(views), count + 1):
        unseen = common.difference(*(places[index] for index in chosen))
        if len(chosen) >= count and (not unseen or count < SAMPLES):
            break
        merits = {index: merit(index, unseen) for index in range(len(views)) if index not in chosen}
        chosen.append(max(merits, key=merits.__getitem__))
    return [views[index] for index in chosen]


def overlooked_record(document: Document, samples: Reading, ruled: Reading) -> list[Node] | None:
    """A record in which the rules miss a field: one of a sample with the same places, or else one of all samples."""

    def shape(record: Record) -> tuple[str, ...]:
        return View(document, record.nodes, value_lines(record.nodes, document)).places

    asked = {record.nodes[0] for record in samples.records}
    expected: dict[tuple[str, ...], set[str]] = {}
    for record in samples.records:
        expected.setdefault(shape(record), set(record.values)).intersection_update(record.values)
    others = (record for record in ruled.records if record.nodes[0] not in asked)
    usual = set.intersection(*expected.values()) if expected else set()
    return next((one.nodes for one in others if not expected.get(shape(one), usual) <= one.values.keys()), None)
