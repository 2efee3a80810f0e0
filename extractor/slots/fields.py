"""What a field's name, description and type say about the slot that it needs."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

from pydantic import BaseModel

from extractor.dom.document import Document
from extractor.dom.pairs import MAX_LABEL
from extractor.dom.tree import lineage
from extractor.locales.lists import phrases, table_of, word_set
from extractor.rules.patterns import NUMBER
from extractor.schemas import FieldSpec, describe
from extractor.slots.kinds import DATE, KINDS, MONEY, NUMERIC_KINDS, WEB, Kind
from extractor.slots.links import is_asked
from extractor.slots.values import Value
from extractor.slots.words import Words, content_words, name_similarity, share_found, tokens
from extractor.values.conversions import NUMERIC, convert

_TITLE_WORDS = word_set("name title headline")
_HEAD_END = re.compile(r" (?:of|for|in|on|at|to|from|where|that|which|who|as|with|it) |[(:;.]", re.IGNORECASE)
_AGENT = re.compile(r"\w{3,}(?:er|or|ist)s?")
_NO_AGENTS = word_set("number color floor power gender cover order weather chapter quarter paper water")
_LABEL_LISTS = ("labels.product", "labels.job", "labels.any")
_INTERCHANGEABLE = word_set("brand company regular_price color")
"""The lists in which every label means the same as every other."""
MAX_EMBEDDED = 60


@dataclass(frozen=True, eq=False)
class Wanted:
    """One field."""

    spec: FieldSpec
    subject: Words = ()
    """What the schema calls its items. In "book title" it says nothing."""
    title_weight: float = 0.0
    """How likely it is the name of the item."""

    @cached_property
    def name(self) -> Words:
        words = content_words(self.spec.key)
        return tuple(word for word in words if word not in self.subject) or words or (self.spec.key,)

    @cached_property
    def head(self) -> Words:
        """The description's subject: "Day" in "Day it takes place"."""
        words = content_words(_HEAD_END.split(self.spec.description, maxsplit=1)[0])
        return tuple(word for word in words if word not in self.subject)

    @cached_property
    def allowed(self) -> frozenset[str]:
        """Words that a fitting label may have besides the name."""
        return frozenset(
            [*self.subject, *content_words(self.spec.description), *(self.kind.words if self.kind else ())]
        )

    @cached_property
    def kind(self) -> Kind | None:
        typed = {"money": MONEY, "date": DATE, "datetime": DATE, "url": WEB}.get(self.spec.kind)
        named = (
            kind
            for words in (self.name, self.head if len(self.head) < 3 else ())
            for kind in {"text": KINDS, "integer": NUMERIC_KINDS, "number": NUMERIC_KINDS}.get(self.spec.kind, ())
            if not (kind.words | kind.members).isdisjoint(word.removesuffix("s") for word in words)
            or not kind.words.isdisjoint(words)
        )
        return typed or next(named, None)

    @cached_property
    def specific(self) -> Words:
        """What its name says beyond its kind: "shipping" in shipping_cost."""
        general = {*self.kind.words, "number"} if self.kind else set()
        return tuple(word for word in self.name if word not in general)

    @cached_property
    def synonyms(self) -> dict[Words, float]:
        """The labels that the schema declares, and those by which the built-in types know a field of this name."""
        name = "".join(self.name)
        lists = [(key, phrases(text)) for section in _LABEL_LISTS for key, text in table_of(section).items()]
        known = [
            label
            for key, labels in lists
            if "".join(tokens(key)) == name or (key in _INTERCHANGEABLE and " ".join(self.name) in labels)
            for label in labels
        ]
        return dict.fromkeys(map(content_words, known), 0.7) | dict.fromkeys(
            map(content_words, self.spec.find.labels), 1.0
        )

    @property
    def is_agent(self) -> bool:
        """Named for someone who does something, whom a page may credit with "by"."""
        return not self.kind and bool(_AGENT.fullmatch(self.name[-1])) and self.name[-1] not in _NO_AGENTS

    @property
    def query(self) -> str:
        name, about = " ".join(self.name), self.spec.description[:MAX_EMBEDDED]
        return about if share_found(self.name, tokens(about)) > 0.9 else f"{name} {about}".strip()

    def is_named_by(self, text: str) -> bool:
        """Whether a text says the field's name, and so is its label even without a colon."""
        words = content_words(text) if len(text) <= MAX_LABEL else ()
        if words in self.synonyms:
            return True
        may_be = any(word[0] == self.name[0][:1] for word in words)  # It is asked of every short text.
        return may_be and name_similarity(self.name, words, self.allowed) > 0.85

    def read(self, value: Value, document: Document) -> Any | None:
        """The value in the field's type."""
        spec = self.spec
        if spec.kind == "url":
            links = (node for node in (*lineage(value.node, 3), *value.node.iter("a")) if node.tag == "a")
            href = next((node.get("href") for node in links), value.text if "://" in value.text else None)
            url = document.resolve(href)
            return [url] if url and spec.many else url
        if spec.many:
            return [one for text in value.as_list() if (one := convert(text, spec, document)) is not None] or None
        if spec.kind in NUMERIC and len(NUMBER.findall(value.text)) != 1:
            return None
        return convert(value.text, spec, document)


@cache
def wanted_in(schema: type[BaseModel]) -> list[Wanted]:
    """One for each field that a slot can fill. At most one of them is taken for the item's name."""
    fields = (spec for spec in describe(schema) if is_asked(spec) and spec.kind != "object")
    wanted = [Wanted(spec, tokens(schema.__name__)) for spec in fields]
    texts = [one for one in wanted if one.spec.kind == "text" and not one.spec.many]
    weights = [_title_weight(one, is_first=one is texts[0]) for one in texts]
    title = texts[weights.index(max(weights))] if texts else None
    return [replace(one, title_weight=max(weights)) if one is title else one for one in wanted]


def _title_weight(wanted: Wanted, *, is_first: bool) -> float:
    if set(wanted.name) <= _TITLE_WORDS | set(wanted.subject):
        return 1.0
    if wanted.kind or not is_first:
        return 0.0
    if _TITLE_WORDS & {*wanted.name, *wanted.head}:
        return 0.95
    if " ".join(wanted.name) in phrases(table_of("labels.product")["name"]):
        return 0.8
    # The first field is the item's name more often than not, but it takes more than that to fill it with a heading.
    return 0.0 if wanted.is_agent or wanted.synonyms else 0.33
