"""A shop of product pages, named by a sitemap: heavy and varied as served, or drawn by a script from an API."""

from __future__ import annotations

import json
import random
from dataclasses import dataclass
from functools import cache
from html import escape
from typing import Any

from benchmarks import catalogue
from benchmarks.sites import HTML

_SIZES = ("S", "M", "L", "XL")
_SENTENCES = (
    "It is made to last, and easy to keep clean.",
    "Every part can be replaced on its own.",
    "It packs flat for the journey home.",
    "The finish softens with use.",
    "Each one is checked by hand before it leaves the workshop.",
)
_SPECS = {
    "Material": ("Steel", "Oak", "Linen"),
    "Weight": ("300 g", "1.2 kg", "4 kg"),
    "Origin": ("Portugal", "Sweden"),
    "Care": ("Wipe clean", "Hand wash"),
}
_STRIPS = ("You may also like", "Customers also bought")
_ballast = cache(catalogue.ballast)


@dataclass(frozen=True, slots=True)
class Details:
    product: catalogue.Product
    sku: str
    brand: str
    trail: list[str]
    description: str
    images: list[str]
    specs: dict[str, str]
    left: int | None
    sizes: tuple[str, ...]
    strips: dict[str, list[int]]


def details(index: int) -> Details:
    p, rng = catalogue.product(index), random.Random(f"details {index}")
    return Details(
        product=p,
        sku=f"LK-{p.id}",
        brand=next(brand for brand in catalogue.BRANDS if p.name.startswith(brand)),
        trail=[rng.choice(("Kitchen", "Outdoor", "Study")), rng.choice(("Gifts", "Essentials"))],
        description=" ".join(rng.sample(_SENTENCES, rng.randint(2, 5))),
        images=[f"/img/{p.id}-view{n}.jpg" for n in range(rng.randint(1, 4))],
        specs={label: rng.choice(_SPECS[label]) for label in list(_SPECS)[: rng.randint(2, 4)]},
        left=rng.randint(1, 5) if p.availability == "InStock" and rng.random() < 0.15 else None,
        sizes=_SIZES[: rng.randint(2, 4)] if rng.random() < 0.15 else (),
        strips={title: rng.sample(range(5000, 6000), 8) for title in _STRIPS[: rng.choice((0, 1, 1, 2))]},
    )


def _markup(d: Details) -> dict[str, Any]:
    p = d.product
    offer = {"price": f"{p.cents / 100:.2f}", "priceCurrency": "USD"}
    offer |= {"@type": "Offer", "availability": f"https://schema.org/{p.availability}"}
    rated = {"@type": "AggregateRating", "ratingValue": p.rating, "reviewCount": p.review_count}
    facts = {"name": p.name, "sku": d.sku, "brand": d.brand, "image": d.images, "description": d.description}
    product = {"@context": "https://schema.org", "@type": "Product", **facts, "offers": offer}
    return product | ({"aggregateRating": rated} if p.rating else {})


def _buy_box(d: Details) -> str:
    p = d.product
    was = f'<del class="was">${p.regular_cents / 100:,.2f}</del> ' if p.regular_cents else ""
    stars = f'<a class="rating" href="#reviews">{p.rating} out of 5 ({p.review_count} reviews)</a>' if p.rating else ""
    options = "".join(f'<option value="{size}">{size}</option>' for size in d.sizes)
    select = f'<label for="size">Size</label><select id="size" name="size">{options}</select>' if options else ""
    stock = f"Only {d.left} left in stock" if d.left else catalogue.STOCK[p.availability]
    button = "<button disabled>Sold out</button>" if p.availability == "OutOfStock" else "<button>Add to cart</button>"
    return (
        f'<div class="summary"><h1 class="product-title">{escape(p.name)}</h1>{stars}'
        f'<p class="price">{was}<span class="now">${p.cents / 100:,.2f}</span></p><p class="stock">{stock}</p>'
        f'<form class="buy">{select}{button}</form><p class="sku">SKU: {d.sku}</p></div>'
    )


def served_page(index: int, *, heavy: bool = True) -> str:
    d = details(index)
    p, rng = d.product, random.Random(f"reviews {index}")
    crumbs = "".join(f'<li><a href="/c/{name.lower()}">{name}</a></li>' for name in d.trail)
    gallery = "".join(f'<img src="{url}" alt="{escape(p.name)}" width="600" height="600">' for url in d.images)
    rows = "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in d.specs.items())
    reviews = "".join(
        f'<li class="review"><b>Buyer {n}</b>'
        f"<p>I paid ${rng.randint(5, 90)}.00 elsewhere. {rng.choice(_SENTENCES)}</p></li>"
        for n in range(min(p.review_count or 0, 10))
    )
    strips = "".join(
        f'<section class="shelf"><h2>{title}</h2><ul class="products">'
        f"{''.join(catalogue.card(catalogue.product(n)) for n in others)}</ul></section>"
        for title, others in d.strips.items()
    )
    main = (
        f'<nav class="breadcrumbs"><ol><li><a href="/">Home</a></li>{crumbs}</ol></nav>'
        f'<div class="product{" on-sale" * bool(p.regular_cents)}">'
        f'<div class="gallery">{gallery}</div>{_buy_box(d)}</div>'
        f'<section class="description"><p>{d.description}</p></section><table class="specs">{rows}</table>'
        + f'<section id="reviews"><h2>Reviews</h2><ul class="review-list">{reviews}</ul></section>' * bool(reviews)
        + strips
    )
    state = json.dumps({"product": catalogue.api_record(p), "session": f"{rng.getrandbits(128):x}"})
    parts = dict(_ballast()) if heavy else {}
    parts["tail"] = parts.get("tail", "") + (
        f'<script type="application/ld+json">{json.dumps(_markup(d))}</script>'
        f"<script>window.__STATE__ = {state};</script>"
    )
    return catalogue.frame(main, title=escape(p.name), **parts)


def api_answer(index: int) -> dict[str, Any]:
    d = details(index)
    specs = [{"label": label, "value": value} for label, value in d.specs.items()]
    more = {"sku": d.sku, "text": d.description, "trail": d.trail, "images": d.images, "specs": specs}
    return {"product": catalogue.api_record(d.product) | more}


APP_SCRIPT = """<script>
const money = c => new Intl.NumberFormat('en-US', {style: 'currency', currency: 'USD'}).format(c / 100);
const esc = s => s.replace(/&/g, '&amp;').replace(/</g, '&lt;').replace(/"/g, '&quot;');
fetch('/api/items/' + location.pathname.split('/').pop()).then(r => r.json()).then(({product: p}) => {
  document.title = p.title + ' | Larkspur';
  document.querySelector('#app').innerHTML = `<nav class="breadcrumbs"><ol><li><a href="/">Home</a></li>
    ${p.trail.map(n => `<li><a href="/c/${n.toLowerCase()}">${n}</a></li>`).join('')}</ol></nav><div class="product">
    <div class="gallery">${p.images.map(u => `<img src="${u}" alt="${esc(p.title)}">`).join('')}</div>
    <div class="summary"><h1>${esc(p.title)}</h1><p class="price">
    ${p.pricing.was ? `<del class="was">${money(p.pricing.was)}</del>` : ''}
    <span class="now">${money(p.pricing.now)}</span></p>
    <p class="stock">${{A: 'In stock', N: 'Out of stock', P: 'Pre-order'}[p.state]}</p>
    ${p.state == 'N' ? '' : '<button>Add to cart</button>'}<p class="sku">SKU: ${p.sku}</p></div></div>
    <section class="description"><p>${p.text}</p></section><table class="specs">
    ${p.specs.map(s => `<tr><th>${s.label}</th><td>${s.value}</td></tr>`).join('')}</table>`;
});</script>"""


def _index_of(handle: str) -> int:
    number = handle.rpartition("-")[2]
    return int(number) - catalogue.FIRST_ID if number.isdecimal() else -1


@dataclass(frozen=True, kw_only=True)
class ProductPages:
    items: int
    is_drawn: bool = False
    heavy: bool = True
    delay: float = 0.05

    @property
    def pages(self) -> int:
        return self.items

    def seeds(self) -> list[str]:
        return ["/sitemap.xml"]

    def answer(self, path: str, page: int) -> tuple[str, str] | None:
        folder, _, handle = path.rpartition("/")
        if path == "/sitemap.xml":
            handles = (catalogue.product(index).handle for index in range(self.items))
            urls = "".join(f"<url><loc>{{origin}}/p/{handle}</loc></url>" for handle in handles)
            return "application/xml", f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{urls}</urlset>'
        if not 0 <= (index := _index_of(handle)) < self.items:
            return None
        if folder == "/api/items":
            return "application/json", json.dumps(api_answer(index))
        if self.is_drawn:
            return HTML, catalogue.frame('<div id="app"></div>', tail=APP_SCRIPT)
        return HTML, served_page(index, heavy=self.heavy)

    def expected(self, item: dict[str, Any], origin: str) -> tuple[int, dict[str, Any]]:
        d = details(index := _index_of(str(item.get("url"))))
        p = d.product
        true = {
            "name": p.name,
            "price": p.cents / 100,
            "regular_price": p.regular_cents and p.regular_cents / 100,
            "currency": "USD",
            "availability": p.availability,
            "url": f"{origin}/p/{p.handle}",
            "sku": d.sku,
            "description": d.description,
            "category": " > ".join(d.trail),
            "images": [origin + url for url in d.images],
            "attributes": d.specs,
        }
        served = {"rating": p.rating, "review_count": p.review_count, "brand": d.brand, "stock_count": d.left}
        return index, true if self.is_drawn else true | served | {"variant_count": len(d.sizes) or None}
