"""The records of one list share a form. Comparing them mends what a model got slightly wrong in one."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from extractor.dom.locate import Span
from extractor.llm.locating import Found, numbers_in, read_at
from extractor.llm.tracing import Traced
from extractor.llm.view import View
from extractor.rules.patterns import wording
from extractor.schemas import FieldSpec
from extractor.schemas.fields import key_field
from extractor.values.conversions import NUMERIC

_MIN_RECORDS = 3
_MAX_LEAD_WORDS = 4
_JOINT = re.compile(r"(?:\s+[^\W\dA-Z]{1,4}\s+|\s*[,;·•|@/(–—-]\s*)$")
"""What stands between two values in one line: a short lower-case word, or a mark."""


def reconcile(answers: Sequence[Traced], views: Sequence[View], fields: Sequence[FieldSpec]) -> None:
    """Change `answers` in place. `views` are all of the list's records, asked about or not."""
    answers = [traced for traced in answers if not traced.in_parts]
    texts: defaultdict[str, list[str]] = defaultdict(list)
    for view in views:
        for place, line in zip(view.places, view.lines, strict=True):
            texts[place].append(line.text)
    key, asked = key_field(fields), [traced.view for traced in answers]
    for spec in (spec for spec in fields if not spec.many):
        for traced in answers:
            if spec.kind == "text" and (found := traced.found.get(spec.name)):
                column = texts[traced.view.place(found.span)]
                span = _title(found, traced) if spec is key else _without_lead(found, traced.view, column)
                span = _without_neighbour(span, spec, traced, fields)
                traced.found[spec.name] = read_at(span, spec, traced.view) or found
        if spec.kind in ("text", "date", "datetime"):
            _follow_majority(answers, spec, [dict(zip(view.places, view.spans, strict=True)) for view in asked])
        if spec.kind in NUMERIC:
            _follow_majority(answers, spec, [_numbers_by_phrase(view) for view in asked])
            _drop_borrowed(answers, spec)
            _fill_numbers(answers, spec)


def _title(found: Found, traced: Traced) -> Span:
    """Models drop the end of a title. A line is all title when no other value stands in it."""
    view = traced.view
    line = view.whole_line(found.span)
    shared = any(other is not found and other.span.overlaps(line) for other in traced.found.values())
    if found.span.end > line.end or (shared and not view.line(line).is_heading):
        return found.span
    pieces = view.line(line)
    own = [start for start, node in zip(pieces.starts, pieces.nodes, strict=True) if node is found.node]
    # Text in other elements of the line, such as a "New" badge, is left as the model had it.
    if len(own) != len(pieces.starts) or shared or found.span.start > line.start:
        return found.span
    return line


def _without_lead(found: Found, view: View, column: list[str]) -> Span:
    """ "Hosted by" or "City:" in front of every record's value is a label, though it has no element of its own."""
    if len(set(column)) < 2 or found.span.start != view.whole_line(found.span).start:
        return found.span
    words = found.raw.split(" ")
    for count in range(min(len(words) - 1, _MAX_LEAD_WORDS), 0, -1):
        lead, last = " ".join(words[:count]) + " ", words[count - 1]
        is_label = last.endswith(":") or (last.isalpha() and len(last) <= 4 and (last.islower() or last == "By"))
        if is_label and len(column) >= _MIN_RECORDS and all(text.startswith(lead) for text in column):
            return Span(found.span.start + len(lead), found.span.end)
    return found.span


def _without_neighbour(span: Span, spec: FieldSpec, traced: Traced, fields: Sequence[FieldSpec]) -> Span:
    """ "Norwood Marine in Leeds" is an employer and a town, when the town is a field of its own."""
    view = traced.view
    if spec is key_field(fields) or {"address", "description", "summary", "location"} & set(spec.name.split("_")):
        return span
    for other in traced.found.values():
        if span.start < other.span.start and other.span.end in (span.end, span.end - 1):
            head = view.at(Span(span.start, other.span.start))
            if len(head) < 80 and (joint := _JOINT.search(head)) and joint.start():
                return Span(span.start, span.start + joint.start())
    return span


def _numbers_by_phrase(view: View) -> dict[str, Span]:
    """Each number under the words around it; a bare one under its place."""
    named = {}
    for span in numbers_in(view):
        phrase = _phrase(span, view)
        named[phrase if any(map(str.isalpha, phrase)) else f"{view.place(span)} {phrase}"] = span
    return named


def _follow_majority(answers: Sequence[Traced], spec: FieldSpec, options: Sequence[dict[str, Span]]) -> None:
    """Where records offered the same two places and the model chose differently, its usual choice holds for all."""
    chosen = {
        index: name
        for index, traced in enumerate(answers)
        for name, span in options[index].items()
        if spec.name in traced.found and traced.found[spec.name].span == span
    }
    for usual, votes in Counter(chosen.values()).most_common(1):
        offered = Counter(name for index in chosen if chosen[index] == usual for name in options[index])
        for index, name in chosen.items():
            if name == usual or usual not in options[index] or 2 * offered[name] <= len(chosen) or votes < 2:
                continue
            traced, span = answers[index], options[index][usual]
            voters = [answers[other] for other in chosen if chosen[other] == usual]
            if not _has_shifted(traced, span, voters, spec.name):
                traced.found[spec.name] = read_at(span, spec, traced.view) or traced.found[spec.name]


def _has_shifted(traced: Traced, usual: Span, voters: Sequence[Traced], name: str) -> bool:
    """Whether a line more or less has moved the others: the usual place holds another value, or counts from the end."""
    if any(len(voter.view.lines) == len(traced.view.lines) for voter in voters):
        return False

    def lines_after(one: Traced) -> int:
        return len(one.view.lines) - one.view.index(one.found[name].span.start)

    is_taken = any(other != name and found.span.overlaps(usual) for other, found in traced.found.items())
    return is_taken or lines_after(traced) in map(lines_after, voters)


def _is_borrowed(traced: Traced, name: str) -> bool:
    span = traced.found[name].span
    return any(other.span != span and other.span.overlaps(span) for other in traced.found.values())


def _drop_borrowed(answers: Sequence[Traced], spec: FieldSpec) -> None:
    """A number from inside the title is a stopgap for a missing value if other records have a line for it."""
    having = [traced for traced in answers if spec.name in traced.found]
    borrowed = [traced for traced in having if _is_borrowed(traced, spec.name)]
    if len(borrowed) < len(having) or 2 * len(borrowed) <= len(answers):
        for traced in borrowed:
            del traced.found[spec.name]


def _fill_numbers(answers: Sequence[Traced], spec: FieldSpec) -> None:
    """ "Only # seats left" means the same in a record where the model passed over it."""
    known = set()
    for traced in answers:
        if (found := traced.found.get(spec.name)) and not found.price:
            known.add(_phrase(found.span, traced.view, [other.span for other in traced.found.values()]))
    known = {phrase for phrase in known if any(map(str.isalpha, phrase))}
    for traced in (traced for traced in answers if spec.name not in traced.found):
        taken = [found.span for found in traced.found.values()]
        free = (span for span in numbers_in(traced.view) if not any(map(span.overlaps, taken)))
        spans = [span for span in free if _phrase(span, traced.view, taken) in known]
        if len(spans) == 1 and (found := read_at(spans[0], spec, traced.view)):
            traced.found[spec.name] = found


def _phrase(span: Span, view: View, values: Sequence[Span] = ()) -> str:
    """The words around a number, up to the other `values` in its line."""
    line = view.whole_line(span)
    start = max([line.start, *(other.end for other in values if other.end <= span.start)])
    end = min([line.end, *(other.start for other in values if other.start >= span.end)])
    before, after = view.at(Span(start, span.start)), view.at(Span(span.end, end))
    return f"{view.caption(span)}|{wording(before[-40:])}|{wording(after[:40])}"
