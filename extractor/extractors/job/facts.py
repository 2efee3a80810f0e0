"""A job's fields from visible lines: by label first, then by class name, then by what a text looks like."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from extractor.dom.document import Document, Node
from extractor.dom.lines import Line
from extractor.dom.text import fold, join, marks_of, text_of
from extractor.extractors.job.markup import day_of
from extractor.extractors.job.salary import parse_salary
from extractor.extractors.result import Evidence, Record
from extractor.locales import jobs as words

_FIELD_OF = {label: name for name, labels in words.LABELS.items() for label in labels}
_PARTS = re.compile(r" ?[|·•] ?| [–—] (?=[^\W\d])")
_TYPE_PARTS = re.compile(r" ?[,/] ?")
_COLON = re.compile(r" ?[:：] ?")
_POSTED = tuple(label for label in words.LABELS["date_posted"] if len(label) > 5)
_PAY_WORD = re.compile(rf"(?<![a-z])(?:{'|'.join(label for label in words.LABELS['salary'] if label != 'rate')})")
_MAX_VALUE = 120
_HEAD_LINES = 8

Fact = tuple[str, str, Node]
"""A field's name, its text and its element."""


def field_named(label: str) -> str | None:
    """The field that a label or a column heading names."""
    return _FIELD_OF.get(label.lower().strip(" :：*")) if len(label) < 40 else None


def fill_from_lines(record: Record, lines: list[Line], document: Document) -> int:
    """Add the fields that `record` lacks. Returns how many kinds of fact stood under a label."""
    labelled = list(_labelled(lines))
    for fact in (*labelled, *_by_class(lines)):
        add_fact(record, fact, document, labelled=True)
    taken = {record.values.get("title"), *(text for _, text, _ in labelled)}
    for fact in _by_looks(lines, document):
        if fact[1] not in taken:
            add_fact(record, fact, document, labelled=False)
    return len({name for name, _, _ in labelled})


def add_fact(record: Record, fact: Fact, document: Document, *, labelled: bool) -> None:
    name, text, node = fact
    values: dict[str, object] = {}
    if name == "salary":
        has_salary = "salary_min" in record.values or "salary_max" in record.values
        if salary := parse_salary(text, document, labelled=labelled):
            is_same = all(record.values.get(key) == salary.values().get(key) for key in ("salary_min", "salary_max"))
            values = salary.values() if is_same or not has_salary else {}
    elif name == "date_posted":
        stamp = next((time.get("datetime", "") for time in node.iter("time") if text_of(time) in text), "")
        values = {name: day_of(stamp, document) or day_of(text, document)}
    elif len(text) <= _MAX_VALUE:
        first, _, rest = text.partition(" ")
        values = {name: (rest if name == "company" and first in words.AT else text).rstrip(" /|·•")}
    for key, value in values.items():
        if value and key not in record.values:
            record.values[key], record.evidence[key] = value, Evidence("page", text, node)


def _parts(line: Line) -> list[str]:
    """A line cut at its separators, or else at its elements."""
    parts = _PARTS.split(line.text)
    if len(parts) == 1 and not line.is_prose:
        parts += [fold(piece.text).strip(" ,") for piece in line.pieces if len(line.pieces) > 1]
    return parts


def _labelled(lines: list[Line]) -> Iterator[Fact]:
    """ "Label: value"; a label in an element of its own; or a label on the line above, as in <dl> and tables."""
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        if name := field_named(line.text):
            if following and _may_be_value(following, name):
                yield name, _with_label(name, line.text, following.text), following.block
            continue
        starts = [(place, name) for place, piece in enumerate(line.pieces) if (name := field_named(fold(piece.text)))]
        if starts and starts[0][0] == 0:
            for (start, name), (end, _) in zip(starts, [*starts[1:], (len(line.pieces), "")], strict=True):
                if value := _PARTS.split(join(line.pieces[start + 1 : end]).lstrip(" :："))[0].strip(" ,"):
                    yield name, _with_label(name, line.pieces[start].text, value), line.block
        for part in _PARTS.split(line.text):
            label, *rest = _COLON.split(part, maxsplit=1)
            if rest and rest[0] and (name := field_named(label)):
                yield name, _with_label(name, label, rest[0]), line.block


def _may_be_value(line: Line, name: str) -> bool:
    """Not the next label, the next column's heading, or a paragraph, though a salary may take a sentence."""
    return not field_named(line.text) and line.block.tag != "th" and (name == "salary" or not line.is_prose)


def _with_label(name: str, label: str, value: str) -> str:
    """ "Monthly salary" holds the period."""
    return f"{fold(label)} {value}" if name == "salary" else value


def _by_class(lines: list[Line]) -> Iterator[Fact]:
    nodes = (piece.node for line in lines if not line.is_prose for piece in line.pieces)
    for node in dict.fromkeys(one for inner in nodes for one in (inner, *islice(inner.iterancestors(), 1))):
        tokens = {*marks_of(node).split(), *node.get("data-ui", "").split("-")}
        names = [name for name, known in words.CLASS_TOKENS.items() if tokens & known]
        if (
            len(names) != 1
            or len(node) > 3
            or tokens & {"description", "about", "start", "closing", "deadline", "label"}
        ):
            continue
        text = text_of(node)
        if names[0] == "employment_type" and "employment" not in tokens and not _is_employment_type(text):
            continue
        if not field_named(text) and not _COLON.search(text.partition("T")[0][:30]):
            yield names[0], text, node


def _by_looks(lines: list[Line], document: Document) -> Iterator[Fact]:
    for place, line in enumerate(lines):
        lowered = line.text.lower()
        for part in _parts(line) if place < _HEAD_LINES else ():
            if _is_employment_type(part):
                yield "employment_type", part, line.block
            elif _is_company(part):
                yield "company", part, line.block
            elif part.lower() in words.REMOTE:
                yield "location", part, line.block
            elif part.lower().startswith(_POSTED) or (line.pieces[0].node.tag == "time" and len(line.pieces) == 1):
                yield "date_posted", part, line.block
            elif len(part) < 60 and _is_bare_pay(part, document):
                yield "salary", part, line.block
        if any(map(str.isdigit, lowered)) and (said := _PAY_WORD.search(lowered)):
            clause = line.text[max(said.start() - 10, 0) : said.end() + 100]
            before_sum = re.split(r"\d", clause.lower(), maxsplit=1)[0]
            if ". " not in before_sum[10:] and not any(word in before_sum for word in words.NOT_PAY):
                yield "salary", clause, line.block


def _is_company(text: str) -> bool:
    """A name that ends in a legal form, such as "Blatt GmbH"."""
    *name, last = text.split() or [""]
    is_name = 0 < len(name) < 5 and all(not word[0].islower() and ":" not in word for word in name)
    return is_name and last.lower().replace(".", "") in words.LEGAL_FORMS and last != "Spa"


def _is_employment_type(text: str) -> bool:
    return len(text) < 50 and all(
        part in words.EMPLOYMENT_TYPES for part in _TYPE_PARTS.split(text.lower().rstrip(" /"))
    )


def _is_bare_pay(text: str, document: Document) -> bool:
    """With no label, a sum is the pay only if it has a period, is a range, or stands quite alone."""
    if not any(map(str.isdigit, text)) or any(word in text.lower() for word in words.NOT_PAY):
        return False
    salary = parse_salary(text, document)
    return salary is not None and bool(salary.period or salary.low != salary.high or sum(map(str.isalpha, text)) <= 4)
