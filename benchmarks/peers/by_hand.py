"""What the peers share: selectors written for the benchmark's shop, and an item with the project's fields."""

import json
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urljoin

CONCURRENCY = 32
FEED = Path("items.jsonl")
STOCK = {"In stock": "InStock", "Out of stock": "OutOfStock", "Sold out": "OutOfStock", "Pre-order": "PreOrder"}


def seeds():
    return json.loads(Path("seeds.json").read_text())


def money(text):
    return float(text.replace("$", "").replace(",", "")) if text else None


def item(page, *, name, link, price, stock, was=None, stars=None, reviews=None, image=None):
    return {
        "name": name,
        "price": money(price),
        "regular_price": money(was),
        "currency": "USD",
        "availability": STOCK[stock],
        "rating": float(stars.split()[1]) if stars else None,
        "review_count": int(reviews[1:].split()[0].replace(",", "")) if reviews else None,
        "url": urljoin(page, link),
        "sku": None,
        "gtin": None,
        "brand": None,
        "image": urljoin(page, image) if image else None,
        "description": None,
        "_meta": {"source_url": page, "fetched_at": datetime.now(UTC).isoformat()},
    }


def served_items(selector, page):
    for card in selector.css("li.product"):
        *was, price = card.css("bdi::text").getall()
        yield item(
            page,
            name=card.css("h2::text").get(),
            link=card.css("a::attr(href)").get(),
            price=price,
            was=was[0] if was else None,
            stock=card.css("p.stock::text").get(),
            stars=card.css("div.star-rating::attr(aria-label)").get(),
            reviews=card.css("span.count::text").get(),
            image=card.css("img::attr(src)").get(),
        )


def drawn_items(selector, page):
    for card in selector.css("article.tile"):
        yield item(
            page,
            name=card.css("h3 a::text").get(),
            link=card.css("h3 a::attr(href)").get(),
            price=card.css("strong::text").get(),
            was=card.css("s::text").get(),
            stock=card.css("em::text").get(),
        )
