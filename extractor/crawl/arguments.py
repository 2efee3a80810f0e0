"""A spider's arguments, checked."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields
from difflib import get_close_matches
from typing import Any

from extractor.checked import Checked
from extractor.errors import InputError


@dataclass(frozen=True, slots=True, kw_only=True)
class Arguments:
    seeds: str
    schema: str
    max_pages: int | None
    max_depth: int | None
    details: bool
    render: str
    wait_for: str | None
    job: str
    rerun: str
    examples: str


NAMES = tuple(field.name for field in fields(Arguments))


def read_arguments(given: Mapping[str, Any]) -> Arguments:
    """Names that are none of ours are left for feed URIs and subclasses, unless they look like a slip."""
    for name in given:
        if name not in NAMES and not name.startswith("_") and (close := get_close_matches(name, NAMES, 1, 0.75)):
            raise InputError(f"there is no argument {name!r}; did you mean {close[0]!r}?")
    checked = Checked(given, {"render": "auto", "details": False})
    arguments = Arguments(
        seeds=checked.text("seeds"),
        schema=checked.text("schema"),
        max_pages=checked.whole("max_pages", 1) if checked.text("max_pages") else None,
        max_depth=checked.whole("max_depth") if checked.text("max_depth") else None,
        details=checked.flag("details"),
        render=checked.choice("render", ("auto", "always", "never")),
        wait_for=checked.text("wait_for") or None,
        job=checked.text("job"),
        rerun=checked.text("rerun"),
        examples=checked.text("examples"),
    )
    if not arguments.seeds and not arguments.rerun:
        raise InputError("no seeds: add -a seeds=FILE, a URL or a JSON list")
    if arguments.wait_for and arguments.render == "never":
        raise InputError("wait_for needs the browser, which render=never rules out")
    return arguments
