"""Products that follow from their number, so that a site of any size needs no memory, and their markup."""

from __future__ import annotations

import random
import re
from dataclasses import dataclass
from html import escape

FIRST_ID = 10_000
BRANDS = ["Nordvik", "Hale & Fenn", "O'Dara", "Kestrel", "Mörner", "Ansa", "Tolliver", "Brume"]
KINDS = ["Steel", "Oak", "Travel", "Compact", "Linen", "Cast Iron", "Folding", "Studio", "Café"]
THINGS = ["Kettle", "Desk Lamp", "Backpack", "Skillet", "Stool", "Speaker", "Grinder", "Tent"]
SIZES = ["", "", "", " 1.7 L", " 2-Pack", ' 12"', " XL", " 500 g"]
STOCK = {"InStock": "In stock", "OutOfStock": "Out of stock", "PreOrder": "Pre-order"}


@dataclass(frozen=True, slots=True)
class Product:
    id: int
    name: str
    cents: int
    regular_cents: int | None
    availability: str
    rating: float | None
    review_count: int | None

    @property
    def handle(self) -> str:
        return f"{re.sub('[^a-z0-9]+', '-', self.name.lower()).strip('-')}-{self.id}"


def product(index: int) -> Product:
    rng = random.Random(index)
    words = [rng.choice(choices) for choices in (BRANDS, KINDS, THINGS)]
    units = rng.choice([rng.randint(4, 99), rng.randint(20, 400), rng.randint(900, 2400)])
    cents, rated = units * 100 + rng.choice([0, 49, 90, 99]), rng.random() < 0.8
    return Product(
        id=FIRST_ID + index,
        name=f"{' '.join(words)} {rng.choice('ABKMRT')}{100 + index}{rng.choice(SIZES)}",
        cents=cents,
        regular_cents=cents + 1000 * rng.randint(1, 9) if rng.random() < 0.25 else None,
        availability=rng.choices(list(STOCK), [16, 3, 1])[0],
        rating=rng.randint(25, 50) / 10 if rated else None,
        review_count=rng.randint(2, 1800) if rated else None,
    )


def _amount(cents: int) -> str:
    return f'<span class="amount"><bdi><span class="symbol">&#36;</span>{cents / 100:,.2f}</bdi></span>'


def card(p: Product) -> str:
    price, sale, stars = _amount(p.cents), "", ""
    if p.regular_cents:
        price, sale = f"<del>{_amount(p.regular_cents)}</del> <ins>{price}</ins>", '<span class="onsale">Sale!</span>'
    if p.rating:
        stars = (
            f'<div class="star-rating" role="img" aria-label="Rated {p.rating} out of 5"></div>'
            f'<span class="count">({p.review_count:,} reviews)</span>'
        )
    return (
        f'<li class="product post-{p.id}{" sale" if sale else ""}"><a href="/p/{p.handle}">{sale}'
        f'<img src="/img/{p.id}.gif" alt="" width="200" height="200"><h2 class="title">{escape(p.name)}</h2></a>'
        f'{stars}<span class="price">{price}</span><p class="stock">{STOCK[p.availability]}</p>'
        f'<a class="button" href="/cart?add={p.id}">Add to cart</a></li>'
    )


def api_record(p: Product) -> dict[str, object]:
    state = {"InStock": "A", "OutOfStock": "N", "PreOrder": "P"}[p.availability]
    pricing = {"now": p.cents, "was": p.regular_cents}
    return {"id": p.id, "title": p.name, "handle": p.handle, "pricing": pricing, "state": state}


# It polls, so the network is never idle.
APP = """<h1>Home &amp; Outdoor</h1><div id="app"></div>"""
APP_CSS = ".tile{height:120px;box-sizing:border-box;overflow:hidden}.tile h3{margin:0}"
APP_SCRIPT = """<script>
const money = c => new Intl.NumberFormat('en-US', {style: 'currency', currency: 'USD'}).format(c / 100);
const esc = s => s.replace(/&/g, '&amp;').replace(/</g, '&lt;');
const card = p => `<article class="tile"><h3><a href="/p/${p.handle}">${esc(p.title)}</a></h3>
  <p>${p.pricing.was ? `<s>${money(p.pricing.was)}</s> ` : ''}<strong>${money(p.pricing.now)}</strong></p>
  <em>${{A: 'In stock', N: 'Sold out', P: 'Pre-order'}[p.state]}</em></article>`;
const page = +(new URLSearchParams(location.search).get('page') || 1);
setInterval(() => fetch('/beacon'), 300);
fetch('/api/products?page=' + page).then(r => r.json()).then(r => {
  document.querySelector('#app').innerHTML = '<div>' + r.data.results.map(card).join('') + '</div>'
    + (page < r.pages ? `<a href="?page=${page + 1}">Next</a>` : '');
});</script>"""

_MENU = "".join(f'<li><a href="/c/{k}-{t}">{k} {t}</a></li>' for k in KINDS[:6] for t in ("gear", "gifts", "sets"))
_FOOTER = "".join(f'<li><a href="/info/{w}">{w.title()}</a></li>' for w in ["about", "returns", "terms", "contact"])


def frame(main: str, *, css: str = "", menu: str = "", tail: str = "", title: str = "Home &amp; Outdoor") -> str:
    return (
        f'<!doctype html><html lang="en-US"><head><meta charset="utf-8"><title>{title} | Larkspur</title>'
        f'<style>{css}</style><script src="/static/site.js" defer></script></head><body><header>'
        '<p>Free shipping on orders over $50.00</p><a href="/">Larkspur</a> <a href="/cart">Cart (0)</a>'
        f"<nav><ul>{_MENU}{menu}</ul></nav></header><main>{main}</main>"
        f"<footer><ul>{_FOOTER}</ul><p>&copy; 2026 Larkspur</p></footer>{tail}</body></html>"
    )


def ballast(times: int = 1) -> dict[str, str]:
    """What makes a real shop's page heavy, 300 KB for each of `times`: a mega menu, styles and scripts."""
    icon = '<svg viewBox="0 0 16 16" aria-hidden="true"><path d="M6 3l5 5-5 5"/></svg>'
    links = [
        f'<li class="menu__item menu__item--{n}"><a class="menu__link" data-track="menu-{n}" href="/c/range-{n}">'
        f"<span>{KINDS[n % 9]} {THINGS[n % 8]} {n}</span>{icon}</a></li>"
        for n in range(640 * times)
    ]
    columns = (f'<li><ul class="menu__column">{"".join(links[n : n + 16])}</ul></li>' for n in range(0, len(links), 16))
    styles = (
        f".u-{n} .x-{n % 37}:hover{{margin:{n % 24}px;color:#{n * 4099 % 4096:03x}}}" for n in range(1400 * times)
    )
    code = (f"function m{n}(e,t){{return e&&t?e.slice({n % 9}).concat(t):[{n}]}}" for n in range(1700 * times))
    return {"css": "".join(styles), "menu": "".join(columns), "tail": f"<script>{''.join(code)}</script>"}
