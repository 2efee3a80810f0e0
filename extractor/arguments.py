"""A spider's arguments, checked, and the schema that each of its requests asks for."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from difflib import get_close_matches
from typing import Any, Self

from pydantic import BaseModel
from scrapy import Request
from scrapy.crawler import Crawler

from extractor.checked import Checked
from extractor.errors import InputError
from extractor.schemas import load_schema
from extractor.schemas.fields import is_model
from extractor.schemas.inline import parse_fields
from extractor.seeds.credentials import without_credentials


@dataclass(frozen=True, slots=True, kw_only=True)
class Arguments:
    seeds: str
    schema: str
    fields: str
    prompt: str
    max_pages: int | None
    max_depth: int | None
    details: bool
    variants: bool
    scope: str
    include: re.Pattern[str] | None
    exclude: re.Pattern[str] | None
    render: str
    wait_for: str | None
    job: str
    rerun: str
    examples: str

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Arguments:
        """Any other spider than ours has its arguments as attributes, and its own way to get its URLs.

        It also finds its own way through a site, so its pages mean their own lists unless it says otherwise.
        """
        if isinstance(arguments := getattr(crawler.spider, "arguments", None), Arguments):
            return arguments
        given = {name: getattr(crawler.spider, name, None) for name in NAMES if name != "seeds"}
        given = {name: value for name, value in given.items() if isinstance(value, str | int)}
        return read_arguments({"scope": "list"} | given)

    @property
    def selection(self) -> str:
        """The arguments that decide which items the seeds mean, as they are typed; empty at their defaults."""
        patterns = {"include": self.include, "exclude": self.exclude}
        given = [f"{name}={pattern.pattern}" for name, pattern in patterns.items() if pattern]
        return " ".join([f"scope={self.scope}"] * (self.scope != "auto") + given + ["variants=true"] * self.variants)

    @property
    def shown_seeds(self) -> str:
        """Without any password."""
        return without_credentials(self.seeds)[:200]


NAMES = tuple(field.name for field in fields(Arguments))
SCHEMA_NAMES = ("schema", "fields", "prompt")


def schema_in(given: Mapping[str, Any], draft: Callable[[str], object] | None = None) -> Any:
    """What `load_schema` takes, from whichever argument gives the schema; else None. `draft` gives a prompt's file."""
    named = [name for name in SCHEMA_NAMES if given.get(name) is not None and (given[name] or name != "schema")]
    if len(named) > 1:
        raise InputError(f"give only one of {' and '.join(named)}")
    if named == ["fields"]:
        names = given["fields"]
        return parse_fields(names if isinstance(names, str) else ",".join(names))
    if named == ["prompt"] and draft:
        return str(draft(str(given["prompt"])))
    return given.get("schema") or None


def read_arguments(given: Mapping[str, Any]) -> Arguments:
    """Names that are none of ours are left for feed URIs and subclasses, unless they look like a slip."""
    for name in given:
        if name not in NAMES and not name.startswith("_") and (close := get_close_matches(name, NAMES, 1, 0.75)):
            raise InputError(f"there is no argument {name!r}; did you mean {close[0]!r}?")
    checked = Checked(given, {"render": "auto", "details": False, "scope": "auto"})
    arguments = Arguments(
        seeds=checked.text("seeds"),
        schema=checked.text("schema"),
        fields=checked.text("fields"),
        prompt=checked.text("prompt"),
        max_pages=checked.whole("max_pages", 1) if checked.text("max_pages") else None,
        max_depth=checked.whole("max_depth") if checked.text("max_depth") else None,
        details=checked.flag("details"),
        variants=checked.flag("variants"),
        scope=checked.choice("scope", ("auto", "list", "site")),
        include=_pattern(checked, "include"),
        exclude=_pattern(checked, "exclude"),
        render=checked.choice("render", ("auto", "always", "never")),
        wait_for=checked.text("wait_for") or None,
        job=checked.text("job"),
        rerun=checked.text("rerun"),
        examples=checked.text("examples"),
    )
    if arguments.wait_for and arguments.render == "never":
        raise InputError("wait_for needs the browser, which render=never rules out")
    return arguments


def _pattern(checked: Checked, name: str) -> re.Pattern[str] | None:
    try:
        return re.compile(text) if (text := checked.text(name)) else None
    except re.error as error:
        raise InputError(f"{name} must be a regular expression, such as '/shoes/|/boots/': {error}") from error


class Schemas:
    """What `meta["extract"]` means: a type's name, a schema, True for the spider's own, or False."""

    def __init__(self, own: type[BaseModel] | None, *, by_default: bool) -> None:
        self.own, self._by_default = own, by_default
        self._loaded: dict[str, type[BaseModel]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        spider = crawler.spider
        named = (getattr(spider, name, None) for name in ("schema", "item_class"))
        own = next((one for one in named if isinstance(one, str) or is_model(one)), None)
        is_ours = isinstance(getattr(spider, "arguments", None), Arguments)
        return cls(load_schema(own) if own else None, by_default=is_ours)

    def of(self, request: Request, asked_later: str | bool = "") -> type[BaseModel] | None:
        """None for a request that is not extracted. Raises InputError."""
        wanted = asked_later or request.meta.get("extract", self._by_default)
        if wanted is True and self.own is None:
            raise InputError('meta["extract"] is True, and the spider has no item_class: name a type, as in "product"')
        if wanted is True or not wanted:
            return self.own if wanted else None
        if is_model(wanted):
            return wanted
        if (key := repr(wanted)) not in self._loaded:
            self._loaded[key] = load_schema(wanted)
        return self._loaded[key]
