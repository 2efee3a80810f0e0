"""The rule format: plain data that is stored as JSON and that a person may edit."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Annotated, Any, Literal, TypeVar, cast

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError, with_config

from extractor.errors import InputError

VERSION = 1

T = TypeVar("T")
Scalar = str | int | float | bool | None
_KNOWN_KEYS_ONLY = with_config(ConfigDict(extra="forbid"))


@_KNOWN_KEYS_ONLY
@dataclass(frozen=True)
class Source:
    """One way to a field's value: where it stands and how it is converted. docs/rules.md explains each key."""

    path: str = "."
    convert: str = "text"
    pattern: str | None = None
    split: list[Annotated[str, Field(min_length=1)]] | None = None
    scale: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    map: dict[str, Scalar] | None = None
    value: Scalar = None
    template: str | None = None
    above: str | float | None = None
    digits: Annotated[int, Field(ge=0, le=9)] | None = None
    struck: bool = False
    hidden: bool = False
    fields: dict[str, list[Source]] | None = None


@_KNOWN_KEYS_ONLY
@dataclass
class FieldCheck:
    """What the lessons showed of one field."""

    fill: float = 0.0
    """The share of records that had a value."""
    wordings: list[str] = field(default_factory=list)
    """The texts that held its values, numbers masked; empty where any text will do."""
    blanks: list[str] = field(default_factory=list)
    """Texts that stood in its place and meant that there is no value."""
    places: list[str] = field(default_factory=list)
    length: tuple[int, int] | None = None
    distinct: bool = False
    """No two records of a page had the same value."""
    plain: bool = False
    """No value was a number, a price, a stock phrase or cut short."""
    single: bool = False
    """Its path never found two different texts in one record."""
    spot: str | None = None
    """A path by position. An element of an unknown class there, and no value, means that classes were renamed."""
    classes: list[str] = field(default_factory=list)
    rivals: list[Source] = field(default_factory=list)
    """Other ways that gave the same values. They must go on agreeing."""


@_KNOWN_KEYS_ONLY
@dataclass
class Checks:
    """What the lessons looked like, to compare each page with."""

    strict: bool = False
    """The teacher read whole pages, so anything that it never saw is drift."""
    fields: dict[str, FieldCheck] = field(default_factory=dict)
    places: dict[str, list[str]] = field(default_factory=dict)
    """Each place in a record that held something, with its wordings; "*" among them if they varied freely."""
    witnesses: list[str] = field(default_factory=list)
    """Fields on which the built-in value readers agreed with the teacher, and can give a second opinion."""
    skipped: list[str] = field(default_factory=list)
    """Outlines of blocks that stood among the records and were none."""
    around: dict[str, int] = field(default_factory=dict)
    """The blocks that stood around the list, and how many of each."""
    one_list: bool = False
    """All the records of a page had one parent."""
    headings: list[str] = field(default_factory=list)
    area: str | None = None
    """For a detail page: the path to the block whose places are watched."""
    ignored: list[str] = field(default_factory=list)
    """Large blocks in that area that held no value, such as related items."""
    markup: list[str] = field(default_factory=list)
    """The properties of the page's JSON-LD. A built-in reader takes values from there too."""
    types: dict[str, list[str]] = field(default_factory=dict)
    """For JSON: the types that each key of a record had."""


@_KNOWN_KEYS_ONLY
@dataclass
class RuleSet:
    """The rules of one template. Once applied they must not be changed: what is compiled from them is kept."""

    source: Literal["html", "json"]
    kind: Literal["listing", "detail"]
    records: str
    """The path to the records: XPath for HTML, such as "data.results" for JSON."""
    fields: dict[str, list[Source]]
    """For each field its sources in order. The first that gives a value wins."""
    span: Annotated[int, Field(ge=1, le=100)] = 1
    """The most siblings that one record takes up."""
    language: str = ""
    """How numbers and dates are written in JSON strings."""
    checks: Checks | None = None

    def to_json(self) -> dict[str, Any]:
        """The rules as plain JSON data."""
        return {"version": VERSION, **_adapter().dump_python(self, mode="json", exclude_defaults=True)}

    @classmethod
    def from_json(cls, data: Any) -> RuleSet:
        """The inverse of `to_json`. Raises InputError that names what is wrong."""
        # The checker knows the paths and conversions, which are themselves written in terms of this module.
        from extractor.rules.validation import problems_of

        if not isinstance(data, dict):
            raise InputError("the rules must be a JSON object")
        _check_version(data.get("version"))
        try:
            rules = _adapter().validate_python({key: value for key, value in data.items() if key != "version"})
        except ValidationError as error:
            problems = [_in_words(problem["loc"], problem["type"], problem["msg"]) for problem in error.errors()]
        else:
            if not (problems := problems_of(rules)):
                return rules
        raise InputError("the rules are not valid: " + "; ".join(problems[:10]))

    @cached_property
    def _memo(self) -> dict[object, Any]:
        return {}

    def memo(self, key: object, compute: Callable[[], T]) -> T:
        """`compute()`, worked out once for these rules."""
        if key not in self._memo:
            self._memo[key] = compute()
        return cast(T, self._memo[key])


@cache
def _adapter() -> TypeAdapter[RuleSet]:
    return TypeAdapter(RuleSet)


def _check_version(version: Any) -> None:
    if type(version) is int and version > VERSION:
        raise InputError(f"the rules are of version {version}, and this release reads up to {VERSION}: upgrade it")
    if type(version) is not int or version != VERSION:
        raise InputError(f'the rules must have "version": {VERSION}')


def _in_words(location: tuple[int | str, ...], kind: str, message: str) -> str:
    said = {"unexpected_keyword_argument": "unknown key", "dataclass_type": "expected an object"}.get(kind, message)
    return f"{'.'.join(map(str, location))}: {said}"
