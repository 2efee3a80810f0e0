"""The rules of one template, with what tells its pages from pages of other kinds."""

from __future__ import annotations

import hashlib
import json
import re
import uuid
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from extractor.dom.document import Document, Node
from extractor.errors import InputError
from extractor.extractors.result import Reading
from extractor.llm.layout import layout_of
from extractor.rules import RuleSet

TrainingExample = tuple[Document, Reading]

EXAMPLES, MODEL, STRUCTURED, BUILTIN, SLOTS = LABEL_SOURCES = ("examples", "model", "structured", "builtin", "slots")
"""The strongest first."""

LABEL = "label "
RECHECKS = 3
_RECORDS = "(records)"
_MAX_URL_PATTERNS = 40
_MAX_FRAME = 600
_MAX_LABEL = 30
_MAX_SIBLINGS = 60
_DIGITS = re.compile(r"\d+")
_UNSEEN = frozenset({"script", "style", "link", "meta", "template", "noscript", "br", "hr", "head"})


@dataclass(frozen=True, slots=True)
class ListRules:
    """What another process needs of a template."""

    rules: RuleSet
    frame: frozenset[str]


@dataclass(eq=False)
class Template:
    """`url_patterns` and `frame` describe the pages that are known to be of this kind."""

    rules: RuleSet
    label_source: str
    learned_from: str
    url_patterns: frozenset[str] = frozenset()
    frame: frozenset[str] = frozenset()
    id: str = field(default_factory=lambda: uuid.uuid4().hex[:12])
    rechecks: int = RECHECKS
    """How often a page with a new label may still be read afresh, to find a field that the rules lack."""
    pages: int = 0
    """How many pages it has read in this run."""
    slots: dict[str, str] = field(default_factory=dict)
    """For rules learned from slots: which one each field took, in words."""
    is_edited: bool = False
    """A person has changed its rules. It then counts as learned from examples."""
    has_digests: bool = True
    needs_inspection: bool = False
    """It was stored without digests, so that only a page can show whether it was edited."""

    _portable: ListRules | None = None

    def portable(self) -> ListRules:
        """The same object for as long as it holds, and without what has been compiled from the rules."""
        if self._portable is None or self._portable.frame != self.frame:
            self._portable = ListRules(replace(self.rules), self.frame)
        return self._portable

    def keep_edit(self, fields: Collection[str]) -> None:
        """Take the rules as a person's own, without the checks that describe these fields as they were before."""
        checks = None if _RECORDS in fields else self.rules.checks
        if checks:
            kept = {name: check for name, check in checks.fields.items() if name not in fields}
            witnesses = [name for name in checks.witnesses if name not in fields]
            checks = replace(checks, strict=False, fields=kept, witnesses=witnesses)
        self.rules, self.label_source = replace(self.rules, checks=checks), EXAMPLES
        self.is_edited, self.has_digests, self.needs_inspection = True, True, False

    def knows(self, url_pattern: str, frame: frozenset[str]) -> bool:
        """Whether a page has nothing around its records that no confirmed page had."""
        return url_pattern in self.url_patterns and frame <= self.frame

    def admit(self, url_patterns: frozenset[str], frame: frozenset[str]) -> None:
        """Note pages that are confirmed to be of this kind."""
        if len(self.url_patterns) < _MAX_URL_PATTERNS:
            self.url_patterns |= url_patterns
        if len(self.frame) < _MAX_FRAME:
            self.frame |= frame

    def succeed(self, old: Template) -> None:
        """Take over what is known of an earlier template's pages."""
        self.admit(old.url_patterns, old.frame)
        self.rechecks = old.rechecks

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "teacher": self.label_source,
            "learned_from": self.learned_from,
            "rules": self.rules.to_json(),
            "addresses": sorted(self.url_patterns),
            "frame": sorted(self.frame),
            "second_looks": self.rechecks,
            **({"slots": self.slots} if self.slots else {}),
            **({"digests": _digests(self.rules)} if self.has_digests else {}),
            **({"edited": True} if self.is_edited else {}),
        }

    @classmethod
    def from_json(cls, data: Any) -> Template:
        """Only "rules" is needed: what a person wrote counts as learned from examples. Raises InputError."""
        if not isinstance(data, dict) or data.get("teacher", EXAMPLES) not in LABEL_SOURCES:
            raise InputError(f'a template must be an object whose "teacher" is one of {", ".join(LABEL_SOURCES)}')
        rules = RuleSet.from_json(data.get("rules"))
        url_patterns, frame = data.get("addresses", []), data.get("frame", [])
        if rules.source != "html" or not isinstance(url_patterns, list) or not isinstance(frame, list):
            raise InputError('a template needs rules for HTML, and lists for "addresses" and "frame"')
        template = cls(rules, data.get("teacher", EXAMPLES), str(data.get("learned_from", "")))
        template.admit(frozenset(map(str, url_patterns)), frozenset(map(str, frame)))
        template.id = str(data.get("id", template.id))
        template.rechecks = looks if isinstance(looks := data.get("second_looks"), int) else 0
        if isinstance(slots := data.get("slots"), dict):
            template.slots = {key: str(note) for key, note in slots.items()}
        template.is_edited = data.get("edited") is True
        template._note_edits(data.get("digests"))
        return template

    def _note_edits(self, stored: Any) -> None:
        checks = self.rules.checks
        if isinstance(stored, dict):
            now = _digests(self.rules)
            edited = {name for name in now.keys() | stored.keys() if now.get(name) != stored.get(name)}
        elif self.label_source == EXAMPLES:
            return
        else:  # Learning leaves a check for each field, and an editor was told to delete it.
            edited = self.rules.fields.keys() - (checks.fields if checks else ())
            self.has_digests, self.needs_inspection = False, True
        if edited:
            self.keep_edit(edited)


def _digests(rules: RuleSet) -> dict[str, str]:
    """One for each field's sources and one for the path to the records, to tell later what was edited."""
    parts = {_RECORDS: [rules.records, rules.span], **rules.to_json()["fields"]}
    texts = {name: json.dumps(part, sort_keys=True) for name, part in parts.items()}
    return {name: hashlib.sha256(text.encode()).hexdigest()[:8] for name, text in texts.items()}


def labels_of(document: Document) -> frozenset[str]:
    """The words that introduce values in the main block, as members of a frame."""
    lines = layout_of(document).main_view(()).lines
    labels = (line.text.partition(":")[0] for line in lines if line.is_label or ": " in line.text[:_MAX_LABEL])
    return frozenset(LABEL + _DIGITS.sub("#", label.casefold()) for label in labels)


def frame_of(document: Document, reading: Reading) -> frozenset[str]:
    """The blocks that stand around the main heading and around the records, and which of them repeat.

    A detail page has a price and a button beside its heading; its related items stand in a block of their own.
    """
    record = reading.records[0]
    if reading.kind == "listing":
        anchor = record.nodes[0].getparent() if record.nodes else None
    else:
        anchor = next((evidence.node for evidence in record.evidence.values() if evidence.node is not None), None)
    heading = next(document.root.iter("h1"), None)
    parents = {parent for node in (anchor, heading) if node is not None for parent in node.iterancestors()}
    frame = set()
    for parent in parents:
        # The classes of <body> name the page, not its kind.
        name = str(parent.tag) if parent.tag in ("html", "body") else _step(parent)
        steps = Counter(_step(child) for child in parent[:_MAX_SIBLINGS] if child.tag not in _UNSEEN)
        frame |= {f"{name} > {step}" for step in steps}
        frame |= {f"{name} > {step} repeated" for step, count in steps.items() if count > 1}
    return frozenset(frame)


def _step(node: Node) -> str:
    return "body" if node.tag == "body" else _named(str(node.tag), node.get("class") or "")


@lru_cache(maxsize=4096)
def _named(tag: str, classes: str) -> str:
    return ".".join([tag, *_DIGITS.sub("#", classes[:200]).split()[:2]])
