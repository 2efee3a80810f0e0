"""The site that the fixtures were made from. It shares no markup with other tests, and must not change."""

import re

from tests.support.site import Reply

# Nothing listens here: the site is reached as the proxy, so that stored URLs hold no port that has to be free.
ORIGIN = "http://127.77.0.1:18642"
SIZE = 6
TEA, POTS, CUPS, TRAYS = range(18), range(100, 136), range(200, 212), range(300, 312)
_KINDS = ("Rooibos Tin", "Sencha Pouch", "Clay Teapot", "Bamboo Whisk", "Glass Carafe", "Linen Cosy", "Copper Scoop")
_TOWNS = ("Ghent", "Porto", "Tartu", "Graz", "Bath")

TOUR_SCHEMA = {
    "title": "Tour",
    "type": "object",
    "properties": {
        "title": {"type": "string", "description": "Name of the tour"},
        "town": {"type": "string", "description": "Town where it starts"},
        "fare": {"type": "number", "description": "Price for one person"},
    },
    "required": ["title"],
}


def name_of(number):
    return f"{_KINDS[number % 7]} No. {number}"


def cents_of(number):
    return 450 + number * 137 % 9000


def prices(*ranges):
    return sorted((name_of(number), cents_of(number) / 100) for numbers in ranges for number in numbers)


def tour(number):
    return {"title": f"Harbour Walk {number + 100}", "town": _TOWNS[number % 5], "fare": 60.5 + number}


def read_tour(text):
    """What a good model copies from one record."""
    patterns = {"title": r"(Harbour Walk \d+)", "town": r"Meet in: (\w+)", "fare": r"€([\d.]+)"}
    return {name: found[1] if (found := re.search(pattern, text)) else None for name, pattern in patterns.items()}


def _page(main, script=""):
    return (
        '<!doctype html><html lang="en-GB"><head><meta charset="utf-8"><title>Leaf</title></head><body>'
        f'<header><a href="/">Leaf</a></header><main>{main}</main><footer>Leaf Ltd</footer>{script}</body></html>'
    )


def _card(number, cents):
    return (
        f'<div class="ware" data-bin="B{number}"><a href="/item/{number}"><img src="/images/{number}.png" alt="">'
        f'<h4>{name_of(number)}</h4></a><i class="aside">Estate {_TOWNS[number % 5]}</i>'
        f'<span class="cost">£{cents / 100:.2f}</span></div>'
    )


def _paged(asked, numbers):
    page = asked.number("page")
    link = f'<a rel="next" href="{asked.path}?page={page + 1}">Next</a>' * (page * SIZE < len(numbers))
    return numbers[(page - 1) * SIZE : page * SIZE], link


def listing(numbers, changed=None):
    """`changed` gives other prices, in cents, by number."""

    def answer(asked):
        shown, link = _paged(asked, numbers)
        cards = "".join(_card(number, (changed or {}).get(number, cents_of(number))) for number in shown)
        tag = f'"{sum(cards.encode())}"'
        if asked.headers["If-None-Match"] == tag:
            return Reply(status=304)
        return Reply(_page(f'<h1>Tea things</h1><div id="wares">{cards}</div>{link}'), headers={"ETag": tag})

    return answer


def _detail(asked):
    """It has the SKU, and only the card has the image."""
    if not (found := re.fullmatch(r"/item/(\d+)", asked.path)):
        return None
    number = int(found[1])
    return _page(
        f'<h1>{name_of(number)}</h1><p class="price">£{cents_of(number) / 100:.2f}</p><p>In stock</p>'
        f"<button>Add to basket</button><p>SKU: LF-{number}</p>"
    )


def _record(number):
    return {"ref": number, "label": name_of(number), "amount": {"pence": cents_of(number)}}


def _app(script):
    draw = """const $ = selector => document.querySelector(selector);
    const add = rows => $('#wares').insertAdjacentHTML('beforeend', rows.map(r =>
      `<div class="ware" style="height:100px"><a href="/item/${r.ref}"><h4>${r.label}</h4></a>` +
      `<span class="cost">£${(r.amount.pence / 100).toFixed(2)}</span></div>`).join(''));"""
    main = '<h1>Tea things</h1><div id="wares"></div><button>Load more</button>'
    return _page(main, f"<script>{draw}{script} more(); $('button').onclick = more;</script>")


def _search(asked):
    start = asked.number("from", 0)
    return {"hits": [_record(number) for number in POTS[start : start + SIZE]], "meta": {"total": len(POTS)}}


_FROM_API = """let from = 0;
const more = () => fetch(`/search?size=6&from=${from}`).then(r => r.json()).then(r => {
  add(r.hits); from += 6; if (from >= r.meta.total) $('button').remove();
});"""

# No request brings these, so only a browser, or its stored steps, can.
_COMPUTED = f"""let n = {CUPS.start};
const more = () => {{
  add([0, 1, 2, 3, 4, 5].map(() => n++).map(ref =>
    ({{ref, label: {list(_KINDS)}[ref % 7] + ' No. ' + ref, amount: {{pence: 450 + ref * 137 % 9000}}}})));
  if (n >= {CUPS.stop}) $('button').remove();
}};"""


def _tours(asked):
    shown, link = _paged(asked, range(12))
    cards = "".join(
        '<div class="tour"><h3><a href="/tour/{0}">{title}</a></h3><p><b>Meet in:</b> {town}</p>'
        '<p class="fare">€{fare:.2f}</p><p>Bring good shoes.</p></div>'.format(number, **tour(number))
        for number in shown
    )
    return _page(f'<h1>All tours</h1><section class="all">{cards}</section>{link}')


def pages():
    served = {"/tea": listing(TEA), "/trays": listing(TRAYS), "/tours": _tours, "*": _detail}
    return served | {"/pots": _app(_FROM_API), "/search": _search, "/cups": _app(_COMPUTED)}
