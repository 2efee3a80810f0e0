"""The shop's pages: tea is served with page links, coffee is drawn from an API, and cups go on by a button."""

from __future__ import annotations

import json
from html import escape

from extractor.demo.catalogue import PARTS, Ware, wares

HTML = "text/html; charset=utf-8"
PER_PAGE = 8

_STYLE = """
body{margin:0 auto;max-width:1100px;padding:0 24px;font:16px/1.5 system-ui,sans-serif;color:#2b2620;background:#faf7f2}
header{display:flex;justify-content:space-between;padding:20px 0}nav a{margin-left:20px}a{color:inherit}
.grid{display:grid;grid-template-columns:repeat(auto-fill,minmax(220px,1fr));gap:20px}
.ware{padding:20px;background:#fff;border-radius:8px}.ware img{width:100%;height:110px}
.ware h2{margin:14px 0;font-size:16px}.ware a{text-decoration:none}.ware p{margin:14px 0 0}del{color:#888}
.pager,button,footer{margin:24px 0}.pager>*{margin-right:12px}
"""
_COFFEE = """
const page = +new URLSearchParams(location.search).get('page') || 1;
const pounds = pence => '£' + (pence / 100).toFixed(2);
fetch('/api/coffee?page=' + page).then(answer => answer.json()).then(data => {
  document.querySelector('.grid').innerHTML = data.results.map(ware => `<div class="ware">
    <img src="/pictures/${ware.id}.svg" alt=""><h2><a href="/ware/${ware.id}">${ware.title}</a></h2>
    <p class="price">${ware.was ? `<del>${pounds(ware.was)}</del> ` : ''}<b>${pounds(ware.pence)}</b></p>
    <p class="stock">${ware.available ? 'In stock' : 'Sold out'}</p></div>`).join('');
  if (page < data.pages) document.querySelector('.pager').innerHTML = `<a href="?page=${page + 1}">Next</a>`;
});
"""
_CUPS = """
let page = 1;
document.querySelector('button').onclick = async ({target}) => {
  const more = await (await fetch('/more/cups?page=' + ++page)).text();
  document.querySelector('.grid').insertAdjacentHTML('beforeend', more);
  if (page >= +target.dataset.pages) target.remove();
};
"""


def answer(path: str, page: int, night: int) -> tuple[str, str] | None:
    """The type and the body, or None where there is no such page."""
    folder, _, name = path.rpartition("/")
    if path == "/":
        featured = "".join(_card(ware) for part in ("tea", "cups") for ware in wares(part, night)[1:3])
        main = f'<p>A made-up shop to try a crawler on.</p><h2>Featured</h2><div class="grid">{featured}</div>'
        return HTML, _frame("Welcome", main)
    if folder == "/pictures" and name[:3].isdecimal():
        return "image/svg+xml", _picture(int(name[:3]))
    if folder == "/ware":
        known = (ware for part in PARTS for ware in wares(part, night) if str(ware.number) == name)
        return next(((HTML, _own_page(ware)) for ware in known), None)
    return _shelf(path, wares(name, night), page) if name in PARTS else None


def _shelf(path: str, everything: list[Ware], page: int) -> tuple[str, str] | None:
    shown, pages = everything[(page - 1) * PER_PAGE : page * PER_PAGE], -(-len(everything) // PER_PAGE)
    cards = "".join(map(_card, shown))
    if path == "/tea" and shown:
        main = f'<p>{len(everything)} products</p><div class="grid">{cards}</div>{_pager(page, pages)}'
        return HTML, _frame("Tea", main)
    if path == "/coffee":
        return HTML, _frame("Coffee", '<div class="grid"></div><div class="pager"></div>', _COFFEE)
    if path == "/api/coffee":
        rows = [
            {"id": w.number, "title": w.name, "pence": w.pence, "was": w.was, "available": w.in_stock} for w in shown
        ]
        return "application/json", json.dumps({"results": rows, "page": page, "pages": pages})
    if path == "/cups":
        main = f'<div class="grid">{cards}</div><button data-pages="{pages}">Load more</button>'
        return HTML, _frame("Cups", main, _CUPS)
    return (HTML, cards) if path == "/more/cups" else None


def _frame(title: str, main: str, script: str = "") -> str:
    menu = "".join(f'<a href="/{part}">{part.title()}</a>' for part in PARTS) + '<a href="/basket">Basket</a>'
    return (
        f'<!doctype html><html lang="en-GB"><head><meta charset="utf-8"><title>{title} | Kettle &amp; Crow</title>'
        f'<style>{_STYLE}</style></head><body><header><a href="/">Kettle &amp; Crow</a><nav>{menu}</nav></header>'
        f"<main><h1>{title}</h1>{main}</main><footer>Free delivery over £30.00</footer>"
        f"{script and f'<script>{script}</script>'}</body></html>"
    )


def _offer(ware: Ware) -> str:
    was = f"<del>£{ware.was / 100:.2f}</del> " if ware.was else ""
    return (
        f'<p class="price">{was}<b>£{ware.pence / 100:.2f}</b></p>'
        f'<p class="rating"><span>{ware.stars} out of 5</span> <span>({ware.reviews} reviews)</span></p>'
        f'<p class="stock">{"In stock" if ware.in_stock else "Out of stock"}</p>'
    )


def _card(ware: Ware) -> str:
    return (
        f'<div class="ware"><img src="/pictures/{ware.number}.svg" alt="">'
        f'<h2><a href="/ware/{ware.number}">{escape(ware.name)}</a></h2>{_offer(ware)}</div>'
    )


def _own_page(ware: Ware) -> str:
    main = f'<img src="/pictures/{ware.number}.svg" alt="" width="400">{_offer(ware)}<p>SKU: KC-{ware.number}</p>'
    return _frame(escape(ware.name), f"{main}<button>Add to basket</button>")


def _pager(page: int, pages: int) -> str:
    links = [f"<span>{n}</span>" if n == page else f'<a href="/tea?page={n}">{n}</a>' for n in range(1, pages + 1)]
    following = f'<a href="/tea?page={page + 1}">Next</a>' if page < pages else ""
    return f'<div class="pager">{"".join(links)}{following}</div>'


def _picture(number: int) -> str:
    hue = number * 47 % 360
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 110"><g fill="hsl({hue} 35% 60%)">'
        '<path d="M60 30h70v30a35 35 0 0 1-70 0z"/><path d="M130 38a18 18 0 0 1 0 36v-8a10 10 0 0 0 0-20z"/></g></svg>'
    )
