"""Products, and the markup of a small shop. A product is its number."""

from html import escape

_KINDS = ("Rooibos Tin", "Sencha Pouch", "Clay Teapot", "Bamboo Whisk", "Glass Carafe", "Linen Cosy", "Copper Scoop")


def name_of(number):
    return f"{_KINDS[number % len(_KINDS)]} No. {number}"


def cents_of(number):
    return 450 + number * 137 % 9000


def expected(numbers):
    """What `Crawled.prices` should be."""
    return sorted((name_of(number), cents_of(number) / 100) for number in numbers)


def card(number):
    return (
        f'<div class="ware"><a href="/item/{number}"><h4>{escape(name_of(number))}</h4></a>'
        f'<span class="cost">£{cents_of(number) / 100:.2f}</span></div>'
    )


def grid(numbers):
    return f'<div id="wares">{"".join(map(card, numbers))}</div>'


def page(main, script="", head="", lang="en-GB"):
    script = f"<script>{script}</script>" if script else ""
    return (
        f'<!doctype html><html lang="{lang}"><head><meta charset="utf-8"><title>Tea things</title>{head}</head><body>'
        f'<header><a href="/">Leaf</a></header><main>{main}</main><footer>Leaf Ltd</footer>{script}</body></html>'
    )


def on_page(number, size, count):
    return range((number - 1) * size, min(number * size, count))


def listing(count, size=7, first=0):
    """A handler for a served list, paged by `?page=`."""

    def handle(asked):
        number = asked.number("page")
        link = f'<a rel="next" href="{asked.path}?page={number + 1}">Next</a>' if number * size < count else ""
        return page("<h1>Tea things</h1>" + grid(first + n for n in on_page(number, size, count)) + link)

    return handle


def detail(number):
    return page(
        f'<h1>{escape(name_of(number))}</h1><p class="price">£{cents_of(number) / 100:.2f}</p><p>In stock</p>'
        f"<button>Add to basket</button><p>SKU: LF-{number}</p>"
    )


def record(number):
    """A product as the shop's API gives it; `DRAW` makes its card."""
    return {"ref": number, "label": name_of(number), "amount": {"pence": cents_of(number)}}


DRAW = """
const $ = selector => document.querySelector(selector);
const draw = rows => rows.map(r => `<div class="ware" style="height:100px"><a href="/item/${r.ref}">` +
  `<h4>${r.label}</h4></a><span class="cost">£${(r.amount.pence / 100).toFixed(2)}</span></div>`).join('');
const add = rows => $('#wares').insertAdjacentHTML('beforeend', draw(rows));
const get = (url, options) => fetch(url, options).then(response => response.json());
"""


def app(script, below="", above="<h1>Tea things</h1>"):
    """A page whose list a script draws."""
    return page(f'{above}<div id="wares"></div>{below}', DRAW + script)
