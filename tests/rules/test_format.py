"""The stored format, conversions and patterns."""

import json
import random
from datetime import date
from decimal import Decimal

import pytest

from extractor.errors import InputError
from extractor.rules import Drift, RuleSet, convert
from extractor.rules.patterns import cut
from extractor.rules.signals import has_price, is_plain, is_telling, shares_word
from extractor.schemas import FieldSpec
from tests.rules.pages import by_builtin, page, shelf, teas, values

BY_HAND = {
    "version": 1,
    "source": "html",
    "kind": "listing",
    "records": "css:li.tile",
    "fields": {
        "name": [{"path": "css:h2"}, {"path": "a", "pattern": "{} Leaf*"}],
        "price": [{"path": "p[has-class('cost')]", "convert": "money"}],
    },
}


def test_rules_written_by_hand():
    assert values(RuleSet.from_json(BY_HAND), page(shelf(teas(0, 1)))) == [{"name": "Assam", "price": 4}]


def test_a_trip_through_json_changes_nothing():
    rules = by_builtin(page(shelf(teas())))
    assert RuleSet.from_json(rules.to_json()) == rules


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"version": 2}, "version 2.*upgrade"),
        ({"version": "1"}, '"version": 1'),
        ({"record": "//li"}, "record: unknown key"),
        ({"records": "//li["}, "records: the path"),
        ({"records": "count(//li)"}, "gives a number"),
        ({"fields": {}}, "at least one"),
        ({"fields": {"name": "h2"}}, "fields.name"),
        ({"fields": {"name": [{"convert": "cash"}]}}, "fields.name.0: unknown conversion 'cash'"),
        ({"fields": {"name": [{"pattern": "no value"}]}}, "must have {} once"),
        ({"fields": {"name": [{"path": "css:a >"}]}}, "not valid CSS"),
        ({"fields": {"name": [{"path": "a[no-such()]"}]}}, "not valid"),
        ({"source": "json", "records": "a[", "fields": {"url": [{"template": "/{a|up}"}]}}, "character 2.*filter"),
    ],
)
def test_a_bad_edit_is_named(edit, message):
    with pytest.raises(InputError, match=message):
        RuleSet.from_json(BY_HAND | edit)


def test_damaged_rules_never_crash():
    text, rng, refused = json.dumps(by_builtin(page(shelf(teas()))).to_json()), random.Random(1), 0
    for _ in range(400):
        place = rng.randrange(len(text))
        try:
            data = json.loads(text[:place] + rng.choice(["", "0", "[", "/", "'", "*", "-"]) + text[place + 1 :])
        except ValueError:
            continue
        try:
            values(RuleSet.from_json(data), page(shelf(teas(0, 2))))
        except (InputError, Drift):
            refused += 1
    assert refused > 50


@pytest.mark.parametrize(
    ("text", "spec", "value"),
    [
        ("From £1,204.50", FieldSpec("x", "money"), Decimal("1204.50")),
        ("Only 12 left", FieldSpec("x", "integer"), 12),
        ("4.5 out of 5", FieldSpec("x", "number"), 4.5),
        ("Starts 3 May 2031", FieldSpec("x", "date"), date(2031, 5, 3)),
        ("Full-Time", FieldSpec("x", "enum", choices=("full_time", "part_time")), "full_time"),
        ("Sold out", FieldSpec("x", "enum", choices=("InStock", "OutOfStock")), "OutOfStock"),
        ("Ja", FieldSpec("x", "boolean"), True),
        ("12,00 €", FieldSpec("x", "currency"), "EUR"),
        ("/a", FieldSpec("x", "url"), "https://tea.example/a"),
        (" two\n words ", FieldSpec("x", "text"), "two words"),
        ("N/A", FieldSpec("x", "money"), None),
        ("N/A", FieldSpec("x", "currency"), None),
        ("2.5", FieldSpec("x", "integer"), None),
        ("weekends", FieldSpec("x", "enum", choices=("full_time",)), None),
    ],
)
def test_convert(text, spec, value):
    assert convert(text, spec, page("")) == value


@pytest.mark.parametrize(
    ("pattern", "text", "value"),
    [("by {} on *", "by Ann Lee on Monday", "Ann Lee"), ("* | * | {}", "a | b | c", "c"), ("No. {}", "Nr. 4", "")],
)
def test_patterns(pattern, text, value):
    assert cut(pattern, text) == value


def test_signals():
    assert [has_price(text) for text in ("12 zł", "£3", "12 pots")] == [True, True, False]
    assert [is_telling(text) for text in ("Sold out", "Now £3", "Organic")] == [True, True, False]
    assert [is_plain(text) for text in ("Assam 250", "250", "In stock", "Assam…")] == [True, False, False, False]
    assert [shares_word(text, ["# seats left"]) for text in ("1 seat", "3 days")] == [True, False]
