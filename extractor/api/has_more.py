"""Whether the answers that fed a list in the browser say that it holds more than was found."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from extractor.api.calls import Exchange, JsonPath, parse_json
from extractor.api.ends import firm_flags, has_more
from extractor.extractors.result import Record

_KEPT_ANSWERS = 12
_ENOUGH_RECORDS = 2


@dataclass(slots=True)
class _Answer:
    data: Any
    text: str
    shown: int = 0
    """How many of its records the page has shown."""


class HasMoreFlags:
    """Needs no rules: an answer feeds the list if it holds the texts of the records on screen."""

    def __init__(self) -> None:
        self._latest: dict[tuple[str, tuple[JsonPath, ...]], _Answer] = {}

    def watch(self, exchanges: Sequence[Exchange], fresh: Sequence[Record]) -> None:
        """Call it with every view. An answer with none of the keys, such as an error, takes no promise back."""
        for exchange in exchanges:
            data = None if exchange.failed else parse_json(exchange.text)
            if flags := tuple(firm_flags(data)):
                self._latest.pop((exchange.endpoint, flags), None)
                self._latest[exchange.endpoint, flags] = _Answer(data, json.dumps(data, ensure_ascii=False))
        self._latest = dict(list(self._latest.items())[-_KEPT_ANSWERS:])
        texts_of_each = own_texts(fresh) if self._latest else []
        for answer in self._latest.values():
            answer.shown += sum(any(text in answer.text for text in texts) for texts in texts_of_each)

    def more_than(self, found: int) -> bool:
        """Counts are compared in whole batches, since a page may hide a few of the records that it is sent."""
        return any(
            has_more(answer.data, list(flags), page=-(-found // answer.shown), size=answer.shown)
            for (_, flags), answer in self._latest.items()
            if answer.shown >= _ENOUGH_RECORDS
        )

    def ends_at(self, found: int) -> bool:
        """Whether they say so. Most say nothing."""
        return any(answer.shown >= _ENOUGH_RECORDS for answer in self._latest.values()) and not self.more_than(found)


def own_texts(records: Sequence[Record]) -> list[set[str]]:
    """For each record, the texts that no other one has, as JSON writes them."""
    texts = [
        {value for value in record.values.values() if isinstance(value, str) and len(value) > 3} for record in records
    ]
    counts = Counter(text for own in texts for text in own)
    return [{json.dumps(text, ensure_ascii=False)[1:-1] for text in own if counts[text] == 1} for own in texts]
