"""Small sites for the tests of rules, and teachers that know their true values."""

import json
import random
from datetime import date, timedelta
from decimal import Decimal

from pydantic import BaseModel

from extractor.dom.document import Document
from extractor.extractors.result import Evidence, Reading, Record
from extractor.records import read_listing
from extractor.rules import RuleSet, apply, convert, learn
from extractor.schemas import Product, describe

URL = "https://tea.example/c/all"
TEAS = ["Assam", "Sencha", "Rooibos", "Oolong", "Ceylon", "Darjeeling", "Lapsang"]
STOCK = {"InStock": "In stock", "OutOfStock": "Sold out"}


class Course(BaseModel):
    title: str
    town: str | None = None
    starts: date | None = None
    places: int | None = None


def page(main, head="", url=URL):
    return Document(f'<html lang="en-GB"><head>{head}</head><body><main>{main}</main></body></html>', url)


def tea(number, **changes):
    values = {
        "name": f"{TEAS[number % 7]} Leaf Blend {number}",
        "price": Decimal(400 + 37 * number) / 100,
        "currency": "GBP",
        "availability": "InStock",
        "url": f"https://tea.example/tea/{number}",
    }
    return values | changes


def teas(start=0, count=8):
    return [tea(number) for number in range(start, start + count)]


def tile(item, extra=""):
    cost = f"£{item['price']:.2f}"
    if "regular_price" in item:
        cost = f"<s>£{item['regular_price']:.2f}</s> <b>{cost}</b>"
    return (
        f'<li class="tile"><a class="name" href="{item["url"]}">{item["name"]}</a><p class="cost">{cost}</p>'
        f'<p class="state">{STOCK[item["availability"]]}</p>{extra}</li>'
    )


def shelf(items, more=""):
    return f'<h1>Teas</h1><ul class="shelf">{"".join(map(tile, items))}{more}</ul>'


def stored(rules):
    """The rules after a trip through a file."""
    assert rules is not None
    return RuleSet.from_json(json.loads(json.dumps(rules.to_json())))


def by_builtin(*documents):
    return stored(learn([(document, read_listing(document)) for document in documents], Product))


def values(rules, document, schema=Product):
    return [record.values for record in apply(rules, document, schema).records]


def course(number):
    rng = random.Random(number)
    item = {
        "title": f"{rng.choice(['Pottery', 'Welding', 'Knots'])} for {rng.choice(['All', 'Two'])}, part {number}",
        "town": rng.choice(["Leeds", "Bath", "St Ives", "York"]),
        "starts": date(2031, 1, 1) + timedelta(rng.randrange(300)),
    }
    return item if number % 4 == 2 else item | {"places": rng.randint(2, 30)}


def as_shown(item):
    return {name: f"{v.day} {v:%B %Y}" if name == "starts" else str(v) for name, v in item.items()}


def course_card(item):
    shown = as_shown(item)
    places = f"<div>Just {item['places']} places free</div>" if "places" in item else ""
    return (
        f"<article><h2>{item['title']}</h2><div><b>Town:</b> {item['town']}</div>{places}"
        f"<div>Bring an apron.</div><div><em>{shown['starts']}</em></div></article>"
    )


def courses(start=0, count=8):
    items = [course(number) for number in range(start, start + count)]
    return items, page("".join(map(course_card, items)))


def by_model(document, copied, schema, tag="article"):
    """Rules from a model that copied these strings from the cards of these numbers."""
    cards, specs = list(document.root.iter(tag)), {spec.name: spec for spec in describe(schema)}
    records = [
        Record(
            {name: convert(text, specs[name], document) for name, text in strings.items()},
            {name: Evidence("model", text) for name, text in strings.items()},
            [cards[number]],
        )
        for number, strings in copied.items()
    ]
    return learn([(document, Reading("listing", records, "model"))], schema)
