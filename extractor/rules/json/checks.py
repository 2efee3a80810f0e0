"""What the keys of a JSON record hold, so that a later record can be compared with the examples."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from extractor.locales.json_keys import BADGE_KEYS, COUNT_KEYS, PRICE_KEYS, STOCK_BADGES, STOCK_KEYS
from extractor.rules.conversions import reader_for
from extractor.rules.drift import Drift, quoted
from extractor.rules.format import Source
from extractor.rules.json.paths import EACH, Step, general, leaves, placeholders, steps_of
from extractor.rules.signals import stems
from extractor.schemas import FieldSpec

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_ZERO = re.compile(r"0(?:[.,]0+)?")
_MAX_CODES = 6
_MAX_MEMBERS = 50
_NOTHING = ("null", "zero", "empty")
_CODE = "="
# Keys that say how the page is to scale a number, or whether to show the record at all.
_SETTINGS = ("digits", "decimals", "exponent", "minor unit", "visible", "hidden")


@lru_cache(maxsize=4096)
def words_of(path: str) -> str:
    return " ".join(_WORD.findall(path)).lower()


def is_named(path: str, parts: Sequence[str]) -> bool:
    """Whether a word of the path starts with one of `parts`, or has a long one in it ("instock")."""
    words = f" {words_of(path)}"
    return any((part if len(part) > 4 else f" {part}") in words for part in parts)


def type_of(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return "null" if value is None else "boolean"
    if isinstance(value, str):
        return "empty" if not value.strip() else "zero" if _ZERO.fullmatch(value) else "string"
    return "number" if value else "zero"


def keys_outline(record: Any) -> str:
    return " ".join(sorted(map(str, record)))[:300] if isinstance(record, dict) else type(record).__name__


class KeyWatch:
    """The keys that matter to one rule set: those that it reads, and those that might hold a sale or a stock state."""

    def __init__(self, fields: Mapping[str, Sequence[Source]], specs: Sequence[FieldSpec]) -> None:
        self._read = {general(steps_of(path)) for sources in fields.values() for path in _paths(sources)}
        self._has_money = any(spec.kind == "money" for spec in specs)
        self._has_stock = any(reader_for(spec) == "availability" for spec in specs)
        self._names = [stems(spec.name) for spec in specs if not spec.required and stems(spec.name)]
        self._roles: dict[tuple[Step, ...], tuple[str, str]] = {}

    def profile(self, records: Sequence[Any]) -> dict[str, list[str]]:
        seen: dict[str, set[str]] = {}
        for record in records:
            for path, role, value in self._watched(record):
                seen.setdefault(path, set()).add(_state(path, role, value))
        for states in seen.values():
            if len(codes := {state for state in states if state.startswith(_CODE)}) > _MAX_CODES:
                states -= codes
                states.add(_CODE + EACH)
        return {path: sorted(states) for path, states in sorted(seen.items())}

    def check(self, record: Any, types: Mapping[str, list[str]]) -> None:
        """Raise Drift if a key that matters holds something of a kind that it never held."""
        for path, role, value in self._watched(record):
            known, state = types.get(path, ()), _state(path, role, value)
            if state in known or state == "null" or (state.startswith(_CODE) and _CODE + EACH in known):
                continue
            if role == "setting" and not known:
                continue
            if role == "hint" and (state in _NOTHING or value is False or not set(known) <= {*_NOTHING, "=false"}):
                continue
            before = ", ".join(state.removeprefix(_CODE) for state in known) or "nothing"
            raise Drift(f"{path} holds {quoted(value)}, where the examples had {quoted(before)}")

    def _watched(self, record: Any) -> Iterator[tuple[str, str, Any]]:
        for steps, value in leaves(record, members=_MAX_MEMBERS):
            if (known := self._roles.get(steps)) is None:
                path = general(steps)
                known = path, self._role(path)
                if len(self._roles) < 10_000:
                    self._roles[steps] = known
            path, role = known
            if role == "badge":
                role = "stock" if isinstance(value, str) and is_named(value[:40], STOCK_BADGES) else "hint"
            elif not role and self._has_stock and isinstance(value, bool):
                role = "hint"
            if role:
                yield path, role, value

    def _role(self, path: str) -> str:
        """A "hint" is a key that no rule reads, and that matters once it holds anything at all."""
        if path in self._read:
            return "read"
        if is_named(path, _SETTINGS):
            return "setting"
        if self._has_stock and is_named(path, STOCK_KEYS) and not is_named(path, ("sort", "rank", "display")):
            return "stock"
        if self._has_stock and is_named(path, BADGE_KEYS):
            return "badge"
        named = any(name <= stems(words_of(path)) for name in self._names)
        return "hint" if named or (self._has_money and is_named(path, PRICE_KEYS)) else ""


def _state(path: str, role: str, value: Any) -> str:
    kind = type_of(value)
    if kind == "boolean" and role != "read":
        return _CODE + str(value).lower()
    if role not in ("stock", "setting") or kind in _NOTHING:
        return kind
    if kind == "number" and is_named(path, COUNT_KEYS):
        return "number" if value > 0 else "zero"
    return _CODE + str(value)[:40]


def _paths(sources: Sequence[Source]) -> Iterator[str]:
    for source in sources:
        if source.template is not None:
            yield from (path for path, _ in placeholders(source.template))
        elif source.convert not in ("constant", "object"):
            yield source.path
