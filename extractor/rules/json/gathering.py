"""An item's values that are made of several in its JSON: a category's path, its images, its specification."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations
from typing import Any

from extractor.dom.document import Document
from extractor.dom.text import fold
from extractor.rules.json.matching import Pair
from extractor.rules.json.paths import EACH, leaves, path_of, steps_of, value_at, values_at

FIELDS = ("category", "images", "attributes", "variant_count")


@dataclass(frozen=True, slots=True)
class Gathering:
    """`path` finds the members, of which those from `start` up to `stop` count."""

    path: str = ""
    """For images, empty means the main one alone."""
    start: int = 0
    stop: int | None = None
    before: str = ""
    after: str = ""
    """What an image's URL has around the member."""
    label: str | None = None
    value: str | None = None
    """The keys of a member that is one line of a specification. Without them `path` is an object of such lines."""
    named: dict[str, str] = field(default_factory=dict)
    """Further lines: the path to the value of each label."""

    def read(self, name: str, data: Any, values: Mapping[str, Any], page: Document) -> Any:
        """`values` are the item's other ones."""
        members = values_at(data, steps_of(self.path))[self.start : self.stop] if self.path else []
        if name == "attributes":
            return self._lines(members, data) or None
        if name == "variant_count":
            return len(members) if len(members) > 1 else None
        texts = list(filter(None, map(_text, members)))
        if name == "category":
            return " > ".join(texts) or None
        urls = [page.resolve(self.before + text + self.after) for text in texts] or [values.get("image")]
        return list(dict.fromkeys(filter(None, urls))) or None

    def _lines(self, members: list[Any], data: Any) -> dict[str, str]:
        objects = [member for member in members if isinstance(member, dict)]
        lines: list[tuple[Any, Any]] = [(label, value_at(data, steps_of(path))) for label, path in self.named.items()]
        if self.label is None:
            lines += [line for one in objects for line in one.items()]
        else:
            lines += [(one.get(self.label), one.get(self.value)) for one in objects]
        return {_text(label): _text(value) for label, value in lines if _text(label) and _text(value)}


def learn_gathering(name: str, pairs: Sequence[Pair], page: Document) -> Gathering | None:
    """One that gives what every page showed for the field, of which at least one showed something."""
    data, row = max((pair for pair in pairs if name in pair[1]), key=lambda pair: len(str(pair[1][name])))
    for option in _options(name, data, row[name], page):
        if all(option.read(name, data, row, page) == row.get(name) for data, row in pairs):
            return option
    return None


def _text(value: Any) -> str:
    return fold(str(value)) if type(value) in (str, int, float) else ""


def _options(name: str, data: Any, shown: Any, page: Document) -> Iterator[Gathering]:
    found = [(tuple(EACH if isinstance(step, int) else step for step in at), _text(one)) for at, one in leaves(data)]
    found.sort(key=lambda one: EACH not in one[0])
    if name == "category":
        for path in dict.fromkeys(path_of(steps) for steps, text in found if text and text in shown):
            yield from (Gathering(path, start, stop) for start in (0, 1) for stop in (None, -1))
    elif name == "images":
        for steps, text in found:
            if len(text) > 3 and page.resolve(text) == shown[0]:
                yield Gathering(path_of(steps))
            elif text and text in shown[0]:
                before, _, after = shown[0].rpartition(text)
                yield Gathering(path_of(steps), before=before, after=after)
        yield Gathering()
    elif name == "variant_count":
        arrays = (steps[: steps.index(EACH) + 1] for steps, _ in found if EACH in steps)
        yield from map(Gathering, dict.fromkeys(map(path_of, arrays)))
    else:
        yield from _specifications(data, shown, found, page)


def _specifications(
    data: Any, shown: dict[str, str], found: list[tuple[tuple[str, ...], str]], page: Document
) -> Iterator[Gathering]:
    tables = [Gathering()]
    for path in dict.fromkeys(path_of(steps[:-1]) for steps, text in found if text in shown.values()):
        first = next(iter(values_at(data, steps_of(path))), None)
        keys = list(first)[:8] if isinstance(first, dict) and EACH in path else []
        tables += [Gathering(path), *(Gathering(path, label=one, value=other) for one, other in permutations(keys, 2))]
    singles = {text: path_of(steps) for steps, text in reversed(found) if EACH not in steps}
    read = ((table, table.read("attributes", data, {}, page) or {}) for table in tables)
    for table, lines in sorted(read, key=lambda one: -len(one[1])):
        rest = {label: singles.get(value, "") for label, value in shown.items() if label not in lines}
        if lines.items() <= shown.items() and all(rest.values()):
            yield Gathering(table.path, label=table.label, value=table.value, named=rest)
