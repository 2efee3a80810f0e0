"""A user's class from schema.org data."""

from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel, Field

from extractor import read_page
from extractor.dom.document import Document
from extractor.extractors.schema_org import read_schema_org
from tests.detail.pages import json_ld

URL = "https://site.example/here"


class Person(BaseModel):
    name: str


class Recipe(BaseModel):
    title: str = Field(alias="name")
    recipe_ingredient: list[str] = []
    instructions: list[str] = []
    authors: list[Person] = []
    date_published: date | None = None
    total_time: timedelta | None = None
    cook_time_minutes: int | None = None
    prep_time: int | None = None
    servings: int | None = None
    rating: float | None = None
    image: str | None = None


class Event(BaseModel):
    name: str
    start_date: datetime
    location_name: str | None = None
    city: str | None = None
    price: Decimal | None = None
    currency: str | None = None
    availability: Literal["InStock", "SoldOut"] | None = None
    url: str | None = None


def event(name, day=1, **more):
    return {"@type": "MusicEvent", "name": name, "startDate": f"2027-03-0{day}T20:00", **more}


def read(html, schema=Event):
    return read_schema_org(Document(html, URL), schema)


def test_aliases_lists_objects_dates_and_numbers():
    steps = {"@type": "HowToSection", "name": "Dough", "itemListElement": [{"@type": "HowToStep", "text": "Mix."}]}
    data = {
        "@type": "Recipe",
        "name": "Rye &amp; Honey",
        "recipeIngredient": ["500 g <b>rye</b>", "", "1 egg"],
        "recipeInstructions": [steps, "Bake."],
        "author": ["Ann", {"@type": "Person", "name": "Bo"}],
        "datePublished": "2026-02-03T10:00:00Z",
        "totalTime": "PT2H",
        "cookTime": "PT1H30M",
        "prepTime": "PT1H30M",
        "recipeYield": "4 servings",
        "aggregateRating": {"ratingValue": "4.5"},
        "image": {"@type": "ImageObject", "url": "/rye.jpg"},
    }
    (item,) = read_page(json_ld(data), URL, Recipe).items
    assert item.model_dump() == {
        "title": "Rye & Honey",
        "recipe_ingredient": ["500 g rye", "1 egg"],
        "instructions": ["Mix.", "Bake."],
        "authors": [{"name": "Ann"}, {"name": "Bo"}],
        "date_published": date(2026, 2, 3),
        "total_time": timedelta(hours=2),
        "cook_time_minutes": 90,
        "prep_time": None,
        "servings": 4,
        "rating": 4.5,
        "image": "https://site.example/rye.jpg",
    }


def test_a_subtype_with_flat_fields_from_its_parts():
    place = {"@type": "Place", "name": "Town Hall", "url": "/hall", "address": {"addressLocality": "Oslo"}}
    offers = [{"price": "12.50", "priceCurrency": "NOK", "availability": "https://schema.org/SoldOut"}]
    reading = read(json_ld(event("Choir", location=place, offers=offers)))
    assert (reading.kind, reading.reader) == ("detail", "structured")
    assert reading.records[0].values == {
        "name": "Choir",
        "start_date": datetime(2027, 3, 1, 20),
        "location_name": "Town Hall",
        "city": "Oslo",
        "price": Decimal("12.50"),
        "currency": "NOK",
        "availability": "SoldOut",
    }


def test_several_entities_make_a_listing_and_repeats_count_once():
    listed = [event("Choir"), event("Choir"), event("Choir", 2), event("Organ", 3)]
    data = {"@type": "ItemList", "itemListElement": [{"@type": "ListItem", "item": one} for one in listed]}
    reading = read(json_ld(data))
    assert (reading.kind, [record.values["start_date"].day for record in reading.records]) == ("listing", [1, 2, 3])


def test_a_page_about_one_of_several_gives_that_one():
    reading = read("<h1>Organ</h1>" + json_ld([event("Choir"), event("Organ", 2)]))
    assert (reading.kind, [record.values["name"] for record in reading.records]) == ("detail", ["Organ"])


def test_a_missing_required_field_is_named():
    reading = read(json_ld({"@type": "Event", "name": "Choir"}))
    assert (reading.kind, reading.records) == ("other", [])
    assert "start_date" in reading.note


def test_entities_that_are_left_out_are_counted():
    reading = read(json_ld([event("Choir"), event("Organ"), {"@type": "Event", "name": "Undated"}]))
    assert (len(reading.records), reading.confident, reading.note) == (2, False, "1 entities lack a required field")


def test_another_type_fills_nothing():
    assert read(json_ld({"@type": "Course", "name": "Choir", "startDate": "2027-03-01"})).kind == "other"


def test_ingredients_that_the_markup_lacks_come_from_under_their_heading():
    html = "<h1>Rye</h1><h2>Zutaten</h2><ul><li>500 g Mehl</li><li>Salz</li></ul><h2>Zubereitung</h2><p>1. Backen</p>"
    for head, reader in ((json_ld({"@type": "Recipe", "name": "Rye"}), "structured"), ("", "builtin")):
        reading = read(head + html, Recipe)
        assert reading.records[0].values == {"title": "Rye", "recipe_ingredient": ["500 g Mehl", "Salz"]}
        assert reading.reader == reader


def test_a_list_without_quantities_is_no_recipe():
    assert read("<h1>Soap</h1><h2>Ingredients</h2><ul><li>Aqua</li><li>Glycerin</li></ul>", Recipe).kind == "other"
