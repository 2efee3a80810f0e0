"""The changes that are worth an alert, and the message that tells of them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from extractor.errors import InputError
from extractor.history.changes import KINDS, LABELS, Change, FieldChange, slug
from extractor.history.identity import number_of, roles_of
from extractor.reports.diff_formats import details, headline, name_of
from extractor.reports.display import one_line
from extractor.reports.notifications import MAX_LINES, Message

_NAMES = tuple(map(slug, (*LABELS, *KINDS)))
# "1,000" could be one or a thousand.
_THRESHOLD = re.compile(r"(\d+(?:\.\d+|,\d\d?)?|\.\d+)\s*(%?)", re.ASCII)


class ChangeFilter:
    """`min_change` is a share such as "5%" or an amount such as "2.50", and concerns prices alone."""

    def __init__(self, only: Sequence[str] = (), min_change: str | None = None) -> None:
        self._only = {slug(name.lower().replace("-", " ")) for name in only}
        if unknown := self._only - {*_NAMES}:
            raise InputError(f"--only: there is no kind {min(unknown)!r}; there are {', '.join(_NAMES)}")
        found = _THRESHOLD.fullmatch("0" if min_change is None else min_change.strip())
        if not found:
            raise InputError(f"--min-change takes a share such as 5% or an amount such as 2.50, not {min_change!r}")
        self._least, self._is_share = Decimal(found[1].replace(",", ".")), bool(found[2])
        self.is_active = bool(self._only or self._least)

    def apply(self, changes: Iterable[Change]) -> Iterator[Change]:
        """A changed item keeps only those of its fields that pass."""
        for change in changes:
            if change.fields:
                if fields := [field for field in self._large_enough(change) if self._wants(field.label)]:
                    yield replace(change, fields=fields)
            elif self._wants(change.kind):
                yield change

    def is_alert(self, change: Change) -> bool:
        """Of a change that has passed. That an item was not seen is no change, unless the user asks for it."""
        return change.kind != "not seen" or bool(self._only)

    def _wants(self, name: str) -> bool:
        return not self._only or slug(name) in self._only

    def _large_enough(self, change: Change) -> list[FieldChange]:
        """What moves with the price, such as the regular price, goes when a small step of the price goes."""
        roles = roles_of(tuple(change.item))
        small = {field.field for field in change.fields if field.field in roles.prices and self._is_small(field)}
        if any(field.label.startswith("price") and field.field in small for field in change.fields):
            small = {*roles.prices}
        return [field for field in change.fields if field.field not in small]

    def _is_small(self, field: FieldChange) -> bool:
        """In decimals, since 10 to 9.50 is exactly 5%."""
        if number_of(field.old) is None or number_of(field.new) is None:
            return False
        old, new = Decimal(str(field.old)), Decimal(str(field.new))
        return abs(new - old) < (abs(old) * self._least / 100 if self._is_share else self._least)


class Alerts:
    """Counts the alerts among the changes that pass a filter, and keeps the first few of each kind."""

    def __init__(self, wanted: ChangeFilter) -> None:
        self._wanted = wanted
        self._counts: Counter[str] = Counter()
        self._lines: dict[str, list[str]] = {name: [] for name in (*LABELS, "new", "removed", "changed", "not seen")}

    def collect(self, changes: Iterable[Change]) -> Iterator[Change]:
        """The changes that pass."""
        for change in self._wanted.apply(changes):
            if self._wanted.is_alert(change):
                self._counts[name := headline(change)] += 1
                if self._counts[name] <= MAX_LINES:
                    where = one_line(change.url or change.site, 300)
                    self._lines[name].append(
                        " | ".join(filter(None, [f"{name}: {name_of(change)}", details(change), where]))
                    )
            yield change

    @property
    def title(self) -> str:
        """Such as "2 price down, 1 sold out"; empty if there is no alert."""
        return ", ".join(f"{self._counts[name]:,} {name}" for name in self._lines if self._counts[name])

    def message(self) -> Message:
        lines = [line for lines in self._lines.values() for line in lines]
        return Message(f"extractor: {self.title}", lines, more=self._counts.total() - len(lines))
