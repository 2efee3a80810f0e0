"""What can be wrong with rules that have the right form: their paths, conversions and patterns."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping

from extractor.errors import InputError
from extractor.rules.conversions import CONVERSIONS
from extractor.rules.html.paths import check_path
from extractor.rules.json.paths import check_json_path, template_parts
from extractor.rules.json.reading import FILTERS
from extractor.rules.patterns import VALUE
from extractor.rules.readers import READERS
from extractor.rules.ruleset import RuleSet, Source

_NAMES = {
    "html": [*CONVERSIONS, *READERS, "constant", "object"],
    "json": [*CONVERSIONS, "html", "timestamp", "stock_count", "constant", "object"],
}


def problems_of(rules: RuleSet) -> list[str]:
    """Each fault in words, with the place where it stands."""
    check = check_path if rules.source == "html" else check_json_path
    problems = [*_failure("records", check, rules.records), *_field_problems("fields", rules.fields, rules, check)]
    if not rules.fields:
        problems.append("fields: name at least one")
    if rules.checks:
        rivals = {name: field.rivals for name, field in rules.checks.fields.items()}
        problems += _field_problems("checks.fields", rivals, rules, check)
        for path in filter(None, [rules.checks.area, *(field.spot for field in rules.checks.fields.values())]):
            problems += _failure("checks", check, path)
    return problems


def _field_problems(
    where: str, fields: Mapping[str, list[Source]], rules: RuleSet, check: Callable[[str], None]
) -> Iterator[str]:
    for name, sources in fields.items():
        for index, source in enumerate(sources):
            here = f"{where}.{name}.{index}"
            yield from _failure(f"{here}.path", check, source.path)
            yield from (f"{here}: {problem}" for problem in _source_problems(source, rules))
            if source.template is not None:
                yield from _failure(f"{here}.template", _check_template, source.template)
            yield from _field_problems(f"{here}.fields", source.fields or {}, rules, check)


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


def _check_template(template: str) -> None:
    placeholders = [part.partition("|") for part in template_parts(template)[1::2]]
    if not placeholders:
        raise InputError(f"the template {template!r} has no {{path}} in it")
    for path, _, name in placeholders:
        check_json_path(path)
        if name not in FILTERS:
            raise InputError(f"unknown filter {name!r}; use one of {', '.join(filter(None, FILTERS))}")


def _failure(where: str, check: Callable[[str], None], text: str) -> list[str]:
    try:
        check(text)
    except InputError as error:
        return [f"{where}: {error}"]
    return []
