"""A made-up catalogue, a page to put it in, and ways of writing money."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from html import escape

SITE = "https://shop.example"
MAKERS = ["Arvo", "Bell & Reed", "Çelik", "D'Orso", "Ember"]
GOODS = ["Teapot", "Wall Clock", "Picnic Rug", "Garden Club", "Reading Light", "Tool Roll", "Star Chart"]
SIZES = ["", "", " 3 pack", " 750 ml", ' 14"', " No. 2", " 1.5 kg", " 2 x 40"]


@dataclass
class Item:
    number: int
    name: str
    brand: str
    price: Decimal
    regular_price: Decimal | None
    availability: str
    rating: float | None
    review_count: int | None

    def __post_init__(self):
        self.sku = f"K{self.number}-B"
        self.path = f"/item/{self.number}"
        self.url = SITE + self.path
        self.image = f"{SITE}/photos/{self.number}.jpg"
        self.title = escape(self.name)
        self.maker = escape(self.brand)

    def was(self, template, write):
        return template.format(write(self.regular_price)) if self.regular_price else ""

    def rated(self, template, mark="."):
        if not self.rating:
            return ""
        return template.format(r=str(self.rating).replace(".", mark), n=self.review_count, w=round(self.rating * 20))

    def stock(self, *words):
        return words[["InStock", "OutOfStock", "PreOrder"].index(self.availability)]


def catalogue(count, seed=0, whole=False, start=100):
    rng = random.Random(seed)
    items = []
    for number in range(start, start + count):
        brand = rng.choice(MAKERS)
        price = Decimal(rng.choice([rng.randint(3, 99), rng.randint(100, 2900)]))
        price = price * 10 if whole else price + Decimal(rng.choice([0, 50, 95])) / 100
        rated = rng.random() < 0.7
        items.append(
            Item(
                number,
                f"{brand} {rng.choice(GOODS)} {rng.choice('RXM')}{number}{rng.choice(SIZES)}",
                brand,
                price,
                price + 20 if rng.random() < 0.3 else None,
                rng.choices(["InStock", "OutOfStock", "PreOrder"], [6, 2, 1])[0],
                rng.randint(10, 50) / 10 if rated else None,
                rng.randint(1, 1500) if rated else None,
            )
        )
    return items


def money(template, group=",", mark=".", places=2):
    return lambda value: template.format(f"{value:,.{places}f}".translate({ord(","): group, ord("."): mark}))


def in_rows(cards, width, row):
    return "".join(row.format("".join(cards[at : at + width])) for at in range(0, len(cards), width))


@dataclass
class Markup:
    language: str
    currency: str | None
    shows: str
    card: Callable[[Item], str]
    grid: Callable[[list[str]], str] = lambda cards: f"<div>{''.join(cards)}</div>"
    css: str = ""
    whole: bool = False
    fewest: int = 1

    def cards(self, items):
        return self.grid([self.card(item) for item in items])

    def expected(self, item):
        fields = {field: getattr(item, field) for field in ["name", "price", *self.shows.split()]}
        return {field: value for field, value in (fields | {"currency": self.currency}).items() if value is not None}


def page(main, language="en-US", css="", head=""):
    menu = "".join(f'<li><a href="/c/{n}">Gifts under ${n}0</a></li>' for n in range(1, 9))
    return (
        f'<html lang="{language}"><head><title>Shop</title><style>{css}</style>{head}</head><body><header>'
        f'<p>Free shipping over $40.00</p><a href="/cart">Cart: $0.00</a><nav><ul>{menu}</ul></nav></header>'
        f'<main><h1>All goods</h1>{main}<p><a href="?page=1">1</a> <b>2</b></p></main>'
        "<footer>Since 1998</footer></body>"
    )


usd, gbp = money("${}"), money("£{}")
eur_fr, eur_es, eur_nl = money("{}\xa0€", "\u202f", ","), money("{} €", ".", ","), money("€ {}", ".", ",")
yen, won, yuan = money("{}円", places=0), money("{}원", places=0), money("¥{}", "")
zloty, koruna, krona = money("{} zł", " ", ","), money("{} Kč", "\xa0", places=0), money("{}:-", " ", places=0)
rouble, lira, real = money("{} ₽", "\u2009", places=0), money("₺{}", ".", ","), money("R$ {}", ".", ",")
WIDE = str.maketrans("0123456789,", "０１２３４５６７８９，")


def franc(value):
    return money("CHF {}", "’")(value).replace(".00", ".–")


def split(value, template, group=","):
    return template.format(*f"{value:,.2f}".replace(",", "_").split(".")).replace("_", group)
