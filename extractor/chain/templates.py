"""The rules of one template, with what tells its pages from pages of other kinds."""

from __future__ import annotations

import re
import uuid
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from extractor.dom.document import Document, Node
from extractor.errors import InputError
from extractor.extractors.result import Reading
from extractor.llm.layout import layout_of
from extractor.rules import RuleSet

Lesson = tuple[Document, Reading]

EXAMPLES, MODEL, STRUCTURED, BUILTIN = TEACHERS = ("examples", "model", "structured", "builtin")
"""The strongest first."""

LABEL = "label "
SECOND_LOOKS = 3
_MAX_ADDRESSES = 40
_MAX_FRAME = 600
_MAX_LABEL = 30
_MAX_SIBLINGS = 60
_DIGITS = re.compile(r"\d+")
_UNSEEN = frozenset({"script", "style", "link", "meta", "template", "noscript", "br", "hr", "head"})


@dataclass(eq=False)
class Template:
    """`addresses` and `frame` describe the pages that are known to be of this kind."""

    rules: RuleSet
    teacher: str
    learned_from: str
    addresses: frozenset[str] = frozenset()
    frame: frozenset[str] = frozenset()
    id: str = field(default_factory=lambda: uuid.uuid4().hex[:12])
    second_looks: int = SECOND_LOOKS
    """How often the model may still be shown a page with a new label, to find a field that the rules lack."""
    pages: int = 0
    """How many pages it has read in this run."""

    def knows(self, address: str, frame: frozenset[str]) -> bool:
        """Whether a page has nothing around its records that no confirmed page had."""
        return address in self.addresses and frame <= self.frame

    def admit(self, addresses: frozenset[str], frame: frozenset[str]) -> None:
        """Note pages that are confirmed to be of this kind."""
        if len(self.addresses) < _MAX_ADDRESSES:
            self.addresses |= addresses
        if len(self.frame) < _MAX_FRAME:
            self.frame |= frame

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "teacher": self.teacher,
            "learned_from": self.learned_from,
            "rules": self.rules.to_json(),
            "addresses": sorted(self.addresses),
            "frame": sorted(self.frame),
            "second_looks": self.second_looks,
        }

    @classmethod
    def from_json(cls, data: Any) -> Template:
        """Only "rules" is needed: what a person wrote counts as taught by example. Raises InputError."""
        if not isinstance(data, dict) or data.get("teacher", EXAMPLES) not in TEACHERS:
            raise InputError(f'a template must be an object whose "teacher" is one of {", ".join(TEACHERS)}')
        rules = RuleSet.from_json(data.get("rules"))
        addresses, frame = data.get("addresses", []), data.get("frame", [])
        if rules.source != "html" or not isinstance(addresses, list) or not isinstance(frame, list):
            raise InputError('a template needs rules for HTML, and lists for "addresses" and "frame"')
        template = cls(rules, data.get("teacher", EXAMPLES), str(data.get("learned_from", "")))
        template.admit(frozenset(map(str, addresses)), frozenset(map(str, frame)))
        template.id = str(data.get("id", template.id))
        template.second_looks = looks if isinstance(looks := data.get("second_looks"), int) else 0
        return template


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
