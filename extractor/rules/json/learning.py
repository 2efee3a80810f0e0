"""Learning JSON rules from the records that a page showed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import BaseModel

from extractor.dom.document import Document
from extractor.extractors.result import Record
from extractor.rules.conversions import same
from extractor.rules.drift import Drift
from extractor.rules.format import Checks, FieldCheck, Source
from extractor.rules.json.applying import JsonReader, json_records, page_for
from extractor.rules.json.candidates import candidates, code_maps
from extractor.rules.json.checks import KeyWatch, keys_outline
from extractor.rules.json.matching import Pair, collection_paths, match, object_paths
from extractor.rules.json.paths import EACH, PLACEHOLDER, leaves, path_of, steps_of, values_at
from extractor.rules.json.reading import read_json_source
from extractor.rules.learning.samples import plain_value
from extractor.rules.ruleset import RuleSet
from extractor.schemas import FieldSpec, describe
from extractor.schemas.fields import key_field

Rows = list[dict[str, Any]]
Explanation = tuple[list[Source], list[Source]]
"""A field's sources, and its rivals."""

_ENOUGH_MATCHES = 3
_MAX_ALTERNATIVES = 3
_MAX_RIVALS = 12
_MAX_KINDS = 4
_TRIES = 4
_FAILED = object()


def learn_json(
    lessons: Sequence[tuple[Any, list[Record]]], document: Document, schema: type[BaseModel]
) -> RuleSet | None:
    """Rules that give, from each example's JSON, every value of every record that is both in it and on screen.

    The screen may show a part of the JSON's records, or more than it holds. None if a value is not explained.
    """
    specs = describe(schema)
    taught = [(data, [plain_value(record.values) or {} for record in records]) for data, records in lessons if records]
    key = key_field([spec for spec in specs if all(spec.name in row for _, rows in taught for row in rows)])
    if not taught or key is None:
        return None
    page = page_for(document.url, document.language)
    for rules, pairs, entries in _collections(taught, key.name):
        rules.language = document.language
        if explain_fields(rules, pairs, entries, specs, page):
            return rules
    return None


def _collections(taught: Sequence[tuple[Any, Rows]], key: str) -> Iterator[tuple[RuleSet, list[Pair], list[Any]]]:
    """Rules that so far only say where the records are, for the collections that match the most."""
    data, rows = taught[-1]
    places = [RuleSet("json", "listing", path, {}) for path in collection_paths(data)]
    if all(len(rows) == 1 for _, rows in taught):
        places += [RuleSet("json", "detail", path, {}) for path in object_paths(data, rows[0][key])]
    found = [(rules, *matched) for rules in places if (matched := _matched(rules, taught, key))]
    most = max((len(pairs) for _, pairs, _ in found), default=0)
    yield from sorted((option for option in found if len(option[1]) == most), key=lambda o: len(o[2]))[:_TRIES]


def _matched(rules: RuleSet, taught: Sequence[tuple[Any, Rows]], key: str) -> tuple[list[Pair], list[Any]] | None:
    pairs: list[Pair] = []
    every: list[Any] = []
    for data, rows in taught:
        try:
            entries = json_records(rules, data)
        except Drift:
            return None
        found = match(entries, rows, key)
        if entries and not found:
            return None
        pairs += found
        every += entries
    enough = min(_ENOUGH_MATCHES, len(every), sum(len(rows) for _, rows in taught))
    return (pairs, every) if pairs and len(pairs) >= enough else None


def explain_fields(
    rules: RuleSet, pairs: list[Pair], entries: list[Any], specs: Sequence[FieldSpec], page: Document
) -> bool:
    """Fill in the fields and checks; False if the screen is not explained."""
    checks = rules.checks = Checks(strict=True)
    for spec in specs:
        if (explanation := _explain(spec, pairs, page)) is None:
            return False
        sources, rivals = explanation
        if sources:
            rules.fields[spec.name] = sources
            checks.fields[spec.name] = FieldCheck(float(all(spec.name in row for _, row in pairs)), rivals=rivals)
    checks.types = KeyWatch(rules.fields, specs).profile([entry for entry, _ in pairs])
    checks.skipped = _other_entries(rules, entries, pairs, specs)
    reader = JsonReader(rules, specs)
    try:
        read = [(reader.read(entry, page), row) for entry, row in pairs]
    except Drift:
        return False
    return all(_agree(values.get(spec.name), row.get(spec.name)) for values, row in read for spec in specs)


def _other_entries(rules: RuleSet, entries: list[Any], pairs: list[Pair], specs: Sequence[FieldSpec]) -> list[str]:
    """Outlines of entries, such as banners, that have other keys than the records and lack what all records have."""
    usual = [rules.fields[spec.name] for spec in specs if all(spec.name in row for _, row in pairs)]
    paths = [steps_of(sources[0].path) for sources in usual if len(sources) == 1 and sources[0].path != "."]
    others = {
        keys_outline(entry)
        for entry in entries
        if sum(not values_at(entry, path) for path in paths) * 2 >= max(len(paths), 1)
    }
    return sorted(others - {keys_outline(entry) for entry, _ in pairs})


def _agree(value: Any, shown: Any) -> bool:
    """The screen may cut a long text short."""
    if isinstance(value, str) and isinstance(shown, str) and shown.endswith(("...", "…")):
        return value.startswith(shown.rstrip(".… "))
    return same(value, shown)


def _explain(spec: FieldSpec, pairs: Sequence[Pair], page: Document) -> Explanation | None:
    """Sources in order that give what the screen showed, and nothing where it showed nothing."""
    if spec.kind == "object":
        return _explain_object(spec, pairs, page)
    chosen: list[Source] = []
    unexplained = list(pairs)
    while wanted := [(entry, row) for entry, row in unexplained if spec.name in row]:
        options = _options(spec, pairs, unexplained, wanted)
        widths = [(_width(source, spec, unexplained, page), source) for source in options]
        widest = max((width for width, _ in widths), default=0)
        if not widest or len(chosen) == _MAX_ALTERNATIVES:
            return None
        best = [source for width, source in widths if width == widest]
        if not chosen and widest == len(wanted):
            return best[:1], _rivals(best)
        # A template that fits one record alone holds that record's own words.
        if widest == 1 and best[0].template and any(map(str.isalnum, PLACEHOLDER.sub("", best[0].template))):
            return None
        chosen.append(best[0])
        unexplained = [pair for pair in unexplained if _value(best[0], spec, pair, page) is None]
    return chosen, []


def _options(spec: FieldSpec, pairs: Sequence[Pair], unexplained: list[Pair], wanted: list[Pair]) -> list[Source]:
    if spec.kind == "enum" and not spec.many:
        return code_maps(spec, pairs, unexplained)
    # A record that shows other fields, as one on sale does, may keep this one under another key.
    kinds = {frozenset(row): (entry, row) for entry, row in wanted}
    proposers = [*wanted[:3], *wanted[3:][-2:], *list(kinds.values())[:_MAX_KINDS]]
    found = {repr(source): source for entry, row in proposers for source in candidates(spec, entry, row[spec.name])}
    plain = sorted(found.values(), key=lambda source: source.template is not None or source.convert == "constant")
    return plain + (code_maps(spec, pairs, unexplained) if spec.kind == "boolean" and not spec.many else [])


def _value(source: Source, spec: FieldSpec, pair: Pair, page: Document) -> Any:
    try:
        return read_json_source(source, spec, *pair, page)
    except Drift:
        return _FAILED


def _width(source: Source, spec: FieldSpec, pairs: Sequence[Pair], page: Document) -> int:
    """How many values a source explains; 0 if it is wrong anywhere."""
    width = 0
    for pair in pairs:
        if (value := _value(source, spec, pair, page)) is not None:
            if not _agree(value, pair[1].get(spec.name)):
                return 0
            width += 1
    return width


def _rivals(equals: list[Source]) -> list[Source]:
    """The other keys that explain the examples as well as the first, and so may be the one that the page uses."""
    first, *others = equals
    by_place: dict[str, Source] = {}
    for source in others:
        # A site that stores a slug does not also derive it.
        derived = source.template is not None and (first.template is None or "|" in source.template)
        if source.convert != "constant" and not derived:
            by_place.setdefault(source.template or source.path, source)
    by_place.pop(first.template or first.path, None)
    return list(by_place.values())[: None if first.map is not None else _MAX_RIVALS]


def _explain_object(spec: FieldSpec, pairs: Sequence[Pair], page: Document) -> Explanation | None:
    shown = [(entry, row[spec.name]) for entry, row in pairs if spec.name in row]
    if not shown:
        return [], []
    places = _member_pairs(shown) if spec.many else [(".", [(entry, row.get(spec.name, {})) for entry, row in pairs])]
    for path, inner in places:
        explained = {member.name: _explain(member, inner, page) for member in spec.fields}
        if None not in explained.values():
            fields = {name: found[0] for name, found in explained.items() if found and found[0]}
            return [Source(path, "object", fields=fields)], []
    return None


def _member_pairs(shown: Sequence[tuple[Any, Any]]) -> Iterator[tuple[str, list[Pair]]]:
    """For each array that is as long as the list on screen, its members beside that list's."""
    arrays = (steps[:index] for steps, _ in leaves(shown[0][0]) for index, step in enumerate(steps) if step == 0)
    for steps in dict.fromkeys(arrays):
        members = [(values_at(entry, [*steps, EACH]), rows) for entry, rows in shown]
        if all(len(entries) == len(rows) for entries, rows in members):
            yield path_of([*steps, EACH]), [pair for both in members for pair in zip(*both, strict=True)]
