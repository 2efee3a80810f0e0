"""Paths into JSON: `data.results`, `variants[0].price`, `tags[*].name`, `cache."Product:*"`; "." is the whole."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from extractor.errors import InputError

Step = str | int
EACH = "*"
"""As a step: every member of an array or object. At the end of a key: every key that starts so."""

PLACEHOLDER = re.compile(r"\{(?!\})([^{}|]*)\|?([^{}]*)\}")

_PLAIN_KEY = re.compile(r'[^\s.\[\]"{}]+')
_STEP = re.compile(rf'\[(\d{{1,9}}|\*)\]|\.?("(?:[^"\\]|\\.)*"|{_PLAIN_KEY.pattern})')


@lru_cache(maxsize=4096)
def steps_of(path: str) -> tuple[Step, ...]:
    """Raises InputError if `path` is no path."""
    steps: list[Step] = []
    position = 0
    while path != "." and (position < len(path) or not steps):
        if (found := _STEP.match(path, position)) is None:
            raise InputError(f"the path {path!r} is not valid at character {position + 1}")
        index, key = found.groups()
        steps.append(_key(key, path) if index is None else EACH if index == EACH else int(index))
        position = found.end()
    return tuple(steps)


def _key(written: str, path: str) -> str:
    try:
        return str(json.loads(written)) if written.startswith('"') else written
    except ValueError as error:
        raise InputError(f"the path {path!r} has a bad quoted key: {error}") from error


def path_of(steps: Sequence[Step]) -> str:
    return "".join(map(_written, steps)).removeprefix(".") or "."


def _written(step: Step) -> str:
    if isinstance(step, int) or step == EACH:
        return f"[{step}]"
    return "." + (step if _PLAIN_KEY.fullmatch(step) else json.dumps(step, ensure_ascii=False))


def general(steps: Sequence[Step]) -> str:
    """The path to all members of the arrays on the way. A record that is itself an array keeps its positions."""
    return path_of([EACH if isinstance(step, int) and index else step for index, step in enumerate(steps)])


def has_wildcard(steps: Sequence[Step]) -> bool:
    return any(isinstance(step, str) and step.endswith(EACH) for step in steps)


def value_at(data: Any, steps: Sequence[Step]) -> Any:
    """The value at a path without wildcards; None if there is none."""
    for step in steps:
        if isinstance(data, dict):
            data = data.get(step)
        elif isinstance(data, list) and isinstance(step, int) and step < len(data):
            data = data[step]
        else:
            return None
    return data


def values_at(data: Any, steps: Sequence[Step]) -> list[Any]:
    """Every value that a path reaches, nulls left out."""
    found = [data]
    for step in steps:
        found = [member for value in found for member in _members(value, step) if member is not None]
    return found


def _members(value: Any, step: Step) -> list[Any]:
    if step == EACH and isinstance(value, list):
        return value
    if isinstance(step, str) and step.endswith(EACH) and isinstance(value, dict):
        return [member for key, member in value.items() if key.startswith(step[:-1])]
    return [value_at(value, [step])]


def leaves(data: Any, *, members: int = 3, depth: int = 8) -> Iterator[tuple[tuple[Step, ...], Any]]:
    """The plain values in `data` with their paths, taking the first few members of each array."""
    stack: list[tuple[tuple[Step, ...], Any]] = [((), data)]
    while stack:
        steps, value = stack.pop()
        if not isinstance(value, dict | list):
            yield steps, value
        elif len(steps) < depth:
            inner = list(value.items() if isinstance(value, dict) else enumerate(value[:members]))
            stack += [((*steps, key), member) for key, member in reversed(inner)]


@lru_cache(maxsize=1024)
def placeholders(template: str) -> list[tuple[str, str]]:
    """The path and the filter of each: "/p/{id}-{title|slug}" gives ("id", "") and ("title", "slug")."""
    return PLACEHOLDER.findall(template)
