"""Reading a data source's answers, and learning to from the records that the browser showed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from extractor.api.calls import parse_json
from extractor.api.decoder import Decoder
from extractor.api.sources import find_fragments, plain, same_values
from extractor.extraction.reader import Reader
from extractor.extraction.result import PageResult
from extractor.extractors.result import Reading, Record
from extractor.rules import Drift, apply_json, learn_json
from extractor.state.tasks import Task

_KEPT_EXAMPLES = 6


def read_answer(decoder: Decoder, reader: Reader, task: Task, text: str, data: Any, url: str = "") -> PageResult:
    """Raises Drift if the answer is not like those that the decoder was learned from."""
    url = url or decoder.url
    if decoder.rules:
        return PageResult(reader.parse("", url, task), apply_json(decoder.rules, data, decoder.url, reader.schema))
    assert decoder.fragments
    html = decoder.fragments.html(text)
    document = reader.parse(html, url, task)
    reading = reader.chain.peek(document)
    if not reading.records and html.removeprefix(decoder.fragments.frame).strip():
        raise Drift("the answer holds no record that can be read")
    return PageResult(document, Reading("listing", reading.records, reading.reader))


def explain(
    reader: Reader, task: Task, result: PageResult, shown: Sequence[Record], text: str, data: Any = None
) -> tuple[Decoder, list[Record]] | None:
    """A decoder under which this answer gives records that were shown, and all the records that it gives."""
    data = parse_json(text) if data is None else data
    url, route = result.document.url, reader.routes.of(task.url)
    if data is not None and (rules := learn_json([(data, list(shown))], result.document, reader.schema)):
        examples = [*route.examples[1 - _KEPT_EXAMPLES :], (data, plain(shown))]
        widened = learn_json(examples, result.document, reader.schema) if route.examples else None
        route.examples = examples if widened else examples[-1:]
        decoder = Decoder(url, widened or rules)
    elif fragments := find_fragments(text, result.document, result.reading.records):
        decoder = Decoder(url, fragments=fragments)
    else:
        return None
    try:
        found = read_answer(decoder, reader, task, text, data).reading.records
    except Drift:
        return None
    return (decoder, found) if found and same_values(found[:1], shown) else None
