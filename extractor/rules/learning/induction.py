"""From samples to the sources of each field."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

from extractor.rules.conversions import reader_for, same
from extractor.rules.format import Source
from extractor.rules.html.finding import Hit, read_field, select
from extractor.rules.learning.anchors import in_other_number, paths_to
from extractor.rules.learning.locating import smallest_holders
from extractor.rules.learning.samples import Sample
from extractor.rules.learning.voting import Trust, Vote
from extractor.rules.learning.ways import Way, ways_by_reader, ways_by_splitting, ways_to
from extractor.rules.patterns import wording
from extractor.rules.signals import stems
from extractor.schemas import FieldSpec

Fields = dict[str, list[Source]]

_FIRST_SAMPLES = 10
_ROUNDS = 8
_MAX_UNION = 6
_MAX_CANDIDATES = 250
_FEW_ALTERNATIVES, _MAX_ALTERNATIVES = 3, 8


def induce(specs: Sequence[FieldSpec], samples: Sequence[Sample], trust: Trust) -> Fields | None:
    """Sources for every field that the samples have; None if one of them cannot be reproduced."""
    fields: Fields = {}
    # A currency is best read where its price is, so prices come first.
    for spec in sorted(specs, key=lambda spec: spec.kind == "currency"):
        told = [sample for sample in samples if spec.name in sample.values]
        sources = _beside_price(spec, specs, fields, told) or induce_field(spec, told, trust)
        if sources is None:
            return None
        if sources:
            fields[spec.name] = _with_other_number(sources, spec, told) if trust != "exact" else sources
    return {spec.name: fields[spec.name] for spec in specs if spec.name in fields}


def induce_field(spec: FieldSpec, samples: Sequence[Sample], trust: Trust) -> list[Source] | None:
    """Vote on a few samples, then add those that the winner gets wrong, until it gets none wrong."""
    with_value = [sample for sample in samples if sample.values[spec.name] is not None]
    if not with_value:
        return []
    if spec.kind == "object":
        return _induce_object(spec, samples, trust)
    if trust == "model":
        return _vote(spec, samples, trust)
    voters = list(dict.fromkeys([*with_value[:3], *samples[:_FIRST_SAMPLES]]))
    for _ in range(_ROUNDS):
        if (sources := _vote(spec, voters, trust)) is None:
            return None
        failed = [sample for sample in samples if not reproduces(sources, spec, sample, trust)]
        if not failed:
            return sources
        voters = list(dict.fromkeys([*voters, *failed[:4], *failed[-2:]]))
    return None


def _with_other_number(sources: list[Source], spec: FieldSpec, samples: Sequence[Sample]) -> list[Source]:
    """A label agrees in number with its values, and a few samples seldom show both forms."""
    paths = [(source, in_other_number(source.path)) for source in sources if spec.kind == "text"]
    more = [replace(source, path=path) for source, path in paths if path]
    is_free = not any(select(source, spec, sample.nodes, sample.document) for source in more for sample in samples)
    return sources + more if is_free else sources


def reproduces(sources: Sequence[Source], spec: FieldSpec, sample: Sample, trust: Trust) -> bool:
    value = read_field(sources, spec, sample.nodes, sample.document).value
    return same(value, sample.values[spec.name], loosely=trust != "exact")


def _vote(spec: FieldSpec, samples: Sequence[Sample], trust: Trust) -> list[Source] | None:
    """Plain conversions are tried first: they are faster than the built-in readers, and easier to check."""
    reader = _reader_name(spec)
    by_text = Vote(spec, samples, trust, partial(_proposals, spec, samples, None))
    by_reader = Vote(spec, samples, trust, partial(_proposals, spec, samples, reader))
    if reader == "image":
        attempts = [(by_reader, _MAX_ALTERNATIVES), (by_text, _MAX_ALTERNATIVES)]
    else:
        attempts = [(by_text, _FEW_ALTERNATIVES), *([(by_reader, 2)] if reader else []), (by_text, _MAX_ALTERNATIVES)]
    for vote, most in attempts:
        if (sources := vote.alternatives(most)) is not None:
            return sources
    return by_text.majority() if trust == "model" else None


def _reader_name(spec: FieldSpec) -> str | None:
    if spec.kind == "url":
        return "image" if stems(spec.name) & stems("image photo picture thumbnail logo") else None
    return "price_currency" if spec.kind == "currency" else reader_for(spec)


def _proposals(
    spec: FieldSpec, samples: Sequence[Sample], reader: str | None, sample: Sample
) -> list[tuple[float, Source]]:
    value, evidence = sample.values[spec.name], sample.evidence.get(spec.name)
    first = value[0] if spec.many and value else value
    ways = ways_to(first, spec, sample, evidence.raw if evidence and not spec.many else None)
    if reader:
        ways = ways_by_reader(reader, first, spec, sample, ways)
    elif spec.many:
        ways += ways_by_splitting(value, sample)
    found = sorted(_sources(ways, spec, sample), key=lambda candidate: candidate[0])[:_MAX_CANDIDATES]
    if spec.many and not reader:
        found += _unions(value, spec, sample)
    if reader and reader != "image" and not sample.is_page:
        found.append((9, Source(".", reader)))
    if spec.kind == "url" and sample.is_page:
        found.append((2, Source(".", "address")))
    if value is False:
        found.append((20, Source(".", "constant", value=False)))
    return [(cost, _with_full_map(source, spec, samples)) for cost, source in found]


def _sources(ways: list[Way], spec: FieldSpec, sample: Sample) -> Iterator[tuple[float, Source]]:
    values = [value for value in sample.values.values() if isinstance(value, str) and len(value) > 2]
    dates = (proof.raw or "" for name, proof in sample.evidence.items() if isinstance(sample.values.get(name), date))
    taken = stems(" ".join([*dates, *values])[:2000])
    paths: dict[int, list[tuple[float, str]]] = {}
    for way in ways:
        if id(way.hit) not in paths:
            # Another value of the record is no label, however much it looks like one.
            found = paths_to(way.hit, sample.nodes, many=spec.many and not way.source.split)
            paths[id(way.hit)] = [(cost, path) for cost, path in found if not _quotes_any(path, values)]
        # Nor do its words make a pattern: they will be other words in the next record.
        borrowed = bool(way.source.pattern and stems(way.source.pattern) & taken)
        for cost, path in paths[id(way.hit)]:
            # A pattern with words in it picks its own text out of many, so it needs no exact path.
            eased = min(cost, 3 + cost / 10) if way.source.pattern and stems(way.source.pattern) else cost
            yield way.cost + eased + 4 * borrowed, replace(way.source, path=path)


def _unions(members: list[Any], spec: FieldSpec, sample: Sample) -> Iterator[tuple[float, Source]]:
    """For a short list whose members are each marked in their own way, a path to each of them."""
    if not 1 < len(members) <= _MAX_UNION:
        return
    single = replace(spec, many=False)
    options = []
    for member in members:
        ways = [way for way in ways_to(member, single, sample) if way.source.pattern is None]
        ranked = sorted(_sources(ways, single, sample), key=lambda candidate: candidate[0])[:40]
        hits = ((source, select(source, single, sample.nodes, sample.document)) for _, source in ranked)
        options.append([source for source, found in hits if len(found) == 1])
    for rank in range(3 if all(options) else 0):
        chosen = [sources[min(rank, len(sources) - 1)] for sources in options]
        yield 8 + rank, replace(chosen[0], path=" | ".join(source.path for source in chosen))


def _quotes_any(path: str, values: list[str]) -> bool:
    """Whether the path anchors on a text that is one of the values, or has one among its words."""
    literals = [" " + part.partition("'")[0] + " " for part in path.split("='")[1:]]
    return any(f" {value} " in literal for literal in literals for value in values)


def _with_full_map(source: Source, spec: FieldSpec, samples: Sequence[Sample]) -> Source:
    """A map that one sample proposed, with what the same path finds in the others."""
    if source.map is None:
        return source
    table = dict(source.map)
    for sample in samples:
        value = sample.values[spec.name]
        if value is not None and (hits := select(source, spec, sample.nodes, sample.document)):
            table.setdefault(wording(hits[0].text) if spec.kind == "currency" else hits[0].text, value)
    return replace(source, map=table)


def _beside_price(spec: FieldSpec, specs: Sequence[FieldSpec], fields: Fields, told: Sequence[Sample]) -> list[Source]:
    """The currency by the sign on the price. It is kept even if the examples gave none: a user may name one later."""
    price = next((other.name for other in specs if other.kind == "money" and other.name in fields), None)
    if spec.kind != "currency" or price is None:
        return []
    by_reader = [source for source in fields[price] if source.convert == "price"]
    sources = [
        Source(source.path, "price_currency" if source in by_reader else "currency", hidden=source.hidden)
        for source in fields[price]
    ]
    return sources if all(reproduces(sources, spec, sample, "exact") for sample in told) else []


def _induce_object(spec: FieldSpec, samples: Sequence[Sample], trust: Trust) -> list[Source] | None:
    if not spec.many:
        inner = [_inner_sample(sample, sample.nodes, sample.values[spec.name] or {}, spec) for sample in samples]
        fields = induce(spec.fields, inner, trust)
        return None if fields is None else [Source(".", "object", fields=fields)] if fields else []
    inner, paths = [], []
    for sample in samples:
        members = sample.values[spec.name] or []
        if (holders := smallest_holders(members, spec.fields, sample)) is None:
            return None
        inner += [_inner_sample(sample, [node], member, spec) for node, member in zip(holders, members, strict=True)]
        paths += paths_to(Hit(holders[0], ""), sample.nodes, many=True) if holders else []
    if not (fields := induce(spec.fields, inner, trust)):
        return None
    candidates = [(cost, Source(path, "object", fields=fields)) for cost, path in paths]
    return Vote(spec, samples, trust, lambda sample: candidates).alternatives(_FEW_ALTERNATIVES)


def _inner_sample(outer: Sample, nodes: list[Any], values: dict[str, Any], spec: FieldSpec) -> Sample:
    return Sample(outer.document, nodes, {inner.name: values.get(inner.name) for inner in spec.fields})
