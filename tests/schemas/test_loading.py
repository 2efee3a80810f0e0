import copy
import json
import random
import sys
from datetime import date

import pytest
from pydantic import ValidationError

from extractor.errors import InputError
from extractor.schemas import Product, describe, load_schema

EVENT = {
    "title": "town event",
    "type": "object",
    "$defs": {"Place": {"properties": {"city": {"type": "string"}, "zip-code": {"type": "string"}}}},
    "properties": {
        "title": {"type": "string", "minLength": 1, "description": "Its name"},
        "day": {"type": "string", "format": "date"},
        "tickets": {"type": "string", "format": "uri"},
        "ticketPrice": {"type": ["number", "null"], "minimum": 0},
        "kind": {"enum": ["talk", "gig", None], "default": "talk"},
        "level": {"oneOf": [{"const": 1}, {"const": 2}]},
        "venue": {"anyOf": [{"$ref": "#/$defs/Place"}, {"type": "null"}]},
        "stops": {"type": "array", "items": {"allOf": [{"$ref": "#/$defs/Place"}, {"required": ["city"]}]}},
        "code": {"type": "string", "pattern": "^(?!0)[0-9]+$", "nullable": True},
    },
    "required": ["title", "ticketPrice", "code"],
}
MODELS = """
from __future__ import annotations
from pydantic import BaseModel

class Event(BaseModel):
    title: str
    venue: Venue | None = None

class Venue(BaseModel):
    city: str

LIMIT = 3
"""


def of(**properties):
    return {"properties": properties}


def test_built_in_names():
    assert load_schema("product") is load_schema("Products") is load_schema(Product) is Product


def test_fields_of_a_json_schema():
    model = load_schema(json.dumps(EVENT))
    assert model.__name__ == "TownEvent"
    assert [(field.kind, field.many, field.required) for field in describe(model)] == [
        ("text", False, True),
        *((kind, False, False) for kind in ("date", "url", "money", "enum", "enum", "object")),
        ("object", True, False),
        ("text", False, False),
    ]
    assert describe(model)[0].description == "Its name"


def test_what_is_absent_is_null_and_not_the_default():
    item = load_schema(EVENT).model_validate({"title": "Jazz", "day": "2026-05-01", "tickets": "https://a.example"})
    known = {"title": "Jazz", "day": date(2026, 5, 1), "tickets": "https://a.example"}
    assert item.model_dump() == dict.fromkeys(EVENT["properties"]) | known


@pytest.mark.parametrize(
    "wrong", [{"title": ""}, {"ticketPrice": -1}, {"kind": "play"}, {"level": 3}, {"stops": [{}]}, {"code": "01"}]
)
def test_constraints_are_checked(wrong):
    with pytest.raises(ValidationError):
        load_schema(EVENT).model_validate({"title": "Jazz"} | wrong)


@pytest.mark.filterwarnings("error")
def test_any_property_name_comes_out_unchanged():
    names = [
        "a-b",
        "a_b",
        "a b",
        "class",
        "_id",
        "2nd",
        "@type",
        "Größe (m²)",
        "価格",
        "json",
        "model_config",
        "€",
        "Config",
    ]
    model = load_schema(of(**{name: {"type": "string"} for name in names}))
    item = model.model_validate({field.name: field.key for field in describe(model)}, by_name=True)
    assert item.model_dump(by_alias=True) == {name: name for name in names}


def test_a_file_as_an_editor_saves_it(tmp_path):
    text = '{"type": "array", // of shows\r\n "items": {"properties": {"url": {"description": "https://a,]"},}}}'
    (tmp_path / "my-show.schema.json").write_text(text, encoding="utf-16")
    model = load_schema(str(tmp_path / "my-show.schema.json"))
    assert (model.__name__, describe(model)[0].description) == ("MyShow", "https://a,]")


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        ("prodcut", "unknown schema 'prodcut': use product"),
        ("missing.json", "there is no file /.*missing.json"),
        ('{"properties": ', "not valid JSON.* line 1"),
        ({"title": "string"}, 'no "properties"'),
        (of(a="string"), "a must be an object"),
        (of(a={"type": "text"}), "unknown type 'text'"),
        (of(a={"$ref": "#/$defs/B"}), "not there"),
        (of(a={"$ref": "other.json"}), r"copy that part into \$defs"),
        (of(a={"$ref": "#"}), "levels deep"),
        (of(a={"$ref": "#/properties/a"}), "refers to itself"),
        (of(a={"anyOf": [{"$ref": "#/properties/a"}]}), "refers to itself"),
        (of(a={"pattern": "("}), "pattern of a"),
        (of(a={"type": "integer", "minimum": float("nan")}), "must be a number"),
        (of(a={}) | {"required": ["b"]}, "requires b"),
        (of(_meta={}), "field _meta"),
        ("https://a.example/models.py:Event", "not run from a URL"),
        (42, "not 42"),
    ],
)
def test_errors_name_the_cause(schema, message):
    with pytest.raises(InputError, match=message):
        load_schema(schema)


def test_references_cannot_multiply_without_end():
    levels = {f"L{n}": of(**{f"f{i}": {"$ref": f"#/$defs/L{n + 1}"} for i in range(30)}) for n in range(6)}
    with pytest.raises(InputError, match="parts"):
        load_schema({"$defs": levels | {"L6": {}}, "$ref": "#/$defs/L0"})


def test_classes_in_files_and_modules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my_models.py").write_text(MODELS)
    (tmp_path / "broken.py").write_text("import no_such_library")
    for spec in ("my_models.py:Event", "my_models:Event"):
        assert describe(load_schema(spec))[1].fields[0].name == "city"
    del sys.modules["my_models"]
    for spec, message in [
        ("my_models.py", "name the class.*Event, Venue"),
        ("my_models.py:Show", "has no Show"),
        ("my_models.py:LIMIT", "not a pydantic class"),
        ("broken.py:Event", "No module named 'no_such_library'"),
        ("none.py:Event", "there is no file"),
        ("no_such.module:Event", "cannot import"),
    ]:
        with pytest.raises(InputError, match=message):
            load_schema(spec)


def test_mutated_schemas_load_or_give_a_clear_error():
    rng = random.Random(1)
    junk = [
        None,
        True,
        False,
        -1,
        2.5,
        "",
        "x",
        "#",
        "array",
        "null",
        [],
        [[]],
        [None],
        {},
        {"a": 1},
        ["integer", "string"],
    ]
    keys = ["type", "items", "enum", "const", "format", "required", "$ref", "anyOf", "allOf", "minLength", "multipleOf"]
    for _ in range(400):
        schema = node = copy.deepcopy(EVENT)
        while (inner := [part for part in node.values() if isinstance(part, dict)]) and rng.random() < 0.85:
            node = rng.choice(inner)
        node[rng.choice([*node, *keys])] = rng.choice(junk)
        try:
            assert describe(load_schema(schema))
        except InputError:
            continue
