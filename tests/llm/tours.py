"""A made-up site of guided tours, its schema, and the right answers about it."""

import re
from datetime import date, timedelta
from decimal import Decimal

from pydantic import BaseModel, Field

from extractor.dom.document import Document

SITE = "tours.example"
TOWNS = ["Ghent", "Porto", "Tartu", "Graz", "Bath"]
THEMES = ["Harbour Walk", "Old Town by Night", "Street Food Trail"]


class Tour(BaseModel):
    title: str = Field(description="Name of the tour")
    town: str | None = Field(None, description="Town where it starts")
    day: date | None = Field(None, description="Day it takes place")
    places_left: int | None = Field(None, description="Places still free")
    price: Decimal | None = Field(None, description="Price for one person")
    url: str | None = None


def tour(number, origin=f"https://{SITE}"):
    values = {
        "title": f"{THEMES[number % 3]} {number + 100}",
        "town": TOWNS[number % 5],
        "day": date(2027, 1, 1) + timedelta(number * 11 % 300),
        "places_left": None if number % 6 == 4 else number * 7 % 23 + 32,
        "price": Decimal(f"{60 + number % 37}.50"),
        "url": f"{origin}/tour/{number + 100}",
    }
    return {name: value for name, value in values.items() if value is not None}


def tours(page, size=8, origin=f"https://{SITE}"):
    return [tour(number, origin) for number in range((page - 1) * size, page * size)]


def card(item):
    places = f"<p>Just {item['places_left']} places left</p>" if "places_left" in item else ""
    return (
        f'<div class="tour"><h3><a href="{item["url"]}">{item["title"]}</a></h3>'
        f"<p><b>Meet in:</b> {item['town']}</p><p><i>{item['day']:%d %B %Y}</i></p>{places}"
        f'<p class="fare">€{item["price"]}</p><p>Bring good shoes.</p></div>'
    )


def redesigned(item):
    places = f'<li class="x3">Just {item["places_left"]} places left</li>' if "places_left" in item else ""
    return (
        f'<article class="x0"><em class="x5">€{item["price"]}</em><h2><a href="{item["url"]}">{item["title"]}</a></h2>'
        f'<ul><li class="x1">{item["day"]:%d %B %Y}</li><li class="x2">Meet in: {item["town"]}</li>'
        f"{places}</ul></article>"
    )


def html(main, title="Tours"):
    menu = "".join(f'<li><a href="/{name}">{name.title()}</a></li>' for name in ("tours", "about", "contact"))
    return (
        f'<!doctype html><html lang="en"><head><title>{title} | Wander</title></head><body>'
        f"<header><nav><ul>{menu}</ul></nav></header><main>{main}</main><footer>© 2027 Wander</footer></body></html>"
    )


def listing_html(items, look=card, after=""):
    return html(f'<h1>All tours</h1><section class="all">{"".join(map(look, items))}</section>{after}')


def listing(page, size=8, look=card, items=None):
    return Document(listing_html(items or tours(page, size), look), f"https://{SITE}/tours?page={page}")


def detail(number, related=()):
    item = tour(number)
    places = f"<dt>Places</dt><dd>Just {item['places_left']} places left</dd>" if "places_left" in item else ""
    more = f'<h2>You may also like</h2><section class="all">{"".join(map(card, related))}</section>' if related else ""
    main = (
        f"<h1>{item['title']}</h1><dl><dt>Meet in</dt><dd>{item['town']}</dd>"
        f"<dt>Day</dt><dd>{item['day']:%d %B %Y}</dd>{places}<dt>Fare</dt><dd>€{item['price']}</dd></dl>"
        f"<p>An easy walk with a guide who grew up here.</p>{more}"
    )
    return Document(html(main, item["title"]), item["url"])


def about(name):
    main = f"<h1>Our {name}</h1><p>We have shown people around for many years, and this page is about our {name}.</p>"
    return Document(html(main), f"https://{SITE}/{name}")


def read_tour(text):
    """What a good model copies from one record."""
    patterns = {
        "title": rf"((?:{'|'.join(THEMES)}) \d+)",
        "town": r"Meet in: (\w+)",
        "day": r"(\d\d \w+ 20\d\d)",
        "places_left": r"Just (\d+) places",
        "price": r"€([\d.]+)",
    }
    return {name: found[1] if (found := re.search(pattern, text)) else None for name, pattern in patterns.items()}


def values(reading):
    return [record.values for record in reading.records]
