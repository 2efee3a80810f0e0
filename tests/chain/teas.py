"""A made-up shop that the built-in reader can read."""

from decimal import Decimal

from extractor.dom.document import Document

SITE = "teas.example"


def tea(number):
    return f"{('Green', 'Smoked', 'Jasmine')[number % 3]} Tea Blend {number + 100}", Decimal(f"{number % 40 + 5}.90")


def teas(page, size=6):
    return [tea(number) for number in range((page - 1) * 6, (page - 1) * 6 + size)]


def card(name, price):
    slug = name.split()[-1]
    return (
        f'<li class="card"><a href="/{slug}-tea"><img src="/i/{slug}.jpg" alt=""><h3>{name}</h3></a>'
        f'<p class="price">€{price}</p><small>No. {slug}</small></li>'
    )


def on_sale(name, price):
    return card(name, price).replace(f"€{price}", f"<del>€{price + 10}</del> <ins>€{price}</ins>")


def redesigned(name, price):
    slug = name.split()[-1]
    return (
        f'<li class="tile"><div><img src="/i/{slug}.jpg" alt=""></div><span class="cost">€{price}</span>'
        f'<h2><a href="/{slug}-tea">{name}</a></h2></li>'
    )


def grid(items, look=card):
    return f'<ul class="grid">{"".join(look(*item) for item in items)}</ul>'


def page(main, path, title="Tea"):
    html = f'<html lang="en"><head><title>{title}</title></head><body><main>{main}</main></body></html>'
    return Document(html, f"https://{SITE}{path}")


def listing(number, size=6, look=card, after=""):
    return page(f"<h1>Tea</h1>{grid(teas(number, size), look)}{after}", f"/100-all?page={number}")


def detail(number):
    name, price = tea(number)
    main = f'<h1>{name}</h1><p class="now">€{price}</p><button>Add to cart</button><h2>You may also like</h2>'
    return page(main + grid(teas(9, 4)), f"/{number + 100}-tea", name)


def prices(reading):
    return [(record.values["name"], record.values.get("price")) for record in reading.records]
