"""The rules of one template as they are stored, and what can be wrong with them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Annotated, Any, Literal, TypeVar, cast

from pydantic import Field, TypeAdapter, ValidationError

from extractor.errors import InputError
from extractor.rules.conversions import CONVERSIONS, READERS
from extractor.rules.format import KNOWN_KEYS_ONLY, Checks, Source
from extractor.rules.html.paths import check_path
from extractor.rules.json.paths import placeholders, steps_of
from extractor.rules.json.reading import FILTERS
from extractor.rules.patterns import VALUE

VERSION = 1

T = TypeVar("T")
_NAMES = {
    "html": [*CONVERSIONS, *READERS, "constant", "object"],
    "json": [*CONVERSIONS, "html", "timestamp", "stock_count", "constant", "object"],
}


@KNOWN_KEYS_ONLY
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
        if not isinstance(data, dict):
            raise InputError("the rules must be a JSON object")
        _check_version(data.get("version"))
        try:
            rules = _adapter().validate_python({key: value for key, value in data.items() if key != "version"})
        except ValidationError as error:
            problems = [_in_words(problem["loc"], problem["type"], problem["msg"]) for problem in error.errors()]
        else:
            if not (problems := list(_problems_of(rules))):
                return rules
        raise InputError("the rules are not valid: " + "; ".join(problems[:10]))

    def always_had(self, name: str) -> bool:
        """Whether every record of the examples had a value for this field."""
        return self.checks is not None and name in self.checks.fields and self.checks.fields[name].fill == 1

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


def _problems_of(rules: RuleSet) -> Iterator[str]:
    """Each fault in words, with the place where it stands."""
    yield from _path_problems("records", rules.records, rules)
    yield from _field_problems("fields", rules.fields, rules)
    if not rules.fields:
        yield "fields: name at least one"
    if checks := rules.checks:
        yield from _field_problems("checks.fields", {name: one.rivals for name, one in checks.fields.items()}, rules)
        for path in filter(None, [checks.area, *(field.spot for field in checks.fields.values())]):
            yield from _path_problems("checks", path, rules)


def _field_problems(where: str, fields: Mapping[str, list[Source]], rules: RuleSet) -> Iterator[str]:
    for name, sources in fields.items():
        for index, source in enumerate(sources):
            here = f"{where}.{name}.{index}"
            yield from _path_problems(f"{here}.path", source.path, rules)
            yield from (f"{here}: {problem}" for problem in _source_problems(source, rules))
            if source.template is not None:
                yield from _template_problems(f"{here}.template", source.template, rules)
            yield from _field_problems(f"{here}.fields", source.fields or {}, rules)


def _source_problems(source: Source, rules: RuleSet) -> Iterator[str]:
    if source.convert not in _NAMES[rules.source]:
        yield f"unknown conversion {source.convert!r}; use one of {', '.join(_NAMES[rules.source])}"
    if source.pattern is not None and source.pattern.count(VALUE) != 1:
        yield f"the pattern must have {VALUE} once, where the value stands"
    if source.convert == "stock_count" and source.map is None:
        yield 'the conversion "stock_count" needs a "map" for "some" and "none"'
    if (source.convert == "object") != bool(source.fields):
        yield '"fields" and the conversion "object" go together'
    if (source.convert == "constant") != (source.value is not None):
        yield '"value" and the conversion "constant" go together'
    if rules.source == "html" and (source.template, source.above, source.digits) != (None, None, None):
        yield '"template", "above" and "digits" are for JSON rules'
    if isinstance(source.above, str) and source.above not in rules.fields:
        yield f'"above" names {source.above!r}, which has no rule'


def _template_problems(where: str, template: str, rules: RuleSet) -> Iterator[str]:
    if not placeholders(template):
        yield f"{where}: the template {template!r} has no {{path}} in it"
    for path, name in placeholders(template):
        yield from _path_problems(where, path, rules)
        if name not in FILTERS:
            yield f"{where}: unknown filter {name!r}; use one of {', '.join(filter(None, FILTERS))}"


def _path_problems(where: str, path: str, rules: RuleSet) -> Iterator[str]:
    try:
        (check_path if rules.source == "html" else steps_of)(path)
    except InputError as error:
        yield f"{where}: {error}"
