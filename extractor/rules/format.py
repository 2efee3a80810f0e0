"""The parts of the rule format: plain data that is stored as JSON and that a person may edit."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import ConfigDict, Field, with_config

Scalar = str | int | float | bool | None
KNOWN_KEYS_ONLY = with_config(ConfigDict(extra="forbid"))


@KNOWN_KEYS_ONLY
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


@KNOWN_KEYS_ONLY
@dataclass
class FieldCheck:
    """What the examples showed of one field."""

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


@KNOWN_KEYS_ONLY
@dataclass
class Checks:
    """What the examples looked like, to compare each page with."""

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
