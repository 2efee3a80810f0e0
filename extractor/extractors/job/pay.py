"""Which text or markup states a job's pay. It fills the four salary fields together."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from extractor.dom.document import Document
from extractor.dom.text import text_of
from extractor.extractors.fields import Candidate, Subject, label_key, labels_of
from extractor.extractors.job.facts import by_class, head_parts
from extractor.extractors.result import Evidence
from extractor.locales import jobs as words
from extractor.schemas import FieldSpec
from extractor.structured import Entity, as_list
from extractor.structured.entity import text_lines
from extractor.values.amounts import machine_amount
from extractor.values.currency import currency_of
from extractor.values.salary import Salary, parse_salary, period_in

_MACHINE_NUMBER = re.compile(r"[\d.,\s]+")
_GROUPED = re.compile(r"\d{1,3}\.\d\d0")
_LABELS = [label for label in words.LABELS["salary"] if label != "rate"]
# A long word may end a compound, as in "Mindestgehalt".
_PAY_WORD = re.compile("|".join(label if len(label) > 5 else rf"(?<![a-z]){label}(?![a-z]{{2}})" for label in _LABELS))
_SENTENCE_END = re.compile(r"(?<=[^\W\d]{4}|...[\d)])[.!?] (?=[A-ZÀ-ÞА-Я])|。")
_DIGIT = re.compile(r"\d")
_SHORT = 60


def salary(subject: Subject, spec: FieldSpec) -> Iterator[Candidate]:
    if found := subject.memo(_settled):
        yield found[0].values().get(spec.name), found[1]


def _settled(subject: Subject) -> tuple[Salary, Evidence] | None:
    """The first salary. A later statement of the same sums may add the currency or the period."""
    candidates = _candidates(subject)
    first, evidence = next(candidates, (None, None))
    if first is None or evidence is None:
        return None
    while not (first.currency and first.period) and (other := next(candidates, (None,))[0]):
        if (other.low, other.high) == (first.low, first.high):
            first = replace(first, currency=first.currency or other.currency, period=first.period or other.period)
    return first, evidence


def _candidates(subject: Subject) -> Iterator[tuple[Salary, Evidence]]:
    for entity in subject.entities:
        if marked := _marked(entity, subject.document):
            yield marked, Evidence(entity.source, str(marked.low or marked.high))
    for evidence in _labelled(subject):
        if stated := parse_salary(evidence.raw or "", subject.document, labelled=True):
            yield stated, evidence
    for evidence in _in_sentences(subject):
        if stated := parse_salary(evidence.raw or "", subject.document):
            yield stated, evidence
    # With no word for pay, a sum under the title needs a period, a range or to be alone; further down, the first two.
    for text, line, is_head in (
        *((part, line, True) for part, line in head_parts(subject)),
        *((line.text, line, False) for line in subject.lines),
    ):
        if len(text) < _SHORT and _may_be_pay(text) and (bare := parse_salary(text, subject.document)):
            features = bool(bare.period), bare.low != bare.high
            if all(features) or (is_head and (any(features) or sum(map(str.isalpha, text)) <= 4)):
                yield bare, Evidence("page", text, line.block)


def _labelled(subject: Subject) -> Iterator[Evidence]:
    """The label stays with the text, because "Monthly salary" holds the period."""
    labels = labels_of(subject.schema, "salary")
    for pair in subject.pairs:
        if label_key(pair.label) in labels:
            whole = next((line.text for line in subject.lines if pair.node in line.nodes), "")
            rest = whole[whole.index(pair.value) :] if pair.value in whole else pair.value
            yield Evidence("page", f"{pair.label} {re.split('[|·•]', rest)[0]}", pair.node)
    for above, line in pairwise(subject.lines):
        is_heading = len(above.text) < 40 and not _DIGIT.search(above.text) and _PAY_WORD.search(above.text.lower())
        if is_heading and len(line.text) < 2 * _SHORT and _may_be_pay(f"{above.text} {line.text}"):
            yield Evidence("page", f"{above.text} {line.text}", line.block)
    yield from (Evidence("page", text_of(node), node) for name, node in subject.memo(by_class) if name == "salary")


def _in_sentences(subject: Subject) -> Iterator[Evidence]:
    """From a word for pay to the end of its sentence, in the page's text or in that of the markup."""
    texts = [Evidence("page", line.text, line.block) for line in subject.lines]
    for entity in subject.entities:
        stated = (value for value in as_list(entity.find("description")) if isinstance(value, str))
        texts += [Evidence(entity.source, line) for value in stated for line in text_lines(value)]
    for evidence in texts:
        for sentence in _SENTENCE_END.split(evidence.raw) if evidence.raw and _DIGIT.search(evidence.raw) else ():
            if said := _PAY_WORD.search(sentence.lower()):
                clause = sentence[max(said.start() - 15, 0) : said.end() + 160]
                if (first := _DIGIT.search(clause)) and _may_be_pay(clause[: first.end()]):
                    yield replace(evidence, raw=clause)


def _may_be_pay(text: str) -> bool:
    return bool(_DIGIT.search(text)) and not any(word in text.lower() for word in words.NOT_PAY)


def _marked(entity: Entity, document: Document) -> Salary | None:
    """Sites put the sum, its unit and its currency at any of three levels. An estimated salary is not the job's."""
    stated = next(iter(as_list(entity.find("baseSalary"))), None)
    levels = [entity]
    while isinstance(stated, Entity) and len(levels) < 4:
        levels.insert(0, stated)
        stated = next(iter(as_list(stated.find("value"))), None)

    def first(*names: str) -> str | None:
        return next(filter(None, (level.text(*names) for level in levels)), None)

    period = period_in(first("unitText") or "")

    def amount(value: object) -> Decimal | None:
        """No year's or month's pay is 45.000 with three decimals."""
        is_grouped = period in ("year", "month") and isinstance(value, str) and _GROUPED.fullmatch(value)
        return machine_amount(str(value).replace(".", "") if is_grouped else value) or None

    low, high = amount(first("minValue")), amount(first("maxValue"))
    written = Salary(None, None, None, None)
    if low is None and high is None:
        if isinstance(stated, str) and not _MACHINE_NUMBER.fullmatch(stated):
            written = parse_salary(stated, document, labelled=True) or written
            low, high = written.low, written.high
        else:
            low = high = amount(stated)
    if low is None and high is None:
        return None
    if low and high and low > high:
        low, high = high, low
    code = first("currency", "salaryCurrency")
    currency = code.upper() if code and len(code) == 3 and code.isascii() and code.isalpha() else None
    currency = currency or (currency_of(code, document) if code else written.currency)
    return Salary(low, high, currency, period or written.period)
